"""The fewest insertions, deletions and substitutions between sequences."""

from collections.abc import Hashable, Sequence
from typing import NamedTuple

from snippets.checks import as_sequence


def edit_table(a: Sequence[object], b: Sequence[object]) -> list[list[int]]:
    """Return the table whose [i][j] is the edit distance of a[:i] and b[:j].

    Complexity: O(mn) time and space, for lengths m and n.
    """
    a = as_sequence(a, name="a")
    b = as_sequence(b, name="b")
    m = len(a)
    n = len(b)
    table = [[0] * (n + 1) for _ in range(m + 1)]
    for i in range(m + 1):
        table[i][0] = i  # delete all i elements
    for j in range(1, n + 1):
        table[0][j] = j  # insert all j elements
    for i in range(1, m + 1):
        for j in range(1, n + 1):
            table[i][j] = min(
                table[i - 1][j] + 1,  # delete
                table[i][j - 1] + 1,  # insert
                table[i - 1][j - 1] + (a[i - 1] != b[j - 1]),
            )
    return table


class Edit(NamedTuple):
    action: str  # "keep", "substitute", "delete" or "insert"
    old: object  # None for an insertion
    new: object  # None for a deletion


def edit_script(a: Sequence[object], b: Sequence[object]) -> list[Edit]:
    """Return one minimum-cost list of edits that transforms a into b.

    Complexity: O(mn) time and space, for lengths m and n.
    """
    a = as_sequence(a, name="a")
    b = as_sequence(b, name="b")
    table = edit_table(a, b)
    i = len(a)
    j = len(b)
    script = []
    while i > 0 or j > 0:
        has_diagonal = i > 0 and j > 0
        is_mismatch = has_diagonal and a[i - 1] != b[j - 1]
        if has_diagonal and table[i][j] == table[i - 1][j - 1] + is_mismatch:
            i -= 1
            j -= 1
            action = "substitute" if is_mismatch else "keep"
            script.append(Edit(action, a[i], b[j]))
        elif i > 0 and table[i][j] == table[i - 1][j] + 1:
            i -= 1
            script.append(Edit("delete", a[i], None))
        else:
            j -= 1
            script.append(Edit("insert", None, b[j]))
    return script[::-1]


def edit_distance(
    a: Sequence[object],
    b: Sequence[object],
    *,
    insert: int = 1,
    delete: int = 1,
    substitute: int = 1,
) -> int:
    """Return the minimum total cost of the edits that transform a into b.

    Complexity: O(mn) time, O(n) space, for lengths m and n.
    """
    a = as_sequence(a, name="a")
    b = as_sequence(b, name="b")
    costs = {"insert": insert, "delete": delete, "substitute": substitute}
    for name, cost in costs.items():
        if not cost >= 0:  # also rejects NaN
            raise ValueError(f"{name} must be non-negative, got {cost!r}")
    previous_row = [j * insert for j in range(len(b) + 1)]
    for old in a:
        row = [previous_row[0] + delete]
        for new, diagonal, above in zip(b, previous_row, previous_row[1:]):
            if old != new:
                diagonal += substitute
            row.append(min(above + delete, row[-1] + insert, diagonal))
        previous_row = row
    return previous_row[-1]


def edit_distance_bit_parallel(
    a: Sequence[Hashable], b: Sequence[Hashable]
) -> int:
    """Return the unit-cost edit distance, by Myers's bit-vector algorithm.

    Each mask has one bit per row. The plus and minus masks mark the cells
    that differ from their neighbour by +1 and by -1.

    Complexity: O(m + n) operations on m-bit integers, for lengths m and n;
    one such integer is stored for each distinct element of a.
    """
    a = as_sequence(a, name="a")
    b = as_sequence(b, name="b")
    match_masks: dict[Hashable, int] = {}  # bit i is set if a[i] is the key
    for i, element in enumerate(a):
        if element == element:  # NaN matches nothing, as in the table
            match_masks[element] = match_masks.get(element, 0) | 1 << i
    all_rows = (1 << len(a)) - 1
    vertical_plus = all_rows  # column 0 is 0, 1, 2, ...
    vertical_minus = 0
    for element in b:
        matches = match_masks.get(element, 0) | vertical_minus
        # The carry propagates a match through consecutive +1 differences.
        carried = (matches & vertical_plus) + vertical_plus
        diagonal_zero = carried ^ vertical_plus | matches
        # Differences from the previous column, shifted down one row.
        # The difference in row 0 is always +1.
        not_plus = diagonal_zero | vertical_plus
        horizontal_plus = (vertical_minus | all_rows ^ not_plus) << 1 | 1
        horizontal_minus = (vertical_plus & diagonal_zero) << 1
        not_plus = diagonal_zero | horizontal_plus
        vertical_plus = (horizontal_minus | all_rows ^ not_plus) & all_rows
        vertical_minus = horizontal_plus & diagonal_zero & all_rows
    return len(b) + vertical_plus.bit_count() - vertical_minus.bit_count()
