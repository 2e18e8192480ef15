"""Cross-validation, feature selection, grid search and k-means."""

from collections import deque
from functools import partial
from itertools import islice

import numpy as np
from sklearn.cluster import KMeans
from sklearn.feature_selection import SequentialFeatureSelector
from sklearn.linear_model import LinearRegression, Ridge, RidgeCV
from sklearn.model_selection import LeaveOneOut, cross_val_score

from snippets.ml.cross_validation import (
    cross_validate,
    grouped_folds,
    hold_out,
    k_fold,
    ridge_leave_one_out,
    stratified_folds,
    time_folds,
)
from snippets.ml.feature_selection import (
    ForwardSelected,
    exhaustive_selection,
    forward_selection,
    linear_forward_selection,
)
from snippets.ml.k_means import (
    k_means,
    k_means_plus_plus,
    lloyd_steps,
    mean_silhouette,
)
from snippets.ml.model_selection import GridSearch, grid_candidates
from snippets.ml.overfitting_and_underfitting import (
    error_rate,
    mean_squared_error,
)
from snippets.ml.regularization import RidgeRegression
from tools.benchmarks.harness import Comparison, ScalingCase

MSE = "neg_mean_squared_error"


def generate_dataset(n, d):
    rng = np.random.default_rng(0)
    X = rng.normal(size=(n, d))
    return X, X @ rng.normal(size=d) + rng.normal(size=n)


def generate_blobs(n, d=20, k=8):
    rng = np.random.default_rng(0)
    return rng.normal(size=(k, d))[np.arange(n) % k] + rng.normal(size=(n, d))


def generate_comparisons():
    X, y = generate_dataset(1000, 30)
    for name, model, penalty in [
        ("linear", LinearRegression(), 0),
        ("ridge", Ridge(1), 1),
    ]:
        yield Comparison(
            f"Leave-one-out, {name}, 1,000 × 30",
            partial(ridge_leave_one_out, X, y, penalty),
            "`cross_val_score`",
            partial(
                cross_val_score, model, X, y, cv=LeaveOneOut(), scoring=MSE
            ),
            lambda actual, expected: np.allclose(actual, -expected),
            target_speedup=2000,
        )
    yield Comparison(
        "Leave-one-out, ridge, 1,000 × 30",
        partial(ridge_leave_one_out, X, y, 1),
        "`RidgeCV`",
        partial(RidgeCV([1], store_cv_results=True).fit, X, y),
        lambda actual, expected: np.allclose(
            actual, expected.cv_results_[:, 0]
        ),
        target_speedup=2,
    )
    folds = list(k_fold(1000, 5))
    selector = SequentialFeatureSelector(
        LinearRegression(), n_features_to_select=10, scoring=MSE, cv=folds
    )
    yield Comparison(
        "Forward selection, linear, 10 features, 1,000 × 30, 5 folds",
        partial(linear_forward_selection, X, y, 10, folds),
        "`SequentialFeatureSelector`",
        partial(selector.fit, X, y),
        lambda actual, expected: (
            set(actual[-1].features) == set(expected.get_support(indices=True))
        ),
        target_speedup=100,
    )
    points = generate_blobs(10_000)
    initial_centroids = points[::1000][:8]
    yield Comparison(
        "k-means, 10,000 × 20, k = 8, fixed initialization",
        lambda: deque(lloyd_steps(points, initial_centroids), maxlen=1).pop(),
        "`KMeans`",
        partial(KMeans(8, init=initial_centroids, tol=0).fit, points),
        lambda actual, expected: np.array_equal(
            actual.labels, expected.labels_
        ),
    )
    yield Comparison(
        "k-means, 10,000 × 20, k = 8, best of 10 initializations",
        partial(k_means, points, 8),
        "`KMeans`",
        partial(KMeans(8, n_init=10, random_state=0).fit, points),
        lambda actual, expected: np.isclose(actual.inertia, expected.inertia_),
    )


def bind_dataset(call):
    return lambda n: partial(call, *generate_dataset(n, 4))


def bind_points(call):
    return lambda n: partial(call, generate_blobs(n))


def make_folds(X, y):
    return k_fold(len(y), 5)


def generate_scaling_cases():
    linear_regression = RidgeRegression(0)
    loss = mean_squared_error
    dataset_calls = {
        "hold_out": lambda X, y: hold_out(len(y)),
        "k_fold": lambda X, y: list(k_fold(len(y), 5)),
        "stratified_folds": lambda X, y: list(stratified_folds(y > 0, 5)),
        "grouped_folds": lambda X, y: list(grouped_folds(y // 0.1, 5)),
        "time_folds": lambda X, y: list(time_folds(len(y), 5)),
        "error_rate": lambda X, y: error_rate(y > 0, X[:, 0] > 0),
        "cross_validate": lambda X, y: cross_validate(
            linear_regression, X, y, make_folds(X, y), loss
        ),
        "ridge_leave_one_out": ridge_leave_one_out,
        "GridSearch": GridSearch(
            RidgeRegression, {"penalty": [0, 1]}, make_folds, loss
        ).fit,
        "exhaustive_selection": lambda X, y: exhaustive_selection(
            linear_regression, X, y, 4, make_folds(X, y), loss
        ),
        "forward_selection": lambda X, y: forward_selection(
            linear_regression, X, y, 4, make_folds(X, y), loss
        ),
        "ForwardSelected": ForwardSelected(
            linear_regression, 4, make_folds, loss
        ).fit,
        "linear_forward_selection": lambda X, y: linear_forward_selection(
            X, y, 4, make_folds(X, y)
        ),
    }
    for name, call in dataset_calls.items():
        yield ScalingCase(name, bind_dataset(call), 2000, 10, 10)
    rng = np.random.default_rng(0)
    point_calls = {
        "lloyd_steps": lambda x: list(islice(lloyd_steps(x, x[:8]), 2)),
        "k_means_plus_plus": lambda x: k_means_plus_plus(x, 8, rng),
        "k_means": lambda x: k_means(x, 8, restarts=3),
    }
    for name, call in point_calls.items():
        yield ScalingCase(name, bind_points(call), 1000, 10, 10)
    prepare_silhouette = bind_points(lambda x: mean_silhouette(x, x[:, 0] > 0))
    yield ScalingCase("mean_silhouette", prepare_silhouette, 100, 100, 10)
    yield ScalingCase(
        "grid_candidates",
        lambda n: partial(grid_candidates, {"a": range(n), "b": range(10)}),
        100,
        10,
        10,
    )
