"""Numerically stable arithmetic on log probabilities."""

import numpy as np
from numpy.typing import ArrayLike

from snippets.checks import Array


def log_sum_exp(values: ArrayLike) -> Array:
    """Return ln(sum(exp(values))) along the last axis, without overflow.

    A vector gives a scalar. An empty or all -inf vector gives -inf (ln 0).

    Complexity: O(n) time and space, for n values.
    """
    z = np.asarray(values, dtype=float)  # (..., n)
    maximum = z.max(axis=-1, initial=-np.inf)  # (...)
    if not (maximum < np.inf).all():
        raise ValueError(f"values must not be NaN or +inf, got {z.max()}")
    shift = np.where(maximum > -np.inf, maximum, 0)  # -inf - -inf is NaN
    total = np.exp(z - shift[..., None]).sum(axis=-1)
    with np.errstate(divide="ignore"):  # ln 0 = -inf is the correct result
        result: Array = shift + np.log(total)
    return result


def _check_row_maxima(maxima: Array) -> None:
    is_finite = np.isfinite(maxima)
    if not is_finite.all():
        raise ValueError(
            "values must have a finite maximum in each row, "
            f"got {maxima[~is_finite][0]}"
        )


def softmax(values: ArrayLike) -> Array:
    """Convert each row of logits to a probability distribution.

    A logit of -inf gets probability 0.

    Complexity: O(n) time and space, for n logits.
    """
    z = np.asarray(values, dtype=float)  # (..., class_count)
    maximum = z.max(axis=-1, keepdims=True, initial=-np.inf)  # (..., 1)
    _check_row_maxima(maximum)
    weights: Array = np.exp(z - maximum)  # at most 1, so none overflows
    weights /= weights.sum(axis=-1, keepdims=True)
    return weights


def log_softmax(values: ArrayLike) -> Array:
    """Return ln softmax(values), even where the softmax underflows.

    Complexity: O(n) time and space, for n logits.
    """
    z = np.asarray(values, dtype=float)  # (..., class_count)
    maximum = z.max(axis=-1, keepdims=True, initial=-np.inf)  # (..., 1)
    _check_row_maxima(maximum)
    shifted: Array = z - maximum
    shifted -= np.log(np.exp(shifted).sum(axis=-1, keepdims=True))
    return shifted


def sigmoid(values: ArrayLike) -> Array:
    """Return 1 / (1 + exp(-z)) for each logit z, without overflow.

    Complexity: O(n) time and space, for n logits.
    """
    z = np.asarray(values, dtype=float)
    numerator: Array = np.exp(np.minimum(z, 0))
    denominator: Array = 1 + np.exp(-np.abs(z))
    return numerator / denominator


def log_sigmoid(values: ArrayLike) -> Array:
    """Return ln sigmoid(z) for each z, even where the sigmoid underflows.

    Complexity: O(n) time and space, for n logits.
    """
    z: Array = np.asarray(values, dtype=float)
    return np.minimum(z, 0) - np.log1p(np.exp(-np.abs(z)))
