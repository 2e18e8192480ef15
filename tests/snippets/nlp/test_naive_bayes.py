import math
from fractions import Fraction

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import sparse
from sklearn.feature_extraction.text import CountVectorizer
from sklearn.naive_bayes import MultinomialNB
from sklearn.pipeline import make_pipeline

from snippets.nlp.naive_bayes import (
    NaiveBayes,
    class_score,
    smoothed_likelihoods,
)

tokens = st.lists(st.sampled_from("abcde"), min_size=1, max_size=6)
labelled = st.lists(st.tuples(tokens, st.sampled_from("xyz")), min_size=1)
alphas = st.sampled_from([0.25, 1, 3])


@pytest.mark.reference("exact fractions")
@given(labelled, tokens, alphas)
def test_scores_are_the_products_worked_by_hand(examples, new, alpha):
    documents, labels = zip(*examples)
    vocabulary, pseudocount = set().union(*documents), Fraction(alpha)
    expected = []
    for c in sorted(set(labels)):
        class_tokens = [
            w for words, label in examples if label == c for w in words
        ]
        score = Fraction(labels.count(c), len(labels))
        for word in filter(vocabulary.__contains__, new):
            score *= class_tokens.count(word) + pseudocount
            score /= len(class_tokens) + pseudocount * len(vocabulary)
        expected.append(math.log(score))
    model = NaiveBayes(alpha).fit(documents, labels)
    assert model.log_scores([new])[0] == pytest.approx(expected)


@pytest.mark.reference("scikit-learn")
@pytest.mark.parametrize("alpha", [0.01, 1, 7])
def test_three_classes(alpha):
    rng = np.random.default_rng(0)
    labels = rng.choice(3, 120, p=[0.5, 0.3, 0.2])
    documents = [
        [f"w{i}" for i in rng.poisson(8 + 3 * c, rng.integers(12))]
        for c in labels
    ]
    model = NaiveBayes(alpha).fit(documents[:80], labels[:80])
    reference = make_pipeline(
        CountVectorizer(analyzer=list), MultinomialNB(alpha=alpha)
    ).fit(documents[:80], labels[:80])
    new = documents[80:]
    assert model.predict_proba(new) == pytest.approx(
        reference.predict_proba(new)
    )
    assert model.predict(new).tolist() == reference.predict(new).tolist()


@pytest.mark.reference("published values")
def test_jurafsky_and_martin():
    texts = [
        "just plain boring",
        "entirely predictable and lacks energy",
        "no surprises and very few laughs",
        "very powerful",
        "the most fun film of the summer",
    ]
    model = NaiveBayes().fit(map(str.split, texts), [0, 0, 0, 1, 1])
    new = [["predictable", "with", "no", "fun"]]
    assert len(model.vocabulary) == 20
    assert np.exp(model.log_scores(new)[0]) == pytest.approx(
        [6.1062e-5, 3.2802e-5], rel=1e-4
    )
    assert model.predict(new).tolist() == [0]
    negative = dict(zip(model.vocabulary, model.likelihoods[0]))
    assert class_score(new[0], 3 / 5, negative) == pytest.approx(
        6.1062e-5, 1e-4
    )


def fit_two_word_model(alpha):
    return NaiveBayes(alpha).fit([["a", "a"], ["b", "b"]], [0, 1])


def test_products_underflow_and_logs_do_not():
    model = fit_two_word_model(1)
    assert not (model.likelihoods ** [1001, 1000]).prod(axis=1).any()
    document = ["a"] * 1001 + ["b"] * 1000
    assert model.predict_proba([document])[0] == pytest.approx([0.75, 0.25])


def test_an_unseen_word_gives_probability_zero_until_smoothed():
    documents, labels = [["win"] * 9, ["win", "lunch"]], ["spam", "ham"]
    new = [["win"] * 50 + ["lunch"]]
    unsmoothed = NaiveBayes(0).fit(documents, labels)
    assert unsmoothed.predict_proba(new).tolist() == [[1, 0]]
    assert NaiveBayes(1).fit(documents, labels).predict(new) == ["spam"]


def test_no_smoothing():
    assert fit_two_word_model(0).predict_proba([["a"]]).tolist() == [[1, 0]]
    with pytest.raises(ValueError, match=r"documents\[1\] has probability 0"):
        fit_two_word_model(0).predict([["a"], ["a", "b"], ["b"]])


def test_no_evidence_leaves_the_prior():
    documents, labels = [["a"], ["a"], ["b"], []], [0, 0, 0, 1]
    for alpha, new in [(1, []), (1, ["unknown"]), (1e12, ["b", "b"])]:
        model = NaiveBayes(alpha).fit(documents, labels)
        assert model.predict_proba([new])[0] == pytest.approx([0.75, 0.25])
    assert model.predict([]).tolist() == []


def test_columns_of_a_data_frame():
    frame = pd.DataFrame({"text": ["a a", "b"], "y": ["x", "z"]}, [5, 2])
    model = NaiveBayes().fit(frame.text.str.split(), frame.y)
    assert model.predict([["b"], ["a"]]).tolist() == ["z", "x"]


def test_add_one_is_the_default():
    assert smoothed_likelihoods([2, 0, 1, 3]).tolist() == [0.3, 0.1, 0.2, 0.4]
    assert smoothed_likelihoods([0, 0], 0.25).tolist() == [0.5, 0.5]


@pytest.mark.parametrize(
    ("counts", "alpha", "message"),
    [
        ([1, 2], -0.5, "alpha"),
        ([1, 2], math.inf, "alpha"),
        ([1, 2], math.nan, "alpha"),
        ([1, -1], 1, "non-negative, got -1"),
        ([1, math.nan], 1, "finite"),
        ([1, math.inf], 1, "finite"),
        ([[1, 2], [3, 4]], 1, "1-D"),
        ([0, 0], 0, "positive sum"),
    ],
)
def test_invalid_counts(counts, alpha, message):
    with pytest.raises(ValueError, match=message):
        smoothed_likelihoods(counts, alpha)


@pytest.mark.parametrize("labels", [[], [0], [[0], [1]]])
def test_invalid_labels(labels):
    with pytest.raises(ValueError, match="labels must have shape"):
        NaiveBayes().fit([["a"], ["b"]], labels)


@pytest.mark.parametrize(
    "container", [list, pd.Series, lambda x: pd.array(x, "string")]
)
@pytest.mark.parametrize("missing", [math.nan, None])
def test_a_missing_label_is_not_a_class(missing, container):
    with pytest.raises(ValueError, match="missing"):
        NaiveBayes().fit([["x"]] * 4, container(["a", "a", missing, "b"]))


def test_what_is_not_a_list_is_rejected():
    with pytest.raises(TypeError, match="labels must be a sequence"):
        NaiveBayes().fit([["a"], ["b"]], {0: "spam", 1: "ham"})
    with pytest.raises(ValueError, match="documents must not be empty"):
        NaiveBayes().fit([], [])
    for document in ("raw text", math.nan):
        with pytest.raises(TypeError, match="list of tokens"):
            NaiveBayes().fit([["a"], document], [0, 1])
        with pytest.raises(TypeError, match="list of tokens"):
            fit_two_word_model(1).predict([document])


@pytest.mark.parametrize(
    "container", [list, np.array, pd.DataFrame, sparse.csr_array]
)
def test_a_count_matrix_is_rejected(container):
    with pytest.raises(TypeError, match="documents.* must .*, got"):
        NaiveBayes().fit(container([[2, 0], [0, 2]]), [0, 1])
    with pytest.raises(TypeError, match="documents.* must .*, got"):
        fit_two_word_model(1).predict_proba(container([[5, 0]]))
