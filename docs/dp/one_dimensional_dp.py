"""Figures and practice for one-dimensional-dp.md."""

from collections.abc import Iterator
from itertools import accumulate, pairwise, product
from random import Random

from notesite.kit import (
    BLUE,
    GREEN,
    MUTED,
    ORANGE,
    Drill,
    Exercise,
    Figure,
    Problem,
    Show,
    Steps,
    arrow,
    box,
    grid,
    label,
    sketch,
)
from snippets.dp.one_dimensional_dp import (
    climbing_stairs,
    decode_ways,
    house_robber,
    robber_table,
    rod_cutting,
)

HOUSE_VALUES = [5, 8, 6, 1, 2, 7]


def draw_last_step() -> Figure:
    figure, axes = sketch(9, 4.5)
    y = 0.5
    for last, color in ((1, BLUE), (2, ORANGE)):
        sequences = [
            (*steps, last)
            for step_count in range(4)
            for steps in product((1, 2), repeat=step_count)
            if sum(steps) + last == 4
        ]
        text = f"{climbing_stairs(4 - last)} ways to stair {4 - last},\n"
        middle = (5.6, y + 0.36 * (len(sequences) - 1))
        text += f"then a step of {last}"
        label(axes, middle, text, c=color, ha="left", va="center", fontsize=12)
        for sequence in sequences:
            for step, end in zip(sequence, accumulate(sequence)):
                position = (0.4 + 1.2 * (end - step / 2), y)
                size = (1.2 * step - 0.1, 0.56)
                box(
                    axes,
                    position,
                    step,
                    color if end == 4 else MUTED,
                    size,
                    fontsize=13,
                )
            y += 0.72
        y += 0.35
    return figure


def draw_robber_traceback() -> Figure:
    best, robbed = (
        robber_table(HOUSE_VALUES),
        house_robber(HOUSE_VALUES).houses,
    )
    figure, axes = sketch(8.6, 4.1)
    for i, value in enumerate(HOUSE_VALUES):
        x, color = i + 2.9, GREEN if i in robbed else MUTED
        box(axes, (x, 1.1), value, color, (0.76, 0.76), fontsize=13)
        axes.plot([x - 0.44, x, x + 0.44], [0.72, 0.3, 0.72], c=color, lw=1.4)
    i, fills = len(HOUSE_VALUES), {(0, 0): MUTED}
    while i > 0:
        taken = i - 1 in robbed
        fills[0, i] = color = GREEN if taken else MUTED
        back = max(i - 1 - taken, 0)
        arrow(axes, (i + 1.8, 2.85), (back + 2, 2.85), color, bend=-0.45)
        caption = f"rob {HOUSE_VALUES[i - 1]}" if taken else "skip"
        label(axes, ((i + back) / 2 + 1.9, 3.6), caption, color=color)
        i = back
    grid(axes, [best], (1.4, 1.8), ["best"], fills=fills, fontsize=13)
    label(axes, (1.15, 1.1), "value", color=MUTED, ha="right")
    return figure


def draw_last_piece() -> Figure:
    prices = [1, 5, 8, 9]
    figure, axes = sketch(9, 4.1)
    label(axes, (0.3, 0.3), "optimal remainder", c=MUTED, ha="left")
    label(axes, (6.3, 0.3), "last piece", c=BLUE, ha="right")
    for k, price in enumerate(prices, start=1):
        y, cut = 0.15 + 0.85 * k, 6.3 - 1.5 * k
        rest = rod_cutting(prices[:-k]).revenue
        if k < len(prices):
            position, size = ((0.3 + cut) / 2, y), (cut - 0.38, 0.62)
            box(
                axes,
                position,
                f"R{'₀₁₂₃'[4 - k]} = {rest}",
                MUTED,
                size,
                fontsize=13,
            )
        position, size = ((cut + 6.3) / 2, y), (1.5 * k - 0.08, 0.62)
        box(
            axes, position, f"p{'₀₁₂₃₄'[k]} = {price}", BLUE, size, fontsize=13
        )
        is_optimal = rest + price == rod_cutting(prices).revenue
        text, color = (
            f"{rest} + {price} = {rest + price}",
            GREEN if is_optimal else MUTED,
        )
        label(axes, (6.6, y), text, c=color, ha="left", fontsize=13)
    return figure


robbing = Steps(
    robber_table, {"values": HOUSE_VALUES}, [Show("values"), Show("best")]
)


def generate_robber_problem(random: Random) -> Problem | None:
    values = random.choices(range(1, 10), k=random.randint(4, 5))
    *known, answer = robber_table(values)
    before, previous, last_value = known[-2], known[-1], values[-1]
    if previous in (before, before + last_value):
        return None  # a wrong rule would give the right answer
    n = len(values)
    return Problem(
        "No two adjacent houses may be robbed. The bottom row is the "
        "maximum total for each prefix. What goes in its last cell?\n\n"
        f"| house | {' | '.join(map(str, range(1, n + 1)))} |\n"
        f"{'|---' * (n + 1)}|\n"
        f"| **value** | {' | '.join(map(str, values))} |\n"
        f"| **best** | {' | '.join(map(str, known[1:]))} | **?** |",
        answer,
        f"Skip house {n} and keep {previous}, or add its {last_value} to the "
        f"optimum from two cells back:\n\n"
        f"$$\\max({previous},\\ {before} + {last_value}) = {answer}$$",
        [
            (
                previous + last_value,
                "Robbing it builds on the cell *two* back.",
            ),
            (before + last_value, "Skipping this house is better."),
            (previous, "Robbing this house is better."),
        ],
    )


robber_cell = Drill(generate_robber_problem)


def houses_to_rob(values: list[int]) -> list[int]:
    """Return the indices of non-adjacent houses with the maximum total."""
    return house_robber(values).houses


def generate_robber_cases(random: Random) -> Iterator[tuple[list[int]]]:
    yield from [([],), ([0],), ([4],), ([2, 3, 2],), ([2, 1, 1, 2],)]
    for _ in range(200):
        yield (random.choices(range(10), k=random.randint(2, 9)),)


def is_optimal_selection(
    arguments: tuple[list[int]], answer: list[int], expected: list[int]
) -> bool:
    (values,) = arguments
    return (
        all(i in range(len(values)) for i in answer)
        and all(b - a > 1 for a, b in pairwise(sorted(answer)))
        and sum(values[i] for i in answer) == sum(values[i] for i in expected)
    )


choose_houses = Exercise(
    houses_to_rob,
    generate_robber_cases,
    is_optimal_selection,
    hint="Fill the table, then do a traceback. A cell that differs "
    "from the one before it used its house.",
)


def best_revenue(prices: list[int]) -> int:
    """Return the maximum revenue from a rod of length len(prices).

    It may be cut into integer lengths. Length k sells for prices[k - 1].
    """
    return rod_cutting(prices).revenue


def generate_rod_cases(random: Random) -> Iterator[tuple[list[int]]]:
    yield from [([],), ([3],), ([2, 3, 4],), ([1, 5, 8, 9],)]
    for _ in range(200):
        increments = random.choices(range(6), k=random.randint(2, 9))
        yield (list(accumulate(increments)),)


cut_a_rod = Exercise(
    best_revenue,
    generate_rod_cases,
    hint="Solve the short rods first. For each length, try every length for "
    "the last piece.",
)


def possible_messages(digits: str) -> int:
    """Count the messages that give these digits, if A to Z are 1 to 26.

    No code starts with 0. No digits at all are one message, the empty one.
    """
    return decode_ways(digits)


def generate_decoding_cases(random: Random) -> Iterator[tuple[str]]:
    yield from [("",), ("0",), ("06",), ("10",), ("26",), ("27",), ("100",)]
    for _ in range(200):
        yield ("".join(random.choices("011122367", k=random.randint(2, 9))),)


decode_a_message = Exercise(
    possible_messages,
    generate_decoding_cases,
    hint="Each prefix gets the ways from one digit back, from two back, from"
    " both or from neither. Try `10` and `06` by hand.",
)
