import math
import weakref
from fractions import Fraction
from itertools import combinations, permutations
from statistics import fmean

import pytest

from snippets.randomized.reservoir_sampling import (
    compute_best_hire_probability,
    fisher_yates,
    hire_online,
    reservoir_sample,
)
from tests.snippets.randomized.enumeration import compute_exact_distribution


def make_uniform_distribution(choices):
    choices = list(choices)
    return dict.fromkeys(choices, Fraction(1, len(choices)))


@pytest.mark.reference("enumeration of the random choices")
@pytest.mark.parametrize("n", range(6))
def test_every_order_is_equally_likely(n):
    items = list(range(n))
    actual = compute_exact_distribution(lambda: tuple(fisher_yates(items)))
    assert actual == make_uniform_distribution(permutations(range(n)))
    assert items == list(range(n))


@pytest.mark.reference("enumeration of the random choices")
@pytest.mark.parametrize("n", range(7))
@pytest.mark.parametrize("k", range(4))
def test_every_subset_is_equally_likely(n, k):
    actual = compute_exact_distribution(
        lambda: tuple(sorted(reservoir_sample(range(n), k)))
    )
    assert actual == make_uniform_distribution(
        combinations(range(n), min(n, k))
    )


def test_the_stream_is_not_kept():
    class Row:
        pass

    alive = weakref.WeakSet()

    def generate_rows():
        for _ in range(200):
            assert len(alive) <= 3 + 2  # the sample, and two current rows
            alive.add(row := Row())
            yield row

    assert len(reservoir_sample(generate_rows(), 3, seed=0)) == 3


@pytest.mark.parametrize(
    "draw", [fisher_yates, lambda x, seed: reservoir_sample(x, 30, seed)]
)
def test_a_seed_repeats_and_none_is_fresh(draw):
    assert draw(range(99), 1) == draw(range(99), 1)
    assert draw(range(99), None) != draw(range(99), None)


@pytest.mark.reference("enumeration of the permutations")
@pytest.mark.parametrize("n", range(1, 7))
def test_the_probability_of_hiring_the_best(n):
    for skip in range(n):
        hired = [o[hire_online(o, skip)] for o in permutations(range(-n, 0))]
        success_rate = fmean(score == -1 for score in hired)
        assert compute_best_hire_probability(n, skip) == pytest.approx(
            success_rate
        )


def test_the_37_percent_rule():
    probabilities = [compute_best_hire_probability(100, r) for r in range(100)]
    assert probabilities.index(max(probabilities)) == 37
    assert compute_best_hire_probability(10**6, 370_000) > 1 / 3


def test_the_last_is_hired_if_no_score_exceeds_the_threshold():
    assert hire_online([5, 5, 1, 2], skip=1) == 3


def test_invalid_arguments_are_rejected():
    with pytest.raises(ValueError, match="k must be at least 0"):
        reservoir_sample("abc", -1)
    with pytest.raises(TypeError, match="k must be an integer"):
        reservoir_sample("abc", 1.5)
    with pytest.raises(ValueError, match="finite"):
        hire_online([1, math.nan], 1)
    with pytest.raises(TypeError, match="number"):
        hire_online(["9", "10", "11"], 1)
    for skip in -1, 3:
        with pytest.raises(ValueError, match=f"skip must .* got {skip}"):
            hire_online([1, 2, 3], skip)
        with pytest.raises(ValueError, match=f"skip must .* got {skip}"):
            compute_best_hire_probability(3, skip)
