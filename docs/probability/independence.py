"""Figures and practice for independence.md."""

from collections.abc import Callable, Iterator
from itertools import product
from random import Random

from notesite.kit import (
    BLUE,
    FAINT,
    GREEN,
    MUTED,
    ORANGE,
    RED,
    Drill,
    Exercise,
    Figure,
    Problem,
    arrow,
    box,
    label,
    plot,
    sketch,
)
from snippets.probability.bayes_theorem import condition_on, probability_of
from snippets.probability.independence import are_exclusive, are_independent

ROLLS = dict.fromkeys(product(range(1, 7), repeat=2), 1)
INBOX = {
    "spam prize urgent": 96,
    "spam prize": 64,
    "spam urgent": 24,
    "spam": 16,
    "genuine prize urgent": 19,
    "genuine prize": 361,
    "genuine urgent": 171,
    "genuine": 3249,
}


def is_first_six(roll: tuple[int, ...]) -> bool:
    return roll[0] == 6


def draw_dice_grids() -> Figure:
    events: dict[str, Callable[[tuple[int, ...]], bool]] = {
        "second is 6": lambda roll: roll[1] == 6,
        "sum is 7": lambda roll: sum(roll) == 7,
        "sum is at least 10": lambda roll: sum(roll) >= 10,
        "sum is at most 4": lambda roll: sum(roll) <= 4,
    }
    figure, axes = sketch(21, 19.6)
    for index, (name, event) in enumerate(events.items()):
        x, y = 2.6 + 10 * (index % 2), 1.5 + 10 * (index // 2)
        axes.fill_between([x, x + 6], y + 5, y + 6, fc=BLUE, alpha=0.3)
        axes.hlines([y + i for i in range(7)], x, x + 6, FAINT, lw=0.8)
        axes.vlines([x + i for i in range(7)], y, y + 6, FAINT, lw=0.8)
        for face in range(1, 7):
            at = (x - 0.5, y + face - 0.5)
            label(axes, at, face, c=MUTED, fontsize=10)
        label(axes, (x - 1.5, y + 3), "first die", c=MUTED, rotation=90)
        given = condition_on(ROLLS, event)
        dots = [(x + second - 0.5, y + first - 0.5) for first, second in given]
        axes.plot(*zip(*dots), "o", c=ORANGE, ms=10)
        verdict, color = "dependent", RED
        if are_independent(ROLLS, is_first_six, event):
            verdict, color = "independent", GREEN
        elif are_exclusive(ROLLS, is_first_six, event):
            verdict = "dependent and exclusive"
        label(axes, (x + 3, y - 0.7), f"B: {name}", fontweight="bold")
        probability = probability_of(given, is_first_six)
        label(axes, (x + 3, y + 6.7), f"P(A | B) = {probability}")
        label(axes, (x + 3, y + 7.6), verdict, c=color)
    return figure


def compute_urgent_fraction(kind: str, prize: bool) -> float:
    mail = condition_on(INBOX, lambda x: kind in x and ("prize" in x) == prize)
    return float(probability_of(mail, lambda x: "urgent" in x))


def draw_conditional_bars() -> Figure:
    figure, axes = plot(height=2.9)
    kinds = {"all mail": "", "spam only": "spam", "genuine only": "genuine"}
    for prize, offset, color, name in (
        (True, -0.19, ORANGE, "with “prize”"),
        (False, 0.19, BLUE, "without"),
    ):
        fractions = [
            compute_urgent_fraction(kind, prize) for kind in kinds.values()
        ]
        positions = [x + offset for x in range(3)]
        bars = axes.bar(positions, fractions, 0.35, color=color, label=name)
        axes.bar_label(bars, fmt="{:.0%}", padding=2)
    axes.set_xticks(range(3), list(kinds), fontsize=11)
    axes.set(ylim=(0, 0.7), yticks=[], title="Fraction that says “urgent”")
    axes.spines["left"].set_visible(False)
    axes.legend(loc="upper right")
    return figure


def draw_causal_graphs() -> Figure:
    figure, axes = sketch(12, 5)
    for x, title, known, pair, verdict in (
        (3, "Common cause", "spam", ("prize", "urgent"), "independent"),
        (9, "Common effect", "alarm", ("burglar", "cat"), "dependent"),
    ):
        is_cause = known == "spam"
        y, pair_y = (1.3, 3.1) if is_cause else (3.1, 1.3)
        label(axes, (x, 0.35), title, fontweight="bold")
        box(axes, (x, y), known, ORANGE, (2, 0.8))
        for side, name in zip((-1, 1), pair):
            box(axes, (x + 1.4 * side, pair_y), name, MUTED, (2, 0.8))
            near, far = x + 0.4 * side, x + 1.3 * side
            top, bottom = (near, far) if is_cause else (far, near)
            arrow(axes, (top, 1.78), (bottom, 2.62))
        text = f"{verdict}\ngiven the {title.split()[1]}"
        label(axes, (x, 4.3), text, va="center")
    return figure


def generate_two_event_problem(random: Random) -> Problem | None:
    i, j = random.sample(range(1, 8), 2)
    if i + j > 9:
        return None
    a, b = i / 10, j / 10
    exclusive = random.random() < 0.4
    n = 0 if exclusive else i * j
    counts = n, 10 * i - n, 10 * j - n, 100 - 10 * (i + j) + n
    joint = dict(zip(product([1, 0], repeat=2), counts))
    both = float(probability_of(joint, all))
    either = float(probability_of(joint, any))
    only_a = condition_on(joint, lambda x: not x[1])
    given = float(probability_of(only_a, lambda x: x[0]))
    explanation = (
        "Exclusive events are not independent: $P(A, B) = 0$."
        if exclusive
        else "For independent events, $P(A, B) = P(A)\\,P(B)$."
    )
    other = a * b if exclusive else 0.0
    expression, answer, steps, wrong = random.choice(
        [
            (
                "A \\text{ or } B",
                either,
                f"{a} + {b} - {both:g}",
                a + b - other,
            ),
            (
                "A \\mid \\text{not } B",
                given,
                f"\\frac{{{a} - {both:g}}}{{1 - {b}}}",
                (a - other) / (1 - b),
            ),
            (
                "A \\text{ and not } B",
                a - both,
                f"{a} - {both:g}",
                a - other,
            ),
        ]
    )
    kind = "mutually exclusive" if exclusive else "independent"
    intersection = "0" if exclusive else f"{a} \\times {b} = {both:g}"
    return Problem(
        f"$A$ and $B$ are **{kind}**, with $P(A) = {a}$ and $P(B) = {b}$. "
        f"What is $P({expression})$?",
        answer,
        f"The joint probability is $P(A, B) = {intersection}$. Then\n\n"
        f"$${steps} = {answer:.3g}$$",
        [(wrong, explanation)],
    )


add_or_multiply = Drill(generate_two_event_problem)


def table_is_independent(counts: list[list[int]]) -> bool:
    """Test whether row and column are exactly independent in a table.

    counts[i][j] is the weight of row i with column j. Not all are 0.
    """
    total = sum(map(sum, counts))
    column_totals = [sum(column) for column in zip(*counts)]
    return all(
        count * total == sum(row) * column_total
        for row in counts
        for count, column_total in zip(row, column_totals)
    )


def generate_table_cases(random: Random) -> Iterator[tuple[list[list[int]]]]:
    yield ([[1, 0], [0, 1]],)
    yield ([[0, 0], [2, 3]],)
    yield ([[1, 1, 1], [1, 2, 0], [1, 0, 2]],)
    for _ in range(100):
        rows, columns = (
            random.choices(range(1, 8), k=random.randint(2, 3)) for _ in "rc"
        )
        counts = [[r * c for c in columns] for r in rows]
        counts[-1][-1] += random.choice([0, 1])
        yield (counts,)


write_it = Exercise(
    table_is_independent,
    generate_table_cases,
    hint="Every cell must obey $P(A, B) = P(A)\\,P(B)$. Multiply through by "
    "the total, and you can compare integers, with no rounding.",
)
