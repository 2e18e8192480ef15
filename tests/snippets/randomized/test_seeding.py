from functools import partial
from random import Random

import numpy as np
import pytest

from snippets.randomized.bogosort import bogosort
from snippets.randomized.expected_running_time import universal_hash
from snippets.randomized.las_vegas_and_monte_carlo import (
    find_las_vegas,
    find_monte_carlo,
    miller_rabin,
)
from snippets.randomized.quickselect import quickselect
from snippets.randomized.quicksort import quicksort
from snippets.randomized.randomized_algorithms import freivalds
from snippets.randomized.reservoir_sampling import (
    fisher_yates,
    reservoir_sample,
)
from snippets.randomized.seeding import create_seeded_generator


@pytest.mark.reference("Python's Random")
@pytest.mark.parametrize("seed", [0, 7, np.int64(7), np.uint8(0), 2**80])
def test_an_integer_seed_matches_the_standard_generator(seed):
    actual = create_seeded_generator(seed)
    assert actual.getstate() == Random(int(seed)).getstate()


def test_none_gives_a_different_sequence_each_time():
    first, second = (create_seeded_generator(None) for _ in range(2))
    assert first.getstate() != second.getstate()


@pytest.mark.parametrize(
    ("seed", "error"), [(-1, ValueError), (1.5, TypeError), ("1", TypeError)]
)
def test_an_invalid_seed_is_rejected(seed, error):
    with pytest.raises(error, match=f"seed must .* got {seed!r}"):
        create_seeded_generator(seed)


@pytest.mark.parametrize(
    "function",
    [
        partial(bogosort, "cab"),
        lambda seed: universal_hash(100, seed)(5),
        partial(find_las_vegas, range(10), 3),
        partial(find_monte_carlo, range(10), 3, 5),
        partial(miller_rabin, 25, 1),
        partial(quickselect, range(10), 3),
        partial(quicksort, [3, 1, 2]),
        partial(freivalds, [[1]], [[1]], [[2]], 1),
        partial(fisher_yates, range(10)),
        partial(reservoir_sample, range(10), 3),
    ],
)
def test_each_seeded_function_accepts_a_numpy_seed(function):
    for seed in np.arange(5):
        assert function(seed=seed) == function(seed=int(seed))
