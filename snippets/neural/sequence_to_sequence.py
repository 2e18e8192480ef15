"""An RNN encoder-decoder with optional attention, and the BLEU score."""

import math
from collections import Counter
from collections.abc import Iterable

import numpy as np
from numpy.typing import ArrayLike, NDArray

from snippets.checks import (
    Array,
    as_array,
    as_documents,
    as_integer,
    as_tokens,
)
from snippets.neural.backpropagation import Tensor, random_weights
from snippets.neural.tensor_operations import (
    apply_tanh,
    embed,
    row_softmax,
    stack_states,
    transposed,
)


def rnn_states(
    ids: ArrayLike, W: Tensor, U: Tensor, h: Tensor
) -> list[Tensor]:
    """Return an RNN's hidden state after each token, starting from state h.

    `ids` is (batch_size, T), `W` is (V, d) and `U` is (d, d).

    Complexity: O(Td(V + d)) time, O(T(V + d)) space, for each sequence of T
    tokens, with vocabulary size V and hidden size d.
    """
    if np.ndim(ids) != 2 or np.size(ids) == 0:
        raise ValueError(
            "ids must be a non-empty batch of shape (batch_size, "
            f"token_count), got shape {np.shape(ids)}"
        )
    states = []
    for step_ids in np.transpose(ids):  # (batch_size,)
        h = apply_tanh(embed(step_ids, W) + h @ U)  # (batch_size, d)
        states.append(h)
    return states


class EncoderDecoder:
    """An RNN encoder-decoder, with dot-product attention if `use_attention`.

    Token ids are below `vocabulary_size`, and id 0 is the BOS token.

    Complexity: O((n + m)d(V + d)) time for n source tokens, m target tokens,
    hidden size d and vocabulary size V. Attention adds O(nmd).
    """

    def __init__(
        self,
        vocabulary_size: int,
        hidden_size: int,
        use_attention: bool,
        seed: int | None = 0,
    ) -> None:
        V = as_integer(vocabulary_size, name="vocabulary_size", minimum=1)
        d = as_integer(hidden_size, name="hidden_size", minimum=1)
        rng = np.random.default_rng(seed)
        self.hidden_size = d
        self.use_attention = use_attention
        self.W_e = random_weights(rng, V, d)  # encoder embeddings
        self.U_e = random_weights(rng, d, d)  # encoder recurrence
        self.W_d = random_weights(rng, V, d)  # decoder embeddings
        self.U_d = random_weights(rng, d, d)  # decoder recurrence
        self.W_s = random_weights(rng, d, V)  # decoder state to logits
        self.W_c = random_weights(rng, d, V)  # context vector to logits
        self.parameters = [self.W_e, self.U_e, self.W_d, self.U_d]
        self.parameters += [self.W_s, self.W_c]

    def encode(self, source: ArrayLike) -> tuple[Tensor, Tensor]:
        """Return all the encoder's states, and the last one."""
        initial_state = Tensor(np.zeros((1, self.hidden_size)))
        states = rnn_states(source, self.W_e, self.U_e, initial_state)
        return stack_states(states), states[-1]

    def decode(
        self, decoder_inputs: ArrayLike, state: Tensor, H: Tensor
    ) -> tuple[Tensor, Tensor]:
        """Return the logits after each input, and the decoder's last state."""
        states = rnn_states(decoder_inputs, self.W_d, self.U_d, state)
        S = stack_states(states)  # (batch_size, m, d)
        logits = S @ self.W_s  # (batch_size, m, V)
        if self.use_attention:
            alignment = row_softmax(S @ transposed(H))  # (batch_size, m, n)
            context = alignment @ H  # (batch_size, m, d)
            logits = logits + context @ self.W_c
            self.alignment = alignment  # stored for inspection
        return logits, states[-1]

    def logits(self, source: ArrayLike, decoder_inputs: ArrayLike) -> Tensor:
        """Return the next-token logits under teacher forcing."""
        H, state = self.encode(source)  # H is (batch_size, n, d)
        logits, _ = self.decode(decoder_inputs, state, H)
        return logits

    def translate(self, source: ArrayLike, length: int) -> NDArray[np.int64]:
        """Return `length` token ids for each source, by greedy decoding."""
        length = as_integer(length, name="length")
        H, state = self.encode(source)
        batch_size = len(H.value)
        ids = np.zeros((batch_size, 1 + length), dtype=np.int64)  # BOS first
        for t in range(length):
            logits, state = self.decode(ids[:, [t]], state, H)
            ids[:, t + 1] = logits.value[:, 0].argmax(axis=1)
        return ids[:, 1:]


def compute_multiplicative_scores(
    s: ArrayLike, H: ArrayLike, W: ArrayLike
) -> Array:
    """Return the multiplicative attention score sᵀWh for each row h of H.

    `s` is (d_s,), `H` is (n, d_h) and `W` is (d_s, d_h).

    Complexity: O(d_s d_h + n d_h) time, for n encoder states.
    """
    s = as_array(s, ndim=1, name="s")
    H = as_array(H, ndim=2, name="H")
    W = as_array(W, ndim=2, name="W")
    scores: Array = s @ W @ H.T  # (n,)
    return scores


def additive_scores(
    s: ArrayLike, H: ArrayLike, A: ArrayLike, B: ArrayLike, v: ArrayLike
) -> Array:
    """Return the additive attention score v·tanh(sA + hB) for each row of H.

    `s` is (d_s,), `H` is (n, d_h), `A` is (d_s, k) and `B` is (d_h, k).

    Complexity: O(k(d_s + n d_h)) time, for n encoder states and k units.
    """
    s = as_array(s, ndim=1, name="s")
    H = as_array(H, ndim=2, name="H")
    A = as_array(A, ndim=2, name="A")
    B = as_array(B, ndim=2, name="B")
    v = as_array(v, ndim=1, name="v")
    hidden = np.tanh(s @ A + H @ B)  # (n, k)
    scores: Array = hidden @ v  # (n,)
    return scores


def _count_ngrams(tokens: list[str], n: int) -> Counter[tuple[str, ...]]:
    shifted_lists = [tokens[offset:] for offset in range(n)]
    return Counter(zip(*shifted_lists))


def clipped_precision(
    candidate: Iterable[str], references: Iterable[Iterable[str]], n: int
) -> float:
    """Return BLEU's modified n-gram precision, or 0 if there is no n-gram.

    Each count is clipped to the n-gram's largest count in any one reference.

    Complexity: O(nT) time and space for T tokens in total, given a fixed
    number of references.
    """
    candidate = as_tokens(candidate, name="candidate")
    n = as_integer(n, name="n", minimum=1)
    counts = _count_ngrams(candidate, n)
    maximum_counts = Counter[tuple[str, ...]]()
    for reference in as_documents(references, name="references"):
        maximum_counts |= _count_ngrams(reference, n)  # elementwise maximum
    clipped_counts = counts & maximum_counts  # elementwise minimum
    return clipped_counts.total() / max(counts.total(), 1)


def bleu(
    candidate: Iterable[str], references: Iterable[Iterable[str]]
) -> float:
    """Return a sentence's BLEU score, from 0 to 1: unsmoothed, up to 4-grams.

    Complexity: O(T) time and space for T tokens in total, given a fixed
    number of references.
    """
    candidate = as_tokens(candidate, name="candidate")
    references = as_documents(references, name="references")
    if not references:
        raise ValueError(f"references must not be empty, got {references}")
    precisions = [
        clipped_precision(candidate, references, n) for n in (1, 2, 3, 4)
    ]
    if 0 in precisions:
        return 0.0
    c = len(candidate)
    # The closest reference length; a tie goes to the shorter reference.
    r = min(map(len, references), key=lambda length: (abs(length - c), length))
    brevity_penalty = min(1, math.exp(1 - r / c))
    geometric_mean = math.pow(math.prod(precisions), 1 / 4)
    return brevity_penalty * geometric_mean
