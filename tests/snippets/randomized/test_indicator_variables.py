import math
from itertools import combinations, permutations, product
from statistics import fmean

import pandas as pd
import pytest
from scipy import special

from snippets.randomized.indicator_variables import (
    compute_collision_probability,
    count_hires,
    expected_collisions,
    expected_coupon_draws,
    expected_empty_bins,
    expected_hires,
    expected_streaks,
)


@pytest.mark.reference("enumeration")
@pytest.mark.parametrize("n", range(7))
def test_hires_over_every_order(n):
    orders = list(permutations(range(-3, n - 3)))
    records = [len({max(o[: i + 1]) for i in range(n)}) for o in orders]
    assert list(map(count_hires, orders)) == records
    assert expected_hires(n) == pytest.approx(fmean(records))


def test_a_tie_is_not_hired_and_scores_are_read_in_order():
    assert count_hires(pd.Series([1, 1, 2], index=[2, 1, 0])) == 2
    with pytest.raises(ValueError, match=r"scores\[1\] must be finite"):
        count_hires([1, math.nan])
    with pytest.raises(TypeError, match="scores must be a sequence"):
        count_hires({1: 5, 2: 3})


@pytest.mark.parametrize(
    "function",
    [
        expected_collisions,
        compute_collision_probability,
        expected_empty_bins,
        expected_streaks,
    ],
)
def test_counts_out_of_range_are_rejected(function):
    with pytest.raises(ValueError, match="n must be at least 0, got -1"):
        function(-1, 3)
    with pytest.raises(ValueError, match="[mk] must be at least 1, got 0"):
        function(3, 0)


@pytest.mark.parametrize("function", [expected_hires, expected_coupon_draws])
def test_a_harmonic_sum_requires_a_non_negative_count(function):
    assert function(0) == 0
    with pytest.raises(ValueError, match="at least 0, got -1"):
        function(-1)


@pytest.mark.reference("enumeration")
@pytest.mark.parametrize(("n", "m"), list(product(range(6), range(1, 5))))
def test_balls_over_every_assignment(n, m):
    assignments = list(product(range(m), repeat=n))
    pairs = [sum(a == b for a, b in combinations(t, 2)) for t in assignments]
    empty = [m - len(set(t)) for t in assignments]
    assert expected_collisions(n, m) == pytest.approx(fmean(pairs))
    assert compute_collision_probability(n, m) == pytest.approx(
        fmean(map(bool, pairs))
    )
    assert expected_empty_bins(n, m) == pytest.approx(fmean(empty))


def test_a_tiny_collision_probability_is_accurate():
    assert compute_collision_probability(
        1000, 2**128
    ) * 2**128 == pytest.approx(499_500)


def test_birthday_thresholds():
    assert (
        compute_collision_probability(22, 365)
        < 0.5
        < compute_collision_probability(23, 365)
    )
    assert expected_collisions(27, 365) < 1 < expected_collisions(28, 365)
    assert compute_collision_probability(77_000, 2**32) == pytest.approx(
        0.5, abs=0.005
    )


@pytest.mark.reference("inclusion and exclusion")
@pytest.mark.parametrize("m", range(1, 9))
def test_coupons(m):
    # The last type arrives at the maximum of m times, and the minimum of
    # any j of those has the mean m / j.
    terms = [
        -((-1) ** j) * special.comb(m, j) * m / j for j in range(1, m + 1)
    ]
    assert expected_coupon_draws(m) == pytest.approx(sum(terms))


@pytest.mark.reference("enumeration")
@pytest.mark.parametrize(("n", "k"), list(product(range(7), range(1, 5))))
def test_streaks_over_every_sequence(n, k):
    texts = map("".join, product("HT", repeat=n))
    starts = [sum(t.startswith("H" * k, i) for i in range(n)) for t in texts]
    assert expected_streaks(n, k) == pytest.approx(fmean(starts))
