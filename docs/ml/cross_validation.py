"""Figures and practice for cross-validation.md."""

import math
from collections.abc import Iterator
from random import Random

import numpy as np

from notesite.kit import (
    BLUE,
    FAINT,
    INK,
    MUTED,
    ORANGE,
    PANEL_WIDTH,
    Drill,
    Exercise,
    Explorer,
    Figure,
    Problem,
    box,
    label,
    plot,
    sketch,
)
from snippets.checks import Array
from snippets.ml.cross_validation import (
    Loss,
    cross_validate,
    grouped_folds,
    k_fold,
    ridge_leave_one_out,
    stratified_folds,
    time_folds,
)
from snippets.ml.overfitting_and_underfitting import (
    Model,
    PolynomialRegression,
    error_rate,
    mean_squared_error,
)


def draw_leave_one_out(index: int) -> tuple[Figure, str]:
    X = np.arange(5.0)[:, None]
    y = np.array([1.0, 3, 2, 5, 4])
    training = list(k_fold(5, 5, shuffle=False))[index].training
    line = PolynomialRegression(1).fit(X[training], y[training])
    full_line = PolynomialRegression(1).fit(X, y)
    prediction = line.predict(X)[index]
    ends = [[-0.4], [4.4]]
    figure, axes = plot(height=3)
    axes.plot(ends, full_line.predict(ends), "--", color=MUTED, linewidth=1.2)
    axes.plot(ends, line.predict(ends), color=BLUE)
    axes.plot(X[training], y[training], "o", c=BLUE, ms=8, label="training")
    axes.plot([index, index], [y[index], prediction], color=ORANGE)
    axes.plot(index, y[index], "D", color=ORANGE, ms=8, label="held out")
    axes.set(xlim=(-0.4, 4.4), ylim=(0, 6), xlabel="x", ylabel="y")
    # Without a frame, the legend's markers look like two more points.
    axes.legend(
        loc="upper left", frameon=True, facecolor="none", edgecolor=MUTED
    )
    return figure, (
        f"The line fitted to the other four predicts {prediction:.2f}. The "
        f"target is {y[index]:g}, so the squared error is "
        f"{(y[index] - prediction) ** 2:.2f}."
    )


hide_one = Explorer(draw_leave_one_out, "Held-out example, x", range(5), 2)


class MajorityClassifier:
    def fit(self, X: Array, y: Array) -> None:
        self.majority = float(y.mean() > 0.5)

    def predict(self, X: Array) -> Array:
        return np.full(len(X), self.majority)


def draw_variance_by_k() -> list[Figure]:
    fold_counts = [2, 5, 10, 20]
    datasets = np.random.default_rng(0).normal(size=(400, 2, 20))
    inputs = datasets[:, 0, :, None]  # (400, 20, 1)
    targets = datasets[:, 1]  # (400, 20)
    labels = (targets > 0).astype(float)
    cases: list[tuple[str, Model, Array, Loss[Array]]] = [
        (
            "Stable: a line",
            PolynomialRegression(1),
            targets,
            mean_squared_error,
        ),
        ("Unstable: majority class", MajorityClassifier(), labels, error_rate),
    ]
    figures = []
    for title, model, outputs, loss in cases:
        estimates = [
            [
                cross_validate(model, X, y, k_fold(20, k), loss).mean()
                for k in fold_counts
            ]
            for X, y in zip(inputs, outputs)
        ]
        deviations = np.std(estimates, axis=0)
        figure, axes = plot(PANEL_WIDTH, 2.4)
        axes.plot(["2", "5", "10", "n = 20"], deviations, "o-", color=BLUE)
        axes.set(title=title, ylim=(0, 1.15 * deviations.max()))
        axes.set(xlabel="number of folds, k", ylabel="standard deviation")
        figures.append(figure)
    return figures


def draw_fold_types() -> Figure:
    labels, patients = list("ooxooooxooxo"), list("AAABBCCCDEEF")
    figure, axes = sketch(15, 13.6)
    fold_types = [
        ("Stratified", "class", labels, stratified_folds(labels, 3)),
        ("Grouped", "patient", patients, grouped_folds(patients, 3)),
        ("Time-ordered", "day", list(map(str, range(12))), time_folds(12, 3)),
    ]
    for panel, (title, heading, names, folds) in enumerate(fold_types):
        top = 0.4 + 4.2 * panel
        label(axes, (0.2, top), title, ha="left", weight="bold")
        label(axes, (2.3, top + 0.75), heading, ha="right", color=MUTED)
        for index, name in enumerate(names):
            label(axes, (3.2 + index, top + 0.75), name, color=INK)
        for j, (training, validation) in enumerate(folds):
            y = top + 1.5 + 0.75 * j
            label(axes, (2.3, y), f"split {j + 1}", ha="right", color=MUTED)
            for index in range(12):
                position, size = (3.2 + index, y), (0.86, 0.6)
                if index in validation:
                    box(axes, position, "?", ORANGE, size)
                else:
                    box(
                        axes,
                        position,
                        "",
                        BLUE if index in training else FAINT,
                        size,
                    )
    legend = [(2.2, "", BLUE, "training"), (6.5, "?", ORANGE, "validation")]
    for x, mark, color, name in [*legend, (11.2, "", FAINT, "unused")]:
        box(axes, (x, 13.05), mark, color, (0.86, 0.6))
        label(axes, (x + 0.7, 13.05), name, ha="left", color=MUTED)
    return figure


def generate_fit_count_problem(random: Random) -> Problem:
    n, models = random.choice([120, 200, 360, 400, 600]), random.randint(2, 8)
    k = random.choice([4, 5, 10, n])
    folds = list(k_fold(n, k))
    method = "leave-one-out" if k == n else f"{k}-fold cross-validation"
    if k < n and random.random() < 0.35:
        size = len(folds[0].training)
        return Problem(
            f"You run {method} on {n} examples. How large is the training "
            "set of each model?",
            size,
            f"One fold of ${n} / {k} = {n // k}$ examples is held out, which "
            f"leaves ${n} - {n // k} = {size}$.",
            [
                (
                    n // k,
                    "That is the validation set. It trains on the rest.",
                ),
                (n * 4 // 5, "It trains on 4/5 only when there are 5 folds."),
                (n, "One fold is always held out."),
            ],
        )
    repeats = 1 if k == n else random.choice([1, 3, 10, 20])
    repetition = f", repeated with {repeats} different shuffles" * (
        repeats > 1
    )
    factors = [models, len(folds), *[repeats] * (repeats > 1)]
    fits = math.prod(factors)
    product = r" \times ".join(map(str, factors))
    return Problem(
        f"You compare {models} models on {n} examples by {method}"
        f"{repetition}. How "
        "many fits is that, with no shortcut and no final refit?",
        fits,
        ("Leave-one-out has one fold for each example. " * (k == n))
        + "Each model is fitted once for each fold"
        + (" of each shuffle" * (repeats > 1))
        + f": ${product} = {fits}$.",
        [
            (fits // models, "That is for one model."),
            (fits // k * (k - 1), "Each of the folds is held out once."),
            (fits // repeats, "Each shuffle needs its own fits."),
            (fits + 1, "Leave out the final refit."),
        ],
    )


count_fits = Drill(generate_fit_count_problem)


def generate_fold_type_problem(random: Random) -> Problem:
    n = random.choice([300, 500, 800, 1200, 2000, 5000])
    situations = {
        "grouped": (
            [
                f"{n:,} scans of {n // 10} patients, and is used on new ones",
                f"{n:,} recordings by {n // 20} speakers, and must recognize "
                "the speech of new speakers",
            ],
            "Examples from one group are correlated, and the model must "
            "generalize to new groups.",
        ),
        "time-ordered": (
            [
                f"{n:,} days of sales, and must forecast next month's",
                f"{n:,} hourly readings of one river, and must warn of floods",
            ],
            "In deployment, the model is trained only on the past.",
        ),
        "stratified": (
            [
                f"{n:,} unrelated loans, of which {n // 50} were not repaid",
                f"{n:,} unrelated parts, of which {n // 100 + 4} are faulty",
            ],
            "The examples are independent, but a shuffle could leave a fold "
            "with none of the rare class.",
        ),
    }
    answer = random.choice(list(situations))
    cases, explanation = situations[answer]
    return Problem(
        f"A model is trained on {random.choice(cases)}. Which type of folds "
        "should evaluate it?",
        answer,
        explanation,
        choices=list(situations),
    )


choose_the_folds = Drill(generate_fold_type_problem)


def generate_leverage_problem(random: Random) -> Problem | None:
    y, index = random.choices(range(10), k=5), random.choice([0, 1, 3, 4])
    X = np.arange(-2, 3)[:, None]
    fitted = float(PolynomialRegression(1).fit(X, y).predict(X)[index])
    x, residual = index - 2, y[index] - fitted
    h, error = 1 / 5 + x**2 / 10, float(ridge_leave_one_out(X, y)[index])
    if abs(residual) < 0.35:
        return None
    return Problem(
        "A least-squares line is fitted to five points at $x = -2, -1, 0, 1, "
        f"2$. At $x = {x}$ it predicts ${fitted:z.1f}$, and the target is "
        f"{y[index]}. What would the squared error there be, had that point "
        "been held out of the fit?",
        error,
        rf"The leverage is $\frac15 + x^2 / \sum x_i^2 = {h:.1f}$, and the "
        f"residual is ${residual:.1f}$.\n\n"
        rf"$$\left(\frac{{{residual:.1f}}}{{1 - {h:.1f}}}\right)^2"
        f" = {error:.3g}$$",
        [
            (residual**2, "That is its training error."),
            (residual**2 / (1 - h), "Divide by $1 - h$ before squaring."),
            ((residual / 0.8) ** 2, "Leverage grows away from the mean."),
        ],
    )


use_the_leverage = Drill(generate_leverage_problem)


def unshuffled_folds(n: int, k: int) -> list[tuple[list[int], list[int]]]:
    """Return a (training, validation) pair of sorted indices for each fold.

    Indices 0 to n - 1 are split, in order, into k validation blocks. Their
    sizes differ by at most 1, with the larger ones first.
    """
    folds = k_fold(n, k, shuffle=False)
    return [
        (training.tolist(), validation.tolist())
        for training, validation in folds
    ]


def generate_fold_cases(random: Random) -> Iterator[tuple[int, int]]:
    yield from ((n, k) for n in range(2, 13) for k in range(2, n + 1))


write_the_folds = Exercise(
    unshuffled_folds,
    generate_fold_cases,
    hint="`divmod(n, k)` gives the smaller size, and how many blocks take "
    "one more index.",
)
