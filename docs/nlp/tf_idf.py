"""Figures and practice for tf-idf.md."""

import math
from collections.abc import Iterator
from random import Random

import numpy as np

from notesite.kit import (
    BLUE,
    ORANGE,
    Drill,
    Exercise,
    Figure,
    Problem,
    heat,
    label,
    plot,
    sketch,
)
from snippets.nlp.bag_of_words import BagOfWords
from snippets.nlp.tf_idf import TfIdf, smoothed_idf, textbook_idf

TEXTS = [
    "the cat chased the mouse",
    "the dog chased the cat",
    "the mouse ate the cheese",
    "the cat ate the cat food",
]


def draw_tf_idf_matrix() -> Figure:
    documents = [text.split() for text in TEXTS]
    vectorizer = TfIdf(normalize=False)
    weights = vectorizer.fit_transform(documents).toarray()
    counts = BagOfWords().fit_transform(documents).toarray()
    figure, axes = sketch(8.7, 13.1)
    figure.set_size_inches(5.4, 4.6)  # wide cells, to hold whole words
    numbers, words = range(1, len(TEXTS) + 1), list(vectorizer.vocabulary)
    heat(axes, counts, ".0f", at=(0.6, 1.6), rows=numbers, columns=words)
    heat(axes, [vectorizer.idf], at=(0.6, 6.8))
    heat(axes, weights, at=(0.6, 9), rows=numbers)
    for y, title in [(0.4, "counts"), (6.35, "× IDF"), (8.55, "= weights")]:
        label(axes, (0.6, y), title, ha="left", weight="bold")
    return figure


def draw_idf_curves() -> Figure:
    total = 1000
    df = np.geomspace(1, total, 40).clip(1, total)
    figure, axes = plot(height=3)
    axes.plot(df, textbook_idf(df, total, math.e), color=BLUE)
    axes.plot(df, smoothed_idf(df, total), color=ORANGE)
    label(axes, (14, 3.7), "ln(N / df)", color=BLUE, ha="right")
    label(axes, (22, 5.5), "scikit-learn", color=ORANGE, ha="left")
    axes.set(xscale="log", xlim=(1, total), ylim=(0, 7.5), ylabel="IDF")
    axes.set_xticks([1, 10, 100, total], ["1", "10", "100", "all 1,000"])
    axes.set(xlabel="document frequency, df", yticks=[0, 1, 3, 5, 7])
    axes.minorticks_off()
    axes.grid(axis="y")
    return figure


def generate_idf_problem(random: Random) -> Problem:
    total = random.choice([20, 40, 100, 200, 1000])
    df, bases = random.choice([2, 4, 5, 10]), {"10": 10, "2": 2, "e": math.e}
    name, occurrences = random.choice(list(bases)), df + random.randint(2, 9)
    answer = float(textbook_idf(df, total, bases[name]))
    return Problem(
        f"In a corpus of {total:,} documents, `comet` occurs {occurrences} "
        f"times, spread over {df} documents. What is its IDF, "
        f"$\\log(N/\\text{{df}})$, in base ${name}$?",
        answer,
        f"Only the number of documents matters, so df is {df}.\n\n"
        f"$$\\log_{{{name}}} \\frac{{{total}}}{{{df}}} = \\log_{{{name}}} "
        f"{total // df} \\approx {answer:.3f}$$",
        [
            *(
                (float(textbook_idf(df, total, base)), f"That is base ${n}$.")
                for n, base in bases.items()
            ),
            (
                float(textbook_idf(occurrences, total, bases[name])),
                "df counts documents, not occurrences.",
            ),
            (total / df, "Now take the logarithm."),
            (-answer, "The ratio is inverted: $N$ is the numerator."),
        ],
    )


one_idf = Drill(generate_idf_problem)


def word_weight(
    word: str, document: list[str], collection: list[list[str]]
) -> float:
    """Return the word's count in `document` times log10(N / df).

    N and df come from `collection` alone, a list of documents. Return 0
    if none of them contains the word.
    """
    df = sum(word in each for each in collection)
    if df == 0:
        return 0.0
    return document.count(word) * float(textbook_idf(df, len(collection)))


def generate_weight_problem(random: Random) -> Problem | None:
    words = ["rain", "sun", "wind", "snow"]
    documents = [
        random.choices(words, k=random.randint(3, 5))
        for _ in range(random.randint(3, 5))
    ]
    word, total = random.choice(documents[0]), len(documents)
    tf, df = documents[0].count(word), sum(word in each for each in documents)
    if df == total or tf == 1:
        return None
    answer = word_weight(word, documents[0], documents)
    occurrences = sum(each.count(word) for each in documents)
    return Problem(
        f"What is the TF-IDF weight of `{word}` in document 1? Use the raw "
        "count times $\\log_{10}(N/\\text{df})$, with no normalization.\n\n"
        + "\n".join(f"1. {' '.join(each)}" for each in documents),
        answer,
        f"It occurs {tf} times there, and is in {df} of the {total} "
        f"documents.\n\n$${tf} \\times \\log_{{10}} \\frac{{{total}}}{{{df}}}"
        f" \\approx {answer:.3f}$$",
        [
            (answer * math.log(10), "That is the natural log. Use base 10."),
            (answer * math.log2(10), "That is base 2. Use base 10."),
            (answer / tf, "That is the IDF. Multiply it by the count."),
            (answer / len(documents[0]), "Use the raw count as tf."),
            (
                tf * math.log10(total / occurrences),
                "df counts documents, not occurrences.",
            ),
        ],
    )


one_weight = Drill(generate_weight_problem)


def generate_weight_cases(
    random: Random,
) -> Iterator[tuple[str, list[str], list[list[str]]]]:
    yield "a", ["a"], [["a"]]
    yield "a", ["a"], [["a"], []]
    yield "a", [], [["a"], ["b"]]
    yield "z", ["z"], [["a"]]
    for _ in range(100):
        collection = [
            random.choices("abcd", k=random.randint(1, 4))
            for _ in range(random.randint(2, 5))
        ]
        yield random.choice("abcd"), random.choice(collection), collection


write_it = Exercise(
    word_weight,
    generate_weight_cases,
    hint="A document adds 1 to df however often it contains the word. "
    "Handle a df of 0 before you divide.",
)
