"""Cosine similarity, and ranked retrieval in the vector space model."""

from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike
from scipy.sparse import csr_array

from snippets.checks import (
    Array,
    as_array,
    as_integer,
    check_aligned,
    check_same_length,
)
from snippets.nlp.tf_idf import normalize_rows


def _as_nonzero_vector(values: ArrayLike, name: str) -> Array:
    vector = as_array(values, ndim=1, name=name)
    if not vector.any():
        raise ValueError(f"{name} must not be a zero vector, got {vector}")
    return vector


def cosine_similarity(u: ArrayLike, v: ArrayLike) -> float:
    """Return the cosine of the angle between two nonzero vectors.

    Complexity: O(d) time and space, for vectors of dimension d.
    """
    check_aligned(u=u, v=v)
    u = _as_nonzero_vector(u, name="u")
    v = _as_nonzero_vector(v, name="v")
    check_same_length(u=u, v=v)
    cosine = u @ v / (np.linalg.norm(u) * np.linalg.norm(v))
    return float(np.clip(cosine, -1, 1))  # rounding error can exceed the range


def unit_vector(vector: ArrayLike) -> Array:
    """Return a nonzero vector divided by its L2 norm.

    Complexity: O(d) time and space, for a vector of dimension d.
    """
    vector = _as_nonzero_vector(vector, name="vector")
    return vector / float(np.linalg.norm(vector))


class DocumentMatch(NamedTuple):
    row: int  # the document's row index in the matrix
    cosine: float


def rank_documents(
    matrix: csr_array, query: ArrayLike, top: int = 10
) -> list[DocumentMatch]:
    """Return up to `top` documents, by decreasing cosine with the query.

    Only positive cosines are returned, so a zero vector matches nothing.

    Complexity: O(m + V + n log n) time, O(m + V + n) space, for a matrix of
    shape (n, V) with m stored entries.
    """
    top = as_integer(top, name="top")
    query = as_array(query, ndim=1, name="query")  # (V,)
    normalized = normalize_rows(matrix)  # (n, V)
    if len(query) != normalized.shape[1]:
        raise ValueError(
            f"query must have {normalized.shape[1]} entries, one per column "
            f"of matrix, got {len(query)}"
        )
    if not query.any():
        return []
    cosines = np.minimum(normalized @ unit_vector(query), 1)  # (n,)
    matches = [
        DocumentMatch(row, cosine)
        for row, cosine in enumerate(cosines.tolist())
        if cosine > 0
    ]
    matches.sort(key=lambda match: match.cosine, reverse=True)
    return matches[:top]
