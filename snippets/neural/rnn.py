"""A recurrent neural network, its gradients, and a model that trains one."""

import math
from collections.abc import Callable, Iterable, Sequence
from functools import cached_property
from itertools import batched, zip_longest
from typing import NamedTuple, Protocol, Self

import numpy as np
from numpy.typing import ArrayLike, NDArray

from snippets.checks import (
    Array,
    as_array,
    as_integer,
    as_sequence,
    check_positive,
    check_same_length,
)
from snippets.ml.gradient_descent import Adam
from snippets.neural.backpropagation import softmax_loss
from snippets.probability.log_space import log_softmax


class RecurrentWeights(NamedTuple):
    """An RNN's parameters. A gated layer stacks one such block per gate."""

    W: Array  # (hidden_size, input_size)
    U: Array  # (hidden_size, hidden_size)
    b: Array  # (hidden_size,)


class RNNTrace(NamedTuple):
    """The values that the forward pass saves for the backward pass."""

    inputs: Array  # (step_count, batch_size, input_size)
    states: Array  # (step_count, batch_size, hidden_size)


def rnn_forward(weights: RecurrentWeights, inputs: ArrayLike) -> RNNTrace:
    """Compute an RNN's hidden state at every time step, starting from zeros.

    `inputs` has the shape (step_count, batch_size, input_size).

    Complexity: O(Tm(d + m)) time and O(T(d + m)) space per sequence, for T
    steps, input size d and hidden size m.
    """
    x = as_array(inputs, ndim=3, name="inputs")
    W, U, b = weights
    step_count, batch_size, _ = x.shape
    hidden_size = len(U)
    states = np.zeros((step_count, batch_size, hidden_size))
    h = np.zeros((batch_size, hidden_size))
    for t in range(step_count):
        h = np.tanh(x[t] @ W.T + h @ U.T + b)
        states[t] = h
    return RNNTrace(x, states)


def compute_recurrent_gradients(
    x: Array, h: Array, d_z: Array
) -> RecurrentWeights:
    """Return the gradients for W, U and b, given those for z = Wx + Uh + b.

    Each argument has the shape (step_count, batch_size, ...).

    Complexity: O(Tm(d + m)) time per sequence and O(m(d + m)) space for the
    result, for T steps, input size d and hidden size m.
    """
    axes = (0, 1)  # the weights are shared, so sum over steps and sequences
    d_W = np.tensordot(d_z, x, axes=(axes, axes))
    # Each step uses the previous state. The initial state is 0.
    d_U = np.tensordot(d_z[1:], h[:-1], axes=(axes, axes))
    d_b = d_z.sum(axis=axes)
    return RecurrentWeights(d_W, d_U, d_b)


def check_state_gradients(d_states: Array, states: Array) -> None:
    """Require one gradient for each hidden state, so that none is broadcast.

    Complexity: O(1) time and space.
    """
    if d_states.shape != states.shape:
        raise ValueError(
            f"d_states must have shape {states.shape}, got {d_states.shape}"
        )


def rnn_backward(
    weights: RecurrentWeights, trace: RNNTrace, d_states: Array
) -> tuple[RecurrentWeights, Array]:
    """Backpropagate through time; return the weight and input gradients.

    d_states[t] is the gradient that the loss sends directly to state t.

    Complexity: O(Tm(d + m)) time and O((T + m)(d + m)) space per sequence,
    for T steps, input size d and hidden size m.
    """
    check_state_gradients(d_states, trace.states)
    x, h = trace
    d_z = np.zeros(h.shape)  # (step_count, batch_size, hidden_size)
    d_h = np.zeros(h.shape[1:])  # (batch_size, hidden_size)
    for t in reversed(range(len(h))):
        d_h = d_h + d_states[t]  # from step t + 1, and from the loss
        d_z[t] = d_h * (1 - h[t] ** 2)  # through tanh
        d_h = d_z[t] @ weights.U  # to the previous state
    d_weights = compute_recurrent_gradients(x, h, d_z)
    d_x = d_z @ weights.W  # (step_count, batch_size, input_size)
    return d_weights, d_x


def clip_gradients(gradients: Sequence[Array], max_norm: float) -> list[Array]:
    """Rescale gradients so that their global L2 norm is at most `max_norm`.

    Complexity: O(p) time and space, for p parameters.
    """
    check_positive(max_norm, name="max_norm")
    squared_norm = sum(np.vdot(gradient, gradient) for gradient in gradients)
    norm = math.sqrt(squared_norm)
    if not math.isfinite(norm):
        raise ValueError(f"gradients must have a finite norm, got {norm}")
    scale = max_norm / max(norm, max_norm)
    return [gradient * scale for gradient in gradients]


class RecurrentTrace(Protocol):
    """The result of any recurrent layer's forward pass."""

    @property
    def states(self) -> Array: ...


class RecurrentLayer(NamedTuple):
    """A kind of recurrent layer, such as the RNN or the LSTM."""

    forward: Callable[[RecurrentWeights, ArrayLike], RecurrentTrace]
    backward: Callable[..., tuple[RecurrentWeights, Array]]
    initial_biases: tuple[float, ...]  # one for each block of weights


RNN = RecurrentLayer(rnn_forward, rnn_backward, initial_biases=(0.0,))

type IdSequences = Iterable[Sequence[int]]

IGNORED_TARGET = -1  # a step with this target adds nothing to the loss


class RecurrentNetwork:
    """An embedding, a recurrent layer and a softmax over the vocabulary.

    Complexity: O(m(m + V)) time per token and O(m(m + V)) space for the
    weights, for hidden size m and vocabulary size V.
    """

    def __init__(
        self,
        layer: RecurrentLayer,
        vocabulary_size: int,
        hidden_size: int = 16,
        seed: int | None = 0,
    ) -> None:
        vocabulary_size = as_integer(vocabulary_size, "vocabulary_size", 1)
        hidden_size = as_integer(hidden_size, "hidden_size", 1)
        self.layer = layer
        self.rng = np.random.default_rng(seed)
        scale = math.sqrt(hidden_size)
        b = np.repeat(layer.initial_biases, hidden_size).astype(float)
        W = self.rng.uniform(-1, 1, (len(b), hidden_size)) / scale
        U = self.rng.uniform(-1, 1, (len(b), hidden_size)) / scale
        self.weights = RecurrentWeights(W, U, b)
        self.embedding = self.rng.normal(size=(vocabulary_size, hidden_size))
        self.W_output = self.rng.normal(size=(hidden_size, vocabulary_size))
        self.W_output /= scale
        self.parameters = [self.embedding, W, U, b, self.W_output]

    def log_probabilities(self, X: IdSequences) -> list[Array]:
        """Return a (step_count, vocabulary_size) array for each sequence."""
        results = []
        for sequence in as_sequence(X, name="X"):
            ids = self._pad_ids([sequence], padding=0, name="X")
            trace = self.layer.forward(self.weights, self.embedding[ids])
            h = trace.states[:, 0]  # (step_count, hidden_size)
            results.append(log_softmax(h @ self.W_output))
        return results

    def predict(self, X: IdSequences) -> list[int]:
        """Return the most probable token id after each sequence."""
        predictions = []
        for sequence in as_sequence(X, name="X"):
            [log_probabilities] = self.log_probabilities([sequence])
            predictions.append(int(log_probabilities[-1].argmax()))
        return predictions

    def _pad_ids(
        self, sequences: IdSequences, padding: int, name: str
    ) -> NDArray[np.int_]:
        """Return a (step_count, batch_size) array, padded at the end."""
        ids = np.array(list(zip_longest(*sequences, fillvalue=padding)))
        if not ids.size:
            raise ValueError(f"{name} must have a token, got {sequences}")
        if ids.dtype.kind not in "iu":
            raise TypeError(f"{name} must have integer ids, got {ids.dtype}")
        max_id = len(self.embedding) - 1
        invalid = ids[(ids < padding) | (ids > max_id)]
        if invalid.size:
            raise ValueError(
                f"{name} must have ids from {padding} to {max_id}, "
                f"got {invalid[0]}"
            )
        return ids


def _pair_sequences(
    X: IdSequences, y: IdSequences
) -> list[tuple[Sequence[int], Sequence[int]]]:
    """Return the (inputs, targets) pairs that have a target to predict."""
    X = as_sequence(X, name="X")
    y = as_sequence(y, name="y")
    check_same_length(X=X, y=y)
    examples = []
    for inputs, targets in zip(X, y):
        check_same_length(inputs=inputs, targets=targets)
        if any(target != IGNORED_TARGET for target in targets):
            examples.append((inputs, targets))
    if not examples:
        raise ValueError(f"y must have a target other than -1, got {y!r:.40}")
    return examples


class RecurrentModel(RecurrentNetwork):
    """A recurrent network trained by BPTT, with gradient clipping and Adam.

    y has a target id for each token of X. A target of -1 is ignored.

    Complexity: O(Tm(m + V)) time and O((T + m)(m + V)) space per sequence,
    for T steps, hidden size m and vocabulary size V.
    """

    @cached_property
    def optimizer(self) -> Adam:
        """Adam, whose state persists from one call of `fit` to the next."""
        return Adam(self.parameters)

    def loss_and_gradients(
        self, X: IdSequences, y: IdSequences
    ) -> tuple[float, list[Array]]:
        """Return the mean cross-entropy and its gradient for `parameters`."""
        ids = self._pad_ids(X, padding=0, name="X")  # (step_count, batch_size)
        targets = self._pad_ids(y, padding=IGNORED_TARGET, name="y")
        has_target = targets != IGNORED_TARGET

        trace = self.layer.forward(self.weights, self.embedding[ids])
        h = trace.states[has_target]  # (target_count, hidden_size)
        logits = h @ self.W_output  # (target_count, vocabulary_size)
        loss, d_logits = softmax_loss(logits, targets[has_target])

        d_W_output = h.T @ d_logits
        d_states = np.zeros_like(trace.states)
        d_states[has_target] = d_logits @ self.W_output.T
        d_weights, d_x = self.layer.backward(self.weights, trace, d_states)
        d_embedding = np.zeros_like(self.embedding)
        np.add.at(d_embedding, ids, d_x)  # unlike +=, sums over repeated ids
        return loss, [d_embedding, *d_weights, d_W_output]

    def fit(
        self,
        X: IdSequences,
        y: IdSequences,
        epochs: int = 1,
        batch_size: int = 16,
        learning_rate: float = 0.02,
    ) -> Self:
        """Continue training, and record each mini-batch's loss in `losses`."""
        epochs = as_integer(epochs, name="epochs")
        batch_size = as_integer(batch_size, name="batch_size", minimum=1)
        check_positive(learning_rate, name="learning_rate")
        examples = _pair_sequences(X, y)
        self.losses = []
        for _ in range(epochs):
            order = self.rng.permutation(len(examples))
            for indices in batched(order, batch_size, strict=False):
                inputs, targets = zip(*(examples[i] for i in indices))
                loss, gradients = self.loss_and_gradients(inputs, targets)
                clipped = clip_gradients(gradients, max_norm=1)
                self.optimizer.step(clipped, learning_rate)
                self.losses.append(loss)
        return self
