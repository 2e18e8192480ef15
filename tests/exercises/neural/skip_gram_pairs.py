def compute_answer(ids, window):
    return [
        [center, other]
        for i, center in enumerate(ids)
        for j, other in enumerate(ids)
        if 0 < abs(i - j) <= window
    ]


def compute_wrong_answer(ids, window):
    """Skips the center word by value, and so loses repeated words."""
    return [
        [center, other]
        for i, center in enumerate(ids)
        for j, other in enumerate(ids)
        if abs(i - j) <= window and other != center
    ]
