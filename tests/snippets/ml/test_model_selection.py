import numpy as np
import pytest
from scipy import stats
from sklearn import model_selection
from sklearn.linear_model import Ridge
from sklearn.metrics import mean_absolute_error
from sklearn.neighbors import KNeighborsClassifier

from snippets.ml.cross_validation import (
    cross_validate,
    hold_out,
    k_fold,
    stratified_folds,
)
from snippets.ml.model_selection import (
    GridSearch,
    grid_candidates,
    grid_search_fits,
    one_standard_error,
)
from snippets.ml.overfitting_and_underfitting import (
    error_rate,
    mean_squared_error,
)

GRID = {"alpha": [100, 3, 0.01], "fit_intercept": [False, True]}
X = np.random.default_rng(0).normal(size=(24, 4))
y = X[:, 0] + 2 + np.random.default_rng(1).normal(size=24)


def make_search(make_model, grid, k, loss=mean_squared_error):
    return GridSearch(make_model, grid, lambda X, y: k_fold(len(y), k), loss)


@pytest.mark.reference("scikit-learn")
def test_errors_best_params_and_refit_equal_grid_search_cv():
    actual = make_search(Ridge, GRID, 3, mean_absolute_error)
    reference = model_selection.GridSearchCV(
        Ridge(), GRID, cv=k_fold(24, 3), scoring="neg_mean_absolute_error"
    ).fit(X, y)
    for _ in range(2):  # the second fit needs the folds again
        actual.fit(X, y)
        assert actual.candidates == reference.cv_results_["params"]
        assert actual.errors == pytest.approx(
            -reference.cv_results_["mean_test_score"]
        )
        assert actual.best_params == reference.best_params_
        assert actual.predict(X) == pytest.approx(reference.predict(X))


@pytest.mark.reference("scikit-learn")
def test_nested_validation():
    inner, mse = model_selection.KFold(2), "neg_mean_squared_error"
    actual = GridSearch(Ridge, GRID, inner.split, mean_squared_error)
    reference = model_selection.GridSearchCV(
        Ridge(), GRID, cv=inner, scoring=mse
    )
    expected = model_selection.cross_val_score(
        reference, X, y, cv=k_fold(24, 3), scoring=mse
    )
    errors = cross_validate(actual, X, y, k_fold(24, 3), mean_squared_error)
    assert errors == pytest.approx(-expected)
    assert not hasattr(actual, "best_model")


def test_string_labels():
    labels = np.where(np.arange(24) < 6, "low", "high")
    search = GridSearch(
        KNeighborsClassifier,
        {"n_neighbors": [15, 1]},
        lambda X, y: stratified_folds(y, 3),
        error_rate,
    ).fit((labels == "high")[:, None] + X / 100, labels)
    assert search.errors == [0.25, 0]
    assert search.predict(np.zeros((1, 4))).tolist() == ["low"]


def test_a_single_candidate_is_selected():
    assert one_standard_error([[3, 5]]) == 0


@pytest.mark.reference("brute force")
def test_fit_counts_and_ties():
    fits = []

    class ZeroModel:
        def __init__(self, **params):
            self.params = params

        def fit(self, X, y):
            fits.append(len(y))
            return self

        def predict(self, X):
            return np.zeros(len(X))

    search = make_search(ZeroModel, {"a": [2, 1], "b": range(3)}, 5)
    assert search.fit(X, y).best_params == {"a": 2, "b": 0}
    assert len(fits) == grid_search_fits([2, 3], 5) == 31
    assert fits[-1] == 24
    fits.clear()
    search = make_search(ZeroModel, {"a": [1]}, 2)
    cross_validate(search, X, y, k_fold(24, 4), mean_squared_error)
    assert len(fits) == grid_search_fits([1], 2, outer=4) == 12
    assert max(fits) == 18


def test_a_single_hold_out_split():
    training, validation = fold = hold_out(24)
    residuals = y[validation] - Ridge(3).fit(X[training], y[training]).predict(
        X[validation]
    )
    search = GridSearch(
        Ridge, {"alpha": [3]}, lambda X, y: [fold], mean_squared_error
    ).fit(X, y)
    assert search.errors == pytest.approx([np.mean(residuals**2)])


@pytest.mark.reference("SciPy")
@pytest.mark.parametrize("k", [2, 3, 10])
def test_one_standard_error(k):
    best = np.random.default_rng(k).normal(size=k)
    for margin, expected in [(0.99, 1), (1.01, 2)]:
        near = np.full(k, best.mean() + margin * stats.sem(best))
        errors = np.array([10 * best - 9 * best.mean() + 50, near, best, near])
        assert one_standard_error(errors) == expected


def test_one_fold_leaves_no_margin():
    assert one_standard_error(np.array([[3], [2], [2]])) == 1


def test_an_empty_grid_means_the_defaults():
    assert grid_candidates({}) == [{}]


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: grid_candidates({"a": [1], "b": []}), "must not be empty"),
        (lambda: one_standard_error([[1, np.nan]]), "errors must be finite"),
        (lambda: one_standard_error([1, 2]), "errors must be 2-D"),
        (
            lambda: grid_search_fits([2, 0], 5),
            "value_counts must be at least 1",
        ),
        (
            lambda: grid_search_fits([2], 5, outer=0),
            "outer must be at least 1",
        ),
        (lambda: grid_search_fits([2], 1), "at least 2"),
    ],
)
def test_invalid_values(call, message):
    with pytest.raises(ValueError, match=message):
        call()


@pytest.mark.parametrize("values", ["rbf", 0.1])
def test_grid_values_must_be_collections(values):
    with pytest.raises(TypeError, match=r"grid\['b'\] must be a list"):
        grid_candidates({"a": [1], "b": values})


def test_make_folds_must_be_a_function():
    with pytest.raises(TypeError, match="make_folds must be a function"):
        GridSearch(Ridge, GRID, 5, mean_squared_error)


def test_inner_folds_for_the_whole_dataset_are_rejected():
    folds = list(k_fold(24, 3))
    search = GridSearch(Ridge, GRID, lambda X, y: folds, mean_squared_error)
    with pytest.raises(ValueError, match="16 examples, got folds for 24"):
        cross_validate(search, X, y, folds, mean_squared_error)
