def compute_answer(x, y, penalty):
    xy, xx = sum(a * b for a, b in zip(x, y)), sum(a * a for a in x)
    return (max(xy - penalty / 2, 0) + min(xy + penalty / 2, 0)) / xx


def compute_wrong_answer(x, y, penalty):
    """Handles only positive slopes."""
    xy, xx = sum(a * b for a, b in zip(x, y)), sum(a * a for a in x)
    return max(xy - penalty / 2, 0) / xx
