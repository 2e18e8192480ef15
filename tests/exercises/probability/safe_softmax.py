def compute_answer(scores):
    from math import exp

    weights = [exp(score - max(scores)) for score in scores]
    return [weight / sum(weights) for weight in weights]


def compute_wrong_answer(scores):
    """Exponentiates without subtracting the largest score."""
    from math import exp

    return [exp(score) / sum(map(exp, scores)) for score in scores]
