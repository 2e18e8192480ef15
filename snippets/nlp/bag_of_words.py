"""Bag-of-words features: documents as vectors of word counts."""

from collections import Counter
from collections.abc import Iterable

import numpy as np
from scipy.sparse import csr_array

from snippets.checks import as_documents, as_integer, as_tokens

type TokenLists = Iterable[Iterable[str]]


def build_vocabulary(
    documents: Iterable[Iterable[str]], min_documents: int = 1
) -> dict[str, int]:
    """Map each word in at least `min_documents` documents to a column index.

    The indices follow the sorted order of the words.

    Complexity: O(T + V log V) time, O(T) space, for T tokens and V words.
    """
    min_documents = as_integer(min_documents, name="min_documents")
    document_frequency = Counter[str]()
    for tokens in as_documents(documents, name="documents"):
        document_frequency.update(set(tokens))
    words = [w for w, df in document_frequency.items() if df >= min_documents]
    if not words:
        raise ValueError(
            "the vocabulary is empty: documents must have a word that reaches "
            f"min_documents, got min_documents={min_documents}"
        )
    return {word: column for column, word in enumerate(sorted(words))}


def count_matrix(
    documents: Iterable[Iterable[str]], vocabulary: dict[str, int]
) -> list[list[int]]:
    """Return the dense document-term matrix, ignoring unknown words.

    Complexity: O(T + nV) time and space, for T tokens in n documents and a
    vocabulary of V words.
    """
    matrix = []
    for tokens in as_documents(documents, name="documents"):
        counts = [0] * len(vocabulary)
        for word in tokens:
            if word in vocabulary:
                counts[vocabulary[word]] += 1
        matrix.append(counts)
    return matrix


def extract_ngrams(tokens: Iterable[str], max_length: int = 2) -> list[str]:
    """Return every n-gram of 1 to `max_length` tokens, joined by spaces.

    Complexity: O(T max_length²) time and space, for T tokens.
    """
    tokens = as_tokens(tokens, name="tokens")
    max_length = as_integer(max_length, name="max_length", minimum=1)
    return [
        " ".join(tokens[start : start + length])
        for length in range(1, max_length + 1)
        for start in range(len(tokens) - length + 1)
    ]


def sparse_counts(
    documents: Iterable[Iterable[str]], vocabulary: dict[str, int]
) -> csr_array:
    """Return the document-term matrix in CSR format, ignoring unknown words.

    Complexity: O(n + T log T) time, O(n + T) space, for T tokens in n
    documents.
    """
    columns = []
    row_offsets = [0]
    for tokens in as_documents(documents, name="documents"):
        columns += [vocabulary[word] for word in tokens if word in vocabulary]
        row_offsets.append(len(columns))
    data = np.ones(len(columns))
    # Several scikit-learn models accept only 32-bit indices.
    indices = np.array(columns, dtype=np.int32)
    indptr = np.array(row_offsets, dtype=np.int32)
    shape = (len(row_offsets) - 1, len(vocabulary))
    counts = csr_array((data, indices, indptr), shape)
    counts.sum_duplicates()  # a 1 for each token becomes a count for each word
    return counts


class BagOfWords:
    """A vectorizer that converts token lists to sparse vectors of counts.

    Complexity: O(n + T log T) time, O(n + T) space, for T tokens in n
    documents.
    """

    def __init__(self, min_documents: int = 1) -> None:
        self.min_documents = as_integer(min_documents, name="min_documents")

    def fit_transform(self, documents: TokenLists) -> csr_array:
        """Learn the vocabulary, and return the (n, V) matrix of counts."""
        documents = as_documents(documents, name="documents")
        self.vocabulary = build_vocabulary(documents, self.min_documents)
        return sparse_counts(documents, self.vocabulary)

    def transform(self, documents: TokenLists) -> csr_array:
        """Return the (n, V) matrix of counts over the fitted vocabulary."""
        return sparse_counts(documents, self.vocabulary)
