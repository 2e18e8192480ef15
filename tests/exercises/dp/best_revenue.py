def compute_answer(prices):
    best = [0, *prices]
    for i in range(2, len(best)):
        best[i] = max(best[k] + best[i - k] for k in range(i))
    return best[-1]


def compute_wrong_answer(prices):
    """Makes at most one cut."""
    uncut_prices = [0, *prices]
    return max(a + b for a, b in zip(uncut_prices, reversed(uncut_prices)))
