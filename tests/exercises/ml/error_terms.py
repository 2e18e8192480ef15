def compute_answer(fits, truth):
    from statistics import mean, pvariance

    columns = list(zip(*fits))
    squares = [(mean(column) - f) ** 2 for column, f in zip(columns, truth)]
    return mean(squares), mean(map(pvariance, columns))


def compute_wrong_answer(fits, truth):
    """Averages the bias before squaring it."""
    from statistics import mean, pvariance

    columns = list(zip(*fits))
    bias = mean(mean(column) - f for column, f in zip(columns, truth))
    return bias**2, mean(map(pvariance, columns))
