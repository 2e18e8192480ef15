"""Valid and invalid substitutes for a list of small integers."""

import numpy as np
import pandas as pd
import pytest

CONTAINERS = [
    pytest.param(iter, id="iterator"),
    pytest.param(lambda items: np.array(items, np.uint8), id="narrow array"),
    pytest.param(
        lambda items: pd.Series(items, index=range(len(items))[::-1]),
        id="reordered series",
    ),
]

# Each would be read by its keys, in no order, or as meaningless numbers.
NOT_SEQUENCES = [
    pytest.param({1: 1, 2: 5, 3: 8, 4: 9}, id="mapping"),
    pytest.param(pd.DataFrame({1: [1, 2], 2: [5, 8]}), id="frame"),
    pytest.param([1, float("nan"), 3], id="NaN"),
    pytest.param(pd.Series([1, None, 3], dtype="Int64"), id="missing"),
]
NOT_NUMBERS = [
    *NOT_SEQUENCES,
    pytest.param(np.array([1, 2, 3], "datetime64[ns]"), id="dates"),
    pytest.param([1, -float("inf"), 3], id="infinity"),
    pytest.param([1, "7", 3], id="text"),
    pytest.param([[1, 2], [3, 4]], id="nested"),
]


def raises_input_error():
    """Expect a validation error whose message starts with the parameter."""
    return pytest.raises(
        (TypeError, ValueError),
        match=r"^\w+(\[\d+\])* (is missing|must contain numbers"
        r"|must be (a sequence|a number|finite)), got",
    )
