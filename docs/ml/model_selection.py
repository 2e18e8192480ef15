"""Figures and practice for model-selection.md."""

import math
from collections.abc import Iterator
from random import Random

import numpy as np

from notesite.kit import (
    BLUE,
    GREEN,
    INK,
    MUTED,
    ORANGE,
    PANEL_WIDTH,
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
from snippets.ml.cross_validation import cross_validate, k_fold
from snippets.ml.model_selection import (
    grid_candidates,
    grid_search_fits,
    one_standard_error,
)
from snippets.ml.overfitting_and_underfitting import (
    PolynomialRegression,
    mean_squared_error,
)


def draw_candidates() -> list[Figure]:
    X, y = np.arange(5.0)[:, None], np.array([1, 3, 2, 5, 4])
    X_grid = np.linspace(-0.2, 4.2, 30)[:, None]
    folds = list(k_fold(5, 5))
    figures = []
    for degree, name in enumerate(["Constant", "Line", "Parabola", "Cubic"]):
        figure, axes = plot(PANEL_WIDTH, 1.9)
        model = PolynomialRegression(degree)
        error = cross_validate(model, X, y, folds, mean_squared_error).mean()
        for training, (index,) in folds:
            model.fit(X[training], y[training])
            axes.plot(
                X_grid, model.predict(X_grid), color=BLUE, lw=1, alpha=0.6
            )
            segment = [y[index], model.predict(X)[index]]
            axes.plot([index] * 2, segment, color=ORANGE, lw=2.5, zorder=3)
        axes.plot(X, y, "o", color=INK, zorder=4)
        axes.set(xlim=(-0.3, 4.3), ylim=(-1.5, 7.5), yticks=[0, 3, 6])
        axes.set_title(f"{name}: MSE {error:.4g}")
        figures.append(figure)
    return figures


def draw_selection_bias() -> Figure:
    rng, counts = np.random.default_rng(0), [1, 3, 10, 30, 100, 300, 1000]
    # A random classifier's error count on 40 examples is binomial.
    validation, test = rng.binomial(40, 0.5, (2, 200, max(counts))) / 40
    best_indices = [validation[:, :count].argmin(axis=1) for count in counts]
    figure, axes = plot(height=3)
    for errors, color, name, position in [
        (test, GREEN, "test error of the selected model", (1000, 54)),
        (validation, ORANGE, "its validation error", (60, 25)),
    ]:
        means = [
            100 * errors[range(200), best].mean() for best in best_indices
        ]
        axes.plot(counts, means, marker="o", color=color)
        label(axes, position, name, color=color, ha="right")
    axes.set(xscale="log", ylim=(15, 60))
    axes.set(xlabel="number of candidates", ylabel="error rate (%)")
    axes.set_xticks([1, 10, 100, 1000], ["1", "10", "100", "1,000"])
    axes.minorticks_off()
    return figure


def draw_nested_folds() -> Figure:
    figure, axes = sketch(12, 8.9)
    label(axes, (0.2, 0.35), "Outer folds evaluate", ha="left", weight="bold")
    for j, fold in enumerate(k_fold(3, 3, shuffle=False)):
        for block in range(3):
            is_held_out = block in fold.validation
            text, color = ("test", GREEN) if is_held_out else ("search", MUTED)
            box(
                axes,
                (2.1 + 3.9 * block, 1.15 + 0.8 * j),
                text,
                color,
                (3.8, 0.65),
            )
    arrow(axes, (6, 3.15), (6, 4.35), MUTED)
    label(axes, (0.2, 4.0), "Inner folds select", ha="left", weight="bold")
    for j, fold in enumerate(k_fold(4, 4, shuffle=False)):
        for block in range(4):
            is_held_out = block in fold.validation
            text, color = (
                ("validate", ORANGE) if is_held_out else ("train", BLUE)
            )
            position = (1.125 + 1.95 * block, 4.8 + 0.75 * j)
            box(axes, position, text, color, (1.85, 0.62))
    label(
        axes,
        (8.15, 5.9),
        "for every\ncandidate",
        ha="left",
        va="center",
        c=MUTED,
    )
    arrow(axes, (4.05, 7.45), (4.05, 8.0), MUTED)
    box(axes, (4.05, 8.4), "refit the best candidate", BLUE, (7.7, 0.65))
    axes.plot([8, 11], [8.4, 8.4], color=GREEN, linewidth=1.4)
    arrow(axes, (11, 8.4), (11, 3.15), GREEN)
    label(axes, (9.5, 8.0), "evaluate", color=GREEN)
    return figure


def generate_fit_count_problem(random: Random) -> Problem:
    names = ["depths", "penalties", "learning rates"][: random.randint(2, 3)]
    sizes = [random.randint(3, 6) for _ in names]
    k, outer = random.choice([3, 5, 10]), random.choice([1, 1, 4, 5, 10])
    g, fits_per_search = math.prod(sizes), grid_search_fits(sizes, k)
    fits = grid_search_fits(sizes, k, outer)
    *first, last = (f"{size} {name}" for size, name in zip(sizes, names))
    product = r" \times ".join(map(str, sizes))
    prompt = (
        f"A grid search tries {', '.join(first)} and {last} with {k} folds, "
        "then refits the best candidate. "
    )
    working = (
        f"There are ${product} = {g}$ candidates. One search takes "
        rf"${g} \times {k} + 1 = {fits_per_search}$ fits."
    )
    if outer > 1:
        prompt += f"You evaluate it by nested cross-validation with {outer} "
        prompt += "outer folds, and fit no final model. "
        working += " Each outer fold runs a whole search: "
        working += rf"${outer} \times {fits_per_search} = {fits}$."
    return Problem(
        prompt + "How many fits are there in all?",
        fits,
        working,
        [
            (outer * g * k, "Each search ends with one refit."),
            (outer * g * k + 1, "Every outer fold has its own refit."),
            (outer * (sum(sizes) * k + 1), "Multiply the lists' lengths."),
            (
                outer * (g + 1),
                "Each candidate is fitted once for each fold.",
            ),
            (
                fits_per_search,
                "That is one search. Each outer fold runs its own.",
            ),
        ],
    )


count_fits = Drill(generate_fit_count_problem)


def generate_standard_error_problem(random: Random) -> Problem | None:
    best, s = random.randint(20, 40), random.choice([4, 8, 12])
    offsets = sorted(random.sample(range(1, s + 3), 3), reverse=True)
    means = [best + offset for offset in [*offsets, 0, 1]]
    if s // 2 in offsets:
        return None
    # Four fold errors with these means, and sample standard deviation s.
    errors = np.add.outer(means, s / 2 * np.array([-1, -1, -1, 3]))
    depth = one_standard_error(errors) + 1
    return Problem(
        "Trees of depth 1 to 5 have mean errors of "
        f"{', '.join(map(str, means))} over 4 folds. For each, the four fold "
        f"errors have a sample standard deviation of {s}. Which depth does "
        "the one-standard-error rule select?",
        depth,
        rf"The standard error is ${s}/\sqrt{{4}} = {s // 2}$, so the "
        f"threshold is ${best} + {s // 2} = {best + s // 2}$. The shallowest "
        f"tree under it has depth {depth}.",
        [
            (4, "That is the lowest error. A simpler tree is within 1 SE."),
            (
                1 + next(i for i, m in enumerate(means) if m <= best + s),
                r"Divide the standard deviation by $\sqrt{4}$.",
            ),
        ],
    )


close_race = Drill(generate_standard_error_problem)


def every_setting(grid: dict[str, list[int]]) -> list[dict[str, int]]:
    """Return every combination of one value for each hyperparameter.

    Use the order of nested loops: the last hyperparameter varies fastest.
    """
    return grid_candidates(grid)


def generate_grid_cases(
    random: Random,
) -> Iterator[tuple[dict[str, list[int]]]]:
    yield ({},)
    for _ in range(40):
        names = ["depth", "leaves", "trees"][: random.randint(1, 3)]
        yield (
            {n: random.sample(range(9), random.randint(1, 3)) for n in names},
        )


write_the_grid = Exercise(
    every_setting,
    generate_grid_cases,
    hint="Start from one empty dictionary. For each hyperparameter in turn, "
    "extend every partial combination with each of its values.",
)
