import json
import math
import subprocess
import sys
from itertools import product

import numpy as np
import pytest
from scipy import sparse
from sklearn.cluster import KMeans
from sklearn.metrics import adjusted_rand_score

from snippets.ml.k_means import k_means
from snippets.nlp.document_clustering import (
    cluster_documents,
    find_topics,
    get_top_terms,
)
from snippets.nlp.tf_idf import TfIdf
from tests.harness import ROOT


def generate_corpus(seed, size=40):
    """Return documents on four topics, and the topic of each."""
    rng = np.random.default_rng(seed)
    topics = rng.integers(4, size=size).tolist()
    return [
        [f"{topic}-{i}" for i in rng.integers(7, size=12)]
        + [f"any-{i}" for i in rng.integers(9, size=3)]
        for topic in topics
    ], topics


@pytest.mark.reference("scikit-learn")
@pytest.mark.parametrize("seed", range(4))
def test_planted_topics_are_found_and_named(seed):
    documents, topics = generate_corpus(seed)
    actual = cluster_documents(iter(documents), 4, seed=seed)
    order = list(dict.fromkeys(topics))
    assert actual.labels.tolist() == [order.index(topic) for topic in topics]

    vectorizer = TfIdf(2)
    rows = vectorizer.fit_transform(documents).toarray()
    expected = KMeans(4, n_init=10, random_state=0).fit(rows)
    assert adjusted_rand_score(actual.labels, expected.labels_) == 1
    assert actual.inertia == pytest.approx(expected.inertia_)
    words = np.array(list(vectorizer.vocabulary))
    for label, other in set(zip(actual.labels, expected.labels_)):
        best = np.argsort(-expected.cluster_centers_[other])[:5]
        assert actual.words[label] == words[best].tolist()


@pytest.mark.reference("brute force")
@pytest.mark.parametrize(
    "container", [np.array, sparse.coo_matrix, sparse.csr_array]
)
def test_no_split_of_a_small_collection_is_better(container):
    vectorizer = TfIdf()
    rows = vectorizer.fit_transform(generate_corpus(0, size=7)[0]).toarray()

    def compute_inertia(labels):
        groups = (rows[np.equal(labels, c)] for c in set(labels))
        return sum(len(group) * group.var(axis=0).sum() for group in groups)

    actual = find_topics(
        container(rows), vectorizer.vocabulary, 2, restarts=30
    )
    best = min(map(compute_inertia, product([0, 1], repeat=7)))
    assert actual.inertia == pytest.approx(best)
    assert compute_inertia(actual.labels) == pytest.approx(best)


def test_restarts_and_seed_reach_k_means():
    vocabulary = {"a": 0, "b": 1}
    for seed in range(12):
        rows = np.random.default_rng(seed).random((30, 2))
        options = {"restarts": 1, "seed": seed} if seed < 3 else {}
        expected = k_means(rows, 6, **{"restarts": 10, "seed": 0} | options)
        actual = find_topics(rows, vocabulary, 6, **options)
        assert actual.inertia == expected.inertia


def test_documents_with_no_weighted_word_are_excluded():
    documents = [[], ["a"], ["once"], ["b"], ["a"], ["b"]]
    actual = cluster_documents(documents, 2)
    assert actual.labels.tolist() == [-1, 0, -1, 1, 0, 1]
    assert actual.words == [["a"], ["b"]]
    actual = cluster_documents(documents[:4], 3, min_documents=1)
    assert actual.labels.tolist() == [-1, 0, 1, 2]
    with pytest.raises(ValueError, match="k must .* got 5"):
        cluster_documents(documents, 5)


def test_entries_that_cancel_are_not_a_row_of_zeros():
    actual = find_topics(np.array([[1, -1], [0, 1]]), {"a": 0, "b": 1}, 2)
    assert actual.labels.tolist() == [0, 1]


def test_get_top_terms():
    vocabulary = {word: i for i, word in reversed([*enumerate("gfedcba")])}
    assert get_top_terms(range(7), vocabulary) == list("abcde")
    assert get_top_terms([0, -1, 0.5, 0, 0, 2, 0], vocabulary) == ["b", "e"]
    assert get_top_terms(range(7), vocabulary, top=0) == []


@pytest.mark.parametrize(("difference", "first"), [(3e-13, "a"), (3e-12, "b")])
def test_rounding_error_does_not_break_a_tie(difference, first):
    assert get_top_terms([0.3, 0.3 + difference], {"a": 0, "b": 1}, 1) == [
        first
    ]


def test_invalid_input():
    vocabulary = {"a": 0, "b": 1}
    with pytest.raises(ValueError, match="lengths must be equal"):
        get_top_terms([1], vocabulary)
    with pytest.raises(ValueError, match="top must be at least 0, got -1"):
        get_top_terms([1, 2], vocabulary, -1)
    with pytest.raises(ValueError, match="finite"):
        get_top_terms([1, math.nan], vocabulary)
    for rows in ([[1, math.nan]], sparse.csr_array([[1, math.nan]])):
        with pytest.raises(ValueError, match="finite"):
            find_topics(rows, vocabulary, 1)


def test_cluster_documents_passes_its_options_and_defaults():
    rng = np.random.default_rng(0)
    documents = rng.choice(list("abcdefghijkl"), (40, 4)).tolist()
    vectorizer = TfIdf(2)
    matrix = vectorizer.fit_transform(documents)
    for k in (4, 7):
        for options in ({}, {"top": 2, "restarts": 1, "seed": k}):
            expected = find_topics(matrix, vectorizer.vocabulary, k, **options)
            actual = cluster_documents(documents, k, **options)
            assert actual.inertia == expected.inertia
            assert actual.words == expected.words


def test_the_default_is_five_top_terms():
    [words] = cluster_documents([list("abcdef"), []], 1, 1).words
    assert words == list("abcde")


@pytest.mark.release
def test_every_pipeline_takes_100_000_documents_in_under_1_gb():
    # A process of its own, so that the peak belongs to the pipelines. A child
    # starts with its parent's peak, so a small process comes between.
    relay = "import subprocess, sys; subprocess.run(sys.argv[1:], check=True)"
    job = [sys.executable, "-m", "tests.snippets.nlp.large_collection"]
    run = subprocess.run(
        [sys.executable, "-c", relay, *job],
        cwd=ROOT,
        stdout=subprocess.PIPE,
        check=True,
    )
    report = json.loads(run.stdout)
    documents, words = report["shape"]
    assert documents == 100_000 and words > 50_000
    assert min(report["accuracies"].values()) > 0.95
    assert 50e6 < report["peak bytes"] < 1e9
