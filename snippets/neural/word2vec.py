"""Word embeddings from CBOW or skip-gram, with negative sampling."""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import NamedTuple, Self

import numpy as np
from numpy.typing import ArrayLike, NDArray

from snippets.checks import (
    Array,
    as_array,
    as_documents,
    as_integer,
    check_positive,
    check_same_length,
)
from snippets.probability.log_space import log_sigmoid, sigmoid

type WordIds = NDArray[np.int_]

CONTEXT_PADDING = -1  # fills a window that extends past its sentence
# An untrained model's loss is ln 2 = 0.69 for each word that it scores.
MAX_LOSS_PER_SCORE = 2
MAX_WORD2VEC_BATCH_SIZE = 256


def context_windows(
    sentences: Iterable[Sequence[int]], window: int
) -> tuple[WordIds, WordIds]:
    """Return each center word and the context words in its window.

    The shapes are (n, 1) and (n, 2 * window). Contexts are padded with -1,
    and a word with no context is omitted.

    Complexity: O(n × window) time and space, for n tokens.
    """
    window = as_integer(window, name="window", minimum=1)
    padding = [CONTEXT_PADDING] * window
    padded_text = list(padding)
    for sentence in sentences:
        padded_text.extend(sentence)
        padded_text.extend(padding)  # no window spans two sentences
    text = np.array(padded_text)
    positions = np.flatnonzero(text != CONTEXT_PADDING)[:, None]  # (n, 1)
    offsets = [*range(-window, 0), *range(1, window + 1)]
    centers = text[positions]  # (n, 1)
    contexts = text[positions + offsets]  # (n, 2 * window)
    has_context = (contexts != CONTEXT_PADDING).any(axis=1)
    return centers[has_context], contexts[has_context]


def make_training_pairs(
    centers: WordIds, contexts: WordIds, cbow: bool
) -> tuple[WordIds, WordIds]:
    """Return the input words and target word of each word2vec example.

    CBOW has one training example for each window. Skip-gram has one for
    each context word.

    Complexity: O(n × window) time and space, for n windows.
    """
    check_same_length(centers=centers, contexts=contexts)
    if cbow:
        return contexts, centers
    rows, columns = np.nonzero(contexts != CONTEXT_PADDING)
    inputs = centers[rows]  # (pair_count, 1)
    targets = contexts[rows, columns, None]  # (pair_count, 1)
    return inputs, targets


def negative_sampling(
    h: Array, u: Array, labels: ArrayLike
) -> tuple[float, Array, Array]:
    """Return the summed negative-sampling loss and its gradients for h and u.

    h is (n, d): one hidden vector for each example. u is (n, 1 + k, d): the
    output vectors of its target (label 1) and negative samples (label 0).

    Complexity: O(nkd) time and space, for n examples, k negative samples and
    dimension d.
    """
    labels = np.asarray(labels)
    scores = np.vecdot(h[:, None], u)  # (n, 1 + k)
    signed_scores = np.where(labels, scores, -scores)
    loss = -log_sigmoid(signed_scores).sum()
    d_scores = (sigmoid(scores) - labels)[..., None]  # (n, 1 + k, 1)
    d_h = (d_scores * u).sum(axis=1)  # (n, d)
    d_u = d_scores * h[:, None]  # (n, 1 + k, d)
    return float(loss), d_h, d_u


def noise_distribution(counts: ArrayLike, power: float = 0.75) -> Array:
    """Return each word's probability of being drawn as a negative sample.

    Complexity: O(V) time and space, for vocabulary size V.
    """
    weights = _as_word_counts(counts, ndim=1) ** power
    return weights / float(weights.sum())


def _as_word_counts(counts: ArrayLike, ndim: int) -> Array:
    array = as_array(counts, ndim=ndim, name="counts")
    if (array < 0).any() or not array.any():
        raise ValueError(
            f"counts must be non-negative and not all 0, got {counts!r:.60}"
        )
    return array


class Word2VecExamples(NamedTuple):
    """Word ids, with one row for each of n training examples."""

    inputs: WordIds  # (n, input_count), padded with -1
    targets: WordIds  # (n, 1)
    negatives: WordIds  # (n, k)


def compute_embedding_gradients(
    v: Array, u: Array, examples: Word2VecExamples
) -> tuple[float, Array, Array]:
    """Return the word2vec loss and the gradient of each vector that it uses.

    v and u are the (V, d) input and output embedding matrices. The gradients
    are for v[inputs], and for the rows of u at the targets and negatives.

    Complexity: O(n(m + k)d) time and space, for n examples with m inputs and
    k negative samples each, and dimension d.
    """
    inputs, targets, negatives = examples
    if (targets < 0).any():
        raise ValueError(f"targets must not be padded, got {targets.min()}")
    is_word = (inputs != CONTEXT_PADDING)[..., None]  # (n, m, 1)
    mean_weights = is_word / is_word.sum(axis=1, keepdims=True)
    h = (mean_weights * v[inputs]).sum(axis=1)  # (n, d)
    candidates = np.hstack([targets, negatives])  # (n, 1 + k)
    labels = np.arange(candidates.shape[1]) < targets.shape[1]  # 1, 0, 0, ...
    loss, d_h, d_u = negative_sampling(h, u[candidates], labels)
    d_v = mean_weights * d_h[:, None]  # (n, m, d)
    return loss, d_v, d_u


def _add_to_rows(matrix: Array, ids: WordIds, updates: Array) -> None:
    # matrix[ids] += updates would apply only one update to a repeated id.
    # np.add.at applies them all, and is fastest on a flat array.
    column_count = matrix.shape[1]
    flat_indices = ids[..., None] * column_count + np.arange(column_count)
    np.add.at(matrix.reshape(-1), flat_indices.ravel(), updates.ravel())


def train_word2vec_epoch(
    v: Array,
    u: Array,
    examples: Word2VecExamples,
    learning_rate: float,
    batch_size: int,
) -> tuple[float, Array, Array]:
    """Run one epoch of word2vec SGD; return the mean loss and new v and u.

    A batch's gradients are summed, not averaged.

    Complexity: O(n(m + k)d + Vd) time, for n examples with m inputs and k
    negative samples each; O(Vd) space for the (V, d) matrices, plus a batch.
    """
    check_positive(learning_rate, name="learning_rate")
    batch_size = as_integer(batch_size, name="batch_size", minimum=1)
    v = v.astype(float, order="C")  # copies, which _add_to_rows can flatten
    u = u.astype(float, order="C")
    example_count, negative_count = examples.negatives.shape
    max_loss = MAX_LOSS_PER_SCORE * example_count * (1 + negative_count)
    total_loss = 0.0
    for start in range(0, example_count, batch_size):
        rows = slice(start, start + batch_size)
        batch = Word2VecExamples(*(ids[rows] for ids in examples))
        loss, d_v, d_u = compute_embedding_gradients(v, u, batch)
        candidates = np.hstack([batch.targets, batch.negatives])
        _add_to_rows(v, batch.inputs, -learning_rate * d_v)
        _add_to_rows(u, candidates, -learning_rate * d_u)
        total_loss += loss
        if not total_loss < max_loss:  # also true for NaN
            raise ValueError(
                "training diverged: learning_rate must be lower, "
                f"got {learning_rate}"
            )
    return total_loss / max(example_count, 1), v, u


@dataclass(eq=False)
class Word2Vec:
    """Skip-gram or CBOW word embeddings, trained with negative sampling.

    Words that occur fewer than `min_count` times are dropped. Words whose
    relative frequency exceeds `subsampling_threshold` are subsampled.

    Complexity: an epoch of skip-gram takes O(nmkd) time, and one of CBOW
    O(n(m + k)d), for n tokens, window m, k negative samples and dimension d.
    The model takes O(Vd) space, for vocabulary size V.
    """

    embedding_dim: int = 32
    window: int = 2
    cbow: bool = False
    negative_count: int = 5
    min_count: int = 1
    subsampling_threshold: float = 1.0  # 1 disables subsampling

    def __post_init__(self) -> None:
        as_integer(self.embedding_dim, name="embedding_dim", minimum=1)
        as_integer(self.negative_count, name="negative_count", minimum=1)
        check_positive(self.subsampling_threshold, "subsampling_threshold")

    def fit(
        self,
        sentences: Iterable[Sequence[str]],
        epochs: int = 5,
        learning_rate: float = 0.1,
        seed: int | None = 0,
    ) -> Self:
        """Learn `vectors`, one row for each of `words`, from token lists."""
        epochs = as_integer(epochs, name="epochs", minimum=1)
        text = self._encode_corpus(as_documents(sentences, name="sentences"))
        # A batch's gradients are summed, so limit how often a word is in one.
        max_probability = noise_distribution(self.counts).max()
        batch_size = min(int(2 / max_probability), MAX_WORD2VEC_BATCH_SIZE)

        rng = np.random.default_rng(seed)
        shape = (len(self.words), self.embedding_dim)  # (V, d)
        v = rng.normal(size=shape) / self.embedding_dim
        u = np.zeros(shape)
        self.losses = []
        for epoch in range(epochs):
            examples = self._sample_examples(text, rng)
            eta = learning_rate * (1 - epoch / epochs)  # linear decay
            loss, v, u = train_word2vec_epoch(v, u, examples, eta, batch_size)
            self.losses.append(loss)
        if not any(self.losses):
            raise ValueError(
                "subsampling left no training pairs: subsampling_threshold "
                f"must be higher, got {self.subsampling_threshold}"
            )
        self.vectors = v
        self.output_vectors = u
        return self

    def _encode_corpus(self, sentences: list[list[str]]) -> list[list[int]]:
        """Build the vocabulary, and return each sentence as word ids."""
        counts = Counter(word for sentence in sentences for word in sentence)
        self.words = [w for w in counts if counts[w] >= self.min_count]
        self.counts = np.array([counts[word] for word in self.words])
        self.index = {word: i for i, word in enumerate(self.words)}
        text = [
            [self.index[word] for word in sentence if word in self.index]
            for sentence in sentences
        ]
        if not any(len(sentence) > 1 for sentence in text):
            raise ValueError(
                "sentences must include one with two words that reach "
                f"min_count={self.min_count}, got {sentences!r:.60}"
            )
        return text

    def _sample_examples(
        self, text: list[list[int]], rng: np.random.Generator
    ) -> Word2VecExamples:
        """Subsample the text, shuffle its pairs and draw negative samples."""
        threshold_count = self.subsampling_threshold * self.counts.sum()
        keep_probabilities = np.sqrt(threshold_count / self.counts).tolist()
        subsampled = (
            [i for i in sentence if rng.random() < keep_probabilities[i]]
            for sentence in text
        )
        centers, contexts = context_windows(subsampled, self.window)
        inputs, targets = make_training_pairs(centers, contexts, self.cbow)
        order = rng.permutation(len(targets))
        negatives = rng.choice(
            len(self.words),
            size=(len(targets), self.negative_count),
            p=noise_distribution(self.counts),
        )
        return Word2VecExamples(inputs[order], targets[order], negatives)

    def nearest(self, word: str, count: int = 5) -> list[tuple[str, float]]:
        """Return the `count` other words of highest cosine similarity."""
        count = as_integer(count, name="count")
        norms = np.linalg.norm(self.vectors, axis=1, keepdims=True)  # (V, 1)
        unit_vectors = self.vectors / norms
        similarities = unit_vectors @ unit_vectors[self.index[word]]  # (V,)
        neighbors = [
            (other, similarity)
            for other, similarity in zip(self.words, similarities.tolist())
            if other != word
        ]
        neighbors.sort(key=lambda neighbor: neighbor[1], reverse=True)
        return neighbors[:count]


def positive_pmi(counts: ArrayLike) -> Array:
    """Return max(0, PMI) in bits, from a word-context co-occurrence matrix.

    Complexity: O(VC) time and space, for V words and C contexts.
    """
    observed = _as_word_counts(counts, ndim=2)  # (V, C)
    word_totals = observed.sum(axis=1)
    context_totals = observed.sum(axis=0)
    # The counts expected if words and contexts were independent.
    expected = np.outer(word_totals, context_totals) / observed.sum()
    is_positive = observed > expected
    ppmi = np.zeros_like(observed)
    ppmi[is_positive] = np.log2(observed[is_positive] / expected[is_positive])
    return ppmi
