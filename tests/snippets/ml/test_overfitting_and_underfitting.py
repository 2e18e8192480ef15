import math

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn import (
    base,
    ensemble,
    linear_model,
    metrics,
    neural_network,
    pipeline,
    preprocessing,
)

from snippets.ml.decision_trees import Bagging
from snippets.ml.overfitting_and_underfitting import (
    PolynomialRegression,
    clone_and_fit,
    diagnose,
    error_rate,
    mean_squared_error,
)
from snippets.ml.regularization import Standardized

seeds = st.integers(0, 10_000)


@pytest.mark.reference("NumPy")
@given(seeds, st.integers(0, 7), st.sampled_from([0, -40, 2000]))
def test_polynomial_matches_numpy(seed, degree, offset):
    rng = np.random.default_rng(seed)
    x, new = offset + rng.uniform(0, 9, (2, 25))
    y = rng.normal(size=25)
    actual = PolynomialRegression(degree).fit(x[:, None], y)
    expected = np.polynomial.Polynomial.fit(x, y, degree)
    assert actual.predict(new[:, None]) == pytest.approx(expected(new))


@pytest.mark.reference("scikit-learn")
def test_fit_and_error_match_scikit_learn():
    rng = np.random.default_rng(0)
    X, y = rng.normal(size=(30, 1)), rng.normal(size=30)
    expected = pipeline.make_pipeline(
        preprocessing.PolynomialFeatures(3), linear_model.LinearRegression()
    ).fit(X, y)
    actual = PolynomialRegression(3).fit(X, y)
    assert mean_squared_error(y, actual.predict(X)) == pytest.approx(
        metrics.mean_squared_error(y, expected.predict(X))
    )


@pytest.mark.parametrize("n", [1, 2, 10, 20])
@pytest.mark.parametrize("unit", [1e-9, 1, 1e9])
def test_degree_n_minus_one_interpolates_in_any_units(n, unit):
    X = unit * np.arange(2000, 2000 + n)[:, None]
    y = np.random.default_rng(n).normal(size=n)
    fitted = PolynomialRegression(n - 1).fit(X, y)
    assert fitted.predict(X) == pytest.approx(y, abs=1e-6)


def test_a_line_keeps_its_bias_on_cubic_data():
    # On [-3, 3] the best line is 5.4x, which leaves 3^6 * 4/175.
    X = np.linspace(-3, 3, 20_001)[:, None]
    y = X[:, 0] ** 3
    predicted = PolynomialRegression(1).fit(X, y).predict(X)
    assert mean_squared_error(y, predicted) == pytest.approx(
        3**6 * 4 / 175, rel=1e-3
    )


@pytest.mark.parametrize(
    ("X", "y", "message"),
    [
        ([0, 1, 2], [0, 1, 2], "2-D"),
        ([[0, 1], [1, 2], [2, 0]], [0, 1, 2], "X must have 1 column, got 2"),
        ([[0], [1], [2]], [0, 1], "lengths must be equal"),
        ([[0], [1], [2]], [[0], [1], [2]], "1-D"),
        (np.empty((0, 1)), [], "must contain an example"),
        ([[0], [1], [math.nan]], [0, 1, 2], "finite"),
        ([[0], [1], [2]], [0, 1, math.inf], "finite"),
        ([[0], [1]], [0, 1], "degree must be less"),
        ([[0], [1], [1], [0]], [0, 1, 2, 3], "degree must be less"),
        ([[5], [5], [5]], [0, 1, 2], "degree must be less"),
        ([[0], [1e-13], [1]], [0, 1, 2], "degree must be less"),
    ],
)
def test_invalid_training_data(X, y, message):
    with pytest.raises(ValueError, match=message):
        PolynomialRegression(2).fit(X, y)


@pytest.mark.parametrize(
    ("X", "y"),
    [
        ([[0], [1], [2]], {0: 5, 1: 6, 2: 7}),
        (pd.DataFrame([0, 1, pd.NA]), [0, 1, 2]),
        (pd.DataFrame(pd.date_range("2020", periods=3)), [0, 1, 2]),
    ],
)
def test_non_numeric_training_data(X, y):
    with pytest.raises(TypeError, match="must contain numbers"):
        PolynomialRegression(2).fit(X, y)


def test_invalid_degree_and_invalid_test_inputs():
    with pytest.raises(ValueError, match="degree must be at least 0"):
        PolynomialRegression(-1)
    with pytest.raises(TypeError, match="degree must be an integer"):
        PolynomialRegression(1.5)
    fitted = PolynomialRegression(1).fit([[0], [1]], [0, 1])
    with pytest.raises(ValueError, match="X must have 1 column, got 2"):
        fitted.predict([[0, 1]])
    with pytest.raises(ValueError, match="2-D"):
        fitted.predict([0])


def test_rounding_error_does_not_count_as_variation():
    with pytest.raises(ValueError, match="degree must be less"):
        PolynomialRegression(1).fit([[0.3], [0.1 + 0.2]], [0, 1])
    constant = PolynomialRegression(0).fit([[0], [0]], [0, 1])
    assert constant.predict([[9]]) == pytest.approx([0.5])


def test_small_integers_do_not_overflow():
    assert mean_squared_error(np.uint8([0]), np.uint8([200])) == 40_000


@pytest.mark.parametrize(
    ("y", "predicted", "message"),
    [
        ([1, 2], [[1], [2]], "shape of y"),
        ([], [], "y must not be empty"),
        ([1], [math.nan], "finite"),
    ],
)
def test_invalid_mean_squared_error_arguments(y, predicted, message):
    with pytest.raises(ValueError, match=message):
        mean_squared_error(y, predicted)


@pytest.mark.reference("scikit-learn")
@pytest.mark.parametrize(
    ("y", "predicted"),
    [
        (["a", "b", "c"], ["b", "b", "c"]),
        ([True, False], [True, True]),
        ([0, 9, 9], np.array([9.0, 0.0, 9.0])),
        (pd.Series([0, 1, 1], index=[2, 1, 0]), pd.Series([0, 1, 1])),
    ],
)
def test_error_rate_matches_zero_one_loss(y, predicted):
    expected = metrics.zero_one_loss(y, predicted)
    assert error_rate(y, predicted) == pytest.approx(expected)


@pytest.mark.parametrize(
    ("y", "predicted", "message"),
    [
        ([1, 2], [[1], [2]], "shape of y"),
        ([1, 2], [1], "shape of y"),
        ([], [], "y must not be empty"),
        (["a", math.nan], ["a", "b"], r"y\[1\] is missing"),
        (["a", "b"], [None, "b"], r"predicted\[0\] is missing"),
    ],
)
def test_invalid_error_rate_arguments(y, predicted, message):
    with pytest.raises(ValueError, match=message):
        error_rate(y, predicted)


def test_clone_and_fit_does_not_modify_nested_models():
    class Wrapper:
        def __init__(self):
            self.inner = PolynomialRegression(1)

        def fit(self, X, y):
            self.inner.fit(X, y)

    model = Wrapper()
    fitted = clone_and_fit(model, [[0], [1]], [1, 3])
    assert fitted.inner.predict([[2]]) == pytest.approx([5])
    assert vars(model.inner) == {"degree": 1}


@pytest.mark.reference("scikit-learn")
@pytest.mark.parametrize(
    "wrap",
    [
        lambda model: model,
        pipeline.make_pipeline,
        Standardized,
        lambda model: Bagging(model, 2),
    ],
)
@pytest.mark.parametrize(
    "unfitted",
    [
        ensemble.RandomForestRegressor(2, warm_start=True, random_state=0),
        ensemble.GradientBoostingRegressor(n_estimators=2, warm_start=True),
        linear_model.SGDRegressor(
            max_iter=2, tol=None, warm_start=True, random_state=0
        ),
        neural_network.MLPRegressor(
            hidden_layer_sizes=[2],
            tol=1e9,
            n_iter_no_change=1,
            warm_start=True,
            random_state=0,
        ),
    ],
)
def test_clone_and_fit_discards_a_warm_start(unfitted, wrap):
    X, old, new = [[0], [1], [2]], [70, 80, 90], [1, 3, 2]
    pretrained = base.clone(unfitted).fit(X, old)
    before = pretrained.predict(X)
    expected = wrap(base.clone(unfitted)).fit(X, new).predict(X)
    assert (
        clone_and_fit(wrap(pretrained), X, new).predict(X) == expected
    ).all()
    assert (pretrained.predict(X) == before).all()


@pytest.mark.parametrize(
    ("numbers", "verdict", "advice"),
    [
        ((15, 16, 2), "underfitting", "capacity"),
        ((0.15, 0.16, 0), "underfitting", "capacity"),
        ((0.99, 1.01), "unclear", "irreducible"),
        ((0.1, 0.25), "unclear", "irreducible"),
        ((0.01, 0.3), "overfitting", "regularize"),
        ((0.99, 0.7), "suspicious", "metric"),  # accuracies, by mistake
        ((3, 16, 2), "overfitting", "regularize"),
        ((0, 9.75, 1), "overfitting", "regularize"),
        ((9, 16, 2), "both", "then"),
        ((15, 16, 15), "near optimal", "stop"),
        ((0.86, 1.05, 1), "near optimal", "stop"),
        ((0, 0, 0), "near optimal", "stop"),
        ((15, 4, 2), "suspicious", "split"),
        ((1, 1, 10), "suspicious", "split"),
        # Each side of each boundary.
        ((14, 16, 10), "underfitting", ""),
        ((13.9, 16, 10), "both", ""),
        ((12.1, 16, 10), "both", ""),
        ((12, 16, 10), "overfitting", ""),
        ((0, 11, 10), "near optimal", ""),
        ((0, 11.1, 10), "overfitting", ""),
        ((0, 9, 10), "near optimal", ""),
        ((0, 8.9, 10), "suspicious", ""),
        ((30, 27, 10), "underfitting", ""),
        ((30, 26.9, 10), "suspicious", ""),
        ((0, 14, 10, 0.5), "near optimal", ""),
        ((0, 9.9, 10, 0), "suspicious", ""),
    ],
)
def test_diagnosis(numbers, verdict, advice):
    diagnosis = diagnose(*numbers)
    assert diagnosis.verdict == verdict
    assert advice in diagnosis.advice


@pytest.mark.reference("closed form")
@pytest.mark.parametrize(
    ("degree", "n", "curvature"),
    [(1, 200, 2), (0, 30, 3), (9, 20, 2), (5, 12, 0), (2, 400, 2), (1, 99, 0)],
)
def test_diagnosis_names_the_term_that_theory_says_is_largest(
    degree, n, curvature
):
    x = np.linspace(-1, 1, n)
    truth = 2 * curvature * x**2
    best_fit = np.polyval(np.polyfit(x, truth, degree), x)
    terms = {
        "underfitting": np.mean((best_fit - truth) ** 2),  # bias²
        "overfitting": (degree + 1) / n,  # variance, with noise of 1
        "near optimal": 0.1,  # unless neither is a tenth of the noise
    }
    errors = []
    for y, new in np.random.default_rng(0).normal(truth, 1, (60, 2, n)):
        fit = PolynomialRegression(degree).fit(x[:, None], y)
        predicted = fit.predict(x[:, None])
        errors.append([mean_squared_error(t, predicted) for t in (y, new)])
    verdict = diagnose(*np.mean(errors, axis=0), irreducible_error=1).verdict
    assert verdict == max(terms, key=terms.get)


@pytest.mark.parametrize("invalid", [-0.1, math.nan, math.inf])
@pytest.mark.parametrize("index", range(4))
def test_diagnosis_requires_finite_non_negative_arguments(invalid, index):
    numbers = [0.2, 0.3, 0.1, 0.1]
    numbers[index] = invalid
    with pytest.raises(ValueError, match="finite"):
        diagnose(*numbers)
