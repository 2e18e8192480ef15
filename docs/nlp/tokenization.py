"""Figures and practice for tokenization.md."""

import unicodedata
from collections.abc import Iterator, Sequence
from random import Random

from notesite.kit import (
    BLUE,
    GREEN,
    MUTED,
    ORANGE,
    Axes,
    Drill,
    Exercise,
    Figure,
    Problem,
    arrow,
    box,
    label,
    sketch,
)
from snippets.nlp.tokenization import (
    replace_unknown,
    select_vocabulary,
    split_suffix,
    split_words,
    tokenize,
)


def draw_characters(axes: Axes, y: float, text: str, before: str) -> None:
    for i, (new, old) in enumerate(zip(text, before, strict=True)):
        if new != old:
            box(axes, (i + 0.7, y), "", ORANGE, (0.92, 1.3))
        shown, color = ("·", MUTED) if new == " " else (new, None)
        label(axes, (i + 0.7, y), shown, color=color, fontsize=15)


def draw_tokenizer_steps() -> Figure:
    raw = "Go, GO, Zoë!"
    normal = raw.casefold()
    spaced = "".join(c if c.isalnum() else " " for c in normal)
    figure, axes = sketch(19, 8, width=4.8)
    draw_characters(axes, 0.9, raw, raw)
    draw_characters(axes, 2.9, normal, raw)
    draw_characters(axes, 4.9, spaced, normal)
    end = 0
    for token in split_words(raw):
        start = spaced.index(token, end)
        end = start + len(token)
        middle = start + len(token) / 2 + 0.2
        box(axes, (middle, 6.9), token, BLUE, (len(token), 1.4), fontsize=15)
    for row, step in enumerate(["normalize", "replace", "split"]):
        y = 2 * row + 0.9
        arrow(axes, (13.6, y + 0.2), (13.6, y + 1.8), MUTED, bend=-0.5)
        label(axes, (14.4, y + 1), step, ha="left", color=MUTED, fontsize=12)
    return figure


def draw_normalization_forms() -> Figure:
    figure, axes = sketch(10, 3.9, width=4.6)
    for y, form, name, word in (
        (0.7, "NFC", "composed", unicodedata.normalize("NFC", "café")),
        (2.7, "NFD", "decomposed", unicodedata.normalize("NFD", "café")),
    ):
        label(axes, (0.1, y - 0.2), form, ha="left", weight="bold")
        label(axes, (0.1, y + 0.25), name, ha="left", color=MUTED)
        for i, character in enumerate(word):
            x, color = 3.3 + 1.45 * i, ORANGE if i > 2 else MUTED
            shown = "´" if unicodedata.combining(character) else character
            box(axes, (x, y), shown, color, (1.2, 1), fontsize=17)
            code = f"{ord(character):04x}"
            label(axes, (x, y + 0.8), code, color=color, family="monospace")
    return figure


def draw_token_row(
    axes: Axes, y: float, tokens: Sequence[str], color: str
) -> None:
    x = 0.1
    unit = 19.8 / sum(len(token) + 0.6 for token in tokens)
    for token in tokens:
        width = unit * (len(token) + 0.6)
        at, size = (x + width / 2, y), (width - 0.2, 1.3)
        box(axes, at, token, color, size, fontsize=13)
        x += width


def draw_token_granularities() -> Figure:
    text = "cats kept jumping"
    words = tokenize(text)
    subwords = [piece for word in words for piece in split_suffix(word)]
    figure, axes = sketch(20, 8.6, width=4.7)
    for row, (name, tokens, note, color) in enumerate(
        [
            ("words", words, "unbounded vocabulary", BLUE),
            ("subwords", subwords, "subwords are reused", GREEN),
            ("characters", text.replace(" ", "·"), "long sequences", ORANGE),
        ]
    ):
        y = 2.9 * row + 0.5
        title = f"{len(tokens)} {name}"
        label(axes, (0.2, y), title, ha="left", color=color, weight="bold")
        label(axes, (19.8, y), note, ha="right", color=MUTED)
        draw_token_row(axes, y + 1.25, tokens, color)
    return figure


def generate_type_count_problem(random: Random) -> Problem | None:
    nouns, verbs = (
        ["cats", "dogs", "owls", "mice", "bats"],
        ["see", "chase", "fear", "eat"],
    )
    text = " ".join(
        " ".join(map(random.choice, (nouns, verbs, nouns))).capitalize()
        + random.choice(".!?")
        for _ in range(random.randint(3, 5))
    )
    tokens = tokenize(text)
    types = sorted(set(tokens))
    known = sorted(select_vocabulary(tokens))
    if len(types) - len(known) < 2 or not known:
        return None
    return Problem(
        f"*{text}*\n\nFold the case and drop the punctuation. Then replace "
        "each word that occurs only once by `<unk>`. How many word types are "
        "left, counting `<unk>`?",
        len(known) + 1,
        f"The {len(tokens)} tokens become "
        f"`{' '.join(replace_unknown(tokens, known))}`. The types are "
        f"{', '.join(f'`{word}`' for word in known)} and `<unk>`.",
        [
            (len(known), "`<unk>` is a type too."),
            (len(types), "All the rare words become one type."),
            (len(tokens), "Those are the tokens. Count each word once."),
        ],
    )


count_types = Drill(generate_type_count_problem)


def hide_rare_words(
    training: list[str], text: list[str], min_count: int
) -> list[str]:
    """Return `text` with "<unk>" for each word that is out of vocabulary.

    The vocabulary is the words that occur at least min_count times in
    `training`.
    """
    return replace_unknown(text, select_vocabulary(training, min_count))


def generate_token_cases(
    random: Random,
) -> Iterator[tuple[list[str], list[str], int]]:
    yield from [([], [], 1), (["a"], ["a"], 1), (["a"], ["b", "b"], 2)]
    for _ in range(100):
        training, text = (random.choices("abcde", k=n) for n in (7, 4))
        yield training, text, random.randint(1, 3)


write_it = Exercise(
    hide_rare_words,
    generate_token_cases,
    hint="Which of the two lists should you count? The other must not "
    "affect the vocabulary.",
)
