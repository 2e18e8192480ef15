import math
from fractions import Fraction
from itertools import combinations, product
from operator import itemgetter

import pytest
from hypothesis import given
from hypothesis import strategies as st

from snippets.probability.bayes_theorem import condition_on, probability_of
from snippets.probability.independence import are_exclusive, are_independent

first, second, third = map(itemgetter, range(3))


def make_table(weights, variables=2):
    return dict(zip(product([1, 0], repeat=variables), weights, strict=True))


@pytest.mark.reference("exact fractions")
def test_every_small_table_of_two_events():
    for both, a, b, neither in product(range(4), repeat=4):
        if not (total := both + a + b + neither):
            continue
        joint = make_table([both, a, b, neither])
        assert are_independent(joint, first, second) == (
            Fraction(both, total)
            == Fraction(both + a, total) * Fraction(both + b, total)
        )
        assert are_exclusive(joint, first, second) == (both == 0)


@pytest.mark.reference("exact fractions")
def test_three_events_need_every_subset_to_multiply():
    def compute_probability(joint, indices):
        inside = sum(w for x, w in joint.items() if all(x[i] for i in indices))
        return Fraction(inside, sum(joint.values()))

    subsets = [*combinations(range(3), 2), range(3)]
    for weights in filter(any, product([0, 1], repeat=8)):
        joint = make_table(weights, 3)
        assert are_independent(joint, first, second, third) == all(
            compute_probability(joint, indices)
            == math.prod(compute_probability(joint, [i]) for i in indices)
            for indices in subsets
        )


@given(st.floats(0.001, 0.999), st.floats(0.001, 0.999))
def test_rounded_products_count_as_independent(p, q):
    joint = make_table([x * y for x in (p, 1 - p) for y in (q, 1 - q)])
    assert are_independent(joint, first, second)


def test_the_tolerance_is_nine_digits():
    # Each cell misses its prediction by one part in n.
    for n, verdict in [(10**9, True), (10**9 - 1, False)]:
        joint = make_table([n + 1, n - 1, n - 1, n + 1])
        assert are_independent(joint, first, second) is verdict


@pytest.mark.parametrize("weights", [(1e-200, 0, 0, 1), (1, 0, 0, 1e-200)])
def test_rare_events_are_not_rounded_away(weights):
    assert not are_independent(make_table(weights), first, second)


def test_conditioning_makes_and_breaks_independence():
    xor = {(a, b, a ^ b): 1 for a, b in product([0, 1], repeat=2)}
    assert are_independent(xor, first, second)
    assert not are_independent(condition_on(xor, third), first, second)
    cause = make_table([9, 1, 3, 3, 3, 3, 1, 9], 3)
    assert not are_independent(cause, first, second)
    assert are_independent(condition_on(cause, third), first, second)


def test_any_true_value_puts_an_outcome_in_the_event():
    die = dict.fromkeys(range(6), 1)
    assert are_independent(die, lambda x: x % 3, lambda x: x % 2)


def test_a_six_on_either_die():
    dice = dict.fromkeys(product(range(1, 7), repeat=2), 1)
    assert not are_exclusive(dice, lambda x: x[0] == 6, lambda x: x[1] == 6)
    assert probability_of(dice, lambda x: 6 in x) == Fraction(11, 36)


def test_an_empty_table_is_rejected():
    with pytest.raises(ValueError, match="probability 0"):
        are_independent({}, first, second)
