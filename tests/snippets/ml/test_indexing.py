import numpy as np
import pandas as pd
import pytest
from scipy import sparse

from snippets.ml.indexing import (
    check_fold_factory,
    count_examples,
    take_columns,
    take_rows,
    validate_folds,
)

X = np.arange(6).reshape(3, 2)
y = [7, 8, 9]


def make_frame(values):
    return pd.DataFrame(values, index=[2, 1, 0], columns=[1, 0])


def to_list(data):
    dense = data.toarray() if sparse.issparse(data) else data
    return np.asarray(dense).tolist()


@pytest.mark.reference("NumPy")
@pytest.mark.parametrize(
    "convert", [np.asarray, np.ndarray.tolist, make_frame, sparse.coo_matrix]
)
def test_containers_are_indexed_by_position(convert):
    data = convert(X)
    indices = np.array([2, 0])
    assert count_examples(data) == 3
    assert to_list(take_rows(data, indices)) == X[indices].tolist()
    assert to_list(take_columns(data, (1,))) == X[:, [1]].tolist()


def test_take_rows_preserves_the_container():
    indices = np.array([1, 0])
    assert take_rows([["a"], ["b", "c"]], indices) == [["b", "c"], ["a"]]
    assert take_rows(pd.Series(y, [2, 1, 0]), indices).tolist() == [8, 7]
    assert isinstance(take_rows(X, indices), np.ndarray)
    assert list(take_columns(make_frame(X), (0,)).columns) == [1]


def test_mappings_and_iterators_are_rejected():
    with pytest.raises(TypeError, match="data must be a sequence"):
        take_rows({0: "a"}, np.array([0]))
    with pytest.raises(TypeError, match="data must have a length"):
        count_examples(iter(y))


def test_valid_folds_are_returned_as_arrays():
    folds = validate_folds(iter([([0], [1]), ([2], [0])]), X, y)
    actual = [(a.tolist(), b.tolist()) for a, b in folds]
    assert actual == [([0], [1]), ([2], [0])]


@pytest.mark.parametrize(
    ("folds", "error", "message"),
    [
        (5, TypeError, "folds must be iterable"),
        (([0, 1], [2]), TypeError, "pairs"),
        ([([0], [1], [2])], TypeError, "pairs"),
        ([([True, False, True], [1])], TypeError, "integers, got bool"),
        ([([0], [2.0])], TypeError, "integers, got float64"),
        ([], ValueError, "exhausted"),
        ([([], [2])], ValueError, "no empty set"),
        ([([-1, 0], [2])], ValueError, "non-negative, got -1"),
        ([([0], [1]), ([0, 2], [1, 2])], ValueError, "index 2 in both"),
        ([([0], [1])], ValueError, "3 examples, got folds for 2"),
        ([([0], [2, 3])], ValueError, "3 examples, got folds for 4"),
    ],
)
def test_invalid_folds(folds, error, message):
    with pytest.raises(error, match=message):
        validate_folds(folds, X, y)


def test_lengths_must_match():
    with pytest.raises(ValueError, match="y must have 3 targets, got 2"):
        validate_folds([([0], [2])], X, y[1:])


def test_a_fold_factory_must_be_callable():
    check_fold_factory(lambda X, y: [])
    with pytest.raises(TypeError, match="make_folds .* got 5"):
        check_fold_factory(5)
