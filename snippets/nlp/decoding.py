"""Generate a token sequence from a model's next-token distributions."""

import math
from collections.abc import Callable, Hashable, Mapping
from heapq import nlargest
from random import Random
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from snippets.checks import (
    Array,
    as_distribution,
    as_integer,
    check_positive,
    check_range,
)

# Maps a prefix of tokens to the probability of each next token.
type NextTokenModel[T] = Callable[[list[T]], Mapping[T, float]]

# About eight times float32's machine epsilon.
TOP_P_RELATIVE_TOLERANCE = 1e-6


def _query_model[T](
    model: NextTokenModel[T], prefix: list[T]
) -> dict[T, float]:
    """Return the validated next-token distribution, without its zeros."""
    distribution = model(prefix)
    as_distribution(list(distribution.values()), name="model probabilities")
    return {token: float(p) for token, p in distribution.items() if p > 0}


def greedy_decode[T](
    model: NextTokenModel[T],
    max_length: int = 50,
    eos_token: Hashable = "</s>",
) -> list[T]:
    """Generate a sequence by taking the most probable token at each step.

    A sequence that is truncated at `max_length` has no `eos_token`.

    Complexity: n model calls, O(nV) time and O(n + V) space, for n tokens and
    vocabulary size V.
    """
    max_length = as_integer(max_length, name="max_length")
    tokens: list[T] = []
    for _ in range(max_length):
        distribution = _query_model(model, tokens)
        token = max(distribution, key=distribution.__getitem__)
        tokens.append(token)
        if token == eos_token:
            break
    return tokens


class Hypothesis[T](NamedTuple):
    tokens: list[T]
    log_p: float  # ln P(tokens), without length normalization


def beam_search[T](
    model: NextTokenModel[T],
    beam_width: int,
    max_length: int = 50,
    alpha: float = 0.0,
    eos_token: Hashable = "</s>",
) -> Hypothesis[T]:
    """Return the best hypothesis that beam search finds.

    The score is ln P / length ** alpha. Hypotheses that are truncated at
    `max_length` compete with the finished ones, and have no `eos_token`.

    Complexity: kn model calls, which give knV candidates of up to n tokens,
    for beam width k, maximum length n and vocabulary size V.
    """
    beam_width = as_integer(beam_width, name="beam_width", minimum=1)
    max_length = as_integer(max_length, name="max_length", minimum=1)
    check_range(alpha, name="alpha", minimum=0)
    beam: list[Hypothesis[T]] = [Hypothesis([], 0.0)]
    finished: list[Hypothesis[T]] = []
    for _ in range(max_length):
        candidates = (
            Hypothesis([*tokens, token], log_p + math.log(p))
            for tokens, log_p in beam
            for token, p in _query_model(model, tokens).items()
        )
        best = nlargest(beam_width, candidates, key=lambda h: h.log_p)
        finished += [h for h in best if h.tokens[-1] == eos_token]
        beam = [h for h in best if h.tokens[-1] != eos_token]

    def compute_score(hypothesis: Hypothesis[T]) -> float:
        return hypothesis.log_p / math.pow(len(hypothesis.tokens), alpha)

    return max(finished + beam, key=compute_score)


def apply_temperature(probabilities: ArrayLike, temperature: float) -> Array:
    """Raise each probability to the power 1 / temperature, and renormalize.

    Complexity: O(V) time and space, for vocabulary size V.
    """
    check_positive(temperature, name="temperature")
    q = as_distribution(probabilities, name="probabilities")
    q /= q.max()  # the largest becomes 1, so it cannot underflow
    q **= 1 / temperature
    return q / float(q.sum())


def top_k_filter(probabilities: ArrayLike, k: int) -> Array:
    """Keep the k most probable tokens, and renormalize.

    A tie goes to the lower index.

    Complexity: O(V log V) time, O(V) space, for vocabulary size V.
    """
    k = as_integer(k, name="k", minimum=1)
    q = as_distribution(probabilities, name="probabilities")
    ranking = np.argsort(-q, kind="stable")
    q[ranking[k:]] = 0
    return q / float(q.sum())


def top_p_filter(probabilities: ArrayLike, p: float) -> Array:
    """Keep the fewest tokens whose probabilities reach p, and renormalize.

    Complexity: O(V log V) time, O(V) space, for vocabulary size V.
    """
    if not 0 < p <= 1:
        raise ValueError(f"p must be in (0, 1], got {p}")
    q = as_distribution(probabilities, name="probabilities")
    if p == 1:  # the tolerance must not remove any token
        return q
    cumulative = np.cumsum(np.sort(q)[::-1])
    # Rounding can leave a sum just below p: 0.7 + 0.1 < 0.8 in floating point.
    threshold = p * (1 - TOP_P_RELATIVE_TOLERANCE)
    nucleus_size = int(np.searchsorted(cumulative, threshold)) + 1
    return top_k_filter(q, nucleus_size)


def sample_decode[T](
    model: NextTokenModel[T],
    transform: Callable[[ArrayLike], Array],
    random: Random,
    max_length: int = 50,
    eos_token: Hashable = "</s>",
) -> list[T]:
    """Generate a sequence by sampling from each transformed distribution.

    `transform` applies a temperature, top-k or top-p to the probabilities.

    Complexity: n calls of `model` and `transform`, O(nV) time and O(n + V)
    space, for n tokens and vocabulary size V.
    """
    max_length = as_integer(max_length, name="max_length")
    tokens: list[T] = []
    for _ in range(max_length):
        distribution = _query_model(model, tokens)
        weights = transform(list(distribution.values()))
        [token] = random.choices(list(distribution), list(weights))
        tokens.append(token)
        if token == eos_token:
            break
    return tokens
