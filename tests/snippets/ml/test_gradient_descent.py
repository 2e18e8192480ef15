import math
from functools import partial

import numpy as np
import pytest
from numpy.testing import assert_allclose

from snippets.ml.gradient_descent import (
    Adam,
    Momentum,
    early_stopping,
    gradient_descent,
    normal_equations,
    sgd_epochs,
    squared_error_gradient,
)
from tests.snippets.differences import estimate_gradient

RNG = np.random.default_rng(0)
X = RNG.normal(size=(20, 3))
Y = RNG.normal(size=20)
OPTIMUM = np.linalg.lstsq(X, Y)[0]
GRADIENTS = RNG.normal(size=(6, 2, 3))  # (step, parameter, weight)
compute_gradient = partial(squared_error_gradient, X=X, y=Y)


@pytest.mark.reference("NumPy")
@pytest.mark.parametrize("units", [[1, 1, 1], [1e-8, 1, 1e6]])
def test_normal_equations_in_any_units(units):
    assert_allclose(normal_equations(X * units, Y) * units, OPTIMUM)


def test_a_square_system_is_fitted_exactly():
    assert_allclose(normal_equations([[1, 0], [1, 1]], [1, 3]), [1, 2])


@pytest.mark.parametrize(
    "features",
    [
        X[:2],
        np.c_[X, X[:, 0] * 0.1],
        np.c_[X, np.zeros(20)],
        np.c_[np.ones(20), [0.3, 0.1 + 0.2] * 10],
        np.c_[np.ones(20), 1e8 + np.arange(20)],
    ],
)
def test_dependent_columns_are_rejected(features):
    d = features.shape[1]
    with pytest.raises(ValueError, match=f"{d} linearly .* rank {d - 1}"):
        normal_equations(features, Y[: len(features)])


@pytest.mark.reference("finite differences")
def test_squared_error_gradient():
    w = np.array([0.5, -1.0, 2.0])
    expected = estimate_gradient(lambda: np.mean((Y - X @ w) ** 2), w)
    assert_allclose(compute_gradient(w), expected, rtol=1e-6)


@pytest.mark.parametrize("y", [Y[:, None], Y[:1]])
def test_targets_that_would_broadcast_are_rejected(y):
    with pytest.raises(ValueError, match=r"y must have shape \(20,\)"):
        squared_error_gradient(OPTIMUM, X, y)


def test_weights_that_would_broadcast_are_rejected():
    with pytest.raises(ValueError, match="w must be 1-D"):
        gradient_descent(compute_gradient, np.zeros((3, 1)), 0.1)


def test_a_gradient_of_the_wrong_shape_is_rejected():
    message = r"gradient .* \(2,\), got \(2, 1\)"
    g = np.ones((2, 1))
    with pytest.raises(ValueError, match=message):
        gradient_descent(lambda w: g, [1, 2], 0.1)
    with pytest.raises(ValueError, match=message):
        next(sgd_epochs(lambda w, X, y: g, [1, 2], X, Y, [0.1]))
    for optimizer in Momentum, Adam:
        with pytest.raises(ValueError, match=message):
            optimizer([np.zeros(2)]).step([g], 0.1)


@pytest.mark.reference("NumPy")
def test_descent_converges_to_least_squares():
    initial_weights = np.zeros(3)
    actual = gradient_descent(compute_gradient, initial_weights, 0.1)
    assert_allclose(actual.weights, OPTIMUM, atol=1e-7)
    assert not initial_weights.any()


@pytest.mark.parametrize(
    ("features", "y", "learning_rate", "expected"),
    [
        (
            [[1, -1], [1, 0], [1, 1]],
            [3.1e7, 4.7e7, 9.3e7],
            0.1,
            [5.7e7, 3.1e7],
        ),
        ([[1e-5], [2e-5], [3e-5]], [3e-5, 6e-5, 9e-5], 1e9, [3]),
    ],
)
def test_the_tolerance_is_relative(features, y, learning_rate, expected):
    gradient = partial(
        squared_error_gradient, X=np.array(features), y=np.array(y)
    )
    actual = gradient_descent(gradient, np.zeros(len(expected)), learning_rate)
    assert_allclose(actual.weights, expected)


def test_descent_converges_from_at_or_near_the_minimum():
    assert gradient_descent(compute_gradient, OPTIMUM, 0.1).steps == 0
    assert gradient_descent(lambda w: 2 * w, [0], 0.1, max_steps=0).steps == 0
    actual = gradient_descent(compute_gradient, OPTIMUM + 1e-9, 0.1)
    assert_allclose(actual.weights, OPTIMUM, rtol=0, atol=1e-11)


@pytest.mark.reference("closed form")
def test_each_step_on_a_parabola_halves_the_distance():
    descend = partial(gradient_descent, lambda w: 2 * w, [0, 8], 0.25, 1 / 16)
    weights, steps = descend(max_steps=4)
    assert (weights.tolist(), steps) == ([0, 0.5], 4)
    with pytest.raises(ValueError, match="did not converge in max_steps=3"):
        descend(max_steps=3)


@pytest.mark.parametrize(
    ("name", "value"),
    [
        ("learning_rate", 0),
        ("tolerance", -0.1),
        ("tolerance", 1.1),
        ("max_steps", -1),
    ],
)
def test_invalid_hyperparameters_are_rejected(name, value):
    options = {"learning_rate": 0.1, name: value}
    with pytest.raises(ValueError, match=f"{name} must .* got {value}"):
        gradient_descent(compute_gradient, np.zeros(3), **options)


def test_the_learning_rate_must_be_below_two_over_the_top_eigenvalue():
    limit = 2 / np.linalg.eigvalsh(2 * X.T @ X / len(X)).max()
    assert gradient_descent(compute_gradient, np.zeros(3), 0.95 * limit).steps
    with pytest.raises(ValueError, match="diverged"):
        gradient_descent(compute_gradient, np.zeros(3), 1.05 * limit)
    with pytest.raises(ValueError, match="diverged"):
        gradient_descent(lambda w: w * math.nan, [1], 0.1)
    epochs = sgd_epochs(
        squared_error_gradient, OPTIMUM, X, Y, [9] * 99, seed=0
    )
    with pytest.raises(ValueError, match="diverged"):
        list(epochs)


def test_one_unbounded_weight_is_divergence():
    epochs = sgd_epochs(lambda w, X, y: -w, [0, 1], X, Y, [1e6])
    with pytest.raises(ValueError, match="diverged"):
        next(epochs)


@pytest.mark.reference("NumPy")
@pytest.mark.parametrize("batch_size", [1, 5, 20])
def test_sgd_with_learning_rate_decay_approaches_least_squares(batch_size):
    schedule = np.geomspace(0.2, 0.001, 150)
    *_, w = sgd_epochs(
        squared_error_gradient, [0, 0, 0], X, Y, schedule, batch_size, seed=0
    )
    assert_allclose(w, OPTIMUM, atol=0.005)


def record_batches(**options):
    """Return the mini-batches of three epochs, and the weight after each."""
    batches = []

    def gradient(w, features, targets):
        assert features[:, 0].tolist() == targets.tolist()
        batches.append(targets.tolist())
        return np.ones(1)

    ids = np.arange(20)
    epochs = sgd_epochs(gradient, [0], ids[:, None], ids, [1, 2, 0], **options)
    return batches, [w.item() for w in epochs]


def test_an_epoch_visits_each_example_once_in_a_new_order():
    batches, weights = record_batches(batch_size=8, seed=0)
    assert list(map(len, batches)) == [8, 8, 4] * 3
    first = sum(batches[:3], [])
    second = sum(batches[3:6], [])
    assert sorted(first) == sorted(second) == list(range(20))
    assert first != second
    assert weights == [-3, -9, -9]
    assert record_batches(batch_size=8, seed=0)[0] == batches
    assert record_batches()[1] == [-20, -60, -60]
    assert record_batches()[0] != record_batches()[0]


@pytest.mark.parametrize(
    ("y", "learning_rate", "batch_size", "message"),
    [
        (np.r_[Y, 1], 0.1, 1, "lengths"),
        (Y, 0.1, 0, "batch_size"),
        (Y, 0.1, -1, "batch_size"),
        (Y, -0.1, 1, "learning_rates"),
    ],
)
def test_sgd_rejects_invalid_arguments(y, learning_rate, batch_size, message):
    epochs = sgd_epochs(
        squared_error_gradient, OPTIMUM, X, y, [learning_rate], batch_size
    )
    with pytest.raises(ValueError, match=message):
        next(epochs)


@pytest.mark.reference("closed form")
@pytest.mark.parametrize(
    ("patience", "best_epoch", "last_epoch"), [(1, 2, 3), (2, 2, 4), (3, 5, 7)]
)
def test_early_stopping_returns_the_best_epoch(
    patience, best_epoch, last_epoch
):
    losses = [5, 3, 3, 4, 2, 6, 7]
    w = np.zeros(1)

    def generate_epochs():
        for epoch in range(1, 8):
            w[0] = epoch  # in place, as in the optimizers
            yield w

    actual = early_stopping(
        generate_epochs(), lambda w: losses[int(w[0]) - 1], patience
    )
    assert actual.weights[0] == actual.steps == best_epoch
    assert w[0] == last_epoch


@pytest.mark.parametrize("epoch_count", [0, 2])
def test_early_stopping_requires_a_finite_loss(epoch_count):
    with pytest.raises(ValueError, match=f"finite .* 0 of {epoch_count}"):
        early_stopping([OPTIMUM] * epoch_count, lambda w: math.nan, 1)


def test_negative_patience_is_rejected():
    with pytest.raises(ValueError, match="patience"):
        early_stopping([OPTIMUM], np.sum, -1)


def run_optimizer(optimizer_class, gradients=GRADIENTS, learning_rate=0.1):
    parameters = [np.zeros(3), np.zeros(3)]
    optimizer = optimizer_class(parameters)
    for step_gradients in gradients:
        optimizer.step(step_gradients, learning_rate)
    return parameters


def compute_decayed_sums(values, beta):
    return np.array(
        [
            sum(beta ** (t - s) * values[s] for s in range(t + 1))
            for t in range(len(values))
        ]
    )


@pytest.mark.reference("closed form")
def test_momentum_and_adam_as_sums_over_past_gradients():
    velocities = compute_decayed_sums(GRADIENTS, 0.9)
    assert_allclose(run_optimizer(Momentum), -0.1 * sum(velocities))
    ones = np.ones_like(GRADIENTS)
    m_hat = velocities / compute_decayed_sums(ones, 0.9)
    v_hat = compute_decayed_sums(GRADIENTS**2, 0.999)
    v_hat /= compute_decayed_sums(ones, 0.999)
    expected = -0.1 * sum(m_hat / (np.sqrt(v_hat) + 1e-8))
    assert_allclose(run_optimizer(Adam), expected, rtol=1e-10)


def test_beta_is_from_zero_to_one():
    actual = run_optimizer(partial(Momentum, beta=0))
    assert_allclose(actual, -0.1 * sum(GRADIENTS))
    for beta in -0.1, 1.1:
        with pytest.raises(ValueError, match="beta"):
            Momentum([], beta)


@pytest.mark.parametrize("optimizer", [Momentum, Adam])
def test_a_step_validates_its_arguments(optimizer):
    with pytest.raises(ValueError, match="'gradients': 1"):
        run_optimizer(optimizer, GRADIENTS[:, :1])
    with pytest.raises(ValueError, match="learning_rate"):
        run_optimizer(optimizer, learning_rate=-0.1)


@pytest.mark.parametrize("optimizer", [Momentum, Adam])
@pytest.mark.parametrize("parameters", [np.zeros(2), [0.0, 0.0], [[0.0]] * 2])
def test_parameters_must_be_arrays(optimizer, parameters):
    with pytest.raises(TypeError, match="parameters must contain arrays"):
        optimizer(parameters)


@pytest.mark.release
@pytest.mark.reference("PyTorch")
def test_momentum_and_adam_match_pytorch():
    import torch

    for optimizer_class, reference_class in [
        (Momentum, partial(torch.optim.SGD, momentum=0.9)),
        (Adam, torch.optim.Adam),
    ]:
        w = torch.zeros(2, 3, dtype=torch.float64, requires_grad=True)
        reference = reference_class([w], lr=0.1)
        for step_gradients in GRADIENTS:
            w.grad = torch.tensor(step_gradients)
            reference.step()
        assert_allclose(run_optimizer(optimizer_class), w.detach().numpy())
