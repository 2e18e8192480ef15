import math
from collections import Counter
from functools import cache, partial
from itertools import combinations, product
from random import Random

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from numpy.testing import assert_allclose
from scipy import special, stats

from snippets.nlp.decoding import (
    apply_temperature,
    beam_search,
    greedy_decode,
    sample_decode,
    top_k_filter,
    top_p_filter,
)

EOS = "</s>"
counts = st.lists(st.integers(0, 6), min_size=1, max_size=6).filter(any)


def make_random_model(seed):
    """Depends on the whole prefix, and always ends by the fourth token."""
    random = np.random.default_rng(seed)

    @cache
    def get_distribution(prefix):
        p = random.dirichlet([2, 2, 1]) if len(prefix) < 3 else [0, 0, 1]
        return dict(zip(["a", "b", EOS], p))

    return lambda tokens: get_distribution(tuple(tokens))


def enumerate_sequences(model):
    texts = [(*w, EOS) for n in range(4) for w in product("ab", repeat=n)]
    return {
        text: math.prod(model(text[:i])[w] for i, w in enumerate(text))
        for text in texts
    }


@pytest.mark.reference("exhaustive search")
@pytest.mark.parametrize("seed", range(15))
@pytest.mark.parametrize("alpha", [0, 0.7, 1])
def test_a_wide_beam_finds_the_best_text(seed, alpha):
    model = make_random_model(seed)
    p = enumerate_sequences(model)
    best = max(p, key=lambda text: math.log(p[text]) / len(text) ** alpha)
    options = {"alpha": alpha} if alpha else {}
    tokens, log_p = beam_search(model, 12, **options)
    assert (tuple(tokens), log_p) == (best, pytest.approx(math.log(p[best])))


@pytest.mark.reference("exhaustive search")
@pytest.mark.parametrize("seed", range(15))
def test_greedy_follows_the_most_probable_branch(seed):
    model = make_random_model(seed)
    p, tokens = enumerate_sequences(model), greedy_decode(model)
    assert tuple(tokens) in p
    for i, token in enumerate(tokens):
        branches = Counter()
        for text in p:
            if list(text[:i]) == tokens[:i]:
                branches[text[i]] += p[text]
        assert branches.most_common(1)[0][0] == token
    assert beam_search(model, 1).tokens == tokens


@pytest.mark.reference("exhaustive search")
def test_samples_follow_the_model():
    model, random = make_random_model(0), Random(0)
    p = enumerate_sequences(model)
    observed = Counter(
        tuple(sample_decode(model, np.asarray, random)) for _ in range(2000)
    )
    expected = [2000 * probability for probability in p.values()]
    assert (
        stats.chisquare([observed[text] for text in p], expected).pvalue > 1e-3
    )
    top_1_filter = partial(top_k_filter, k=1)
    assert sample_decode(model, top_1_filter, random) == greedy_decode(model)


DECODERS = [
    greedy_decode,
    lambda model, **options: beam_search(model, 2, **options).tokens,
    partial(sample_decode, transform=np.asarray, random=Random(0)),
]


@pytest.mark.parametrize("decode", DECODERS)
def test_truncated_sequence_has_no_eos_token(decode):
    def predict_constant(tokens):
        return {7: 1.0, EOS: 0.0}

    assert decode(predict_constant) == [7] * 50
    assert decode(predict_constant, max_length=1) == [7]
    assert decode(predict_constant, eos_token=7) == [7]


@pytest.mark.parametrize("alpha", [0, 1])
def test_truncated_hypothesis_competes_with_finished_ones(alpha):
    actual = beam_search(lambda _: {"la": 0.99, EOS: 0.01}, 2, 5, alpha)
    assert actual == (["la"] * 5, pytest.approx(5 * math.log(0.99)))
    actual = beam_search(lambda _: {"la": 0.4, EOS: 0.6}, 2, 5, alpha)
    assert actual.tokens == [EOS]


def test_float32_softmax_over_a_large_vocabulary():
    logits = np.random.default_rng(0).normal(size=32_000).astype(np.float32)
    weights = np.exp(3 * logits)
    # A sequential float32 sum has the largest rounding error.
    distribution = dict(enumerate(weights / np.cumsum(weights)[-1]))
    assert greedy_decode(lambda _: distribution, 1) == [logits.argmax()]


def test_top_p_allows_for_float32_rounding():
    assert top_p_filter(np.float32([0.5, 0.3, 0.2]), 0.5).tolist() == [1, 0, 0]
    assert np.count_nonzero(top_p_filter([0.5, 0.3, 0.2], 0.50001)) == 2


def test_negative_max_length_and_alpha_are_rejected():
    model = make_random_model(0)
    for decode in DECODERS:
        with pytest.raises(ValueError, match="max_length .* got -1"):
            decode(model, max_length=-1)
    with pytest.raises(ValueError, match="alpha .* got -0.5"):
        beam_search(model, 2, alpha=-0.5)


@pytest.mark.parametrize("decode", DECODERS)
@pytest.mark.parametrize("scores", [[2, 1], [-0.1, -2.3], [0.5, math.nan]])
def test_logits_are_not_taken_for_probabilities(decode, scores):
    with pytest.raises(ValueError, match="model probabilities must"):
        decode(lambda tokens: dict(zip("ab", scores)))


@pytest.mark.reference("SciPy")
@pytest.mark.parametrize("temperature", [1e-4, 0.5, 1, 3])
def test_temperature_divides_the_logits(temperature):
    logits = np.array([1.0, -2.0, 0.9, -np.inf])
    assert_allclose(
        apply_temperature(special.softmax(logits), temperature),
        special.softmax(logits / temperature),
    )


@pytest.mark.reference("exhaustive search")
@given(counts, st.integers(1, 36))
def test_filters_keep_the_best_subset(counts, needed):
    total, indices = sum(counts), range(len(counts))
    needed, q = min(needed, total), np.divide(counts, total)
    nucleus = None
    for k in range(1, len(counts) + 2):
        subsets = combinations(indices, min(k, len(counts)))
        kept = max(subsets, key=lambda s: sum(counts[i] for i in s))
        weights = np.array([counts[i] * (i in kept) for i in indices])
        assert_allclose(top_k_filter(q, k), weights / weights.sum())
        if nucleus is None and weights.sum() >= needed:
            nucleus = weights / weights.sum()
    assert_allclose(top_p_filter(q, needed / total), nucleus)
    assert q.tolist() == [count / total for count in counts]


def test_nucleus_boundaries():
    assert np.count_nonzero(top_p_filter([0.1] * 10, 0.8)) == 8
    assert top_p_filter([0.4, 0.6], 1e-20).tolist() == [0, 1]
    assert top_p_filter([1 - 1e-9, 1e-9], 1).all()


@pytest.mark.parametrize(
    ("transform", "settings"),
    [
        (apply_temperature, [0, -1, math.inf, math.nan]),
        (top_k_filter, [0, -1]),
        (top_p_filter, [0, 1.1, 90, math.nan]),
    ],
)
def test_invalid_settings_and_logits_are_rejected(transform, settings):
    for setting in settings:
        with pytest.raises(ValueError, match=f"must be .* got {setting}"):
            transform([0.5, 0.5], setting)
    with pytest.raises(ValueError, match="sum to 1"):
        transform([2.0, 1.0], 1)


@pytest.mark.parametrize("sizes", [(0, 5), (5, 0)])
def test_zero_beam_width_or_max_length_is_rejected(sizes):
    with pytest.raises(ValueError, match="at least 1"):
        beam_search(make_random_model(0), *sizes)
