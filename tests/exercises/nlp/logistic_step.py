def compute_answer(X, y, theta, rate):
    import math

    updated_theta = list(theta)
    for row, label in zip(X, y):
        z = sum(w * x for w, x in zip(theta, [*row, 1]))
        error = 1 / (1 + math.exp(-z)) - label
        updated_theta = [
            w - rate * error * x for w, x in zip(updated_theta, [*row, 1])
        ]
    return updated_theta


def compute_wrong_answer(X, y, theta, rate):
    """Updates theta after each example, instead of once per batch."""
    import math

    for row, label in zip(X, y):
        z = sum(w * x for w, x in zip(theta, [*row, 1]))
        error = 1 / (1 + math.exp(-z)) - label
        theta = [w - rate * error * x for w, x in zip(theta, [*row, 1])]
    return theta
