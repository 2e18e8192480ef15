"""Problems whose state is an index and a state of a finite-state machine."""

import math
from collections.abc import Sequence

from snippets.checks import as_numbers
from snippets.dp.grids import NumberGrid, as_grid
from snippets.dp.one_dimensional_dp import house_robber_total


def cooldown_table(prices: Sequence[float]) -> list[list[float]]:
    """Return each day's maximum balance when holding, just sold and free.

    Complexity: O(n) time and space, for n prices.
    """
    p = as_numbers(prices, name="prices")
    H = [-math.inf] * len(p)  # holding
    S = [-math.inf] * len(p)  # just sold
    F = [-math.inf] * len(p)  # free
    if p:
        H[0] = -p[0]
        F[0] = 0
    for i in range(1, len(p)):
        H[i] = max(H[i - 1], F[i - 1] - p[i])  # keep the share, or buy
        S[i] = H[i - 1] + p[i]  # sell
        F[i] = max(F[i - 1], S[i - 1])  # wait, or cool down
    return [H, S, F]


def profit_with_cooldown(prices: Sequence[float]) -> float:
    """Return the maximum profit, with no purchase on the day after a sale.

    Complexity: O(n) time and space, for n prices.
    """
    _, S, F = cooldown_table(prices)
    return max(F[-1], S[-1]) if F else 0


def paint_houses(costs: NumberGrid) -> float:
    """Return the minimum cost of painting adjacent houses different colours.

    Painting house i in colour s costs costs[i][s].

    Complexity: O(nk²) time, O(nk) space, for n houses and k colours.
    """
    c = as_grid(costs, name="costs")
    colours = range(len(c[0]))
    if len(colours) == 1 and len(c) > 1:
        raise ValueError(
            f"costs must have at least two colours for {len(c)} houses, got 1"
        )
    P = c[0]
    for cost in c[1:]:
        P = [cost[s] + min(P[r] for r in colours if r != s) for s in colours]
    return min(P)


def house_robber_circle(values: Sequence[int]) -> int:
    """Return the maximum sum of non-adjacent values in a circular array.

    Complexity: O(n) time and space, for n values.
    """
    v = as_numbers(values, name="values")
    skip_first = house_robber_total(v[1:])
    rob_first = v[0] + house_robber_total(v[2:-1]) if v else 0
    return max(skip_first, rob_first)
