def compute_answer(x, y, penalty):
    x_mean = sum(x) / len(x)
    y_mean = sum(y) / len(y)
    xy = sum((a - x_mean) * (b - y_mean) for a, b in zip(x, y))
    w = xy / (sum((a - x_mean) ** 2 for a in x) + penalty)
    return w, y_mean - w * x_mean


def compute_wrong_answer(x, y, penalty):
    """Does not center x and y."""
    w = sum(a * b for a, b in zip(x, y)) / (sum(a * a for a in x) + penalty)
    return w, (sum(y) - w * sum(x)) / len(x)
