import math
from itertools import combinations


def compute_answer(numbers):
    intervals = combinations(range(len(numbers) + 1), 2)
    return max(math.prod(numbers[i:j]) for i, j in intervals)


def compute_wrong_answer(numbers):
    """Does not track the minimum product."""
    best = maximum = numbers[0]
    for number in numbers[1:]:
        maximum = max(number, maximum * number)
        best = max(best, maximum)
    return best
