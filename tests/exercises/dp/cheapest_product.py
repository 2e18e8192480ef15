def compute_answer(p):
    if len(p) == 2:
        return 0
    return min(
        compute_answer(p[: k + 1])
        + compute_answer(p[k:])
        + p[0] * p[k] * p[-1]
        for k in range(1, len(p) - 1)
    )


def compute_wrong_answer(p):
    """Fills row by row, and so reads cells that are still zero."""
    cost = [[0] * len(p) for _ in p]
    for i in range(len(p)):
        for j in range(i + 2, len(p)):
            cost[i][j] = min(
                cost[i][k] + cost[k][j] + p[i] * p[k] * p[j]
                for k in range(i + 1, j)
            )
    return cost[0][-1]
