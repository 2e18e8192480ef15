from itertools import combinations, pairwise


def compute_answer(prices, fee):
    gains = (
        prices[j] - prices[i] - fee + compute_answer(prices[j + 1 :], fee)
        for i, j in combinations(range(len(prices)), 2)
    )
    return max([0, *gains])


def compute_wrong_answer(prices, fee):
    """Pays the fee on each day of a price increase."""
    return sum(max(0, b - a - fee) for a, b in pairwise(prices))
