"""Multinomial Naive Bayes, a text classifier that is trained by counting."""

import math
from collections import Counter
from collections.abc import Iterable
from typing import Self

import numpy as np
from numpy.typing import ArrayLike

from snippets.checks import (
    Array,
    as_array,
    as_documents,
    as_tokens,
    check_range,
)
from snippets.nlp.bag_of_words import TokenLists
from snippets.nlp.training_data import (
    ClassLabel,
    ClassLabelArray,
    encode_labels,
)
from snippets.probability.log_space import softmax


def smoothed_likelihoods(counts: ArrayLike, alpha: float = 1.0) -> Array:
    """Return P(word | class) from one class's word counts, each plus `alpha`.

    Complexity: O(V) time and space, for a vocabulary of V words.
    """
    counts = as_array(counts, ndim=1, name="counts")
    check_range(alpha, name="alpha", minimum=0)
    if (counts < 0).any():
        raise ValueError(f"counts must be non-negative, got {counts.min()}")
    denominator = float(counts.sum()) + alpha * len(counts)
    if denominator == 0:
        raise ValueError(
            "counts + alpha must have a positive sum, "
            f"got counts={counts} and alpha={alpha}"
        )
    return (counts + alpha) / denominator


def class_score(
    tokens: list[str], prior: float, likelihood: dict[str, float]
) -> float:
    """Return P(class) times each P(word | class), ignoring unknown words.

    Complexity: O(T) time and space, for T tokens.
    """
    tokens = as_tokens(tokens, name="tokens")
    factors = [likelihood[word] for word in tokens if word in likelihood]
    return prior * math.prod(factors)


class NaiveBayes:
    """A multinomial Naive Bayes classifier of token lists.

    Complexity: for T tokens in n documents, V words and K classes, fitting
    takes O(T + KV) time plus sorting the words and labels, and prediction
    O(K(n + T + V)). The model takes O(KV) space.
    """

    def __init__(self, alpha: float = 1.0) -> None:
        self.alpha = alpha

    def fit(self, documents: TokenLists, labels: Iterable[ClassLabel]) -> Self:
        """Estimate the priors and the smoothed likelihoods by counting."""
        documents = as_documents(documents, name="documents")
        if not documents:
            raise ValueError(f"documents must not be empty, got {documents}")
        self.classes, y = encode_labels(labels, len(documents))
        self.priors = np.bincount(y) / len(y)  # (K,)

        counters = [Counter[str]() for _ in self.classes]
        for tokens, class_index in zip(documents, y):
            counters[class_index].update(tokens)
        words = sorted(set().union(*counters))
        self.vocabulary = {word: column for column, word in enumerate(words)}

        self.likelihoods = np.empty((len(counters), len(words)))  # (K, V)
        for class_index, counter in enumerate(counters):
            counts = [counter.get(word, 0) for word in words]
            likelihoods = smoothed_likelihoods(counts, self.alpha)
            self.likelihoods[class_index] = likelihoods
        return self

    def log_scores(self, documents: TokenLists) -> Array:
        """Return ln P(class) + the sum of ln P(word | class), shape (n, K)."""
        documents = as_documents(documents, name="documents")
        with np.errstate(divide="ignore"):  # alpha = 0 allows ln 0 = -inf
            log_likelihoods = np.log(self.likelihoods)  # (K, V)
        vocabulary = self.vocabulary
        scores: Array = np.tile(np.log(self.priors), (len(documents), 1))
        for index, tokens in enumerate(documents):
            columns = [vocabulary[w] for w in tokens if w in vocabulary]
            scores[index] += log_likelihoods[:, columns].sum(axis=1)
            if max(scores[index]) == -math.inf:
                raise ValueError(
                    f"documents[{index}] has probability 0 in every class: "
                    f"alpha must be positive, got {self.alpha}"
                )
        return scores

    def predict_proba(self, documents: TokenLists) -> Array:
        """Return P(class | document), with columns in `classes` order."""
        return softmax(self.log_scores(documents))

    def predict(self, documents: TokenLists) -> ClassLabelArray:
        """Return the maximum a posteriori class of each document."""
        class_indices = self.log_scores(documents).argmax(axis=1)
        return np.take(self.classes, class_indices)
