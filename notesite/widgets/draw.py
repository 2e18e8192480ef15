"""Matplotlib drawing helpers shared by the pages' figures."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.colors import to_rgba
from matplotlib.figure import Figure
from matplotlib.patches import FancyArrowPatch, FancyBboxPatch, Rectangle
from numpy.typing import ArrayLike

from notesite.widgets.style import BLUE, FAINT, FULL_WIDTH, INK, MUTED, ORANGE

type Point = tuple[float, float]
TINT = 0.18


def plot(
    width: float = FULL_WIDTH, height: float = 3.2
) -> tuple[Figure, Axes]:
    """Create a figure with one Axes. `width` and `height` are in inches."""
    figure = Figure(figsize=(width, height))
    return figure, figure.add_subplot()


def sketch(
    columns: float, rows: float, width: float = FULL_WIDTH
) -> tuple[Figure, Axes]:
    """Create a diagram in square units, with the origin at the top left."""
    figure = Figure(figsize=(width, width * rows / columns))
    figure.set_layout_engine("none")
    axes = figure.add_axes((0, 0, 1, 1), xlim=(0, columns), ylim=(rows, 0))
    axes.set_axis_off()
    return figure, axes


def label(axes: Axes, at: Point, text: object, **options: Any) -> None:
    """Draw `text` at the point `at`, centred unless `ha` or `va` is given."""
    default_alignment: dict[str, Any] = {
        "ha": "center",
        "va": "center_baseline",
    }
    axes.text(*at, str(text), **default_alignment | options)


def box(
    axes: Axes,
    at: Point,
    text: object = "",
    color: str = MUTED,
    size: Point = (0.9, 0.9),
    **options: Any,
) -> None:
    """Draw a tinted box centred on `at`. `options` are passed to `label`."""
    (x, y), (width, height) = at, size
    axes.add_patch(
        FancyBboxPatch(
            (x - width / 2, y - height / 2),
            width,
            height,
            boxstyle=f"round,pad=0,rounding_size={min(size) / 7}",
            facecolor=to_rgba(color, TINT),
            edgecolor=color,
            clip_on=False,
        )
    )
    label(axes, at, text, **options)


def arrow(
    axes: Axes, start: Point, end: Point, color: str = INK, bend: float = 0
) -> None:
    """Draw an arrow from `start` to `end`. `bend` is the arc's curvature."""
    axes.add_patch(
        FancyArrowPatch(
            start,
            end,
            arrowstyle="-|>",
            connectionstyle=f"arc3,rad={bend}",
            mutation_scale=11,
            shrinkA=0,
            shrinkB=0,
            linewidth=1.4,
            color=color,
            clip_on=False,
            zorder=2,
        )
    )


def grid(
    axes: Axes,
    cells: Sequence[Sequence[object]],
    at: Point = (1, 1),
    rows: Sequence[object] = (),
    columns: Sequence[object] = (),
    fills: Mapping[tuple[int, int], Any] | None = None,
    **options: Any,
) -> None:
    """Draw a table of unit cells whose top left corner is `at`.

    `fills` tints cells by (row, column), with a colour or (colour, alpha).
    """
    left, top = at
    for i, row in enumerate(cells):
        for j, cell in enumerate(row):
            fill = (fills or {}).get((i, j), "none")
            face_color = to_rgba(fill, TINT if isinstance(fill, str) else None)
            corner = (left + j, top + i)
            axes.add_patch(
                Rectangle(corner, 1, 1, fc=face_color, ec=FAINT, clip_on=False)
            )
            label(axes, (left + j + 0.5, top + i + 0.5), cell, **options)
    for i, header in enumerate(rows):
        label(axes, (left - 0.25, top + i + 0.5), header, ha="right", c=MUTED)
    for j, header in enumerate(columns):
        label(axes, (left + j + 0.5, top - 0.4), header, c=MUTED)


def heat(
    axes: Axes, values: ArrayLike, number_format: str = "z.2f", **options: Any
) -> None:
    """Draw a `grid` as a heatmap: blue if positive, orange if negative.

    An empty `number_format` omits the numbers.
    """
    matrix = np.asarray(values, dtype=float)
    alphas = 0.6 * np.abs(matrix) / (np.abs(matrix).max() or 1)
    fills = {
        (i, j): (BLUE if matrix[i, j] > 0 else ORANGE, alphas[i, j])
        for i, j in np.ndindex(matrix.shape)
    }
    cells = [
        [
            format(value, number_format) if number_format else ""
            for value in row
        ]
        for row in matrix
    ]
    grid(axes, cells, fills=fills, **options)
