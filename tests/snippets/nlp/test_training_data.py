import math

import numpy as np
import pandas as pd
import pytest
from scipy import sparse
from sklearn.preprocessing import LabelEncoder

from snippets.nlp.training_data import as_dense_or_csr, encode_labels


@pytest.mark.reference("SciPy")
@pytest.mark.parametrize("container", [sparse.coo_matrix, sparse.dok_array])
def test_a_sparse_matrix_is_converted_to_float_csr(container):
    matrix = container([[1, 0], [2, 3]])
    actual = as_dense_or_csr(matrix, "X")
    assert actual.format == "csr"
    assert actual.dtype == float
    assert np.array_equal(actual.toarray(), matrix.toarray())


@pytest.mark.parametrize("container", [list, np.array, pd.DataFrame])
def test_a_dense_matrix_stays_dense(container):
    assert as_dense_or_csr(container([[1, 0]]), "X").tolist() == [[1, 0]]


@pytest.mark.parametrize("container", [np.array, sparse.coo_array])
def test_an_invalid_matrix_is_rejected(container):
    with pytest.raises(ValueError, match="X must be 2-D, got shape"):
        as_dense_or_csr(container([1, 2]), "X")
    with pytest.raises(ValueError, match="X must be finite, got nan"):
        as_dense_or_csr(container([[1, math.nan]]), "X")


@pytest.mark.reference("scikit-learn")
@pytest.mark.parametrize("labels", [["b", "a", "c", "b"], [7, 7, -1, 2]])
def test_encode_labels(labels):
    encoder = LabelEncoder().fit(labels)
    actual = encode_labels(pd.Series(labels, index=[3, 2, 1, 0]), 4)
    assert actual.classes.tolist() == encoder.classes_.tolist()
    assert actual.indices.tolist() == encoder.transform(labels).tolist()


@pytest.mark.parametrize("labels", [[0], [0, 1, 1], [[0], [1]]])
def test_each_example_needs_one_label(labels):
    with pytest.raises(ValueError, match=r"labels must have shape \(2,\)"):
        encode_labels(labels, 2)
