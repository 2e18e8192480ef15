"""References shared by the tests of the RNN and the LSTM."""

import numpy as np
import pytest
from onnx import helper
from onnx.reference import ReferenceEvaluator

from snippets.neural.rnn import RecurrentModel, RecurrentWeights
from tests.snippets.differences import estimate_gradient


def make_random_layer(blocks, seed, steps=5):
    """Return weights and inputs in which no two sizes are equal."""
    rng = np.random.default_rng(seed)
    shapes = (blocks * 3, 2), (blocks * 3, 3), (blocks * 3,)
    weights = RecurrentWeights(*(rng.normal(size=s) for s in shapes))
    return weights, rng.normal(size=(steps, 6, 2))


def run_onnx(operator, x, W, U, b, outputs, **attributes):
    node = helper.make_node(
        operator, [*"XWRB"], outputs, hidden_size=3, **attributes
    )
    both_biases = np.concatenate([b, np.zeros_like(b)])
    feed = {"X": x, "W": W[None], "R": U[None], "B": both_biases[None]}
    return ReferenceEvaluator(node).run(None, feed)


def run_torch(name, weights, x):
    """Return the states, and the gradients of their sum for W, U and b."""
    import torch

    layer = getattr(torch.nn, name)(2, 3)
    for parameter, array in zip(layer.parameters(), [*weights, 0 * weights.b]):
        parameter.data = torch.tensor(array)
    states, _ = layer(torch.tensor(x))
    states.sum().backward()
    gradients = [parameter.grad.numpy() for parameter in layer.parameters()]
    return states.detach().numpy(), gradients[:3]


def check_against_torch(name, layer):
    weights, x = make_random_layer(len(layer.initial_biases), 0)
    states, gradients = run_torch(name, weights, x)
    trace = layer.forward(weights, x)
    np.testing.assert_allclose(trace.states, states)
    d_weights, _ = layer.backward(weights, trace, np.ones_like(states))
    for actual, expected in zip(d_weights, gradients, strict=True):
        np.testing.assert_allclose(actual, expected)


def check_layer_gradients(layer, seed, steps):
    weights, x = make_random_layer(len(layer.initial_biases), seed, steps)
    d_states = np.random.default_rng(seed).normal(size=(steps, 6, 3))
    trace = layer.forward(weights, x)
    arguments = [*weights, *trace, d_states]
    before = [array.copy() for array in arguments]
    d_weights, d_x = layer.backward(weights, trace, d_states)
    np.testing.assert_equal(arguments, before)
    with pytest.raises(ValueError, match="d_states must have shape"):
        layer.backward(weights, trace, d_states[-1])

    def compute_loss():
        return (layer.forward(weights, x).states * d_states).sum()

    for array, gradient in zip([*weights, x], [*d_weights, d_x], strict=True):
        np.testing.assert_allclose(
            gradient, estimate_gradient(compute_loss, array), atol=1e-7
        )


def check_model_gradients(layer):
    model = RecurrentModel(layer, 4, hidden_size=3)
    X, y = [[1, 1, 0, 3], [2], [3, 1]], [[1, -1, 3, 0], [2], [0, 0]]

    def compute_loss():  # each sequence alone, so without padding
        return -np.mean(
            [
                log_probabilities[target]
                for x, targets in zip(X, y)
                for log_probabilities, target in zip(
                    *model.log_probabilities([x]), targets
                )
                if target != -1
            ]
        )

    value, gradients = model.loss_and_gradients(X, y)
    np.testing.assert_allclose(value, compute_loss())
    for array, gradient in zip(model.parameters, gradients, strict=True):
        np.testing.assert_allclose(
            gradient, estimate_gradient(compute_loss, array), atol=1e-8
        )
