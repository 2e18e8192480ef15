import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy import sparse
from sklearn.ensemble import GradientBoostingClassifier
from sklearn.feature_selection import SelectKBest, SequentialFeatureSelector
from sklearn.linear_model import LinearRegression, LogisticRegression
from sklearn.metrics import mean_absolute_error
from sklearn.model_selection import StratifiedKFold, train_test_split
from sklearn.pipeline import make_pipeline

from snippets.ml.cross_validation import (
    cross_validate,
    k_fold,
    stratified_folds,
    time_folds,
)
from snippets.ml.feature_selection import (
    ForwardSelected,
    exhaustive_selection,
    forward_selection,
    forward_selection_fits,
    linear_forward_selection,
)
from snippets.ml.overfitting_and_underfitting import (
    error_rate,
    mean_squared_error,
)
from snippets.ml.regularization import RidgeRegression

LINE = RidgeRegression(0)


def make_dataset(seed=0, n=24, d=4):
    rng = np.random.default_rng(seed)
    X = rng.normal(1, size=(n, d)) @ rng.normal(size=(d, d))
    return X, X @ rng.normal(size=d) + rng.normal(size=n)


def compute_cv_error(model, X, y, k=5, loss=mean_squared_error):
    return cross_validate(model, X, y, k_fold(len(y), k), loss).mean()


def select_all_linear(X, y):
    return linear_forward_selection(X, y, X.shape[1], k_fold(len(y), 5))


def make_selector(max_features, k=5, loss=mean_squared_error):
    return ForwardSelected(
        LINE, max_features, lambda X, y: k_fold(len(y), k), loss
    )


def assert_same_path(actual, expected):
    assert [s.features for s in actual] == [s.features for s in expected]
    assert [s.error for s in actual] == pytest.approx(
        [s.error for s in expected]
    )


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: linear_forward_selection([[np.nan]], [1], 1, []), "finite"),
        (lambda: linear_forward_selection([[0]], [1], 2, []), "at most 1"),
        (
            lambda: forward_selection(LINE, [[0]], [1], 2, [], None),
            "at most 1",
        ),
        (lambda: make_selector(5).fit(*make_dataset()), "at most 4, got 5"),
        (
            lambda: forward_selection_fits(3, 4, 5),
            "max_features must be at most 3",
        ),
        (
            lambda: forward_selection_fits(3, 0, 5),
            "max_features must be at least 1",
        ),
        (lambda: forward_selection_fits(3, 2, 0), "k must be at least 1"),
    ],
)
def test_invalid_values(call, message):
    with pytest.raises(ValueError, match=message):
        call()


@pytest.mark.reference("scikit-learn")
@pytest.mark.parametrize(
    "convert", [np.asarray, np.ndarray.tolist, pd.DataFrame, sparse.coo_array]
)
def test_forward_equals_sequential_feature_selector(convert):
    (X, y), model = make_dataset(), LinearRegression()
    path = forward_selection(
        model, convert(X), y, 2, folds=k_fold(24, 2), loss=mean_absolute_error
    )
    selector = SequentialFeatureSelector(
        model,
        n_features_to_select=2,
        cv=list(k_fold(24, 2)),
        scoring="neg_mean_absolute_error",
    ).fit(X, y)
    assert set(path[-1].features) == set(selector.get_support(indices=True))
    assert not hasattr(model, "coef_")


@pytest.mark.reference("brute force")
@pytest.mark.parametrize("seed", range(3))
def test_exhaustive_beats_every_mask(seed):
    X, y = make_dataset(seed)
    masks = [[j for j in range(4) if bits >> j & 1] for bits in range(1, 16)]
    scored = sorted(
        (compute_cv_error(LINE, X[:, mask], y), mask) for mask in masks
    )
    path = exhaustive_selection(
        LINE, X, y, 4, k_fold(24, 5), mean_squared_error
    )
    assert [(error, list(features)) for features, error in path] == [
        next(pair for pair in scored if len(pair[1]) == size)
        for size in (1, 2, 3, 4)
    ]


@pytest.mark.parametrize("select", [exhaustive_selection, forward_selection])
def test_folds_and_loss_are_used(select):
    X, y = make_dataset(d=2)
    path = select(LINE, X, y, 2, folds=k_fold(24, 3), loss=mean_absolute_error)
    expected = compute_cv_error(LINE, X, y, 3, mean_absolute_error)
    assert path[-1].error == pytest.approx(expected)


@pytest.mark.reference("brute force")
@settings(max_examples=20)
@given(st.integers(0, 999), st.integers(1, 4), st.booleans())
def test_fast_form_equals_plain_form(seed, max_features, is_time_series):
    X, y = make_dataset(seed)
    folds = list(time_folds(24, 2) if is_time_series else k_fold(24, 5))
    assert_same_path(
        linear_forward_selection(X, y, max_features, folds),
        forward_selection(LINE, X, y, max_features, folds, mean_squared_error),
    )
    assert np.array_equal(X, make_dataset(seed)[0])


@pytest.mark.parametrize("unit", [1e-15, 1, 1e15])
def test_fast_form_gives_redundant_columns_no_weight(unit):
    X, y = make_dataset(d=2)
    extra = [np.full(24, 0.1), 0.3 * X[:, 0] + 7, X[:, 0] - X[:, 1]]
    path = select_all_linear(np.column_stack([*extra, X]) * unit, y)
    assert sorted(path[-1].features) == [0, 1, 2, 3, 4]
    assert path[-1].error == pytest.approx(compute_cv_error(LINE, X, y))


@pytest.mark.parametrize("n", [3, 24, 50])
def test_fast_form_on_columns_that_vary_only_in_the_validation_set(n):
    X, y = make_dataset(n=n)
    X[:-1], folds = X[0], list(time_folds(n, 2))
    assert_same_path(
        linear_forward_selection(X, y, 4, folds),
        forward_selection(LINE, X, y, 4, folds, mean_squared_error),
    )


def test_fast_form_keeps_a_small_but_real_difference():
    X, y = make_dataset(d=2)
    near = np.column_stack([X[:, 0], X[:, 0] + 1e-7 * X[:, 1]])
    error = select_all_linear(near, y)[-1].error
    assert error == pytest.approx(compute_cv_error(LINE, X, y))


def test_ties_go_to_the_first_column():
    X, y = np.ones((10, 3)), np.arange(10.0)
    path = forward_selection(LINE, X, y, 3, k_fold(10, 5), mean_squared_error)
    assert path[-1].features == (0, 1, 2)
    assert select_all_linear(X, y)[-1].features == (0, 1, 2)


@pytest.mark.reference("scikit-learn")
def test_selected_model_keeps_the_best_step_and_refits():
    rng = np.random.default_rng(2)
    X = rng.normal(size=(30, 4))
    y = X[:, 1] + 3 * X[:, 3] + rng.normal(0, 0.1, 30)
    model = make_selector(4)
    assert model.fit(X, y).fit(X, y).features == (3, 1)
    expected = LinearRegression().fit(X[:, [1, 3]], y).predict(X[:, [1, 3]])
    assert model.predict(X) == pytest.approx(expected)
    assert make_selector(1).fit(X, y).features == (3,)
    with pytest.raises(ValueError, match="X must have 4 columns, got 2"):
        model.predict(X[:, [3, 1]])


def test_selected_model_stops_at_the_three_real_features_in_thirty():
    rng = np.random.default_rng(0)
    X = rng.normal(size=(200, 30))
    y = X[:, :3] @ [3, -2, 1] + rng.normal(size=200)
    lowest = min(select_all_linear(X, y), key=lambda step: step.error)
    assert len(lowest.features) > 5
    assert make_selector(30).fit(X, y).features == (0, 1, 2)


def test_selected_model_uses_its_loss():
    X, y = make_dataset(d=2)
    best, worst = (
        make_selector(1, 2, loss).fit(X, y).features
        for loss in (mean_squared_error, lambda y, p: -np.mean((y - p) ** 2))
    )
    assert best != worst


def test_selected_model_rejects_reordered_columns():
    X, y = make_dataset(d=2)
    frame = pd.DataFrame(X, columns=["a", "b"])
    named = make_selector(1, 2).fit(frame, y)
    unnamed = make_selector(1, 2).fit(X, y)
    for model, X_test in (named, frame), (named, X), (unnamed, frame):
        assert model.predict(X_test) == pytest.approx(unnamed.predict(X))
    with pytest.raises(ValueError, match="must have the columns"):
        named.predict(frame[["b", "a"]])


@pytest.mark.release
def test_forward_selection_leaks_unless_it_is_inside_the_folds():
    rng, errors = np.random.default_rng(1), []
    for _ in range(6):
        X, y = rng.normal(size=(20, 60)), rng.normal(size=20)
        model = make_selector(3, 4)
        X_selected = X[:, list(model.fit(X, y).features)]
        leaked = compute_cv_error(LINE, X_selected, y, 4)
        errors.append([leaked, compute_cv_error(model, X, y, 4)] / y.var())
    leaked, unbiased = np.mean(errors, axis=0)
    assert leaked < 0.7
    assert unbiased > 1


@pytest.mark.reference("published values")
def test_fit_counts():
    fits = []

    class CountingRidge(RidgeRegression):
        def fit(self, X, y):
            fits.append(len(y))
            return super().fit(X, y)

    forward_selection(
        CountingRidge(), *make_dataset(), 3, k_fold(24, 2), mean_squared_error
    )
    assert len(fits) == forward_selection_fits(4, 3, 2) == 18
    fits.clear()
    exhaustive_selection(
        CountingRidge(), *make_dataset(), 4, k_fold(24, 2), mean_squared_error
    )
    assert len(fits) == 2 * (2**4 - 1)
    assert forward_selection_fits(1, 1, 5) == 5
    # James et al. count the model with no features too.
    assert 1 + forward_selection_fits(20, 20, 1) == 211


class CorrelationFilter:
    """Keep the columns most correlated with y, then fit a model."""

    def __init__(self, model, feature_count):
        self.model, self.feature_count = model, feature_count

    def fit(self, X, y):
        scores = (y - y.mean()) @ X / X.std(axis=0)
        self.columns = np.argsort(-scores)[: self.feature_count]
        self.model.fit(X[:, self.columns], y)
        return self

    def predict(self, X):
        return self.model.predict(X[:, self.columns])


class NearestNeighbor:
    def fit(self, X, y):
        self.X, self.y = X, y
        return self

    def predict(self, X):
        return self.y[((X[:, None] - self.X) ** 2).sum(axis=2).argmin(axis=1)]


@pytest.mark.release
@pytest.mark.reference("published values")
def test_wrong_way_validation_of_hastie_et_al():
    rng, y, errors = np.random.default_rng(0), np.arange(50) % 2, []
    for _ in range(25):
        X, model = (
            rng.normal(size=(50, 5000)),
            CorrelationFilter(NearestNeighbor(), 100),
        )
        folds = list(stratified_folds(y, 5))
        unbiased = cross_validate(model, X, y, folds, error_rate)
        X_selected = X[:, model.fit(X, y).columns]
        errors.append(
            [
                cross_validate(
                    NearestNeighbor(), X_selected, y, folds, error_rate
                ),
                unbiased,
            ]
        )
    leaked, unbiased = np.mean(errors, axis=(0, 2))
    assert leaked == pytest.approx(0.03, abs=0.02)
    assert unbiased == pytest.approx(0.5, abs=0.05)


@pytest.mark.release
@pytest.mark.reference("published values")
def test_leak_in_scikit_learns_common_pitfalls():
    rng = np.random.RandomState(42)
    X, y = rng.standard_normal((200, 10_000)), rng.choice(2, 200)
    split = [train_test_split(np.arange(200), random_state=42)]
    boosted = GradientBoostingClassifier(random_state=1)
    X_selected = SelectKBest(k=25).fit_transform(X, y)
    combined = make_pipeline(SelectKBest(k=25), boosted)
    assert 1 - cross_validate(
        boosted, X_selected, y, split, error_rate
    ) == pytest.approx(0.76)
    assert 1 - cross_validate(
        combined, X, y, split, error_rate
    ) == pytest.approx(0.46)


@pytest.mark.release
def test_screening_inside_the_folds_has_50_percent_accuracy():
    y, model, errors = np.arange(60) % 2, LogisticRegression(), []
    folds = list(StratifiedKFold(5).split(y, y))
    for seed in range(30):
        X = np.random.default_rng(seed).normal(size=(60, 2000))
        X_selected = SelectKBest(k=20).fit_transform(X, y)
        combined = make_pipeline(SelectKBest(k=20), model)
        leaked = cross_validate(model, X_selected, y, folds, error_rate)
        errors.append(
            [leaked, cross_validate(combined, X, y, folds, error_rate)]
        )
    accuracy = 1 - np.mean(errors, axis=(0, 2))
    assert accuracy == pytest.approx([0.919, 0.506], abs=0.002)


def test_make_folds_must_be_a_function():
    with pytest.raises(TypeError, match="make_folds must be a function"):
        ForwardSelected(LINE, 1, k_fold(24, 3), mean_squared_error)
