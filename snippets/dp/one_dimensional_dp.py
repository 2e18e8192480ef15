"""Problems whose state is one index: stairs, house robber and rod cutting."""

from collections.abc import Iterable, Sequence, Set
from typing import NamedTuple

from snippets.checks import as_integer, as_numbers, iterate_numbers


def climbing_stairs(n: int, broken: Set[int] = frozenset()) -> int:
    """Count the ways to climb n stairs in steps of one or two.

    Stairs are numbered from 1. No step may land on a stair in `broken`.

    Complexity: O(n) additions and stored numbers.
    """
    n = as_integer(n, name="n")
    if not isinstance(broken, Set):  # a list could be a mask
        raise TypeError(
            f"broken must be a set of stair numbers, got {broken!r:.40}"
        )
    ways = [1] + [0] * n  # base case: the empty sequence of steps
    for i in range(1, n + 1):
        if i not in broken:
            ways[i] = ways[i - 1] + (ways[i - 2] if i > 1 else 0)
    return ways[n]


def min_cost_stairs(costs: Sequence[int]) -> int:
    """Return the minimum cost of climbing past the last stair.

    Start on stair 0 or 1. A step of one or two from stair i costs costs[i].

    Complexity: O(n) time and space, for n stairs.
    """
    M = [0, 0]  # base cases: either of the first two stairs is reached free
    for cost in iterate_numbers(costs, name="costs"):
        M.append(cost + min(M[-1], M[-2]))
    return min(M[-1], M[-2])


def decode_ways(digits: str) -> int:
    """Count the ways to split a string of digits into codes from 1 to 26.

    Complexity: O(n) additions and stored numbers, for n digits.
    """
    if not isinstance(digits, str):
        raise TypeError(f"digits must be a string, got {digits!r:.40}")
    if not set(digits) <= set("0123456789"):
        raise ValueError(f"digits must contain only 0-9, got {digits!r:.40}")
    ways = [1] + [0] * len(digits)
    for i in range(1, len(digits) + 1):
        if digits[i - 1] != "0":
            ways[i] += ways[i - 1]
        if i > 1 and 10 <= int(digits[i - 2 : i]) <= 26:
            ways[i] += ways[i - 2]
    return ways[-1]


def robber_table(values: Sequence[int]) -> list[int]:
    """Return the maximum sum of non-adjacent values for each prefix.

    Complexity: O(n) time and space, for n values.
    """
    values = as_numbers(values, name="values")
    best = [0] * (len(values) + 1)
    for i in range(1, len(values) + 1):
        best[i] = max(
            best[i - 1],  # skip
            (best[i - 2] if i > 1 else 0) + values[i - 1],  # rob
        )
    return best


class RobberyResult(NamedTuple):
    total: int
    houses: list[int]  # indices, in increasing order


def house_robber(values: Sequence[int]) -> RobberyResult:
    """Return the maximum sum of non-adjacent values, and their indices.

    Complexity: O(n) time and space, for n values.
    """
    best = robber_table(values)
    houses = []
    i = len(best) - 1
    while i > 0:
        if best[i] == best[i - 1]:  # the optimum does not need this house
            i -= 1
        else:
            houses.append(i - 1)
            i -= 2
    return RobberyResult(best[-1], houses[::-1])


def house_robber_total(values: Iterable[int]) -> int:
    """Return the maximum sum of non-adjacent values, without a table.

    Complexity: O(n) time, O(1) space, for n values.
    """
    previous = 0
    best = 0
    for value in iterate_numbers(values, name="values"):
        previous, best = best, max(best, previous + value)
    return best


def fibonacci(n: int) -> int:
    """Return the Fibonacci number F(n), where F(0) = 0 and F(1) = 1.

    Complexity: O(n) additions, O(1) stored numbers.
    """
    n = as_integer(n, name="n")
    current = 0
    following = 1
    for _ in range(n):
        current, following = following, current + following
    return current


class RodCuts(NamedTuple):
    revenue: int
    pieces: list[int]  # lengths


def rod_cutting(prices: Sequence[int]) -> RodCuts:
    """Cut a rod of length len(prices) for the maximum revenue.

    A piece of length k sells for prices[k - 1].

    Complexity: O(n²) time, O(n) space, for length n.
    """
    prices = as_numbers(prices, name="prices")
    n = len(prices)
    best = [0]
    last_piece = {}
    for i in range(1, n + 1):
        revenue, last_piece[i] = max(
            (best[i - k] + prices[k - 1], k) for k in range(1, i + 1)
        )
        best.append(revenue)
    pieces = []
    remaining_length = n
    while remaining_length > 0:
        pieces.append(last_piece[remaining_length])
        remaining_length -= last_piece[remaining_length]
    return RodCuts(best[-1], pieces)
