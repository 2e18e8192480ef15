import tracemalloc
from decimal import Decimal
from itertools import accumulate, combinations, pairwise, product

import pytest
from hypothesis import given
from hypothesis import strategies as st

from snippets.dp.one_dimensional_dp import (
    climbing_stairs,
    decode_ways,
    fibonacci,
    house_robber,
    house_robber_total,
    min_cost_stairs,
    robber_table,
    rod_cutting,
)
from tests.snippets.dp.containers import (
    CONTAINERS,
    NOT_NUMBERS,
    raises_input_error,
)

value_lists = st.lists(st.integers(-3, 9), max_size=8)


def iterate_subsets(items):
    for size in range(len(items) + 1):
        yield from combinations(items, size)


def are_non_adjacent(houses):
    return all(b - a > 1 for a, b in pairwise(houses))


def find_optimum(values):
    allowed = filter(are_non_adjacent, iterate_subsets(range(len(values))))
    return max(sum(values[i] for i in houses) for houses in allowed)


@pytest.mark.reference("brute force")
@given(st.integers(0, 8), st.sets(st.integers(0, 9), max_size=2))
def test_stairs(n, broken):
    assert climbing_stairs(n, broken) == sum(
        sum(steps) == n and broken.isdisjoint(accumulate(steps))
        for step_count in range(n + 1)
        for steps in product((1, 2), repeat=step_count)
    )


@pytest.mark.reference("brute force")
@given(value_lists)
def test_robber(values):
    prefixes = [values[:i] for i in range(len(values) + 1)]
    assert robber_table(values) == list(map(find_optimum, prefixes))
    total, houses = house_robber(values)
    assert total == house_robber_total(iter(values)) == find_optimum(values)
    assert are_non_adjacent(houses)
    assert set(houses) <= set(range(len(values)))
    assert sum(values[i] for i in houses) == total


@pytest.mark.reference("brute force")
@given(value_lists.filter(len))
def test_rod(prices):
    n = len(prices)
    revenue, pieces = rod_cutting(prices)
    assert revenue == max(
        sum(prices[b - a - 1] for a, b in pairwise([0, *cuts, n]))
        for cuts in iterate_subsets(range(1, n))
    )
    assert sum(pieces) == n
    assert sum(prices[k - 1] for k in pieces) == revenue


@pytest.mark.reference("published values")
def test_textbook_cases():
    assert [fibonacci(n) for n in (0, 1, 10, 30)] == [0, 1, 55, 832040]
    assert house_robber([2, 7, 9, 3, 1]) == (12, [0, 2, 4])
    prices = [1, 5, 8, 9, 10, 17, 17, 20, 24, 30]
    revenues = [rod_cutting(prices[:n]).revenue for n in range(1, 11)]
    assert revenues == [1, 5, 8, 10, 13, 17, 18, 22, 25, 30]


def test_edge_cases():
    assert house_robber([]) == house_robber([0, 0]) == (0, [])
    assert house_robber([4]) == (4, [0])
    assert rod_cutting([]) == (0, [])
    assert [climbing_stairs(n) for n in range(5)] == [1, 1, 2, 3, 5]


def test_long_inputs_need_no_recursion():
    assert climbing_stairs(5000) == fibonacci(5001)
    assert house_robber([1] * 5001) == (2501, list(range(0, 5001, 2)))


@pytest.mark.release
def test_a_rod_of_many_pieces_needs_no_recursion():
    assert rod_cutting([1] * 1100) == (1100, [1] * 1100)


@pytest.mark.parametrize("function", [climbing_stairs, fibonacci])
def test_negative_index_is_rejected(function):
    with pytest.raises(ValueError, match="n must be at least 0"):
        function(-1)


@pytest.mark.parametrize("make_container", CONTAINERS)
def test_other_containers_act_as_lists(make_container):
    assert house_robber(make_container([200, 1, 200, 1])) == (400, [0, 2])
    assert house_robber_total(make_container([200, 1, 200, 1])) == 400
    assert rod_cutting(make_container([200, 1])) == (400, [1, 1])
    assert climbing_stairs(5, set(make_container([3]))) == 2


def test_decimals_stay_exact():
    values = [Decimal("0.1"), Decimal("0.25"), Decimal("0.2")]
    assert house_robber(values) == (Decimal("0.3"), [0, 2])


@pytest.mark.parametrize(
    "function",
    [house_robber, house_robber_total, min_cost_stairs, rod_cutting],
)
@pytest.mark.parametrize("invalid", NOT_NUMBERS)
def test_non_numeric_input_is_rejected(function, invalid):
    with raises_input_error():
        function(invalid)


@pytest.mark.reference("brute force")
@given(value_lists)
def test_min_cost_stairs(costs):
    n = len(costs)
    assert min_cost_stairs(costs) == min(
        sum(costs[i] for i in stairs)
        for stairs in iterate_subsets(range(n))
        if all(b - a <= 2 for a, b in pairwise([-1, *stairs, n]))
    )


@pytest.mark.reference("brute force")
@given(st.text("0112267", min_size=1, max_size=7))
def test_decode_ways(digits):
    codes, n = {str(code) for code in range(1, 27)}, len(digits)
    assert decode_ways(digits) == sum(
        all(digits[a:b] in codes for a, b in pairwise([0, *cuts, n]))
        for cuts in iterate_subsets(range(1, n))
    )


def test_decode_ways_edge_cases():
    messages = "", "0", "09", "10", "26", "27"
    assert [decode_ways(digits) for digits in messages] == [1, 0, 0, 1, 2, 1]
    assert decode_ways("1234567890") == 0
    with pytest.raises(ValueError, match="digits"):
        decode_ways("1 2")
    with pytest.raises(TypeError, match="digits must be a string, got 12"):
        decode_ways(12)


@pytest.mark.parametrize("mask", [[False, True, False], [0, 1, 0]])
def test_mask_is_not_read_as_stair_numbers(mask):
    with pytest.raises(TypeError, match="broken must be a set"):
        climbing_stairs(3, mask)


def test_house_robber_total_uses_constant_memory():
    values = (1 for _ in range(100_000))
    tracemalloc.start()
    try:
        actual = house_robber_total(values)
        _, peak_bytes = tracemalloc.get_traced_memory()
    finally:
        tracemalloc.stop()
    assert actual == 50_000
    assert peak_bytes < 50_000
