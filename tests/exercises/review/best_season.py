from itertools import combinations


def compute_answer(profits):
    intervals = combinations(range(len(profits) + 1), 2)
    return max(sum(profits[i:j]) for i, j in intervals)


def compute_wrong_answer(profits):
    """Allows the empty subarray."""
    best = total = 0
    for profit in profits:
        total = max(0, total + profit)
        best = max(best, total)
    return best
