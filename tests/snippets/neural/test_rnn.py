import tracemalloc

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose

from snippets.ml.gradient_descent import Adam
from snippets.neural.rnn import (
    RNN,
    RecurrentModel,
    RecurrentWeights,
    clip_gradients,
    rnn_backward,
    rnn_forward,
)
from tests.snippets.neural.recurrent_checks import (
    check_against_torch,
    check_layer_gradients,
    check_model_gradients,
    make_random_layer,
    run_onnx,
)


@pytest.mark.reference("ONNX")
@pytest.mark.parametrize("seed", range(3))
def test_forward(seed):
    weights, x = make_random_layer(1, seed)
    [states] = run_onnx("RNN", x, *weights, ["Y"])
    assert_allclose(rnn_forward(weights, x).states, states[:, 0])


@pytest.mark.reference("finite differences")
@pytest.mark.parametrize(("seed", "steps"), [(0, 1), (1, 2), (2, 7)])
def test_layer_gradients(seed, steps):
    check_layer_gradients(RNN, seed, steps)


@pytest.mark.reference("finite differences")
def test_model_gradients_with_padding():
    check_model_gradients(RNN)


@pytest.mark.parametrize("u", [0.5, 1.0, 1.5])
def test_at_zero_the_gradient_is_a_power_of_u(u):
    weights = RecurrentWeights(np.eye(1), u * np.eye(1), np.zeros(1))
    trace = rnn_forward(weights, np.zeros((40, 1, 1)))
    d_states = np.eye(40)[-1].reshape(40, 1, 1)
    d_x = rnn_backward(weights, trace, d_states)[1]
    assert_allclose(d_x.ravel()[::-1], u ** np.arange(40))


def test_no_steps():
    weights, x = make_random_layer(1, 0, steps=0)
    trace = rnn_forward(weights, x)
    assert trace.states.shape == (0, 6, 3)
    assert not rnn_backward(weights, trace, trace.states)[0].U.any()


@pytest.mark.parametrize("x", [[[1, 2]], [[[1, np.nan]]], [[[np.inf, 1]]]])
def test_invalid_inputs(x):
    with pytest.raises(ValueError, match="finite|3-D"):
        rnn_forward(make_random_layer(1, 0)[0], x)


@pytest.mark.reference("NumPy")
@pytest.mark.parametrize("max_norm", [0.5, 5, 9])
def test_clipping_keeps_the_direction(max_norm):
    gradients = [np.array([3.0]), np.array([[0, -4.0]])]
    flat = np.concatenate(gradients, axis=None)
    expected = flat * min(1, max_norm / np.linalg.norm(flat))
    clipped = clip_gradients(gradients, max_norm)
    assert_allclose(np.concatenate(clipped, axis=None), expected)
    assert gradients[0] == 3


def test_jacobian_norms_above_one_need_not_explode():
    U = np.array([[0.0, 2], [0.1, 0]])  # its square is a fifth of the identity
    weights = RecurrentWeights(np.eye(2), U, np.zeros(2))
    trace = rnn_forward(weights, np.zeros((21, 1, 2)))
    d_states = np.zeros((21, 1, 2))
    d_states[-1] = 1
    assert np.linalg.norm(U, 2) == pytest.approx(2)
    assert_allclose(rnn_backward(weights, trace, d_states)[1][0], 0.2**10)


def test_clipping_edges():
    assert clip_gradients([np.zeros(1)], 1) == [0]
    with pytest.raises(ValueError, match="positive"):
        clip_gradients([np.ones(1)], 0)
    with pytest.raises(ValueError, match="finite"):
        clip_gradients([np.array([np.nan])], 1)


@pytest.mark.parametrize("seed", range(2))
def test_learns_a_target_that_depends_on_the_first_token(seed):
    X = [[0, 2, 2], [1, 2, 2], [0, 2], [1, 2]]
    y = [[-1, -1, 3], [-1, -1, 4], [-1, 3], [-1, 4]]
    model = RecurrentModel(RNN, 5, seed=seed).fit(X, y, epochs=40)
    assert model.predict(X) == [3, 4, 3, 4]
    assert model.losses[0] > 1 > 0.01 > model.losses[-1]


@pytest.mark.parametrize("seed", range(2))
def test_a_language_model_carries_number_from_noun_to_verb(seed):
    # "the key to the cabinet is", "the keys to the cabinet are"
    ids = [[5, 3, 6, 5, 1, 2], [5, 4, 6, 5, 1, 0]]
    X, y = [s[:-1] for s in ids], [s[1:] for s in ids]
    model = RecurrentModel(RNN, 7, seed=seed).fit(X, y, epochs=200)
    assert model.predict(X) == [2, 0]
    assert model.losses[-1] == pytest.approx(np.log(2) / 5, abs=0.01)


def test_padding_changes_nothing():
    model = RecurrentModel(RNN, 3)
    short, long = model.log_probabilities([[1], [1, 2, 0]])
    assert_allclose(short, model.log_probabilities([[1]])[0])
    assert_allclose(short, long[:1])
    assert_allclose(np.exp(long).sum(axis=1), [1, 1, 1])


def test_initial_weights_are_scaled_to_the_hidden_size():
    model = RecurrentModel(RNN, 300, hidden_size=100)
    for matrix in model.weights[:2]:
        assert_allclose([matrix.min(), matrix.max()], [-0.1, 0.1], rtol=0.01)
    assert_allclose(model.embedding.std(), 1, rtol=0.03)
    assert_allclose(model.W_output.std(), 0.1, rtol=0.03)
    assert not model.weights.b.any()


@pytest.mark.parametrize(
    ("batch_size", "sizes"), [(1, [1] * 5), (2, [2, 2, 1])]
)
def test_each_epoch_reads_every_sequence_once(batch_size, sizes, monkeypatch):
    model, seen = RecurrentModel(RNN, 5), []
    original = model.loss_and_gradients

    def spy(X, y):
        assert y == X
        seen.append(list(X))
        return original(X, y)

    monkeypatch.setattr(model, "loss_and_gradients", spy)
    X = [[i] for i in range(5)]
    model.fit(X, X, epochs=2, batch_size=batch_size)
    assert [*map(len, seen)] == sizes * 2
    read = sum(seen, [])
    assert sorted(read[:5]) == sorted(read[5:]) == X
    assert read[:5] != read[5:]


def test_fit_clips_then_steps_and_keeps_the_optimizer_state():
    X, y = [[0, 1, 2]], [[1, 1, 1]]
    model = RecurrentModel(RNN, 3)
    expected = RecurrentModel(RNN, 3, hidden_size=16, seed=0)
    adam = Adam(expected.parameters)
    for _ in range(3):
        loss, gradients = expected.loss_and_gradients(X, y)
        adam.step(clip_gradients(gradients, 1), 0.02)
        assert model.fit(X, y).losses == [loss]
    np.testing.assert_equal(model.parameters, expected.parameters)
    assert len(model.fit(X * 16, y * 16).losses) == 1
    assert len(model.fit(X * 17, y * 17).losses) == 2


def test_series_and_generators_are_read_by_position():
    X, y = [[0, 1], [2]], [[1, 1], [0]]
    expected = RecurrentModel(RNN, 3).fit(X, y)
    model = RecurrentModel(RNN, 3).fit(pd.Series(X, index=[1, 0]), iter(y))
    np.testing.assert_equal(model.parameters, expected.parameters)
    assert model.predict(iter(X)) == expected.predict(X)


@pytest.mark.parametrize("seed", range(4))
def test_a_sequence_with_no_target_is_skipped(seed):
    X, y = [[0, 1]] * 16, [[-1, 2]] * 16
    model = RecurrentModel(RNN, 3, seed=seed)
    model.fit([*X, [2], []], [*y, [-1], []], epochs=20)
    expected = RecurrentModel(RNN, 3, seed=seed).fit(X, y, epochs=20)
    assert model.losses == expected.losses


def test_one_long_sequence_does_not_pad_the_rest():
    model, X = RecurrentModel(RNN, 50), [[1] * 2000] + [[2, 3]] * 299
    tracemalloc.start()
    try:
        assert len(model.predict(X)) == 300
        assert tracemalloc.get_traced_memory()[1] < 20e6
    finally:
        tracemalloc.stop()


def test_no_seed_means_fresh_randomness():
    first, second = (RecurrentModel(RNN, 1, 1, None) for _ in range(2))
    assert first.embedding != second.embedding
    assert first.predict([[0]]) == [0]


@pytest.mark.parametrize(
    ("X", "y", "message"),
    [
        ([], [], "y must have a target"),
        ([[0]], [[0], [0]], "'X': 1, 'y': 2"),
        ([[]], [[]], "y must have a target"),
        ([[0, -1]], [[0, 0]], "X must have ids from 0 to 2, got -1"),
        ([[0, 3]], [[0, 0]], "X must have ids from 0 to 2, got 3"),
        ([[0]], [[-2]], "y must have ids from -1 to 2, got -2"),
        ([[0, 0]], [[0, 3]], "y must have ids from -1 to 2, got 3"),
        ([[0]], [[-1]], "y must have a target"),
        ([[0, 1], [0], [0]], [[0], [0, 1], [0]], "'inputs': 2, 'targets': 1"),
    ],
)
def test_invalid_training_data(X, y, message):
    with pytest.raises(ValueError, match=message):
        RecurrentModel(RNN, 3).fit(X, y)


@pytest.mark.parametrize("sequence", ["a", [0.5]])
def test_ids_must_be_integers(sequence):
    with pytest.raises(TypeError, match="X must have integer ids"):
        RecurrentModel(RNN, 3).fit([sequence], [[0]])


def test_an_empty_sequence_has_no_prediction():
    with pytest.raises(ValueError, match="X must have a token"):
        RecurrentModel(RNN, 3).predict([[]])


@pytest.mark.parametrize(
    ("name", "value"),
    [("epochs", -1), ("batch_size", 0), ("learning_rate", 0)],
)
def test_invalid_hyperparameters(name, value):
    with pytest.raises(ValueError, match=f"{name} .* got {value}"):
        RecurrentModel(RNN, 3).fit([[0]], [[0]], **{name: value})


def test_sizes_must_be_positive():
    with pytest.raises(ValueError, match="vocabulary_size .* got 0"):
        RecurrentModel(RNN, 0)
    with pytest.raises(ValueError, match="hidden_size .* got 0"):
        RecurrentModel(RNN, 1, 0)


@pytest.mark.release
@pytest.mark.reference("PyTorch")
def test_states_and_gradients():
    check_against_torch("RNN", RNN)
