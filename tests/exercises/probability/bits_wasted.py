def compute_answer(p, q):
    from math import inf, log2

    return sum(a * log2(a / b) if b else inf for a, b in zip(p, q) if a)


def compute_wrong_answer(p, q):
    """Skips the outcomes where q is 0, instead of returning infinity."""
    from math import log2

    return sum(a * log2(a / b) for a, b in zip(p, q) if a and b)
