from bisect import bisect_left


def compute_answer(numbers):
    subsequences = [[]]
    for x in numbers:
        subsequences += [[*c, x] for c in subsequences if not c or c[-1] < x]
    return max(subsequences, key=len)


def compute_wrong_answer(numbers):
    """Returns the tails array, which need not be a subsequence."""
    tails = []
    for x in numbers:
        k = bisect_left(tails, x)
        tails[k : k + 1] = [x]
    return tails
