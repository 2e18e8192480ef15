"""Learn subword tokens by repeatedly merging the most frequent pair."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence
from heapq import heappop, heappush
from itertools import pairwise
from typing import Self

from snippets.checks import as_integer

type SymbolPair = tuple[str, str]


def count_pairs(
    words: Iterable[Sequence[str]], counts: Iterable[int]
) -> Counter[SymbolPair]:
    """Count adjacent symbol pairs, weighting each word by its count.

    Complexity: O(n) time and space, for n symbols.
    """
    pair_counts: Counter[SymbolPair] = Counter()
    for symbols, count in zip(words, counts, strict=True):
        for pair in pairwise(symbols):
            pair_counts[pair] += count
    return pair_counts


def merge_pair(symbols: Sequence[str], pair: SymbolPair) -> list[str]:
    """Merge each occurrence of a symbol pair, from left to right.

    Complexity: O(n) time and space, for n symbols.
    """
    left, right = pair
    merged: list[str] = []
    for symbol in symbols:
        if symbol == right and merged and merged[-1] == left:
            merged[-1] += symbol
        else:
            merged.append(symbol)
    return merged


def _check_word_counts(word_counts: Mapping[str, int]) -> None:
    if not isinstance(word_counts, Mapping):
        raise TypeError(
            f"word_counts must map words to counts, got {word_counts!r:.40}"
        )
    for word, count in word_counts.items():
        if not count > 0:  # also rejects NaN
            raise ValueError(
                f"word_counts[{word!r}] must be positive, got {count}"
            )


def learn_merges(
    word_counts: Mapping[str, int], max_merges: int
) -> list[SymbolPair]:
    """Learn up to `max_merges` BPE merges, and return them in order.

    A tie goes to the pair that occurs first.

    Complexity: O(kn) time, O(n) space, for k merges and n characters in the
    distinct words.
    """
    _check_word_counts(word_counts)
    max_merges = as_integer(max_merges, name="max_merges")
    words = [list(word) for word in word_counts]
    merges = []
    for _ in range(max_merges):
        pair_counts = count_pairs(words, word_counts.values())
        if not pair_counts:  # every word is already one symbol
            break
        best_pair, _ = pair_counts.most_common(1)[0]
        merges.append(best_pair)
        words = [merge_pair(symbols, best_pair) for symbols in words]
    return merges


def apply_merges(word: str, merges: Iterable[SymbolPair]) -> list[str]:
    """Split a word into subwords by applying BPE merges in order.

    Complexity: O(kn) time, O(n) space, for k merges and n characters.
    """
    symbols = list(word)
    for pair in merges:
        symbols = merge_pair(symbols, pair)
    return symbols


class PairIndex:
    """An inverted index from each symbol pair to its positions in a corpus.

    Complexity: O(n) time and space to build, for n characters; O(m) time to
    merge a pair that has m positions.
    """

    def __init__(self, word_counts: Mapping[str, int]) -> None:
        # One element for each character, with "" between words. A merged
        # symbol is stored at its first position and at its last.
        self.symbols = [""]
        # pair -> {start position: count of the word that contains it}
        self.positions = defaultdict[SymbolPair, dict[int, int]](dict)
        for word, count in word_counts.items():
            for start, pair in enumerate(pairwise(word), len(self.symbols)):
                self.positions[pair][start] = count
            self.symbols += [*word, ""]

    def merge(self, left: str, right: str) -> set[SymbolPair]:
        """Merge a pair at all its positions, and return the new pairs."""
        symbols = self.symbols
        positions = self.positions
        merged = left + right
        starts = positions[left, right]
        new_pairs = set()
        for start in list(starts):
            if not starts.pop(start, None):  # overlapped, as in "aaa"
                continue
            end = start + len(merged)
            if previous := symbols[start - 1]:  # update the pair on the left
                previous_start = start - len(previous)
                count = positions[previous, left].pop(previous_start)
                positions[previous, merged][previous_start] = count
                new_pairs.add((previous, merged))
            if following := symbols[end]:  # update the pair on the right
                count = positions[right, following].pop(start + len(left))
                positions[merged, following][start] = count
                new_pairs.add((merged, following))
            symbols[start] = merged
            symbols[end - 1] = merged
        return {pair for pair in new_pairs if positions[pair]}


def learn_merges_fast(
    word_counts: Mapping[str, int], max_merges: int
) -> list[SymbolPair]:
    """Return the same merges as learn_merges, using an index and a heap.

    Complexity: about O(n log n) time, O(n) space, for n characters in the
    distinct words and any number of merges.
    """
    _check_word_counts(word_counts)
    max_merges = as_integer(max_merges, name="max_merges")
    index = PairIndex(word_counts)

    def make_heap_entry(pair: SymbolPair) -> tuple[int, int, SymbolPair]:
        starts = index.positions[pair]  # in corpus order
        # The smallest entry has the highest count, then the first position.
        return -sum(starts.values()), next(iter(starts)), pair

    heap = sorted(map(make_heap_entry, index.positions))
    merges: list[SymbolPair] = []
    while heap and len(merges) < max_merges:
        entry = heappop(heap)
        _, _, pair = entry
        if not index.positions[pair]:
            continue
        current_entry = make_heap_entry(pair)
        if current_entry != entry:  # stale: the count has decreased
            heappush(heap, current_entry)
            continue
        merges.append(pair)
        for new_pair in index.merge(*pair):
            heappush(heap, make_heap_entry(new_pair))
    return merges


# Pre-tokenization: a word or one other character, with its leading space.
# The 32-character limit keeps encoding linear on text without spaces.
BPE_CHUNK = re.compile(r" ?[a-zA-Z0-9\x80-\U0010ffff]{1,32}| ?\S|\s")
MAX_CACHED_CHUNKS = 100_000


def _to_byte_symbols(chunk: str) -> str:
    """Return a string with one character for each UTF-8 byte of `chunk`."""
    return chunk.encode("utf-8", "surrogatepass").decode("latin-1")


def count_chunks(text: str) -> dict[str, int]:
    """Pre-tokenize text, and count its chunks as strings of byte symbols.

    Complexity: O(n) time and space, for n characters.
    """
    if not isinstance(text, str):
        raise TypeError(f"text must be a string, got {text!r:.40}")
    # Every space starts a chunk, so count the words first and run the
    # regular expression only once on each distinct word.
    first_word, *other_words = text.split(" ")
    counts = Counter(BPE_CHUNK.findall(first_word))
    for word, count in Counter(other_words).items():
        for chunk in BPE_CHUNK.findall(" " + word):
            counts[chunk] += count
    return {_to_byte_symbols(chunk): count for chunk, count in counts.items()}


class BytePairTokenizer:
    """A byte-level BPE tokenizer, which encodes any string reversibly.

    Token ids 0 to 255 are the bytes, and each merge takes the next id.

    Complexity: O(n) time and space to encode or decode n characters.
    """

    def __init__(self, merges: Iterable[SymbolPair]) -> None:
        self.merges = [(left, right) for left, right in merges]
        symbols = [chr(byte) for byte in range(256)]
        symbols += [left + right for left, right in self.merges]
        self.vocabulary = [symbol.encode("latin-1") for symbol in symbols]
        self._ids = {symbol: index for index, symbol in enumerate(symbols)}
        self._ranks = {pair: rank for rank, pair in enumerate(self.merges)}
        self._cache: dict[str, list[int]] = {}

    @classmethod
    def train(cls, text: str, max_merges: int) -> Self:
        """Return a tokenizer with up to `max_merges` merges from `text`."""
        return cls(learn_merges_fast(count_chunks(text), max_merges))

    def encode(self, text: str) -> list[int]:
        """Return the token ids of `text`."""
        if not isinstance(text, str):
            raise TypeError(f"text must be a string, got {text!r:.40}")
        ids = []
        for chunk in BPE_CHUNK.findall(text):
            ids += self._cache.get(chunk) or self._encode_chunk(chunk)
        return ids

    def _encode_chunk(self, chunk: str) -> list[int]:
        symbols = list(_to_byte_symbols(chunk))
        # Like apply_merges, but skips to the earliest merge that applies.
        while applicable := self._ranks.keys() & pairwise(symbols):
            earliest = min(applicable, key=self._ranks.__getitem__)
            symbols = merge_pair(symbols, earliest)
        ids = [self._ids[symbol] for symbol in symbols]
        if len(self._cache) < MAX_CACHED_CHUNKS:  # frequent chunks come early
            self._cache[chunk] = ids
        return ids

    def decode(self, ids: Iterable[int], errors: str = "replace") -> str:
        """Return the text of `ids`; "replace" gives U+FFFD for bad UTF-8."""
        vocabulary_size = len(self.vocabulary)
        tokens = []
        for token_id in ids:
            if not 0 <= token_id < vocabulary_size:
                raise ValueError(
                    f"ids must be in [0, {vocabulary_size}), got {token_id}"
                )
            tokens.append(self.vocabulary[token_id])
        return b"".join(tokens).decode(errors=errors)
