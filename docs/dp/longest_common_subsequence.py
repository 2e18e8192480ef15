"""Figures and practice for longest-common-subsequence.md."""

from collections.abc import Iterator
from random import Random

from notesite.kit import (
    BLUE,
    GREEN,
    MUTED,
    ORANGE,
    Drill,
    Exercise,
    Figure,
    Problem,
    Show,
    Steps,
    arrow,
    box,
    grid,
    label,
    sketch,
)
from snippets.dp.longest_common_subsequence import (
    lcs_length_bit_parallel,
    lcs_table,
    line_diff,
    longest_common_subsequence,
)

A, B = "stone", "longest"


def draw_matches() -> Figure:
    figure, axes = sketch(9.4, 3.7)
    common = longest_common_subsequence(A, B)
    tops = {letter: 2.3 + 1.2 * i for i, letter in enumerate(A)}
    bottoms = {letter: 1.1 + 1.2 * j for j, letter in enumerate(B)}
    for y, positions in ((0.55, tops), (3.15, bottoms)):
        for letter, x in positions.items():
            shared = ORANGE if letter in A and letter in B else MUTED
            color = GREEN if letter in common else shared
            box(axes, (x, y), letter, color, fontsize=17)
    for letter in A:
        color, style = (GREEN, "-") if letter in common else (ORANGE, ":")
        ends = [tops[letter], bottoms[letter]]
        axes.plot(ends, [1.03, 2.67], color=color, linestyle=style)
    return figure


def draw_traceback() -> Figure:
    figure, axes = sketch(10.4, 7)
    i = j = 0
    fills = {(0, 0): MUTED}
    for line in line_diff([*A], [*B]):
        down, across = line[0] != "+", line[0] != "-"
        i, j = i + down, j + across
        fills[i, j] = color = GREEN if down and across else MUTED
        x, y = j + 1.2, i + 1.3
        start = (x - 0.25 * across, y - 0.25 * down)
        arrow(axes, start, (x - 0.75 * across, y - 0.75 * down), color)
        if down and across:
            label(axes, (8.95, y), f"keep {line[2:]}", color=color, ha="left")
    table = lcs_table(A, B)
    grid(axes, table, (0.7, 0.8), f"ε{A}", f"ε{B}", fills, fontsize=13)
    return figure


def draw_increments() -> Figure:
    table = lcs_table(A, B)
    figure, axes = sketch(11.4, 7)
    rows = [
        {i for i in range(1, len(A) + 1) if table[i][j] > table[i - 1][j]}
        for j in range(len(B) + 1)
    ]
    fills = {}
    for j in range(1, len(B) + 1):
        for i in rows[j]:
            fills[i, j] = (BLUE if i in rows[j - 1] else ORANGE, 0.3)
        for old, new in zip(rows[j - 1] - rows[j], rows[j] - rows[j - 1]):
            arrow(axes, (j + 0.45, old + 1), (j + 0.95, new + 1.6), ORANGE)
    grid(axes, table, (0.7, 0.8), f"ε{A}", f"ε{B}", fills, fontsize=13)
    label(axes, (8.95, 3.2), "■ increment", c=BLUE, ha="left")
    label(axes, (8.95, 4), "■ new or", c=ORANGE, ha="left")
    label(axes, (9.35, 4.45), "moved", c=ORANGE, ha="left")
    return figure


filling = Steps(
    lcs_table,
    {"a": A, "b": B},
    [Show("table", rows="['ε', *a]", columns="['ε', *b]")],
)


def generate_cell_problem(random: Random) -> Problem | None:
    a, b = ("".join(random.choices("abc", k=k)) for k in (5, 5))
    table = lcs_table(a, b)
    diagonal, up, left = table[-2][-2], table[-2][-1], table[-1][-2]
    answer, match = table[-1][-1], a[-1] == b[-1]
    if not match and up == left:
        return None  # nothing to decide
    cells = [[str(cell) for cell in row] for row in table]
    cells[-1][-1] = "**?**"
    lines = [f"| | {' | '.join(f'ε{b}')} |", "|---" * (len(b) + 2) + "|"]
    for letter, row in zip(f"ε{a}", cells):
        lines.append(f"| **{letter}** | {' | '.join(row)} |")
    if match:
        solution = (
            f"Both end in `{a[-1]}`, so add 1 to the diagonal neighbour: "
            f"${diagonal} + 1 = {answer}$."
        )
        mistakes = [
            (max(up, left) + 1, "A match adds 1 to the *diagonal* cell."),
            (diagonal, "The last characters match, which adds 1."),
        ]
    else:
        solution = (
            f"`{a[-1]}` and `{b[-1]}` differ, so take the larger of the "
            f"cells above and to the left: $\\max({up}, {left}) = {answer}$."
        )
        mistakes = [
            (answer + 1, "A mismatch adds nothing."),
            (min(up, left), "Take the larger of above and left."),
        ]
    prompt = (
        f"Each cell is the length of the longest common subsequence of a "
        f"prefix of `{a}` and a prefix of `{b}`. What goes in the last?"
    )
    return Problem("\n".join([prompt, "", *lines]), answer, solution, mistakes)


one_cell = Drill(generate_cell_problem)


def shared_letters(a: str, b: str) -> str:
    """Return any longest string that is a subsequence of both a and b."""
    return "".join(longest_common_subsequence(a, b))


def generate_string_pair_cases(random: Random) -> Iterator[tuple[str, str]]:
    yield from [("", ""), ("a", ""), ("a", "aa"), ("ab", "ba"), (A, B)]
    for _ in range(200):
        a, b = (random.choices("abc", k=random.randint(1, 7)) for _ in "ab")
        yield "".join(a), "".join(b)


def is_valid_lcs(
    arguments: tuple[str, str], answer: str, expected: str
) -> bool:
    return len(answer) == len(expected) and all(
        lcs_length_bit_parallel(answer, word) == len(answer)
        for word in arguments
    )


write_it = Exercise(
    shared_letters,
    generate_string_pair_cases,
    is_valid_lcs,
    hint="Fill the table of lengths, with an extra row and column of zeros. "
    "Then trace back from the last cell, keeping each match.",
)


def deletions_to_palindrome(word: str) -> int:
    """Return the minimum number of deletions that make word a palindrome."""
    return len(word) - lcs_table(word, word[::-1])[-1][-1]


def generate_palindrome_cases(random: Random) -> Iterator[tuple[str]]:
    yield from [("",), ("a",), ("ab",), ("level",), ("banana",)]
    for _ in range(200):
        yield ("".join(random.choices("abc", k=random.randint(2, 9))),)


make_a_palindrome = Exercise(
    deletions_to_palindrome,
    generate_palindrome_cases,
    hint="The remaining characters are in the same order when the string is "
    "read backwards.",
)
