"""Estimate the bias-variance decomposition by refitting on many samples."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from snippets.checks import Array, as_array, as_integer, check_range
from snippets.ml.overfitting_and_underfitting import Model, clone_and_fit


def bias_and_variance(
    predictions: ArrayLike, truth: ArrayLike
) -> tuple[float, float]:
    """Return the squared bias and the variance, averaged over test inputs.

    predictions[r] comes from training set r, and has the shape of `truth`,
    the noise-free targets.

    Complexity: O(Rm) time and space, for R training sets and m test inputs.
    """
    predictions = as_array(predictions, name="predictions")
    truth = as_array(truth, name="truth")
    if not truth.size:
        raise ValueError(f"truth must not be empty, got shape {truth.shape}")
    if (
        predictions.shape[1:] != truth.shape
        or predictions.size < 2 * truth.size
    ):
        raise ValueError(
            f"predictions must hold at least 2 entries of shape {truth.shape},"
            f" got shape {predictions.shape}"
        )
    mean_prediction = predictions.mean(axis=0)
    bias_squared = np.mean((mean_prediction - truth) ** 2)
    variance = np.mean((predictions - mean_prediction) ** 2)
    return float(bias_squared), float(variance)


def repeated_predictions[Inputs](
    model: Model[Inputs, Array],
    sample_dataset: Callable[[np.random.Generator], tuple[Inputs, Array]],
    X_test: Inputs,
    repeats: int = 200,
    seed: int | np.random.Generator | None = 0,
) -> Array:
    """Refit a model on many sampled training sets, and stack its predictions.

    `sample_dataset(rng)` returns one training set, as (X, y).

    Complexity: R = repeats fits, and O(Rm) space for m test inputs.
    """
    rng = np.random.default_rng(seed)
    predictions = []
    for _ in range(as_integer(repeats, name="repeats", minimum=1)):
        X, y = sample_dataset(rng)
        fitted = clone_and_fit(model, X, y)
        predictions.append(fitted.predict(X_test))
    return np.array(predictions, dtype=float)  # (repeats, m)


class ErrorDecomposition(NamedTuple):
    bias_squared: float
    variance: float
    noise: float
    error: float  # measured independently of the three terms


def decompose_error[Inputs](
    model: Model[Inputs, Array],
    true_function: Callable[[Inputs], Array],
    sample_inputs: Callable[[np.random.Generator], Inputs],
    X_test: Inputs,
    noise_sd: float,
    repeats: int = 200,
    seed: int | None = 0,
) -> ErrorDecomposition:
    """Estimate squared bias, variance and noise by Monte Carlo simulation.

    Each training set has the inputs X = sample_inputs(rng), and the targets
    true_function(X) plus Gaussian noise of standard deviation `noise_sd`.

    Complexity: R = repeats fits, and O(Rm) space for m test inputs.
    """
    check_range(noise_sd, name="noise_sd", minimum=0)
    repeats = as_integer(repeats, name="repeats", minimum=2)

    def sample_dataset(rng: np.random.Generator) -> tuple[Inputs, Array]:
        X = sample_inputs(rng)
        return X, rng.normal(true_function(X), noise_sd)

    rng = np.random.default_rng(seed)
    truth = as_array(true_function(X_test), name="true_function(X_test)")
    predictions = repeated_predictions(
        model, sample_dataset, X_test, repeats, rng
    )
    bias_squared, variance = bias_and_variance(predictions, truth)
    # The sampling variance of the mean prediction inflates the squared bias.
    correction = min(variance / (repeats - 1), bias_squared)
    y_test = rng.normal(truth, noise_sd, predictions.shape)  # new noise
    return ErrorDecomposition(
        bias_squared=bias_squared - correction,
        variance=variance + correction,
        noise=float(np.mean((y_test - truth) ** 2)),
        error=float(np.mean((y_test - predictions) ** 2)),
    )
