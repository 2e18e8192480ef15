"""Figures and practice for viterbi.md."""

from collections.abc import Iterator
from random import Random

from notesite.kit import (
    BLUE,
    FAINT,
    GREEN,
    MUTED,
    ORANGE,
    Drill,
    Exercise,
    Explorer,
    Figure,
    Problem,
    arrow,
    box,
    label,
    sketch,
)
from snippets.nlp.viterbi import (
    TOY_TAGGER,
    HiddenMarkovModel,
    trellis,
    viterbi,
)

WORDS = ["watch", "dogs", "bark"]
COLORS = {"N": BLUE, "V": ORANGE}


def draw_hmm() -> Figure:
    start, transition, emission = TOY_TAGGER
    figure, axes = sketch(10, 5.3)
    for tag, other, x, side in (("N", "V", 3, -1), ("V", "N", 7, 1)):
        color = COLORS[tag]
        box(axes, (x, 1.9), tag, color, (1.2, 1.2), fontsize=17)
        arrow(axes, (x, 0.6), (x, 1.25), MUTED)
        label(axes, (x, 0.3), f"start {start[tag]}", color=MUTED, size=12)
        edge = x + 0.65 * side
        arrow(axes, (edge, 1.55), (edge, 2.25), color, bend=-1.6 * side)
        label(
            axes,
            (x + 1.65 * side, 1.9),
            transition[tag][tag],
            c=color,
            size=12,
        )
        y = 1.9 + 0.25 * side
        arrow(axes, (x - 0.7 * side, y), (x - 3.3 * side, y), color)
        label(
            axes,
            (5, y + 0.35 * side),
            transition[tag][other],
            c=color,
            size=12,
        )
        axes.plot([x, x], [2.55, 3.2], color=color, linestyle=":")
        box(axes, (x, 4.2), "", color, (2.4, 1.9))
        for row, (word, p) in enumerate(emission[tag].items()):
            y = 3.65 + 0.55 * row
            label(axes, (x - 0.95, y), word, ha="left", size=12)
            label(axes, (x + 0.95, y), p, ha="right", size=12)
    return figure


def draw_trellis(step: int) -> tuple[Figure, str]:
    start, transition, emission = TOY_TAGGER
    v, best = trellis(WORDS, TOY_TAGGER), viterbi(WORDS, TOY_TAGGER).tags
    cells = [(t, s) for t in range(len(WORDS)) for s in COLORS]
    heights = {"N": 1.4, "V": 3.6}
    figure, axes = sketch(10, 4.4)
    sentence = f"Backtrace from the best last cell: {' '.join(best)}."
    for cell_number, (t, s) in enumerate(cells, start=1):
        x, y = 1.9 + 3.4 * t, heights[s]
        on_path = step > len(cells) and best[t] == s
        color = (
            GREEN if on_path else COLORS[s] if cell_number == step else MUTED
        )
        if cell_number > step:
            box(axes, (x, y), "", FAINT, (1.8, 0.9))
            continue
        box(axes, (x, y), f"{v[t][s]:g}", color, (1.8, 0.9), fontsize=13)
        expression = f"{start[s]}"
        if t:
            incoming = {r: v[t - 1][r] * transition[r][s] for r in COLORS}
            for r, p in incoming.items():
                (x0, y0), x1 = (x - 2.45, heights[r]), x - 0.95
                if p == max(incoming.values()):
                    arrow(axes, (x0, y0), (x1, y + (y0 - y) / 8), color)
                elif cell_number == step:
                    axes.plot([x0, x1], [y0, y], color=color, linestyle=":")
            terms = (f"{v[t - 1][r]:g} × {transition[r][s]}" for r in COLORS)
            expression = f"max({', '.join(terms)})"
        if cell_number == step:
            worked = f"{expression} × {emission[s][WORDS[t]]} = {v[t][s]:g}"
            sentence = f"“{WORDS[t]}” as {s}: {worked}."
    for t, word in enumerate(WORDS):
        label(axes, (1.9 + 3.4 * t, 0.4), word, size=13)
    for s, y in heights.items():
        label(axes, (0.5, y), s, color=COLORS[s], size=15)
    return figure, sentence


filling = Explorer(draw_trellis, "Step", list(range(1, 8)), 3)


def sample_hmm(random: Random) -> HiddenMarkovModel:
    def sample_row(first: str, second: str) -> dict[str, float]:
        tenths = random.randint(1, 9)
        return {first: tenths / 10, second: (10 - tenths) / 10}

    return HiddenMarkovModel(
        sample_row("N", "V"),
        {tag: sample_row("N", "V") for tag in "NV"},
        {tag: sample_row("fish", "swim") for tag in "NV"},
    )


def format_hmm(model: HiddenMarkovModel) -> str:
    start, transition, emission = model
    rows = [
        [tag, start[tag], *transition[tag].values(), *emission[tag].values()]
        for tag in start
    ]
    return (
        "A hidden Markov model has two tags and no end state. Each row gives "
        "a tag's initial, transition and emission probabilities.\n\n"
        f"| tag | start | to N | to V | fish | swim |\n{'|---' * 6}|\n"
        + "".join(f"| {' | '.join(map(str, row))} |\n" for row in rows)
    )


def generate_tagging_problem(random: Random, summed: bool) -> Problem:
    model, words = sample_hmm(random), ["fish", "swim"]
    combine, other_combine = (sum, max) if summed else (max, sum)
    first, last = trellis(words, model, combine)
    answer = combine(last.values())
    working = f"After *fish*, N has {first['N']:g} and V has {first['V']:g}.\n"
    for s in "NV":
        terms = [f"{first[r]:g} × {model.transition[r][s]}" for r in "NV"]
        expression = (
            f"({' + '.join(terms)})" if summed else f"max({', '.join(terms)})"
        )
        emitted = model.emission[s]["swim"]
        working += f"\n- *swim* as {s}: {expression} × {emitted} = {last[s]:g}"
    feedback = "Sum over all paths." if summed else "Keep only the best path."
    quantity = (
        "the probability of the words *fish swim*, whatever their tags"
        if summed
        else "the joint probability of *fish swim* and its most probable tags"
    )
    return Problem(
        f"{format_hmm(model)}\nWhat is {quantity}?",
        answer,
        f"{working}\n\nThe {'sum' if summed else 'larger'} is {answer:g}.",
        [
            (
                other_combine(
                    trellis(words, model, other_combine)[-1].values()
                ),
                feedback,
            )
        ],
    )


def generate_viterbi_problem(random: Random) -> Problem:
    return generate_tagging_problem(random, summed=False)


def generate_forward_problem(random: Random) -> Problem:
    return generate_tagging_problem(random, summed=True)


two_words = Drill(generate_viterbi_problem)
all_routes = Drill(generate_forward_problem)


def best_tagging_chance(
    words: list[str],
    start: dict[str, float],
    transition: dict[str, dict[str, float]],
    emission: dict[str, dict[str, float]],
) -> float:
    """Return the joint probability of the words and their best tag sequence.

    The tables are start[tag], transition[tag][next tag] and
    emission[tag][word]. There is at least one word, and no end state.
    """
    model = HiddenMarkovModel(start, transition, emission)
    return max(trellis(words, model)[-1].values())


def generate_sentence_cases(random: Random) -> Iterator[tuple[object, ...]]:
    for length in [1, 2, 3, 4, 6] * 20:
        yield (
            random.choices(["fish", "swim"], k=length),
            *sample_hmm(random),
        )


score_the_best = Exercise(
    best_tagging_chance,
    generate_sentence_cases,
    hint="Keep one dictionary from tag to best probability, and build a new "
    "one from it for each word.",
)
