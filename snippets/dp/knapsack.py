"""0/1 and unbounded knapsack, subset sum and coin change."""

import math
from collections.abc import Collection, Sequence, Set
from numbers import Number
from typing import NamedTuple

import numpy as np

from snippets.checks import as_numbers, check_same_length

MAX_TABLE_CELLS = 10**8  # a larger table would take gigabytes


def knapsack_table(
    weights: Sequence[int], values: Sequence[float], capacity: int
) -> list[list[float]]:
    """Return K[i][c], the 0/1 optimum for the first i items and capacity c.

    Complexity: O(nW) time and space, for n items and capacity W.
    """
    weights, values = _as_items(weights, values)
    n = len(weights)
    W = _as_capacity(capacity, name="capacity", row_count=n + 1)
    K: list[list[float]] = [[0] * (W + 1) for _ in range(n + 1)]
    for i, (w, v) in enumerate(zip(weights, values), start=1):
        for c in range(W + 1):
            if w > c:
                K[i][c] = K[i - 1][c]  # the item exceeds the capacity
            else:
                K[i][c] = max(K[i - 1][c], K[i - 1][c - w] + v)
    return K


class KnapsackSolution(NamedTuple):
    value: float
    items: list[int]  # indices, in increasing order


def knapsack(
    weights: Sequence[int], values: Sequence[float], capacity: int
) -> KnapsackSolution:
    """Solve the 0/1 knapsack problem: each item is used at most once.

    Complexity: O(nW) time and space, for n items and capacity W.
    """
    weights, values = _as_items(weights, values)
    K = knapsack_table(weights, values, capacity)
    items = []
    c = int(capacity)
    for i in range(len(weights), 0, -1):
        if K[i][c] != K[i - 1][c]:  # the optimum requires this row's item
            items.append(i - 1)
            c -= weights[i - 1]
    return KnapsackSolution(K[-1][-1], items[::-1])


def unbounded_knapsack(
    weights: Sequence[int], values: Sequence[float], capacity: int
) -> KnapsackSolution:
    """Solve the unbounded knapsack problem: each item may be repeated.

    Complexity: O(nW) time, O(n + W) space, for n items and capacity W.
    """
    weights, values = _as_items(weights, values, minimum_weight=1)
    W = _as_capacity(capacity, name="capacity")
    K: list[float] = [0] * (W + 1)
    last_item = {}
    for i, (w, v) in enumerate(zip(weights, values)):
        for c in range(w, W + 1):  # ascending, so item i may repeat
            if K[c - w] + v > K[c]:
                K[c] = K[c - w] + v
                last_item[c] = i
    items = []
    c = W
    while c in last_item:
        items.append(last_item[c])
        c -= weights[last_item[c]]
    return KnapsackSolution(K[W], sorted(items))


def coin_change(coins: Collection[int], total: int) -> int | None:
    """Return the minimum number of coins that sum to total, or None.

    Complexity: O(nW) time, O(n + W) space, for n denominations and total W.
    """
    coins = _as_weights(coins, name="coins", minimum=1)
    total = _as_capacity(total, name="total")
    F = [0] + [math.inf] * total
    for coin in coins:
        for c in range(coin, total + 1):
            F[c] = min(F[c], F[c - coin] + 1)
    return int(F[total]) if F[total] < math.inf else None


def reachable_sums(numbers: Collection[int], target: int) -> list[int]:
    """Return 1 for each subset sum from 0 to target, and 0 for the others.

    Complexity: O(nW) time, O(n + W) space, for n numbers and target W.
    """
    numbers = _as_weights(numbers, name="numbers")
    target = _as_capacity(target, name="target")
    reachable = [1] + [0] * target
    for number in numbers:
        for c in range(target, number - 1, -1):  # descending: no repeats
            reachable[c] = reachable[c] | reachable[c - number]
    return reachable


def subset_sum(numbers: Sequence[int], target: int) -> list[int] | None:
    """Return the indices of a subset that sums to target, or None.

    Complexity: O(nW) time and space, for n numbers and target W.
    """
    numbers = as_numbers(numbers, name="numbers")  # a set has no indices
    weights = _as_weights(numbers, name="numbers")
    target = _as_capacity(target, name="target")
    solution = knapsack(weights, weights, target)
    return solution.items if solution.value == target else None


def target_sum(numbers: Collection[int], target: int) -> int:
    """Count the assignments of signs that make the numbers sum to target.

    Complexity: O(nS) additions, O(n + S) stored numbers, for n numbers
    whose sum is S.
    """
    numbers = _as_weights(numbers, name="numbers")
    [target] = as_numbers([target], name="target")
    total = sum(numbers)
    if abs(target) > total or (total + target) % 2:
        return 0
    positive_sum = _as_capacity(
        (total + target) // 2, name="(sum(numbers) + target) / 2"
    )
    ways = [1] + [0] * positive_sum
    for number in numbers:
        for c in range(positive_sum, number - 1, -1):
            ways[c] += ways[c - number]
    return ways[positive_sum]


def count_combinations(coins: Collection[int], total: int) -> int:
    """Count the multisets of coins that sum to total (coin change II).

    A value that is listed twice counts as two denominations.

    Complexity: O(nW) additions, O(n + W) stored numbers, for n
    denominations and total W.
    """
    coins = _as_weights(coins, name="coins", minimum=1)
    total = _as_capacity(total, name="total")
    ways = [1] + [0] * total
    for coin in coins:
        for c in range(coin, total + 1):
            ways[c] += ways[c - coin]
    return ways[total]


def count_sequences(coins: Collection[int], total: int) -> int:
    """Count the ordered sequences of coins that sum to total.

    Complexity: O(nW) additions, O(n + W) stored numbers, for n
    denominations and total W.
    """
    coins = _as_weights(coins, name="coins", minimum=1)
    total = _as_capacity(total, name="total")
    ways = [1] + [0] * total
    for c in range(total + 1):
        for coin in coins:
            if coin <= c:
                ways[c] += ways[c - coin]
    return ways[total]


def knapsack_numpy(
    weights: Sequence[int], values: Sequence[int], capacity: int
) -> int:
    """Return the 0/1 knapsack optimum for integer values, vectorized by row.

    Complexity: O(nW) time, O(n + W) space, for n items and capacity W.
    """
    weights, values = _as_items(weights, values)
    W = _as_capacity(capacity, name="capacity")
    for index, v in enumerate(values):
        if v % 1:
            raise ValueError(f"values[{index}] must be an integer, got {v}")
    items = [(w, int(v)) for w, v in zip(weights, values) if w <= W and v > 0]
    # Arrays overflow silently, so the dtype must hold the sum of the values.
    dtype = np.min_scalar_type(sum(v for _, v in items))
    K = np.zeros(W + 1, dtype)
    for w, v in items:
        with_item = K[: W + 1 - w] + v  # a copy, so the item cannot repeat
        np.maximum(K[w:], with_item, out=K[w:])
    return int(K[W])


def subset_sum_bitset(numbers: Collection[int], target: int) -> bool:
    """Return whether a subset of the numbers sums to target, using a bitset.

    Complexity: O(n) operations on W-bit integers, O(n + W) space, for n
    numbers and target W.
    """
    numbers = _as_weights(numbers, name="numbers")
    # 32 bits count as one table cell.
    target = _as_capacity(target, name="target", row_count=1 / 32)
    target_bit = 1 << target
    mask = 2 * target_bit - 1
    reachable = 1  # bit c is set if some subset sums to c
    for number in numbers:
        if number <= target:
            reachable |= (reachable << number) & mask
    return reachable >= target_bit


def _as_weights(
    weights: Collection[int], name: str, minimum: int = 0
) -> list[int]:
    """Return the weights as Python ints, which can index a table."""
    if isinstance(weights, Set):
        weights = list(weights)
    weights = as_numbers(weights, name=name)
    for index, weight in enumerate(weights):
        if weight % 1 or weight < minimum:
            raise ValueError(
                f"{name}[{index}] must be an integer of at least {minimum}, "
                f"got {weight}"
            )
    return [int(weight) for weight in weights]


def _as_capacity(capacity: int, name: str, row_count: float = 1) -> int:
    """Return the capacity as a Python int, if its table is small enough."""
    if not isinstance(capacity, Number):
        raise TypeError(f"{name} must be an integer, got {capacity!r}")
    if not 0 <= capacity < math.inf or capacity % 1:
        raise ValueError(
            f"{name} must be an integer of at least 0, got {capacity}"
        )
    maximum = int(MAX_TABLE_CELLS / row_count)
    if int(capacity) > maximum:
        raise ValueError(
            f"{name} must be at most {maximum}, got {capacity}; "
            "use a larger unit"
        )
    return int(capacity)


def _as_items[Value: float](
    weights: Sequence[int], values: Sequence[Value], minimum_weight: int = 0
) -> tuple[list[int], list[Value]]:
    weights = as_numbers(weights, name="weights")  # a set has no indices
    values = as_numbers(values, name="values")
    check_same_length(weights=weights, values=values)
    return _as_weights(weights, name="weights", minimum=minimum_weight), values
