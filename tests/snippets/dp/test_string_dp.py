import re
from itertools import combinations, product

import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from snippets.dp.string_dp import (
    distinct_subsequences,
    is_interleaving,
    longest_palindrome,
    palindrome_table,
    regex_match,
    word_break,
)

texts = st.text("ab", max_size=8)


def iterate_strings(pieces, max_length):
    for length in range(max_length + 1):
        yield from map("".join, product(pieces, repeat=length))


@pytest.mark.reference("Python's re")
@given(texts, st.sets(st.text("ab", min_size=1, max_size=3), max_size=4))
def test_word_break(text, words):
    expected = re.fullmatch(f"({'|'.join(sorted(words))})*", text)
    assert word_break(text, words) == bool(expected)


@pytest.mark.reference("brute force")
@given(st.text("abc", max_size=9))
def test_palindromes(text):
    n = len(text)
    spans = [
        (i, j)
        for i, j in combinations(range(n + 1), 2)
        if text[i:j] == text[i:j][::-1]
    ]
    assert palindrome_table(text) == [
        [(i, j + 1) in spans for j in range(n)] for i in range(n)
    ]
    palindromes = [text[i:j] for i, j in spans]
    assert longest_palindrome(text) == max(palindromes, key=len, default="")


@pytest.mark.reference("brute force")
@given(texts, st.text("ab", max_size=3))
def test_distinct_subsequences(text, word):
    subsequences = list(combinations(text, len(word)))
    assert distinct_subsequences(text, word) == subsequences.count(tuple(word))


@pytest.mark.reference("brute force")
def test_interleaving():
    for a, b in product(iterate_strings("ab", 3), iterate_strings("ab", 2)):
        n, interleavings = len(a + b), set()
        for indices in combinations(range(n), len(a)):
            sources = iter(b), iter(a)
            interleavings.add(
                "".join(next(sources[k in indices]) for k in range(n))
            )
        texts = iterate_strings("ab", n + 1)
        assert {t for t in texts if is_interleaving(a, b, t)} == interleavings


@pytest.mark.reference("Python's re")
def test_every_short_pattern():
    patterns = iterate_strings(["a", "b", ".", "a*", "b*", ".*"], 3)
    for pattern, text in product(patterns, iterate_strings("ab", 3)):
        assert regex_match(text, pattern) == bool(re.fullmatch(pattern, text))


def test_only_the_pattern_has_special_characters():
    assert regex_match("*\n+", "..+")
    assert not regex_match(".", "a")
    assert not regex_match("a*", "a*")


@pytest.mark.parametrize("pattern", ["*a", "a**"])
def test_a_star_with_nothing_to_repeat_is_rejected(pattern):
    with pytest.raises(ValueError, match="must follow"):
        regex_match("a", pattern)


def test_string_as_dictionary_is_rejected():
    with pytest.raises(TypeError, match="words .*split"):
        word_break("act", "cat dog")


def test_long_inputs_need_no_recursion_or_backtracking():
    assert not regex_match("a" * 2000, "a*" * 10 + "b")
    assert not word_break("a" * 200 + "b", ["a", "aa"])
    assert distinct_subsequences("a" * 2000, "aa") == 2000 * 1999 // 2
    assert longest_palindrome("abc" * 1000 + "cb") == "bccb"


@pytest.mark.parametrize(
    ("function", "strings"),
    [
        (longest_palindrome, ["xabay"]),
        (palindrome_table, ["xabay"]),
        (distinct_subsequences, ["banana", "ban"]),
        (is_interleaving, ["ac", "db", "adbc"]),
        (regex_match, ["aab", "c*a.*b"]),
        (lambda text: word_break(text, ["car", "pets"]), ["carpets"]),
    ],
)
def test_series_is_read_by_position(function, strings):
    series = [
        pd.Series([*text], index=[len(text) - 1, *range(len(text) - 1)])
        for text in strings
    ]
    assert function(*series) == function(*strings)


@pytest.mark.parametrize("text", [["ab", "ba"], [1, 2, 1], ["a", ""]])
def test_sequence_of_non_characters_is_rejected(text):
    with pytest.raises(TypeError, match="text must be a string"):
        longest_palindrome(text)
