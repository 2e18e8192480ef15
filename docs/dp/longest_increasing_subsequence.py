"""Figures and practice for longest-increasing-subsequence.md."""

from collections.abc import Iterator
from itertools import pairwise
from random import Random

from notesite.kit import (
    BLUE,
    GREEN,
    MUTED,
    ORANGE,
    Drill,
    Exercise,
    Explorer,
    Figure,
    Problem,
    Show,
    Steps,
    arrow,
    box,
    grid,
    label,
    plot,
    sketch,
)
from snippets.dp.longest_increasing_subsequence import (
    best_subarray_product,
    best_subarray_sum,
    lis_table,
    longest_increasing_subsequence,
)

PROFITS = [2, -5, 4, -1, 3, -4, 1]
CARDS = [3, 8, 4, 9, 5, 1, 6]
JOBS = [(0, 3, 4), (1, 5, 6), (3, 6, 5), (5, 8, 7), (6, 9, 3)]


def format_signed(numbers: list[int]) -> list[str]:
    return [str(number).replace("-", "−") for number in numbers]


def format_list(numbers: list[int]) -> str:
    return ", ".join(format_signed(numbers))


def compute_ending_sums(x: list[int]) -> list[int]:
    return [
        max(sum(x[j : i + 1]) for j in range(i + 1)) for i in range(len(x))
    ]


def draw_subarray_sums() -> Figure:
    sums = compute_ending_sums(PROFITS)
    figure, axes = sketch(10.6, 3.3)
    for i, (x, total) in enumerate(
        zip(format_signed(PROFITS), format_signed(sums))
    ):
        position = 2 + 1.33 * i
        box(
            axes,
            (position, 0.6),
            x,
            GREEN if 2 <= i <= 4 else MUTED,
            (0.8, 0.8),
            fontsize=13,
        )
        color = GREEN if sums[i] == max(sums) else BLUE
        box(axes, (position, 2.1), total, color, (0.8, 0.8), fontsize=13)
        if sums[i] == PROFITS[i]:
            arrow(axes, (position, 1.05), (position, 1.65), ORANGE)
            label(axes, (position, 2.95), "start", color=ORANGE)
        else:
            arrow(axes, (position - 0.9, 2.1), (position - 0.43, 2.1), BLUE)
    label(axes, (1.35, 0.6), "array, x", color=MUTED, ha="right")
    label(axes, (1.35, 2.1), "sum, E", color=MUTED, ha="right")
    return figure


def draw_lis() -> Figure:
    subsequence = longest_increasing_subsequence(CARDS)
    positions = {
        x: (0.9 + 1.35 * i, 5.1 - 0.5 * x) for i, x in enumerate(CARDS)
    }
    figure, axes = sketch(10, 5.7)
    for x, length in zip(CARDS, lis_table(CARDS)):
        (left, top), color = positions[x], GREEN if x in subsequence else MUTED
        box(axes, (left, top), x, color, (0.75, 0.75), fontsize=14)
        label(axes, (left, top + 0.68), f"L = {length}", color=color)
    for a, b in pairwise(subsequence):
        (x0, y0), (x1, y1) = positions[a], positions[b]
        arrow(axes, (x0 + 0.42, y0 - 0.08), (x1 - 0.42, y1 + 0.08), GREEN)
    return figure


def build_piles(cards: list[int]) -> list[list[int]]:
    lengths = lis_table(cards)
    return [
        [card for card, length in zip(cards, lengths) if length == pile]
        for pile in range(1, max(lengths) + 1)
    ]


def draw_piles(dealt: int) -> tuple[Figure, str]:
    newest, piles = CARDS[dealt - 1], build_piles(CARDS[:dealt])
    figure, axes = sketch(10, 4.4)
    fills = {(0, dealt - 1): ORANGE}
    grid(axes, [CARDS], (1.5, 0.1), fills=fills, size=13)
    for k, pile in enumerate(piles):
        x = 2.3 + 1.8 * k
        for height, card in enumerate(pile):
            color = BLUE if card == pile[-1] else MUTED
            position = (x, 3.2 - 0.85 * height)
            box(
                axes,
                position,
                card,
                ORANGE if card == newest else color,
                (1.2, 0.75),
                fontsize=14,
            )
        label(axes, (x, 4), f"pile {k + 1}", color=MUTED)
    tails = [pile[-1] for pile in piles]
    return figure, (
        f"The {newest} goes on pile {tails.index(newest) + 1}. "
        f"Tails: {format_list(tails)}."
    )


def draw_schedule() -> Figure:
    figure, axes = plot(height=2.5)
    for row, (start, end, value) in enumerate(JOBS, start=1):
        color = GREEN if row in (2, 4) else MUTED
        middle, size = ((start + end) / 2, row), (end - start, 0.75)
        box(axes, middle, f"value {value}", color, size)
    axes.set(xlim=(-0.2, 9.2), ylim=(5.7, 0.4), xlabel="time", ylabel="job")
    axes.set(xticks=range(10), yticks=range(1, 6))
    return figure


patience = Explorer(draw_piles, "Cards dealt", list(range(1, 8)), 6)
rising = Steps(lis_table, {"items": CARDS}, [Show("x"), Show("L")])


def generate_subarray_problem(random: Random) -> Problem | None:
    x = random.choices([*range(-8, 0), *range(1, 9)], k=7)
    sums, answer = compute_ending_sums(x), int(best_subarray_sum(x))
    if answer in (max(x), sum(x)):
        return None  # no table is needed
    return Problem(
        "What is the maximum sum of a non-empty subarray of "
        f"{format_list(x)}?",
        answer,
        "The maximum sum ending at an element is that element, plus the "
        f"previous sum if that is positive: {format_list(sums)}. "
        f"The largest is {answer}.",
        [
            (sums[-1], "The subarray need not end at the last index."),
            (sum(n for n in x if n > 0), "A subarray is contiguous."),
        ],
    )


best_run = Drill(generate_subarray_problem)


def generate_lis_problem(random: Random) -> Problem | None:
    x = random.choices(range(1, 13), k=8)
    lengths = lis_table(x)
    if max(lengths) < random.randint(3, 5):
        return None  # or nearly every answer would be 3
    tails = [pile[-1] for pile in build_piles(x)]
    with_ties = max(lis_table([(item, i) for i, item in enumerate(x)]))
    return Problem(
        "What is the length of the longest strictly increasing subsequence "
        f"of {format_list(x)}?",
        max(lengths),
        f"The LIS lengths ending at each index are {format_list(lengths)}. "
        f"Binary search gives the tails {format_list(tails)}. "
        f"Either way the answer is {max(lengths)}, as in "
        f"{format_list(longest_increasing_subsequence(x))}.",
        [
            (with_ties, "Equal elements are not strictly increasing."),
            (lengths[-1], "The LIS need not end at the last index."),
        ],
    )


deal_the_cards = Drill(generate_lis_problem)


def largest_product(numbers: list[int]) -> int:
    """Return the maximum product of a non-empty subarray."""
    return int(best_subarray_product(numbers))


def generate_product_cases(random: Random) -> Iterator[tuple[list[int]]]:
    yield from [([-2],), ([0],), ([-2, 0, -1],), ([-2, 3, -4],)]
    for _ in range(200):
        yield (random.choices(range(-4, 5), k=random.randint(2, 8)),)


multiply_a_run = Exercise(
    largest_product,
    generate_product_cases,
    hint="Track the maximum and minimum products that end at each index. "
    "Compute both from their old values.",
)


def rising_items(numbers: list[int]) -> list[int]:
    """Return any longest strictly increasing subsequence of the numbers."""
    return longest_increasing_subsequence(numbers)


def generate_lis_cases(random: Random) -> Iterator[tuple[list[int]]]:
    yield from [([],), ([4],), ([2, 2],), ([2, 3, 1],)]
    for _ in range(200):
        yield (random.choices(range(12), k=random.randint(2, 10)),)


def is_valid_lis(
    arguments: tuple[list[int]], answer: list[int], expected: list[int]
) -> bool:
    rest = iter(arguments[0])
    return (
        len(answer) == len(expected)
        and all(a < b for a, b in pairwise(answer))
        and all(item in rest for item in answer)
    )


keep_rising = Exercise(
    rising_items,
    generate_lis_cases,
    is_valid_lis,
    hint="First find the length that ends at each index. Then collect the "
    "elements from the right, starting at the largest length.",
)
