def compute_answer(kilos, prices, capacity):
    unit_prices = [p for p, stock in zip(prices, kilos) for _ in range(stock)]
    return sum(sorted(unit_prices, reverse=True)[:capacity])


def compute_wrong_answer(kilos, prices, capacity):
    """Takes only whole items, as in the 0/1 knapsack problem."""
    total_value = 0
    for price, stock in sorted(zip(prices, kilos), reverse=True):
        if stock <= capacity:
            total_value, capacity = (
                total_value + price * stock,
                capacity - stock,
            )
    return total_value
