"""Figures and practice for overfitting-and-underfitting.md."""

from collections.abc import Iterator
from random import Random

import numpy as np
from numpy.typing import NDArray

from notesite.kit import (
    BLUE,
    GREEN,
    INK,
    MUTED,
    ORANGE,
    PURPLE,
    Drill,
    Exercise,
    Figure,
    Problem,
    label,
    plot,
)
from snippets.ml.overfitting_and_underfitting import (
    PolynomialRegression,
    diagnose,
    mean_squared_error,
)


def sample_parabola() -> list[tuple[NDArray[np.float64], NDArray[np.float64]]]:
    """The training and validation sets of the page's second example."""
    rng = np.random.default_rng(1007)
    X = np.linspace(-3, 3, 10)[:, None]
    y = X[:, 0] ** 2 + rng.normal(size=10)
    X_new = rng.uniform(-3, 3, (1000, 1))
    return [(X, y), (X_new, X_new[:, 0] ** 2 + rng.normal(size=1000))]


def draw_polynomial_fits() -> Figure:
    X, y = sample_parabola()[0]
    X_grid = np.linspace(-3, 3, 121)[:, None]
    figure = Figure(figsize=(5.4, 2.9))
    for axes, (degree, name, color) in zip(
        figure.subplots(1, 3, sharey=True),
        [
            (1, "Underfitting", BLUE),
            (2, "Good fit", GREEN),
            (9, "Overfitting", ORANGE),
        ],
    ):
        fit = PolynomialRegression(degree).fit(X, y)
        axes.plot(
            X_grid, X_grid**2, color=MUTED, linestyle="--", linewidth=1.2
        )
        axes.plot(X_grid, fit.predict(X_grid), color=color)
        axes.plot(X, y, "o", color=INK, markersize=4)
        axes.set_title(name, color=color)
        axes.set(xlabel=f"degree {degree}", xticks=[], yticks=[])
    return figure


def draw_validation_curve() -> Figure:
    datasets = sample_parabola()
    degrees = range(1, 10)
    fits = [
        PolynomialRegression(degree).fit(*datasets[0]) for degree in degrees
    ]
    figure, axes = plot(height=3)
    for (X, y), name, color in zip(
        datasets, ["training", "validation"], [GREEN, PURPLE]
    ):
        errors = [mean_squared_error(y, fit.predict(X)) for fit in fits]
        axes.plot(degrees, errors, "o-", color=color, label=name)
    axes.axhline(
        1, color=MUTED, linestyle="--", lw=1.2, label="irreducible error"
    )
    axes.legend(loc="upper center")
    axes.set(xlabel="degree", ylabel="mean squared error", xticks=degrees)
    return figure


def draw_diagnoses() -> Figure:
    cases = [(15, 16, 2), (3, 16, 2), (9, 16, 2), (15, 16, 15)]
    figure, axes = plot(height=3.5)
    for index, (training, validation, irreducible) in enumerate(cases):
        verdict = diagnose(training, validation, irreducible).verdict
        title = f"Training {training}%, validation {validation}%: {verdict}"
        label(axes, (0, index - 0.42), title, ha="left")
        for name, start, end, color in [
            ("irreducible error", 0, irreducible, MUTED),
            ("avoidable bias", irreducible, training, BLUE),
            ("generalization gap", training, validation, ORANGE),
        ]:
            width = end - start
            if width > 0:
                fill = (color, 0.25)
                axes.barh(index, width, 0.46, start, color=fill, ec=color)
            if width > 1:
                text = name if width > 2 else "E*"
                label(axes, ((start + end) / 2, index), text)
    axes.set(xlim=(-0.1, 16.2), ylim=(3.45, -0.7), yticks=[])
    axes.set_xlabel("error rate (%)")
    axes.spines["left"].set_visible(False)
    return figure


def generate_diagnosis_problem(random: Random) -> Problem | None:
    irreducible = random.randint(1, 15)
    training = irreducible + random.choice([0, 1, 2, 7, 9, 12])
    validation = training + random.choice([1, 2, 6, 8, 11])
    bias = training - irreducible
    gap = validation - training
    verdict, advice = diagnose(training, validation, irreducible)
    if verdict not in ("underfitting", "overfitting") or bias + gap < 7:
        return None
    other = "overfitting" if verdict == "underfitting" else "underfitting"
    return Problem(
        f"A classifier has {100 - training}% accuracy on its training set "
        f"and {100 - validation}% on its validation set. The best achievable "
        f"is about {100 - irreducible}%. What is its main problem?",
        verdict,
        f"The error rates are: irreducible {irreducible}%, training "
        f"{training}%, validation {validation}%. The avoidable bias is "
        f"${training} - {irreducible} = {bias}$ and the generalization gap "
        f"is ${validation} - {training} = {gap}$. It is {verdict}, so "
        f"{advice}.",
        [(other, "Compare the avoidable bias with the generalization gap.")],
        choices=["underfitting", "overfitting"],
    )


make_the_call = Drill(generate_diagnosis_problem)


def generate_line_problem(random: Random) -> Problem | None:
    y, new = random.choices(range(10), k=3), random.choices(range(12), k=2)
    mean, slope = sum(y) / 3, (y[2] - y[0]) / 2
    if mean % 1 or slope % 1 or not slope:
        return None
    line = PolynomialRegression(1).fit([[-1], [0], [1]], y)
    training_error = mean_squared_error(y, line.predict([[-1], [0], [1]]))
    predictions = line.predict([[2], [3]]).round()
    error = mean_squared_error(new, predictions)
    a, b = new - predictions
    return Problem(
        f"Fit a least-squares line to $(-1, {y[0]})$, $(0, {y[1]})$ and "
        f"$(1, {y[2]})$. What is its mean squared error on the new points "
        f"$(2, {new[0]})$ and $(3, {new[1]})$?",
        error,
        f"The inputs average 0, so the intercept is the mean target, {mean:g},"
        rf" and the slope is $\sum xy / \sum x^2 = {slope:g}$. The line "
        f"predicts ${predictions[0]:zg}$ and ${predictions[1]:zg}$."
        "\n\n"
        rf"$$\frac{{({a:zg})^2 + ({b:zg})^2}}{{2}} = {error:g}$$",
        [
            (
                training_error,
                "That is the training error. Use the new points.",
            ),
            (2 * error, "That is the sum. Divide by the number of points."),
            (error**0.5, "That is the *root* mean squared error."),
        ],
    )


validate_a_line = Drill(generate_line_problem)


def line_errors(x: list[int], y: list[int], n: int) -> tuple[float, float]:
    """Fit a least-squares line to the first n points.

    Return its training MSE on those, and its validation MSE on the rest.
    At least one point is held out, and no two have the same x.
    """
    X = [[value] for value in x]
    predicted = PolynomialRegression(1).fit(X[:n], y[:n]).predict(X)
    training = mean_squared_error(y[:n], predicted[:n])
    return training, mean_squared_error(y[n:], predicted[n:])


def generate_split_cases(
    random: Random,
) -> Iterator[tuple[list[int], list[int], int]]:
    yield [0, 1, 2, 3], [1, 4, 1, 1], 3
    for _ in range(60):
        size = random.randint(3, 8)
        x, y = random.sample(range(10), size), random.choices(range(9), k=size)
        yield x, y, random.randint(2, size - 1)


write_two_errors = Exercise(
    line_errors,
    generate_split_cases,
    hint="The line passes through the mean of the *training* points. With "
    r"those means subtracted, its slope is $\sum xy / \sum x^2$.",
)
