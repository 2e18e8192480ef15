def compute_answer(x, y, n):
    from statistics import linear_regression, mean

    slope, intercept = linear_regression(x[:n], y[:n])
    squares = [(b - slope * a - intercept) ** 2 for a, b in zip(x, y)]
    return mean(squares[:n]), mean(squares[n:])


def compute_wrong_answer(x, y, n):
    """Fits the validation points too."""
    from statistics import linear_regression, mean

    slope, intercept = linear_regression(x, y)
    squares = [(b - slope * a - intercept) ** 2 for a, b in zip(x, y)]
    return mean(squares[:n]), mean(squares[n:])
