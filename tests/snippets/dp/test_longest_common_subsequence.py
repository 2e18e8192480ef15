import math
from itertools import combinations
from random import Random

import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from rapidfuzz.distance import Indel, LCSseq

from snippets.dp.longest_common_subsequence import (
    lcs_length_bit_parallel,
    lcs_table,
    line_diff,
    longest_common_subsequence,
)

words = st.text("abcd", max_size=9)


def get_subsequences(word):
    sizes = range(len(word) + 1)
    return {part for size in sizes for part in combinations(word, size)}


@pytest.mark.reference("brute force")
@given(words, words)
def test_result_is_common_and_none_is_longer(a, b):
    common = get_subsequences(a) & get_subsequences(b)
    actual = longest_common_subsequence(a, b)
    assert tuple(actual) in common
    assert (
        len(actual) == lcs_length_bit_parallel(a, b) == max(map(len, common))
    )


@pytest.mark.reference("RapidFuzz")
@given(words, words)
def test_each_cell_is_the_length_for_two_prefixes(a, b):
    assert lcs_table(a, b) == [
        [LCSseq.similarity(a[:i], b[:j]) for j in range(len(b) + 1)]
        for i in range(len(a) + 1)
    ]


@pytest.mark.reference("RapidFuzz")
@given(words, words)
def test_diff_holds_both_files_with_the_fewest_marks(old, new):
    diff = line_diff(list(old), list(new))
    assert "".join(line[2:] for line in diff if line[:2] != "+ ") == old
    assert "".join(line[2:] for line in diff if line[:2] != "- ") == new
    assert sum(line[:2] != "  " for line in diff) == Indel.distance(old, new)


@pytest.mark.reference("published values")
def test_clrs():
    actual = longest_common_subsequence("ABCBDAB", "BDCABA")
    assert "".join(actual) in {"BCBA", "BCAB", "BDAB"}


@pytest.mark.parametrize(
    ("a", "b", "common"),
    [
        ("", "", []),
        ("", "abc", []),
        ("a", "a", ["a"]),
        ("aaaa", "aa", ["a", "a"]),
        ([0, "", 2], ("", 1, 2), ["", 2]),
        ([None, 1], [2, None], [None]),
        ([math.nan, 1], [math.nan, 1], [1]),
    ],
)
def test_edge_cases_are_symmetric(a, b, common):
    for pair in ((a, b), (b, a)):
        assert longest_common_subsequence(*pair) == common
        assert lcs_length_bit_parallel(*pair) == len(common)


def test_elements_need_not_be_hashable():
    assert longest_common_subsequence([[1], [2]], [[2], [3]]) == [[2]]


def test_long_inputs_need_no_recursion():
    assert longest_common_subsequence("ab" + "c" * 5000, "ab") == ["a", "b"]
    a, b = ("".join(Random(n).choices("acgt", k=n)) for n in (3000, 2900))
    assert lcs_length_bit_parallel(a, b) == LCSseq.similarity(a, b)


def test_traceback_moves_up_on_a_tie():
    assert longest_common_subsequence("ab", "ba") == ["a"]


def test_a_series_is_read_by_position():
    a, b = (pd.Series([*word], index=[2, 1, 0]) for word in ("abc", "bcd"))
    assert lcs_table(a, b) == lcs_table("abc", "bcd")
    assert longest_common_subsequence(a, b) == ["b", "c"]
    assert lcs_length_bit_parallel(a, b) == 2
    assert line_diff(a, b) == ["- a", "  b", "  c", "+ d"]


@pytest.mark.parametrize("files", [("a\nb", ["a"]), (["a"], "a\nb")])
def test_unsplit_text_is_rejected(files):
    with pytest.raises(TypeError, match="splitlines"):
        line_diff(*files)


def test_the_worked_bit_step_matches_the_table():
    table = lcs_table("stone", "longest")
    before, after = (
        sum((table[i + 1][j] == table[i][j]) << i for i in range(5))
        for j in (5, 6)
    )
    assert (before, after) == (0b00011, 0b00110)
    assert (before + 1) | (before - 1) == after


@pytest.mark.parametrize(
    "function",
    [
        lcs_length_bit_parallel,
        lcs_table,
        line_diff,
        longest_common_subsequence,
    ],
)
def test_dataframe_is_rejected(function):
    frame = pd.DataFrame([*"cat"])
    for arguments in [(frame, ["c"]), (["c"], frame)]:
        with pytest.raises(TypeError, match="must be a sequence"):
            function(*arguments)
