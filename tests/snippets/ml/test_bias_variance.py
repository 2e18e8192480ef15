import math

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn import ensemble, tree

from snippets.ml.bias_variance import (
    bias_and_variance,
    decompose_error,
    repeated_predictions,
)
from snippets.ml.overfitting_and_underfitting import PolynomialRegression

X = np.linspace(-1, 1, 12)[:, None]


def cubic(X):
    return X[:, 0] ** 3


def decompose(degree=1, noise_sd=0.5, **options):
    model = PolynomialRegression(degree)
    return decompose_error(model, cubic, lambda _: X, X, noise_sd, **options)


def test_by_hand():
    assert bias_and_variance([5, 7, 9, 11], 10) == (4, 5)
    assert bias_and_variance([[0, 1], [0, 5]], [-2, 5]) == (4, 2)


@given(st.integers(0, 10_000), st.integers(2, 6), st.integers(1, 6))
def test_the_two_terms_add_up_exactly(seed, fits, points):
    truth, *rest = np.random.default_rng(seed).normal(size=(fits + 1, points))
    assert sum(bias_and_variance(rest, truth)) == pytest.approx(
        np.mean((rest - truth) ** 2)
    )


@pytest.mark.reference("closed form")
@pytest.mark.parametrize("degree", [0, 1, 3])
def test_least_squares_has_variance_sigma_squared_p_over_n(degree):
    terms = decompose(degree, repeats=1000)
    # The fit is linear in y, so the average fit is the fit without noise.
    average = np.polyval(np.polyfit(X[:, 0], cubic(X), degree), X[:, 0])
    bias_squared = np.mean((average - cubic(X)) ** 2)
    variance = 0.25 * (degree + 1) / 12
    assert terms.bias_squared == pytest.approx(bias_squared, abs=5e-4)
    assert terms.variance == pytest.approx(variance, rel=0.1)
    assert terms.noise == pytest.approx(0.25, rel=0.03)
    total = bias_squared + variance + 0.25
    assert terms.error == pytest.approx(total, rel=0.03)


@pytest.mark.reference("published values")
def test_scikit_learns_tree_against_bagging():
    def compute_bumps(x):
        return np.exp(-(x**2)) + 1.5 * np.exp(-((x - 2) ** 2))

    legacy = np.random.RandomState(0)

    def sample(n, draws):
        x = np.sort(legacy.rand(n) * 10 - 5)
        return x[:, None], compute_bumps(x) + legacy.normal(0, 0.1, (draws, n))

    sets = [(X, y[0]) for X, y in (sample(50, 1) for _ in range(50))]
    X_test, outcomes = sample(1000, 50)

    class Published:
        """Shares one random generator, which a clone would copy."""

        def __init__(self, kind):
            self.kind = kind

        def fit(self, X, y):
            self.predict = self.kind(random_state=legacy).fit(X, y).predict

    assert round(outcomes.var(axis=0).mean(), 4) == 0.0098
    for kind, published in [
        (tree.DecisionTreeRegressor, [0.0255, 0.0003, 0.0152]),
        (ensemble.BaggingRegressor, [0.0196, 0.0004, 0.0092]),
    ]:
        remaining = iter(sets)
        fits = repeated_predictions(
            Published(kind), lambda _, sets=remaining: next(sets), X_test, 50
        )
        error = np.mean((fits[:, None] - outcomes) ** 2)
        terms = bias_and_variance(fits, compute_bumps(X_test[:, 0]))
        assert np.round([error, *terms], 4).tolist() == published


def test_without_noise_all_error_is_bias():
    bias_squared, variance, noise, error = decompose(noise_sd=0, repeats=2)
    assert (variance, noise) == (0, 0)
    assert error == pytest.approx(bias_squared)
    assert error > 0.01


def test_seeds_and_defaults():
    assert decompose() == decompose(repeats=200, seed=0) != decompose(seed=1)
    model = PolynomialRegression(0)
    fits = repeated_predictions(model, lambda r: ([[0]], r.random(1)), [[0]])
    assert fits == pytest.approx(np.random.default_rng(0).random((200, 1)))
    assert vars(model) == {"degree": 0}


def test_each_training_set_draws_its_own_inputs():
    terms = decompose_error(
        PolynomialRegression(0),
        lambda X: X[:, 0],
        lambda rng: rng.normal(size=(4, 1)),
        X,
        noise_sd=0,
    )
    assert terms.variance == pytest.approx(1 / 4, rel=0.2)


@pytest.mark.parametrize(
    ("predictions", "truth", "message"),
    [
        (1, 1, "at least 2"),
        ([[1, 2]], [1, 2], "at least 2"),
        ([[1, 2], [3, 4]], [1], r"of shape \(1,\)"),
        ([[], []], [], "truth must not be empty"),
        ([1, math.nan], 1, "finite"),
        ([1, 2], math.nan, "finite"),
    ],
)
def test_invalid_predictions(predictions, truth, message):
    with pytest.raises(ValueError, match=message):
        bias_and_variance(predictions, truth)


@pytest.mark.reference("closed form")
def test_few_repeats_do_not_inflate_the_squared_bias():
    # Uncorrected, two repeats would report half the variance as bias².
    X_test = np.array([[3.0]])
    terms = [
        decompose_error(
            PolynomialRegression(0), cubic, lambda _: X, X_test, 40, 2, seed
        )
        for seed in range(400)
    ]
    bias_squared, variance, _, _ = np.mean(terms, axis=0)
    assert bias_squared == pytest.approx(27**2, rel=0.05)
    assert variance == pytest.approx(40**2 / 12, rel=0.15)
    assert min(decompose(3, repeats=2, seed=s)[0] for s in range(9)) == 0


def test_seed_none_is_not_reproducible():
    assert decompose(repeats=2, seed=None) != decompose(repeats=2, seed=None)


def test_invalid_simulation_parameters():
    with pytest.raises(ValueError, match="repeats must be at least 2, got 1"):
        decompose(repeats=1)
    with pytest.raises(ValueError, match="noise_sd"):
        decompose(noise_sd=-0.1)
    arguments = PolynomialRegression(0), lambda _: ([[0]], [3]), [[0]]
    assert repeated_predictions(*arguments, repeats=1).shape == (1, 1)
    with pytest.raises(ValueError, match="repeats must be at least 1, got 0"):
        repeated_predictions(*arguments, repeats=0)
