"""Word tokenizers: a basic one, and one with rules for many scripts."""

import re
import unicodedata
from collections import Counter
from collections.abc import Iterable, Mapping, Set
from functools import cache

from snippets.checks import as_integer, as_tokens

MIN_STEM_LENGTH = 3


def split_words(text: str) -> list[str]:
    """Split text into case-folded runs of letters, marks and numbers.

    Contractions, emoji and scripts without spaces are not handled.

    Complexity: O(n) time and space, for n characters.
    """
    normalized = unicodedata.normalize("NFC", text.casefold())
    characters = []
    for character in normalized:
        category = unicodedata.category(character)[0]
        is_word_character = category in "LMN"  # letter, mark or number
        characters.append(character if is_word_character else " ")
    return "".join(characters).split()


def split_suffix(
    word: str, suffixes: Iterable[str] = ("ing", "ed", "ly", "'s", "s")
) -> list[str]:
    """Split a word into its stem and the first of `suffixes` that matches.

    The word stays whole if the stem would be under MIN_STEM_LENGTH long.

    Complexity: O(n) time and space, for n characters and fixed suffixes.
    """
    for suffix in as_tokens(suffixes, name="suffixes"):
        stem = word.removesuffix(suffix)
        if stem == word:
            continue
        if len(stem) < MIN_STEM_LENGTH:
            return [word]
        return [stem, f"-{suffix}"]
    return [word]


def select_vocabulary(tokens: Iterable[str], min_count: int = 2) -> set[str]:
    """Return the word types that occur at least `min_count` times.

    Complexity: O(n) time and space, for n tokens.
    """
    min_count = as_integer(min_count, name="min_count")
    counts = Counter(as_tokens(tokens, name="tokens"))
    return {word for word, count in counts.items() if count >= min_count}


def replace_unknown(
    tokens: Iterable[str], vocabulary: Iterable[str]
) -> list[str]:
    """Replace each out-of-vocabulary token with "<unk>".

    Complexity: O(n) time and space for n tokens, if `vocabulary` is a set.
    """
    tokens = as_tokens(tokens, name="tokens")
    if not isinstance(vocabulary, Set | Mapping):
        vocabulary = set(as_tokens(vocabulary, name="vocabulary"))
    return [token if token in vocabulary else "<unk>" for token in tokens]


# These affect how a word is rendered, not which word it is.
FORMAT_CHARACTER_PATTERN = re.compile(
    "[\u00ad\u034f"  # soft hyphen, combining grapheme joiner
    "\u061c\u200c-\u200f\u202a-\u202e"  # joiners and direction marks
    "\u2060-\u206f\ufeff"  # other format controls, byte order mark
    "\u180b-\u180f\ufe00-\ufe0f\U000e0100-\U000e01ef]"  # variation selectors
    # An emoji sequence keeps its zero-width joiner, U+200D.
    "(?<!\u200d(?=[\u2190-\u2bff\U0001f000-\U0001faff]))"
)
APOSTROPHE_VARIANT_PATTERN = re.compile("[‘’＇᾽]")


def normalize_text(text: str) -> str:
    """Return case-folded NFC text with ASCII apostrophes.

    Invisible format characters are removed, and accents are kept.

    Complexity: O(n) time and space, for n characters.
    """
    if not isinstance(text, str):
        raise TypeError(f"text must be a string, got {text!r:.40}")
    text = FORMAT_CHARACTER_PATTERN.sub("", text)
    text = APOSTROPHE_VARIANT_PATTERN.sub("'", text)
    # Unicode defines caseless matching on decomposed text.
    folded = unicodedata.normalize("NFD", text).casefold()
    folded = folded.replace("i\u0307", "i")  # Turkish İ would have two dots
    return unicodedata.normalize("NFC", folded)


# One character or emoji sequence. Skipping a-z, 0-9 and space saves time.
CHARACTER_PATTERN = re.compile(
    "[^a-z0-9 ]"
    # A flag is a pair of regional indicators.
    "(?:(?<=[\U0001f1e6-\U0001f1ff])[\U0001f1e6-\U0001f1ff]"
    # A symbol may be followed by skin tones, keycaps, tags or joined emoji.
    r"|(?<=\W)(?:[\U0001f3fb-\U0001f3ff]"
    r"|[\u20e3\U000e0020-\U000e007f]|\u200d\S)+)?"
)
# Punctuation that is part of a word in English, Catalan, Armenian or Hebrew.
WORD_INTERNAL_PUNCTUATION = "'·\u055a\u055b\u055c\u055e\u05f3\u05f4"
# An apostrophe, middle dot or gershayim at the start or end of a word.
OUTER_PUNCTUATION_PATTERN = re.compile(
    "['·\u05f4](?:(?<![^ '·\u05f4].)|(?![^ '·\u05f4]))"
)


@cache
def _delimit_character(character: str, punctuation: bool) -> str:
    """Return `character` unchanged, between two spaces, or as a space."""
    name = unicodedata.name(character[0], "")
    if name.startswith(("CJK UNI", "HIRAGANA")):
        return f" {character} "  # written without spaces: one token each
    category = unicodedata.category(character[0])[0]
    if category in "LMN" or character in WORD_INTERNAL_PUNCTUATION:
        return character
    if category in "PS" and punctuation:  # punctuation or symbol
        return f" {character} "
    return " "


def insert_token_boundaries(text: str, punctuation: bool) -> str:
    """Normalize text, and insert a space at each token boundary.

    Complexity: O(n) time and space, for n characters.
    """
    return CHARACTER_PATTERN.sub(
        lambda match: _delimit_character(match[0], punctuation),
        normalize_text(text),
    )


def tokenize(text: str, *, punctuation: bool = False) -> list[str]:
    """Split text in any script into normalized word tokens.

    If `punctuation` is true, each punctuation mark or symbol is a token too.

    Complexity: O(n) time and space, for n characters.
    """
    delimited = insert_token_boundaries(text, punctuation)
    # Keep the apostrophe in don't, but separate those around 'this'.
    replacement = r" \g<0> " if punctuation else " "
    return OUTER_PUNCTUATION_PATTERN.sub(replacement, delimited).split()
