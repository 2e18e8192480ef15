import numpy as np
import pytest
from numpy.testing import assert_allclose
from scipy import special

from snippets.neural.tensor_operations import (
    apply_tanh,
    compute_mean_square,
    embed,
    row_softmax,
    stack_states,
    transposed,
)
from tests.snippets.neural.tensor_checks import (
    check_gradients,
    make_random_tensors,
)

IDS = [[2, 0], [2, 2]]


@pytest.mark.reference("SciPy", "finite differences")
@pytest.mark.parametrize(
    ("operation", "reference", "shape"),
    [
        (apply_tanh, np.tanh, (2, 3)),
        (compute_mean_square, lambda x: np.mean(x**2), (2, 3)),
        (lambda table: embed(IDS, table), lambda table: table[IDS], (3, 4)),
        (row_softmax, lambda z: special.softmax(z, axis=-1), (2, 3, 4)),
        (transposed, lambda x: x.swapaxes(1, 2), (2, 3, 4)),
    ],
)
def test_value_and_gradient(operation, reference, shape):
    [x] = make_random_tensors(shape)
    assert_allclose(operation(x).value, reference(x.value), strict=True)
    check_gradients(lambda: operation(x), [x])


@pytest.mark.reference("finite differences")
def test_stack_states():
    states = make_random_tensors(*[(2, 4)] * 3)
    stacked = stack_states(states).value
    for t, state in enumerate(states):
        assert_allclose(stacked[:, t], state.value, strict=True)
    check_gradients(lambda: stack_states(states), states)
