"""Figures and practice for feature-selection.md."""

from collections.abc import Iterator
from itertools import combinations, pairwise
from random import Random

import numpy as np

from notesite.kit import (
    GREEN,
    MUTED,
    ORANGE,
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
from snippets.ml.feature_selection import (
    exhaustive_selection,
    forward_search,
    forward_selection,
    forward_selection_fits,
    linear_forward_selection,
)
from snippets.ml.overfitting_and_underfitting import mean_squared_error
from snippets.ml.regularization import RidgeRegression


def draw_subset_lattice() -> Figure:
    rng = np.random.default_rng(0)
    revenue = rng.normal(100, 10, size=40)
    cost = revenue - rng.normal(20, 3, size=40)
    profit = revenue - cost
    forecast = profit + rng.normal(0, 2, size=40)
    X = np.column_stack([revenue, cost, forecast])
    model = RidgeRegression(0)
    folds = list(k_fold(40, 5))
    loss = mean_squared_error
    names = ["revenue", "cost", "forecast"]
    steps = forward_selection(model, X, profit, 3, folds, loss)
    greedy = [tuple(sorted(step.features)) for step in steps]
    best_subsets = exhaustive_selection(model, X, profit, 2, folds, loss)
    best_pair = best_subsets[-1].features
    colors = dict.fromkeys(greedy, ORANGE) | {best_pair: GREEN}
    figure, axes = sketch(12, 6.6)
    positions = {}
    for size in (1, 2, 3):
        for i, subset in enumerate(combinations(range(3), size)):
            positions[subset] = position = (
                6 if size == 3 else 2 + 4 * i,
                2.2 * size - 0.8,
            )
            X_subset = X[:, list(subset)]
            error = cross_validate(model, X_subset, profit, folds, loss).mean()
            text = f"{', '.join(names[j] for j in subset)}\n{error:.2f}"
            shape = (5.2 if size == 3 else 3.8, 1.3)
            box(
                axes,
                position,
                text,
                colors.get(subset, MUTED),
                shape,
                va="center",
            )
    for before, after in pairwise(greedy):
        (x0, y0), (x1, y1) = positions[before], positions[after]
        shift = (x1 - x0) / 4
        arrow(axes, (x0 + shift, y0 + 0.7), (x1 - shift, y1 - 0.7), ORANGE)
    label(axes, (positions[greedy[0]][0], 0.35), "best alone", color=ORANGE)
    label(axes, (positions[best_pair][0], 4.65), "best pair", color=GREEN)
    return figure


def draw_selection_on_noise() -> Figure:
    rng = np.random.default_rng(0)
    folds = list(k_fold(40, 5))
    errors = []
    for _ in range(20):
        X = rng.normal(size=(540, 100))
        y = rng.normal(size=540)
        path = linear_forward_selection(X[:40], y[:40], 8, folds)
        for features, validation_error in path:
            X_subset = X[:, list(features)]
            model = RidgeRegression(0).fit(X_subset[:40], y[:40])
            predictions = model.predict(X_subset[40:])
            test_error = mean_squared_error(y[40:], predictions)
            errors.append((validation_error, test_error))
    validation, test = np.reshape(errors, (20, 8, 2)).mean(axis=0).T
    figure, axes = plot(height=3)
    axes.axhline(1, color=MUTED, linestyle="--", linewidth=1)
    axes.plot(range(1, 9), test, marker="o", color=GREEN)
    axes.plot(range(1, 9), validation, marker="o", color=ORANGE)
    label(axes, (1, 1.85), "test error", color=GREEN, ha="left")
    label(axes, (1, 0.3), "validation error", color=ORANGE, ha="left")
    label(axes, (8, 1.13), "irreducible error", color=MUTED, ha="right")
    axes.set(xlabel="features selected", ylabel="mean squared error")
    axes.set_ylim(0, 2.5)
    return figure


def generate_fit_count_problem(random: Random) -> Problem:
    k, kind = random.choice([3, 5, 10]), random.randrange(3)
    question = f", with {k} folds. How many fits is that, without a refit?"
    if kind == 0:
        d = random.randint(5, 10)
        subsets = 2**d - 1
        prompt = f"You evaluate every non-empty subset of {d} features"
        working = (
            f"Each feature is included or not: $2^{{{d}}} - 1 = {subsets}$"
        )
        mistakes = [(k * 2**d, "Leave out the empty subset.")]
    elif kind == 1:
        d = random.randint(8, 30)
        subsets = forward_selection_fits(d, d, 1)
        prompt = f"Forward selection runs until it has added all {d} features"
        working = (
            rf"The iterations evaluate ${d} + {d - 1} + \dots + 1$, which is "
            rf"${d} \times {d + 1} / 2 = {subsets}$"
        )
        mistakes = [
            (k * d, "Each iteration evaluates every remaining feature."),
            (k * d * d, "A selected feature is not evaluated again."),
        ]
    else:
        d, m = random.choice([10, 20, 30, 50]), random.randint(3, 5)
        subsets = forward_selection_fits(d, m, 1)
        prompt = f"Forward selection selects {m} of {d} features"
        terms = " + ".join(str(d - i) for i in range(m))
        working = f"The iterations evaluate ${terms} = {subsets}$"
        mistakes = [
            (k * m, "Each iteration evaluates every remaining feature."),
            (k * m * d, "A selected feature is not evaluated again."),
        ]
    return Problem(
        prompt + question,
        k * subsets,
        f"{working} subsets. Each is fitted once for each fold: "
        rf"${subsets} \times {k} = {k * subsets}$.",
        [*mistakes, (subsets, "Each subset is fitted once for each fold.")],
    )


count_fits = Drill(generate_fit_count_problem)


def greedy_order(errors: dict[tuple[int, ...], int], d: int) -> list[int]:
    """Return features 0 to d - 1 in the order forward selection adds them.

    `errors` maps each non-empty subset, as a sorted tuple, to its
    validation error. No two errors are equal.
    """
    *_, order = forward_search(lambda s: errors[tuple(sorted(s))], d)
    return list(order)


def generate_error_cases(
    random: Random,
) -> Iterator[tuple[dict[tuple[int, ...], int], int]]:
    for d in [1, *[2, 3, 4] * 12]:
        subsets = [s for n in range(d) for s in combinations(range(d), n + 1)]
        yield dict(zip(subsets, random.sample(range(99), len(subsets)))), d


write_the_search = Exercise(
    greedy_order,
    generate_error_cases,
    hint="Evaluate each remaining feature *together with* those selected, "
    "and sort the tuple before you look it up.",
)
