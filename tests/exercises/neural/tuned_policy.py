def compute_answer(reference, rewards, beta):
    import math

    weights = [
        p * math.exp((r - max(rewards)) / beta)
        for p, r in zip(reference, rewards)
    ]
    return [weight / sum(weights) for weight in weights]


def compute_wrong_answer(reference, rewards, beta):
    """Omits the reference probabilities."""
    import math

    weights = [math.exp((r - max(rewards)) / beta) for r in rewards]
    return [weight / sum(weights) for weight in weights]
