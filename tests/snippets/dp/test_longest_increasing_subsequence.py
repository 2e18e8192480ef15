import math
from itertools import combinations, pairwise
from random import Random

import pytest
from hypothesis import given
from hypothesis import strategies as st
from rapidfuzz.distance import LCSseq

from snippets.dp.longest_increasing_subsequence import (
    best_schedule_value,
    best_subarray_product,
    best_subarray_sum,
    lis_table,
    lis_table_bisection,
    longest_increasing_subsequence,
)
from tests.snippets.dp.containers import (
    CONTAINERS,
    NOT_NUMBERS,
    NOT_SEQUENCES,
    raises_input_error,
)

SUBARRAY_FUNCTIONS = [best_subarray_sum, best_subarray_product]
LIS_FUNCTIONS = [
    lis_table,
    lis_table_bisection,
    longest_increasing_subsequence,
]
numbers = st.lists(st.integers(-4, 4), min_size=1, max_size=8)


def iterate_subsets(items):
    for size in range(len(items) + 1):
        yield from combinations(items, size)


def list_increasing_subsequences(items):
    return [
        s for s in iterate_subsets(items) if all(a < b for a, b in pairwise(s))
    ]


@pytest.mark.reference("brute force")
@given(numbers)
def test_maximum_subarrays(x):
    subarrays = [x[i:j] for i, j in combinations(range(len(x) + 1), 2)]
    assert best_subarray_sum(x) == max(map(sum, subarrays))
    assert best_subarray_product(x) == max(map(math.prod, subarrays))


@pytest.mark.reference("brute force")
@given(numbers)
def test_increasing_subsequences(x):
    table = [
        1
        + max(
            len(s)
            for s in list_increasing_subsequences(x[:i])
            if not s or s[-1] < x[i]
        )
        for i in range(len(x))
    ]
    assert lis_table(x) == lis_table_bisection(x) == table
    actual = tuple(longest_increasing_subsequence(x))
    assert actual in list_increasing_subsequences(x)
    assert len(actual) == max(table)


@pytest.mark.reference("RapidFuzz")
def test_lis_length_equals_lcs_with_sorted_values():
    x = Random(0).choices(range(900), k=3000)
    length = len(longest_increasing_subsequence(x))
    assert length == LCSseq.similarity(x, sorted(set(x)))


@pytest.mark.reference("brute force")
@given(
    st.lists(
        st.tuples(st.integers(0, 6), st.integers(1, 4), st.integers(-2, 9)),
        max_size=6,
    )
)
def test_schedules(specifications):
    jobs = [
        (start, start + length, value)
        for start, length, value in specifications
    ]
    assert best_schedule_value(jobs) == max(
        sum(value for *_, value in chosen)
        for chosen in iterate_subsets(sorted(jobs))
        if all(a[1] <= b[0] for a, b in pairwise(chosen))
    )


def test_edge_cases():
    assert [function([]) for function in LIS_FUNCTIONS] == [[], [], []]
    assert longest_increasing_subsequence([2, 2, 2]) == [2]
    assert longest_increasing_subsequence("badce") == [*"ace"]
    assert len(longest_increasing_subsequence(range(20_000))) == 20_000
    assert best_subarray_sum([-3, -1, -2]) == -1


@pytest.mark.parametrize("function", SUBARRAY_FUNCTIONS)
def test_empty_input_is_rejected(function):
    with pytest.raises(ValueError, match="numbers must be non-empty"):
        function([])


@pytest.mark.parametrize("job", [(3, 3, 1), (5, 2, 9), (1, 2), (1, 2, 3, 4)])
def test_invalid_job_is_rejected(job):
    with pytest.raises(ValueError, match=r"jobs\[1\] .* start < end"):
        best_schedule_value([(0, 1, 1), job])


@pytest.mark.parametrize("make_container", CONTAINERS)
def test_other_containers_act_as_lists(make_container):
    x = [200, 100, 250, 3]
    for function in SUBARRAY_FUNCTIONS + LIS_FUNCTIONS:
        assert function(make_container(x)) == function(x)


@pytest.mark.parametrize("invalid", NOT_NUMBERS)
def test_non_numeric_input_is_rejected(invalid):
    for function in SUBARRAY_FUNCTIONS:
        with raises_input_error():
            function(invalid)


@pytest.mark.parametrize("invalid", NOT_SEQUENCES)
def test_non_sequence_is_rejected(invalid):
    for function in [*LIS_FUNCTIONS, lambda job: best_schedule_value([job])]:
        with raises_input_error():
            function(invalid)
