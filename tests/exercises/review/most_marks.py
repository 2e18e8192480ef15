def compute_answer(minutes, marks, time):
    subsets = [(0, 0)]
    for weight, value in zip(minutes, marks):
        subsets += [
            (total_weight + weight, total_value + value)
            for total_weight, total_value in subsets
        ]
    return max(
        total_value
        for total_weight, total_value in subsets
        if total_weight <= time
    )


def compute_wrong_answer(minutes, marks, time):
    """Iterates in ascending order, and so takes an item more than once."""
    best = [0] * (time + 1)
    for weight, value in zip(minutes, marks):
        for t in range(weight, time + 1):
            best[t] = max(best[t], best[t - weight] + value)
    return best[time]
