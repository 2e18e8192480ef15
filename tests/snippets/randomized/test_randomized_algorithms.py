import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import stats

from snippets.randomized import seeding
from snippets.randomized.randomized_algorithms import freivalds

dimensions = st.integers(1, 4)
A, B = [[1, 2], [3, 4]], [[2, 0], [1, 3]]


@pytest.mark.reference("the exact product")
@given(dimensions, dimensions, dimensions, st.integers(0, 999))
def test_accepts_the_product_and_rejects_one_changed_entry(
    rows, inner, columns, seed
):
    random = np.random.default_rng(seed)
    a = random.integers(-9, 9, (rows, inner))
    b = random.integers(-9, 9, (inner, columns))
    c = a @ b
    assert freivalds(a, b, c, seed=seed)
    c[random.integers(rows), random.integers(columns)] += 1
    assert not freivalds(a, b, c, seed=seed)


@pytest.mark.reference("the error bound")
@pytest.mark.parametrize("rounds", [1, 2, 3])
@pytest.mark.parametrize(
    ("c", "error_probability"),
    [
        ([[4, 7], [10, 12]], 1 / 2),
        ([[5, 5], [10, 12]], 1 / 2),  # the errors cancel in the row's sum
        ([[5, 8], [10, 12]], 1 / 4),
        ([[6, 5], [10, 12]], 1 / 4),
        ([[5, 6], [10, 13]], 1 / 4),
    ],
)
def test_each_round_multiplies_the_error_probability(
    c, error_probability, rounds
):
    passes = sum(freivalds(A, B, c, rounds, seed) for seed in range(300))
    assert (
        stats.binomtest(passes, 300, error_probability**rounds).pvalue > 1e-3
    )


def test_default_error_is_below_one_in_a_billion(monkeypatch):
    vectors = []

    class Recording(seeding.Random):
        def choices(self, *arguments, **options):
            vectors.append(super().choices(*arguments, **options))
            return vectors[-1]

    monkeypatch.setattr(seeding, "Random", Recording)
    assert freivalds([[2]], [[3]], [[6]])
    assert 2 ** -len(vectors) < 1e-9 < 2 ** (1 - len(vectors))
    assert {x for vector in vectors for x in vector} == {0, 1}


def test_the_seed_fixes_the_result():
    first, second = (
        [freivalds([[1]], [[1]], [[2]], 1, seed) for seed in range(40)]
        for _ in range(2)
    )
    assert first == second


@pytest.mark.parametrize("big", [np.array([[2**32]]), [[np.int64(2**32)]]])
def test_no_overflow(big):
    assert not freivalds(big, big, [[0]], seed=0)
    assert freivalds(big, big, [[2**64]], seed=0)


def test_empty_dimensions():
    for rows, inner, columns in [(0, 0, 0), (2, 0, 3), (2, 3, 0), (0, 2, 2)]:
        a, b = np.ones((rows, inner), int), np.ones((inner, columns), int)
        assert freivalds(a, b, a @ b)


def test_arguments_are_not_modified():
    a = np.array([[np.int64(1)]], dtype=object)
    assert freivalds(a, a, a)
    assert type(a[0, 0]) is np.int64


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ((A, B, A, 0), "round"),
        ((A, B, [[1, 2]]), "shapes"),
        ((A, [[1, 2]], A), "shapes"),
        ((A, B, [[1], [2]]), "shapes"),
        ((A, B, [1, 2]), "c must be 2-D"),
        ((A, B, [[1, 2], [3]]), "c must be 2-D"),
    ],
)
def test_invalid_values_are_rejected(arguments, cause):
    with pytest.raises(ValueError, match=cause):
        freivalds(*arguments)


def test_floats_are_rejected():
    with pytest.raises(TypeError, match="b must contain integers, got 0.5"):
        freivalds(A, [[0.5, 1], [1, 1]], A)
