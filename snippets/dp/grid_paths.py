"""Minimum path sum, unique paths and the longest increasing path in a grid."""

import math
from collections.abc import Set
from itertools import product
from typing import NamedTuple

from snippets.checks import as_integer
from snippets.dp.grids import NumberGrid, as_grid, iterate_grid_rows


def cheapest_cost_naive(costs: NumberGrid) -> float:
    """Return the minimum sum of a right-or-down path, by naive recursion.

    Complexity: O(2^(m + n)) time, O(mn) space, for an m by n grid.
    """
    c = as_grid(costs, name="costs")

    def solve(i: int, j: int) -> float:
        if i < 0 or j < 0:
            return math.inf
        if i == j == 0:
            return c[0][0]
        return c[i][j] + min(solve(i - 1, j), solve(i, j - 1))

    return solve(len(c) - 1, len(c[0]) - 1)


def cheapest_cost_memoized(costs: NumberGrid) -> float:
    """Return the minimum sum of a right-or-down path, with memoization.

    Complexity: O(mn) time and space, for an m by n grid; the recursion
    depth is m + n.
    """
    c = as_grid(costs, name="costs")
    memo = {(0, 0): c[0][0]}

    def solve(i: int, j: int) -> float:
        if i < 0 or j < 0:
            return math.inf
        if (i, j) not in memo:
            memo[i, j] = c[i][j] + min(solve(i - 1, j), solve(i, j - 1))
        return memo[i, j]

    return solve(len(c) - 1, len(c[0]) - 1)


def path_cost_table(costs: NumberGrid) -> list[list[float]]:
    """Return the minimum sum of a right-or-down path to each cell of a grid.

    Complexity: O(mn) time and space, for an m by n grid.
    """
    c = as_grid(costs, name="costs")
    C = [row[:] for row in c]
    for i, j in product(range(len(c)), range(len(c[0]))):
        above = C[i - 1][j] if i > 0 else math.inf
        left = C[i][j - 1] if j > 0 else math.inf
        if (i, j) != (0, 0):
            C[i][j] = c[i][j] + min(above, left)
    return C


class GridPath(NamedTuple):
    cost: float  # includes both endpoints
    cells: list[tuple[int, int]]  # (row, column), from the top left


def cheapest_path(costs: NumberGrid) -> GridPath:
    """Return a minimum-cost right-or-down path between opposite corners.

    Complexity: O(mn) time and space, for an m by n grid.
    """
    C = path_cost_table(costs)
    i = len(C) - 1
    j = len(C[0]) - 1
    cells = [(i, j)]
    while i > 0 or j > 0:
        if j == 0 or (i > 0 and C[i - 1][j] <= C[i][j - 1]):
            i -= 1
        else:
            j -= 1
        cells.append((i, j))
    return GridPath(C[-1][-1], cells[::-1])


def cheapest_cost_one_row(costs: NumberGrid) -> float:
    """Return the minimum sum of a right-or-down path, with a rolling array.

    Complexity: O(mn) time, O(n) space, for an m by n grid.
    """
    C: list[float] = []
    for row in iterate_grid_rows(costs, name="costs"):
        if not C:  # the only entry to the grid is above its first cell
            C = [0] + [math.inf] * (len(row) - 1)
        for j, cost in enumerate(row):
            above = C[j]  # not yet overwritten
            left = C[j - 1] if j > 0 else math.inf  # already overwritten
            C[j] = cost + min(above, left)
    return C[-1]


def unique_paths(
    rows: int, columns: int, blocked: Set[tuple[int, int]] = frozenset()
) -> int:
    """Count the right-or-down paths that avoid a set of blocked cells.

    Complexity: O(mn) additions and stored numbers, for an m by n grid.
    """
    rows = as_integer(rows, name="rows", minimum=1)
    columns = as_integer(columns, name="columns", minimum=1)
    _check_blocked_cells(blocked, rows, columns)
    N = [[0] * columns for _ in range(rows)]
    for i, j in product(range(rows), range(columns)):
        if (i, j) in blocked:
            N[i][j] = 0
        elif i == j == 0:
            N[i][j] = 1
        else:
            above = N[i - 1][j] if i > 0 else 0
            left = N[i][j - 1] if j > 0 else 0
            N[i][j] = above + left
    return N[-1][-1]


def longest_increasing_path(heights: NumberGrid) -> int:
    """Count the cells on the longest strictly increasing path in a grid.

    Complexity: O(mn log(mn)) time, O(mn) space, for an m by n grid.
    """
    h = {
        (i, j): height
        for i, row in enumerate(as_grid(heights, name="heights"))
        for j, height in enumerate(row)
    }
    L: dict[tuple[int, int], int] = {}
    for i, j in sorted(h, key=lambda cell: h[cell]):  # a topological order
        adjacent = [(i - 1, j), (i + 1, j), (i, j - 1), (i, j + 1)]
        lower = [cell for cell in adjacent if cell in h and h[cell] < h[i, j]]
        L[i, j] = 1 + max((L[cell] for cell in lower), default=0)
    return max(L.values())


def _check_blocked_cells(
    blocked: Set[tuple[int, int]], rows: int, columns: int
) -> None:
    # A list of pairs is indistinguishable from a mask with two columns.
    if not isinstance(blocked, Set):
        raise TypeError(
            f"blocked must be a set of (row, column), got {blocked!r:.40}; "
            "for a mask, pass set(zip(*numpy.nonzero(mask)))"
        )
    for i, j in blocked:
        if i not in range(rows) or j not in range(columns):
            raise ValueError(
                f"blocked must be inside the {rows} by {columns} grid, "
                f"got ({i}, {j})"
            )
