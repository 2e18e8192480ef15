def compute_answer(labels, flags):
    tp = sum(y and flag for y, flag in zip(labels, flags))
    return 2 * tp / (sum(labels) + sum(flags))


def compute_wrong_answer(labels, flags):
    """The arithmetic mean of precision and recall."""
    tp = sum(y and flag for y, flag in zip(labels, flags))
    return (tp / max(sum(flags), 1) + tp / sum(labels)) / 2
