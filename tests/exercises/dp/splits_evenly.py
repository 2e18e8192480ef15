def compute_answer(numbers):
    differences = {0}
    for number in numbers:
        differences = {
            difference + sign * number
            for difference in differences
            for sign in (1, -1)
        }
    return 0 in differences


def compute_wrong_answer(numbers):
    """Greedily adds the largest number to the subset with the smaller sum."""
    difference = 0
    for number in sorted(numbers, reverse=True):
        difference = abs(difference - number)
    return difference == 0
