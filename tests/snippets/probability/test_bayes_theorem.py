import math
from fractions import Fraction
from itertools import permutations, product

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from snippets.probability.bayes_theorem import (
    bayes_posterior,
    condition_on,
    probability_of,
)

UNIFORM = {"a": 0.5, "b": 0.5}
subsets = st.sets(st.integers(0, 5))


@pytest.mark.reference("exact fractions")
@given(st.lists(st.integers(0, 4), min_size=6, max_size=6), subsets, subsets)
def test_conditioning_is_counting_within_the_event(counts, a, b):
    joint = dict(enumerate(counts))
    inside = [x for x in b for _ in range(counts[x])]
    if not inside:
        with pytest.raises(ValueError, match="probability 0"):
            condition_on(joint, b.__contains__)
        return
    table = condition_on(joint, b.__contains__)
    assert table == {x: Fraction(counts[x], len(inside)) for x in b}
    assert probability_of(table, a.__contains__) == Fraction(
        sum(x in a for x in inside), len(inside)
    )
    assert probability_of(joint, b.__contains__) == Fraction(
        len(inside), sum(counts)
    )
    assert joint == dict(enumerate(counts))


@pytest.mark.reference("exact fractions")
@given(
    st.lists(st.text("rg", max_size=2), min_size=1, max_size=4),
    st.text("rg", max_size=3),
)
def test_posterior_matches_every_way_to_draw_from_urns(extras, seen):
    urns = [("rg" + extra).ljust(4, "w") for extra in extras]
    ways = {
        urn: urns.count(urn)
        * sum(draw == tuple(seen) for draw in product(urn, repeat=len(seen)))
        for urn in urns
    }
    prior = {urn: urns.count(urn) / len(urns) for urn in urns}
    likelihoods = [{urn: urn.count(x) / 4 for urn in urns} for x in seen]
    assert bayes_posterior(prior, *likelihoods) == pytest.approx(
        {urn: Fraction(n, sum(ways.values())) for urn, n in ways.items()}
    )


@pytest.mark.parametrize("dtype", [float, np.float32, np.float64])
def test_decimals_mean_what_was_typed(dtype):
    joint = {"a": dtype(0.1), "b": dtype(0.2), "c": dtype(0.7)}
    assert probability_of(joint, "ab".__contains__) == Fraction(3, 10)
    nothing = probability_of(joint, lambda x: False)
    assert (nothing, type(nothing)) == (0, Fraction)


def test_a_long_product_of_likelihoods_does_not_underflow():
    for_a, for_b = {"a": 0.75, "b": 0.25}, {"a": 0.25, "b": 0.75}
    result = bayes_posterior(UNIFORM, *[for_a] * 1001, *[for_b] * 1000)
    assert result == {"a": 0.75, "b": 0.25}
    assert type(result["a"]) is float


def test_pandas_counts_serve_as_tables():
    mail = pd.DataFrame({"kind": list("sssg"), "prize": [1, 1, 0, 1]})
    with_prize = condition_on(mail.value_counts(), lambda row: row[1])
    assert with_prize == {("s", 1): Fraction(2, 3), ("g", 1): Fraction(1, 3)}
    prior = mail.kind.value_counts(normalize=True)
    likelihood = mail.groupby("kind").prize.mean()
    assert bayes_posterior(prior, likelihood) == pytest.approx(
        {"s": 2 / 3, "g": 1 / 3}
    )


@pytest.mark.release
def test_three_aces():
    deals = dict.fromkeys(permutations(range(52), 3), 1)
    assert probability_of(deals, lambda x: max(x) < 4) == Fraction(1, 5525)


def test_certainty():
    assert bayes_posterior(UNIFORM, {"b": 0, "a": 1}) == {"a": 1, "b": 0}
    assert bayes_posterior({"a": 0, "b": 1}, UNIFORM) == {"a": 0, "b": 1}


def test_a_rounded_prior_is_accepted():
    thirds = dict.fromkeys("abc", np.float32(0.3333332))
    assert bayes_posterior(thirds) == dict.fromkeys("abc", 1 / 3)


@pytest.mark.parametrize("weight", [-0.5, math.nan, math.inf])
def test_bad_weights_are_rejected(weight):
    with pytest.raises(ValueError, match="finite"):
        probability_of({0: weight, 1: 1}, bool)


def test_a_repeated_outcome_is_rejected_and_not_overwritten():
    with pytest.raises(ValueError, match="repeat outcome 0"):
        probability_of(pd.Series([1, 2, 3], index=[0, 0, 1]), bool)


@pytest.mark.parametrize(
    ("tables", "message"),
    [
        ([{}], "prior must sum to 1, got"),
        ([{"a": 0.5, "b": 0.4}], "prior must sum to 1, got"),
        ([{"a": 0.5, "b": 0.5000015}], "prior must sum to 1, got"),
        ([{"a": 1.5, "b": -0.5}], r"\['a'\] must be finite and in \[0, 1\]"),
        (
            [UNIFORM, {"a": 1.5, "b": 0.5}],
            r"\['a'\] must be finite and in \[0, 1\]",
        ),
        (
            [UNIFORM, {"a": -0.5, "b": 0.5}],
            r"\['a'\] must be finite and in \[0, 1\]",
        ),
        (
            [UNIFORM, {"a": math.nan, "b": 0.5}],
            r"\['a'\] must be finite and in \[0, 1\]",
        ),
        ([UNIFORM, {"a": 1}], "hypotheses"),
        ([UNIFORM, UNIFORM | {"c": 1}], "hypotheses"),
        ([UNIFORM, {"a": 0, "b": 1}, {"a": 1, "b": 0}], r"P\(evidence\) = 0"),
    ],
)
def test_invalid_tables_are_rejected(tables, message):
    with pytest.raises(ValueError, match=message):
        bayes_posterior(*tables)
