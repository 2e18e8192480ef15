import math

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn import linear_model, neighbors, pipeline, preprocessing

from snippets.ml.regularization import (
    RidgeRegression,
    Standardized,
    lasso_weights,
    ridge_path,
    ridge_weights,
    soft_threshold,
)

seeds = st.integers(0, 10_000)
LINE = [[-1], [0], [1]], [-2, 0, 2]


def make_dataset(seed, n, d):
    """Return read-only arrays, so that modifying an argument raises."""
    rng = np.random.default_rng(seed)
    X = rng.normal(3, rng.uniform(0.5, 2, d), (n, d))
    y = rng.normal(X @ rng.normal(size=d) + 5)
    X.flags.writeable = y.flags.writeable = False
    return X, y


@pytest.mark.reference("scikit-learn")
@given(seeds, st.integers(1, 9), st.integers(1, 9), st.floats(0.01, 100))
def test_ridge_on_tall_and_wide_matrices(seed, n, d, penalty):
    X, y = make_dataset(seed, n, d)
    actual = RidgeRegression(penalty).fit(X, y)
    expected = linear_model.Ridge(penalty).fit(X, y)
    assert actual.weights == pytest.approx(expected.coef_)
    assert actual.predict(2 * X) == pytest.approx(expected.predict(2 * X))


@pytest.mark.reference("closed form")
@given(seeds, st.integers(2, 9), st.integers(1, 9))
def test_path_from_the_minimum_norm_solution_to_zero(seed, n, d):
    X, y = make_dataset(seed, n, d)
    A = X - X.mean(axis=0)
    assert ridge_path(X, y, [0, 3, 1e20]) == pytest.approx(
        np.array(
            [
                np.linalg.pinv(A, rcond=1e-10) @ y,
                np.linalg.solve(A.T @ A + 3 * np.eye(d), A.T @ y),
                np.zeros(d),
            ]
        )
    )


@pytest.mark.reference("closed form")
@pytest.mark.parametrize("penalty", [0, 0.5, 2, 6, 8, 20])
def test_one_weight(penalty):
    assert ridge_path(*LINE, [penalty])[0] == pytest.approx(4 / (2 + penalty))
    assert lasso_weights(*LINE, penalty) == max(4 - penalty / 2, 0) / 2


@pytest.mark.reference("closed form")
@pytest.mark.parametrize("penalty", [0, 2])
def test_ridge_weights_of_centered_data(penalty):
    X, y = map(np.array, LINE)
    assert ridge_weights(X, y, penalty) == pytest.approx(4 / (2 + penalty))


def test_default_penalty():
    assert RidgeRegression().fit(*LINE).weights == pytest.approx(4 / 3)


@pytest.mark.parametrize("unit", [1e-15, 1, 1e15])
def test_duplicate_features_share_a_weight_and_constants_get_none(unit):
    x = np.array([0.3, 1.1, 2.9])
    X = unit * np.column_stack([x, x + 273.15, np.full(3, 0.1)])
    fitted = RidgeRegression(0).fit(X, 2 * x)
    assert unit * fitted.weights == pytest.approx([1, 1, 0])


@pytest.mark.parametrize("X", [[[0.1]] * 3, np.empty((3, 0))])
def test_no_information_predicts_the_mean(X):
    y = [0.1, 0.2, 0.9]
    X_test = np.add(X, 5)
    for model in (RidgeRegression(0), Standardized(RidgeRegression(0))):
        assert model.fit(X, y).predict(X_test) == pytest.approx([0.4] * 3)
    assert not lasso_weights(X, y, 0).any()


def test_extreme_scales_are_rejected_unless_standardized():
    X, y = make_dataset(0, 20, 2)
    expected = RidgeRegression(0).fit(X, y).predict(X)
    moderate = X * [1e-4, 1e4]
    extreme = X * [1e-8, 1e8]
    fitted = RidgeRegression(0).fit(moderate, y)
    assert fitted.predict(moderate) == pytest.approx(expected)
    with pytest.raises(ValueError, match="standardize"):
        RidgeRegression(0).fit(extreme, y)
    standardized = Standardized(RidgeRegression(0)).fit(extreme, y)
    assert standardized.predict(extreme) == pytest.approx(expected)


@pytest.mark.parametrize("penalty", [0, 1])
def test_rounding_error_is_not_variation(penalty):
    X = np.column_stack([range(1, 7), [0.3, 0.1 + 0.2] * 3])
    y = [1.1, 2.3, 2.9, 3.8, 5.2, 6.1]
    ridge = RidgeRegression(penalty)
    for model in ridge, Standardized(ridge):
        predicted = model.fit(X, y).predict([[3.5, 0.31]])
        assert predicted == pytest.approx([3.567], abs=5e-4)
    assert lasso_weights(X, y, 0)[1] == 0


def test_a_small_relative_variation_is_fitted():
    X = 1e12 + np.arange(3)[:, None]
    assert ridge_path(X, [0, 2, 4], 0)[0] == pytest.approx([2])


@pytest.mark.parametrize("wrap", [lambda model: model, Standardized])
def test_columns_are_not_read_by_position_alone(wrap):
    flats = pd.DataFrame({"rooms": [1, 2, 4], "age": [50, 10, 30]})
    model = wrap(RidgeRegression(0)).fit(flats, [8, 18, 28])
    for X in flats, flats.to_numpy():
        assert model.predict(X) == pytest.approx([8, 18, 28])
    with pytest.raises(ValueError, match="must have the columns"):
        model.predict(flats[["age", "rooms"]])


@pytest.mark.reference("brute force")
@pytest.mark.parametrize("z", [-3, -1, -0.5, 0, 0.5, 1, 3])
def test_soft_thresholding_minimizes_the_penalized_square(z):
    w = np.linspace(-4, 4, 81)
    best = w[np.argmin((z - w) ** 2 / 2 + abs(w))]
    assert soft_threshold(z, 1) == pytest.approx(best)


def test_a_large_offset_in_y_loses_no_precision():
    X, y = make_dataset(0, 16, 3)
    y = y.round()  # so that the offset is added exactly
    for weights in (ridge_path, lasso_weights):
        assert weights(X, y + 2**40, 1) == pytest.approx(weights(X, y, 1))


@pytest.mark.reference("scikit-learn")
@given(seeds, st.integers(1, 5), st.floats(0.1, 100))
def test_lasso_weights_and_zeros(seed, d, penalty):
    X, y = make_dataset(seed, 15, d)
    expected = linear_model.Lasso(penalty / 30, tol=1e-12).fit(X, y).coef_
    actual = lasso_weights(X, y, penalty)
    assert actual == pytest.approx(expected, abs=1e-7)
    assert ((actual == 0) == (expected == 0)).all()
    assert not np.signbit(actual[actual == 0]).any()


@pytest.mark.parametrize("x_unit", [1e-8, 1e8])
@pytest.mark.parametrize("y_unit", [1e-8, 1e8])
def test_lasso_converges_in_any_units(x_unit, y_unit):
    X, y = make_dataset(1, 10, 4)
    weights = lasso_weights(X * x_unit, y * y_unit, 0, max_iterations=200)
    assert weights * x_unit / y_unit == pytest.approx(ridge_path(X, y, 0)[0])


def test_lasso_raises_when_it_has_not_converged():
    X, y = make_dataset(0, 15, 4)
    with pytest.raises(ValueError, match="did not converge"):
        lasso_weights(X, y, 1, max_iterations=2)
    assert not lasso_weights(X, np.ones(15), 1, max_iterations=1).any()
    with pytest.raises(ValueError, match="max_iterations must"):
        lasso_weights(X, y, 1, max_iterations=0)


@pytest.mark.reference("scikit-learn")
def test_standardized_matches_a_pipeline():
    X, y = make_dataset(0, 20, 3)
    for model, targets in [
        (linear_model.Ridge(5), y),
        (linear_model.Ridge(5, fit_intercept=False), y),
        (neighbors.RadiusNeighborsRegressor(9, weights="distance"), y),
    ]:
        actual = Standardized(model).fit(X, targets).predict(X + 1)
        assert not hasattr(model, "n_features_in_")
        expected = pipeline.make_pipeline(
            preprocessing.StandardScaler(), model
        )
        assert actual == pytest.approx(expected.fit(X, targets).predict(X + 1))


def test_standardized_accepts_class_labels():
    model = Standardized(neighbors.KNeighborsClassifier(1))
    assert model.fit([[0], [9]], ["a", "b"]).predict([[7]]) == ["b"]


def test_an_infinite_ridge_penalty_predicts_the_mean():
    X, y = make_dataset(0, 5, 3)
    predicted = RidgeRegression(math.inf).fit(X, y).predict(X)
    assert predicted == pytest.approx([y.mean()] * 5)
    with pytest.raises(ValueError, match="finite"):
        lasso_weights(X, y, math.inf)


@pytest.mark.parametrize("penalty", [-0.5, math.nan])
def test_an_invalid_penalty_is_rejected(penalty):
    with pytest.raises(ValueError, match="penalty must"):
        RidgeRegression(penalty)
    with pytest.raises(ValueError, match="penalty must"):
        lasso_weights(*LINE, penalty)
    with pytest.raises(ValueError, match="penalty must"):
        ridge_weights(*map(np.array, LINE), penalty)


@pytest.mark.parametrize(
    "model", [RidgeRegression(), Standardized(linear_model.Ridge())]
)
def test_invalid_features_are_rejected(model):
    with pytest.raises(ValueError, match="finite"):
        model.fit([[0], [math.nan]], [0, 1])
    with pytest.raises(ValueError, match="3 columns, got 1"):
        model.fit(*make_dataset(0, 5, 3)).predict([[1]])
