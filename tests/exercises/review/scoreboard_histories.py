def compute_answer(scores, total):
    if total <= 0:
        return int(total == 0)
    return sum(compute_answer(scores, total - score) for score in scores)


def compute_wrong_answer(scores, total):
    """Counts combinations instead of sequences."""
    ways = [1] + [0] * total
    for score in scores:
        for c in range(score, total + 1):
            ways[c] += ways[c - score]
    return ways[total]
