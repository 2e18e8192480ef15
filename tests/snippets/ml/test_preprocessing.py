import numpy as np
import pytest
from numpy.testing import assert_allclose
from sklearn import preprocessing

from snippets.ml.preprocessing import center_columns, find_varying_columns


@pytest.mark.reference("scikit-learn")
def test_centering_matches_scikit_learn():
    X = np.random.default_rng(0).normal(3, 2, (6, 4))
    expected = preprocessing.scale(X, with_std=False)
    assert_allclose(center_columns(X), expected)


@pytest.mark.reference("closed form")
@pytest.mark.parametrize("scale", [1e-20, 1, -1, 1e20])
def test_rounding_error_is_not_variation(scale):
    X = scale * np.array([[0, 0.3, 1e12, 0], [0, 0.1 + 0.2, 1e12 + 1, 1]])
    assert find_varying_columns(X).tolist() == [False, False, True, True]
    assert not center_columns(X)[:, :2].any()


def test_one_example_has_no_varying_column():
    assert not find_varying_columns(np.array([[1.0, 2.0]])).any()
