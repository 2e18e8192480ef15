def compute_answer(counts):
    import numpy as np

    return bool(np.linalg.matrix_rank(counts) == 1)


def compute_wrong_answer(counts):
    """Tests one cell, which is enough only for a two-by-two table."""
    total, column = sum(map(sum, counts)), sum(row[0] for row in counts)
    return counts[0][0] * total == sum(counts[0]) * column
