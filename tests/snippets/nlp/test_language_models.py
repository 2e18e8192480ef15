import math
from collections import Counter
from fractions import Fraction
from random import Random

import pytest
from hypothesis import given
from hypothesis import strategies as st
from nltk import lm, ngrams
from scipy import stats

from snippets.nlp.language_models import (
    KneserNeyModel,
    NgramModel,
    add_alpha,
    back_off,
    compute_unigram_probabilities,
    count_bigrams,
    interpolate,
    kneser_ney,
    padded_ngrams,
    sample_sentence,
)

SAM = [
    line.split()
    for line in ["I am Sam", "Sam I am", "I do not like green eggs and ham"]
]
sentence = st.lists(st.sampled_from("abcd"), max_size=5)
corpora = st.lists(sentence, min_size=1, max_size=5)
orders = st.integers(1, 4)


@pytest.mark.reference("published values")
def test_jurafsky_and_martin():
    model = NgramModel(alpha=0).fit(SAM)
    for word, prefix, expected in [
        ("I", [], 2 / 3),
        ("Sam", [], 1 / 3),
        ("am", ["I"], 2 / 3),
        ("</s>", ["Sam"], 1 / 2),
        ("Sam", ["I", "am"], 1 / 2),
        ("do", ["Sam", "Sam", "I"], 1 / 3),
        ("ham", ["I"], 0),
    ]:
        assert model.probability(word, prefix) == expected
    whole = math.prod(model.token_probabilities(SAM[:1]))
    assert whole == pytest.approx(1 / 9)


@pytest.mark.reference("NLTK")
@given(corpora, sentence, orders, st.sampled_from([0.01, 1, 3]))
def test_lidstone_smoothing(training, test, order, alpha):
    def grams(words):
        return list(ngrams(["<s>"] * (order - 1) + words + ["</s>"], order))

    # NLTK counts BOS as a word.
    words = ["<s>", "</s>", *sum(training, [])]
    reference = lm.Lidstone(alpha, order)
    reference.fit(map(grams, training), words)
    model = NgramModel(order, alpha, [*words, "<unk>"]).fit(training)
    expected = [reference.score(gram[-1], gram[:-1]) for gram in grams(test)]
    assert model.token_probabilities([test]) == pytest.approx(expected)
    assert [
        model.probability(word, test[:t])
        for t, word in enumerate([*test, "</s>"])
    ] == pytest.approx(expected)


@given(corpora, sentence, orders, st.sampled_from([0, 0.5, 1]))
def test_next_tokens_are_a_distribution(training, prefix, order, alpha):
    model = NgramModel(order, alpha).fit(training)
    distribution = model.predict_distribution(prefix)
    assert set(distribution) == {*sum(training, []), "<unk>", "</s>"}
    assert sum(distribution.values()) == pytest.approx(1)
    assert distribution == {
        w: model.probability(w, prefix) for w in distribution
    }


def test_default_is_an_add_one_bigram_model():
    model = NgramModel().fit(SAM)
    assert model.probability("am", ["I"]) == (2 + 1) / (3 + 12)
    assert model.probability("spam", ["I"]) == 1 / (3 + 12)


def test_unknown_words_are_counted_in_training_and_in_contexts():
    training = [["x", "a"], ["y", "a"], ["a"]]
    model = NgramModel(2, 0, ["a", "<unk>"]).fit(training)
    assert model.token_probabilities([["z", "a"]]) == [2 / 3, 1, 1]


def test_token_ids_and_a_closed_vocabulary():
    model = NgramModel(2, 1, range(3)).fit(iter([(0, 1)]))
    assert model.token_probabilities([[0, 2]]) == [2 / 5, 1 / 5, 1 / 4]
    with pytest.raises(ValueError, match="vocabulary, got 3"):
        model.token_probabilities([[3]])


def test_refitting_resets_counts_and_does_not_modify_the_input():
    training = [["a"]]
    model = NgramModel(alpha=0).fit(SAM).fit(training)
    assert model.predict_distribution([]) == {"a": 1, "<unk>": 0, "</s>": 0}
    assert training == [["a"]]


def test_padding():
    assert list(padded_ngrams([], 1)) == [("</s>",)]
    assert list(padded_ngrams(["a"], 3)) == [
        ("<s>", "<s>", "a"),
        ("<s>", "a", "</s>"),
    ]


def test_samples_are_seeded_and_capped():
    model = NgramModel(alpha=0).fit([range(60)])
    assert sample_sentence(model, Random(0)) == list(range(50))
    assert sample_sentence(model, Random(0), 3) == [0, 1, 2]
    model = NgramModel().fit(SAM)
    first, second = (sample_sentence(model, Random(1)) for _ in range(2))
    assert first == second


@pytest.mark.parametrize(
    ("options", "sentences", "message"),
    [
        ({"order": 0}, SAM, "order"),
        ({"alpha": -0.1}, SAM, "alpha"),
        ({"alpha": math.nan}, SAM, "alpha"),
        ({"alpha": math.inf}, SAM, "alpha"),
        ({"min_count": -1}, SAM, "min_count"),
        ({}, [], "sentences must not be empty"),
        ({}, [["<s>", "I"]], "must not contain <s> or </s>"),
        ({}, [["I", "</s>"]], "must not contain <s> or </s>"),
    ],
)
def test_invalid_values_are_rejected(options, sentences, message):
    with pytest.raises(ValueError, match=message):
        NgramModel(**options).fit(sentences)


@pytest.mark.parametrize("tokens", ["I am", b"I am", math.nan, {"I": 1}])
def test_raw_text_and_counts_are_rejected(tokens):
    with pytest.raises(TypeError, match="sentence must be"):
        NgramModel().fit([tokens])
    with pytest.raises(TypeError, match="context must be"):
        NgramModel().fit(SAM).probability("am", tokens)


def test_bos_in_the_context_is_rejected():
    with pytest.raises(ValueError, match="must not contain <s>"):
        NgramModel().fit(SAM).probability("am", ["<s>"])


def test_ngram_order_is_at_least_one():
    with pytest.raises(ValueError, match="order .* got 0"):
        padded_ngrams(["a"], 0)
    with pytest.raises(ValueError, match="order .* got 0"):
        NgramModel(0)


def test_bigram_model_is_a_first_order_markov_model():
    bigram = NgramModel(order=2).fit(SAM).predict_distribution
    assert bigram(["I", "am"]) == bigram(["Sam", "am"]) != bigram(["Sam"])
    trigram = NgramModel(order=3).fit(SAM).predict_distribution
    assert trigram(["I", "am"]) != trigram(["Sam", "am"])


def test_bigram_counts_require_ordered_sentences():
    with pytest.raises(TypeError, match="sentences must be a sequence"):
        count_bigrams({("a",): 2})


LINES = ["we like tea", "we like green tea", "they like green apples"]
TEA = [line.split() for line in LINES]


def fit_nltk_model(model, training):
    """Give NLTK every n-gram that we count, with its suffixes."""
    n = model.order
    grams = [
        [
            g[i:]
            for g in ngrams(["<s>"] * (n - 1) + s + ["</s>"], n)
            for i in range(n)
        ]
        for s in training
    ]
    model.fit(grams, ["<s>", "</s>", *sum(training, [])])
    return model


@pytest.mark.reference("NLTK")
@given(corpora, sentence, st.integers(2, 4), st.sampled_from([0.1, 0.75, 1]))
def test_kneser_ney_of_any_order(training, prefix, order, d):
    words = sum(training, [])
    prefix = [word for word in prefix if word in words]
    reference = fit_nltk_model(lm.KneserNeyInterpolated(order, d), training)
    model = KneserNeyModel(order, d, vocabulary=words).fit(training)
    context = (["<s>"] * order + prefix)[1 - order :]
    expected = {w: reference.score(w, context) for w in [*words, "</s>"]}
    assert model.predict_distribution(prefix) == pytest.approx(expected)


@pytest.mark.reference("NLTK")
@given(corpora, st.sampled_from(["<s>", *"abcd"]))
def test_the_bigram_formulas(training, v):
    C = count_bigrams(training)
    mle = fit_nltk_model(lm.MLE(2), training)
    lidstone = fit_nltk_model(lm.Lidstone(0.5, 2), training)
    smoothed = fit_nltk_model(lm.KneserNeyInterpolated(2, 0.75), training)
    V = len(lidstone.vocab)
    for w in {"</s>", *sum(training, [])}:
        assert add_alpha(C, v, w, 0.5, V) == pytest.approx(
            lidstone.score(w, [v])
        )
        assert kneser_ney(C, v, w) == pytest.approx(smoothed.score(w, [v]))
        bigram = mle.score(w, [v] if v in C else [])
        mixed = 0.7 * bigram + 0.2 * mle.score(w) + 0.1 / V
        assert interpolate(C, v, w, (0.7, 0.2), V) == pytest.approx(mixed)


@pytest.mark.reference("exact fractions")
@pytest.mark.parametrize(
    ("w", "backed_off", "by_kneser_ney"),
    [
        ("green", "5/12", "7/15"),
        ("tea", "1/12", "11/60"),
        ("we", "1/10", "1/20"),
        ("apples", "1/20", "1/20"),
    ],
)
def test_the_discounts_worked_on_the_page(w, backed_off, by_kneser_ney):
    C = count_bigrams(TEA)
    assert back_off(C, "like", w) == pytest.approx(Fraction(backed_off))
    assert kneser_ney(C, "like", w) == pytest.approx(Fraction(by_kneser_ney))


@given(corpora, st.sampled_from(["<s>", *"abcd"]))
def test_backing_off_gives_a_distribution(training, v):
    C, words = count_bigrams(training), {"</s>", *sum(training, [])}
    distribution = [back_off(C, v, w) for w in words]
    assert min(distribution) > 0 and sum(distribution) == pytest.approx(1)


@pytest.mark.parametrize(
    ("estimate", "expected"), [(back_off, 1 / 3), (kneser_ney, 2 / 5)]
)
def test_discount_is_between_zero_and_one(estimate, expected):
    C = count_bigrams(TEA)
    assert estimate(C, "like", "green", d=0) == 2 / 3
    assert estimate(C, "like", "green", d=1) == pytest.approx(expected)
    for d in (1.5, -0.1, math.nan):
        with pytest.raises(ValueError, match=f"d must be .* got {d}"):
            estimate(C, "like", "tea", d=d)


def test_alpha_and_vocabulary_size_are_validated():
    C = count_bigrams([[]])
    assert add_alpha(C, "<s>", "</s>", alpha=0, V=1) == 1
    assert interpolate(C, "<s>", "</s>", (0, 0), V=1) == 1
    with pytest.raises(ValueError, match="alpha .* got -0.1"):
        add_alpha(C, "<s>", "tea", alpha=-0.1, V=8)
    with pytest.raises(ValueError, match="V .* got 0"):
        add_alpha(C, "<s>", "tea", alpha=1, V=0)
    with pytest.raises(ValueError, match="V .* got 0"):
        interpolate(C, "<s>", "tea", (0.7, 0.2), V=0)


@pytest.mark.reference("exact fractions")
def test_unigram_probabilities():
    actual = compute_unigram_probabilities(count_bigrams([["a", "b", "a"]]))
    assert actual == {"a": 1 / 2, "b": 1 / 4, "</s>": 1 / 4}


def test_probability_of_an_unknown_word():
    C = count_bigrams(TEA)
    assert interpolate(C, "like", "zebra", (0.7, 0.2), 8) == pytest.approx(
        0.1 / 8
    )
    # Backoff has no term for it, which is why the page says to train <unk>.
    assert back_off(C, "like", "zebra") == back_off(C, "zebra", "zebra") == 0
    assert kneser_ney(C, "like", "zebra") == 0
    unigram = NgramModel(1, alpha=0, min_count=2).fit(TEA)
    assert unigram.probability("zebra", []) == 2 / 14  # they, apples
    bigram = NgramModel(2, alpha=0, min_count=2).fit(TEA)
    assert bigram.probability("zebra", ["green"]) == 1 / 2


@given(corpora, sentence, orders)
def test_kneser_ney_probabilities_are_positive(training, prefix, order):
    distribution = (
        KneserNeyModel(order).fit(training).predict_distribution(prefix)
    )
    assert "<unk>" in distribution and min(distribution.values()) > 0
    assert sum(distribution.values()) == pytest.approx(1)


def test_kneser_ney_defaults_and_limits():
    model = KneserNeyModel()
    assert (model.order, model.discount, model.alpha) == (3, 0.75, 0)
    for discount in (0, 1.1, math.nan):
        with pytest.raises(ValueError, match="discount"):
            KneserNeyModel(2, discount)
    assert model.fit(TEA).probability("zebra", []) < 0.05
    assert "they" in model.vocabulary
    assert "they" not in KneserNeyModel(min_count=2).fit(TEA).vocabulary


def test_interpolation_weights_are_validated():
    C = count_bigrams(TEA)
    assert interpolate(C, "like", "tea", (1, 0), 8) == 1 / 3
    for weights in [(0.9, 0.2), (-0.1, 0.5), (0.7, 0.2, 0.1)]:
        with pytest.raises(ValueError, match="weights must be two"):
            interpolate(C, "like", "tea", weights, 8)


@pytest.mark.reference("exact fractions")
def test_sentences_are_drawn_as_often_as_the_chain_rule_says():
    # Every path in the page's Markov chain, multiplied out by hand, in 18ths.
    expected = {
        "we like tea": 4,
        "we like green tea": 4,
        "we like green apples": 4,
        "they like tea": 2,
        "they like green tea": 2,
        "they like green apples": 2,
    }
    model, random = NgramModel(alpha=0).fit(TEA), Random(0)
    samples = Counter(
        " ".join(sample_sentence(model, random)) for _ in range(1800)
    )
    assert samples.keys() == expected.keys()
    counts = [samples[text] for text in expected]
    expected_counts = [100 * weight for weight in expected.values()]
    assert stats.chisquare(counts, expected_counts).pvalue > 0.01
