def compute_answer(balloons):
    """Solves the right subinterval first, unlike the snippet."""
    from functools import cache

    p = [1, *balloons, 1]

    @cache
    def solve(i, j):
        candidates = []
        for k in range(i + 1, j):
            (a, left_order), (b, right_order) = solve(i, k), solve(k, j)
            candidates.append(
                (
                    a + b + p[i] * p[k] * p[j],
                    [*right_order, *left_order, k - 1],
                )
            )
        return max(candidates, default=(0, []))

    return solve(0, len(p) - 1)[1]


def compute_wrong_answer(balloons):
    """Bursts the smallest first."""
    return sorted(range(len(balloons)), key=balloons.__getitem__)
