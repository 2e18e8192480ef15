"""Ridge regression, the lasso and feature standardization."""

import math
from typing import Self

import numpy as np
from numpy.typing import ArrayLike

from snippets.checks import (
    Array,
    as_array,
    as_dataset,
    as_feature_matrix,
    as_integer,
    check_range,
    get_column_names,
)
from snippets.ml.overfitting_and_underfitting import Model, clone_and_fit
from snippets.ml.preprocessing import center_columns, find_varying_columns

# Singular values below this fraction of the largest count as zero.
SINGULAR_VALUE_CUTOFF = 1e-12
# A column with a smaller relative norm could be lost to that cutoff.
MINIMUM_COLUMN_NORM_RATIO = 1e-10
# The largest change in the fit at convergence, relative to the scale of y.
LASSO_TOLERANCE = 1e-10


def ridge_weights(X: Array, y: Array, penalty: float) -> Array:
    """Return the ridge weights, solving (XᵀX + λI)w = Xᵀy for centered data.

    Complexity: O(nd² + d³) time, O(d²) space, for n examples and d features.
    """
    check_range(penalty, "penalty", 0)
    identity = np.eye(X.shape[1])  # (d, d)
    return np.asarray(np.linalg.solve(X.T @ X + penalty * identity, X.T @ y))


def _solve_minimum_norm(X: Array, y: Array) -> Array:
    """Return the limit of ridge as λ approaches 0, even if XᵀX is singular."""
    norms = np.linalg.norm(X, axis=0)  # (d,)
    norms = norms[norms > 0]
    if (norms < MINIMUM_COLUMN_NORM_RATIO * norms.max(initial=0)).any():
        raise ValueError(
            "X must have columns of comparable scale, got norms from "
            f"{norms.min():.3g} to {norms.max():.3g}; standardize them"
        )
    return np.asarray(np.linalg.lstsq(X, y, rcond=SINGULAR_VALUE_CUTOFF)[0])


class RidgeRegression:
    """Linear regression that minimizes ‖y - Xw - b‖² + penalty * ‖w‖².

    Complexity: O(nd² + d³) time and O(nd + d²) space to fit n examples with
    d features; O(d) time per prediction.
    """

    def __init__(self, penalty: float = 1.0) -> None:
        if penalty != math.inf:
            check_range(penalty, "penalty", 0)
        self.penalty = penalty

    def fit(self, X: ArrayLike, y: ArrayLike) -> Self:
        features, y = as_dataset(X, y)  # (n, d) and (n,)
        self.columns = get_column_names(X)
        # Centering removes the intercept, so that it is not penalized.
        X_centered = center_columns(features)
        y_centered = y - y.mean()
        if self.penalty == math.inf:
            self.weights = np.zeros(features.shape[1])
        elif self.penalty == 0:
            self.weights = _solve_minimum_norm(X_centered, y_centered)
        else:
            self.weights = ridge_weights(X_centered, y_centered, self.penalty)
        self.intercept = float(y.mean() - features.mean(axis=0) @ self.weights)
        return self

    def predict(self, X: ArrayLike) -> Array:
        X = as_feature_matrix(X, self.columns)
        predictions: Array = X @ self.weights + self.intercept
        return predictions


def ridge_path(X: ArrayLike, y: ArrayLike, penalties: ArrayLike) -> Array:
    """Return ridge's regularization path, one row of weights per penalty.

    Complexity: O(nd² + d³) time per penalty, O(nd + d²) working space, for
    n examples and d features.
    """
    path = []
    for penalty in as_array(penalties, name="penalties").flat:
        model = RidgeRegression(penalty).fit(X, y)
        path.append(model.weights)
    return np.array(path)  # (penalty_count, d)


def soft_threshold(z: float, t: float) -> float:
    """Return sign(z) * max(|z| - t, 0), which shrinks z towards zero by t.

    Complexity: O(1) time and space.
    """
    return float(np.sign(z) * max(abs(z) - t, 0))


def lasso_weights(
    X: ArrayLike, y: ArrayLike, penalty: float, max_iterations: int = 10_000
) -> Array:
    """Return the w that minimizes ‖y - Xw - b‖² + penalty * ‖w‖₁.

    Uses coordinate descent, in which an iteration updates each weight
    once. The intercept b is not penalized.

    Complexity: O(nd) time per iteration, O(nd) space, for n examples and
    d features.
    """
    X, y = as_dataset(X, y)
    check_range(penalty, "penalty", 0)
    max_iterations = as_integer(max_iterations, "max_iterations", minimum=1)
    X = center_columns(X)  # (n, d)
    column_norms = np.linalg.norm(X, axis=0)  # (d,)
    w = np.zeros(X.shape[1])  # (d,)
    residual = y - y.mean()  # (n,); the invariant is residual = y - Xw - b
    for _ in range(max_iterations):
        previous_w = w.copy()
        for j in np.flatnonzero(column_norms):  # a constant feature keeps 0
            x_j = X[:, j]
            r = residual + w[j] * x_j  # the partial residual, without x_j
            w[j] = soft_threshold(x_j @ r, penalty / 2) / (x_j @ x_j)
            residual = r - w[j] * x_j
        changes = abs(w - previous_w) * column_norms  # in the units of y
        if (changes <= LASSO_TOLERANCE * y.std()).all():
            return w + 0.0  # converts -0.0 to 0.0
    raise ValueError(
        f"did not converge in max_iterations={max_iterations} with "
        f"penalty={penalty}; increase either"
    )


class Standardized[Targets]:
    """A wrapper that standardizes the features before a model receives them.

    Each feature's mean and standard deviation come from the training set
    alone, which prevents data leakage.

    Complexity: O(nd) time and space for n examples and d features, plus the
    cost of the wrapped model.
    """

    def __init__(self, model: Model[Array, Targets]) -> None:
        self.model = model

    def z_scores(self, X: ArrayLike) -> Array:
        X = as_feature_matrix(X, self.columns)
        return np.asarray((X - self.mean) / self.scale)

    def fit(self, X: ArrayLike, y: Targets) -> Self:
        features = as_array(X, ndim=2, name="X")  # (n, d)
        self.columns = get_column_names(X)
        self.mean = features.mean(axis=0)  # (d,)
        # An infinite scale maps a constant feature to 0.
        is_varying = find_varying_columns(features)
        self.scale = np.where(is_varying, features.std(axis=0), np.inf)
        self.fitted = clone_and_fit(self.model, self.z_scores(X), y)
        return self

    def predict(self, X: ArrayLike) -> Targets:
        return self.fitted.predict(self.z_scores(X))
