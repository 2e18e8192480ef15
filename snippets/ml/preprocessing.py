"""Feature matrices: column operations, and types for sparse input."""

from typing import Protocol, Self, runtime_checkable

import numpy as np
from numpy.typing import ArrayLike, NDArray

from snippets.checks import Array

# A smaller relative difference, as between 0.1 + 0.2 and 0.3, is rounding.
CONSTANT_COLUMN_TOLERANCE = 1e-14


class CsrPoints(Protocol):
    """The parts of a scipy.sparse CSR matrix that k-means uses."""

    data: Array
    shape: tuple[int, int]

    def tocsr(self) -> Self: ...
    def astype(self, dtype: type, copy: bool) -> Self: ...
    def power(self, exponent: int) -> Self: ...
    def sum(self, axis: int) -> Array: ...
    def mean(self, axis: int) -> Array: ...
    def __getitem__(self, indices: ArrayLike) -> Self: ...
    def __matmul__(self, other: Array) -> Array: ...


@runtime_checkable
class SparsePoints(Protocol):
    """Any scipy.sparse matrix, recognized without importing SciPy."""

    def tocsr(self) -> CsrPoints: ...


def find_varying_columns(X: Array) -> NDArray[np.bool_]:
    """Return a mask of the columns that vary by more than rounding error.

    Complexity: O(nd) time, O(d) space, for n examples and d features.
    """
    ranges = np.ptp(X, axis=0)  # (d,)
    return np.asarray(ranges > CONSTANT_COLUMN_TOLERANCE * abs(X[0]))


def center_columns(X: Array) -> Array:
    """Subtract each column's mean, making a constant column exactly zero.

    Complexity: O(nd) time and space, for n examples and d features.
    """
    centered = X - X.mean(axis=0)  # (n, d)
    return np.asarray(centered * find_varying_columns(X))
