"""Regression models, regularization and the bias-variance decomposition."""

from functools import partial

import numpy as np
from sklearn import linear_model, tree

from snippets.ml.bias_variance import (
    bias_and_variance,
    decompose_error,
    repeated_predictions,
)
from snippets.ml.cross_validation import k_fold
from snippets.ml.decision_trees import (
    Bagging,
    RegressionTree,
    best_split,
    grow_tree,
    prune_tree,
    tree_rules,
)
from snippets.ml.learning_curves import learning_curve
from snippets.ml.overfitting_and_underfitting import (
    PolynomialRegression,
    clone_and_fit,
    mean_squared_error,
)
from snippets.ml.regularization import (
    RidgeRegression,
    Standardized,
    lasso_weights,
    ridge_path,
)
from tools.benchmarks.harness import Comparison, ScalingCase


def generate_dataset(n, d=10):
    rng = np.random.default_rng(0)
    # Rounded, so that scikit-learn's float32 trees see the same values.
    X = rng.normal(size=(n, d)).round(4)
    return X, rng.normal(np.sin(X).sum(axis=1))


def fit_and_predict(model, X, y):
    return clone_and_fit(model, X, y).predict(X)


def generate_comparisons():
    X, y = generate_dataset(10_000)
    for name, snippet_model, baseline_model in [
        *(
            (
                f"Regression tree, {depth_label}",
                RegressionTree(depth),
                tree.DecisionTreeRegressor(max_depth=depth, random_state=0),
            )
            for depth_label, depth in [
                ("depth 4", 4),
                ("depth 8", 8),
                ("unpruned", None),
            ]
        ),
        ("Ridge", RidgeRegression(1), linear_model.Ridge(1)),
    ]:
        yield Comparison(
            f"{name}, 10,000 × 10",
            partial(fit_and_predict, snippet_model, X, y),
            "scikit-learn",
            partial(fit_and_predict, baseline_model, X, y),
            np.allclose,
        )
    lasso = linear_model.Lasso(200 / (2 * len(y)), tol=1e-10)
    yield Comparison(
        "Lasso, 10,000 × 10",
        partial(lasso_weights, X, y, 200),
        "scikit-learn",
        lambda: lasso.fit(X, y).coef_,
        np.allclose,
    )


def generate_scaling_cases():
    def bind_dataset(function, d=10):
        return lambda n: partial(function, *generate_dataset(n, d))

    def prepare_tree_rules(n):
        return partial(tree_rules, RegressionTree().fit(*generate_dataset(n)))

    linear_regression, (X, y) = (
        PolynomialRegression(1),
        generate_dataset(50, 1),
    )
    for name, model, d, time_ratio in [
        ("PolynomialRegression", PolynomialRegression(5), 1, 10),
        ("RidgeRegression", RidgeRegression(), 10, 10),
        ("Standardized", Standardized(RidgeRegression()), 10, 10),
        ("RegressionTree", RegressionTree(5), 10, 13),
        ("Bagging", Bagging(RegressionTree(3), 3), 10, 13),
    ]:
        prepare_call = bind_dataset(partial(fit_and_predict, model), d)
        yield ScalingCase(name, prepare_call, 2000, time_ratio, 10)
    for function, options, time_ratio in [
        (best_split, {}, 13),
        (ridge_path, {"penalties": [0, 1, 10]}, 10),
        (lasso_weights, {"penalty": 10}, 10),
    ]:
        prepare_call = bind_dataset(partial(function, **options))
        yield ScalingCase(
            function.__name__, prepare_call, 2000, time_ratio, 10
        )
    yield ScalingCase(
        "prune_tree",
        lambda n: partial(prune_tree, grow_tree(*generate_dataset(n)), 1),
        200,
        10,
        10,
    )
    yield ScalingCase("tree_rules", prepare_tree_rules, 200, 16, 16)
    for function, make_arguments, input_size in [
        (mean_squared_error, lambda n: (np.ones(n), np.zeros(n)), 10_000),
        (bias_and_variance, lambda n: generate_dataset(n, 50)[:1] + (y,), 200),
        (
            repeated_predictions,
            lambda n: (linear_regression, lambda _: (X, y), X, n),
            20,
        ),
        (
            decompose_error,
            lambda n: (linear_regression, np.ravel, lambda _: X, X, 0.3, n),
            20,
        ),
        (
            learning_curve,
            lambda n: (
                linear_regression,
                *generate_dataset(n, 1),
                [n // 2],
                list(k_fold(n, 5)),
                mean_squared_error,
            ),
            2000,
        ),
    ]:
        yield ScalingCase(
            function.__name__,
            lambda n, f=function, make=make_arguments: partial(f, *make(n)),
            input_size,
            10,
            10,
        )
