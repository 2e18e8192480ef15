"""Figures and practice for positional-embeddings.md."""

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
    PANEL_WIDTH,
    Drill,
    Exercise,
    Figure,
    Problem,
    arrow,
    grid,
    label,
    plot,
    sketch,
)
from snippets.neural.backpropagation import Tensor
from snippets.neural.positional_embeddings import (
    LearnedPositions,
    sinusoidal_positions,
)


def draw_frequencies() -> Figure:
    table = sinusoidal_positions(61, 8)
    positions = [0, 1, 2, 3, 20, 60]
    figure, axes = sketch(8.6, 4.7)
    angles = np.linspace(0, 2 * np.pi, 37)
    label(axes, (0, 0.35), "position", color=MUTED, ha="left")
    for column, position in enumerate(positions):
        label(axes, (2.2 + 1.15 * column, 0.35), position, weight="bold")
    for pair, color in enumerate([BLUE, ORANGE, GREEN]):
        y = 1.3 + 1.3 * pair
        frequency = np.arcsin(table[1, 2 * pair])
        label(axes, (0, y), f"ω = {frequency:.2g}", color=color, ha="left")
        for column, position in enumerate(positions):
            x = 2.2 + 1.15 * column
            sine, cosine = 0.48 * table[position, 2 * pair : 2 * pair + 2]
            circle = x + 0.48 * np.sin(angles), y + 0.48 * np.cos(angles)
            axes.plot(*circle, color=FAINT, lw=1.4)
            arrow(axes, (x, y), (x + sine, y - cosine), color)
    return figure


def generate_entry_problem(random: Random) -> Problem | None:
    width = random.choice([4, 8])
    column = random.randrange(width)
    pair, is_cosine = divmod(column, 2)
    divisor = round(10000 ** (2 * pair / width))
    position = random.choice([0.5, 1, 1.2, 2, 2.5, 3, 4]) * divisor
    if position % 1:
        return None
    t, angle = int(position), position / divisor
    row = sinusoidal_positions(t + 1, width)[t].tolist()
    sinusoid, name = (math.cos, "cos") if is_cosine else (math.sin, "sin")
    by_column = sinusoid(t / 10000 ** (2 * column / width))
    return Problem(
        f"A sinusoidal positional encoding has dimension {width} and base "
        "10000, with sines in its even columns. What is in column "
        f"{column} at position {t}? Count both from 0.",
        row[column],
        f"Column {column} is the {'cosine' if is_cosine else 'sine'} of pair "
        f"$i = {pair}$. Divide the position by "
        f"${{10000^{{{2 * pair}/{width}}} = {divisor}}}$ to get the angle, "
        f"in radians:\n\n$$\\{name} {angle:g} = {row[column]:#.3g}$$",
        [
            (row[column ^ 1], "Even columns hold sines; odd ones, cosines."),
            (sinusoid(math.radians(angle)), "The angle is in radians."),
            (by_column, "$i$ counts pairs of columns, not columns."),
        ],
    )


one_entry = Drill(generate_entry_problem)


def position_vector(position: int, width: int) -> list[float]:
    """Return the sinusoidal encoding of one position, counted from 0.

    Entries 2i and 2i + 1 are the sine and cosine of the same angle,
    position / 10000 ** (2i / width), where `width` is the dimension.
    If it is odd, the last entry is a sine.
    """
    row = sinusoidal_positions(position + 1, width)[position]
    return [float(entry) for entry in row]


def generate_position_cases(random: Random) -> Iterator[tuple[object, ...]]:
    yield 0, 2
    yield 1, 1
    for _ in range(60):
        yield random.randrange(100), random.randint(2, 9)


write_it = Exercise(
    position_vector,
    generate_position_cases,
    hint="Column `c` belongs to pair `c // 2`. Find the angle from the pair, "
    "and choose sine or cosine from `c % 2`.",
)


def draw_dot_products() -> Figure:
    table = sinusoidal_positions(70, 512)
    figure, axes = plot(height=2.7)
    for position, color in [(20, BLUE), (50, ORANGE)]:
        axes.plot(table @ table[position], color=color)
        label(axes, (position, 268), f"with position {position}", color=color)
    axes.set(xlabel="position", ylabel="dot product", ylim=(110, 280))
    return figure


def draw_learned_weights() -> list[Figure]:
    ids = np.random.default_rng(0).integers(8, size=(200, 5))
    X = np.eye(8)[ids]
    panels = []
    for title, steps in [("Before training", 0), ("After training", 200)]:
        model = LearnedPositions(5, 8).fit(X[:100], X[:100, ::-1], steps)
        weights = model.weights(Tensor(X[100:])).value.mean(axis=0)
        figure, axes = sketch(6.6, 6.5, PANEL_WIDTH)
        label(axes, (3.5, 0.3), title, weight="bold")
        cells = [[f"{w:.2f}" for w in row] for row in weights]
        fills = {
            (i, j): (BLUE, 0.6 * weights[i, j]) for i, j in np.ndindex(5, 5)
        }
        grid(axes, cells, (1, 1.3), range(5), range(5), fills)
        panels.append(figure)
    return panels
