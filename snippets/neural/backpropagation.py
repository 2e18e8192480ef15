"""Backpropagation: by hand, then by reverse-mode automatic differentiation."""

from collections.abc import Callable
from graphlib import TopologicalSorter
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray

from snippets.checks import Array, as_integer, check_positive
from snippets.ml.gradient_descent import Adam
from snippets.probability.log_space import log_softmax


def one_hot(ids: ArrayLike, class_count: int) -> NDArray[np.bool_]:
    """Return a one-hot vector of length `class_count` for each id.

    Complexity: O(nk) time and space, for n ids and k classes.
    """
    ids = np.asarray(ids)
    vectors: NDArray[np.bool_] = ids[..., None] == np.arange(class_count)
    is_valid = vectors.any(axis=-1)
    if not is_valid.all():
        raise ValueError(
            f"ids must be integers from 0 to {class_count - 1}, "
            f"got {ids[~is_valid][0]}"
        )
    return vectors


def softmax_loss(z: Array, targets: ArrayLike) -> tuple[float, Array]:
    """Return the mean cross-entropy of the logits z, and its gradient.

    `z` has shape (..., class_count); `targets` has a class id for each row.

    Complexity: O(nk) time and space, for n examples and k classes.
    """
    if np.shape(targets) != z.shape[:-1]:
        raise ValueError(
            f"targets must have shape {z.shape[:-1]}, got {np.shape(targets)}"
        )
    log_p = log_softmax(z)
    y = one_hot(targets, z.shape[-1])
    losses = -log_p[y]  # (n,)
    d_z = (np.exp(log_p) - y) / len(losses)
    return float(losses.mean()), d_z


def two_layer_gradients(
    X: Array, targets: ArrayLike, W1: Array, b: Array, W2: Array
) -> tuple[float, list[Array]]:
    """Return a two-layer network's loss, and its gradients for W1, b and W2.

    Complexity: O(nh(d + k)) time, O(nh + nk + hd + hk) space, for n
    examples, d features, h hidden units and k classes.
    """
    # Forward pass
    a = X @ W1 + b  # (n, hidden_size)
    h = np.maximum(a, 0)
    z = h @ W2  # (n, class_count)
    loss, d_z = softmax_loss(z, targets)

    # Backward pass: each gradient has the shape of its variable.
    d_W2 = h.T @ d_z
    d_h = d_z @ W2.T
    d_a = d_h * (a > 0)
    d_b = d_a.sum(axis=0)
    d_W1 = X.T @ d_a
    return loss, [d_W1, d_b, d_W2]


class Edge(NamedTuple):
    """An edge of the computation graph, from an input to a result."""

    source: Tensor
    # Maps the gradient of the result to its contribution to the source's.
    backward: Callable[[Array], Array]


class Tensor:
    """An array that records its inputs, as a node of a computation graph.

    `+` and `*` also accept a constant. In each backward function, `g` is
    the upstream gradient: that of the loss with respect to the result.

    Complexity: an operation's backward function has the same time
    complexity as the operation.
    """

    __array_ufunc__ = None  # makes `array * tensor` call __rmul__

    def __init__(self, value: ArrayLike, *edges: Edge) -> None:
        self.value = np.asarray(value, dtype=float)
        self.edges = edges

    def __add__(self, other: Tensor | float) -> Tensor:
        other = _as_tensor(other)
        return Tensor(
            self.value + other.value,
            Edge(self, lambda g: g),
            Edge(other, lambda g: g),
        )

    def __mul__(self, other: Tensor | float) -> Tensor:
        other = _as_tensor(other)
        return Tensor(
            self.value * other.value,
            Edge(self, lambda g: g * other.value),
            Edge(other, lambda g: g * self.value),
        )

    def __matmul__(self, other: Tensor) -> Tensor:
        other = _as_tensor(other)
        if self.value.ndim == 1 or other.value.ndim == 1:
            return _multiply_as_matrices(self, other)
        return Tensor(
            self.value @ other.value,
            Edge(self, lambda g: g @ other.value.mT),
            Edge(other, lambda g: self.value.mT @ g),
        )

    __radd__ = __add__
    __rmul__ = __mul__


def _as_tensor(operand: Tensor | float) -> Tensor:
    return operand if isinstance(operand, Tensor) else Tensor(operand)


def _reshape_tensor(x: Tensor, shape: tuple[int, ...]) -> Tensor:
    edge = Edge(x, lambda g: g.reshape(x.value.shape))
    return Tensor(x.value.reshape(shape), edge)


def _multiply_as_matrices(left: Tensor, right: Tensor) -> Tensor:
    """Treat a vector as a row on the left, or as a column on the right."""
    result_shape = (left.value @ right.value).shape
    if left.value.ndim == 1:
        left = _reshape_tensor(left, (1, len(left.value)))
    if right.value.ndim == 1:
        right = _reshape_tensor(right, (len(right.value), 1))
    return _reshape_tensor(left @ right, result_shape)


def unbroadcast_gradient(gradient: Array, shape: tuple[int, ...]) -> Array:
    """Sum a gradient over the axes along which an input was broadcast.

    Complexity: O(n) time and space, for a gradient with n elements.
    """
    if gradient.shape == shape:
        return gradient
    padded_shape = (1,) * (gradient.ndim - len(shape)) + shape
    broadcast_axes = tuple(
        axis
        for axis, length in enumerate(padded_shape)
        if length != gradient.shape[axis]
    )
    return gradient.sum(axis=broadcast_axes).reshape(shape)


def _sort_topologically(output: Tensor) -> list[Tensor]:
    """Return the nodes of a computation graph, each after its inputs."""
    inputs: dict[Tensor, list[Tensor]] = {}
    stack = [output]
    while stack:
        node = stack.pop()
        if node not in inputs:
            inputs[node] = [edge.source for edge in node.edges]
            stack.extend(inputs[node])
    return list(TopologicalSorter(inputs).static_order())


def backpropagate(loss: Tensor, parameters: list[Tensor]) -> list[Array]:
    """Return the gradient of `loss` with respect to each parameter.

    If `loss` is not a scalar, this differentiates the sum of its elements.

    Complexity: a constant multiple of the forward pass's time and space.
    """
    gradients = {loss: np.ones_like(loss.value)}
    for node in reversed(_sort_topologically(loss)):
        for source, backward in node.edges:
            gradient = backward(gradients[node])
            gradient = unbroadcast_gradient(gradient, source.value.shape)
            if source in gradients:  # the chain rule sums over all uses
                gradient = gradients[source] + gradient
            gradients[source] = gradient
    return [gradients.get(w, np.zeros_like(w.value)) for w in parameters]


def relu(x: Tensor) -> Tensor:
    """Return max(0, x) elementwise, with a derivative of 0 at x = 0.

    Complexity: O(n) time and space, for n elements.
    """
    edge = Edge(x, lambda g: g * (x.value > 0))
    return Tensor(np.maximum(x.value, 0), edge)


def softmax_cross_entropy(z: Tensor, targets: ArrayLike) -> Tensor:
    """Return the mean cross-entropy of the logits z, as a scalar Tensor.

    Complexity: O(nk) time and space, for n examples and k classes.
    """
    loss, d_z = softmax_loss(z.value, targets)
    return Tensor(loss, Edge(z, lambda g: g * d_z))


def random_weights(rng: np.random.Generator, *shape: int) -> Tensor:
    """Return normal weights of variance 1 / fan_in (LeCun initialization).

    The outputs of `x @ weights` then have about the variance of its inputs.

    Complexity: O(n) time and space, for n weights.
    """
    fan_in = shape[0]
    return Tensor(rng.normal(size=shape) / np.sqrt(fan_in))


def train_network(
    compute_loss: Callable[[], Tensor],
    parameters: list[Tensor],
    steps: int,
    learning_rate: float,
) -> list[float]:
    """Update `parameters` in place with Adam, and return each step's loss.

    The learning rate decays linearly from `learning_rate` towards 0.

    Complexity: one forward pass and one backward pass for each step.
    """
    steps = as_integer(steps, name="steps")
    check_positive(learning_rate, name="learning_rate")
    optimizer = Adam([parameter.value for parameter in parameters])
    losses = []
    for step in range(steps):
        loss = compute_loss()
        gradients = backpropagate(loss, parameters)
        optimizer.step(gradients, learning_rate * (1 - step / steps))
        losses.append(loss.value.item())
    return losses


def dropout_mask(
    shape: tuple[int, ...], p: float, rng: np.random.Generator
) -> Array:
    """Return an inverted dropout mask: 0 with probability p, else 1/(1 - p).

    Complexity: O(n) time and space, for n elements.
    """
    if not 0 <= p < 1:
        raise ValueError(f"p must be a probability in [0, 1), got {p}")
    is_kept = rng.random(shape) >= p
    return is_kept / (1 - p)
