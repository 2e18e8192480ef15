import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn.feature_extraction.text import CountVectorizer

from snippets.nlp.bag_of_words import (
    BagOfWords,
    build_vocabulary,
    count_matrix,
    extract_ngrams,
    sparse_counts,
)

tokens = st.lists(st.sampled_from(["a", "b", "cd", "é", "Z"]), max_size=6)
corpora = st.lists(tokens, min_size=1, max_size=5)


@pytest.mark.reference("scikit-learn")
@given(corpora, corpora, st.integers(1, 3))
def test_counts_and_vocabulary(training, new, min_documents):
    reference = CountVectorizer(analyzer=list, min_df=min_documents)
    vectorizer = BagOfWords(min_documents)
    try:
        expected = reference.fit_transform(training).toarray()
    except ValueError:
        with pytest.raises(ValueError, match="vocabulary is empty"):
            vectorizer.fit_transform(training)
        return
    actual = vectorizer.fit_transform(training).toarray()
    assert np.array_equal(actual, expected)
    assert vectorizer.vocabulary == reference.vocabulary_
    expected = reference.transform(new).toarray().tolist()
    assert vectorizer.transform(new).toarray().tolist() == expected
    assert count_matrix(new, reference.vocabulary_) == expected
    assert vectorizer.transform(new).nnz == np.count_nonzero(expected)


@pytest.mark.reference("scikit-learn")
@given(tokens, st.integers(1, 4))
def test_ngrams(words, max_length):
    analyze = CountVectorizer(
        token_pattern=r"\S+", lowercase=False, ngram_range=(1, max_length)
    ).build_analyzer()
    assert extract_ngrams(words, max_length) == analyze(" ".join(words))


def test_defaults_keep_every_word_and_add_bigrams():
    assert BagOfWords().fit_transform([["a"], ["b"]]).shape == (2, 2)
    assert build_vocabulary([["b"], ["a"]]) == {"a": 0, "b": 1}
    assert extract_ngrams(["a", "b", "c"]) == ["a", "b", "c", "a b", "b c"]


@pytest.mark.parametrize("new", [[], [[]], [["z"], []]])
def test_unknown_words_give_zero_vectors(new):
    vectorizer = BagOfWords()
    vectorizer.fit_transform([["a", "b"]])
    counts = vectorizer.transform(new)
    assert counts.toarray().tolist() == [[0, 0]] * len(new)
    assert counts.shape == (len(new), 2)
    assert (counts @ [1, 1]).dtype == float


@pytest.mark.parametrize(
    "container", [iter, tuple, np.array, lambda x: pd.Series(x, index=[7, 3])]
)
def test_any_iterable_of_documents(container):
    counts = BagOfWords().fit_transform(container([["b", "a"], ["b", "b"]]))
    assert counts.toarray().tolist() == [[1, 1], [0, 2]]


@pytest.mark.parametrize(
    "document", ["dog food", b"dog", float("nan"), {"a": 2}]
)
def test_what_is_not_a_token_list_is_rejected(document):
    with pytest.raises(TypeError, match="list of tokens"):
        BagOfWords().fit_transform([["a"], document])
    with pytest.raises(TypeError, match="list of tokens"):
        extract_ngrams(document)


def test_empty_vocabulary_and_zero_length_are_rejected():
    with pytest.raises(ValueError, match="vocabulary is empty"):
        BagOfWords().fit_transform([])
    with pytest.raises(ValueError, match="max_length .* 1, got 0"):
        extract_ngrams(["a"], 0)


def test_more_entries_than_fit_in_32_bits():
    size = 50_000
    counts = sparse_counts(
        ([str(i)] for i in range(size)), {str(i): i for i in range(size)}
    )
    assert counts[size - 1, size - 1] == 1
    assert counts.indices.dtype == np.int32


def test_the_sizes_quoted_on_the_page():
    height, width, length = 100_000, 50_000, 20
    row = BagOfWords().fit_transform([list(map(str, range(length)))])
    stored = row.data.nbytes + row.indices.nbytes + row.indptr.itemsize
    assert round(height * stored / 1e6) == 24
    assert height * width * row.data.itemsize == 40e9


def test_a_count_matrix_is_not_read_as_tokens():
    vectorizer = BagOfWords()
    counts = vectorizer.fit_transform([["a", "b"], ["b", "b"]])
    for matrix in (counts, counts.toarray(), counts.astype(int)):
        for method in (vectorizer.fit_transform, vectorizer.transform):
            with pytest.raises(TypeError, match=r"documents\[0\] must"):
                method(matrix)


def test_a_fractional_min_documents_is_rejected():
    with pytest.raises(TypeError, match="min_documents .* got 0.01"):
        BagOfWords(0.01)
    with pytest.raises(TypeError, match="min_documents .* got 0.01"):
        build_vocabulary([["a"]], 0.01)
    assert BagOfWords(0).fit_transform([["a"]]).shape == (1, 1)
