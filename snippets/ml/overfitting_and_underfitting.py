"""Fit a model, measure its error, and diagnose underfitting or overfitting."""

import copy
from collections.abc import Iterable
from typing import NamedTuple, Protocol, Self, runtime_checkable

import numpy as np
from numpy.typing import ArrayLike

from snippets.checks import (
    Array,
    as_array,
    as_dataset,
    as_integer,
    as_list,
    check_range,
)
from snippets.ml.preprocessing import find_varying_columns

# Singular values below this fraction of the largest count as zero.
POLYNOMIAL_RANK_TOLERANCE = 1e-11


class PolynomialRegression:
    """A polynomial in one feature, fitted by least squares.

    Complexity: O(np²) time and O(np) space to fit p coefficients to n
    examples; O(p) time for each prediction.
    """

    def __init__(self, degree: int) -> None:
        self.degree = as_integer(degree, name="degree")

    def expand_features(self, X: Array) -> Array:
        """Return the columns 1, x, x², ..., of shape (n, degree + 1)."""
        if X.shape[1] != 1:
            raise ValueError(f"X must have 1 column, got {X.shape[1]}")
        # Without rescaling, the powers of x would be nearly collinear.
        x = (X - self.center) / self.scale
        return np.asarray(x ** np.arange(self.degree + 1))

    def fit(self, X: ArrayLike, y: ArrayLike) -> Self:
        X, y = as_dataset(X, y)
        self.center = X.mean()
        is_constant = not find_varying_columns(X)[0]
        self.scale = np.inf if is_constant else np.ptp(X) / 2
        self.weights, _, rank, _ = np.linalg.lstsq(
            self.expand_features(X), y, rcond=POLYNOMIAL_RANK_TOLERANCE
        )
        if rank <= self.degree:
            raise ValueError(
                f"degree must be less than {rank}, the numerical rank of "
                f"the powers of X, got {self.degree}"
            )
        return self

    def predict(self, X: ArrayLike) -> Array:
        X = as_array(X, ndim=2, name="X")
        return np.asarray(self.expand_features(X) @ self.weights)


def _check_prediction_shape(y: ArrayLike, predicted: ArrayLike) -> None:
    """Require one prediction for each of one or more targets."""
    if np.shape(predicted) != np.shape(y):
        raise ValueError(
            f"predicted must have the shape of y, {np.shape(y)}, "
            f"got {np.shape(predicted)}"
        )
    if not np.size(y):
        raise ValueError(f"y must not be empty, got shape {np.shape(y)}")


def mean_squared_error(y: ArrayLike, predicted: ArrayLike) -> float:
    """Return the mean of (y - predicted)², the usual loss for regression.

    Complexity: O(n) time and space, for n examples.
    """
    y = as_array(y, name="y")
    predicted = as_array(predicted, name="predicted")
    _check_prediction_shape(y, predicted)
    return float(np.mean((y - predicted) ** 2))


def error_rate[Label](y: Iterable[Label], predicted: Iterable[Label]) -> float:
    """Return the fraction of labels that are misclassified: 1 - accuracy.

    Complexity: O(n) time and space, for n examples.
    """
    labels = np.array(as_list(y, name="y"), dtype=object)
    predictions = np.array(as_list(predicted, name="predicted"), dtype=object)
    _check_prediction_shape(labels, predictions)
    return float(np.mean(labels != predictions))


class Model[Inputs = Array, Targets = Array](Protocol):
    """The interface of a supervised model, as in scikit-learn."""

    def fit(self, X: Inputs, y: Targets, /) -> object: ...

    def predict(self, X: Inputs, /) -> Targets: ...


@runtime_checkable
class _SklearnEstimator(Protocol):
    def __sklearn_clone__(self) -> Self: ...


def clone_and_fit[Inputs, Targets](
    model: Model[Inputs, Targets], X: Inputs, y: Targets
) -> Model[Inputs, Targets]:
    """Return a copy of the model fitted to X and y, leaving it unchanged.

    Complexity: the time and space of one copy and one fit.
    """
    clone: Model[Inputs, Targets]
    if isinstance(model, _SklearnEstimator):
        clone = model.__sklearn_clone__()  # discards any earlier fit
    else:
        clone = copy.deepcopy(model)
    clone.fit(X, y)
    return clone


class Diagnosis(NamedTuple):
    verdict: str
    advice: str


def diagnose(
    training_error: float,
    validation_error: float,
    irreducible_error: float | None = None,
    tolerance: float = 0.1,
) -> Diagnosis:
    """Diagnose underfitting or overfitting from a model's two errors.

    Lower must be better: pass 1 - accuracy, not accuracy. `tolerance` is
    the relative difference that is attributed to sampling variance.

    Complexity: O(1) time and space.
    """
    lower_bound = irreducible_error or 0
    check_range(training_error, name="training_error", minimum=0)
    check_range(validation_error, name="validation_error", minimum=0)
    check_range(lower_bound, name="irreducible_error", minimum=0)
    check_range(tolerance, name="tolerance", minimum=0)
    avoidable_bias = training_error - lower_bound
    generalization_gap = validation_error - training_error

    if validation_error < (1 - tolerance) * max(lower_bound, training_error):
        return Diagnosis("suspicious", "check the metric and the split")
    if validation_error <= (1 + tolerance) * lower_bound:
        return Diagnosis("near optimal", "stop, or collect new features")
    if generalization_gap >= 2 * avoidable_bias:
        return Diagnosis("overfitting", "regularize, simplify or add data")
    if irreducible_error is None:  # the training error may be bias or noise
        return Diagnosis("unclear", "estimate the irreducible error")
    if avoidable_bias >= 2 * generalization_gap:
        return Diagnosis("underfitting", "add features or model capacity")
    return Diagnosis("both", "lower the training error, then close the gap")
