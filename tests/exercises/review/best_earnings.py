from itertools import pairwise, product


def compute_answer(north, south, fare):
    return max(
        sum(pay[town] for pay, town in zip(zip(north, south), towns))
        - fare * sum(a != b for a, b in pairwise(towns))
        for towns in product((0, 1), repeat=len(north))
    )


def compute_wrong_answer(north, south, fare):
    """Greedily takes each week's higher pay."""
    towns = [a < b for a, b in zip(north, south)]
    moves = sum(a != b for a, b in pairwise(towns))
    return sum(map(max, north, south)) - fare * moves
