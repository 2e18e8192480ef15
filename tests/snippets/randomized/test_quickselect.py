import math
from random import Random

import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from snippets.randomized.quickselect import quickselect
from tests.snippets.randomized.comparison_counter import CountingInt
from tests.snippets.randomized.enumeration import compute_exact_distribution


@pytest.mark.reference("Python's sorted")
@given(st.lists(st.integers(0, 9), max_size=15), st.integers(0, 999))
def test_every_rank(items, seed):
    original = items.copy()
    actual = [quickselect(items, k, seed) for k in range(len(items))]
    assert actual == sorted(original)
    assert items == original


def count_comparisons(items, k, seed=None):
    CountingInt.comparisons = 0
    quickselect(map(CountingInt, items), k, seed)
    return CountingInt.comparisons


@pytest.mark.parametrize("n", range(1, 8))
def test_four_n_on_average_and_quadratic_at_worst(n):
    for k in range(n):
        costs = compute_exact_distribution(
            lambda k=k: count_comparisons(range(n), k)
        )
        assert sum(cost * p for cost, p in costs.items()) <= 4 * n
        assert (min(costs), max(costs)) == (n, n * (n + 1) // 2)


def test_equal_items_take_one_pass():
    assert count_comparisons([7] * 5000, 2500) == 5000


def test_the_seed_fixes_the_pivots():
    items = Random(0).sample(range(200), 200)
    assert len({count_comparisons(items, 100, seed=3) for _ in range(5)}) == 1


def test_a_series_is_read_by_value():
    assert quickselect(pd.Series([9, 5, 7], index=[2, 0, 1]), 0) == 5


@pytest.mark.parametrize("k", [-1, 3])
def test_a_rank_that_no_item_has_is_rejected(k):
    with pytest.raises(ValueError, match=f"k must .* got {k}"):
        quickselect([3, 1, 2], k)


def test_a_fractional_rank_is_rejected():
    with pytest.raises(TypeError, match="k must be an integer, got 1.5"):
        quickselect([3, 1, 2], 1.5)


def test_nan_is_rejected():
    with pytest.raises(ValueError, match="missing"):
        quickselect([2, math.nan, 1], 1)
