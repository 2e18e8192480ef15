import numpy as np
import pandas as pd
import pytest

from snippets.dp.grids import as_grid, iterate_grid_rows


def test_array_is_converted_to_builtin_numbers():
    actual = as_grid(np.array([[1, 2], [3, 4]], np.uint8), name="costs")
    assert actual == [[1, 2], [3, 4]]
    assert type(actual[0][0]) is int
    assert as_grid([[7]], name="costs") == [[7]]


def test_rows_are_validated_lazily():
    rows = iterate_grid_rows([[1, 2], [3]], name="costs")
    assert next(rows) == [1, 2]
    with pytest.raises(ValueError, match="must have length 2, got 1"):
        next(rows)


@pytest.mark.parametrize(
    ("grid", "message"),
    [
        ([], r"costs must be non-empty, got \[\]"),
        ([[]], r"costs\[0\] must be non-empty, got \[\]"),
        ([[1], [2, 3]], r"costs\[1\] must have length 1, got 2"),
        ([[1, np.nan]], r"costs\[0\]\[1\] must be finite, got nan"),
    ],
)
def test_invalid_grid_is_rejected(grid, message):
    with pytest.raises(ValueError, match=message):
        as_grid(grid, name="costs")


def test_dataframe_is_rejected():
    with pytest.raises(TypeError, match="costs must be a sequence"):
        as_grid(pd.DataFrame([[1, 2]]), name="costs")
