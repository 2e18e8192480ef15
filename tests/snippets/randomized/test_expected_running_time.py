import math
from fractions import Fraction
from itertools import combinations, cycle, islice

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from snippets.randomized.expected_running_time import (
    box_search_costs,
    running_times,
    universal_hash,
)
from tests.snippets.randomized.enumeration import compute_exact_distribution


@pytest.mark.reference("exact enumeration")
@pytest.mark.parametrize("n", range(7))
def test_costs_match_a_simulated_search(n):
    orders = [list(islice(cycle(range(n)), s, s + n)) for s in range(n)]
    assert box_search_costs(n, range(n)) == [
        [order.index(target) + 1 for order in orders] for target in range(n)
    ]


@pytest.mark.reference("exact enumeration")
@given(st.integers(1, 5), st.integers(1, 5), st.integers(0, 999))
def test_summaries(input_count, outcome_count, seed):
    costs = np.random.default_rng(seed).integers(
        0, 9, (input_count, outcome_count)
    )
    assert running_times(costs) == pytest.approx(
        (costs.min(), costs.mean(), costs.mean(axis=1).max(), costs.max())
    )


@pytest.mark.parametrize("n", [1, 2, 9])
def test_a_random_start_makes_every_input_average(n):
    mean = (n + 1) / 2
    assert running_times(box_search_costs(n, [0])) == (1, mean, n, n)
    for starts in (range(n), [*range(n)] * 2):
        times = running_times(box_search_costs(n, starts))
        assert times == (1, mean, mean, n)


def test_inputs_count_equally_whatever_their_row_length():
    assert running_times([[6], [1, 2, 3]]) == (1, 4, 6, 6)


@pytest.mark.parametrize("start", [-1, 4])
def test_a_start_outside_the_boxes_is_rejected(start):
    with pytest.raises(ValueError, match=f"starts .* got {start}"):
        box_search_costs(4, [0, start])


@pytest.mark.parametrize("costs", [[], [[]], [[1], []]])
def test_empty_tables_are_rejected(costs):
    with pytest.raises(ValueError, match="non-empty rows"):
        running_times(costs)


@pytest.mark.parametrize("cost", [-1, math.nan, math.inf])
def test_impossible_costs_are_rejected(cost):
    with pytest.raises(ValueError, match="costs.* (finite|non-negative)"):
        running_times([[1, cost]])


def test_generators_are_read_once():
    costs = box_search_costs(4, iter([0, 1]))
    assert running_times(map(iter, costs)) == (1, 2.5, 3.5, 4)


@pytest.mark.parametrize("costs", [[{0: 5, 1: 7}], {(0, 1): 5}])
def test_the_keys_of_a_mapping_are_not_taken_for_costs(costs):
    with pytest.raises(TypeError, match="costs.* got a dict"):
        running_times(costs)


@pytest.mark.reference("exact enumeration")
@pytest.mark.parametrize("m", [2, 3, 7])
def test_any_two_keys_collide_with_probability_at_most_one_in_m(m):
    tables = compute_exact_distribution(
        lambda: tuple(map(universal_hash(m, p=7), range(7)))
    )
    assert {slot for table in tables for slot in table} == set(range(m))
    for x, y in combinations(range(7), 2):
        probability = sum(
            p for table, p in tables.items() if table[x] == table[y]
        )
        assert probability <= Fraction(1, m)
    if m == 7:
        assert len(tables) == 6 * 7


def test_hash_keys_are_integers_below_the_prime():
    h, largest = universal_hash(1000, seed=0), 2**61 - 2
    assert h(np.int64(largest)) == universal_hash(1000, seed=0)(largest)
    for key in -1, largest + 1:
        with pytest.raises(ValueError, match=f"{largest}], got {key}"):
            h(key)
    with pytest.raises(TypeError):
        h(1.5)


def test_hash_parameters_at_their_boundaries():
    assert universal_hash(1, seed=0, p=2)(1) == 0
    with pytest.raises(ValueError, match="m must be at least 1"):
        universal_hash(0)
    with pytest.raises(ValueError, match="p must be at least 2"):
        universal_hash(5, p=1)
