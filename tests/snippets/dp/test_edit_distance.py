import math
from random import Random

import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from rapidfuzz.distance import OSA, DamerauLevenshtein, Levenshtein

from snippets.dp.edit_distance import (
    edit_distance,
    edit_distance_bit_parallel,
    edit_script,
    edit_table,
)

words = st.text("abc", max_size=9)
costs = st.integers(0, 4)


def compute_all_distances(a, b):
    return {
        edit_distance(a, b),
        edit_distance_bit_parallel(a, b),
        edit_table(a, b)[-1][-1],
        sum(edit.action != "keep" for edit in edit_script(a, b)),
    }


def iterate_single_edits(word):
    for i in range(len(word) + 1):
        for middle in ("", "a", "b"):
            yield word[:i] + middle + word[i:]
            yield word[:i] + middle + word[i + 1 :]


@pytest.mark.reference("brute force")
@given(st.text("ab", max_size=5), st.text("ab", max_size=5))
def test_no_shorter_sequence_of_edits_exists(a, b):
    reached, edits = {a}, 0
    while b not in reached:
        reached = {
            new for word in reached for new in iterate_single_edits(word)
        }
        edits += 1
    assert compute_all_distances(a, b) == {edits}


@pytest.mark.reference("RapidFuzz")
@given(words, words)
def test_each_cell_is_the_distance_between_prefixes(a, b):
    assert edit_table(a, b) == [
        [Levenshtein.distance(a[:i], b[:j]) for j in range(len(b) + 1)]
        for i in range(len(a) + 1)
    ]


@pytest.mark.reference("RapidFuzz")
@given(words, words, costs, costs, costs)
def test_costs(a, b, insert, delete, substitute):
    assert edit_distance(
        a, b, insert=insert, delete=delete, substitute=substitute
    ) == Levenshtein.distance(a, b, weights=(insert, delete, substitute))


@given(words, words)
def test_script_turns_a_into_b(a, b):
    script = edit_script(a, b)
    assert "".join(edit.old or "" for edit in script) == a
    assert "".join(edit.new or "" for edit in script) == b
    for action, old, new in script:
        assert (action == "keep") == (old == new)
        assert (action == "insert") == (old is None)
        assert (action == "delete") == (new is None)
    assert compute_all_distances(a, b) == {Levenshtein.distance(a, b)}


@pytest.mark.reference("published values")
def test_jurafsky_and_martin():
    assert compute_all_distances("intention", "execution") == {5}
    assert edit_distance("intention", "execution", substitute=2) == 8


@pytest.mark.parametrize(
    ("a", "b", "distance"),
    [
        ("", "", 0),
        ("", "abc", 3),
        ("aaaa", "aaaa", 0),
        ("form", "from", 2),
        ("to", "opt", 3),
        ("later", "latter", 1),
        (["a", "cat"], ("the", "cat"), 1),
    ],
)
def test_edge_cases_are_symmetric(a, b, distance):
    assert (
        compute_all_distances(a, b)
        == compute_all_distances(b, a)
        == {distance}
    )


def test_long_inputs_need_no_recursion():
    assert compute_all_distances("a" * 5000, "ba") == {4999}
    a, b = ("".join(Random(n).choices("acgt", k=n)) for n in (3000, 2900))
    assert edit_distance_bit_parallel(a, b) == Levenshtein.distance(a, b)


@pytest.mark.parametrize("name", ["insert", "delete", "substitute"])
@pytest.mark.parametrize("cost", [-1, float("nan")])
def test_negative_cost_is_rejected(name, cost):
    with pytest.raises(
        ValueError, match=f"{name} must be non-negative, got {cost}"
    ):
        edit_distance("a", "b", **{name: cost})


def test_transposition_variants_differ():
    assert OSA.distance("to", "opt") == 3
    assert DamerauLevenshtein.distance("to", "opt") == 2


def test_a_series_is_read_by_position_not_by_label():
    series = pd.Series([*"abc"], index=[2, 1, 0])
    assert edit_table(series, series)[-1][-1] == 0
    assert edit_table(series, "abc")[-1][-1] == 0
    assert edit_script(series, series) == edit_script("abc", "abc")


def test_none_is_a_valid_element():
    assert compute_all_distances([None, 1, None], [None, 2, None]) == {1}


def test_nan_matches_nothing_in_any_implementation():
    assert compute_all_distances([math.nan, 1], [math.nan, 1]) == {1}


@pytest.mark.parametrize(
    "function",
    [edit_distance, edit_distance_bit_parallel, edit_script, edit_table],
)
def test_dataframe_is_rejected(function):
    cat = pd.DataFrame([*"cat"])
    dog = pd.DataFrame([*"dog"])
    with pytest.raises(TypeError, match="a must be a sequence"):
        function(cat, dog)
    with pytest.raises(TypeError, match="b must be a sequence"):
        function("cat", dog)
    assert function(cat[0], dog[0]) == function("cat", "dog")
