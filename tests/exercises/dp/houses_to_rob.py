def compute_answer(values):
    """Breaks ties towards robbing, and lists the houses backwards."""
    previous = best = (0, [])
    for i, value in enumerate(values):
        previous, best = (
            best,
            max(best, (previous[0] + value, [i, *previous[1]])),
        )
    return best[1]


def compute_wrong_answer(values):
    """Robs every other house."""
    candidates = [list(range(start, len(values), 2)) for start in (0, 1)]
    return max(candidates, key=lambda houses: sum(values[i] for i in houses))
