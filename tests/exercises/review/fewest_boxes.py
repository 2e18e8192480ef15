from itertools import product


def compute_answer(sizes, screws):
    orders = product(*(range(0, screws + 1, size) for size in sizes))
    counts = (
        sum(amount // size for amount, size in zip(order, sizes))
        for order in orders
        if sum(order) == screws
    )
    return min(counts, default=None)


def compute_wrong_answer(sizes, screws):
    """Gives an unreachable total the cost 0 instead of infinity."""
    best = [0]
    for c in range(1, screws + 1):
        best.append(min((best[c - s] + 1 for s in sizes if s <= c), default=0))
    return best[-1]
