"""Surprisal, and its expected values: entropy, cross-entropy and KL."""

import math
from statistics import fmean

from numpy.typing import ArrayLike

from snippets.checks import (
    as_array,
    as_distribution,
    check_aligned,
    check_range,
    check_same_length,
)


def surprisal(probability: float, base: float = 2) -> float:
    """Return -log(probability): in bits, or in nats with base=math.e.

    Complexity: O(1) time and space.
    """
    check_range(probability, "probability", 0, 1)
    if probability == 0:
        return math.inf
    return abs(math.log(probability, base))  # negation would give -0.0 for 1


def entropy(probabilities: ArrayLike, base: float = 2) -> float:
    """Return the entropy H(p) of a distribution, in bits by default.

    Complexity: O(n) time and space, for n outcomes.
    """
    p = as_distribution(probabilities)
    terms = [p_x * surprisal(p_x, base) for p_x in p if p_x > 0]
    return float(sum(terms))


def _pair_outcomes(p: ArrayLike, q: ArrayLike) -> list[tuple[float, float]]:
    """Return (p(x), q(x)) for each outcome x that is possible under p."""
    check_aligned(p=p, q=q)
    p = as_distribution(p, name="p")
    q = as_distribution(q, name="q")
    check_same_length(p=p, q=q)
    return [(p_x, q_x) for p_x, q_x in zip(p.tolist(), q.tolist()) if p_x > 0]


def cross_entropy(p: ArrayLike, q: ArrayLike, base: float = 2) -> float:
    """Return the cross-entropy H(p, q) of a model q, in bits by default.

    Complexity: O(n) time and space, for n outcomes.
    """
    return sum(p_x * surprisal(q_x, base) for p_x, q_x in _pair_outcomes(p, q))


def relative_entropy(p: ArrayLike, q: ArrayLike, base: float = 2) -> float:
    """Return the KL divergence KL(p || q), in bits by default.

    Complexity: O(n) time and space, for n outcomes.
    """
    divergence = 0.0
    for p_x, q_x in _pair_outcomes(p, q):
        if q_x == 0:
            return math.inf
        divergence += p_x * math.log(p_x / q_x, base)
    return max(0.0, divergence)  # only rounding error can make it negative


def binary_cross_entropy(
    labels: ArrayLike, probabilities: ArrayLike, base: float = 2
) -> float:
    """Return the mean log loss, given each example's predicted P(label = 1).

    Complexity: O(n) time and space, for n examples.
    """
    y = as_array(labels, ndim=1, name="labels")
    q = as_array(probabilities, ndim=1, name="probabilities")
    check_same_length(labels=y, probabilities=q)
    losses = []
    for y_i, q_i in zip(y, q):
        if y_i not in (0, 1):
            raise ValueError(f"labels must be 0 or 1, got {y_i}")
        check_range(q_i, "probabilities", 0, 1)
        true_label_probability = q_i if y_i == 1 else 1 - q_i
        losses.append(surprisal(true_label_probability, base))
    return fmean(losses)
