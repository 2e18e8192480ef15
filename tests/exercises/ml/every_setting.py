def compute_answer(grid):
    combinations = [{}]
    for name, values in grid.items():
        combinations = [
            {**s, name: value} for s in combinations for value in values
        ]
    return combinations


def compute_wrong_answer(grid):
    """Zips the lists instead of taking their Cartesian product."""
    return [dict(zip(grid, row)) for row in zip(*grid.values())] or [{}]
