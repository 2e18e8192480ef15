"""Figures and practice for byte-pair-encoding.md."""

from collections.abc import Iterator
from itertools import pairwise
from random import Random
from typing import Any

from notesite.kit import (
    BLUE,
    GREEN,
    INK,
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
from snippets.nlp.byte_pair_encoding import (
    BytePairTokenizer,
    apply_merges,
    count_pairs,
    learn_merges,
    merge_pair,
)

CORPUS = {"low_": 5, "lowest_": 2, "newer_": 6, "wider_": 3, "new_": 2}


def draw_training_step(merge_count: int) -> tuple[Figure, str]:
    merges = learn_merges(CORPUS, merge_count)
    words = [apply_merges(word, merges) for word in CORPUS]
    newest = "".join(merges[-1]) if merges else None
    ranked = count_pairs(words, CORPUS.values()).most_common(5)
    figure, axes = sketch(14.4, 7, width=4.9)
    label(axes, (0.1, 0.4), "words", ha="left", weight="bold")
    label(axes, (14.3, 0.4), "most frequent pairs", ha="right", weight="bold")
    for row, (symbols, count) in enumerate(zip(words, CORPUS.values())):
        x, y = 1.3, 1.2 * row + 1.5
        label(axes, (0.1, y), f"{count} ×", ha="left", color=MUTED)
        for symbol in symbols:
            size = len(symbol)
            color = BLUE if size > 1 else MUTED
            color = GREEN if symbol == newest else color
            at = (x + size / 2, y)
            box(axes, at, symbol, color, (size - 0.14, 0.85), fontsize=13)
            x += size
        x = 1.3
        for pair in pairwise(symbols):
            if pair == ranked[0][0]:
                ends = [x + 0.15, x + len("".join(pair)) - 0.15]
                axes.plot(ends, [y + 0.53] * 2, color=ORANGE, linewidth=3)
            x += len(pair[0])
    for row, (pair, count) in enumerate(ranked):
        y, color = 1.2 * row + 1.5, MUTED if row else ORANGE
        label(axes, (11.4, y), " + ".join(pair), ha="right", fontsize=12)
        axes.barh(y, count / 4.5, 0.5, left=11.7, color=color, alpha=0.7)
        label(axes, (12.05 + count / 4.5, y), count, color=color)
    tokens = sum(len(w) * count for w, count in zip(words, CORPUS.values()))
    types = len(set("".join(CORPUS))) + merge_count
    (left, right), count = ranked[0]
    return figure, (
        f"The text is {tokens} tokens long, with a vocabulary of {types}. "
        f"Next: {left} + {right}, seen {count} times."
    )


merging = Explorer(draw_training_step, "Merges", range(9), 1)


def draw_encoding_steps() -> Figure:
    word, merges = "lower_", learn_merges(CORPUS, 8)
    figure, axes = sketch(13, 6.3, width=4.7)
    previous: list[str] = []
    y = 0.7
    for merge_count in range(len(merges) + 1):
        symbols = apply_merges(word, merges[:merge_count])
        if symbols == previous:
            continue
        x, pair = 4.0, merges[merge_count - 1]
        step = (
            f"merge {merge_count}:  {' + '.join(pair)}"
            if merge_count
            else "characters"
        )
        label(
            axes,
            (0.1, y),
            step,
            ha="left",
            color=INK if merge_count else MUTED,
        )
        for symbol in symbols:
            width = 1.45 * len(symbol)
            color = BLUE if len(symbol) > 1 else MUTED
            color = GREEN if merge_count and symbol not in previous else color
            at = (x + width / 2, y)
            box(axes, at, symbol, color, (width - 0.14, 0.95), fontsize=13)
            x += width
        previous, y = symbols, y + 1.22
    return figure


def draw_pair_updates() -> Figure:
    before = list("newer_")
    after = merge_pair(before, ("e", "r"))
    unchanged = set(pairwise(before)) & set(pairwise(after))
    figure, axes = sketch(12.2, 5.6, width=4.6)
    for y, symbols in ((0.6, before), (3.7, after)):
        x = 0.1
        for symbol in symbols:
            width = 2 * len(symbol)
            color = GREEN if len(symbol) > 1 else MUTED
            at = (x + width / 2, y)
            box(axes, at, symbol, color, (width - 0.14, 0.95), fontsize=14)
            x += width
        x = 0.1
        for pair in pairwise(symbols):
            x += 2 * len(pair[0])
            color = MUTED if pair in unchanged else ORANGE
            color = GREEN if pair == ("e", "r") else color
            ticks = [x - 0.7, x - 0.7, x + 0.7, x + 0.7]
            heights = [y + 0.62, y + 0.85, y + 0.85, y + 0.62]
            axes.plot(ticks, heights, color=color, linewidth=1.5)
            text = " + ".join(pair)
            label(axes, (x, y + 1.35), text, color=color, fontsize=12)
    arrow(axes, (8.1, 2.35), (8.1, 3.15), GREEN)
    return figure


def draw_byte_encoding() -> Figure:
    text = "año 5€"
    tokenizer = BytePairTokenizer.train("año tras año", 3)
    ids = tokenizer.encode(text)
    figure, axes = sketch(11.6, 3.9, width=4.7)
    rows: list[tuple[str, str, list[tuple[object, int]]]] = [
        ("characters", MUTED, [(c, len(c.encode())) for c in text]),
        ("bytes", ORANGE, [(byte, 1) for byte in text.encode()]),
        ("token ids", BLUE, [(i, len(tokenizer.vocabulary[i])) for i in ids]),
    ]
    for row, (name, color, cells) in enumerate(rows):
        x, y = 2.5, 1.25 * row + 0.7
        label(axes, (0.1, y), name, ha="left", color=color)
        for shown, width in cells:
            box(axes, (x + width / 2, y), shown, color, (width - 0.1, 0.95))
            x += width
    return figure


def generate_merge_problem(random: Random) -> Problem | None:
    pool = "hat that chat hatch cat catch at math match mat ham tact"
    chosen = random.sample(pool.split(), 4)
    corpus = {word: random.randint(1, 7) for word in chosen}
    merges = learn_merges(corpus, random.randint(1, 2))
    words = [apply_merges(word, merges) for word in corpus]
    ranked = count_pairs(words, corpus.values()).most_common()
    if len(ranked) < 3 or ranked[0][1] == ranked[1][1]:
        return None
    rows = [
        f"| {' · '.join(f'`{symbol}`' for symbol in word)} | {count} |"
        for word, count in zip(words, corpus.values())
    ]
    sums = []
    for pair, total in ranked:
        terms = [
            str(count)
            for word, count in zip(words, corpus.values())
            for _ in range(count_pairs([word], [1])[pair])
        ]
        working = f"{' + '.join(terms)} = " * (len(terms) > 1)
        sums.append(f"- `{' + '.join(pair)}`: {working}{total}")
    unweighted = count_pairs(words, [1] * len(words))
    [(unweighted_pair, most)] = unweighted.most_common(1)
    mistakes = []
    if most > unweighted[ranked[0][0]]:
        feedback = "Count a pair as often as its word occurs, not once a word."
        mistakes.append((" + ".join(unweighted_pair), feedback))
    return Problem(
        "A tokenizer is being trained by byte pair encoding. Dots separate "
        "the symbols so far. Which pair is merged next?\n\n"
        "| Word | Count |\n|---|---|\n" + "\n".join(rows),
        " + ".join(ranked[0][0]),
        "For each pair, add the counts of the words that contain it.\n\n"
        + "\n".join(sums)
        + f"\n\nThe largest wins, making `{''.join(ranked[0][0])}`.",
        mistakes,
        sorted(" + ".join(pair) for pair, _ in ranked),
    )


next_merge = Drill(generate_merge_problem)


def generate_encoding_problem(random: Random) -> Problem | None:
    pool = ["that", "chat", "hatch", "catch", "match", "math", "tact", "ham"]
    word, *others = random.sample(pool, 5)
    merges = learn_merges({each: random.randint(1, 7) for each in others}, 4)
    stages = [" · ".join(apply_merges(word, merges[:n])) for n in range(5)]
    backwards = " · ".join(apply_merges(word, merges[::-1]))
    choices = sorted({*stages, backwards, word})
    if len(set(stages)) < 3 or backwards == stages[-1]:
        return None
    named = [f"`{' + '.join(pair)}`" for pair in merges]
    return Problem(
        f"Byte pair encoding learned the merges {', '.join(named)}, in that "
        f"order. Into which tokens does it split `{word}`?",
        stages[-1],
        "Start from the characters, and apply each merge in turn.\n\n"
        + "\n".join(f"1. {m}: {s}" for m, s in zip(named, stages[1:])),
        [(backwards, "Apply all the merges, earliest first.")],
        choices,
    )


cut_a_word = Drill(generate_encoding_problem)


def one_bpe_step(words: list[list[str]], counts: list[int]) -> list[list[str]]:
    """Return the words with the most frequent symbol pair merged.

    words[i] occurs counts[i] times. Count every adjacent pair, and
    merge from left to right. Break ties as you like. With no pair to
    merge, return the words as they are.
    """
    for best, _ in count_pairs(words, counts).most_common(1):
        return [merge_pair(word, best) for word in words]
    return words


def is_valid_merge(arguments: Any, answer: Any, expected: Any) -> bool:
    words, counts = arguments
    pairs = count_pairs(words, counts)
    return answer == expected or any(
        answer == [merge_pair(word, pair) for word in words]
        for pair in pairs
        if pairs[pair] == max(pairs.values())
    )


def generate_corpus_cases(
    random: Random,
) -> Iterator[tuple[list[list[str]], list[int]]]:
    yield from [([], []), ([["a"]], [1]), ([["a", "a", "a"]], [1])]
    yield [["a", "b"], ["c", "d"], ["a", "b", "e"]], [1, 5, 1]
    for _ in range(150):
        words = [
            random.choices(["a", "b", "c", "ab"], k=random.randint(1, 5))
            for _ in range(random.randint(1, 4))
        ]
        yield words, [random.randint(1, 5) for _ in words]


write_it = Exercise(
    one_bpe_step,
    generate_corpus_cases,
    is_valid_merge,
    hint="Add `counts[i]`, not 1, for each pair in `words[i]`. After merging "
    "a pair, step past both of its symbols.",
)
