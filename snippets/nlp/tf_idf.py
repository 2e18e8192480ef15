"""TF-IDF: term frequencies weighted by inverse document frequency."""

import math
from collections import Counter
from collections.abc import Callable, Iterable

import numpy as np
from numpy.typing import ArrayLike
from scipy.sparse import csr_array, diags_array

from snippets.checks import Array, as_array, as_documents
from snippets.nlp.bag_of_words import BagOfWords, TokenLists


def tf_idf(documents: Iterable[list[str]]) -> list[dict[str, float]]:
    """Return each document's words, weighted by count × log10(N / df).

    Complexity: O(N + T) time and space, for T tokens in N documents.
    """
    documents = as_documents(documents, name="documents")
    term_frequencies = [Counter(tokens) for tokens in documents]
    df = Counter(word for tf in term_frequencies for word in tf)
    idf = {word: math.log10(len(documents) / df[word]) for word in df}
    return [
        {word: tf[word] * idf[word] for word in tf} for tf in term_frequencies
    ]


def _as_document_frequencies(df: ArrayLike, total: int) -> Array:
    df = as_array(df, name="df")
    is_invalid = (df < 1) | (df > total)
    if is_invalid.any():
        raise ValueError(
            f"df must be from 1 to total={total}, got {df[is_invalid][0]}"
        )
    return df


def textbook_idf(df: ArrayLike, total: int, base: float = 10) -> Array:
    """Return log(N / df) for each document frequency, where N is `total`.

    Complexity: O(V) time and space, for V words.
    """
    df = _as_document_frequencies(df, total)
    if not base > 1:
        raise ValueError(f"base must be greater than 1, got {base}")
    return np.log(total / df) / math.log(base)


def smoothed_idf(df: ArrayLike, total: int) -> Array:
    """Return scikit-learn's IDF, ln((1 + N) / (1 + df)) + 1; N is `total`.

    Complexity: O(V) time and space, for V words.
    """
    df = _as_document_frequencies(df, total)
    return np.log((1 + total) / (1 + df)) + 1


def normalize_rows(matrix: csr_array) -> csr_array:
    """Divide each row of a sparse matrix by its L2 norm, unless that is 0.

    Complexity: O(n + d + m) time and space, for shape (n, d) and m stored
    entries.
    """
    matrix = csr_array(matrix, dtype=float)
    norms = np.sqrt((matrix * matrix).sum(axis=1))  # (n,)
    if not np.isfinite(norms).all():
        raise ValueError(f"matrix must have finite norms, got {norms.max()}")
    divisors = np.where(norms > 0, norms, 1)
    return diags_array(1 / divisors) @ matrix


class TfIdf:
    """A vectorizer that converts token lists to sparse TF-IDF vectors.

    A weight is tf(count) × idf(df, N). `tf` receives only nonzero counts.
    With `normalize`, each vector is divided by its L2 norm.

    Complexity: O(N + T log T) time, O(N + T) space, for T tokens in N
    documents.
    """

    def __init__(
        self,
        min_documents: int = 1,
        *,
        tf: Callable[[Array], Array] = np.asarray,
        idf: Callable[[ArrayLike, int], Array] = textbook_idf,
        normalize: bool = True,
    ) -> None:
        self.bag_of_words = BagOfWords(min_documents)
        self.tf_function = tf
        self.idf_function = idf
        self.normalize = normalize

    def fit_transform(self, documents: TokenLists) -> csr_array:
        """Learn the vocabulary and IDF, and return the (N, V) weights."""
        counts = self.bag_of_words.fit_transform(documents)  # (N, V)
        self.vocabulary = self.bag_of_words.vocabulary
        df = (counts > 0).sum(axis=0)  # (V,)
        self.idf = self.idf_function(df, counts.shape[0])  # (V,)
        return self._apply_weights(counts)

    def transform(self, documents: TokenLists) -> csr_array:
        """Return the weights of new documents, using the fitted IDF."""
        counts = self.bag_of_words.transform(documents)
        return self._apply_weights(counts)

    def _apply_weights(self, matrix: csr_array) -> csr_array:
        tf = self.tf_function(matrix.data)  # one per stored entry
        idf = self.idf[matrix.indices]  # the IDF of each entry's column
        matrix.data = tf * idf
        return normalize_rows(matrix) if self.normalize else matrix
