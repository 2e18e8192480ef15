from itertools import combinations, pairwise


def compute_answer(prices):
    trades = combinations(range(len(prices)), 2)
    gains = (
        prices[j] - prices[i] + compute_answer(prices[j + 2 :])
        for i, j in trades
    )
    return max([0, *gains])


def compute_wrong_answer(prices):
    """Ignores the cooldown."""
    return sum(max(0, b - a) for a, b in pairwise(prices))
