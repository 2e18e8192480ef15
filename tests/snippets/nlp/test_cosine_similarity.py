import math

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.spatial import distance
from sklearn.metrics import pairwise

from snippets.nlp.bag_of_words import BagOfWords
from snippets.nlp.cosine_similarity import (
    cosine_similarity,
    rank_documents,
    unit_vector,
)
from snippets.nlp.tf_idf import TfIdf

vectors = st.lists(st.integers(-9, 9), min_size=4, max_size=4).filter(any)


@pytest.mark.reference("SciPy")
@given(vectors, vectors)
def test_cosine_and_distance_on_the_unit_sphere(u, v):
    cosine = cosine_similarity(u, v)
    assert type(cosine) is float
    assert cosine == pytest.approx(1 - distance.cosine(u, v), abs=1e-12)
    squared_distance = distance.sqeuclidean(unit_vector(u), unit_vector(v))
    assert squared_distance == pytest.approx(2 - 2 * cosine, abs=1e-12)


def test_cosine_distance_violates_the_triangle_inequality():
    direct = 1 - cosine_similarity([1, 0], [0, 1])
    first_side = 1 - cosine_similarity([1, 0], [1, 1])
    second_side = 1 - cosine_similarity([1, 1], [0, 1])
    assert direct > first_side + second_side


def test_rounding_never_leaves_the_range():
    for size in range(1, 40):
        u = np.ones(size)
        assert 1 - 1e-12 < cosine_similarity(u, u) <= 1
        assert -1 <= cosine_similarity(u, -u) < -1 + 1e-12
        counts = BagOfWords().fit_transform([list(map(str, range(size)))])
        assert rank_documents(counts, u)[0].cosine <= 1


def test_small_integers_do_not_overflow_and_arguments_are_unchanged():
    u, v = np.array([-128, 0], np.int8), np.array([3.0, 4.0])
    assert cosine_similarity(u, pd.Series(v, [9, 1])) == pytest.approx(-0.6)
    unit_vector(v)
    assert v.tolist() == [3, 4]


@pytest.mark.reference("published values")
def test_word_vectors_of_jurafsky_and_martin():
    cherry, digital = (442, 8, 2), (5, 1683, 1670)
    cosines = [
        cosine_similarity(u, (5, 3982, 3325)) for u in (cherry, digital)
    ]
    assert cosines == pytest.approx([0.01775, 0.99632], abs=5e-6)


@pytest.mark.reference("published values")
def test_query_of_jurafsky_and_martin():
    texts = ["sweet sweet nurse love", "sweet sorrow", "how sweet is love"]
    vectorizer = TfIdf(tf=lambda count: 1 + np.log10(count))
    matrix = vectorizer.fit_transform(map(str.split, [*texts, "nurse"]))
    query = vectorizer.transform([["sweet", "love"]]).toarray()[0]
    rows, cosines = zip(*rank_documents(matrix, query))
    assert rows == (0, 2, 1)
    assert cosines == pytest.approx([0.747, 0.3575, 0.0779], rel=1e-3)


@pytest.mark.reference("scikit-learn")
@pytest.mark.parametrize("top", [0, 1, 5, 100])
def test_ranking(top):
    rng = np.random.default_rng(top)
    documents = [rng.choice(list("abcdefg"), n % 6) for n in range(40)]
    counts, query = BagOfWords().fit_transform(documents), rng.normal(size=7)
    cosines = pairwise.cosine_similarity(counts.toarray(), [query])[:, 0]
    expected = sorted(cosines[cosines > 0], reverse=True)[:top]
    matches = rank_documents(counts, query, top)
    assert [match.cosine for match in matches] == pytest.approx(expected)
    assert [cosines[match.row] for match in matches] == pytest.approx(expected)


def test_ties_keep_their_order_and_ten_are_returned():
    counts = BagOfWords().fit_transform([["a"], ["b"]] * 30)
    rows = [match.row for match in rank_documents(counts, [1, 0])]
    assert rows == list(range(0, 20, 2))
    assert rank_documents(counts, [0, 0]) == []


@pytest.mark.reference("SciPy", "scikit-learn")
def test_three_conventions_for_a_zero_vector():
    u, v = [0, 0], [3, 4]
    assert pairwise.cosine_similarity([u], [v]) == 0
    with np.errstate(invalid="ignore"):
        assert math.isnan(distance.cosine(u, v))
    for pair in [(u, v), (v, u), ([], [])]:
        with pytest.raises(ValueError, match="zero vector"):
            cosine_similarity(*pair)
    with pytest.raises(ValueError, match="zero vector"):
        unit_vector(u)


@pytest.mark.parametrize(
    ("u", "message"),
    [
        ([1, math.nan], "finite"),
        ([1, math.inf], "finite"),
        ([[1, 2]], "1-D"),
        (3, "1-D"),
        ([1], "lengths must be equal"),
        ({0: 3, 1: 4}, "numbers"),
    ],
)
def test_invalid_vectors(u, message):
    with pytest.raises((TypeError, ValueError), match=message):
        cosine_similarity(u, [3, 4])


def test_invalid_searches():
    counts = BagOfWords().fit_transform([["a", "b"]])
    for arguments, message in [
        ((counts, [1, 1], -1), "top must be at least 0, got -1"),
        ((counts, [0, 0, 0]), "query must have 2 entries, .* got 3"),
        ((counts, counts), "numbers"),
        ((counts, [math.nan, 0]), "finite"),
    ]:
        with pytest.raises((TypeError, ValueError), match=message):
            rank_documents(*arguments)


def test_counts_of_different_words_are_not_compared_by_position():
    cats, dogs = (pd.Series([w, w, "a"]).value_counts() for w in "cd")
    for other in (dogs, cats[::-1]):
        with pytest.raises(ValueError, match="same order"):
            cosine_similarity(cats, other)
    with pytest.raises(ValueError, match="lengths must be equal"):
        cosine_similarity(cats, [1, 2, 3])
    for other in (2 * cats, [2, 1]):
        assert cosine_similarity(cats, other) == pytest.approx(1)
