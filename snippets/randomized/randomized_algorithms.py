"""Freivalds' algorithm: verify a matrix product without computing it."""

import numpy as np
from numpy.typing import ArrayLike, NDArray

from snippets.checks import as_integer
from snippets.randomized.seeding import create_seeded_generator


def _as_integer_matrix(matrix: ArrayLike, name: str) -> NDArray[np.object_]:
    """Copy into Python integers, which neither round nor overflow."""
    entries = np.array(matrix, dtype=object)
    if entries.ndim != 2:
        raise ValueError(f"{name} must be 2-D, got shape {entries.shape}")
    for entry in entries.flat:
        if not isinstance(entry, int | np.integer):
            raise TypeError(f"{name} must contain integers, got {entry!r}")
    entries.flat[:] = [int(entry) for entry in entries.flat]
    return entries


def freivalds(
    a: ArrayLike,
    b: ArrayLike,
    c: ArrayLike,
    rounds: int = 30,
    seed: int | None = None,
) -> bool:
    """Test whether a @ b equals c, for integer matrices.

    False is always correct. An incorrect c is accepted with probability at
    most 2 ** -rounds.

    Complexity: O(rounds · n²) time, O(n²) space, for n × n matrices.
    """
    rounds = as_integer(rounds, name="rounds", minimum=1)
    a = _as_integer_matrix(a, name="a")  # (m, n)
    b = _as_integer_matrix(b, name="b")  # (n, p)
    c = _as_integer_matrix(c, name="c")  # (m, p)
    if a.shape[1] != len(b) or c.shape != (len(a), b.shape[1]):
        raise ValueError(
            "a, b and c must have shapes (m, n), (n, p) and (m, p), "
            f"got {a.shape}, {b.shape} and {c.shape}"
        )
    random = create_seeded_generator(seed)
    for _ in range(rounds):
        r = random.choices([0, 1], k=c.shape[1])  # (p,)
        # The parentheses matter: (a @ b) @ r would take cubic time.
        if (a @ (b @ r) != c @ r).any():
            return False
    return True
