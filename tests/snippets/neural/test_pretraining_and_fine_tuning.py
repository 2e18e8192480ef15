import re

import numpy as np
import pytest
from scipy import special, stats

from snippets.neural.pretraining_and_fine_tuning import (
    IGNORE_INDEX,
    LoRALayer,
    compute_masked_loss,
    corrupt_tokens,
    make_instruction_example,
)
from tests.derivations.reference import assert_gradient


def make_adapted_layer(rng):
    layer = LoRALayer(rng.normal(size=(3, 4)), rank=2, alpha=5, rng=rng)
    layer.B = rng.normal(size=(3, 2))
    return layer


@pytest.mark.reference("SciPy")
def test_corruption_has_the_expected_frequencies():
    token_count = 20_000
    rng = np.random.default_rng(0)
    # The original id 7 and the mask id 9 are outside the random range.
    inputs, targets = np.array(corrupt_tokens([7] * token_count, 9, 2, rng))
    is_selected = targets == 7
    assert (targets[~is_selected] == IGNORE_INDEX).all()
    assert (inputs[~is_selected] == 7).all()
    counts = [(inputs[is_selected] == i).sum() for i in (9, 7, 0, 1)]
    counts.append((~is_selected).sum())
    expected = np.array([0.12, 0.015, 0.0075, 0.0075, 0.85]) * token_count
    assert stats.chisquare(counts, expected).pvalue > 0.001


def test_extreme_selection_probabilities_leave_the_argument_unchanged():
    rng = np.random.default_rng(0)
    token_ids = [3, 0, 2]
    assert corrupt_tokens(token_ids, 9, 4, rng, 1).targets == [3, 0, 2]
    assert corrupt_tokens(token_ids, 9, 4, rng, 0) == (token_ids, [-100] * 3)
    assert token_ids == [3, 0, 2]
    assert corrupt_tokens([], 9, 1, rng) == ([], [])


@pytest.mark.reference("SciPy")
def test_instruction_loss_covers_only_the_response():
    example = make_instruction_example([4, 0, 2], [1, 3])
    assert example == ([4, 0, 2, 1], [-100, -100, 1, 3])
    assert make_instruction_example([0], [1]) == ([0], [1])
    logits = np.random.default_rng(0).normal(size=(4, 5))
    expected = -special.log_softmax(logits, axis=1)[[2, 3], [1, 3]].mean()
    actual = compute_masked_loss(logits, example.targets)
    assert actual == pytest.approx(expected)


def test_masked_loss_does_not_overflow():
    assert compute_masked_loss([[800, 0], [800, 0]], [0, 1]) == 400


def test_initial_layer_is_the_pretrained_layer():
    rng = np.random.default_rng(0)
    W, X = rng.normal(size=(3, 400)), rng.normal(size=(2, 400))
    layer = LoRALayer(W, rank=4, alpha=2, rng=rng)
    np.testing.assert_allclose(layer(X), X @ W.T)
    assert (layer.A.shape, layer.B.shape) == ((4, 400), (3, 4))
    assert layer.A.std() == pytest.approx(1 / 20, rel=0.1)


def test_merged_weights_compute_the_same_function():
    rng = np.random.default_rng(0)
    layer = make_adapted_layer(rng)
    X = rng.normal(size=(5, 4))
    expected = layer.W + 2.5 * layer.B @ layer.A
    np.testing.assert_allclose(layer.merge_weights(), expected)
    np.testing.assert_allclose(layer(X), X @ expected.T)


@pytest.mark.reference("finite differences")
def test_gradients_agree_with_finite_differences():
    rng = np.random.default_rng(0)
    layer = make_adapted_layer(rng)
    X, A, B = rng.normal(size=(5, 4)), layer.A, layer.B
    gradient_A, gradient_B = layer.compute_gradients(X, np.cos(layer(X)))

    def compute_loss(A, B):
        layer.A, layer.B = A, B
        return np.sin(layer(X)).sum()

    assert_gradient(gradient_A, lambda A: compute_loss(A, B), A)
    assert_gradient(gradient_B, lambda B: compute_loss(A, B), B)


@pytest.mark.release
@pytest.mark.heavy
@pytest.mark.reference("PyTorch")
def test_layer_loss_and_gradients_agree_with_pytorch():
    import torch

    rng = np.random.default_rng(0)
    layer = make_adapted_layer(rng)
    X = rng.normal(size=(5, 4))
    targets = make_instruction_example([0, 1, 2], [2, 0, 1]).targets
    A = torch.tensor(layer.A, requires_grad=True)
    B = torch.tensor(layer.B, requires_grad=True)
    weight = torch.tensor(layer.W) + 2.5 * B @ A
    logits = torch.nn.functional.linear(torch.tensor(X), weight)
    logits.retain_grad()
    loss = torch.nn.functional.cross_entropy(logits, torch.tensor(targets))
    loss.backward()

    np.testing.assert_allclose(layer(X), logits.detach().numpy())
    assert compute_masked_loss(layer(X), targets) == pytest.approx(loss.item())
    gradient_A, gradient_B = layer.compute_gradients(X, logits.grad.numpy())
    np.testing.assert_allclose(gradient_A, A.grad.numpy())
    np.testing.assert_allclose(gradient_B, B.grad.numpy())


@pytest.mark.parametrize(
    ("function", "arguments", "message"),
    [
        (corrupt_tokens, ([0, -1], 9, 4, None), "token_ids[1] must be at"),
        (corrupt_tokens, ([0], -1, 4, None), "mask_id must be at least 0"),
        (corrupt_tokens, ([0], 9, 0, None), "vocabulary_size must be at"),
        (corrupt_tokens, ([0], 9, 4, None, 1.5), "selection_probability must"),
        (corrupt_tokens, ([0], 9, 4, None, -0.1), "selection_probability"),
        (make_instruction_example, ([], [1]), "prompt_ids must contain a"),
        (make_instruction_example, ([-1], [1]), "prompt_ids[0] must be at"),
        (make_instruction_example, ([1], [None]), "response_ids[0] is"),
        (compute_masked_loss, ([0, 0], [0]), "logits must be 2-D"),
        (compute_masked_loss, ([[0, 0]], [0, 1]), "lengths must be equal"),
        (compute_masked_loss, ([[0, 0]], [None]), "targets[0] is missing"),
        (compute_masked_loss, ([[0, 0]], [-1]), "targets must be finite"),
        (compute_masked_loss, ([[0, 0]], [2]), "in [0, 1], got 2"),
        (compute_masked_loss, ([[0, 0]], [-100]), "ignored, got [-100]"),
        (LoRALayer, ([[1]], 0, 1, None), "rank must be at least 1, got 0"),
        (LoRALayer, ([[1]], 1, 0, None), "alpha must be positive"),
        (LoRALayer, ([1], 1, 1, None), "W must be 2-D"),
    ],
)
def test_invalid_values_are_rejected(function, arguments, message):
    with pytest.raises(ValueError, match=re.escape(message)):
        function(*arguments)


def test_text_is_rejected_as_token_ids():
    with pytest.raises(TypeError, match=r"prompt_ids\[0\] must be an integer"):
        make_instruction_example("hello", [1])


def test_numbers_in_the_prose():
    logits = np.log([[1 / 2, 1 / 2], [1 / 8, 7 / 8]])
    assert compute_masked_loss(logits, [0, 0]) == pytest.approx(np.log(4))
    assert 4 * np.float32().nbytes * 7e9 == 112e9
    assert np.linalg.solve([[1, 0], [1, 1]], [1, -1]).tolist() == [1, -2]
