from itertools import product


def compute_answer(numbers, target):
    return target in map(sum, product(*((x, -x) for x in numbers)))


def compute_wrong_answer(numbers, target):
    """Rounds an odd total down."""
    positive_sum = (sum(numbers) + target) // 2
    return positive_sum in map(sum, product(*((x, 0) for x in numbers)))
