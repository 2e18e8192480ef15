def compute_answer(field):
    if not field or field[0][:1] != ".":
        return 0
    if field == ["."]:
        return 1
    return compute_answer(field[1:]) + compute_answer(
        [row[1:] for row in field]
    )


def compute_wrong_answer(field):
    """Fills the first row with ones, even past an obstacle."""
    ways = [int(cell == ".") for cell in field[0]]
    for row in field[1:]:
        for j, cell in enumerate(row):
            ways[j] = (cell == ".") * (ways[j] + (ways[j - 1] if j else 0))
    return ways[-1]
