def compute_answer(errors, d):
    order = []
    while remaining := set(range(d)) - set(order):
        order.append(
            min(remaining, key=lambda j: errors[(*sorted([*order, j]),)])
        )
    return order


def compute_wrong_answer(errors, d):
    """Ranks each feature independently, as a filter method does."""
    return sorted(range(d), key=lambda j: errors[j,])
