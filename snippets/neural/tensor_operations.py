"""Differentiable operations that the sequence models share."""

import numpy as np
from numpy.typing import ArrayLike

from snippets.checks import Array
from snippets.neural.backpropagation import Edge, Tensor, one_hot
from snippets.probability.log_space import log_softmax


def embed(ids: ArrayLike, table: Tensor) -> Tensor:
    """Return the row of an embedding table for each id.

    The lookup is a product with one-hot vectors, which supplies its gradient.

    Complexity: O(nVd) time, O(nV + nd) space, for n ids and a (V, d) table.
    """
    return Tensor(one_hot(ids, len(table.value))) @ table


def transposed(x: Tensor) -> Tensor:
    """Return a Tensor with its last two axes swapped.

    Complexity: O(1) time and space, since the result is a view.
    """
    return Tensor(x.value.mT, Edge(x, lambda g: g.mT))


def row_softmax(z: Tensor) -> Tensor:
    """Return the softmax of a Tensor along its last axis.

    Complexity: O(n) time and space, for n elements.
    """
    p = np.exp(log_softmax(z.value))

    def backward(g: Array) -> Array:
        # The Jacobian of each row is diag(p) - outer(p, p).
        weighted_mean: Array = np.vecdot(g, p)[..., None]
        return p * (g - weighted_mean)

    return Tensor(p, Edge(z, backward))


def apply_tanh(x: Tensor) -> Tensor:
    """Return the hyperbolic tangent of each element of a Tensor.

    Complexity: O(n) time and space, for n elements.
    """
    y = np.tanh(x.value)
    return Tensor(y, Edge(x, lambda g: g * (1 - y**2)))


def stack_states(states: list[Tensor]) -> Tensor:
    """Stack T states of shape (batch_size, d) into (batch_size, T, d).

    Complexity: O(n) time and space, for n elements in total.
    """

    def make_edge(t: int) -> Edge:
        return Edge(states[t], lambda g: g[:, t])

    stacked = np.stack([state.value for state in states], axis=1)
    return Tensor(stacked, *map(make_edge, range(len(states))))


def compute_mean_square(x: Tensor) -> Tensor:
    """Return the mean of a Tensor's squared elements, as a scalar Tensor.

    Complexity: O(n) time and space, for n elements.
    """
    edge = Edge(x, lambda g: g * 2 * x.value / x.value.size)
    return Tensor(np.mean(x.value**2), edge)
