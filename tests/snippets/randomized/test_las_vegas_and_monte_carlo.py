import math
from collections.abc import Sequence

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import stats

from snippets.randomized import las_vegas_and_monte_carlo as module
from snippets.randomized.las_vegas_and_monte_carlo import (
    find_las_vegas,
    find_monte_carlo,
    is_witness,
    miller_rabin,
)
from tests.snippets.randomized.enumeration import compute_exact_distribution

SPACES = ".xxxxxx."
RUNS = 2000


@pytest.mark.reference("the geometric distribution")
def test_probes_are_geometric():
    runs = [find_las_vegas(SPACES, ".", seed) for seed in range(RUNS)]
    assert {run.position for run in runs} == {0, 7}
    counts = np.bincount([min(run.probes, 12) for run in runs])[1:]
    geometric = stats.geom(1 / 4)
    probabilities = np.append(geometric.pmf(range(1, 12)), geometric.sf(11))
    assert stats.chisquare(counts, RUNS * probabilities).pvalue > 0.01


@pytest.mark.reference("the geometric distribution")
@pytest.mark.parametrize("max_probes", [1, 4, 8])
def test_the_failure_probability_is_the_geometric_tail(max_probes):
    runs = [find_monte_carlo(SPACES, ".", max_probes, s) for s in range(RUNS)]
    failures = sum(run.position is None for run in runs)
    assert stats.binomtest(failures, RUNS, 0.75**max_probes).pvalue > 0.01


@given(st.text("xy", max_size=6), st.integers(0, 9), st.integers(0, 999))
def test_monte_carlo_is_las_vegas_with_a_probe_limit(others, max_probes, seed):
    items = others[:2] + "." + others[2:]
    unlimited = find_las_vegas(items, ".", seed)
    assert items[unlimited.position] == "."
    assert find_monte_carlo(items, ".", max_probes, seed) == (
        unlimited if unlimited.probes <= max_probes else (None, max_probes)
    )


@pytest.mark.parametrize("items", ["", "x", "x" * 500])
def test_an_absent_target_ends_the_search(items):
    with pytest.raises(ValueError, match="target must be in items, got '.'"):
        find_las_vegas(items, ".", seed=0)
    assert find_monte_carlo(items, ".", 3) == (None, 3 if items else 0)


def test_negative_max_probes_is_rejected():
    with pytest.raises(ValueError, match="max_probes .* got -1"):
        find_monte_carlo(SPACES, ".", -1)


@pytest.mark.parametrize(
    "items", [pd.Series([".", "x"], index=[1, 0]), {5: "."}, {"."}, iter(".")]
)
def test_items_without_positions_are_rejected(items):
    with pytest.raises(TypeError, match="items must be a sequence"):
        find_las_vegas(items, ".")
    with pytest.raises(TypeError, match="items must be a sequence"):
        find_monte_carlo(items, ".", 3)


def test_a_numpy_array_is_searched():
    assert find_las_vegas(np.array(["x", "."]), ".").position == 1


def test_a_huge_sequence_is_not_copied():
    class EveryFourth(Sequence):
        def __len__(self):
            return 10**15

        def __getitem__(self, position):
            return position % 4

    assert find_las_vegas(EveryFourth(), 0, seed=0).position % 4 == 0
    assert find_monte_carlo(EveryFourth(), 0, 99, seed=0).position % 4 == 0


def test_an_absent_target_takes_about_n_ln_n_probes():
    class CountingString(str):
        probe_count = 0

        def __getitem__(self, position):
            CountingString.probe_count += 1
            return "x"

    for seed in range(20):
        with pytest.raises(
            ValueError, match="target must be in items, got '.'"
        ):
            find_las_vegas(CountingString("x" * 200), ".", seed)
    assert CountingString.probe_count / 20 == pytest.approx(
        200 * math.log(200), rel=0.25
    )


def has_no_divisor(n):
    return n > 1 and all(n % d for d in range(2, math.isqrt(n) + 1))


@pytest.mark.reference("trial division")
def test_miller_rabin_finds_the_primes():
    for n in range(-3, 1200):
        assert miller_rabin(n, seed=abs(n)) == has_no_divisor(n)
    assert miller_rabin(np.int64(2**61 - 1))
    assert not miller_rabin(193_707_721 * 761_838_257_287, seed=0)


@pytest.mark.reference("trial division")
def test_a_composite_has_three_quarters_witnesses_and_a_prime_none():
    for n in range(3, 200, 2):
        fraction = sum(is_witness(a, n) for a in range(1, n)) / (n - 1)
        assert fraction == 0 if has_no_divisor(n) else fraction >= 3 / 4


def test_each_round_multiplies_the_error_probability():
    # Modulo 25, only 7 and 18 are liars among the bases 2 to 23.
    for rounds in 1, 2:
        distribution = compute_exact_distribution(
            lambda r=rounds: miller_rabin(25, r)
        )
        assert distribution[True] * 11**rounds == 1


def test_the_default_error_is_below_one_in_a_trillion(monkeypatch):
    bases = []
    monkeypatch.setattr(module, "is_witness", lambda a, n: bases.append(a))
    assert miller_rabin(101)
    assert 4 ** -len(bases) < 1e-12 < 4 ** (1 - len(bases))


def test_561_passes_fermat_but_not_miller_rabin():
    assert [pow(2, 35 * 2**r, 561) for r in range(5)] == [263, 166, 67, 1, 1]
    assert is_witness(2, 561)


def test_invalid_primality_arguments_are_rejected():
    for a, n in (3, 8), (7, 7), (1, 1):
        with pytest.raises(ValueError, match=f"odd .* a={a}, got {n}"):
            is_witness(a, n)
    with pytest.raises(ValueError, match="a must be at least 1"):
        is_witness(0, 7)
    with pytest.raises(TypeError, match="n must be an integer, got 7.0"):
        miller_rabin(7.0)
    with pytest.raises(ValueError, match="rounds must be at least 1"):
        miller_rabin(9, rounds=0)
