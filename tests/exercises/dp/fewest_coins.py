def compute_answer(coins, total):
    reachable = {0}
    for count in range(total + 1):
        if total in reachable:
            return count
        reachable = {amount + coin for amount in reachable for coin in coins}
    return None


def compute_wrong_answer(coins, total):
    """Greedily takes the largest coin that fits."""
    count = 0
    for coin in sorted(coins, reverse=True):
        count += total // coin
        total %= coin
    return None if total else count
