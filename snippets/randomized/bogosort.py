"""Bogosort: shuffle until the list is sorted."""

import math
from collections.abc import Iterable
from fractions import Fraction
from itertools import pairwise
from typing import NamedTuple

from snippets.checks import Comparable, as_integer
from snippets.randomized.comparable import copy_comparable_items
from snippets.randomized.seeding import create_seeded_generator


class BogosortResult[T](NamedTuple):
    items: list[T]
    shuffles: int


def bogosort[T: Comparable](
    items: Iterable[T], max_shuffles: int = 100_000, seed: int | None = None
) -> BogosortResult[T]:
    """Sort a copy of the items by shuffling it until it is in order.

    Raises RuntimeError if it is still unsorted after `max_shuffles`.

    Complexity: expected O(n · n!) time, O(n) space, for n items.
    """
    max_shuffles = as_integer(max_shuffles, name="max_shuffles")
    permutation = copy_comparable_items(items)
    random = create_seeded_generator(seed)
    shuffle_count = 0
    while any(right < left for left, right in pairwise(permutation)):
        if shuffle_count == max_shuffles:
            raise RuntimeError(f"items unsorted after {max_shuffles=}")
        random.shuffle(permutation)
        shuffle_count += 1
    return BogosortResult(permutation, shuffle_count)


def compute_shuffle_limit(n: int, failure_probability: float) -> int:
    """Return a shuffle limit that bounds bogosort's failure probability.

    The limit is ceil(n! ln(1 / failure_probability)). The logarithm is a
    float, so only the first 15 digits are significant.

    Complexity: O(n) multiplications of O(n log n)-bit integers, for n items.
    """
    n = as_integer(n, name="n")
    if not 0 < failure_probability < 1:
        raise ValueError(
            f"failure_probability must be in (0, 1), got {failure_probability}"
        )
    # A Fraction, because n! overflows a float for n > 170.
    log_factor = Fraction(-math.log(failure_probability))
    return math.ceil(math.factorial(n) * log_factor)
