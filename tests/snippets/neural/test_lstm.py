import numpy as np
import pytest
from numpy.testing import assert_allclose

from docs.neural.lstm import train_on_recall_task
from snippets.neural.lstm import (
    gru_step,
    lstm_backward,
    lstm_forward,
    lstm_layer,
    lstm_step,
    make_recall_task,
)
from snippets.neural.rnn import RNN, RecurrentModel, RecurrentWeights
from tests.snippets.neural.recurrent_checks import (
    check_against_torch,
    check_layer_gradients,
    check_model_gradients,
    make_random_layer,
    run_onnx,
    run_torch,
)


@pytest.mark.reference("ONNX")
@pytest.mark.parametrize("seed", range(3))
def test_forward(seed):
    weights, x = make_random_layer(4, seed)
    rows = np.arange(12).reshape(4, 3)[[0, 3, 1, 2]].ravel()  # i, o, f, g
    states, _, cell = run_onnx(
        "LSTM", x, *(array[rows] for array in weights), ["Y", "h", "c"]
    )
    trace = lstm_forward(weights, x)
    assert_allclose(trace.states, states[:, 0])
    assert_allclose(trace.cells[-1], cell[0])


@pytest.mark.reference("finite differences")
@pytest.mark.parametrize(("seed", "steps"), [(0, 1), (1, 2), (2, 7)])
def test_layer_gradients(seed, steps):
    check_layer_gradients(lstm_layer(), seed, steps)


@pytest.mark.reference("finite differences")
def test_model_gradients_with_padding():
    check_model_gradients(lstm_layer())


def test_large_pre_activations_saturate_the_gates():
    z, previous_c = np.array([-900.0, 900, -900, 900]), np.array(0.5)
    h, c, gates = lstm_step(z, previous_c)
    assert (h, c, gates) == (np.tanh(0.5), 0.5, [0, 1, -1, 1])
    assert (z.tolist(), previous_c) == ([-900, 900, -900, 900], 0.5)


def test_padding_moves_the_state_but_not_the_prediction():
    half = np.full((4, 1), 0.5)
    weights = RecurrentWeights(half, half, np.zeros(4))
    states = lstm_forward(weights, [[[1]], [[0]], [[0]]]).states.ravel()
    assert_allclose(states[[0, -1]], [0.174270, 0.064227], atol=1e-6)
    model = RecurrentModel(lstm_layer(), 3)
    padded, _ = model.log_probabilities([[1], [2, 2, 2]])
    assert_allclose(padded, model.log_probabilities([[1]])[0])


def test_a_forget_gate_of_nine_tenths_over_100_steps():
    W, b = np.array([[0.0], [0], [1], [0]]), np.array([50, np.log(9), 0, 50])
    weights = RecurrentWeights(W, np.zeros((4, 1)), b)
    trace = lstm_forward(weights, np.zeros((101, 1, 1)))
    d_x = lstm_backward(weights, trace, np.eye(101)[-1].reshape(-1, 1, 1))[1]
    assert_allclose(d_x.ravel()[::-1], 0.9 ** np.arange(101))
    assert d_x[0].item() == pytest.approx(2.7e-5, rel=0.02)


def test_gradients_can_still_explode():
    column = np.array([[0.0], [0], [1], [0]])
    weights = RecurrentWeights(column, 4 * column, np.zeros(4))
    trace = lstm_forward(weights, np.zeros((50, 1, 1)))
    d_x = lstm_backward(weights, trace, np.eye(50)[-1].reshape(-1, 1, 1))[1]
    assert d_x[0].item() > 1e7


def test_initial_biases():
    for layer, bias in [(lstm_layer(), 4), (lstm_layer(3), 3)]:
        b = RecurrentModel(layer, 4, hidden_size=2).weights.b
        assert b.tolist() == [-bias, -bias, bias, bias, 0, 0, 0, 0]


@pytest.mark.reference("counting")
def test_recall_task():
    X, y = make_recall_task(6, 9)
    assert [x[0] for x in X] == [0, 1] * 3
    assert {token for x in X for token in x[1:]} == {2, 3}
    assert {len(x) for x in X} == {10}
    assert y == [[-1] * 9 + [key] for key in [0, 1] * 3]
    assert (
        (X, y)
        == make_recall_task(6, 9, seed=0)
        != make_recall_task(6, 9, seed=1)
    )
    assert make_recall_task(2, 0) == ([[0], [1]], [[0], [1]])
    assert make_recall_task(0, 2) == ([], [])
    distractors = np.array(make_recall_task(100, 40)[0])[:, 1:]
    assert (distractors == 2).mean() == pytest.approx(0.5, abs=0.03)


@pytest.mark.parametrize(
    ("arguments", "name"), [((-1, 2), "sequence_count"), ((2, -1), "gap")]
)
def test_recall_task_rejects_negative_sizes(arguments, name):
    with pytest.raises(ValueError, match=f"{name} .* got -1"):
        make_recall_task(*arguments)


def compute_gru_states(weights, x):
    h = np.zeros((x.shape[1], 3))
    return [h := gru_step(weights, step, h) for step in x]


@pytest.mark.reference("ONNX")
def test_gru():
    weights, x = make_random_layer(3, 0)
    rows = np.arange(9).reshape(3, 3)[[1, 0, 2]].ravel()  # u, r, g
    arrays = (array[rows] for array in weights)
    [states] = run_onnx("GRU", x, *arrays, ["Y"], linear_before_reset=1)
    assert_allclose(compute_gru_states(weights, x), states[:, 0])


@pytest.mark.parametrize("seed", range(5))
def test_the_gradient_survives_where_the_rnns_decays(seed):
    def compute_gradient_ratio(layer):
        model = RecurrentModel(layer, 31, seed=seed)
        trace = layer.forward(model.weights, model.embedding[:, None])
        d_states = np.zeros_like(trace.states)
        d_states[-1] = 1
        d_x = layer.backward(model.weights, trace, d_states)[1]
        return np.linalg.norm(d_x[0]) / np.linalg.norm(d_x[-1])

    assert compute_gradient_ratio(RNN) < 1e-8
    assert compute_gradient_ratio(lstm_layer(4)) > 0.1


def test_the_default_learns_the_recall_task():
    model = RecurrentModel(lstm_layer(), 4).fit(
        *make_recall_task(2400, gap=30)
    )
    X, y = make_recall_task(20, gap=30, seed=1)
    assert model.predict(X) == [targets[-1] for targets in y]


@pytest.mark.release
@pytest.mark.parametrize("gap", [10, 30])
@pytest.mark.parametrize(
    ("layer", "tuned", "max_gap"),
    [
        (RNN, False, 0),
        (lstm_layer(1), False, 10),
        (RNN, True, 30),
        (lstm_layer(4), True, 30),
    ],
)
def test_the_table_on_the_page(layer, tuned, max_gap, gap):
    def count_successes(learning_rate):
        runs = (
            train_on_recall_task(layer, gap, learning_rate, s, tuned)
            for s in range(10)
        )
        return sum(np.mean(losses[-10:]) < 0.05 for losses in runs)

    counts = map(count_successes, (0.02, 0.003, 0.01))
    if gap <= max_gap:
        assert any(count >= 8 for count in counts)
    else:
        assert max(counts) <= 1


@pytest.mark.release
@pytest.mark.parametrize("learning_rate", [0.02, 0.003, 0.01])
def test_with_no_forget_bias_the_lstm_often_fails_a_gap_of_10(learning_rate):
    runs = (
        train_on_recall_task(lstm_layer(0), 10, learning_rate, s, False)
        for s in range(10)
    )
    assert sum(np.mean(losses[-10:]) > 0.05 for losses in runs) >= 4


@pytest.mark.release
@pytest.mark.reference("PyTorch")
def test_states_and_gradients():
    check_against_torch("LSTM", lstm_layer())
    weights, x = make_random_layer(3, 0)
    assert_allclose(
        compute_gru_states(weights, x), run_torch("GRU", weights, x)[0]
    )
