import math
from statistics import fmean

import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import stats

from snippets.randomized.bogosort import bogosort, compute_shuffle_limit
from tests.snippets.randomized.comparison_counter import CountingInt


@given(st.lists(st.integers(0, 5), max_size=5), st.integers(0, 999))
def test_sorts_a_copy(items, seed):
    original = items.copy()
    result = bogosort(items, seed=seed)
    assert result.items == sorted(original)
    assert (result.shuffles == 0) == (original == result.items)
    assert items == original


@pytest.mark.reference("the n! formula")
@pytest.mark.parametrize(
    ("items", "mean"), [("ba", 2), ("cab", 6), ("bbaa", 24 / (2 * 2))]
)
def test_mean_shuffles(items, mean):
    runs = [bogosort(items, seed=seed).shuffles for seed in range(1500)]
    assert min(runs) == 1
    assert fmean(runs) == pytest.approx(mean, rel=0.07)


@pytest.mark.reference("published values")
def test_four_reversed_items_take_24_shuffles_and_41_comparisons():
    CountingInt.comparisons = 0
    items = [CountingInt(x) for x in (4, 3, 2, 1)]
    runs = [bogosort(items, seed=seed).shuffles for seed in range(2000)]
    assert fmean(runs) == pytest.approx(24, rel=0.06)
    assert CountingInt.comparisons / 2000 == pytest.approx(41, rel=0.06)


@given(st.integers(0, 999))
def test_max_shuffles_is_inclusive(seed):
    result = bogosort("cba", seed=seed)
    assert bogosort("cba", result.shuffles, seed) == result
    limit = result.shuffles - 1
    with pytest.raises(RuntimeError, match=f"max_shuffles={limit}$"):
        bogosort("cba", limit, seed)


def test_max_shuffles_has_a_default(monkeypatch):
    monkeypatch.setattr("random.Random.shuffle", lambda self, order: None)
    with pytest.raises(RuntimeError, match="max_shuffles=100000$"):
        bogosort("ba")


@pytest.mark.reference("the n! formula")
@pytest.mark.parametrize("n", range(2, 9))
@pytest.mark.parametrize("delta", [0.5, 0.01, 1e-9])
def test_the_limit_is_sufficient_and_nearly_minimal(n, delta):
    minimum = stats.geom(1 / math.factorial(n)).isf(delta)
    assert (
        minimum
        <= compute_shuffle_limit(n, delta)
        <= minimum + 1 - math.log(delta)
    )


def test_limits_for_extreme_sizes():
    assert compute_shuffle_limit(4, 0.01) == 111  # 24 × 4.605, rounded up
    assert 350 < compute_shuffle_limit(20, 0.01) / 1e9 / (365.25 * 86400) < 360
    assert compute_shuffle_limit(0, 0.5) == 1
    assert compute_shuffle_limit(200, 0.01) // math.factorial(200) == 4


def test_invalid_arguments_are_rejected():
    with pytest.raises(ValueError, match="missing"):
        bogosort([2, math.nan, 1])
    with pytest.raises(ValueError, match="max_shuffles .* got -1"):
        bogosort([], -1)
    with pytest.raises(TypeError, match="max_shuffles .* got nan"):
        bogosort([], math.nan)
    with pytest.raises(ValueError, match="n must be at least 0"):
        compute_shuffle_limit(-1, 0.5)
    for delta in 0, 1, math.nan:
        with pytest.raises(ValueError, match=f"probability .* got {delta}"):
            compute_shuffle_limit(3, delta)
