"""One recurrence, solved by naive recursion, memoization and tabulation."""

from typing import NamedTuple

from snippets.checks import as_integer


class CountedCalls(NamedTuple):
    value: int
    calls: int


def fibonacci_naive(n: int) -> CountedCalls:
    """Return the Fibonacci number F(n) and the call count of naive recursion.

    Complexity: O(1.62ⁿ) time, O(n) space for the call stack.
    """
    n = as_integer(n, name="n")
    call_count = 0

    def solve(i: int) -> int:
        nonlocal call_count
        call_count += 1
        return i if i < 2 else solve(i - 1) + solve(i - 2)

    value = solve(n)
    return CountedCalls(value, call_count)


def fibonacci_memoized(n: int) -> CountedCalls:
    """Return the Fibonacci number F(n) and the call count with memoization.

    Complexity: O(n) additions and stored numbers; the recursion depth is n.
    """
    n = as_integer(n, name="n")
    call_count = 0
    memo = {0: 0, 1: 1}

    def solve(i: int) -> int:
        nonlocal call_count
        call_count += 1
        if i not in memo:
            memo[i] = solve(i - 1) + solve(i - 2)
        return memo[i]

    value = solve(n)
    return CountedCalls(value, call_count)


def fibonacci_table(n: int) -> list[int]:
    """Return the Fibonacci numbers F(0) to F(n), computed by tabulation.

    Complexity: O(n) additions and stored numbers.
    """
    n = as_integer(n, name="n")
    table = [0] + [1] * n  # F(0) and F(1); the rest are overwritten
    for i in range(2, n + 1):
        table[i] = table[i - 1] + table[i - 2]
    return table
