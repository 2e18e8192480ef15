"""Figures and practice for bias-variance.md."""

from collections.abc import Iterator
from functools import cache
from random import Random

import numpy as np
from matplotlib.patches import Circle
from numpy.typing import NDArray

from notesite.kit import (
    BLUE,
    FAINT,
    INK,
    MUTED,
    ORANGE,
    PANEL_WIDTH,
    Drawing,
    Drill,
    Exercise,
    Explorer,
    Figure,
    Problem,
    label,
    plot,
    sketch,
)
from snippets.ml.bias_variance import (
    ErrorDecomposition,
    bias_and_variance,
    decompose_error,
    repeated_predictions,
)
from snippets.ml.overfitting_and_underfitting import PolynomialRegression

DEGREES = [1, 2, 3, 5, 7, 9, 11, 13]
X_TRAIN = np.linspace(-1, 1, 20)[:, None]
X_TEST = np.linspace(-1, 1, 101)[:, None]


def draw_dartboards() -> Figure:
    # A sunflower spiral scatters evenly, where random dots would clump.
    angles, radii = 2.4 * np.arange(12), np.sqrt(np.arange(1, 13) / 12)
    shots = (radii * np.array([np.cos(angles), np.sin(angles)])).T
    shots -= shots.mean(axis=0)
    figure, axes = sketch(10, 3.4)
    for i, (bias, variance) in enumerate([(0, 0), (1, 0), (0, 1), (1, 1)]):
        x, y = 2.5 * i + 1.25, 1.3
        for radius in (0.15, 0.62, 1.1):
            axes.add_patch(Circle((x, y), radius, fill=False, ec=FAINT, lw=2))
        center = np.array([x + 0.45 * bias, y - 0.45 * bias])
        dots = center + shots * (0.72 if variance else 0.27)
        axes.plot(*dots.T, "o", color=ORANGE, markersize=3.2)
        axes.plot(*center, "+", color=BLUE, markersize=9, mew=1.8)
        for label_y, is_high, name in (
            (2.75, bias, "bias"),
            (3.15, variance, "variance"),
        ):
            text = f"{'high' if is_high else 'low'} {name}"
            label(axes, (x, label_y), text, color=INK if is_high else MUTED)
    return figure


def compute_sine(X: NDArray[np.float64]) -> NDArray[np.float64]:
    return np.sin(np.pi * X[:, 0])


@cache
def decompose_by_degree(degree: int) -> ErrorDecomposition:
    model = PolynomialRegression(degree)
    return decompose_error(
        model, compute_sine, lambda rng: X_TRAIN, X_TEST, 0.3
    )


def draw_degree(degree: int) -> tuple[Drawing, str]:
    fits = repeated_predictions(
        PolynomialRegression(degree),
        lambda rng: (X_TRAIN, rng.normal(compute_sine(X_TRAIN), 0.3)),
        X_TEST,
    )
    curves, axes = plot(PANEL_WIDTH, 2.9)
    axes.plot(X_TEST, fits[:12].T, color=ORANGE, linewidth=0.8, alpha=0.55)
    axes.plot(X_TEST, fits.mean(axis=0), color=BLUE, linewidth=2.6)
    axes.plot(
        X_TEST, compute_sine(X_TEST), color=INK, linestyle="--", linewidth=1.3
    )
    axes.set(xlabel="x", ylim=(-2, 2), xticks=[-1, 0, 1], yticks=[-1, 0, 1])

    bars, axes = plot(PANEL_WIDTH, 2.9)
    terms = {
        bar_degree: decompose_by_degree(bar_degree) for bar_degree in DEGREES
    }
    for index, (bar_degree, (bias_squared, variance, noise, _)) in enumerate(
        terms.items()
    ):
        axes.bar(
            [index] * 3,
            [noise, bias_squared, variance],
            bottom=[0, noise, noise + bias_squared],
            color=[MUTED, BLUE, ORANGE],
            alpha=1 if bar_degree == degree else 0.3,
            label=["noise", "bias²", "variance"]
            if bar_degree == degree
            else "",
        )
    axes.set_xticks(range(len(DEGREES)), map(str, DEGREES))
    axes.set(xlabel="degree", ylabel="expected error")
    axes.legend(loc="upper center", reverse=True, handlelength=1)
    bias_squared, variance, noise, _ = terms[degree]
    return [curves, bars], (
        f"Bias² {bias_squared:.3f}, variance {variance:.3f} and noise "
        f"{noise:.3f}. {'Bias²' if bias_squared > variance else 'Variance'} "
        "is the larger of the two reducible terms."
    )


by_degree = Explorer(draw_degree, "Degree", DEGREES, start=1)


def generate_decomposition_problem(random: Random) -> Problem | None:
    truth, noise_sd = random.randint(4, 12), random.randint(2, 3)
    fits = [truth + random.randint(-4, 6) for _ in range(4)]
    bias_squared, variance = bias_and_variance(fits, truth)
    mean, noise = sum(fits) // 4, noise_sd**2
    if sum(fits) % 4 or bias_squared < 4 or not variance:
        return None
    given = (
        f"The true value is {truth}. Four equally likely training sets give "
        f"the predictions {', '.join(map(str, fits))}. "
    )
    squares = " + ".join(str((fit - mean) ** 2) for fit in fits)
    average = f"The mean prediction is {mean}."
    bias_step = (
        f"\n\n$$\\text{{bias}}^2 = ({mean} - {truth})^2 = {bias_squared:g}$$"
    )
    variance_step = (
        f"\n\n$$\\text{{variance}} = \\frac{{{squares}}}{{4}} = {variance:g}$$"
    )
    mse, bias = bias_squared + variance, mean - truth
    mse_feedback = "That is the mean squared error about the true value."
    return random.choice(
        [
            Problem(
                given + "What is the squared bias?",
                bias_squared,
                average + bias_step,
                [
                    (bias, "That is the bias. Square it."),
                    (mse, f"{mse_feedback} Average the predictions first."),
                ],
            ),
            Problem(
                given + "What is the variance?",
                variance,
                average + variance_step,
                [
                    (mse, f"{mse_feedback} Measure from the mean."),
                    (
                        variance * 4 / 3,
                        "This is the whole population: divide by 4.",
                    ),
                    (variance**0.5, "That is the standard deviation."),
                ],
            ),
            Problem(
                given + f"The noise has standard deviation {noise_sd}. What "
                "is the expected squared error on a new observation?",
                mse + noise,
                f"{average}{bias_step}{variance_step}\n\nThe noise adds "
                f"${noise_sd}^2$: ${bias_squared:g} + {variance:g} + "
                f"{noise} = {mse + noise:g}$.",
                [
                    (mse, "A new observation has noise too."),
                    (mse + noise_sd, "Square the standard deviation."),
                    (bias + variance + noise, "Square the bias."),
                ],
            ),
        ]
    )


split_it = Drill(generate_decomposition_problem)


def generate_neighbours_problem(random: Random) -> Problem | None:
    k, noise = random.choice([2, 4]), random.choice([2, 4, 8])
    truth = random.randint(3, 9)
    neighbours = [truth + random.randint(-1, 4) for _ in range(k)]
    bias_squared, _ = bias_and_variance(neighbours, truth)
    if not bias_squared or sum(neighbours) % k:
        return None
    error = bias_squared + noise / k + noise
    return Problem(
        f"A model predicts the mean target of the {k} nearest training "
        "examples, where the true function is "
        f"{', '.join(map(str, neighbours))}. At the new input it is {truth}. "
        f"Every target has independent noise of variance {noise}. "
        "What is the expected squared error on a new observation?",
        error,
        f"The mean prediction is {sum(neighbours) // k}, so bias² is "
        f"{bias_squared:g}. "
        f"A mean of {k} targets has variance ${noise}/{k}$, and the new "
        "observation has its own noise:\n\n"
        f"$${bias_squared:g} + {noise / k:g} + {noise} = {error:g}$$",
        [
            (error - noise, "The new observation has noise too."),
            (
                bias_squared + 2 * noise,
                f"Averaging divides the variance by {k}.",
            ),
            (error - bias_squared, "Include the squared bias."),
        ],
    )


neighbours_error = Drill(generate_neighbours_problem)


def error_terms(
    fits: list[list[int]], truth: list[int]
) -> tuple[float, float]:
    """Return bias² and variance, each averaged over the inputs.

    fits[r][i] is the prediction at input i from training set r. Use the
    population variance, which divides by len(fits).
    """
    return bias_and_variance(fits, truth)


def generate_prediction_cases(
    random: Random,
) -> Iterator[tuple[list[list[int]], list[int]]]:
    yield from [([[5], [7], [9], [11]], [10]), ([[0, 0], [0, 0]], [-2, 2])]
    for _ in range(60):
        inputs, sets = random.randint(1, 4), random.randint(2, 5)
        rows = [random.choices(range(9), k=inputs) for _ in range(sets + 1)]
        yield rows[1:], rows[0]


write_the_split = Exercise(
    error_terms,
    generate_prediction_cases,
    hint="Compute both terms at each input first. `zip(*fits)` gives "
    "the predictions at each input.",
)
