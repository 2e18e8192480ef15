import math

import pytest

from snippets.dp.dynamic_programming import (
    fibonacci_memoized,
    fibonacci_naive,
    fibonacci_table,
)


def compute_binet(n):
    return round(((1 + math.sqrt(5)) / 2) ** n / math.sqrt(5))


@pytest.mark.reference("closed forms")
@pytest.mark.parametrize("n", range(16))
def test_values_and_call_counts(n):
    assert fibonacci_naive(n) == (
        compute_binet(n),
        2 * compute_binet(n + 1) - 1,
    )
    assert fibonacci_memoized(n) == (compute_binet(n), max(2 * n - 1, 1))
    assert fibonacci_table(n) == [compute_binet(i) for i in range(n + 1)]


@pytest.mark.reference("published values")
def test_oeis_a000045():
    assert fibonacci_naive(10).value == 55
    assert fibonacci_memoized(30).value == fibonacci_table(30)[30] == 832040


def test_a_long_table_obeys_cassinis_identity():
    *_, before, middle, after = fibonacci_table(5001)
    assert before * after - middle**2 == 1


@pytest.mark.parametrize(
    "function", [fibonacci_naive, fibonacci_memoized, fibonacci_table]
)
def test_invalid_index_is_rejected(function):
    with pytest.raises(ValueError, match="n must be at least 0, got -1"):
        function(-1)
    for n in [2.5, 5.0, math.nan, "5"]:
        with pytest.raises(TypeError, match="n must be an integer"):
            function(n)


def test_naive_call_count_grows_by_about_60_percent_per_index():
    growth = fibonacci_naive(15).calls / fibonacci_naive(14).calls
    assert round(growth, 1) == 1.6
