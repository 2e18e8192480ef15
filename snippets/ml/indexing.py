"""Positional indexing of datasets, and validation of fold indices.

A dataset is a list, a NumPy array, a SciPy sparse matrix or a pandas object.
"""

from collections.abc import Iterable, Sequence, Sized
from typing import Protocol, cast, runtime_checkable

import numpy as np
from numpy.typing import NDArray

from snippets.checks import Array, check_ordered

type Indices = NDArray[np.intp]


# These protocols identify a container without importing pandas or SciPy.
@runtime_checkable
class _PandasObject(Protocol):
    @property
    def iloc(self) -> Array: ...


@runtime_checkable
class _SparseMatrix(Protocol):
    shape: tuple[int, ...]

    def tocsr(self) -> Array: ...


def count_examples(data: object) -> int:
    """Return the number of rows in a list, array, sparse matrix or DataFrame.

    Complexity: O(1) time and space.
    """
    if isinstance(data, _SparseMatrix):
        return data.shape[0]
    if not isinstance(data, Sized):
        raise TypeError(f"data must have a length, got {data!r:.40}")
    return len(data)


def take_rows[Data](data: Data, indices: Indices) -> Data:
    """Select rows of a list, array, sparse matrix or DataFrame by position.

    Complexity: O(md) time and space, for m indices and d columns.
    """
    if isinstance(data, np.ndarray):
        return cast(Data, data[indices])
    if isinstance(data, _PandasObject):
        return cast(Data, data.iloc[indices])
    if isinstance(data, _SparseMatrix):
        return cast(Data, data.tocsr()[indices])
    check_ordered(data, "data")
    rows = cast(Sequence[object], data)
    return cast(Data, [rows[index] for index in indices])


def take_columns[Data](X: Data, indices: Sequence[int]) -> Data:
    """Select columns of an array, sparse matrix or DataFrame by position.

    A list of rows is converted to an array.

    Complexity: O(nm) time and space, for n rows and m indices.
    """
    columns = list(indices)
    if isinstance(X, _PandasObject):
        return cast(Data, X.iloc[:, columns])
    if isinstance(X, _SparseMatrix):
        return cast(Data, X.tocsr()[:, columns])
    return cast(Data, np.asarray(X)[:, columns])


def _validate_fold(fold: Iterable[Indices]) -> tuple[Indices, Indices]:
    """Return a fold as two disjoint, non-empty arrays of indices."""
    arrays = [np.asarray(indices) for indices in fold]
    if [array.ndim for array in arrays] != [1, 1]:
        raise TypeError(
            "folds must contain (training, validation) pairs, such as "
            f"[hold_out(n)], got the element {fold!r:.40}"
        )
    for array in arrays:
        if not array.size:
            raise ValueError(f"folds must have no empty set, got {fold!r:.60}")
        if array.dtype.kind not in "iu":
            raise TypeError(f"folds must hold integers, got {array.dtype}")
        if array.min() < 0:
            raise ValueError(f"folds must be non-negative, got {array.min()}")
    training, validation = arrays
    overlap = validation[np.isin(validation, training)]
    if overlap.size:
        raise ValueError(
            "folds must have disjoint training and validation sets, "
            f"got index {overlap[0]} in both"
        )
    return training, validation


def validate_folds(
    folds: Iterable[tuple[Indices, Indices]], X: object, y: object
) -> list[tuple[Indices, Indices]]:
    """Return the folds as a list, if they were made for a dataset this size.

    The largest index in any fold must be that of the last example.

    Complexity: O(nk) time and space, for n examples and k folds.
    """
    n = count_examples(X)
    if count_examples(y) != n:
        raise ValueError(f"y must have {n} targets, got {count_examples(y)}")
    if not isinstance(folds, Iterable):
        raise TypeError(
            f"folds must be iterable, such as k_fold({n}, 5), got {folds!r}"
        )
    pairs = [_validate_fold(fold) for fold in folds]
    if not pairs:
        raise ValueError(
            f"folds must not be empty or an exhausted iterator, got {folds!r}"
        )
    last_index = max(indices.max() for pair in pairs for indices in pair)
    if last_index != n - 1:
        raise ValueError(
            f"folds must be made for {n} examples, "
            f"got folds for {last_index + 1}"
        )
    return pairs


def check_fold_factory(make_folds: object) -> None:
    """Require a function that makes folds, and not the folds themselves.

    Complexity: O(1) time and space.
    """
    if not callable(make_folds):
        raise TypeError(
            "make_folds must be a function, such as "
            f"lambda X, y: k_fold(len(y), 5), got {make_folds!r:.40}"
        )
