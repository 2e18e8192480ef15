"""Quickselect: an order statistic in expected linear time."""

from collections.abc import Iterable

from snippets.checks import Comparable, as_integer
from snippets.randomized.comparable import copy_comparable_items
from snippets.randomized.seeding import create_seeded_generator


def quickselect[T: Comparable](
    items: Iterable[T], k: int, seed: int | None = None
) -> T:
    """Return the item of rank k, sorted(items)[k], without sorting.

    Complexity: expected O(n) time, worst-case O(n²); O(n) space, for n items.
    """
    items = copy_comparable_items(items)
    k = as_integer(k, name="k")
    if k >= len(items):
        raise ValueError(f"k must be less than {len(items)=}, got {k}")
    random = create_seeded_generator(seed)
    while True:  # invariant: the result has rank k in items
        pivot = random.choice(items)
        smaller = [item for item in items if item < pivot]
        larger = [item for item in items if item > pivot]
        not_larger_count = len(items) - len(larger)
        if k < len(smaller):
            items = smaller
        elif k < not_larger_count:
            return pivot
        else:
            items = larger
            k -= not_larger_count
