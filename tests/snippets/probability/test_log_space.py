import math

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from hypothesis.extra.numpy import array_shapes, arrays
from numpy.testing import assert_allclose, assert_array_equal
from scipy import special

from snippets.probability.log_space import (
    log_sigmoid,
    log_softmax,
    log_sum_exp,
    sigmoid,
    softmax,
)

REFERENCES = {
    log_sum_exp: lambda z: special.logsumexp(z, axis=-1),
    softmax: lambda z: special.softmax(z, axis=-1),
    log_softmax: lambda z: special.log_softmax(z, axis=-1),
    sigmoid: special.expit,
    log_sigmoid: special.log_expit,
}
scores = arrays(
    float,
    array_shapes(max_dims=3, max_side=3),
    elements=st.floats(-5, 5) | st.floats(-1e4, 1e4),
)


@pytest.mark.reference("SciPy")
@given(scores)
def test_agrees_with_scipy(z):
    before = z.copy()
    for function, reference in REFERENCES.items():
        assert_allclose(function(z), reference(z), 1e-12, 1e-14, strict=True)
    assert_array_equal(z, before)


@pytest.mark.reference("SciPy")
def test_the_sigmoid_keeps_its_digits_in_both_tails():
    z = np.linspace(-700, 700, 141)
    assert_allclose(sigmoid(z), special.expit(z), rtol=1e-13)
    assert_allclose(log_sigmoid(z), special.log_expit(z), rtol=1e-13)


def test_a_vector_gives_a_float():
    total = log_sum_exp([1000, 1000])
    assert isinstance(total, float)
    assert total == pytest.approx(1000 + math.log(2))


def test_minus_infinity_is_a_probability_of_zero():
    assert log_sum_exp([]) == -math.inf
    rows = [[-math.inf, -math.inf], [-math.inf, -2000]]
    assert log_sum_exp(rows).tolist() == [-math.inf, -2000]
    assert softmax(rows[1]).tolist() == [0, 1]
    assert log_softmax(rows[1]).tolist() == [-math.inf, 0]
    assert sigmoid([-math.inf, math.inf]).tolist() == [0, 1]
    assert log_sigmoid([-math.inf, math.inf]).tolist() == [-math.inf, 0]


def test_the_limits_of_a_float():
    assert math.exp(709) < math.inf
    with pytest.raises(OverflowError):
        math.exp(710)
    assert log_sum_exp([710]) == 710
    assert sigmoid([-745, -746]).tolist() == [5e-324, 0]


def test_losses_at_large_margins():
    assert -log_sigmoid(-800) == 800
    assert -log_sigmoid(np.float32(-120)) == 120
    assert -log_softmax([800, 0])[1] == 800


def test_a_long_document_does_not_underflow():
    likelihoods = np.log([[0.75, 0.25], [0.25, 0.75]]) @ [1001, 1000]
    assert_allclose(softmax(likelihoods), [0.75, 0.25])


@pytest.mark.parametrize("function", REFERENCES)
@pytest.mark.parametrize("dtype", [np.uint8, np.int8, np.float32])
def test_narrow_types_are_widened(function, dtype):
    z = [1, 120]
    assert_array_equal(function(np.array(z, dtype)), function(z), strict=True)


@pytest.mark.parametrize("function", [sigmoid, log_sigmoid])
def test_nan_stays_nan_and_spoils_no_neighbour(function):
    assert_array_equal(function([0, math.nan]), [function(0), math.nan])


@pytest.mark.parametrize("function", [log_sum_exp, softmax, log_softmax])
def test_nan_is_rejected(function):
    with pytest.raises(ValueError, match="got nan"):
        function([[0, 1], [0, math.nan]])


@pytest.mark.parametrize("function", [log_sum_exp, softmax, log_softmax])
def test_plus_infinity_is_rejected(function):
    with pytest.raises(ValueError, match="got inf"):
        function([[0, 1], [0, math.inf]])


@pytest.mark.parametrize("function", [softmax, log_softmax])
@pytest.mark.parametrize("z", [[], [[0, 1], [-math.inf, -math.inf]]])
def test_a_row_with_nothing_possible_is_rejected(function, z):
    with pytest.raises(ValueError, match="finite maximum.*got -inf"):
        function(z)
