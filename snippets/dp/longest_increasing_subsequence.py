"""Problems whose state is the optimum that ends at one index."""

from bisect import bisect_left, bisect_right
from collections.abc import Sequence

from snippets.checks import (
    Comparable,
    as_list,
    as_numbers,
    as_sequence,
    iterate_numbers,
)


def best_subarray_sum(numbers: Sequence[float]) -> float:
    """Return the maximum sum of a non-empty subarray (Kadane's algorithm).

    Complexity: O(n) time and space, for n numbers.
    """
    x = as_numbers(numbers, name="numbers")
    if not x:
        raise ValueError(f"numbers must be non-empty, got {numbers!r}")
    E = x[:]
    for i in range(1, len(x)):
        E[i] = max(x[i], E[i - 1] + x[i])  # start a subarray, or extend one
    return max(E)


def best_subarray_product(numbers: Sequence[float]) -> float:
    """Return the maximum product of a non-empty subarray.

    Complexity: O(n) multiplications, O(1) stored numbers, for n numbers.
    """
    remaining = iterate_numbers(numbers, name="numbers")
    first = next(remaining, None)
    if first is None:
        raise ValueError(f"numbers must be non-empty, got {numbers!r}")
    best = first
    maximum = first  # over the subarrays that end at the current index
    minimum = first
    for number in remaining:
        candidates = [number, maximum * number, minimum * number]
        maximum = max(candidates)
        minimum = min(candidates)
        best = max(best, maximum)
    return best


def lis_table[T: Comparable](items: Sequence[T]) -> list[int]:
    """Return the longest increasing subsequence length ending at each index.

    Complexity: O(n²) time, O(n) space, for n elements.
    """
    x = as_list(items, name="items")
    L = [1] * len(x)
    for i in range(len(x)):
        L[i] = 1 + max((L[j] for j in range(i) if x[j] < x[i]), default=0)
    return L


def lis_table_bisection[T: Comparable](items: Sequence[T]) -> list[int]:
    """Return the LIS length that ends at each index, using binary search.

    Complexity: O(n log n) time, O(n) space, for n elements.
    """
    # Invariant: tails[k] is the smallest last element for length k + 1.
    tails: list[T] = []
    L = []
    for element in as_list(items, name="items"):
        k = bisect_left(tails, element)  # the number of smaller tails
        if k == len(tails):
            tails.append(element)
        else:
            tails[k] = element
        L.append(k + 1)
    return L


def longest_increasing_subsequence[T: Comparable](
    items: Sequence[T],
) -> list[T]:
    """Return one longest strictly increasing subsequence.

    Complexity: O(n log n) time, O(n) space, for n elements.
    """
    x = as_sequence(items, name="items")
    L = lis_table_bisection(x)
    remaining_length = max(L, default=0)
    subsequence = []
    for i in reversed(range(len(x))):
        if L[i] == remaining_length:
            subsequence.append(x[i])
            remaining_length -= 1
    return subsequence[::-1]


def best_schedule_value(jobs: Sequence[Sequence[float]]) -> float:
    """Return the maximum value of non-overlapping (start, end, value) jobs.

    One job may start at the time when another ends.

    Complexity: O(n log n) time, O(n) space, for n jobs.
    """
    jobs = sorted(_as_jobs(jobs), key=lambda job: job[1])
    ends = [end for _, end, _ in jobs]
    B: list[float] = [0]
    for start, _, value in jobs:
        p = bisect_right(ends, start)  # the number of jobs that end by start
        B.append(max(B[-1], B[p] + value))
    return B[-1]


def _as_jobs(jobs: Sequence[Sequence[float]]) -> list[list[float]]:
    validated = []
    for index, fields in enumerate(as_list(jobs, name="jobs")):
        job = as_numbers(fields, name=f"jobs[{index}]")
        if len(job) != 3 or job[0] >= job[1]:
            raise ValueError(
                f"jobs[{index}] must be (start, end, value) with start < end, "
                f"got {job}"
            )
        validated.append(job)
    return validated
