"""Best-case, average-case, expected and worst-case cost; universal hashing."""

from collections.abc import Callable, Iterable
from operator import index
from statistics import fmean
from typing import NamedTuple

from snippets.checks import as_integer, as_numbers, check_ordered
from snippets.randomized.seeding import create_seeded_generator


def box_search_costs(n: int, starts: Iterable[int]) -> list[list[int]]:
    """Return costs[target][start] for a circular linear search of n boxes.

    The cost is the number of boxes examined, including the target's.

    Complexity: O(ns) time and space, for n boxes and s start indices.
    """
    n = as_integer(n, name="n")
    starts = [as_integer(start, name="starts") for start in starts]
    if any(start >= n for start in starts):
        raise ValueError(f"starts must be less than {n=}, got {max(starts)}")
    return [
        [(target - start) % n + 1 for start in starts] for target in range(n)
    ]


class RunningTimes(NamedTuple):
    best: float
    average: float
    expected: float
    worst: float


def running_times(costs: Iterable[Iterable[float]]) -> RunningTimes:
    """Return the best-case, average-case, expected and worst-case cost.

    costs[x][r] is the cost on input x with random choices r. Each r is
    equally likely, and so, for the average case only, is each x.

    Complexity: O(n) time and space, for a table of n costs.
    """
    check_ordered(costs, name="costs")
    rows = [as_numbers(row, name=f"costs[{x}]") for x, row in enumerate(costs)]
    if not rows or not all(rows):
        raise ValueError(f"costs must have non-empty rows, got {rows!r:.40}")
    best = min(min(row) for row in rows)
    if best < 0:
        raise ValueError(f"costs must be non-negative, got {best}")
    expectations = [fmean(row) for row in rows]  # over the random choices
    return RunningTimes(
        best=best,
        average=fmean(expectations),
        expected=max(expectations),
        worst=max(max(row) for row in rows),
    )


def universal_hash(
    m: int, seed: int | None = None, p: int = 2**61 - 1
) -> Callable[[int], int]:
    """Draw a hash function for m slots from a universal family.

    Keys are integers from 0 to p - 1. `p` must be prime, which is not checked.

    Complexity: O(1) time and space, to draw the function or to hash a key.
    """
    m = as_integer(m, name="m", minimum=1)
    p = as_integer(p, name="p", minimum=2)
    random = create_seeded_generator(seed)
    a = random.randrange(1, p)
    b = random.randrange(p)

    def hash_key(key: int) -> int:
        if not 0 <= key < p:
            raise ValueError(f"key must be in [0, {p - 1}], got {key}")
        # index() converts a NumPy integer, whose product would overflow.
        return (a * index(key) + b) % p % m

    return hash_key
