import math

import numpy as np
import pytest

from snippets.randomized.comparable import copy_comparable_items


@pytest.mark.reference("Python's list")
@pytest.mark.parametrize("items", [[], [2, 1], {3}, "ba", np.int8([2, 1])])
def test_the_copy_preserves_values_and_types(items):
    actual = copy_comparable_items(items)
    assert repr(actual) == repr(list(items))
    assert actual is not items


@pytest.mark.parametrize("missing", [None, math.nan])
def test_a_missing_value_is_rejected(missing):
    with pytest.raises(ValueError, match=r"items\[1\] is missing"):
        copy_comparable_items(iter([1, missing]))
