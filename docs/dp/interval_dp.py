"""Figures and practice for interval-dp.md."""

import math
from collections.abc import Iterator
from itertools import pairwise
from random import Random

from matplotlib.patches import Rectangle

from notesite.kit import (
    BLUE,
    GREEN,
    MUTED,
    ORANGE,
    PANEL_WIDTH,
    PURPLE,
    RED,
    Axes,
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
    sketch,
)
from snippets.dp.interval_dp import (
    balloon_tables,
    burst_balloons,
    matrix_chain,
    matrix_chain_tables,
)

DIMENSIONS = [5, 1, 4, 2, 3]
BALLOONS = [3, 1, 5, 8]


def draw_matrix(
    axes: Axes, x: float, y: float, rows: int, columns: int, color: str
) -> None:
    width, height = 0.3 * columns, 0.3 * rows
    corner = (x - width / 2, y - height / 2)
    axes.add_patch(Rectangle(corner, width, height, fc=color, alpha=0.25))
    axes.add_patch(Rectangle(corner, width, height, fill=False, ec=color))
    label(axes, (x, y + height / 2 + 0.28), f"{rows}×{columns}", color=color)


def draw_parenthesizations() -> Figure:
    figure, axes = sketch(10, 5.5)
    a, b, c, d = p = DIMENSIONS[:4]
    for y, k, name in ((1.45, 2, "(A₁ A₂) A₃"), (4.2, 1, "A₁ (A₂ A₃)")):
        first = [k == 2, True, k == 1]
        for x, shape, is_first in zip((0.5, 1.7, 3.1), pairwise(p), first):
            draw_matrix(axes, x, y, *shape, ORANGE if is_first else MUTED)
        if k == 2:
            draw_matrix(axes, 5.7, y, a, c, ORANGE)
            draw_matrix(axes, 6.95, y, c, d, MUTED)
        else:
            draw_matrix(axes, 5.7, y, a, b, MUTED)
            draw_matrix(axes, 6.65, y, b, d, ORANGE)
        draw_matrix(axes, 9.2, y, a, d, BLUE)
        costs = matrix_chain(p[2 - k : 5 - k]).cost, a * p[k] * d
        for x, cost in zip((4.25, 8.05), costs):
            arrow(axes, (x - 0.5, y), (x + 0.5, y))
            label(axes, (x, y - 0.35), cost, fontsize=12)
        title = f"{name} costs {sum(costs)}"
        label(axes, (0.1, y - 1.15), title, ha="left", fontweight="bold")
    return figure


def draw_split(k: int) -> tuple[Figure, str]:
    cost, _ = matrix_chain_tables(DIMENSIONS)
    n = len(DIMENSIONS) - 1
    figure, axes = sketch(9.6, 7.6)
    for i, size in enumerate(DIMENSIONS):
        x = 1.2 + 1.8 * i
        label(axes, (x, 0.7), size, c=RED if i == k else MUTED, fontsize=14)
        label(axes, (x, 1.4), f"index {i}", c=RED if i == k else MUTED)
        if i < n:
            color = BLUE if i < k else ORANGE
            name = f"A{'₁₂₃₄'[i]}"
            box(axes, (x + 0.9, 0.7), name, color, (1.2, 0.9), fontsize=13)
    fills = {(0, k): BLUE, (k, n): ORANGE, (0, n): GREEN}
    for i in range(n):
        cells = [cost[i][j] if (i, j) != (0, n) else "?" for j in range(n + 1)]
        tints = {(0, j - i - 1): c for (r, j), c in fills.items() if r == i}
        grid(axes, [cells[i + 1 :]], (i + 3, i + 2.5), fills=tints, size=13)
        label(axes, (2.7, i + 3), f"i = {i}", color=MUTED, ha="right")
        label(axes, (i + 3.5, 2.1), f"j = {i + 1}", color=MUTED)
    product_cost = DIMENSIONS[0] * DIMENSIONS[k] * DIMENSIONS[n]
    total = cost[0][k] + cost[k][n] + product_cost
    for x, text, color in (
        (2.2, cost[0][k], BLUE),
        (2.9, "+", MUTED),
        (3.6, cost[k][n], ORANGE),
        (4.3, "+", MUTED),
        (5.5, f"{DIMENSIONS[0]}×{DIMENSIONS[k]}×{DIMENSIONS[n]}", RED),
        (7.2, f"= {total}", GREEN),
    ):
        label(axes, (x, 7.15), text, color=color, fontsize=14)
    verdict = "optimal" if total == cost[0][n] else "not optimal"
    return figure, f"Splitting after matrix {k} costs {total}: {verdict}."


def draw_fill_orders() -> list[Figure]:
    n = len(DIMENSIONS) - 1
    by_row = [(i, j) for i in range(n) for j in range(i + 2, n + 1)]
    by_length = list(matrix_chain_tables(DIMENSIONS)[1])
    figures = []
    for title, order in (("Row by row", by_row), ("By length", by_length)):
        figure, axes = sketch(7, 5.1, PANEL_WIDTH)
        label(axes, (3.5, 0.4), title, fontweight="bold")
        for i in range(n):
            grid(axes, [["–"]], (i + 1.5, i + 0.9), color=MUTED)
        for turn, (i, j) in enumerate(order):
            fills = {}
            if (i, j) == (0, n):
                fills[0, 0] = GREEN
            elif i == 0 or j == n:
                fills[0, 0] = BLUE if turn < order.index((0, n)) else RED
            position = (j + 0.5, i + 0.9)
            grid(axes, [[turn + 1]], position, fills=fills, fontsize=13)
        figures.append(figure)
    return figures


last_product = Explorer(draw_split, "Split point k", [1, 2, 3], 3)
chaining = Steps(
    matrix_chain_tables, {"p": DIMENSIONS}, [Show("p"), Show("cost")]
)
bursting = Steps(
    balloon_tables, {"balloons": BALLOONS}, [Show("p"), Show("coins")]
)


def simulate_bursts(
    balloons: list[int], order: list[int]
) -> Iterator[tuple[list[int], list[int]]]:
    """Yield the remaining indices and the three factors of each burst."""
    left = list(range(len(balloons)))
    for index in order:
        position = left.index(index)
        yield (
            left[:],
            [1, *(balloons[i] for i in left), 1][position : position + 3],
        )
        left.remove(index)


def draw_burst_order() -> Figure:
    order = burst_balloons(BALLOONS).order
    figure, axes = sketch(10, 5.2)
    for turn, (left, factors) in enumerate(simulate_bursts(BALLOONS, order)):
        y = 1.2 + 1.1 * turn
        for x in (0.6, 6.1):
            box(axes, (x, y), 1, MUTED, (0.45, 0.9), fontsize=13)
        for i in left:
            remaining_color = PURPLE if i == order[-1] else BLUE
            color = ORANGE if i == order[turn] else remaining_color
            box(axes, (1.7 + 1.1 * i, y), BALLOONS[i], color, fontsize=15)
        text = f"{' × '.join(map(str, factors))} = {math.prod(factors)}"
        label(axes, (6.8, y), text, color=ORANGE, ha="left", fontsize=12)
    for x in (0.6, 6.1):
        label(axes, (x, 0.35), "sentinel", color=MUTED)
    label(axes, (1.7 + 1.1 * order[-1], 0.35), "last", color=PURPLE)
    return figure


def generate_chain_problem(random: Random) -> Problem:
    a, b, c, d = p = random.sample(range(1, 7), 4)
    cost, _ = matrix_chain_tables(p)
    left, right = cost[0][2] + a * c * d, cost[1][3] + a * b * d
    return Problem(
        f"Three matrices are {a}×{b}, {b}×{c} and {c}×{d}. Multiplying the "
        f"first two takes {cost[0][2]} scalar multiplications, and the "
        f"last two {cost[1][3]}. What is the minimum for the whole product?",
        cost[0][3],
        "Add the costs of both subchains and of the last product.\n\n"
        f"- Last two first: $0 + {cost[1][3]} + {a} \\cdot {b} \\cdot {d}"
        f" = {right}$\n"
        f"- First two first: ${cost[0][2]} + 0 + {a} \\cdot {c} \\cdot {d}"
        f" = {left}$\n\nThe smaller is {cost[0][3]}.",
        [
            (max(left, right), "The other split is cheaper."),
            (min(cost[0][2], cost[1][3]), "Add the last product's cost."),
            (a * min(b, c) * d, "Add the costs of the two subchains."),
            (cost[0][2] + cost[1][3], "Those two intervals overlap."),
        ],
    )


chain_cell = Drill(generate_chain_problem)


def cheapest_product(p: list[int]) -> int:
    """Return the minimum number of scalar multiplications for a chain.

    The matrices are p[0] by p[1], p[1] by p[2], and so on.
    """
    return matrix_chain(p).cost


def generate_chain_cases(random: Random) -> Iterator[tuple[list[int]]]:
    yield from [([2, 3],), ([2, 3, 4],), ([2, 3, 4, 5],), (DIMENSIONS[:],)]
    for _ in range(200):
        yield (random.choices(range(1, 10), k=random.randint(3, 8)),)


bracket_a_chain = Exercise(
    cheapest_product,
    generate_chain_cases,
    hint="Let the state be the interval between two indices of `p`. Try each "
    "index between them as the split point, and solve short intervals "
    "first.",
)


def bursting_order(balloons: list[int]) -> list[int]:
    """Return the balloons' indices, in an order that earns the most.

    A burst earns the balloon's value times those of its two current
    neighbours. A missing neighbour counts as 1.
    """
    return burst_balloons(balloons).order


def generate_balloon_cases(random: Random) -> Iterator[tuple[list[int]]]:
    yield from [([],), ([4],), ([0, 2],), ([2, 2, 2],), (BALLOONS[:],)]
    for _ in range(150):
        yield (random.choices(range(1, 10), k=random.randint(2, 7)),)


def is_optimal_order(
    arguments: tuple[list[int]], answer: list[int], expected: list[int]
) -> bool:
    def count_coins(order: list[int]) -> int:
        return sum(
            math.prod(factors)
            for _, factors in simulate_bursts(*arguments, order)
        )

    complete = sorted(answer) == sorted(expected)
    return complete and count_coins(answer) == count_coins(expected)


order_the_bursts = Exercise(
    bursting_order,
    generate_balloon_cases,
    is_optimal_order,
    hint="Add a 1 at each end, and record the best balloon to burst *last* in "
    "each interval. Its two sides come before it in the order.",
)
