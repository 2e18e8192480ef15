"""Least squares in closed form, and gradient-based optimizers."""

import math
from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from snippets.checks import (
    Array,
    as_array,
    as_dataset,
    as_integer,
    check_positive,
    check_range,
    check_same_length,
)

# The least singular value of X, with each column scaled to length 1.
COLLINEARITY_TOLERANCE = 1e-6
# A smaller relative change in the weights counts as rounding error.
WEIGHT_PRECISION = 1e-12
# Divergence is reported at this magnitude, before anything overflows.
DIVERGENCE_LIMIT = 1e100


def _check_independent_columns(X: Array) -> None:
    column_norms = np.linalg.norm(X, axis=0)  # (d,)
    unit_columns = X / np.where(column_norms > 0, column_norms, 1)
    rank = np.linalg.matrix_rank(unit_columns, tol=COLLINEARITY_TOLERANCE)
    if rank < X.shape[1]:
        raise ValueError(
            f"X must have {X.shape[1]} linearly independent columns, "
            f"got rank {rank}; center the features or drop some"
        )


def normal_equations(X: ArrayLike, y: ArrayLike) -> Array:
    """Return the least-squares weights, by solving XᵀXw = Xᵀy.

    Complexity: O(nd² + d³) time, O(nd) space, for n examples and d features.
    """
    X, y = as_dataset(X, y)  # (n, d) and (n,)
    _check_independent_columns(X)
    w = np.linalg.solve(X.T @ X, X.T @ y)  # (d,)
    return as_array(w, name="the solution")


def squared_error_gradient(w: Array, X: Array, y: Array) -> Array:
    """Return the gradient of a linear model's mean squared error at w.

    Complexity: O(nd) time, O(n + d) space, for n examples and d features.
    """
    n = len(X)
    if np.shape(y) != (n,):  # (n, 1) would broadcast to n × n residuals
        raise ValueError(f"y must have shape ({n},), got {np.shape(y)}")
    if np.ndim(w) != 1:
        raise ValueError(f"w must be 1-D, got shape {np.shape(w)}")
    residuals = y - X @ w  # (n,)
    gradient: Array = -2 / n * (X.T @ residuals)  # (d,)
    return gradient


class DescentResult(NamedTuple):
    weights: Array
    steps: int  # for early_stopping, the number of the best epoch


def _check_gradient_shape(g: Array, w: Array) -> None:
    if np.shape(g) != w.shape:
        raise ValueError(
            f"gradient must have the weights' shape {w.shape}, "
            f"got {np.shape(g)}"
        )


def _check_divergence(magnitude: float, learning_rate: float) -> None:
    if not magnitude < DIVERGENCE_LIMIT:  # NaN also fails this comparison
        raise ValueError(
            f"diverged: learning_rate must be lower, got {learning_rate}"
        )


def _compute_gradient_threshold(
    gradient: Callable[[Array], Array], w: Array, tolerance: float
) -> float:
    """Return `tolerance` times the initial gradient's largest magnitude.

    If w is already a minimum, that gradient is all rounding error and
    cannot shrink. So the threshold is at least the rounding error.
    """
    g = np.array(gradient(w))
    rounding_error = gradient(w * (1 + WEIGHT_PRECISION)) - g
    threshold = tolerance * np.abs(g).max()
    return float(max(threshold, np.abs(rounding_error).max()))


def gradient_descent(
    gradient: Callable[[Array], Array],
    initial_weights: ArrayLike,
    learning_rate: float,
    tolerance: float = 1e-8,
    max_steps: int = 100_000,
) -> DescentResult:
    """Minimize a loss by batch gradient descent, given its gradient function.

    Stops when the gradient has shrunk to `tolerance` times its initial
    magnitude. Raises ValueError on divergence, or after `max_steps`; then
    change `learning_rate`, or standardize the features.

    Complexity: one gradient and O(d) time per step, O(d) space, for d weights.
    """
    w = as_array(initial_weights, name="initial_weights")
    check_positive(learning_rate, "learning_rate")
    check_range(tolerance, "tolerance", 0, 1)
    max_steps = as_integer(max_steps, "max_steps")
    threshold = _compute_gradient_threshold(gradient, w, tolerance)
    for step_count in range(max_steps + 1):
        g = gradient(w)
        _check_gradient_shape(g, w)
        magnitude = np.abs(g).max()
        _check_divergence(magnitude, learning_rate)
        if magnitude <= threshold:
            return DescentResult(w, step_count)
        w = w - learning_rate * g
    raise ValueError(
        f"did not converge in max_steps={max_steps} with "
        f"learning_rate={learning_rate}"
    )


def sgd_epochs(
    gradient: Callable[[Array, Array, Array], Array],
    initial_weights: ArrayLike,
    X: ArrayLike,
    y: ArrayLike,
    learning_rates: Iterable[float],
    batch_size: int = 1,
    seed: int | None = None,
) -> Iterator[Array]:
    """Yield the weights after each epoch of mini-batch SGD.

    Runs one epoch for each of `learning_rates`. `gradient(w, X, y)` is
    called with one mini-batch at a time.

    Complexity: n / batch_size gradients and O(nd) time per epoch, O(nd)
    space, for n examples and d features.
    """
    w = as_array(initial_weights, name="initial_weights")
    X, y = as_dataset(X, y)
    batch_size = as_integer(batch_size, "batch_size", minimum=1)
    rng = np.random.default_rng(seed)
    for learning_rate in learning_rates:
        check_range(learning_rate, "learning_rates", 0)
        shuffled_indices = rng.permutation(len(X))
        for start in range(0, len(X), batch_size):
            batch_indices = shuffled_indices[start : start + batch_size]
            g = gradient(w, X[batch_indices], y[batch_indices])
            _check_gradient_shape(g, w)
            w = w - learning_rate * g
            _check_divergence(np.abs(w).max(), learning_rate)
        yield w


def early_stopping(
    epochs: Iterable[Array], loss: Callable[[Array], float], patience: int
) -> DescentResult:
    """Return the weights of the epoch with the lowest validation loss.

    `epochs` yields the weights after each epoch. Training stops when
    `patience` consecutive epochs have not lowered `loss(weights)`.

    Complexity: one call to `loss` per epoch, O(d) space, for d weights.
    """
    patience = as_integer(patience, "patience")
    best = None
    best_loss = math.inf
    epoch = 0
    for epoch, w in enumerate(epochs, start=1):
        current_loss = loss(w)
        if current_loss < best_loss:
            best = DescentResult(w.copy(), epoch)
            best_loss = current_loss
        elif best is not None and epoch - best.steps >= patience:
            break
    if best is None:
        raise ValueError(
            f"loss must be finite in some epoch, got 0 of {epoch}"
        )
    return best


def _make_optimizer_state(parameters: Sequence[Array]) -> list[Array]:
    """Return an array of zeros for each parameter array."""
    for w in parameters:
        if not isinstance(w, np.ndarray):
            raise TypeError(f"parameters must contain arrays, got {w!r:.40}")
    return [np.zeros_like(w) for w in parameters]


def _check_step(
    parameters: Sequence[Array],
    gradients: Sequence[Array],
    learning_rate: float,
) -> None:
    check_range(learning_rate, "learning_rate", 0)
    check_same_length(parameters=parameters, gradients=gradients)
    for w, g in zip(parameters, gradients):
        _check_gradient_shape(g, w)


class Momentum:
    """Gradient descent with momentum, which updates its arrays in place.

    Complexity: O(d) time per step, O(d) space, for d weights.
    """

    def __init__(self, parameters: Sequence[Array], beta: float = 0.9) -> None:
        check_range(beta, "beta", 0, 1)
        self.parameters = parameters
        self.beta = beta
        self.velocities = _make_optimizer_state(parameters)

    def step(self, gradients: Sequence[Array], learning_rate: float) -> None:
        _check_step(self.parameters, gradients, learning_rate)
        for w, g, u in zip(self.parameters, gradients, self.velocities):
            u[...] = self.beta * u + g
            w -= learning_rate * u


class Adam:
    """The Adam optimizer, which updates its arrays in place.

    Complexity: O(d) time per step, O(d) space, for d weights.
    """

    beta_1 = 0.9  # the decay rate of the first moment, m
    beta_2 = 0.999  # the decay rate of the second moment, v
    epsilon = 1e-8

    def __init__(self, parameters: Sequence[Array]) -> None:
        self.parameters = parameters
        self.step_count = 0
        self.first_moments = _make_optimizer_state(parameters)
        self.second_moments = _make_optimizer_state(parameters)

    def step(self, gradients: Sequence[Array], learning_rate: float) -> None:
        _check_step(self.parameters, gradients, learning_rate)
        self.step_count += 1
        for w, g, m, v in zip(
            self.parameters, gradients, self.first_moments, self.second_moments
        ):
            m[...] = self.beta_1 * m + (1 - self.beta_1) * g
            v[...] = self.beta_2 * v + (1 - self.beta_2) * g**2
            # Bias correction: both moving averages were initialized to zero.
            m_hat = m / (1 - self.beta_1**self.step_count)
            v_hat = v / (1 - self.beta_2**self.step_count)
            w -= learning_rate * m_hat / (np.sqrt(v_hat) + self.epsilon)
