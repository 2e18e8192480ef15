"""Problems whose state is an interval of one sequence."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from snippets.checks import as_numbers

type Splits = dict[tuple[int, int], int]  # the optimal k for each (i, j)


def matrix_chain_tables(p: Sequence[int]) -> tuple[list[list[int]], Splits]:
    """Return the minimum cost and optimal split of each subchain of matrices.

    The matrices are p[0] by p[1], p[1] by p[2], and so on.

    Complexity: O(n³) time, O(n²) space, for n matrices.
    """
    p = _as_chain_dimensions(p, name="p")
    cost = [[0] * len(p) for _ in p]
    split = {}
    for length in range(2, len(p)):
        for i in range(len(p) - length):
            j = i + length
            cost[i][j], split[i, j] = min(
                (cost[i][k] + cost[k][j] + p[i] * p[k] * p[j], k)
                for k in range(i + 1, j)
            )
    return cost, split


def iterate_splits(split: Splits, end: int) -> Iterator[tuple[int, int, int]]:
    """Yield each optimal split (i, k, j) within (0, end), parents first.

    Complexity: O(n) time and space, for n = end.
    """
    stack = [(0, end)]
    while stack:
        i, j = stack.pop()
        if (i, j) in split:
            k = split[i, j]
            yield i, k, j
            stack += [(i, k), (k, j)]


class MatrixChainSolution(NamedTuple):
    cost: int  # scalar multiplications
    parenthesization: str


def matrix_chain(dimensions: Sequence[int]) -> MatrixChainSolution:
    """Parenthesize a matrix product for the fewest scalar multiplications.

    Complexity: O(n³) time, O(n²) space, for n matrices.
    """
    p = _as_chain_dimensions(dimensions, name="dimensions")
    cost, split = matrix_chain_tables(p)
    n = len(p) - 1
    names = [f"A{i + 1}" for i in range(n)]
    for i, _, j in iterate_splits(split, n):
        names[i] = "(" + names[i]
        names[j - 1] += ")"
    return MatrixChainSolution(cost[0][n], " ".join(names))


def balloon_tables(balloons: Sequence[int]) -> tuple[list[list[int]], Splits]:
    """Return the maximum coins and last balloon burst in each open interval.

    The indices include a sentinel of value 1 at each end.

    Complexity: O(n³) time, O(n²) space, for n balloons.
    """
    p = [1, *as_numbers(balloons, name="balloons"), 1]
    coins = [[0] * len(p) for _ in p]
    last = {}
    for length in range(2, len(p)):
        for i in range(len(p) - length):
            j = i + length
            coins[i][j], last[i, j] = max(
                (coins[i][k] + coins[k][j] + p[i] * p[k] * p[j], k)
                for k in range(i + 1, j)
            )
    return coins, last


class BalloonSolution(NamedTuple):
    coins: int
    order: list[int]  # indices, from first burst to last


def burst_balloons(balloons: Sequence[int]) -> BalloonSolution:
    """Return the maximum coins for bursting all balloons, and their order.

    Complexity: O(n³) time, O(n²) space, for n balloons.
    """
    coins, last = balloon_tables(balloons)
    end = len(coins) - 1
    reverse_order = [k - 1 for _, k, _ in iterate_splits(last, end)]
    return BalloonSolution(coins[0][end], reverse_order[::-1])


def _as_chain_dimensions(dimensions: Sequence[int], name: str) -> list[int]:
    p = as_numbers(dimensions, name=name)
    if len(p) < 2 or any(size < 0 or size % 1 for size in p):
        raise ValueError(
            f"{name} must be two or more non-negative integers, got {p}"
        )
    return p
