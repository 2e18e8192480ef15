def compute_answer(labels, scores):
    positives = [score for y, score in zip(labels, scores) if y == 1]
    negatives = [score for y, score in zip(labels, scores) if y == 0]
    pairs = [(p, n) for p in positives for n in negatives]
    return sum((p > n) + (p == n) / 2 for p, n in pairs) / len(pairs)


def compute_wrong_answer(labels, scores):
    """Counts a tie as 0 instead of 1/2."""
    positives = [score for y, score in zip(labels, scores) if y == 1]
    negatives = [score for y, score in zip(labels, scores) if y == 0]
    pairs = [(p, n) for p in positives for n in negatives]
    return sum(p > n for p, n in pairs) / len(pairs)
