"""Validation of rectangular grids of numbers."""

from collections.abc import Iterator, Sequence

from snippets.checks import as_numbers, check_ordered

type NumberGrid = Sequence[Sequence[float]]


def iterate_grid_rows(grid: NumberGrid, name: str) -> Iterator[list[float]]:
    """Yield each row of a non-empty rectangular grid, as finite numbers.

    Complexity: O(mn) time, O(n) space, for m rows and n columns.
    """
    check_ordered(grid, name=name)
    column_count = 0
    for i, values in enumerate(grid):
        row = as_numbers(values, name=f"{name}[{i}]")
        if i == 0:
            column_count = len(row)
        if not row:
            raise ValueError(f"{name}[{i}] must be non-empty, got {row}")
        if len(row) != column_count:
            raise ValueError(
                f"{name}[{i}] must have length {column_count}, got {len(row)}"
            )
        yield row
    if column_count == 0:
        raise ValueError(f"{name} must be non-empty, got {grid!r}")


def as_grid(grid: NumberGrid, name: str) -> list[list[float]]:
    """Return a copy of a non-empty rectangular grid of finite numbers.

    Complexity: O(mn) time and space, for m rows and n columns.
    """
    return list(iterate_grid_rows(grid, name=name))
