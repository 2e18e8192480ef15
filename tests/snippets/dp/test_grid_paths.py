import math
from itertools import accumulate, combinations, product

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from snippets.dp.grid_paths import (
    cheapest_cost_memoized,
    cheapest_cost_naive,
    cheapest_cost_one_row,
    cheapest_path,
    longest_increasing_path,
    path_cost_table,
    unique_paths,
)
from tests.snippets.dp.containers import NOT_SEQUENCES, raises_input_error

COST_FUNCTIONS = [
    cheapest_cost_naive,
    cheapest_cost_memoized,
    cheapest_cost_one_row,
]
GRID_FUNCTIONS = [*COST_FUNCTIONS, cheapest_path, longest_increasing_path]
grids = st.integers(1, 4).flatmap(
    lambda width: st.lists(
        st.lists(st.integers(-3, 6), min_size=width, max_size=width),
        min_size=1,
        max_size=4,
    )
)


def iterate_paths(i, j):
    """List each path by choosing which of its moves go down."""
    for downs in combinations(range(i + j), i):
        rows = accumulate((move in downs for move in range(i + j)), initial=0)
        yield [(row, moves - row) for moves, row in enumerate(rows)]


@pytest.mark.reference("brute force")
@given(grids)
def test_minimum_path_sum(costs):
    def sum_costs(path):
        return sum(costs[i][j] for i, j in path)

    m, n = len(costs), len(costs[0])
    table = [
        [min(map(sum_costs, iterate_paths(i, j))) for j in range(n)]
        for i in range(m)
    ]
    assert path_cost_table(costs) == table
    cost, cells = cheapest_path(costs)
    assert cells in iterate_paths(m - 1, n - 1)
    assert cost == sum_costs(cells) == table[-1][-1]
    assert {function(costs) for function in COST_FUNCTIONS} == {cost}


@pytest.mark.reference("brute force")
@given(grids)
def test_paths_avoid_obstacles(values):
    blocked = {cell for cell, value in np.ndenumerate(values) if value > 4}
    m, n = np.shape(values)
    paths = iterate_paths(m - 1, n - 1)
    assert unique_paths(m, n, blocked) == sum(map(blocked.isdisjoint, paths))


@pytest.mark.reference("binomial coefficients")
def test_paths_in_an_open_grid():
    for m, n in product((1, 2, 7, 40), repeat=2):
        assert unique_paths(m, n) == math.comb(m + n - 2, m - 1)


@pytest.mark.reference("brute force")
@given(grids)
def test_longest_increasing_path(heights):
    h = dict(np.ndenumerate(heights))
    paths, length = [[cell] for cell in h], 0
    while paths:
        length += 1
        paths = [
            [*path, cell]
            for path, cell in product(paths, h)
            if math.dist(path[-1], cell) == 1 and h[cell] > h[path[-1]]
        ]
    assert longest_increasing_path(heights) == length


def test_traceback_moves_up_on_a_tie():
    assert cheapest_path([[1, 1], [1, 1]]).cells == [(0, 0), (0, 1), (1, 1)]


def test_long_paths_need_no_recursion():
    row = [list(range(3000))]
    assert cheapest_path(row).cost == cheapest_cost_one_row(row) == sum(*row)
    assert longest_increasing_path(row) == 3000


def test_a_narrow_array_does_not_overflow():
    assert cheapest_path(np.full((2, 2), 200, np.uint8)).cost == 600


@pytest.mark.parametrize("function", GRID_FUNCTIONS)
@pytest.mark.parametrize("invalid", [[], [[]], [[1, 2], [3]], [[1], [2, 3]]])
def test_non_rectangular_grid_is_rejected(function, invalid):
    with pytest.raises(ValueError, match="must (be non-empty|have length)"):
        function(invalid)


@pytest.mark.parametrize("invalid", [*NOT_SEQUENCES, [1, "7"], [1, math.inf]])
def test_non_numeric_row_is_rejected(invalid):
    for function in GRID_FUNCTIONS:
        with raises_input_error():
            function([invalid])


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ((0, 3), "rows must be at least 1, got 0"),
        ((3, 0), "columns must be at least 1, got 0"),
        ((2, 3, {(2, 0)}), r"inside the 2 by 3 grid, got \(2, 0\)"),
        ((2, 3, {(0, -1)}), r"inside the 2 by 3 grid, got \(0, -1\)"),
    ],
)
def test_empty_grid_or_out_of_range_obstacle_is_rejected(arguments, message):
    with pytest.raises(ValueError, match=message):
        unique_paths(*arguments)


def test_the_greedy_path_on_the_page():
    costs = dict(np.ndenumerate([[1, 2, 8, 3], [4, 7, 9, 6], [1, 2, 1, 2]]))
    i, j, path_cost = 0, 0, costs[0, 0]
    while successors := costs.keys() & {(i + 1, j), (i, j + 1)}:
        i, j = min(successors, key=costs.get)
        path_cost += costs[i, j]
    assert path_cost == 15


@pytest.mark.parametrize("make_container", [list, tuple, np.array])
def test_mask_is_rejected_with_a_valid_conversion(make_container):
    mask = make_container([[0, 0], [0, 1], [0, 0]])
    with pytest.raises(TypeError, match=r"(?s)blocked must be a set.*nonzero"):
        unique_paths(3, 2, mask)
    assert unique_paths(3, 2, set(zip(*np.nonzero(mask)))) == 1
