"""The longest common subsequence (LCS), and the diff that it defines."""

from collections.abc import Hashable, Sequence

from snippets.checks import as_sequence


def lcs_table(a: Sequence[object], b: Sequence[object]) -> list[list[int]]:
    """Return the table whose [i][j] is the LCS length of a[:i] and b[:j].

    Complexity: O(mn) time and space, for lengths m and n.
    """
    a = as_sequence(a, name="a")
    b = as_sequence(b, name="b")
    m = len(a)
    n = len(b)
    table = [[0] * (n + 1) for _ in range(m + 1)]
    for i in range(1, m + 1):
        for j in range(1, n + 1):
            if a[i - 1] == b[j - 1]:
                table[i][j] = table[i - 1][j - 1] + 1
            else:
                table[i][j] = max(table[i - 1][j], table[i][j - 1])
    return table


def longest_common_subsequence[Element](
    a: Sequence[Element], b: Sequence[Element]
) -> list[Element]:
    """Return one longest common subsequence of a and b.

    Complexity: O(mn) time and space, for lengths m and n.
    """
    a = as_sequence(a, name="a")
    b = as_sequence(b, name="b")
    table = lcs_table(a, b)
    i = len(a)
    j = len(b)
    common = []
    while i > 0 and j > 0:
        if a[i - 1] == b[j - 1]:
            i -= 1
            j -= 1
            common.append(a[i])
        elif table[i][j] == table[i - 1][j]:
            i -= 1
        else:
            j -= 1
    return common[::-1]


def line_diff(old: Sequence[str], new: Sequence[str]) -> list[str]:
    """Return a diff with the fewest lines marked removed (-) or added (+).

    Complexity: O(mn) time and space, for m and n lines.
    """
    old = _as_lines(old, name="old")
    new = _as_lines(new, name="new")
    diff = []
    i = 0
    j = 0
    for common_line in longest_common_subsequence(old, new):
        while old[i] != common_line:
            diff.append(f"- {old[i]}")
            i += 1
        while new[j] != common_line:
            diff.append(f"+ {new[j]}")
            j += 1
        diff.append(f"  {common_line}")
        i += 1
        j += 1
    diff += [f"- {line}" for line in old[i:]]
    diff += [f"+ {line}" for line in new[j:]]
    return diff


def lcs_length_bit_parallel(
    a: Sequence[Hashable], b: Sequence[Hashable]
) -> int:
    """Return the LCS length, storing each column of the table as a bit vector.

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
    unchanged = all_rows  # rows equal to the row above: all of column 0
    for element in b:
        matches = unchanged & match_masks.get(element, 0)
        # The sum carries from a run's first match to the old increment.
        # The difference restores the other bits that the carry cleared.
        unchanged = ((unchanged + matches) | (unchanged - matches)) & all_rows
    return len(a) - unchanged.bit_count()


def _as_lines(lines: Sequence[str], name: str) -> list[str]:
    if isinstance(lines, str):
        raise TypeError(
            f"{name} must be a list of lines, such as text.splitlines(), "
            f"got {lines!r:.40}"
        )
    return list(as_sequence(lines, name=name))
