from functools import cache
from itertools import zip_longest


@cache
def compute_answer(score, played):
    if not score or not played:
        return len(score + played)
    return min(
        compute_answer(score[1:], played) + 1,
        compute_answer(score, played[1:]) + 1,
        compute_answer(score[1:], played[1:]) + (score[0] != played[0]),
    )


def compute_wrong_answer(score, played):
    """Compares index by index, with no gaps in the alignment."""
    return sum(a != b for a, b in zip_longest(score, played))
