"""Figures and practice for edit-distance.md."""

from collections.abc import Iterator
from random import Random

from notesite.kit import (
    GREEN,
    MUTED,
    ORANGE,
    RED,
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
from snippets.dp.edit_distance import edit_distance, edit_script, edit_table

A, B = "chart", "hurts"
COLORS = {"keep": MUTED, "substitute": ORANGE, "delete": RED, "insert": GREEN}


def alignment() -> Figure:
    script = edit_script(A, B)
    figure, axes = sketch(1.5 * len(script), 3.5)
    for column, (action, old, new) in enumerate(script):
        x, color = 1.5 * column + 0.75, COLORS[action]
        for y, letter in ((0.6, old), (2.2, new)):
            if letter:
                box(axes, (x, y), letter, color, fontsize=17)
            else:
                label(axes, (x, y), "–", color=color, fontsize=17)
        arrow(axes, (x, 1.15), (x, 1.68), color)
        label(axes, (x, 3.1), action, color=color)
    return figure


def draw_transitions() -> Figure:
    table = edit_table(A, B)
    i, j = 3, 2
    figure, axes = sketch(10, 4.9)
    size = (3.1, 1.3)
    for (x, y), (row, column), color in (
        ((1.7, 0.8), (i - 1, j - 1), ORANGE),
        ((7.1, 0.8), (i - 1, j), RED),
        ((1.7, 4.0), (i, j - 1), GREEN),
        ((7.1, 4.0), (i, j), MUTED),
    ):
        text = f"{A[:row]} → {B[:column]}\ncosts {table[row][column]}"
        box(axes, (x, y), text, color, size, fontsize=12, va="center")
    arrow(axes, (3.3, 1.4), (5.5, 3.35), ORANGE)
    arrow(axes, (7.1, 1.5), (7.1, 3.3), RED)
    arrow(axes, (3.3, 4.0), (5.5, 4.0), GREEN)
    label(
        axes,
        (4.0, 2.4),
        f"{A[i - 1]} → {B[j - 1]}: +1",
        color=ORANGE,
        ha="right",
    )
    label(axes, (7.3, 2.4), f"delete {A[i - 1]}: +1", color=RED, ha="left")
    label(axes, (4.4, 4.4), f"insert {B[j - 1]}: +1", color=GREEN)
    return figure


def draw_traceback() -> Figure:
    figure, axes = sketch(10.6, 7.6)
    i = j = 0
    fills = {(0, 0): MUTED}
    for action, old, new in edit_script(A, B):
        down, across = old is not None, new is not None
        i, j = i + down, j + across
        fills[i, j] = color = COLORS[action]
        x, y = j + 1.3, i + 1.3
        start = (x - 0.25 * across, y - 0.25 * down)
        arrow(axes, start, (x - 0.75 * across, y - 0.75 * down), color)
        if down:
            words = f"{old} → {new}" if action == "substitute" else old
            label(axes, (7.1, y), f"{action} {words}", color=color, ha="left")
        else:
            label(axes, (x, y + 0.9), f"{action} {new}", color=color)
    table = edit_table(A, B)
    grid(axes, table, (0.8, 0.8), f"ε{A}", f"ε{B}", fills, fontsize=13)
    return figure


filling = Steps(
    edit_table,
    {"a": A, "b": B},
    [Show("table", rows="['ε', *a]", columns="['ε', *b]")],
)


def generate_cell_problem(random: Random) -> Problem:
    words = "cart care scar star stare rate tear treat crate react trace"
    a, b = random.sample(words.split(), 2)
    i, j = random.randint(2, len(a)), random.randint(2, len(b))
    table = edit_table(a, b)
    diagonal, up, left = table[i - 1][j - 1], table[i - 1][j], table[i][j - 1]
    mismatch_cost = int(a[i - 1] != b[j - 1])
    rows = [
        f"| **{f'ε{a}'[row]}** | "
        + " | ".join(
            "**?**" if (row, column) == (i, j) else str(table[row][column])
            for column in range(j + 1)
        )
        for row in range(i + 1)
    ]
    header = [f"| | {' | '.join(f'ε{b[:j]}')} |", "|---" * (j + 2) + "|"]
    return Problem(
        f"This table turns `{a[:i]}` into `{b[:j]}`. An insertion, a deletion "
        "and a substitution each cost 1. What goes in the last cell?\n\n"
        + "\n".join(header + rows),
        table[i][j],
        f"The last characters, `{a[i - 1]}` and `{b[j - 1]}`, "
        f"{'differ' if mismatch_cost else 'match'}, so the diagonal move "
        f"costs {mismatch_cost}. From above, from the left and from the "
        "diagonal:\n\n"
        f"$$\\min({up} + 1,\\ {left} + 1,\\ {diagonal} + {mismatch_cost})"
        f" = {table[i][j]}$$",
        [
            (min(up, left, diagonal) + 1, "A match costs 0 on the diagonal."),
            (min(up, left) + 1, "You left out the diagonal neighbour."),
            (min(up, left, diagonal), "The edit itself costs 1: add it."),
        ],
    )


one_cell = Drill(generate_cell_problem)


def fewest_edits(a: str, b: str) -> int:
    """Count the fewest insertions, deletions and substitutions from a to b."""
    return edit_distance(a, b)


def generate_string_pair_cases(random: Random) -> Iterator[tuple[str, str]]:
    yield from [("", ""), ("", "a"), ("ab", ""), ("form", "from")]
    for _ in range(200):
        a, b = (random.choices("abc", k=random.randint(1, 7)) for _ in "ab")
        yield "".join(a), "".join(b)


write_it = Exercise(
    fewest_edits,
    generate_string_pair_cases,
    hint="Start with the base cases: what does it cost to turn a prefix into "
    "the empty string? Every other cell has three transitions.",
)
