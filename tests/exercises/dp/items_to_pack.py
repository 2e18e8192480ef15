def compute_answer(weights, values, capacity):
    """Breaks ties towards later items, and lists them backwards."""
    best = [(0, [])] * (capacity + 1)
    for i, weight in enumerate(weights):
        for c in range(capacity, weight - 1, -1):
            value, items = best[c - weight]
            best[c] = max(best[c], (value + values[i], [i, *items]))
    return best[-1][1]


def compute_wrong_answer(weights, values, capacity):
    """Iterates in ascending order, and so takes an item more than once."""
    best = [(0, [])] * (capacity + 1)
    for i, weight in enumerate(weights):
        for c in range(weight, capacity + 1):
            value, items = best[c - weight]
            best[c] = max(best[c], (value + values[i], [i, *items]))
    return best[-1][1]
