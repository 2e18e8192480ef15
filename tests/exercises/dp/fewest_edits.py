def compute_answer(a, b):
    from functools import cache

    @cache
    def solve(i, j):
        if i == len(a) or j == len(b):
            return len(a) - i + len(b) - j
        paired = solve(i + 1, j + 1) + (a[i] != b[j])
        return min(paired, solve(i + 1, j) + 1, solve(i, j + 1) + 1)

    return solve(0, 0)


def compute_wrong_answer(a, b):
    """Compares index by index, with no gaps in the alignment."""
    return sum(x != y for x, y in zip(a, b)) + abs(len(a) - len(b))
