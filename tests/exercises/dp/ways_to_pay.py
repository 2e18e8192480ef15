def compute_answer(coins, total):
    if not coins:
        return int(total == 0)
    remainders = range(total, -1, -coins[0])
    return sum(
        compute_answer(coins[1:], remainder) for remainder in remainders
    )


def compute_wrong_answer(coins, total):
    """Has totals in the outer loop, and so counts each order separately."""
    ways = [1]
    for c in range(1, total + 1):
        ways.append(sum(ways[c - coin] for coin in coins if coin <= c))
    return ways[total]
