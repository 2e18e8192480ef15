"""Figures and practice for cosine-similarity.md."""

import math
from collections.abc import Iterator
from random import Random

import numpy as np

from notesite.kit import (
    BLUE,
    FAINT,
    GREEN,
    MUTED,
    ORANGE,
    Drill,
    Exercise,
    Figure,
    Problem,
    arrow,
    label,
    plot,
)
from snippets.nlp.cosine_similarity import cosine_similarity, unit_vector

VECTORS = {"note": (4, 3), "essay": (12, 5), "advert": (0, 4)}
COLORS = {"note": BLUE, "essay": GREEN, "advert": ORANGE}


def draw_document_vectors() -> Figure:
    figure, axes = plot(height=3)
    for name, (x, y) in VECTORS.items():
        arrow(axes, (0, 0), (x, y), COLORS[name])
        label(axes, (x, y + 0.5), name, color=COLORS[name], weight="bold")
    note = VECTORS["note"]
    for name, radius, y_offset in (("essay", 3.3, 0.6), ("advert", 1.4, 0.6)):
        other, color = VECTORS[name], COLORS[name]
        axes.plot(*zip(note, other), ":", color=MUTED, linewidth=1.4)
        mid_x, mid_y = np.mean([note, other], axis=0)
        distance = f"{math.dist(note, other):.1f} apart"
        label(axes, (mid_x, mid_y + y_offset), distance, color=MUTED, size=10)
        ends = (math.atan2(y, x) for x, y in (note, other))
        angles = np.linspace(next(ends), next(ends), 13)
        arc = np.array([np.cos(angles), np.sin(angles)])
        axes.plot(*radius * arc, color=color, linewidth=1.4)
        degrees = math.degrees(math.acos(cosine_similarity(note, other)))
        x, y = (radius + 0.7) * arc[:, 6]
        label(axes, (x, y), f"{degrees:.0f}°", color=color)
    axes.set(xlim=(-1.2, 13), ylim=(0, 6), aspect="equal")
    axes.set(xlabel="count of “cat”", ylabel="count of “dog”")
    axes.set(xticks=[0, 4, 8, 12], yticks=[0, 2, 4, 6])
    return figure


def draw_unit_vectors() -> Figure:
    figure, axes = plot(height=3.1)
    angles = np.linspace(0, np.pi / 2, 40)
    axes.plot(np.cos(angles), np.sin(angles), color=FAINT)
    unit_vectors = {
        name: unit_vector(vector) for name, vector in VECTORS.items()
    }
    for name, (x, y) in unit_vectors.items():
        arrow(axes, (0, 0), (x, y), COLORS[name])
        at = (x + 0.03, y + 0.07)
        label(axes, at, name, color=COLORS[name], ha="left", weight="bold")
    for name, shift in (("essay", (0.09, 0.05)), ("advert", (-0.24, -0.1))):
        ends = unit_vectors["note"], unit_vectors[name]
        axes.plot(*zip(*ends), ":", color=MUTED, linewidth=1.6)
        x, y = np.mean(ends, axis=0) + shift
        distance = f"{math.dist(*ends):.2f} apart"
        label(axes, (x, y), distance, color=MUTED, ha="left", size=10)
    axes.set(xlim=(-0.1, 1.45), ylim=(0, 1.15), aspect="equal")
    axes.set(xlabel="cat", ylabel="dog", xticks=[0, 1], yticks=[0, 1])
    return figure


def generate_cosine_problem(random: Random) -> Problem | None:
    u, v = (tuple(random.choices(range(5), k=3)) for _ in "uv")
    dot, uu, vv = (int(np.dot(a, b)) for a, b in ((u, v), (u, u), (v, v)))
    if not dot or u == v or math.isqrt(uu) ** 2 != uu:
        return None
    answer = cosine_similarity(u, v)
    if answer > 0.97:  # a guess of 1 should not pass
        return None
    products = " + ".join(str(a * b) for a, b in zip(u, v))
    return Problem(
        f"What is the cosine similarity of ${u}$ and ${v}$?",
        answer,
        f"The dot product is ${products} = {dot}$. The sums of squares are "
        f"{uu} and {vv}.\n\n$$\\frac{{{dot}}}{{\\sqrt{{{uu}}} "
        f"\\sqrt{{{vv}}}}} \\approx {answer:.3f}$$",
        [
            (dot, "That is the dot product. Divide by both norms."),
            (dot / (uu * vv), "A norm is the *root* of the sum of squares."),
            (dot / (sum(u) * sum(v)), "An L2 norm is not a plain sum."),
            (dot / (uu**0.5 + vv**0.5), "Multiply the norms; do not add."),
            (1 - answer, "That is the cosine distance: 1 minus the answer."),
        ],
    )


one_cosine = Drill(generate_cosine_problem)


def cosine_between(u: list[int], v: list[int]) -> float:
    """Return the cosine similarity of two nonzero vectors.

    They have the same dimension.
    """
    return cosine_similarity(u, v)


def generate_cosine_cases(
    random: Random,
) -> Iterator[tuple[list[int], list[int]]]:
    yield from [([1], [1]), ([2], [-3]), ([1, 0], [0, 1]), ([1, 2], [2, 4])]
    for _ in range(100):
        size = random.randint(2, 5)
        u, v = (random.choices(range(-3, 6), k=size) for _ in "uv")
        # Skip orthogonal vectors, where rounding error dominates.
        if np.dot(u, v):
            yield u, v


write_it = Exercise(
    cosine_between,
    generate_cosine_cases,
    hint="Write the dot product first. A vector's norm is the square root "
    "of its dot product with itself.",
)
