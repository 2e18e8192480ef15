"""Figures and practice for gradient-descent.md."""

from collections.abc import Iterator
from random import Random

import numpy as np

from notesite.kit import (
    BLUE,
    FAINT,
    GREEN,
    INK,
    ORANGE,
    RED,
    Drill,
    Exercise,
    Explorer,
    Figure,
    Problem,
    label,
    plot,
)
from snippets.checks import Array
from snippets.ml.gradient_descent import (
    Momentum,
    early_stopping,
    normal_equations,
    sgd_epochs,
    squared_error_gradient,
)

INPUTS = np.array([[1.0, 0], [1, 1], [1, 2]])
TARGETS = np.array([2.0, 1, 6])


def draw_least_squares_line() -> Figure:
    w = normal_equations(INPUTS, TARGETS)
    figure, axes = plot(height=2.5)
    ends = np.array([-0.3, 2.4])
    axes.plot(ends, w[0] + w[1] * ends, c=BLUE)
    for x, true, fitted in zip(INPUTS[:, 1], TARGETS, INPUTS @ w):
        axes.plot([x, x], [true, fitted], c=ORANGE)
        text = f"{true - fitted:+.0f}".replace("-", "−")
        label(
            axes, (x - 0.05, (true + fitted) / 2), text, c=ORANGE, ha="right"
        )
    axes.plot(INPUTS[:, 1], TARGETS, "o", c=INK, ms=7)
    label(axes, (1.9, 3.6), f"ŷ = {w[0]:.0f} + {w[1]:.0f}x", c=BLUE)
    axes.set(xlabel="x", ylabel="y", xticks=[0, 1, 2], ylim=(0, 6.6))
    return figure


def trace_descent(
    X: Array, y: Array, start: Array, learning_rate: float, steps: int
) -> Array:
    """Return the weights at the start, and after each step of descent."""
    w = start.copy()
    path = [start]
    optimizer = Momentum([w], beta=0)
    for _ in range(steps):
        optimizer.step([squared_error_gradient(w, X, y)], learning_rate)
        path.append(w.copy())
    return np.array(path)


def draw_descent_path(learning_rate: float) -> tuple[Figure, str]:
    best = normal_equations(INPUTS, TARGETS)
    eigenvalues, directions = np.linalg.eigh(2 / 3 * INPUTS.T @ INPUTS)
    angles = np.linspace(0, 2 * np.pi, 61)
    circle = np.c_[np.cos(angles), np.sin(angles)]
    figure, axes = plot(height=3.4)
    for radius in (0.6, 1.4, 2.4, 3.6, 5):
        contour = best + radius * circle / np.sqrt(eigenvalues) @ directions.T
        axes.plot(*contour.T, c=FAINT, lw=1.4)
    path = trace_descent(
        INPUTS, TARGETS, np.array([-3.0, 3.2]), learning_rate, 15
    )
    color = BLUE if learning_rate < 2 / eigenvalues.max() else RED
    axes.plot(*path.T, "o-", c=color, lw=1.3, ms=3.5)
    axes.plot(*best, "*", c=GREEN, ms=12)
    label(axes, (-3.2, 3.2), "start", ha="right", c=color)
    axes.set(xlim=(-4.4, 4.4), ylim=(-0.6, 5.2), aspect="equal")
    axes.set(xlabel="intercept w₀", ylabel="slope w₁")
    first, last = np.mean((TARGETS - path[[0, -1]] @ INPUTS.T) ** 2, axis=1)
    return figure, (
        f"In 15 steps the loss goes from {first:.2f} to {last:.2f}. "
        "The minimum is 2."
    )


paths = Explorer(
    draw_descent_path,
    "Learning rate",
    [0.02, 0.05, 0.15, 0.3, 0.38, 0.41, 0.44],
    0.38,
)


def draw_loss_curves() -> Figure:
    rng = np.random.default_rng(0)
    X = rng.normal(size=(130, 25))
    true_weights = rng.normal(0, 0.3, 25)
    y = X @ true_weights + rng.normal(size=130)
    start = np.zeros(25)
    schedule = [0.03] * 100
    epochs = list(
        sgd_epochs(
            squared_error_gradient, start, X[:30], y[:30], schedule, 10, 0
        )
    )
    squares = (y - np.array([start, *epochs]) @ X.T) ** 2
    training, validation = squares[:, :30].mean(1), squares[:, 30:].mean(1)
    _, best = early_stopping(
        epochs, lambda w: float(np.mean((y - X @ w)[30:] ** 2)), 10
    )
    figure, axes = plot(height=2.7)
    for losses, name, color in (
        (training, "training", BLUE),
        (validation, "validation", ORANGE),
    ):
        axes.plot(losses, c=color)
        label(axes, (85, losses[85] + 0.55), name, c=color)
    axes.plot(best, validation[best], "o", c=GREEN, ms=8)
    label(
        axes, (best, validation[best] - 0.6), "best epoch", c=GREEN, ha="left"
    )
    axes.set(xlabel="epoch", ylabel="mean squared error")
    axes.set_ylim(0, 1.05 * max(training.max(), validation.max()))
    return figure


def generate_slope_problem(random: Random) -> Problem | None:
    x, y = sorted(random.sample(range(5), 3)), random.choices(range(9), k=3)
    slope = float(normal_equations(np.c_[np.ones(3), x], y)[1])
    if abs(slope) < 0.01:
        return None
    xx, xy = np.dot(x, x), np.dot(x, y)
    return Problem(
        "Fit $\\hat y = w_0 + w_1 x$ by least squares to the examples "
        f"{', '.join(map(str, zip(x, y)))}. What is $w_1$?",
        slope,
        f"The normal equations are $3w_0 + {sum(x)}w_1 = {sum(y)}$ and "
        f"${sum(x)}w_0 + {xx}w_1 = {xy}$. Eliminating $w_0$ leaves "
        f"${3 * xx - sum(x) ** 2}w_1 = {3 * xy - sum(x) * sum(y)}$, so "
        f"$w_1 \\approx {slope:.3g}$.",
        [(float(xy / xx), "That line has no intercept: keep $w_0$.")],
    )


solve_it = Drill(generate_slope_problem)


def generate_steps_problem(random: Random) -> Problem:
    x, y = random.sample(range(1, 4), 2), random.choices(range(1, 9), k=2)
    learning_rate = random.choice([0.02, 0.05, 0.1])
    X, targets = np.array(x, float)[:, None], np.array(y, float)
    w = trace_descent(X, targets, np.zeros(1), learning_rate, 2)[:, 0]
    gradients = -np.diff(w) / learning_rate
    return Problem(
        f"The model $\\hat y = wx$ is fitted to the examples {(x[0], y[0])} "
        f"and {(x[1], y[1])}. The loss is the mean of $(y - \\hat y)^2$, "
        "with no factor of ½. From $w = 0$, what is $w$ after two steps of "
        f"gradient descent with learning rate {learning_rate}?",
        float(w[2]),
        "The gradient is $-\\frac22 \\sum x (y - wx) = "
        f"{np.dot(x, x)}w - {np.dot(x, y)}$.\n\n"
        + "\n".join(
            f"- At ${w[t]:g}$ it is ${gradients[t]:z.4g}$, so $w$ becomes "
            f"${w[t + 1]:.4g}$."
            for t in range(2)
        ),
        [
            (float(w[1]), "That is after one step."),
            (float(2 * w[1]), "The gradient changes after the first step."),
        ],
    )


two_steps = Drill(generate_steps_problem)


def generate_convergence_problem(random: Random) -> Problem | None:
    a = random.randint(1, 12)
    learning_rate = random.choice([0.05, 0.1, 0.15, 0.2, 0.3])
    factor = round(1 - 2 * a * learning_rate, 6)
    if factor in (0, -1):
        return None
    outcomes = [
        "converges monotonically",
        "oscillates and converges",
        "diverges",
    ]
    answer = outcomes[(factor < 0) + (factor < -1)]
    return Problem(
        f"Gradient descent starts at $w = 1$ on the loss ${a}w^2$, with "
        f"learning rate {learning_rate}. What does it do?",
        answer,
        f"The gradient is ${2 * a}w$, so each step multiplies $w$ by "
        f"$1 - {learning_rate} \\times {2 * a} = {factor:g}$. "
        "A negative factor flips the sign, and one below $-1$ also increases "
        f"$|w|$. It {answer}.",
        choices=outcomes,
    )


fate = Drill(generate_convergence_problem)


def line_after_steps(
    x: list[float], y: list[float], rate: float, steps: int
) -> list[float]:
    """Return [intercept, slope] after `steps` steps of gradient descent.

    Initialize both to 0. `rate` is the learning rate. The loss is the mean
    squared error, with no factor of 1/2.
    """
    X, w = np.c_[np.ones(len(x)), x], np.zeros(2)
    for _ in range(steps):
        w = w - rate * squared_error_gradient(w, X, np.array(y))
    return [float(w[0]), float(w[1])]


def generate_descent_cases(random: Random) -> Iterator[tuple[object, ...]]:
    yield [1], [2], 0.1, 0
    yield [0, 1, 2], [2, 1, 6], 0.15, 1
    for n in [1, 2, 3, 5] * 15:
        x, y = (random.choices(range(-3, 4), k=n) for _ in "xy")
        yield x, y, random.choice([0.01, 0.05]), random.randint(1, 20)


write_it = Exercise(
    line_after_steps,
    generate_descent_cases,
    hint="Compute the residuals once per step, and *both* partial derivatives "
    "from them, before you update either weight.",
)
