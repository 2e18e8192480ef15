import math
from random import Random

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from nltk import lm
from nltk.lm import preprocessing
from scipy import special

from snippets.nlp.language_models import KneserNeyModel, NgramModel
from snippets.nlp.perplexity import (
    cross_entropy_per_token,
    perplexity,
    perplexity_from_logits,
)

WE = [["we", "run"], ["we", "eat"]]
sentence = st.lists(st.sampled_from("abcd"), max_size=5)


def compute_perplexity(model, text):
    return perplexity(model.token_probabilities([text.split()]))


@pytest.mark.reference("uniform model")
@pytest.mark.parametrize("size", [1, 2, 6, 1000])
def test_uniform_model_has_perplexity_v(size):
    assert perplexity([1 / size] * 5000) == pytest.approx(size)
    assert cross_entropy_per_token([1 / size]) == pytest.approx(math.log(size))
    logits = np.full((2, size), 1e4)
    assert perplexity_from_logits(logits, [0, size - 1]) == pytest.approx(size)


@pytest.mark.reference("NLTK")
@given(st.lists(sentence, min_size=1, max_size=5), sentence)
def test_add_one_bigrams(training, test):
    reference = lm.Laplace(2)
    reference.fit(*preprocessing.padded_everygram_pipeline(2, training))
    words = ["<s>", "<unk>", *sum(training, [])]
    model = NgramModel(2, 1, words).fit(training)
    expected = reference.perplexity(list(zip(["<s>", *test], [*test, "</s>"])))
    assert compute_perplexity(model, " ".join(test)) == pytest.approx(expected)


def test_i_am_sam():
    lines = ["I am Sam", "Sam I am", "I do not like green eggs and ham"]
    model = NgramModel(alpha=0).fit([line.split() for line in lines])
    assert compute_perplexity(model, "I am Sam") == pytest.approx(math.sqrt(3))


def test_one_impossible_token_makes_it_infinite():
    model = NgramModel(alpha=0).fit(WE)
    assert compute_perplexity(model, "we run") == pytest.approx(1.259921)
    assert compute_perplexity(model, "run we") == math.inf
    assert perplexity_from_logits([[0, -math.inf]], [1]) == math.inf


@pytest.mark.parametrize(
    ("extra", "expected"), [([], 5.646216), (["<s>", "<unk>"], 7.651725)]
)
def test_smoothed_score_depends_on_v(extra, expected):
    model = NgramModel(2, 1, ["we", "run", "eat", *extra]).fit(WE)
    assert compute_perplexity(model, "run we") == pytest.approx(expected)


@pytest.mark.parametrize("pad", [-100, 0])
def test_average_is_by_token_and_skips_padding(pad):
    assert perplexity([1 / 2, 1 / 8, 1 / 8, 1 / 8]) == pytest.approx(5.656854)
    logits = np.log([[[1, 1]] * 3, [[7, 1]] * 3])
    targets = [[1, pad, pad], [1, 1, 1]]
    actual = perplexity_from_logits(logits, targets, padding=pad)
    assert actual == pytest.approx(5.656854)


def test_logits_agree_with_probabilities():
    random = np.random.default_rng(0)
    logits = random.normal(size=(3, 4, 5))
    targets = random.integers(5, size=(3, 4), dtype=np.uint8)
    probabilities = special.softmax(logits, axis=-1)
    true = np.take_along_axis(probabilities, targets[..., None], -1).ravel()
    expected = true.prod() ** (-1 / 12)
    assert perplexity(true) == pytest.approx(expected)
    assert perplexity_from_logits(logits, targets) == pytest.approx(expected)


def test_huge_logits():
    logits = [[800, 0], [800, 0]]
    actual = perplexity_from_logits(logits, [0, 1])
    assert actual == pytest.approx(math.exp(400))
    assert perplexity_from_logits(logits, [1, 1]) == math.inf


@pytest.mark.parametrize(
    ("probabilities", "message"),
    [
        ([], "probabilities must not be empty"),
        ([0.5, -0.1], "got -0.1"),
        ([0.5, 1.1], "got 1.1"),
        ([math.nan], "must be finite"),
    ],
)
def test_invalid_probabilities_are_rejected(probabilities, message):
    with pytest.raises(ValueError, match=message):
        perplexity(probabilities)


@pytest.mark.parametrize("probabilities", [[[0.5]], {0: 0.5, 1: 0.5}])
def test_nested_lists_and_mappings_are_rejected(probabilities):
    with pytest.raises(TypeError, match="probabilities.* must be a"):
        perplexity(probabilities)


@pytest.mark.parametrize(
    ("logits", "targets", "message"),
    [
        ([[0, 0]], [0, 1], r"shape \(1,\), .* got \(2,\)"),
        ([[0, 0]], [9], "non-padding token id"),
        ([[0, 0]] * 2, [0, -1], "token ids .* got -1"),
        ([[0, 0]] * 3, [0, 0, 2], "token id"),
        ([[0, 0]], [0.5], "token id"),
        ([[0, math.nan]], [0], "got nan"),
    ],
)
def test_invalid_logits_and_targets_are_rejected(logits, targets, message):
    with pytest.raises(ValueError, match=message):
        perplexity_from_logits(logits, targets, padding=9)


def test_four_free_choices_in_six_predictions():
    assert perplexity([1 / 4] * 4 + [1] * 2) == pytest.approx(2.52, abs=0.005)


@given(st.lists(sentence, min_size=1, max_size=6))
def test_without_smoothing_order_never_raises_training_perplexity(text):
    scores = [
        perplexity(NgramModel(order, 0).fit(text).token_probabilities(text))
        for order in range(1, 6)
    ]
    assert (np.diff(scores) < 1e-12).all()


@pytest.mark.parametrize("seed", range(3))
def test_long_contexts_hurt_a_tuned_add_alpha_but_barely_kneser_ney(seed):
    random, text = Random(seed), []
    for _ in range(500):
        kind, animal, when, where = random.choices("abcd", k=4)
        text.append(
            [kind + "1", animal + "2", when + "3", animal, where + "5"]
        )

    def evaluate_model(model):
        return perplexity(
            model.fit(text[:200]).token_probabilities(text[200:])
        )

    alphas, orders = (0.01, 0.05, 0.2), (2, 3, 4, 5)
    tuned = [
        min(evaluate_model(NgramModel(n, a)) for a in alphas) for n in orders
    ]
    assert tuned[0] > tuned[1] < tuned[2] < tuned[3]
    two, *longer = (evaluate_model(KneserNeyModel(n)) for n in orders)
    assert two > 1.1 * max(longer) and max(longer) < 1.03 * min(longer)
