import math
from itertools import product
from random import Random

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from snippets.dp.knapsack import (
    coin_change,
    count_combinations,
    count_sequences,
    knapsack,
    knapsack_numpy,
    knapsack_table,
    reachable_sums,
    subset_sum,
    subset_sum_bitset,
    target_sum,
    unbounded_knapsack,
)
from tests.snippets.dp.containers import (
    CONTAINERS,
    NOT_NUMBERS,
    raises_input_error,
)

SOLVERS = [knapsack, knapsack_numpy, unbounded_knapsack]
COUNTERS = [count_combinations, count_sequences]
SUBSET_SUM_FUNCTIONS = [reachable_sums, subset_sum, subset_sum_bitset]
TARGET_FUNCTIONS = [*COUNTERS, *SUBSET_SUM_FUNCTIONS, coin_change]
capacities = st.integers(0, 12)


def generate_items(minimum_weight, max_size):
    item = st.tuples(st.integers(minimum_weight, 7), st.integers(-2, 9))
    return st.lists(item, max_size=max_size).map(
        lambda items: ([w for w, _ in items], [v for _, v in items])
    )


def compute_dot_product(counts, amounts):
    return sum(count * amount for count, amount in zip(counts, amounts))


def iterate_subsets(weights):
    return product((0, 1), repeat=len(weights))


def iterate_multisets(weights, capacity):
    return product(*(range(capacity // weight + 1) for weight in weights))


def find_optimum(choices, weights, values, capacity):
    return max(
        compute_dot_product(x, values)
        for x in choices
        if compute_dot_product(x, weights) <= capacity
    )


def assert_feasible(solution, weights, values, capacity):
    assert solution.items == sorted(solution.items)
    assert set(solution.items) <= set(range(len(weights)))
    assert sum(weights[i] for i in solution.items) <= capacity
    assert sum(values[i] for i in solution.items) == solution.value


@pytest.mark.reference("brute force")
@given(generate_items(0, 6), capacities)
def test_zero_one(items, capacity):
    weights, values = items
    table = knapsack_table(*items, capacity)
    assert table == [
        [
            find_optimum(iterate_subsets(weights[:i]), *items, c)
            for c in range(capacity + 1)
        ]
        for i in range(len(weights) + 1)
    ]
    solution = knapsack(*items, capacity)
    assert solution.value == knapsack_numpy(*items, capacity) == table[-1][-1]
    assert len(set(solution.items)) == len(solution.items)
    assert_feasible(solution, weights, values, capacity)


@pytest.mark.reference("brute force")
@given(generate_items(1, 3), capacities)
def test_unbounded(items, capacity):
    solution = unbounded_knapsack(*items, capacity)
    choices = iterate_multisets(items[0], capacity)
    assert solution.value == find_optimum(choices, *items, capacity)
    assert_feasible(solution, *items, capacity)


@pytest.mark.reference("brute force")
@given(st.lists(st.integers(0, 9), max_size=6), capacities)
def test_subset_sum(numbers, target):
    sums = {compute_dot_product(x, numbers) for x in iterate_subsets(numbers)}
    expected = [c in sums for c in range(target + 1)]
    assert reachable_sums(numbers, target) == expected
    assert [
        subset_sum_bitset(numbers, c) for c in range(target + 1)
    ] == expected
    chosen = subset_sum(numbers, target)
    assert (chosen is not None) == (target in sums)
    if chosen is not None:
        assert sum(numbers[i] for i in set(chosen)) == target


@pytest.mark.reference("brute force")
@given(st.lists(st.integers(1, 6), max_size=3), capacities)
def test_counts(coins, total):
    multisets = [
        x
        for x in iterate_multisets(coins, total)
        if compute_dot_product(x, coins) == total
    ]
    assert coin_change(coins, total) == min(map(sum, multisets), default=None)
    assert count_combinations(coins, total) == len(multisets)
    assert count_sequences(coins, total) == sum(
        math.factorial(sum(x)) // math.prod(map(math.factorial, x))
        for x in multisets
    )


@pytest.mark.reference("published values")
@pytest.mark.parametrize(
    ("capacity", "weights", "values", "optimum", "selection"),
    [
        (
            165,
            [23, 31, 29, 44, 53, 38, 63, 85, 89, 82],
            [92, 57, 49, 68, 60, 43, 67, 84, 87, 72],
            309,
            "1111010000",
        ),
        (26, [12, 7, 11, 8, 9], [24, 13, 23, 15, 16], 51, "01110"),
        (190, [56, 59, 80, 64, 75, 17], [50, 50, 64, 46, 50, 5], 150, "11001"),
        (
            50,
            [31, 10, 20, 19, 4, 3, 6],
            [70, 20, 39, 37, 7, 5, 10],
            107,
            "1001",
        ),
    ],
)
def test_burkardt(capacity, weights, values, optimum, selection):
    items = [i for i, bit in enumerate(selection) if bit == "1"]
    assert knapsack(weights, values, capacity) == (optimum, items)
    assert knapsack_numpy(weights, values, capacity) == optimum


def test_the_variants_differ():
    assert knapsack([2, 5], [3, 6], 6) == (6, [1])
    assert unbounded_knapsack([2, 5], [3, 6], 6) == (9, [0, 0, 0])
    assert [count([1, 3, 4], 6) for count in COUNTERS] == [4, 9]


def test_no_negative_index_is_read():
    assert unbounded_knapsack([3], [5], 4) == (5, [0])


def test_zero_value_items_are_skipped():
    assert knapsack([1], [0], 3) == unbounded_knapsack([1], [0], 3) == (0, [])


def test_fractional_values():
    assert knapsack([1, 2, 2], [0.25, 1.5, 0.5], 3) == (1.75, [0, 1])
    assert unbounded_knapsack([1, 2], [0.25, 1.5], 5) == (3.25, [0, 1, 1])
    with pytest.raises(ValueError, match=r"values\[1\] must be an integer"):
        knapsack_numpy([1, 1], [2, 0.5], 1)


@pytest.mark.parametrize("bits", [7, 8, 15, 16, 31, 32, 53, 63, 64, 2000])
def test_rows_never_overflow(bits):
    values = [2**bits - 1, 1, -(2**bits)]
    assert knapsack_numpy([1, 1, 1], values, 3) == 2**bits


def test_numpy_integers_are_widened():
    numbers = np.array([70, 100, 120], dtype=np.int8)
    assert knapsack_numpy(numbers, numbers, 300) == 290
    assert subset_sum_bitset(numbers, np.int64(190))
    assert not subset_sum_bitset(numbers, np.int64(191))


def test_oversized_weight_allocates_no_memory():
    assert subset_sum_bitset([10**30, 2], 2)
    assert knapsack_numpy([10**30, 2], [9, 1], 2) == 1


def test_long_inputs_need_no_recursion():
    assert knapsack([1] * 3000, range(3000), 2) == (5997, [2998, 2999])
    assert unbounded_knapsack([1], [2], 5000) == (10000, [0] * 5000)
    assert count_combinations([1, 2], 5000) == 2501
    weights, values = (Random(n).choices(range(200), k=60) for n in (1, 2))
    expected = knapsack(weights, values, 1500).value
    assert knapsack_numpy(weights, values, 1500) == expected


@pytest.mark.parametrize("solve", SOLVERS)
@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (([1], [1], -1), "capacity must be an integer.*got -1"),
        (([1], [1], 2.5), "capacity must be an integer.*got 2.5"),
        (([1, -1], [1, 1], 2), r"weights\[1\] must be an integer.*got -1"),
        (([1.5], [1], 2), r"weights\[0\] must be an integer.*got 1.5"),
        (([1, 2], [1], 2), "lengths must be equal"),
        (([1], [1, 2], 2), "lengths must be equal"),
        (([1, 1], [1, math.nan], 2), r"values\[1\] must be finite"),
        (([1], [-math.inf], 2), "finite"),
    ],
)
def test_invalid_items_are_rejected(solve, arguments, message):
    with pytest.raises(ValueError, match=message):
        solve(*arguments)


@pytest.mark.parametrize("function", TARGET_FUNCTIONS)
@pytest.mark.parametrize("arguments", [([1], -1), ([-1], 2), ([0.5], 2)])
def test_invalid_numbers_or_target_are_rejected(function, arguments):
    with pytest.raises(ValueError, match="must be an integer"):
        function(*arguments)


def test_a_zero_weight_item_cannot_repeat():
    with pytest.raises(ValueError, match="at least 1, got 0"):
        unbounded_knapsack([0], [1], 2)
    for count in [*COUNTERS, coin_change]:
        with pytest.raises(ValueError, match="at least 1, got 0"):
            count([0, 1], 2)


@pytest.mark.parametrize(
    "make_container",
    [
        *CONTAINERS,
        pytest.param(lambda items: np.array(items, float), id="whole floats"),
    ],
)
def test_other_containers_act_as_lists(make_container):
    weights, values = [5, 100, 150], [1, 200, 200]
    for capacity in (np.uint8(255), 305.0):
        for solve in [*SOLVERS, knapsack_table]:
            expected = solve(weights, values, int(capacity))
            assert (
                solve(
                    make_container(weights), make_container(values), capacity
                )
                == expected
            )
        for function in TARGET_FUNCTIONS:
            expected = function(weights, int(capacity))
            assert function(make_container(weights), capacity) == expected


def test_the_screw_boxes_in_the_study_path():
    sizes = [6, 9, 20]
    assert count_combinations(sizes, 24 - 20) == 0
    orders = [
        x
        for x in iterate_multisets(sizes, 24)
        if compute_dot_product(x, sizes) == 24
    ]
    assert min(orders, key=sum) == (1, 2, 0)


@pytest.mark.reference("brute force")
@given(st.lists(st.integers(0, 4), max_size=6))
def test_target_sum(numbers):
    sums = [
        compute_dot_product(x, numbers)
        for x in product((1, -1), repeat=len(numbers))
    ]
    for target in range(-12, 13):
        assert target_sum(numbers, target) == sums.count(target)


@pytest.mark.parametrize("invalid", NOT_NUMBERS)
def test_non_numeric_input_is_rejected(invalid):
    for function in [*TARGET_FUNCTIONS, target_sum]:
        with raises_input_error():
            function(invalid, 4)
    for solve, items in product(
        SOLVERS, [(invalid, [1] * 3), ([1] * 3, invalid)]
    ):
        with raises_input_error():
            solve(*items, 4)


def test_set_is_accepted_only_if_no_indices_are_returned():
    assert count_combinations({1, 3, 4}, 6) == 4
    with raises_input_error():
        knapsack({8, 3}, [1, 2], 4)
    with raises_input_error():
        subset_sum({8, 3}, 3)


def test_a_huge_table_is_rejected_before_allocation():
    for solve in SOLVERS:
        with pytest.raises(ValueError, match="larger unit"):
            solve([1, 2], [1, 2], 10**12)
    for function in TARGET_FUNCTIONS:
        with pytest.raises(ValueError, match="larger unit"):
            function([1, 2], 10**12)
    with pytest.raises(ValueError, match="larger unit"):
        knapsack([1] * 1000, [1] * 1000, 100_000)
    assert knapsack_numpy([], [], 10**8) == 0
    with pytest.raises(ValueError, match="at most 100000000, got 100000001"):
        knapsack_numpy([], [], 10**8 + 1)
    with pytest.raises(ValueError, match="at most 3200000000, got"):
        subset_sum_bitset([], 10**12)
    with pytest.raises(ValueError, match="at most 50000000, got"):
        knapsack_table([1], [1], 10**12)
    assert not subset_sum_bitset([], 10**8 + 1)


def test_a_value_listed_twice_is_two_denominations():
    assert count_combinations([1, 1], 2) == 3  # aa, ab and bb


def test_non_numeric_or_non_finite_capacity_is_rejected():
    with pytest.raises(TypeError, match=r"capacity must be .*, got '5'"):
        knapsack([1], [1], "5")
    with pytest.raises(TypeError, match=r"target must be .*, got '5'"):
        subset_sum([1], "5")
    for capacity in [math.inf, math.nan]:
        with pytest.raises(ValueError, match=f"capacity .* got {capacity}"):
            knapsack([1], [1], capacity)


def test_subset_sum_errors_name_its_own_parameters():
    with pytest.raises(ValueError, match=r"numbers\[0\] must be an integer"):
        subset_sum([0.5], 1)


def test_target_sum_validates_and_widens_its_target():
    assert target_sum([200, 100], np.int8(100)) == 1
    with pytest.raises(ValueError, match=r"target.* must be finite"):
        target_sum([1], math.nan)
