"""Document clustering: k-means on L2-normalized TF-IDF vectors."""

from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray

from snippets.checks import Array, as_array, as_integer, check_same_length
from snippets.ml.k_means import k_means
from snippets.ml.preprocessing import CsrPoints, SparsePoints
from snippets.nlp.bag_of_words import TokenLists
from snippets.nlp.tf_idf import TfIdf

# Weights are compared to this many decimals, so that rounding error does not
# break a tie differently on different machines.
TERM_WEIGHT_DECIMALS = 12


def get_top_terms(
    weights: ArrayLike, vocabulary: dict[str, int], top: int = 5
) -> list[str]:
    """Return up to `top` terms with positive weights, the largest first.

    Complexity: O(V log V) time, O(V) space, for a vocabulary of V terms.
    """
    top = as_integer(top, name="top")
    weights = as_array(weights, ndim=1, name="weights")
    check_same_length(weights=weights, vocabulary=vocabulary)
    rounded = weights.round(TERM_WEIGHT_DECIMALS)
    top_columns = np.argsort(-rounded, kind="stable")[:top]
    terms = {column: term for term, column in vocabulary.items()}
    return [terms[column] for column in top_columns if rounded[column] > 0]


class Topics(NamedTuple):
    labels: NDArray[np.intp]  # each document's cluster; -1 for a zero vector
    words: list[list[str]]  # the top terms of each cluster's centroid
    inertia: float


def find_topics(
    matrix: ArrayLike | SparsePoints,
    vocabulary: dict[str, int],
    k: int,
    top: int = 5,
    *,
    restarts: int = 10,
    seed: int | None = 0,
) -> Topics:
    """Run k-means on a document-term matrix, and list each cluster's terms.

    Complexity: O(k(m + n + V)) time per k-means iteration and O(m + k(n + V))
    space, for a matrix of shape (n, V) with m stored entries.
    """
    X: Array | CsrPoints  # (n, V)
    if isinstance(matrix, SparsePoints):
        X = matrix.tocsr()
        squared_norms = X.power(2).sum(axis=1)
    else:
        X = as_array(matrix, ndim=2, name="matrix")
        squared_norms = (X**2).sum(axis=1)
    nonzero_rows = np.flatnonzero(squared_norms)
    clustering = k_means(X[nonzero_rows], k, restarts=restarts, seed=seed)

    # Number the clusters by first appearance, with any empty ones last.
    order = list(dict.fromkeys([*clustering.labels.tolist(), *range(k)]))
    new_label = np.argsort(order)  # the inverse permutation
    labels = np.full(X.shape[0], -1)
    labels[nonzero_rows] = new_label[clustering.labels]

    centroids = clustering.centers[order]  # (k, V)
    words = [get_top_terms(row, vocabulary, top) for row in centroids]
    return Topics(labels, words, clustering.inertia)


def cluster_documents(
    documents: TokenLists,
    k: int,
    min_documents: int = 2,
    *,
    top: int = 5,
    restarts: int = 10,
    seed: int | None = 0,
) -> Topics:
    """Cluster token lists by k-means on their L2-normalized TF-IDF vectors.

    Complexity: O(k(T + n + V)) time per k-means iteration and O(T + k(n + V))
    space, for T tokens in n documents and V terms.
    """
    vectorizer = TfIdf(min_documents)
    matrix = vectorizer.fit_transform(documents)  # (n, V)
    return find_topics(
        matrix, vectorizer.vocabulary, k, top, restarts=restarts, seed=seed
    )
