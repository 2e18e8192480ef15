"""Targets for masked language modelling and instruction tuning, and LoRA."""

from collections.abc import Iterable
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from snippets.checks import (
    Array,
    as_array,
    as_integer,
    as_list,
    check_positive,
    check_range,
    check_same_length,
)
from snippets.probability.log_space import log_softmax

# The target of a position that has no loss. PyTorch uses the same value.
IGNORE_INDEX = -100


class TokenExample(NamedTuple):
    inputs: list[int]
    targets: list[int]  # one for each input: a token id or IGNORE_INDEX


def _as_nonnegative_ids(token_ids: Iterable[int], name: str) -> list[int]:
    return [
        as_integer(token_id, f"{name}[{index}]")
        for index, token_id in enumerate(as_list(token_ids, name))
    ]


def corrupt_tokens(
    token_ids: Iterable[int],
    mask_id: int,
    vocabulary_size: int,
    rng: np.random.Generator,
    selection_probability: float = 0.15,
) -> TokenExample:
    """Return a masked language modelling example, by BERT's 80/10/10 rule.

    Any token can be selected, so add [CLS], [SEP] and padding afterwards.
    A short sequence may have no selected position, and so no loss.

    Complexity: O(n) time and space, for n tokens.
    """
    mask_id = as_integer(mask_id, "mask_id")
    vocabulary_size = as_integer(vocabulary_size, "vocabulary_size", minimum=1)
    check_range(selection_probability, "selection_probability", 0, 1)
    inputs = _as_nonnegative_ids(token_ids, "token_ids")
    targets = [IGNORE_INDEX] * len(inputs)
    for index in range(len(inputs)):
        if rng.random() < selection_probability:
            targets[index] = inputs[index]
            action = rng.choice(["mask", "random", "keep"], p=[0.8, 0.1, 0.1])
            if action == "mask":
                inputs[index] = mask_id
            elif action == "random":
                inputs[index] = int(rng.integers(vocabulary_size))
    return TokenExample(inputs, targets)


def make_instruction_example(
    prompt_ids: Iterable[int], response_ids: Iterable[int]
) -> TokenExample:
    """Return next-token inputs and targets, with a loss on the response only.

    `response_ids` should end with the EOS token.

    Complexity: O(n) time and space, for n tokens.
    """
    prompt = _as_nonnegative_ids(prompt_ids, "prompt_ids")
    response = _as_nonnegative_ids(response_ids, "response_ids")
    if not prompt:
        raise ValueError("prompt_ids must contain a token, got []")
    tokens = prompt + response
    labels = [IGNORE_INDEX] * len(prompt) + response
    return TokenExample(inputs=tokens[:-1], targets=labels[1:])


def compute_masked_loss(logits: ArrayLike, targets: Iterable[int]) -> float:
    """Return the mean cross-entropy, in nats, of the targets not ignored.

    Complexity: O(nV) time and space, for logits of shape (n, V).
    """
    logits = as_array(logits, ndim=2, name="logits")
    targets = as_list(targets, "targets")
    check_same_length(logits=logits, targets=targets)
    losses = []
    for log_probabilities, target in zip(log_softmax(logits), targets):
        if target != IGNORE_INDEX:
            check_range(target, "targets", 0, len(log_probabilities) - 1)
            losses.append(-log_probabilities[target])
    if not losses:
        raise ValueError(f"targets must not all be ignored, got {targets}")
    return float(np.mean(losses))


class LoRALayer:
    """A frozen linear layer W with a trainable low-rank update, scale * BA.

    Complexity: O(r(d + k)) trainable parameters, for rank r and W of shape
    (d, k). A call on n examples takes O(ndk + nr(d + k)) time.
    """

    def __init__(
        self, W: ArrayLike, rank: int, alpha: float, rng: np.random.Generator
    ) -> None:
        rank = as_integer(rank, "rank", minimum=1)
        check_positive(alpha, "alpha")
        self.W = as_array(W, ndim=2, name="W")
        d, k = self.W.shape  # output and input dimensions
        self.A: Array = rng.normal(size=(rank, k)) / np.sqrt(k)
        self.B: Array = np.zeros((d, rank))
        self.scale = alpha / rank

    def __call__(self, X: Array) -> Array:  # (n, k) to (n, d)
        projected = X @ self.A.T  # (n, rank)
        Y: Array = X @ self.W.T + self.scale * (projected @ self.B.T)
        return Y

    def compute_gradients(self, X: Array, G: Array) -> tuple[Array, Array]:
        """Return dL/dA and dL/dB, given the (n, d) output gradient G."""
        gradient_A = self.scale * (G @ self.B).T @ X  # (rank, k)
        gradient_B = self.scale * G.T @ (X @ self.A.T)  # (d, rank)
        return gradient_A, gradient_B

    def merge_weights(self) -> Array:
        """Return the one (d, k) matrix that computes the same function."""
        merged: Array = self.W + self.scale * self.B @ self.A
        return merged
