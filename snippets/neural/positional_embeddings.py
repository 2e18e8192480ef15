"""Sinusoidal, rotary and learned positional embeddings."""

from typing import Self

import numpy as np
from numpy.typing import ArrayLike

from snippets.checks import Array, as_array, as_integer
from snippets.neural.backpropagation import Tensor, train_network
from snippets.neural.tensor_operations import (
    compute_mean_square,
    embed,
    row_softmax,
    transposed,
)


def sinusoidal_positions(length: int, width: int) -> Array:
    """Return the sinusoidal positional encodings, of shape (length, width).

    `width` is the model dimension. Even columns are sines, and odd columns
    are cosines.

    Complexity: O(nd) time and space, for n positions of dimension d.
    """
    length = as_integer(length, name="length")
    d = as_integer(width, name="width", minimum=1)
    t = np.arange(length)[:, None]  # (length, 1)
    i, is_cosine = divmod(np.arange(d), 2)  # each (d,)
    angles = t / 10000 ** (2 * i / d)  # (length, d)
    return np.where(is_cosine, np.cos(angles), np.sin(angles))


def rotate_by_position(vectors: ArrayLike) -> Array:
    """Apply rotary position embedding (RoPE) to queries or keys.

    `vectors` is (..., token_count, d), and row t is at position t. Adjacent
    columns are paired, so d must be even.

    Complexity: O(nd) time and space, for n tokens of dimension d.
    """
    x = as_array(vectors, name="vectors")
    if x.ndim < 2 or x.shape[-1] % 2:
        raise ValueError(
            "vectors must have shape (..., token_count, d) with d even, "
            f"got {x.shape}"
        )
    token_count, d = x.shape[-2:]
    table = sinusoidal_positions(token_count, d)
    sin = table[:, ::2]  # (token_count, d / 2)
    cos = table[:, 1::2]
    even = x[..., ::2]
    odd = x[..., 1::2]
    rotated = np.empty_like(x)
    rotated[..., ::2] = even * cos - odd * sin
    rotated[..., 1::2] = even * sin + odd * cos
    return rotated


class LearnedPositions:
    """One attention head with a learned table of positional embeddings.

    X and y have shape (sequence_count, token_count, d_model), where
    token_count is at most `length`.

    Complexity: O(n²d + nd²) time for each sequence and training step, for n
    tokens of dimension d.
    """

    def __init__(
        self, length: int, d_model: int, seed: int | None = 0
    ) -> None:
        length = as_integer(length, name="length", minimum=1)
        d_model = as_integer(d_model, name="d_model", minimum=1)
        rng = np.random.default_rng(seed)
        scale = d_model**-0.5
        self.table = rng.normal(0, scale, (length, d_model))
        self.P = Tensor(self.table)  # shares its memory with `table`
        self.W_Q = Tensor(rng.normal(0, scale, (d_model, d_model)))
        self.W_K = Tensor(rng.normal(0, scale, (d_model, d_model)))
        self.parameters = [self.P, self.W_Q, self.W_K]

    def weights(self, x: Tensor) -> Tensor:
        """Return the attention weights of each sequence."""
        _, token_count, d_model = x.value.shape
        if token_count > len(self.table):
            raise ValueError(
                f"X must have at most {len(self.table)} tokens in a "
                f"sequence, got {token_count}"
            )
        z = x + embed(range(token_count), self.P)
        Q = z @ self.W_Q
        K = z @ self.W_K
        return row_softmax(Q @ transposed(K) * d_model**-0.5)

    def predict(self, X: ArrayLike) -> Array:
        """Return the head's output, with the rows of X as its values."""
        x = Tensor(as_array(X, ndim=3, name="X"))
        return (self.weights(x) @ x).value

    def fit(
        self,
        X: ArrayLike,
        y: ArrayLike,
        steps: int = 200,
        learning_rate: float = 0.05,
    ) -> Self:
        """Minimize the mean squared error; raise ValueError if it rises."""
        X = as_array(X, ndim=3, name="X")
        y = as_array(y, name="y")
        if y.shape != X.shape:
            raise ValueError(f"y must have shape {X.shape}, got {y.shape}")
        x = Tensor(X)

        def compute_loss() -> Tensor:
            predictions = self.weights(x) @ x
            return compute_mean_square(predictions + Tensor(-y))

        initial_loss = compute_loss().value
        train_network(compute_loss, self.parameters, steps, learning_rate)
        if compute_loss().value > initial_loss:
            raise ValueError(
                "learning_rate must be small enough for the loss to "
                f"decrease, got {learning_rate}"
            )
        return self
