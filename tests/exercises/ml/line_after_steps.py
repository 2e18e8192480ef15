def compute_answer(x, y, rate, steps):
    b = w = 0
    for _ in range(steps):
        residuals = [t - b - w * s for s, t in zip(x, y)]
        b += 2 * rate * sum(residuals) / len(x)
        w += 2 * rate * sum(r * s for r, s in zip(residuals, x)) / len(x)
    return [b, w]


def compute_wrong_answer(x, y, rate, steps):
    """Updates the intercept before computing the slope's derivative."""
    b = w = 0
    for _ in range(steps):
        b += 2 * rate * sum(t - b - w * s for s, t in zip(x, y)) / len(x)
        w += 2 * rate * sum((t - b - w * s) * s for s, t in zip(x, y)) / len(x)
    return [b, w]
