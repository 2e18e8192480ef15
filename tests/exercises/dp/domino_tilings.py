def compute_answer(n):
    from math import comb

    return sum(comb(n - pairs, pairs) for pairs in range(n // 2 + 1))


def compute_wrong_answer(n):
    """Starts from Fibonacci's base cases, one index too early."""
    current, following = 0, 1
    for _ in range(n):
        current, following = following, current + following
    return current
