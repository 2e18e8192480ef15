def compute_answer(a, b, c, r):
    def multiply_vector(matrix, vector):
        return [sum(x * y for x, y in zip(row, vector)) for row in matrix]

    pairs = zip(
        multiply_vector(a, multiply_vector(b, r)), multiply_vector(c, r)
    )
    return [row for row, (x, y) in enumerate(pairs) if x != y]


def compute_wrong_answer(a, b, c, r):
    """Applies the two matrices in the wrong order."""
    import numpy as np

    return np.flatnonzero(np.dot(b, np.dot(a, r)) != np.dot(c, r)).tolist()
