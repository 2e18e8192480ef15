def compute_answer(a, b):
    """Recurses on suffixes, so it breaks ties unlike the snippet."""
    from functools import cache

    @cache
    def solve(i, j):
        if i == len(a) or j == len(b):
            return ""
        if a[i] == b[j]:
            return a[i] + solve(i + 1, j + 1)
        return max(solve(i + 1, j), solve(i, j + 1), key=len)

    return solve(0, 0)


def compute_wrong_answer(a, b):
    """Greedily takes the earliest match."""
    common = ""
    for letter in a:
        if letter in b:
            common += letter
            b = b[b.index(letter) + 1 :]
    return common
