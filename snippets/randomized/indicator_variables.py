"""Expected counts, by indicator variables and linearity of expectation."""

import math
from collections.abc import Iterable

from snippets.checks import as_integer, iterate_numbers


def count_hires(scores: Iterable[float]) -> int:
    """Count the scores that are greater than every earlier score.

    Complexity: O(n) time, O(1) space, for n scores.
    """
    hire_count = 0
    best_score = -math.inf
    for score in iterate_numbers(scores, name="scores"):
        if score > best_score:
            hire_count += 1
            best_score = score
    return hire_count


def expected_hires(n: int) -> float:
    """Return the expected hires among n distinct scores in random order.

    Complexity: O(n) time, O(1) space.
    """
    n = as_integer(n, name="n")
    return math.fsum(1 / i for i in range(1, n + 1))  # the harmonic number


def expected_collisions(n: int, m: int) -> float:
    """Return the expected number of colliding pairs of n balls in m bins.

    Complexity: O(1) time and space.
    """
    n = as_integer(n, name="n")
    m = as_integer(m, name="m", minimum=1)
    return math.comb(n, 2) / m


def compute_collision_probability(n: int, m: int) -> float:
    """Return the probability of at least one collision of n balls in m bins.

    Complexity: O(n) time, O(1) space.
    """
    n = as_integer(n, name="n")
    m = as_integer(m, name="m", minimum=1)
    if n > m:  # the pigeonhole principle
        return 1.0
    # Log space preserves a tiny probability, which 1 - product rounds to 0.
    log_product = math.fsum(math.log1p(-i / m) for i in range(n))
    return abs(math.expm1(log_product))  # 1 - product


def expected_empty_bins(n: int, m: int) -> float:
    """Return the expected number of empty bins, for n balls in m bins.

    Complexity: O(1) time and space.
    """
    n = as_integer(n, name="n")
    m = as_integer(m, name="m", minimum=1)
    return m * (1 - 1 / m) ** n


def expected_coupon_draws(m: int) -> float:
    """Return the expected number of draws to collect all m coupon types.

    Complexity: O(m) time, O(1) space.
    """
    m = as_integer(m, name="m")
    return math.fsum(m / missing_count for missing_count in range(1, m + 1))


def expected_streaks(n: int, k: int) -> float:
    """Return the expected number of streaks of k heads in n fair coin flips.

    Overlapping streaks are counted separately.

    Complexity: O(1) time and space.
    """
    n = as_integer(n, name="n")
    k = as_integer(k, name="k", minimum=1)
    start_count = max(n - k + 1, 0)
    return start_count * 0.5**k
