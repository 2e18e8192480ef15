"""Figures and practice for grid-paths.md."""

from collections.abc import Iterator, Sequence
from itertools import pairwise, product
from random import Random

from notesite.kit import (
    BLUE,
    FAINT,
    GREEN,
    MUTED,
    ORANGE,
    PANEL_WIDTH,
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
from snippets.dp.grid_paths import (
    cheapest_cost_one_row,
    cheapest_path,
    path_cost_table,
    unique_paths,
)

COSTS = [[1, 2, 8, 3], [4, 7, 9, 6], [1, 2, 1, 2]]
HEIGHTS = [[1, 2, 9], [6, 3, 8], [5, 4, 7]]
LONGEST_PATH = [1, 2, 3, 4, 7, 8, 9]


def draw_path_costs() -> list[Figure]:
    path, figures = cheapest_path(COSTS).cells, []
    for title, cells in (
        ("Cell costs, c", COSTS),
        ("Minimum path sums, C", path_cost_table(COSTS)),
    ):
        figure, axes = sketch(5, 4, PANEL_WIDTH)
        label(axes, (2.5, 0.35), title, weight="bold")
        grid(
            axes, cells, (0.5, 0.8), fills=dict.fromkeys(path, GREEN), size=14
        )
        for (i, j), (k, m) in pairwise(path):
            x, y, across, down = j + 1, i + 1.3, m - j, k - i
            start = (x + 0.28 * across, y + 0.28 * down)
            arrow(axes, start, (x + 0.72 * across, y + 0.72 * down), GREEN)
        figures.append(figure)
    return figures


def draw_rolling_array() -> Figure:
    table = path_cost_table(COSTS)
    stored = [(2, 0), (2, 1), (1, 2), (1, 3)]
    cells = [
        [table[i][j] if (i, j) in stored else "" for j in range(4)]
        for i in range(3)
    ]
    cells[2][2] = "?"
    figure, axes = sketch(10, 3.4)
    fills = dict.fromkeys(stored, BLUE) | {(2, 2): ORANGE}
    grid(axes, cells, (0.3, 0.2), fills=fills, size=14)
    arrow(axes, (2.8, 1.98), (2.8, 2.42), ORANGE)
    arrow(axes, (2.05, 2.7), (2.55, 2.7), ORANGE)
    row = [table[i][j] for i, j in stored]
    fills = {(0, j): BLUE for j in range(4)}
    grid(axes, [row], (5.7, 1.2), ["C"], ["", "j − 1", "j"], fills, size=14)
    label(axes, (6.7, 2.6), "this row", color=MUTED)
    label(axes, (8.7, 2.6), "row above", color=MUTED)
    return figure


def draw_increasing_path() -> Figure:
    figure, axes = sketch(10, 4.7)
    cells = list(product(range(3), repeat=2))
    for i, j in cells:
        x, y, height = 3.2 + 1.8 * j, 0.55 + 1.8 * i, HEIGHTS[i][j]
        box(
            axes,
            (x, y),
            height,
            GREEN if height in LONGEST_PATH else MUTED,
            fontsize=15,
        )
        for k, m in cells:
            across, down = m - j, k - i
            if abs(across) + abs(down) == 1 and HEIGHTS[k][m] > height:
                chosen = (height, HEIGHTS[k][m]) in pairwise(LONGEST_PATH)
                start = (x + 0.52 * across, y + 0.52 * down)
                end = (x + 1.28 * across, y + 1.28 * down)
                arrow(axes, start, end, GREEN if chosen else FAINT)
    return figure


counting = Steps(unique_paths, {"rows": 4, "columns": 5}, [Show("N")])


def format_matrix(rows: Sequence[Sequence[object]]) -> str:
    lines = " \\\\ ".join(" & ".join(map(str, row)) for row in rows)
    return f"$$\\begin{{matrix}} {lines} \\end{{matrix}}$$"


def generate_path_sum_problem(random: Random) -> Problem:
    costs = [random.choices(range(1, 10), k=3) for _ in range(3)]
    answer = int(cheapest_path(costs).cost)
    return Problem(
        "Go from the top left to the bottom right, moving only right or down. "
        "What is the minimum path sum, including both endpoints?"
        f"\n\n{format_matrix(costs)}",
        answer,
        "Add each number to the smaller of the sums above it and to its "
        f"left. The last cell is {answer}.\n\n"
        + format_matrix(path_cost_table(costs)),
        [
            (answer - costs[0][0], "The first cell counts too."),
            (answer - costs[-1][-1], "The last cell counts too."),
        ],
    )


cross_a_grid = Drill(generate_path_sum_problem)


def generate_obstacle_problem(random: Random) -> Problem:
    m, n = random.randint(3, 4), random.randint(4, 6)
    row, column = random.randint(0, m - 2), random.randint(1, n - 2)

    def count_paths_to(i: int, j: int) -> int:
        blocked = {(row, column)} if row <= i and column <= j else set()
        return unique_paths(i + 1, j + 1, blocked)

    table = [[count_paths_to(i, j) for j in range(n)] for i in range(m)]
    answer, all_paths = table[-1][-1], unique_paths(m, n)
    return Problem(
        f"A grid has {m} rows and {n} columns of cells. Counting from 1, the "
        f"cell in row {row + 1} and column {column + 1} is blocked. How many "
        "paths lead from the top left cell to the bottom right one, moving "
        "only right or down?",
        answer,
        "Each count is the one above plus the one to the left, and the "
        f"blocked cell has 0. The last cell is {answer}.\n\n"
        + format_matrix(table),
        [
            (all_paths, "That ignores the obstacle."),
            (all_paths - answer, "Those are the paths *through* it."),
        ],
    )


count_the_paths = Drill(generate_obstacle_problem)


def least_toll(tolls: list[list[int]]) -> int:
    """Return the minimum sum of a path from top left to bottom right.

    A path moves right or down, and includes both endpoints.
    """
    return int(cheapest_cost_one_row(tolls))


def generate_cost_grid_cases(
    random: Random,
) -> Iterator[tuple[list[list[int]]]]:
    yield from [([[5]],), ([[1, 2]],), ([[1], [2]],), ([[9, 9], [9, 1]],)]
    for _ in range(150):
        m, n = random.randint(1, 5), random.randint(1, 5)
        yield ([random.choices(range(10), k=n) for _ in range(m)],)


pay_the_tolls = Exercise(
    least_toll,
    generate_cost_grid_cases,
    hint="Cells in the first row and column have one transition. Let the "
    "missing neighbour cost infinity.",
)


def routes_round_rocks(field: list[str]) -> int:
    """Count the right-or-down paths from top left to bottom right.

    Each string is a row, in which "." is open and "#" is blocked.
    """
    m, n = len(field), len(field[0])
    blocked = {
        (i, j) for i in range(m) for j in range(n) if field[i][j] == "#"
    }
    return unique_paths(m, n, blocked)


def generate_obstacle_cases(random: Random) -> Iterator[tuple[list[str]]]:
    yield from [(["."],), (["#"],), ([".#."],), (["..", ".#"],)]
    for _ in range(150):
        m, n = random.randint(1, 5), random.randint(1, 5)
        yield (["".join(random.choices(".....#", k=n)) for _ in range(m)],)


avoid_the_rocks = Exercise(
    routes_round_rocks,
    generate_obstacle_cases,
    hint="Test for an obstacle first, even in the first cell.",
)
