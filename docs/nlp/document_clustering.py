"""Figures and practice for document-clustering.md."""

from random import Random

import numpy as np
from matplotlib.colors import to_rgba
from matplotlib.patches import Rectangle
from numpy.typing import NDArray

from notesite.kit import (
    BLUE,
    FAINT,
    GREEN,
    INK,
    MUTED,
    ORANGE,
    PANEL_WIDTH,
    PURPLE,
    Drill,
    Figure,
    Problem,
    label,
    sketch,
)
from snippets.nlp.cosine_similarity import cosine_similarity, unit_vector
from snippets.nlp.document_clustering import Topics, find_topics
from snippets.nlp.tf_idf import TfIdf
from snippets.nlp.tokenization import tokenize

TEXTS = [
    "The striker scored the goal.",
    "Bake the bread in the oven.",
    "The bank raised the rates.",
    "Flour makes the bread.",
    "A late goal won the match.",
    "The bank refused a loan.",
    "Loan rates hit the roof.",
    "The striker missed the match.",
    "Sift the flour, heat the oven, bake.",
]
COLORS = [GREEN, ORANGE, PURPLE]


def cluster_headlines() -> tuple[NDArray[np.float64], dict[str, int], Topics]:
    vectorizer = TfIdf(min_documents=2)
    X = vectorizer.fit_transform(map(tokenize, TEXTS)).toarray()
    return X, vectorizer.vocabulary, find_topics(X, vectorizer.vocabulary, 3)


def draw_similarity_matrices() -> list[Figure]:
    rows, _, topics = cluster_headlines()
    size, panels = len(rows), []
    for title, order in [
        ("Original order", np.arange(size)),
        ("Sorted by cluster", np.argsort(topics.labels, kind="stable")),
    ]:
        figure, axes = sketch(size + 1.4, size + 2, PANEL_WIDTH)
        label(axes, (1, 0.45), title, ha="left", weight="bold")
        axes.add_patch(Rectangle((1, 1.8), size, size, fc="none", ec=FAINT))
        for i, first in enumerate(order):
            label(axes, (0.55, i + 2.3), first, color=MUTED)
            label(axes, (i + 1.5, 1.35), first, color=MUTED)
            for j, second in enumerate(order):
                if cosine := cosine_similarity(rows[first], rows[second]):
                    shade, at = to_rgba(BLUE, cosine), (j + 1.04, i + 1.84)
                    axes.add_patch(Rectangle(at, 0.92, 0.92, fc=shade))
        panels.append(figure)
    start = 0
    for count, color in zip(np.bincount(topics.labels).tolist(), COLORS):
        at = (start + 1, start + 1.8)
        axes.add_patch(Rectangle(at, count, count, fc="none", ec=color, lw=2))
        start += count
    return panels


def draw_centroids() -> Figure:
    rows, vocabulary, topics = cluster_headlines()
    figure = Figure(figsize=(5.4, 2.1))
    for cluster, axes in enumerate(figure.subplots(1, len(COLORS))):
        centroid = rows[topics.labels == cluster].mean(axis=0)
        words = topics.words[cluster]
        weights = [centroid[vocabulary[word]] for word in words]
        bars = axes.barh(words, weights, 0.65, color=COLORS[cluster])
        axes.bar_label(bars, fmt="%.2f", padding=3, fontsize=10)
        axes.set(xlim=(0, 0.75), xticks=[], title=f"Cluster {cluster}")
        axes.tick_params(length=0, labelcolor=INK, labelsize=11)
        axes.spines["bottom"].set_visible(False)
        axes.invert_yaxis()
    return figure


def generate_centroid_problem(random: Random) -> Problem | None:
    # Each vector has an integer norm.
    vectors = [
        (3, 4, 0),
        (1, 2, 2),
        (2, 3, 6),
        (0, 0, 2),
        (4, 4, 2),
        (6, 8, 0),
    ]
    rows = [random.sample(row, 3) for row in random.sample(vectors, 2)]
    column = random.randrange(3)
    first, second = (unit_vector(row)[column] for row in rows)
    if not (first and second) or np.isclose(first, second):
        return None
    words = ["goal", "match", "loan"]
    answer = float(first + second) / 2
    norms = [round(float(np.linalg.norm(row))) for row in rows]
    parts = [rf"\frac{{{r[column]}}}{{{n}}}" for r, n in zip(rows, norms)]
    mean = np.mean(rows, axis=0)
    return Problem(
        f"| Document | {' | '.join(words)} |\n|---|---|---|---|\n"
        + "".join(
            f"| {name} | {a} | {b} | {c} |\n"
            for name, (a, b, c) in zip("AB", rows)
        )
        + "\nL2-normalize these document vectors, and put both in one "
        f"cluster. What is the weight of `{words[column]}` in its centroid?",
        answer,
        f"The vectors have norms {norms[0]} and {norms[1]}. Divide by "
        "those, then take the mean:\n\n"
        rf"$$\frac12 \left({' + '.join(parts)}\right) \approx {answer:.3f}$$",
        [
            (float(mean[column]), "Normalize each vector first."),
            (float(unit_vector(mean)[column]), "Normalize, then average."),
            (2 * answer, "That is the sum. A centroid is the mean."),
        ],
    )


one_centroid = Drill(generate_centroid_problem)
