"""The input contract of comparison-based sorting and selection."""

from collections.abc import Iterable

from snippets.checks import Comparable, as_list


def copy_comparable_items[T: Comparable](items: Iterable[T]) -> list[T]:
    """Return the items as a new list, rejecting None and NaN.

    As with `sorted`, any iterable is accepted and each item keeps its type.

    Complexity: O(n) time and space.
    """
    copy = list(items)
    as_list(copy, name="items")  # a missing value cannot be ordered
    return copy
