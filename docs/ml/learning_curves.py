"""Figures and practice for learning-curves.md."""

from random import Random

import numpy as np

from notesite.kit import (
    GREEN,
    MUTED,
    ORANGE,
    PANEL_WIDTH,
    PURPLE,
    Drill,
    Figure,
    Problem,
    label,
    plot,
)
from snippets.ml.cross_validation import hold_out
from snippets.ml.learning_curves import learning_curve
from snippets.ml.overfitting_and_underfitting import (
    PolynomialRegression,
    mean_squared_error,
)


def draw_learning_curves() -> list[Figure]:
    rng = np.random.default_rng(0)
    X = rng.uniform(-1, 1, (1000, 1))
    y = rng.normal(np.sin(np.pi * X[:, 0]), 0.3)
    sizes = [12, 18, 30, 50, 100, 200, 400]
    folds = [hold_out(len(y), 0.5, seed=seed) for seed in range(100)]
    figures = []
    for degree, title in [
        (1, "Line: high bias"),
        (5, "Degree 5: high variance"),
    ]:
        curve = learning_curve(
            PolynomialRegression(degree),
            X,
            y,
            sizes,
            folds,
            mean_squared_error,
        )
        training, validation = np.median(curve, axis=2)
        figure, axes = plot(PANEL_WIDTH, 2.9)
        axes.fill_between(sizes, training, validation, fc=(ORANGE, 0.18))
        axes.plot(sizes, validation, "o-", color=PURPLE, label="validation")
        axes.plot(sizes, training, "o-", color=GREEN, label="training")
        axes.axhline(0.09, color=MUTED, linestyle="--", linewidth=1.2)
        label(axes, (400, 0.055), "irreducible error", color=MUTED, ha="right")
        axes.set(title=title, xscale="log", ylim=(0, 0.5))
        axes.set(xlabel="training set size", ylabel="mean squared error")
        axes.set_xticks([12, 30, 100, 400], ["12", "30", "100", "400"])
        axes.minorticks_off()
        axes.legend(loc="upper right")
        figures.append(figure)
    return figures


def generate_extrapolation_problem(random: Random) -> Problem:
    level, factor = random.randint(50, 90), random.choice([3, 4, 5])
    half_gap = factor * random.randint(1, 3)
    training, validation = level - half_gap, level + half_gap
    answer = level + half_gap // factor
    return Problem(
        "An unpenalized least-squares fit has a mean squared error of "
        f"{training} in training and {validation} in validation. Taking both "
        "as their expected values on fixed inputs, what validation error do "
        f"you expect with {factor} times as many training examples?",
        answer,
        f"The curves converge to their midpoint, {level}. Validation error "
        f"is {half_gap} above it, and that distance is proportional to $1/n$: "
        f"${level} + {half_gap}/{factor} = {answer}$.",
        [
            (training + 2 * half_gap // factor, "Training error rises too."),
            (
                validation / factor,
                "Only the gap shrinks, not the whole error.",
            ),
            (level, "That is the asymptote, for infinite data."),
        ],
    )


forecast = Drill(generate_extrapolation_problem)


def generate_interpretation_problem(random: Random) -> Problem:
    irreducible, step = random.randint(5, 20), random.randint(3, 6)
    level = irreducible + 4 * step
    more, other, stop = "get more data", "change the model", "stop"
    training, validation, answer, explanation = random.choice(
        [
            (
                [irreducible - 4, irreducible - 3, irreducible - 2],
                [level + step, level, level - step],
                more,
                "The gap is wide, and validation error is still falling.",
            ),
            (
                [level + step, level, level - step],
                [level + step + 1, level + 1, level - step + 1],
                more,
                "The gap is small, but both errors are still falling.",
            ),
            (
                [level - 1, level, level],
                [level + 1, level, level],
                other,
                "Both curves have reached a plateau far above the irreducible "
                "error, which indicates high bias.",
            ),
            (
                [irreducible - 1, irreducible, irreducible],
                [irreducible + 1, irreducible, irreducible],
                stop,
                "Both curves have reached a plateau at the irreducible error.",
            ),
        ]
    )
    training_text = ", ".join(map(str, training))
    validation_text = ", ".join(map(str, validation))
    return Problem(
        "With 1,000, 2,000 and 4,000 training examples, a model's training "
        f"errors are {training_text}, and its validation errors are "
        f"{validation_text}. The irreducible error is {irreducible}. "
        "The model would take weeks to change, and data is cheap. What should "
        "you do next?",
        answer,
        explanation,
        choices=[more, other, stop],
    )


read_the_curves = Drill(generate_interpretation_problem)
