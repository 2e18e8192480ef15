from collections import Counter
from decimal import Decimal
from fractions import Fraction

import numpy as np
import pandas as pd
import pytest

from snippets.checks import (
    as_array,
    as_dataset,
    as_distribution,
    as_documents,
    as_feature_matrix,
    as_integer,
    as_list,
    as_numbers,
    as_sequence,
    as_tokens,
    check_positive,
    check_range,
    get_column_names,
)

DATES = pd.date_range("2020-01-01", periods=2)
MISSING = [
    [1, None],
    [1, np.nan],
    pd.Series([1, None], dtype="Int64"),
    np.ma.array([1, 2], mask=[False, True]),
]
NOT_IN_ORDER = [{1: 1, 2: 5}, {1, 2}, Counter("aab")]
NOT_NUMBERS = [
    ["1", "2"],
    [1, np.inf],
    [1j, 2],
    DATES,
    DATES.to_numpy(),
    DATES.to_numpy("datetime64[ns]"),
    np.diff(DATES.to_numpy("datetime64[ns]")),
]


@pytest.mark.parametrize("values", MISSING + NOT_IN_ORDER + NOT_NUMBERS)
@pytest.mark.parametrize("validator", [as_numbers, as_array])
def test_what_only_looks_like_numbers_is_rejected(validator, values):
    with pytest.raises((TypeError, ValueError), match="^values.*, got "):
        validator(values)


@pytest.mark.parametrize(
    "values", [*MISSING, *NOT_IN_ORDER, ["a", np.nan], pd.DataFrame([[1]])]
)
def test_labels_are_in_order_and_none_is_missing(values):
    with pytest.raises((TypeError, ValueError), match="sequence|missing"):
        as_list(values)


@pytest.mark.parametrize("validator", [as_list, as_numbers, as_array])
def test_a_series_is_read_in_order_whatever_its_index(validator):
    assert list(validator(pd.Series([5, 6, 7], index=[2, 0, 1]))) == [5, 6, 7]


def test_numbers_stay_exact():
    exact = [Fraction(1, 3), Decimal("0.1"), 10**400]
    assert as_numbers(exact) == exact
    assert sum(as_numbers(np.array([200, 200], np.uint8))) == 400


@pytest.mark.parametrize("text", ["a b", b"a b", {"a": 2}, np.nan])
def test_raw_text_is_not_tokens(text):
    with pytest.raises(TypeError, match="list of tokens"):
        as_tokens(text)
    assert as_tokens(iter(["a", "b"])) == ["a", "b"]


def test_an_array_is_a_copy_with_the_ndim_asked_for():
    given = np.array([1.0, 2.0])
    assert not np.shares_memory(as_array(given, ndim=1), given)
    with pytest.raises(ValueError, match="2-D"):
        as_array(given, ndim=2)


def test_a_table_has_the_columns_that_were_fitted():
    frame = pd.DataFrame({"rooms": [3], "age": [20.0], "sold": [True]})
    columns = get_column_names(frame)
    assert as_feature_matrix(frame, columns).tolist() == [[3, 20, 1]]
    assert as_feature_matrix([[3, 20, 1]], columns).tolist() == [[3, 20, 1]]
    assert as_feature_matrix(frame, get_column_names([[0, 0, 0]])).shape == (
        1,
        3,
    )
    for other in (frame[["age", "rooms", "sold"]], [[3, 20]]):
        with pytest.raises(ValueError, match="X must have .*columns.*, got"):
            as_feature_matrix(other, columns)


def test_a_sequence_is_indexed_by_position():
    assert as_sequence(pd.Series(list("xab"), index=[2, 0, 1]))[0] == "x"
    assert as_sequence("text") == "text"
    with pytest.raises(TypeError, match="a must be a sequence, got a DataF"):
        as_sequence(pd.DataFrame({"letter": list("cat")}), name="a")


@pytest.mark.parametrize("counts", [[[2, 0]], np.array([[2, 0]])])
def test_a_count_matrix_is_not_a_list_of_documents(counts):
    with pytest.raises(TypeError, match=r"documents\[0\] must contain only"):
        as_documents(counts)


def test_an_integer_is_converted_and_bounded():
    assert as_integer(np.int32(2**30), "n") * 4 == 2**32
    assert as_integer(1, "n", minimum=1) == 1
    with pytest.raises(ValueError, match="n must be at least 0, got -1"):
        as_integer(-1, "n")
    with pytest.raises(TypeError, match="n must be an integer, got '5'"):
        as_integer("5", "n")


@pytest.mark.parametrize("value", [-0.1, np.inf, np.nan])
def test_a_number_out_of_range_is_rejected(value):
    with pytest.raises(ValueError, match=f"alpha must be .*, got {value}"):
        check_range(value, "alpha", 0)
    with pytest.raises(ValueError, match=f"alpha must be .*, got {value}"):
        check_positive(value, "alpha")


def test_zero_is_in_range_but_not_positive():
    check_range(0, "alpha", 0, 0)
    with pytest.raises(ValueError, match="positive"):
        check_positive(0, "alpha")


def test_a_float32_softmax_is_a_distribution():
    weights = np.exp(np.random.default_rng(0).normal(size=32_000), dtype="f4")
    probabilities = weights / weights.cumsum()[-1]
    assert as_distribution(probabilities).sum() == pytest.approx(1, abs=1e-12)


def test_a_dataset_has_one_target_for_each_example():
    with pytest.raises(ValueError, match="got {'X': 2, 'y': 1}"):
        as_dataset([[1], [2]], [1])
    with pytest.raises(ValueError, match="must contain an example"):
        as_dataset(np.empty((0, 2)), [])
