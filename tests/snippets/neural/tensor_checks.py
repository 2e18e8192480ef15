"""The reference for every model that is written with Tensors."""

import numpy as np

from snippets.neural.backpropagation import Tensor, backpropagate
from tests.snippets.differences import estimate_gradient


def make_random_tensors(*shapes, seed=0):
    rng = np.random.default_rng(seed)
    return [Tensor(rng.normal(size=shape)) for shape in shapes]


def check_gradients(forward, parameters):
    """Compare the gradients of a random weighted sum of forward()."""
    shape = forward().value.shape
    weights = np.random.default_rng(1).normal(size=shape)
    actual = backpropagate(forward() * Tensor(weights), parameters)
    for parameter, gradient in zip(parameters, actual, strict=True):
        expected = estimate_gradient(
            lambda: (forward().value * weights).sum(), parameter.value
        )
        np.testing.assert_allclose(gradient, expected, atol=1e-6, strict=True)
