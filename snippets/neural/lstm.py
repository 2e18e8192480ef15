"""Gated recurrent layers: the LSTM, forward and backward, and the GRU."""

from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from snippets.checks import Array, as_array, as_integer
from snippets.neural.rnn import (
    IGNORED_TARGET,
    RecurrentLayer,
    RecurrentWeights,
    check_state_gradients,
    compute_recurrent_gradients,
)
from snippets.probability.log_space import sigmoid


def lstm_step(z: Array, cell: Array) -> tuple[Array, Array, list[Array]]:
    """Return an LSTM's new hidden state, cell state and gates for one step.

    z stacks the pre-activations W x + U h + b for i, f, g and o on its first
    axis. `cell` is the previous cell state.

    Complexity: O(m) time and space per sequence, for hidden size m.
    """
    z_i, z_f, z_g, z_o = z
    i = sigmoid(z_i)  # input gate
    f = sigmoid(z_f)  # forget gate
    g = np.tanh(z_g)  # candidate
    o = sigmoid(z_o)  # output gate
    c = f * cell + i * g
    h = o * np.tanh(c)
    return h, c, [i, f, g, o]


class LSTMTrace(NamedTuple):
    """The values that the forward pass saves for the backward pass."""

    inputs: Array  # (step_count, batch_size, input_size)
    states: Array  # (step_count, batch_size, hidden_size)
    cells: Array  # (step_count, batch_size, hidden_size)
    gates: Array  # (step_count, 4, batch_size, hidden_size)


def lstm_forward(weights: RecurrentWeights, inputs: ArrayLike) -> LSTMTrace:
    """Compute an LSTM's hidden and cell states at every time step.

    `inputs` has the shape (step_count, batch_size, input_size). W, U and b
    each stack four blocks of rows, for i, f, g and o.

    Complexity: O(Tm(d + m)) time and O(T(d + m)) space per sequence, for T
    steps, input size d and hidden size m.
    """
    x = as_array(inputs, ndim=3, name="inputs")
    W, U, b = weights
    step_count, batch_size, _ = x.shape
    hidden_size = U.shape[1]
    states = np.zeros((step_count, batch_size, hidden_size))
    cells = np.zeros_like(states)
    gates = np.zeros((step_count, 4, batch_size, hidden_size))
    h = np.zeros((batch_size, hidden_size))
    c = np.zeros_like(h)
    for t in range(step_count):
        z = x[t] @ W.T + h @ U.T + b  # (batch_size, 4 * hidden_size)
        blocks = z.reshape(batch_size, 4, hidden_size).swapaxes(0, 1)
        h, c, gates[t] = lstm_step(blocks, c)
        states[t] = h
        cells[t] = c
    return LSTMTrace(x, states, cells, gates)


def lstm_backward(
    weights: RecurrentWeights, trace: LSTMTrace, d_states: Array
) -> tuple[RecurrentWeights, Array]:
    """Backpropagate through an LSTM; return the weight and input gradients.

    d_states[t] is the gradient that the loss sends directly to state t.

    Complexity: O(Tm(d + m)) time and O((T + m)(d + m)) space per sequence,
    for T steps, input size d and hidden size m.
    """
    check_state_gradients(d_states, trace.states)
    x, h, c, gates = trace
    step_count, batch_size, hidden_size = h.shape
    d_z = np.zeros((step_count, batch_size, 4 * hidden_size))
    d_h = np.zeros((batch_size, hidden_size))
    d_c = np.zeros_like(d_h)
    for t in reversed(range(step_count)):
        i, f, g, o = gates[t]
        previous_c = c[t - 1] if t > 0 else 0
        tanh_c = np.tanh(c[t])
        d_h = d_h + d_states[t]
        d_c = d_c + d_h * o * (1 - tanh_c**2)
        d_z_i = d_c * g * i * (1 - i)
        d_z_f = d_c * previous_c * f * (1 - f)
        d_z_g = d_c * i * (1 - g**2)
        d_z_o = d_h * tanh_c * o * (1 - o)
        d_z[t] = np.hstack([d_z_i, d_z_f, d_z_g, d_z_o])
        d_h = d_z[t] @ weights.U  # to the previous hidden state
        d_c = d_c * f  # to the previous cell state: no matrix and no tanh
    d_weights = compute_recurrent_gradients(x, h, d_z)
    d_x = d_z @ weights.W  # (step_count, batch_size, input_size)
    return d_weights, d_x


def lstm_layer(forget_bias: float = 4.0) -> RecurrentLayer:
    """Return an LSTM layer whose forget gates start with `forget_bias`.

    The input gates start with the opposite bias, so that i is about 1 - f.
    The cell state's initial time constant is about 1 + exp(forget_bias) steps.

    Complexity: O(1) time and space.
    """
    initial_biases = (-forget_bias, forget_bias, 0.0, 0.0)  # i, f, g, o
    return RecurrentLayer(lstm_forward, lstm_backward, initial_biases)


def make_recall_task(
    sequence_count: int, gap: int, seed: int | None = 0
) -> tuple[list[list[int]], list[list[int]]]:
    """Return inputs and targets for a task with a long-range dependency.

    Each sequence is a key, 0 or 1, then `gap` random distractors, 2 or 3.
    The last step's target is the key, and the other steps have none.

    Complexity: O(sequence_count × gap) time and space.
    """
    sequence_count = as_integer(sequence_count, name="sequence_count")
    gap = as_integer(gap, name="gap")
    rng = np.random.default_rng(seed)
    distractors = rng.integers(2, 4, (sequence_count, gap)).tolist()
    keys = [index % 2 for index in range(sequence_count)]
    X = [[key, *tokens] for key, tokens in zip(keys, distractors)]
    y = [[IGNORED_TARGET] * gap + [key] for key in keys]
    return X, y


def gru_step(weights: RecurrentWeights, x: Array, h: Array) -> Array:
    """Return a GRU's new hidden state, given the input and previous state.

    W, U and b each stack three blocks of rows, for r, u and g.

    Complexity: O(m(d + m)) time and O(m) space per sequence, for input size d
    and hidden size m.
    """
    W_r, W_u, W_g = np.split(weights.W, 3)
    U_r, U_u, U_g = np.split(weights.U, 3)
    b_r, b_u, b_g = np.split(weights.b, 3)
    r = sigmoid(x @ W_r.T + h @ U_r.T + b_r)  # reset gate
    u = sigmoid(x @ W_u.T + h @ U_u.T + b_u)  # update gate
    g: Array = np.tanh(x @ W_g.T + r * (h @ U_g.T) + b_g)  # candidate
    return u * h + (1 - u) * g
