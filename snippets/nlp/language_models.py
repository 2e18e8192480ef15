"""N-gram language models, with four smoothing methods."""

from collections import Counter
from collections.abc import Hashable, Iterable, Iterator, Mapping, Set
from random import Random
from typing import Protocol, Self

from snippets.checks import as_integer, as_tokens, check_ordered, check_range

type Sentence = Iterable[Hashable]  # words, characters or token ids
type Ngram = tuple[Hashable, ...]
type BigramCounts = dict[str, Counter[str]]

BOS_TOKEN = "<s>"
EOS_TOKEN = "</s>"
UNK_TOKEN = "<unk>"


def _as_token_list[T](tokens: Iterable[T], name: str) -> list[T]:
    """Return a list of strings or token ids. Raw text is rejected."""
    if isinstance(tokens, str | bytes | float):
        raise TypeError(
            f"{name} must be a list of tokens, such as text.split(), "
            f"got {tokens!r:.40}"
        )
    if not isinstance(tokens, list | Set):
        check_ordered(tokens, name=name)
    return list(tokens)


def padded_ngrams[T](
    sentence: Iterable[T], order: int
) -> Iterator[tuple[T | str, ...]]:
    """Return the n-grams of a sentence that is padded with BOS and EOS.

    Each n-gram is `order` - 1 context tokens and then the predicted token.

    Complexity: O(N) time and space, for N tokens and a fixed order.
    """
    tokens = _as_token_list(sentence, name="sentence")
    order = as_integer(order, name="order", minimum=1)
    if BOS_TOKEN in tokens or EOS_TOKEN in tokens:
        raise ValueError(
            f"sentence must not contain <s> or </s>, got {tokens!r:.40}"
        )
    padding = [BOS_TOKEN] * (order - 1)
    padded: list[T | str] = [*padding, *tokens, EOS_TOKEN]
    return zip(*[padded[offset:] for offset in range(order)])


def count_bigrams(sentences: Iterable[list[str]]) -> BigramCounts:
    """Return bigram counts C, where C[v][w] counts token w directly after v.

    Complexity: O(N) time and space, for N tokens.
    """
    check_ordered(sentences, name="sentences")
    C: BigramCounts = {}
    for sentence in sentences:
        tokens = as_tokens(sentence, name="sentence")
        for v, w in padded_ngrams(tokens, order=2):
            C.setdefault(v, Counter())[w] += 1
    return C


def add_alpha(C: BigramCounts, v: str, w: str, alpha: float, V: int) -> float:
    """Return the bigram probability P(w | v) with add-alpha smoothing.

    Complexity: O(V) time, O(1) space, for vocabulary size V.
    """
    check_range(alpha, name="alpha", minimum=0)
    V = as_integer(V, name="V", minimum=1)
    if v not in C:  # uniform for every positive alpha, so use that for 0 too
        return 1 / V
    return (C[v][w] + alpha) / (C[v].total() + alpha * V)


def compute_unigram_probabilities(C: BigramCounts) -> dict[str, float]:
    """Return the relative frequency of each token, given bigram counts.

    Complexity: O(B) time and space, for B distinct bigrams.
    """
    counts: Counter[str] = Counter()
    for row in C.values():
        counts.update(row)
    total = counts.total()
    return {w: count / total for w, count in counts.items()}


def interpolate(
    C: BigramCounts, v: str, w: str, weights: tuple[float, float], V: int
) -> float:
    """Return P(w | v) as a mixture of bigram, unigram and uniform models.

    `weights` are the bigram and unigram weights. The uniform distribution
    over V tokens gets the remainder.

    Complexity: O(B) time and space, for B distinct bigrams.
    """
    if not (len(weights) == 2 and min(weights) >= 0 and sum(weights) <= 1):
        raise ValueError(
            "weights must be two non-negative numbers that sum to at most 1, "
            f"got {weights}"
        )
    V = as_integer(V, name="V", minimum=1)
    lambda_2, lambda_1 = weights
    lambda_0 = 1 - sum(weights)
    unigram = compute_unigram_probabilities(C).get(w, 0)
    bigram = C[v][w] / C[v].total() if v in C else unigram
    return lambda_2 * bigram + lambda_1 * unigram + lambda_0 / V


def back_off(C: BigramCounts, v: str, w: str, d: float = 0.75) -> float:
    """Return P(w | v) by backoff to unigrams, with absolute discount d.

    Complexity: O(B) time and space, for B distinct bigrams.
    """
    check_range(d, name="d", minimum=0, maximum=1)
    P = compute_unigram_probabilities(C)
    if v not in C:
        return P.get(w, 0)
    unseen_mass = sum(P[u] for u in P if u not in C[v])
    if not unseen_mass:  # every token has followed v, so do not discount
        return C[v][w] / C[v].total()
    if w in C[v]:
        return (C[v][w] - d) / C[v].total()
    reserved_mass = d * len(C[v]) / C[v].total()
    return reserved_mass * P.get(w, 0) / unseen_mass


def kneser_ney(C: BigramCounts, v: str, w: str, d: float = 0.75) -> float:
    """Return P(w | v) by interpolated Kneser-Ney smoothing with discount d.

    Complexity: O(V) time, O(1) space, for vocabulary size V.
    """
    check_range(d, name="d", minimum=0, maximum=1)
    distinct_context_count = sum(w in row for row in C.values())
    distinct_bigram_count = sum(len(row) for row in C.values())
    continuation = distinct_context_count / distinct_bigram_count
    if v not in C:
        return continuation
    discounted = max(C[v][w] - d, 0) / C[v].total()
    reserved_mass = d * len(C[v]) / C[v].total()
    return discounted + reserved_mass * continuation


class NgramModel:
    """An n-gram language model with add-alpha smoothing; `order` is n.

    It predicts EOS and the tokens of `vocabulary`. By default those are the
    tokens seen at least `min_count` times, and <unk> for all the others.

    Complexity: O(N) time and space to fit or score N tokens, at a fixed order.
    """

    def __init__(
        self,
        order: int = 2,
        alpha: float = 1.0,
        vocabulary: Sentence | None = None,
        min_count: int = 1,
    ) -> None:
        check_range(alpha, name="alpha", minimum=0)
        self.order = as_integer(order, name="order", minimum=1)
        self.alpha = alpha
        self.min_count = as_integer(min_count, name="min_count")
        if vocabulary is not None:
            vocabulary = _as_token_list(vocabulary, name="vocabulary")
        self.fixed_vocabulary = vocabulary

    def fit(self, sentences: Iterable[Sentence]) -> Self:
        """Build the vocabulary, and count the n-grams and their contexts."""
        corpus = [_as_token_list(s, name="sentence") for s in sentences]
        if not corpus:
            raise ValueError(f"sentences must not be empty, got {corpus}")
        tokens = self.fixed_vocabulary
        if tokens is None:
            counts = Counter(w for sentence in corpus for w in sentence)
            frequent = [w for w in counts if counts[w] >= self.min_count]
            tokens = [*frequent, UNK_TOKEN]
        # A dict is an ordered set, which makes seeded samples reproducible.
        self.vocabulary = dict.fromkeys([*tokens, EOS_TOKEN])
        ngrams = [ngram for s in corpus for ngram in self.ngrams(s)]
        self.counts = Counter(ngrams)
        self.context_counts = Counter(ngram[:-1] for ngram in ngrams)
        return self

    def estimate(self, ngram: Ngram) -> float:
        """Return the probability of an n-gram's last token given the rest."""
        V = len(self.vocabulary)
        context_count = self.context_counts.get(ngram[:-1])
        if not context_count:  # an unseen context: the uniform distribution
            return 1 / V
        count = self.counts.get(ngram, 0)
        return (count + self.alpha) / (context_count + self.alpha * V)

    def ngrams(self, sentence: Sentence) -> list[Ngram]:
        """Return the padded n-grams, with <unk> for each unknown token."""
        tokens = _as_token_list(sentence, name="sentence")
        # BOS is left in for padded_ngrams to reject.
        unknown = set(tokens).difference(self.vocabulary, [BOS_TOKEN])
        if unknown and UNK_TOKEN not in self.vocabulary:
            raise ValueError(
                "sentence must contain only tokens of the vocabulary, "
                f"got {unknown.pop()!r}"
            )
        tokens = [UNK_TOKEN if w in unknown else w for w in tokens]
        return list(padded_ngrams(tokens, self.order))

    def token_probabilities(self, text: Iterable[Sentence]) -> list[float]:
        """Return the probability of each token and each EOS, in order."""
        return [
            self.estimate(ngram)
            for sentence in text
            for ngram in self.ngrams(sentence)
        ]

    def probability(self, token: Hashable, context: Sentence) -> float:
        """Return P(token | context), for the sentence prefix `context`."""
        prefix = _as_token_list(context, name="context")
        if token == EOS_TOKEN:
            return self.estimate(self.ngrams(prefix)[-1])
        # The last n-gram predicts EOS, and the one before it `token`.
        return self.estimate(self.ngrams([*prefix, token])[-2])

    def predict_distribution(self, context: Sentence) -> dict[Hashable, float]:
        """Return the distribution of the next token, in O(V) time."""
        last_tokens = self.ngrams(context)[-1][:-1]
        return {w: self.estimate((*last_tokens, w)) for w in self.vocabulary}


class KneserNeyModel(NgramModel):
    """An n-gram language model with interpolated Kneser-Ney smoothing.

    No token of the vocabulary has probability 0.

    Complexity: O(N) time and space to fit or score N tokens, at a fixed order.
    """

    def __init__(
        self,
        order: int = 3,
        discount: float = 0.75,
        vocabulary: Sentence | None = None,
        min_count: int = 1,
    ) -> None:
        if not 0 < discount <= 1:
            raise ValueError(f"discount must be in (0, 1], got {discount}")
        super().__init__(
            order, alpha=0, vocabulary=vocabulary, min_count=min_count
        )
        self.discount = discount

    def fit(self, sentences: Iterable[Sentence]) -> Self:
        """Count the n-grams, then each lower order's continuation counts."""
        super().fit(sentences)
        distinct_ngrams = list(self.counts)
        for _ in range(self.order - 1):
            # A suffix counts once for each distinct token that precedes it.
            suffixes = [ngram[1:] for ngram in distinct_ngrams]
            self.counts.update(suffixes)
            self.context_counts.update(ngram[:-1] for ngram in suffixes)
            distinct_ngrams = list(set(suffixes))
        # context -> the number of distinct tokens that follow it
        self.successor_counts = Counter(ngram[:-1] for ngram in self.counts)
        return self

    def estimate(self, ngram: Ngram) -> float:
        """Interpolate recursively with the lower orders, down to 1 / V."""
        if not ngram:
            return 1 / len(self.vocabulary)
        context = ngram[:-1]
        lower_order = self.estimate(ngram[1:])
        if context not in self.context_counts:
            return lower_order
        discounted_count = max(self.counts.get(ngram, 0) - self.discount, 0)
        reserved_count = self.discount * self.successor_counts[context]
        smoothed_count = discounted_count + reserved_count * lower_order
        return smoothed_count / self.context_counts[context]


class NextTokenPredictor[T](Protocol):
    def predict_distribution(self, context: list[T]) -> Mapping[T, float]: ...


def sample_sentence[T](
    model: NextTokenPredictor[T], random: Random, max_length: int = 50
) -> list[T]:
    """Sample tokens from a language model until EOS or `max_length`.

    Complexity: O(N(N + V)) time, O(N + V) space, for N tokens from an n-gram
    model with vocabulary size V.
    """
    max_length = as_integer(max_length, name="max_length")
    sentence: list[T] = []
    while len(sentence) < max_length:
        distribution = model.predict_distribution(sentence)
        weights = list(distribution.values())
        [token] = random.choices(list(distribution), weights)
        if token == EOS_TOKEN:
            break
        sentence.append(token)
    return sentence
