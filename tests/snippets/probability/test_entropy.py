import math
from fractions import Fraction

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import special, stats
from sklearn import metrics

from snippets.probability.entropy import (
    binary_cross_entropy,
    cross_entropy,
    entropy,
    relative_entropy,
    surprisal,
)

distributions = (
    st.lists(st.integers(0, 9), min_size=4, max_size=4)
    .filter(any)
    .map(lambda counts: np.divide(counts, sum(counts)))
)


@pytest.mark.reference("SciPy")
@given(distributions, distributions)
def test_agrees_with_scipy_in_bits_and_nats(p, q):
    nats = [
        stats.entropy(p),
        -special.xlogy(p, q).sum(),
        special.rel_entr(p, q).sum(),
    ]
    for base, unit in [((), math.log(2)), ((math.e,), 1)]:
        actual = [
            entropy(p, *base),
            cross_entropy(p, q, *base),
            relative_entropy(p, q, *base),
        ]
        assert actual == pytest.approx(np.divide(nats, unit))


@pytest.mark.reference("scikit-learn")
def test_binary_cross_entropy_is_log_loss():
    y, q = [1, 0, 0, 1, 1], [0.9, 0.2, 0.6, 0.01, 0.5]
    nats = metrics.log_loss(y, q)
    assert binary_cross_entropy(y, q, math.e) == pytest.approx(nats)
    assert binary_cross_entropy(y, q) == pytest.approx(nats / math.log(2))


def test_certainty_and_impossibility():
    assert [surprisal(p) for p in (1, 0.125, 0)] == [0, 3, math.inf]
    assert str(surprisal(1)) == str(entropy([0, 1])) == "0.0"
    assert binary_cross_entropy([1, 0], [1, 0]) == 0
    assert binary_cross_entropy([1, 0], [1, 1]) == math.inf


def test_rounding_cannot_make_a_divergence_negative():
    for p in np.random.default_rng(0).dirichlet([1] * 5, 20):
        assert 0 <= relative_entropy(p, np.nextafter(p, p[::-1])) < 1e-12


def test_rounded_probabilities_are_rescaled():
    assert entropy([0.500002] * 2) == 1


@pytest.mark.parametrize(
    "p",
    [
        [3, 1],
        [0.5, 0.4],
        [1.5, -0.5],
        [0.5, math.nan],
        [],
        [[0.5, 0.5]],
        {0: 0.5, 1: 0.5},
    ],
)
def test_what_is_not_a_distribution_is_rejected(p):
    with pytest.raises((TypeError, ValueError), match="must .*, got"):
        entropy(p)
    for compare in cross_entropy, relative_entropy:
        for pair in (p, [0.5, 0.5]), ([0.5, 0.5], p):
            with pytest.raises((TypeError, ValueError), match="must .*, got"):
                compare(*pair)


@pytest.mark.parametrize(
    "compare", [cross_entropy, relative_entropy, binary_cross_entropy]
)
def test_lengths_must_match(compare):
    with pytest.raises(ValueError, match="lengths must be equal"):
        compare([0, 1], [0.5, 0.25, 0.25])


@pytest.mark.parametrize("compare", [cross_entropy, relative_entropy])
def test_two_series_must_list_their_outcomes_in_one_order(compare):
    p = pd.Series(list("aaab")).value_counts(normalize=True)
    q = pd.Series(list("abbb")).value_counts(normalize=True)
    assert compare(p, q.sort_index()) == compare([0.75, 0.25], [0.25, 0.75])
    with pytest.raises(ValueError, match="same order"):
        compare(p, q)


@pytest.mark.parametrize("p", [-0.1, 1.1, math.nan])
def test_a_probability_out_of_range_is_rejected(p):
    with pytest.raises(ValueError, match=f"probability must .* got {p}"):
        surprisal(p)
    with pytest.raises(ValueError, match=f"probabilities must .* got {p}"):
        binary_cross_entropy([0, 1], [0.5, p])


def test_a_label_other_than_0_or_1_is_rejected():
    with pytest.raises(ValueError, match="labels must be 0 or 1, got -1"):
        binary_cross_entropy([-1, 1], [0.2, 0.8])


def test_generators_and_fractions_are_accepted():
    assert entropy(p for p in [0.5, 0.25, 0.25]) == 1.5
    assert entropy([Fraction(1, 4)] * 4) == 2
