def compute_answer(n, k):
    fold_size, remainder = divmod(n, k)
    boundaries = [j * fold_size + min(j, remainder) for j in range(k + 1)]
    return [
        ([*range(start), *range(end, n)], [*range(start, end)])
        for start, end in zip(boundaries, boundaries[1:])
    ]


def compute_wrong_answer(n, k):
    """Never validates on the remainder."""
    boundaries = [j * (n // k) for j in range(k + 1)]
    return [
        ([*range(start), *range(end, n)], [*range(start, end)])
        for start, end in zip(boundaries, boundaries[1:])
    ]
