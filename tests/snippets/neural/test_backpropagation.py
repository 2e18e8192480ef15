import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose
from scipy import special, stats

from snippets.ml.gradient_descent import Adam
from snippets.neural.backpropagation import (
    Tensor,
    backpropagate,
    dropout_mask,
    one_hot,
    random_weights,
    relu,
    softmax_cross_entropy,
    softmax_loss,
    train_network,
    two_layer_gradients,
    unbroadcast_gradient,
)
from tests.snippets.differences import estimate_gradient
from tests.snippets.neural.tensor_checks import (
    check_gradients,
    make_random_tensors,
)

X, XOR = np.array([[0.0, 0], [0, 1], [1, 0], [1, 1]]), [0, 1, 1, 0]


@pytest.mark.reference("SciPy", "finite differences")
def test_softmax_loss_of_a_batch_of_sequences():
    rng = np.random.default_rng(0)
    z, targets = rng.normal(size=(2, 3, 4)), rng.integers(4, size=(2, 3))
    loss, gradient = softmax_loss(z, targets)
    logs = np.take_along_axis(special.log_softmax(z, 2), targets[..., None], 2)
    assert loss == pytest.approx(-logs.mean())
    expected = estimate_gradient(lambda: softmax_loss(z, targets)[0], z)
    assert_allclose(gradient, expected, atol=1e-8)


def test_a_confident_wrong_prediction_has_a_finite_loss():
    loss, gradient = softmax_loss(np.array([[800, 0]]), [1])
    assert (loss, gradient.tolist()) == (800, [[1, -1]])


def test_targets_in_a_series_are_read_in_order():
    rows = one_hot(pd.Series([2, 0], index=[1, 0]), 3)
    assert rows.tolist() == [[0, 0, 1], [1, 0, 0]]


@pytest.mark.parametrize("invalid_id", [-1, -100, 3, 0.5, np.nan])
def test_an_out_of_range_id_is_rejected(invalid_id):
    with pytest.raises(ValueError, match=f"from 0 to 2, got {invalid_id}$"):
        one_hot([[0, invalid_id]], 3)


@pytest.mark.parametrize("targets", [[0], [[0], [1]], np.eye(2)])
def test_targets_of_another_shape_are_not_broadcast(targets):
    with pytest.raises(ValueError, match=r"targets .* shape \(2,\)"):
        softmax_loss(np.zeros((2, 2)), targets)


@pytest.mark.reference("finite differences")
def test_two_layers_by_hand_and_automatically():
    x, W1, b, W2 = make_random_tensors((4, 3), (3, 5), 5, (5, 2))
    arrays = [W1.value, b.value, W2.value]
    loss, by_hand = two_layer_gradients(x.value, XOR, *arrays)
    automatic = softmax_cross_entropy(relu(x @ W1 + b) @ W2, XOR)
    assert automatic.value == loss
    gradients = backpropagate(automatic, [W1, b, W2])
    for array, *actual in zip(arrays, by_hand, gradients, strict=True):
        expected = estimate_gradient(
            lambda: two_layer_gradients(x.value, XOR, *arrays)[0], array
        )
        assert_allclose(actual, [expected] * 2, atol=1e-8)


def test_the_relu_derivative_at_zero_is_zero():
    x = Tensor([0, 0.5])
    assert backpropagate(relu(x), [x])[0].tolist() == [0, 1]
    W2 = np.array([[1, -1]])
    _, d = two_layer_gradients(X, [0] * 4, np.zeros((2, 1)), np.zeros(1), W2)
    assert not d[0].any()


@pytest.mark.reference("finite differences")
@pytest.mark.parametrize(
    ("formula", "shapes"),
    [
        (lambda a, b: (a + b) * b, [(), ()]),
        (lambda a, b: a * b + a, [(2, 1, 3), (4, 1)]),
        (lambda a, b: a + b, [(1, 3), (3,)]),
        (lambda a, b: a * b, [(3, 3), (3,)]),
        (lambda a, b: a @ b, [(2, 3, 4), (4, 5)]),
        (lambda a, b: a @ b, [(3, 4), (2, 4, 1)]),
        (lambda a, b: a @ b, [(3, 2), (2,)]),
        (lambda a, b: a @ b, [(3,), (3, 2)]),
        (lambda a, b: a @ b, [(3,), (3,)]),
        (lambda a, b: a @ b, [(2, 3, 4), (4,)]),
        (lambda a, b: a @ b, [(3,), (2, 3, 4)]),
        (lambda a, b: 2 * a * 3 + 1 + (4 + b), [(3,), (3,)]),
        (lambda a, b: relu(a * a + b), [(6,), (6,)]),
        (lambda a, b: a * a, [(2,), (3,)]),
        (lambda a, b: softmax_cross_entropy(a, [0, 2]) * b, [(2, 3), ()]),
    ],
)
def test_operations_with_broadcasting_and_reuse(formula, shapes):
    tensors = make_random_tensors(*shapes)
    check_gradients(lambda: formula(*tensors), tensors)


def test_matrix_vector_product():
    matrix = Tensor([[1, 2], [3, 4], [5, 6]])
    vector = Tensor([1, 2])
    product = matrix @ vector
    assert product.value.tolist() == [5, 11, 17]
    assert backpropagate(product, [vector])[0].tolist() == [9, 12]
    assert (vector @ [[1], [3]]).value.tolist() == [7]


def test_constant_operands():
    x = Tensor(2)
    for product in (x * 3, 3 * x, np.float64(3) * x, np.array(3) * x):
        assert product.value == 6
        assert backpropagate(product, [x]) == [3]
    assert (x + 3).value == (3 + x).value == 5


@pytest.mark.reference("finite differences")
@pytest.mark.parametrize("shape", [(), (3,), (2, 1), (2, 3), (1, 2, 3)])
def test_unbroadcast_gradient(shape):
    x = np.zeros(shape)
    upstream = np.arange(6.0).reshape(1, 2, 3)
    expected = estimate_gradient(lambda: (x * upstream).sum(), x)
    assert_allclose(
        unbroadcast_gradient(upstream, shape), expected, strict=True
    )


@pytest.mark.parametrize(
    ("steps", "learning_rate", "message"),
    [(-1, 0.1, "steps .* got -1"), (1, 0, "learning_rate .* got 0")],
)
def test_invalid_hyperparameters_are_rejected(steps, learning_rate, message):
    with pytest.raises(ValueError, match=message):
        train_network(lambda: Tensor(0), [], steps, learning_rate)


def test_a_deep_graph_with_exponentially_many_paths():
    y = x = Tensor(1)
    for _ in range(1500):
        y = (y + y) * Tensor(0.5)
    assert backpropagate(y, [x]) == [1]


@pytest.mark.reference("the binomial law")
@pytest.mark.parametrize("p", [0, 0.2, 0.9])
def test_dropout(p):
    mask = dropout_mask((100, 200), p, np.random.default_rng(0))
    low, high = stats.binom.interval(0.9999, mask.size, p)
    assert low <= (mask == 0).sum() <= high
    assert_allclose(mask[mask != 0], 1 / (1 - p))


@pytest.mark.parametrize("p", [-0.1, 1, 20, np.nan])
def test_dropout_requires_a_probability_below_one(p):
    with pytest.raises(ValueError, match=f"probability .* got {p}"):
        dropout_mask((1,), p, np.random.default_rng(0))


@pytest.mark.reference("finite differences")
def test_training_is_adam_with_linear_learning_rate_decay():
    z = random_weights(np.random.default_rng(0), 4, 2)
    array = z.value.copy()
    adam, expected = Adam([array]), []
    for learning_rate in (0.3, 0.2, 0.1):
        expected.append(softmax_loss(array, XOR)[0])
        adam.step(
            [estimate_gradient(lambda: softmax_loss(array, XOR)[0], array)],
            learning_rate,
        )
    losses = train_network(lambda: softmax_cross_entropy(z, XOR), [z], 3, 0.3)
    assert_allclose(losses, expected)
    assert_allclose(z.value, array, atol=1e-6)


def test_random_weights_preserve_the_variance():
    W = random_weights(np.random.default_rng(0), 400, 25).value
    assert (W**2).sum(axis=0).mean() == pytest.approx(1, rel=0.05)


def learns_xor(hidden_size, seed):
    rng = np.random.default_rng(seed)
    weights = [
        rng.normal(size=s)
        for s in [(2, hidden_size), hidden_size, (hidden_size, 2)]
    ]
    for _ in range(300):
        loss, gradients = two_layer_gradients(X, XOR, *weights)
        for w, gradient in zip(weights, gradients):
            w -= 0.2 * gradient
    return loss < 0.2


def test_extra_units_make_xor_training_converge():
    assert sum(learns_xor(2, seed) for seed in range(8)) <= 4
    assert sum(learns_xor(16, seed) for seed in range(8)) >= 7


@pytest.mark.release
@pytest.mark.reference("PyTorch")
def test_against_autograd():
    import torch

    tensors = make_random_tensors((4, 3), (3, 5), 5, (5, 2))
    torch_tensors = [
        torch.tensor(t.value, requires_grad=True) for t in tensors
    ]
    x, W1, b, W2 = torch_tensors
    z = torch.relu(x @ W1 + b) @ W2
    torch.nn.functional.cross_entropy(z, torch.tensor(XOR)).backward()
    x, W1, b, W2 = tensors
    loss = softmax_cross_entropy(relu(x @ W1 + b) @ W2, XOR)
    for gradient, tensor in zip(backpropagate(loss, tensors), torch_tensors):
        assert_allclose(gradient, tensor.grad.numpy(), atol=1e-12)
