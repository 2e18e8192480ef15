from itertools import accumulate, product


def compute_answer(slope):
    return max(
        sum(row[j] for row, j in zip(slope, accumulate(moves, initial=0)))
        for moves in product((0, 1), repeat=len(slope) - 1)
    )


def compute_wrong_answer(slope):
    """Takes each row's maximum, even if it is unreachable."""
    return sum(map(max, slope))
