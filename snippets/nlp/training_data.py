"""Validation of the feature matrices and class labels of text models."""

from collections.abc import Iterable
from typing import NamedTuple, Protocol, Self, runtime_checkable

import numpy as np
from numpy.typing import ArrayLike, NDArray

from snippets.checks import Array, as_array, as_list


class CsrFeatures(Protocol):
    """The operations on a SciPy CSR matrix that a linear model needs."""

    data: Array

    @property
    def shape(self) -> tuple[int, ...]: ...
    def astype(self, dtype: type[float]) -> Self: ...
    def power(self, exponent: int) -> Self: ...
    def sum(self, axis: int) -> Array: ...
    def __matmul__(self, vector: Array) -> Array: ...
    def __rmatmul__(self, vector: object) -> Array: ...


@runtime_checkable
class SparseFeatures(Protocol):
    """Any scipy.sparse matrix, recognized without importing SciPy."""

    def tocsr(self) -> CsrFeatures: ...


type FeatureMatrix = Array | CsrFeatures
type FeatureMatrixLike = ArrayLike | SparseFeatures
type ClassLabel = int | str
type ClassLabelArray = NDArray[np.generic]


def as_dense_or_csr(values: FeatureMatrixLike, name: str) -> FeatureMatrix:
    """Return a matrix of finite floats, in CSR format if it was sparse.

    Complexity: O(m) time and space, for m stored entries.
    """
    if not isinstance(values, SparseFeatures):
        return as_array(values, ndim=2, name=name)
    matrix = values.tocsr().astype(float)
    if len(matrix.shape) != 2:
        raise ValueError(f"{name} must be 2-D, got shape {matrix.shape}")
    as_array(matrix.data, name=name)  # rejects NaN and infinity
    return matrix


class EncodedLabels(NamedTuple):
    classes: ClassLabelArray  # the distinct labels, sorted
    indices: NDArray[np.intp]  # each example's index in `classes`


def encode_labels(
    labels: Iterable[ClassLabel], example_count: int
) -> EncodedLabels:
    """Return the sorted classes, and the class index of each example.

    Complexity: O(n log n) time, O(n) space, for n labels.
    """
    label_array = np.array(as_list(labels, name="labels"))
    if label_array.shape != (example_count,):
        raise ValueError(
            f"labels must have shape ({example_count},), one per example, "
            f"got {label_array.shape}"
        )
    classes, indices = np.unique(label_array, return_inverse=True)
    return EncodedLabels(classes, indices)
