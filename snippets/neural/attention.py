"""Scaled dot-product attention, with masks and multiple heads."""

from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray

from snippets.checks import Array, as_array, as_integer
from snippets.probability.log_space import softmax


class AttentionResult(NamedTuple):
    output: Array  # (..., query_count, d_v)
    weights: Array  # (..., query_count, key_count)


def _check_attention_shapes(Q: Array, K: Array, V: Array) -> None:
    if (
        min(Q.ndim, K.ndim, V.ndim) < 2
        or Q.shape[-1] != K.shape[-1]
        or K.shape[-2] != V.shape[-2]
    ):
        raise ValueError(
            "queries, keys and values must have shapes (..., m, d_k), "
            "(..., n, d_k) and (..., n, d_v), "
            f"got {Q.shape}, {K.shape} and {V.shape}"
        )


def _broadcast_mask(
    mask: ArrayLike, shape: tuple[int, ...]
) -> NDArray[np.bool_]:
    mask = np.asarray(mask)
    # An additive mask of 0 and -inf would be inverted if read as booleans.
    if mask.dtype != bool:
        raise TypeError(
            "mask must be boolean, with True for may attend, "
            f"got dtype {mask.dtype}"
        )
    try:
        return np.broadcast_to(mask, shape)
    except ValueError:
        raise ValueError(
            f"mask must broadcast to shape {shape}, got {mask.shape}"
        ) from None


def attention(
    queries: ArrayLike,
    keys: ArrayLike,
    values: ArrayLike,
    mask: ArrayLike | None = None,
) -> AttentionResult:
    """Return the output and weights of scaled dot-product attention.

    Rows are tokens, and leading axes are batch axes. True in `mask` means
    "may attend". A query whose keys are all masked gets an output of zeros.

    Complexity: O(n²d) time, O(n² + nd) space, for n tokens of dimension d.
    """
    Q = as_array(queries, name="queries")  # (..., query_count, d_k)
    K = as_array(keys, name="keys")  # (..., key_count, d_k)
    V = as_array(values, name="values")  # (..., key_count, d_v)
    _check_attention_shapes(Q, K, V)
    d_k = K.shape[-1]
    scores = Q @ K.mT / np.sqrt(d_k)  # .mT transposes the last two axes
    if mask is not None:
        may_attend = _broadcast_mask(mask, scores.shape)
        scores = np.where(may_attend, scores, -np.inf)
    weights = np.zeros_like(scores)  # (..., query_count, key_count)
    has_unmasked_key = scores.max(axis=-1) != -np.inf
    weights[has_unmasked_key] = softmax(scores[has_unmasked_key])
    return AttentionResult(weights @ V, weights)


def causal_mask(n: int) -> NDArray[np.bool_]:
    """Return the (n, n) mask in which token i may attend to tokens j <= i.

    Complexity: O(n²) time and space.
    """
    return np.tri(as_integer(n, name="n"), dtype=bool)


def multi_head_attention(
    x: ArrayLike,
    source: ArrayLike,
    projections: ArrayLike,
    head_count: int,
    mask: ArrayLike | None = None,
) -> AttentionResult:
    """Return multi-head attention from the rows of x to those of source.

    `projections` holds W_Q, W_K, W_V and W_O, each (d_model, d_model). For
    self-attention, pass the same matrix as `x` and `source`.

    Complexity: O(n²d + nd²) time, O(hn² + nd) space, for n tokens of
    dimension d and h heads.
    """
    x = as_array(x, ndim=2, name="x")
    source = as_array(source, ndim=2, name="source")
    W_Q, W_K, W_V, W_O = as_array(projections, ndim=3, name="projections")
    head_count = as_integer(head_count, name="head_count", minimum=1)
    d_model = W_Q.shape[1]
    if d_model % head_count:
        raise ValueError(
            f"head_count must divide d_model = {d_model}, got {head_count}"
        )

    def split_heads(matrix: Array) -> Array:  # (head_count, token_count, d_k)
        return np.stack(np.hsplit(matrix, head_count))

    Q = split_heads(x @ W_Q)
    K = split_heads(source @ W_K)
    V = split_heads(source @ W_V)
    head_outputs, weights = attention(Q, K, V, mask)
    concatenated = np.hstack(list(head_outputs))  # (query_count, d_model)
    return AttentionResult(concatenated @ W_O, weights)
