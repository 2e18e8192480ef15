"""Figures and practice for knapsack.md."""

from collections.abc import Iterator
from random import Random

from notesite.kit import (
    BLUE,
    GREEN,
    MUTED,
    ORANGE,
    PURPLE,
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
from snippets.dp.knapsack import (
    coin_change,
    count_combinations,
    knapsack,
    knapsack_table,
    reachable_sums,
    unbounded_knapsack,
)

NAMES = ["torch", "stove", "tent"]
WEIGHTS, VALUES, CAPACITY = [2, 3, 4], [5, 8, 9], 6
ARGUMENTS = {"weights": WEIGHTS, "values": VALUES, "capacity": CAPACITY}


def draw_solutions() -> Figure:
    figure, axes = sketch(9.4, 5.1)
    by_ratio = sorted(range(3), key=lambda i: WEIGHTS[i] / VALUES[i])
    once = knapsack(WEIGHTS, VALUES, CAPACITY).items
    repeated = unbounded_knapsack(WEIGHTS, VALUES, CAPACITY).items
    for y, title, items in (
        (1.0, "Greedy, by value per unit of weight", by_ratio[:2]),
        (2.7, "Optimal 0/1 solution", once),
        (4.4, "Optimal unbounded solution", repeated),
    ):
        label(axes, (0.2, y - 0.7), title, ha="left", fontweight="bold")
        x = 0.2
        for i in items:
            width = 1.25 * WEIGHTS[i]
            text = f"{NAMES[i]}: {VALUES[i]}"
            color = (BLUE, ORANGE, PURPLE)[i]
            box(axes, (x + width / 2, y), text, color, (width - 0.08, 0.8))
            x += width
        if unused := CAPACITY - sum(WEIGHTS[i] for i in items):
            label(axes, (x + 0.62 * unused, y), "unused", color=MUTED)
        total = sum(VALUES[i] for i in items)
        label(axes, (8.0, y), f"= {total}", ha="left", fontsize=15)
    return figure


def draw_traceback() -> Figure:
    best = knapsack_table(WEIGHTS, VALUES, CAPACITY)
    items = knapsack(WEIGHTS, VALUES, CAPACITY).items
    figure, axes = sketch(10.2, 5.3)
    c, fills = CAPACITY, {(0, 0): MUTED}
    for i in reversed(range(len(WEIGHTS))):
        taken = i in items
        fills[i + 1, c] = color = GREEN if taken else MUTED
        x, y, step = c + 2.1, i + 2.7, WEIGHTS[i] * taken
        start = (x - 0.3 * taken, y - 0.27 - 0.1 * taken)
        end = (x - step + 0.3 * taken, y - 0.73 + 0.1 * taken)
        arrow(axes, start, end, color)
        label(axes, (8.85, y), "take" if taken else "skip", c=color, ha="left")
        c -= step
    rows, columns = ["none", *(f"+ {name}" for name in NAMES)], range(7)
    grid(axes, best, (1.6, 1.2), rows, columns, fills, fontsize=13)
    label(axes, (5.1, 0.25), "capacity (kg)", color=MUTED)
    return figure


def draw_loop_directions() -> Figure:
    weight, value = WEIGHTS[0], VALUES[0]
    capacities = range(CAPACITY + 1)
    figure, axes = sketch(9, 6.7)
    for y, title, solve, color in (
        (0, "Ascending: cell 2, then 4, then 6", unbounded_knapsack, ORANGE),
        (3.4, "Descending: cell 6, then 4, then 2", knapsack, BLUE),
    ):
        label(axes, (4.7, y + 0.25), title, weight="bold", size=12)
        row = [solve([weight], [value], c).value for c in capacities]
        fills = {(0, c): color for c in capacities[weight::weight]}
        grid(
            axes,
            [row],
            (1.3, y + 1.1),
            ["best"],
            capacities,
            fills,
            fontsize=13,
        )
        for c in capacities[weight::weight]:
            start, end = (c - weight + 1.9, y + 2.15), (c + 1.7, y + 2.15)
            arrow(axes, start, end, color, bend=0.4)
            text = f"{row[c] - value} + {value}"
            label(axes, (c + 0.8, y + 2.85), text, color=color, size=12)
    return figure


def draw_bitset_shift() -> Figure:
    before = reachable_sums([2, 3], 9)
    shifted = ([0] * 4 + before)[:10]
    after = reachable_sums([2, 3, 4], 9)
    figure, axes = sketch(13.2, 4.6)
    for y, name, row, color in (
        (0.8, "from 2, 3", before, BLUE),
        (1.9, "shifted by 4", shifted, ORANGE),
        (3.4, "bitwise or", after, GREEN),
    ):
        fills = {(0, c): color for c, bit in enumerate(row) if bit}
        totals = range(10) if row is before else ()
        grid(axes, [row], (3, y), [name], totals, fills)
    return figure


zero_one = Steps(
    knapsack_table,
    ARGUMENTS,
    [Show("K", rows="['none', *(f'{w} kg' for w in weights)]")],
)
unbounded = Steps(unbounded_knapsack, ARGUMENTS, [Show("K")])
summing = Steps(
    reachable_sums,
    {"numbers": [2, 3, 4], "target": 7},
    [Show("reachable")],
)


def format_row(row: list[float]) -> str:
    return (
        f"| capacity | {' | '.join(map(str, range(len(row))))} |\n"
        f"{'|---' * (len(row) + 1)}|\n"
        f"| **best** | {' | '.join(map(str, row))} |"
    )


def generate_cell_problem(random: Random) -> Problem | None:
    weights = random.choices(range(1, 5), k=3)
    values = random.choices(range(2, 10), k=3)
    weight, value, c = weights[-1], values[-1], random.randint(4, 6)
    *_, above, row = knapsack_table(weights, values, c)
    without_item, rest, answer = above[c], above[c - weight], row[c]
    if without_item in (rest, rest + value):
        return None  # a wrong rule would give the right answer
    return Problem(
        "The row gives the maximum value of a subset of some items, for "
        f"each capacity. One more item, usable once, weighs {weight} and is "
        f"worth {value}. What is the optimum for capacity {c} now?\n\n"
        + format_row(above),
        answer,
        f"Skip it and keep {without_item}. Or take it, and fill the "
        f"remaining capacity of ${c} - {weight} = {c - weight}$ from that "
        "row:\n\n"
        f"$$\\max({without_item},\\ {rest} + {value}) = {answer}$$",
        [
            (
                without_item + value,
                "First subtract its weight from the capacity.",
            ),
            (rest + value, "Skipping the item is better."),
            (without_item, "Taking the item is better."),
            (row[c - weight] + value, "That takes the item twice."),
        ],
    )


one_cell = Drill(generate_cell_problem)


def generate_rolling_array_problem(random: Random) -> Problem | None:
    weight, value = random.randint(2, 3), random.randint(3, 9)
    other_weight, other_value = random.randint(1, 4), random.randint(2, 9)
    c, is_ascending = random.randint(2 * weight, 7), random.random() < 0.5
    # Copies of the item stand for repeats, while the other stays single.
    old, once, *_, repeated = knapsack_table(
        [other_weight, *[weight] * c], [other_value, *[value] * c], c
    )[1:]
    if once[c] == repeated[c]:
        return None
    new, wrong, read = (
        (repeated, once, repeated) if is_ascending else (once, repeated, old)
    )
    lines = [
        f"- Cell {index}: $\\max({old[index]},\\ "
        f"{read[index - weight]} + {value})"
        f" = {new[index]}$"
        for index in (
            range(c % weight + weight, c + 1, weight) if is_ascending else [c]
        )
    ]
    return Problem(
        "A knapsack's rolling array is overwritten from "
        f"**{'left to right' if is_ascending else 'right to left'}**, "
        f"for an item that weighs {weight} and is worth {value}. "
        f"What does cell {c} hold afterwards?\n\n" + format_row(old),
        new[c],
        f"Cell {c} reads cell {c - weight}, which "
        f"{'has already' if is_ascending else 'has not yet'} been updated.\n\n"
        + "\n".join(lines),
        [(wrong[c], "That is what the other direction gives.")],
    )


one_row = Drill(generate_rolling_array_problem)


def items_to_pack(
    weights: list[int], values: list[int], capacity: int
) -> list[int]:
    """Return the indices of a maximum-value subset of the items.

    Each item may be taken once. The total weight must not exceed capacity.
    """
    return knapsack(weights, values, capacity).items


def generate_knapsack_cases(
    random: Random,
) -> Iterator[tuple[list[int], list[int], int]]:
    yield from [([], [], 3), ([1], [1], 0), ([2], [3], 2), ([3], [5], 6)]
    for _ in range(200):
        n = random.randint(2, 6)
        weights, values = (random.choices(range(1, 9), k=n) for _ in "wv")
        yield weights, values, random.randint(1, 15)


def is_optimal_subset(
    arguments: tuple[list[int], list[int], int],
    answer: list[int],
    expected: list[int],
) -> bool:
    weights, values, capacity = arguments
    return (
        len(set(answer) & set(range(len(weights)))) == len(answer)
        and sum(weights[i] for i in answer) <= capacity
        and sum(values[i] for i in answer) == sum(values[i] for i in expected)
    )


pack_a_bag = Exercise(
    items_to_pack,
    generate_knapsack_cases,
    is_optimal_subset,
    hint="Keep the whole table. In the traceback, a cell that "
    "differs from the one above it took that row's item.",
)


def splits_evenly(numbers: list[int]) -> bool:
    """Return whether the numbers partition into two subsets of equal sum."""
    half, odd = divmod(sum(numbers), 2)
    if odd:
        return False
    return reachable_sums(numbers, half)[half] == 1


def generate_partition_cases(random: Random) -> Iterator[tuple[list[int]]]:
    yield from [([],), ([1],), ([2],), ([1, 3],), ([3, 3, 2, 2, 2],)]
    for _ in range(200):
        yield (random.choices(range(1, 13), k=random.randint(2, 7)),)


split_evenly = Exercise(
    splits_evenly,
    generate_partition_cases,
    hint="What sum must one of the subsets have? Track the sums that a "
    "subset can make, using each number once.",
)


def ways_to_pay(coins: list[int], total: int) -> int:
    """Count the combinations of coins that sum to total.

    Each denomination may be repeated. Order does not matter.
    """
    return count_combinations(coins, total)


def generate_coin_cases(random: Random) -> Iterator[tuple[list[int], int]]:
    yield from [([], 0), ([], 1), ([2], 0), ([2], 3), ([1, 2], 3)]
    yield [1, 3, 4], 6
    for _ in range(200):
        coins = random.sample(range(1, 9), random.randint(1, 4))
        yield coins, random.randint(1, 16)


make_change = Exercise(
    ways_to_pay,
    generate_coin_cases,
    hint="Put the denominations in the outer loop, so that"
    " a combination is built in only one order.",
)


def fewest_coins(coins: list[int], total: int) -> int | None:
    """Return the minimum number of coins that sum to total.

    Each denomination may be repeated. Return None if total is unreachable.
    """
    return coin_change(coins, total)


pay_briefly = Exercise(
    fewest_coins,
    generate_coin_cases,
    hint="What should a cell hold while its total is unreachable, so that no"
    " `min` prefers it?",
)
