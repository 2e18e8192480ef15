import math
import warnings

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from nltk.translate import bleu_score
from numpy.testing import assert_allclose, assert_array_equal

from docs.neural.sequence_to_sequence import (
    measure_accuracies,
    train_on_reversal,
)
from snippets.neural.backpropagation import Tensor
from snippets.neural.sequence_to_sequence import (
    EncoderDecoder,
    additive_scores,
    bleu,
    clipped_precision,
    compute_multiplicative_scores,
    rnn_states,
)
from tests.snippets.neural.tensor_checks import (
    check_gradients,
    make_random_tensors,
)

both_models = pytest.mark.parametrize("use_attention", [False, True])
sentences = st.lists(st.sampled_from("ab"), max_size=9)
SOURCE, DECODER_INPUTS = [[1, 2, 2, 3], [3, 1, 1, 2]], [[0, 3, 2], [0, 1, 1]]


def compute_next_logits(model, source, decoder_inputs):
    W_e, U_e, W_d, U_d, W_s, W_c = (w.value for w in model.parameters)
    s, states = np.zeros(len(U_e)), []
    for token in source:
        states.append(s := np.tanh(W_e[token] + s @ U_e))
    for token in decoder_inputs:
        s = np.tanh(W_d[token] + s @ U_d)
    exponentials = [math.exp(s @ h) for h in states]
    context = sum(a * h for a, h in zip(exponentials, states)) / sum(
        exponentials
    )
    return s @ W_s + model.use_attention * context @ W_c


@pytest.mark.reference("scalar loops")
@both_models
def test_logits_and_greedy_translation(use_attention):
    model = EncoderDecoder(4, 5, use_attention)
    logits = model.logits(SOURCE, DECODER_INPUTS).value
    for row, t in np.ndindex(2, 3):
        expected = compute_next_logits(
            model, SOURCE[row], DECODER_INPUTS[row][: t + 1]
        )
        assert_allclose(logits[row, t], expected)
    sources = [*SOURCE, [3, 3, 2, 1]]
    for source, translation in zip(sources, model.translate(sources, 6)):
        decoder_inputs = [0]
        for _ in range(6):
            decoder_inputs.append(
                compute_next_logits(model, source, decoder_inputs).argmax()
            )
        assert translation.tolist() == decoder_inputs[1:]


@pytest.mark.reference("finite differences")
@both_models
def test_gradients(use_attention):
    model = EncoderDecoder(4, 3, use_attention)
    check_gradients(
        lambda: model.logits(SOURCE, DECODER_INPUTS), model.parameters
    )


def test_seeds():
    def get_initial_weights(**options):
        return EncoderDecoder(2, 2, True, **options).parameters[0].value

    assert_array_equal(get_initial_weights(), get_initial_weights(seed=0))
    assert (
        get_initial_weights(seed=None) != get_initial_weights(seed=None)
    ).all()


@pytest.mark.reference("scalar loops")
def test_additive_scores():
    shapes = 2, (5, 3), (2, 4), (3, 4), 4
    s, H, A, B, v = (t.value for t in make_random_tensors(*shapes))
    expected = [
        sum(v[k] * math.tanh(s @ A[:, k] + h @ B[:, k]) for k in range(4))
        for h in H
    ]
    assert_allclose(additive_scores(s, H, A, B, v), expected)


@pytest.mark.reference("scalar loops")
def test_multiplicative_scores():
    s, H, W = (t.value for t in make_random_tensors(2, (5, 3), (2, 3)))
    expected = [
        sum(s[i] * W[i, j] * h[j] for i, j in np.ndindex(2, 3)) for h in H
    ]
    assert_allclose(compute_multiplicative_scores(s, H, W), expected)
    dot_products = compute_multiplicative_scores(H[0], H, np.eye(3))
    assert_allclose(dot_products, H @ H[0])


def test_alignment_is_a_distribution_over_the_source():
    model = EncoderDecoder(4, 3, use_attention=True)
    model.logits(SOURCE, DECODER_INPUTS)
    assert model.alignment.value.shape == (2, 3, 4)
    assert_allclose(model.alignment.value.sum(axis=-1), 1)


def test_minimum_sizes():
    model = EncoderDecoder(1, 1, use_attention=True)
    assert model.translate([[0]], 2).tolist() == [[0, 0]]
    assert model.translate([[0]], 0).shape == (1, 0)


@pytest.mark.reference("NLTK")
@given(sentences, st.lists(sentences, min_size=1, max_size=3))
def test_bleu(candidate, references):
    for n in (1, 2, 3):
        fraction = bleu_score.modified_precision(references, candidate, n)
        expected = fraction.numerator / fraction.denominator
        assert clipped_precision(candidate, references, n) == expected
    with warnings.catch_warnings():  # NLTK warns where the score is zero
        warnings.simplefilter("ignore")
        expected = bleu_score.sentence_bleu(references, candidate)
    assert bleu(candidate, references) == pytest.approx(expected, abs=1e-9)


def test_the_score_worked_on_the_page():
    candidate = ["the", "cat", "sat", "on", "the", "mat"]
    references = [["the", "cat", "sat", "on", "the", "red", "mat"]]
    p = [clipped_precision(candidate, references, n) for n in (1, 2, 3, 4)]
    assert p == [6 / 6, 4 / 5, 3 / 4, 2 / 3]
    expected = pytest.approx(0.795 * 0.846, abs=1e-3)
    assert bleu(iter(candidate), map(iter, references)) == expected


def test_of_two_equally_close_references_the_shorter_sets_the_length():
    assert bleu(list("abcde"), [list("abcdef"), list("abcd")]) == 1
    assert bleu(list("abcde"), [list("abcdef"), list("a")]) < 1


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: bleu(["a"], []), "references must not be empty"),
        (lambda: clipped_precision(["a"], [["a"]], 0), "n must be"),
        (lambda: EncoderDecoder(0, 2, True), "vocabulary_size"),
        (lambda: EncoderDecoder(2, 0, True), "hidden_size"),
        (lambda: EncoderDecoder(2, 2, True).translate([[1]], -1), "length"),
        (lambda: EncoderDecoder(2, 2, True).translate([[]], 1), "non-empty"),
    ],
)
def test_invalid_arguments_are_rejected(call, message):
    with pytest.raises(ValueError, match=message):
        call()


@pytest.mark.parametrize("texts", [("a b", [["a"]]), (["a"], ["a", "b"])])
def test_raw_text_is_rejected(texts):
    with pytest.raises(TypeError, match="list of tokens"):
        bleu(*texts)
    with pytest.raises(TypeError, match="list of tokens"):
        clipped_precision(*texts, n=1)


def test_one_source_is_not_read_as_a_batch_of_single_tokens():
    with pytest.raises(ValueError, match=r"batch .* got shape \(3,\)"):
        EncoderDecoder(4, 2, use_attention=True).translate([1, 2, 3], length=3)


@pytest.mark.release
def test_attention_removes_the_bottleneck_at_any_of_these_learning_rates():
    learning_rates = 0.01, 0.03, 0.05
    narrow, wide, attending = (
        np.max(
            [
                measure_accuracies(hidden_size, use_attention, learning_rate)
                for learning_rate in learning_rates
            ],
            axis=0,
        )
        for hidden_size, use_attention in [
            (16, False),
            (48, False),
            (16, True),
        ]
    )
    assert min(narrow[2], wide[2], attending[2]) > 0.99
    assert narrow[-1] + 0.08 < wide[-1] < 0.92
    assert attending[-1] > max(narrow[-1] + 0.15, wide[-1])


@pytest.mark.release
@pytest.mark.parametrize(
    ("hidden_size", "learning_rate", "low", "high"),
    [(16, 0.03, 0.8, 0.97), (48, 0.01, 0.97, 1)],
)
def test_longer_training_eases_the_bottleneck(
    hidden_size, learning_rate, low, high
):
    source = np.random.default_rng(1).integers(1, 9, size=(300, 12))
    models = [
        train_on_reversal(
            EncoderDecoder(9, hidden_size, False, seed),
            range(1, 13),
            4000,
            learning_rate,
        )
        for seed in range(3)
    ]
    is_correct = [m.translate(source, 12) == source[:, ::-1] for m in models]
    assert low < np.mean(is_correct) <= high


@pytest.mark.release
@pytest.mark.reference("PyTorch")
def test_states():
    import torch

    W, U, initial_state = make_random_tensors((4, 3), (3, 3), (2, 3))
    layer = torch.nn.RNN(4, 3, bias=False, batch_first=True)
    layer.weight_ih_l0.data = torch.tensor(W.value.T)
    layer.weight_hh_l0.data = torch.tensor(U.value.T)
    inputs = torch.tensor(np.eye(4)[SOURCE])
    expected, _ = layer(inputs, torch.tensor(initial_state.value[None]))
    actual = [
        h.value for h in rnn_states(SOURCE, W, U, Tensor(initial_state.value))
    ]
    assert_allclose(np.stack(actual, axis=1), expected.detach().numpy())
