def compute_answer(u, v):
    import math

    dot = sum(a * b for a, b in zip(u, v))
    return dot / (math.hypot(*u) * math.hypot(*v))


def compute_wrong_answer(u, v):
    """Forgets the square roots."""
    dot = sum(a * b for a, b in zip(u, v))
    return dot / (sum(a * a for a in u) * sum(b * b for b in v))
