import math
from itertools import combinations, pairwise, permutations

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from snippets.dp.interval_dp import (
    balloon_tables,
    burst_balloons,
    iterate_splits,
    matrix_chain,
    matrix_chain_tables,
)
from tests.snippets.dp.containers import (
    CONTAINERS,
    NOT_NUMBERS,
    raises_input_error,
)

CLRS = [30, 35, 15, 5, 10, 20, 25]


def list_parenthesizations(p, first=1):
    """Every (cost, text), with nothing shared or pruned."""
    if len(p) == 2:
        return [(0, f"A{first}")]
    return [
        (left + right + p[0] * p[k] * p[-1], f"({a} {b})")
        for k in range(1, len(p) - 1)
        for left, a in list_parenthesizations(p[: k + 1], first)
        for right, b in list_parenthesizations(p[k:], first + k)
    ]


def count_coins(balloons, order):
    row, coins = [*enumerate(balloons)], 0
    for index in order:
        position = row.index((index, balloons[index]))
        coins += math.prod(
            size for _, size in row[max(position - 1, 0) : position + 2]
        )
        del row[position]
    return coins


@pytest.mark.reference("brute force")
@given(st.lists(st.integers(0, 9), min_size=2, max_size=7))
def test_chain(p):
    candidates = list_parenthesizations(p)
    assert matrix_chain(p) in candidates
    assert matrix_chain(p).cost == min(candidates)[0]
    cost, _ = matrix_chain_tables(p)
    for i, j in combinations(range(len(p)), 2):
        assert cost[i][j] == min(list_parenthesizations(p[i : j + 1]))[0]


@pytest.mark.reference("brute force")
@given(st.lists(st.integers(-2, 9), max_size=5))
def test_balloons(balloons):
    indices = list(range(len(balloons)))
    coins, order = burst_balloons(balloons)
    assert sorted(order) == indices
    assert coins == count_coins(balloons, order)
    assert coins == max(
        count_coins(balloons, o) for o in permutations(indices)
    )


@pytest.mark.reference("NumPy")
def test_cost_is_what_multi_dot_really_multiplies():
    products = []

    class Number:
        def __mul__(self, other):
            products.append(other)
            return self

        def __add__(self, other):
            return self

    for p in np.random.default_rng(0).integers(2, 9, (10, 9)).tolist():
        products.clear()
        np.linalg.multi_dot([np.full(pair, Number()) for pair in pairwise(p)])
        assert matrix_chain(p).cost == len(products)


@pytest.mark.reference("published values")
def test_textbook_cases():
    assert matrix_chain(CLRS) == (15125, "((A1 (A2 A3)) ((A4 A5) A6))")
    assert matrix_chain_tables(CLRS)[0][1][5] == 7125
    assert matrix_chain([10, 100, 5, 50]).cost == 7500
    assert burst_balloons([3, 1, 5, 8]) == (167, [1, 2, 0, 3])
    catalan = [len(list_parenthesizations([1] * (n + 1))) for n in range(1, 9)]
    assert catalan == [1, 1, 2, 5, 14, 42, 132, 429]


def test_rows_are_separate_lists():
    assert matrix_chain([2, 3, 4, 5]).cost == 64


def test_edge_cases():
    assert matrix_chain([3, 4]) == (0, "A1")
    assert matrix_chain([2] * 41).cost == 39 * 8
    assert burst_balloons([]) == (0, [])
    assert burst_balloons([7]) == (7, [0])
    assert balloon_tables([7]) == ([[0, 0, 7], [0] * 3, [0] * 3], {(0, 2): 1})


def test_a_deep_split_tree_needs_no_recursion():
    split = {(0, j): j - 1 for j in range(2, 5001)}
    assert list(iterate_splits(split, 5000)) == [
        (0, j - 1, j) for j in range(5000, 1, -1)
    ]


@pytest.mark.parametrize("p", [[], [3], [2, -1, 3], [2, 1.5, 3]])
def test_invalid_dimensions_are_rejected(p):
    with pytest.raises(ValueError, match="dimensions"):
        matrix_chain(p)
    with pytest.raises(ValueError, match="p must be two or more"):
        matrix_chain_tables(p)


@pytest.mark.parametrize("function", [matrix_chain, burst_balloons])
@pytest.mark.parametrize("invalid", NOT_NUMBERS)
def test_non_numeric_input_is_rejected(function, invalid):
    with raises_input_error():
        function(invalid)


@pytest.mark.parametrize("make_container", CONTAINERS)
def test_other_containers_act_as_lists(make_container):
    assert matrix_chain(make_container(CLRS)) == matrix_chain(CLRS)
    assert burst_balloons(make_container(CLRS)) == burst_balloons(CLRS)


def test_the_sums_worked_on_the_page():
    p = [5, 1, 4, 2, 3]
    cost, _ = matrix_chain_tables(p)
    splits = [cost[0][k] + cost[k][4] + p[0] * p[k] * p[4] for k in (1, 2, 3)]
    assert splits == [29, 104, 48]
    assert [total for total, _ in list_parenthesizations(p[:4])] == [18, 60]
    assert [count_coins([3, 1, 5, 8], o) for o in ([1, 2], [2, 1])] == [
        135,
        64,
    ]
