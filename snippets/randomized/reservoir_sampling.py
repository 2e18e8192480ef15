"""The Fisher-Yates shuffle, reservoir sampling and the secretary problem."""

import math
from collections.abc import Iterable
from itertools import islice

from snippets.checks import as_integer, as_numbers
from snippets.randomized.seeding import create_seeded_generator


def fisher_yates[T](items: Iterable[T], seed: int | None = None) -> list[T]:
    """Return a uniform random permutation of the items, as a new list.

    Complexity: O(n) time, for n items; O(1) space in addition to the copy.
    """
    permutation = list(items)
    random = create_seeded_generator(seed)
    for i in range(len(permutation)):  # invariant: permutation[:i] is final
        j = random.randrange(i, len(permutation))
        permutation[i], permutation[j] = permutation[j], permutation[i]
    return permutation


def reservoir_sample[T](
    stream: Iterable[T], k: int, seed: int | None = None
) -> list[T]:
    """Return a uniform sample of k items from a stream, read in one pass.

    A shorter stream is returned whole. The sample's order is not uniform.

    Complexity: O(n) time, O(k) space, for a stream of n items.
    """
    k = as_integer(k, name="k")
    random = create_seeded_generator(seed)
    items = iter(stream)
    reservoir = list(islice(items, k))
    for i, item in enumerate(items, start=k + 1):
        slot = random.randrange(i)
        if slot < k:  # with probability k / i
            reservoir[slot] = item
    return reservoir


def _as_skip_count(skip: int, n: int) -> int:
    """Require that at least one of the n candidates is not skipped."""
    skip = as_integer(skip, name="skip")
    if skip >= n:
        raise ValueError(f"skip must be less than {n} candidates, got {skip}")
    return skip


def hire_online(scores: Iterable[float], skip: int) -> int:
    """Skip `skip` scores, then return the index of the next new maximum.

    If there is none, returns the last index.

    Complexity: O(n) time and space, for n scores.
    """
    scores = as_numbers(scores, name="scores")
    skip = _as_skip_count(skip, len(scores))
    threshold = max(scores[:skip], default=-math.inf)
    for index in range(skip, len(scores)):
        if scores[index] > threshold:
            return index
    return len(scores) - 1


def compute_best_hire_probability(n: int, skip: int) -> float:
    """Return the probability that `hire_online` hires the best of n.

    Complexity: O(n) time, O(1) space, for n candidates.
    """
    n = as_integer(n, name="n")
    skip = _as_skip_count(skip, n)
    if skip == 0:
        return 1 / n
    return sum(skip / (i - 1) for i in range(skip + 1, n + 1)) / n
