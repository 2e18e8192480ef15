def compute_answer(tolls):
    subgrids = [tolls[1:], [row[1:] for row in tolls]]
    remaining_costs = [
        compute_answer(subgrid)
        for subgrid in subgrids
        if subgrid and subgrid[0]
    ]
    return tolls[0][0] + min(remaining_costs, default=0)


def compute_wrong_answer(tolls):
    """Pads the table with zeros."""
    best = [0] * (len(tolls[0]) + 1)
    for row in tolls:
        for j, toll in enumerate(row, start=1):
            best[j] = toll + min(best[j], best[j - 1])
    return best[-1]
