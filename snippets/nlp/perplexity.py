"""Evaluate a language model by its per-token cross-entropy on a text."""

import math
from collections.abc import Iterable

import numpy as np
from numpy.typing import ArrayLike

from snippets.checks import as_numbers
from snippets.probability.entropy import surprisal
from snippets.probability.log_space import log_softmax


def cross_entropy_per_token(probabilities: Iterable[float]) -> float:
    """Return the mean of -ln p over the tokens' probabilities, in nats.

    The result is infinite if any probability is 0.

    Complexity: O(N) time and space, for N tokens.
    """
    probabilities = as_numbers(probabilities, name="probabilities")
    if not probabilities:
        raise ValueError("probabilities must not be empty, got []")
    total = sum(surprisal(p, base=math.e) for p in probabilities)
    return total / len(probabilities)


def perplexity(probabilities: Iterable[float]) -> float:
    """Return exp(cross-entropy), given each observed token's probability.

    Complexity: O(N) time and space, for N tokens.
    """
    return math.exp(cross_entropy_per_token(probabilities))


def perplexity_from_logits(
    logits: ArrayLike, targets: ArrayLike, padding: int | None = None
) -> float:
    """Return the perplexity of target token ids, given a model's logits.

    Targets that equal `padding` are ignored.

    Complexity: O(NV) time and space, for N tokens and vocabulary size V.
    """
    z = np.asarray(logits, dtype=float)  # (..., V)
    ids = np.asarray(targets)  # (...)
    if z.shape[:-1] != ids.shape:
        raise ValueError(
            f"targets must have shape {z.shape[:-1]}, one for each row of "
            f"logits, got {ids.shape}"
        )
    is_scored = ids != padding
    z = z[is_scored]  # (N, V)
    ids = ids[is_scored]  # (N,)
    N, V = z.shape
    if not N:
        raise ValueError(
            f"targets must contain a non-padding token id, got {targets!r:.40}"
        )
    invalid_ids = ids[~np.isin(ids, range(V))]
    if invalid_ids.size:
        raise ValueError(
            f"targets must be token ids in [0, {V}), got {invalid_ids[0]}"
        )
    log_probabilities = log_softmax(z)  # (N, V)
    losses = -log_probabilities[np.arange(N), ids.astype(int)]  # (N,)
    with np.errstate(over="ignore"):  # a result above 1.8e308 becomes inf
        return float(np.exp(losses.mean()))
