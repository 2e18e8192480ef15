import math

import numpy as np
import pytest
from hypothesis import assume, given
from hypothesis import strategies as st
from scipy import sparse
from sklearn import preprocessing
from sklearn.feature_extraction.text import TfidfVectorizer

from snippets.nlp.tf_idf import (
    TfIdf,
    normalize_rows,
    smoothed_idf,
    textbook_idf,
    tf_idf,
)

tokens = st.lists(st.sampled_from("abcde"), max_size=6)
corpora = st.lists(tokens, min_size=1, max_size=6)


@pytest.mark.reference("scikit-learn")
@given(corpora, corpora, st.booleans(), st.booleans())
def test_the_library_variant(training, new, normalize, sublinear):
    assume(any(training))
    tf = (lambda count: 1 + np.log(count)) if sublinear else np.asarray
    vectorizer = TfIdf(tf=tf, idf=smoothed_idf, normalize=normalize)
    reference = TfidfVectorizer(
        analyzer=list, norm="l2" if normalize else None, sublinear_tf=sublinear
    )
    assert vectorizer.fit_transform(iter(training)).toarray() == pytest.approx(
        reference.fit_transform(training).toarray()
    )
    assert vectorizer.transform(new).toarray() == pytest.approx(
        reference.transform(new).toarray()
    )


@given(corpora, st.integers(1, 2))
def test_each_entry_is_the_formula(documents, min_documents):
    df = {w: sum(w in each for each in documents) for w in "abcde"}
    words = [word for word in df if df[word] >= min_documents]
    assume(words)
    expected = [
        [each.count(w) * math.log10(len(documents) / df[w]) for w in words]
        for each in documents
    ]
    weights = TfIdf(min_documents, normalize=False).fit_transform(documents)
    assert weights.toarray() == pytest.approx(np.array(expected))


@pytest.mark.reference("published values")
def test_shakespeare_and_reuters_idf():
    plays = textbook_idf([1, 2, 12, 21, 34, 36, 37], 37)
    assert plays[:2] == pytest.approx([1.57, 1.27], abs=5e-3)
    assert plays[2:].round(3).tolist() == [0.489, 0.246, 0.037, 0.012, 0]
    # Printed as 0.967, which is not how log10(37 / 4) rounds.
    assert textbook_idf(4, 37) == pytest.approx(0.96614, abs=5e-6)
    news = textbook_idf([18165, 6723, 19241, 25235], 806_791)
    assert news.round(2).tolist() == [1.65, 2.08, 1.62, 1.5]


@pytest.mark.reference("published values")
@pytest.mark.parametrize(
    ("df", "counts", "expected"),
    [
        (21, [1, 0, 7, 13], [0.074, 0, 0.22, 0.28]),
        (37, [114, 80, 62, 89], [0, 0, 0, 0]),
        (36, [36, 58, 1, 4], [0.019, 0.021, 0.0036, 0.0083]),
        (34, [20, 15, 2, 3], [0.049, 0.044, 0.018, 0.022]),
    ],
)
def test_shakespeare_weights(df, counts, expected):
    model = TfIdf(tf=lambda count: np.log10(count + 1), normalize=False)
    model.fit_transform([["word"]] * df + [[]] * (37 - df))
    weights = model.transform(["word"] * n for n in counts).toarray()
    assert [float(f"{w:.2g}") for w in weights[:, 0]] == expected


@pytest.mark.reference("published values")
@pytest.mark.parametrize(
    ("idf", "expected"),
    [
        (
            smoothed_idf,
            [
                [0.85151335, 0, 0.52433293],
                [0.55422893, 0.83236428, 0],
                [0.63035731, 0, 0.77630514],
            ],
        ),
        (
            lambda df, total: textbook_idf(df, total, math.e) + 1,
            [
                [0.81940995, 0, 0.57320793],
                [0.47330339, 0.88089948, 0],
                [0.58149261, 0, 0.81355169],
            ],
        ),
    ],
)
def test_the_scikit_learn_user_guide(idf, expected):
    documents = map(list, ["aaac", "aa", "aaa", "aaaa", "aaabb", "aaacc"])
    rows = TfIdf(idf=idf).fit_transform(documents).toarray()
    assert rows[[0, 4, 5]].round(8).tolist() == expected
    assert rows[1:4].tolist() == [[1, 0, 0]] * 3


@pytest.mark.parametrize(
    ("base", "fish"), [(math.e, 1.098612), (10, 0.477121), (2, 1.584963)]
)
def test_the_base_rescales_weights_and_not_normalized_rows(base, fish):
    assert textbook_idf([3, 1], 3, base).round(6).tolist() == [0, fish]
    documents = [["a", "b", "b"], ["b", "c"], ["c"], ["c"]]
    other = TfIdf(idf=lambda df, total: textbook_idf(df, total, base))
    assert other.fit_transform(documents).toarray() == pytest.approx(
        TfIdf().fit_transform(documents).toarray()
    )


@pytest.mark.reference("scikit-learn")
def test_the_library_idf_is_never_zero():
    texts = ["red fish", "red bird", "red red cat"]
    row = TfIdf(idf=smoothed_idf).fit_transform(map(str.split, texts))
    assert row.toarray()[0].round(6).tolist() == [0, 0, 0.861037, 0.508542]
    assert TfidfVectorizer(smooth_idf=False).fit(texts).idf_[-1] == 1


def test_the_fitted_idf_is_stored():
    vectorizer = TfIdf()
    vectorizer.fit_transform([["the"], ["the", "cat"]])
    assert vectorizer.idf == pytest.approx([math.log10(2), 0])


def test_rows_with_no_weight_stay_zero():
    rows = TfIdf().fit_transform([["the"], ["the", "cat"]])
    assert rows.toarray().tolist() == [[0, 0], [1, 0]]


def test_the_norm_worked_on_the_page():
    texts = ["the cat chased the mouse", "the dog chased the cat"]
    texts += ["the mouse ate the cheese", "the cat ate the cat food"]
    rows = TfIdf(normalize=False).fit_transform(map(str.split, texts))
    assert round(math.hypot(*rows.toarray()[3]), 3) == 0.718


@pytest.mark.parametrize("idf", [textbook_idf, smoothed_idf])
@pytest.mark.parametrize("df", [0, 5, math.nan])
def test_invalid_document_frequency(idf, df):
    with pytest.raises(ValueError, match="df must"):
        idf([1, df], 4)


@pytest.mark.parametrize("base", [1, 0.5, math.nan])
def test_invalid_base(base):
    with pytest.raises(ValueError, match="base"):
        textbook_idf(1, 4, base)


@pytest.mark.reference("scikit-learn")
@given(corpora)
def test_the_plain_form(documents):
    assume(any(documents))
    reference = TfidfVectorizer(analyzer=list, smooth_idf=False).fit(documents)
    # Unsmoothed, its IDF is ln(N / df) + 1.
    idf = dict(
        zip(
            reference.get_feature_names_out(),
            (reference.idf_ - 1) / math.log(10),
        )
    )
    for tokens, row in zip(documents, tf_idf(iter(documents)), strict=True):
        assert row == pytest.approx(
            {w: tokens.count(w) * idf[w] for w in tokens}
        )


@pytest.mark.reference("scikit-learn")
@pytest.mark.parametrize(
    "container", [np.array, sparse.csr_matrix, sparse.coo_array]
)
def test_normalize_rows(container):
    rows = [[3, -4, 0], [0, 0, 0], [0.1, 0.2, 0.3]]
    expected = preprocessing.normalize(rows)
    assert normalize_rows(container(rows)).toarray() == pytest.approx(expected)
    with pytest.raises(ValueError, match="finite"):
        normalize_rows(container([[1, math.nan], [1, 1]]))


def test_raw_text_is_rejected():
    with pytest.raises(TypeError, match="list of tokens"):
        tf_idf(["the cat"])
