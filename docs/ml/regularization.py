"""Figures and practice for regularization.md."""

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
    PANEL_WIDTH,
    PURPLE,
    Drawing,
    Drill,
    Exercise,
    Explorer,
    Figure,
    Problem,
    label,
    plot,
)
from snippets.ml.overfitting_and_underfitting import mean_squared_error
from snippets.ml.regularization import (
    RidgeRegression,
    lasso_weights,
    ridge_path,
    ridge_weights,
    soft_threshold,
)

PENALTIES = [10.0**power for power in range(-8, 3)]


def make_power_features(x: NDArray[np.float64]) -> NDArray[np.float64]:
    return np.vander(x, 12, increasing=True)[:, 1:]


def draw_ridge_fit(penalty: float) -> tuple[Drawing, str]:
    rng = np.random.default_rng(4)
    x, x_new = np.linspace(-1, 1, 12), rng.uniform(-1, 1, 1000)
    y, y_new = (rng.normal(np.sin(np.pi * at), 0.3) for at in (x, x_new))
    fits = [
        RidgeRegression(each).fit(make_power_features(x), y)
        for each in PENALTIES
    ]
    fit, line = fits[PENALTIES.index(penalty)], np.linspace(-1, 1, 121)

    curve, axes = plot(PANEL_WIDTH, 2.9)
    axes.plot(line, np.sin(np.pi * line), "--", color=MUTED, linewidth=1.2)
    unpenalized = RidgeRegression(0).fit(make_power_features(x), y)
    axes.plot(
        line,
        unpenalized.predict(make_power_features(line)),
        color=ORANGE,
        linewidth=0.8,
    )
    axes.plot(line, fit.predict(make_power_features(line)), color=BLUE)
    axes.plot(x, y, "o", color=INK, markersize=4)
    axes.set(xlabel="x", ylim=(-2.4, 2.4), xticks=[-1, 0, 1])

    errors, axes = plot(PANEL_WIDTH, 2.9)
    summaries = []
    for name, at, targets, color in [
        ("validation", x_new, y_new, PURPLE),
        ("training", x, y, GREEN),
    ]:
        mse = [
            mean_squared_error(targets, f.predict(make_power_features(at)))
            for f in fits
        ]
        current = mse[PENALTIES.index(penalty)]
        axes.plot(np.log10(PENALTIES), mse, color=color, label=name)
        axes.plot(np.log10(penalty), current, "o", color=color, markersize=8)
        summaries.append(f"{name} error {current:.2f}")
    axes.set_xticks(
        [-8, -6, -4, -2, 0, 2], ["10⁻⁸", "10⁻⁶", "10⁻⁴", "0.01", "1", "100"]
    )
    axes.set(xlabel="regularization strength λ", ylabel="mean squared error")
    axes.legend(loc="upper center")
    largest = np.abs(fit.weights).max()
    size = f"{largest:,.0f}" if largest >= 10 else f"{largest:.2f}"
    return [curve, errors], f"Largest weight {size}, {', '.join(summaries)}."


by_penalty = Explorer(draw_ridge_fit, "Strength λ", PENALTIES, start=0.01)


def draw_constraint_regions() -> list[Figure]:
    X = np.array([[2, 1], [0, 1.5], [-2, -1], [0, -1.5]])
    unpenalized = np.array([2.2, 0.9])
    y = X @ unpenalized
    angles = np.linspace(0, 2 * np.pi, 65)
    circle = np.array([np.cos(angles), np.sin(angles)])
    # Every point of unpenalized + r * ellipse has the squared error r².
    ellipse = np.linalg.solve(np.linalg.cholesky(X.T @ X).T, circle)
    figures = []
    for title, power, weights in [
        ("Ridge: L2 constraint", 2, ridge_path(X, y, 13)[0]),
        ("Lasso: L1 constraint", 1, lasso_weights(X, y, 25)),
    ]:
        figure, axes = plot(PANEL_WIDTH, 2.9)
        radius = np.linalg.norm(weights, power)
        shape = radius * circle / np.linalg.norm(circle, power, axis=0)
        axes.fill(*shape, fc=(BLUE, 0.18), ec=BLUE)
        residual_norm = np.linalg.norm(y - X @ weights)
        for fraction in (1 / 3, 2 / 3, 1):
            contour = unpenalized[:, None] + fraction * residual_norm * ellipse
            axes.plot(*contour, color=ORANGE, linewidth=1.6 * fraction)
        axes.plot(*unpenalized, "+", color=ORANGE, markersize=9, mew=1.8)
        axes.plot(*weights, "o", color=INK, zorder=3)
        axes.spines[["left", "bottom"]].set_position("zero")
        axes.set(title=title, aspect="equal", xticks=[], yticks=[])
        axes.set(xlim=(-1.5, 5.2), ylim=(-1.7, 3.5))
        label(axes, (4.95, -0.4), "w₁")
        label(axes, (-0.45, 3.2), "w₂")
        figures.append(figure)
    return figures


def generate_shrinkage_problem(random: Random) -> Problem:
    a, b = random.randint(1, 3), random.randint(2, 6)
    X, y = [[-a], [0], [a]], [-b, 0, b]
    xy, xx, penalty = 2 * a * b, 2 * a * a, random.choice([2, 4, 6, 12, 30])
    ridge = float(ridge_path(X, y, penalty)[0, 0])
    lasso = float(lasso_weights(X, y, penalty)[0])
    given = (
        f"Fit $\\hat y = wx$ to $(-{a}, -{b})$, $(0, 0)$ and $({a}, {b})$. "
        f"Which $w$ minimizes the sum of squared errors plus ${penalty}"
    )
    sums = f"Here $\\sum x_i y_i = {xy}$ and $\\sum x_i^2 = {xx}$. "
    unpenalized = (xy / xx, "That is the slope with no penalty.")
    if random.random() < 0.5:
        return Problem(
            given + "w^2$?",
            ridge,
            sums + "Ridge adds $\\lambda$ to the denominator:\n\n"
            f"$$w = \\frac{{{xy}}}{{{xx} + {penalty}}} = {ridge:.3g}$$",
            [unpenalized, (lasso, "That is the lasso's answer.")],
        )
    return Problem(
        given + "|w|$?",
        lasso,
        sums + "The lasso subtracts $\\lambda/2$ from the numerator, and "
        f"stops at zero:\n\n$$w = \\frac{{\\max({xy} - {penalty // 2}, 0)}}"
        f"{{{xx}}} = {lasso:.3g}$$",
        [
            unpenalized,
            ((xy - penalty / 2) / xx, "Soft thresholding stops at zero."),
            ((xy - penalty) / xx, "Subtract $\\lambda/2$."),
            (ridge, "That is ridge's answer."),
        ],
    )


shrink_it = Drill(generate_shrinkage_problem)


def draw_regularization_paths() -> list[Figure]:
    rng = np.random.default_rng(1)
    X = rng.normal(size=(100, 6))
    y = rng.normal(X @ [3, -2, 1, 0, 0, 0], 2.5)
    penalties = np.logspace(0, 3.5, 70)
    figures = []
    for title, path in [
        ("Ridge (L2)", ridge_path(X, y, penalties)),
        ("Lasso (L1)", np.array([lasso_weights(X, y, p) for p in penalties])),
    ]:
        figure, axes = plot(PANEL_WIDTH, 2.9)
        axes.plot(penalties, path[:, 3:], color=MUTED, linewidth=1.2)
        for weights, color in zip(path.T, [BLUE, ORANGE, GREEN]):
            axes.plot(penalties, weights, color=color)
        axes.set(title=title, xscale="log", ylim=(-2.8, 3.6))
        axes.set(xlabel="regularization strength λ", ylabel="weight")
        axes.set_xticks([1, 10, 100, 1000], ["1", "10", "100", "1,000"])
        axes.minorticks_off()
        figures.append(figure)
    return figures


def ridge_line(
    x: list[int], y: list[int], penalty: int
) -> tuple[float, float]:
    """Return the w and b of y = wx + b that minimize the loss.

    The loss is the sum of squared errors + penalty * w², and penalty > 0.
    """
    X, targets = np.array(x)[:, None], np.array(y)
    (w,) = ridge_weights(X - X.mean(), targets - targets.mean(), penalty)
    return float(w), float(targets.mean() - w * X.mean())


def lasso_slope(x: list[int], y: list[int], penalty: int) -> float:
    """Return the w of y = wx, with no intercept, that minimizes the loss.

    The loss is the sum of squared errors + penalty * |w|. Some x is not 0.
    """
    shrunk = soft_threshold(float(np.dot(x, y)), penalty / 2)
    return shrunk / float(np.dot(x, x))


def generate_penalized_cases(
    random: Random,
) -> Iterator[tuple[list[int], list[int], int]]:
    yield from (([-1, 0, 1], [-2, 0, 2], penalty) for penalty in (2, 8, 20))
    for _ in range(80):
        size = random.randint(2, 5)
        x = random.sample(range(-3, 6), size)
        yield x, random.choices(range(-5, 6), k=size), random.randint(1, 30)


write_ridge = Exercise(
    ridge_line,
    generate_penalized_cases,
    hint="The intercept is not penalized, so center x and y first. The line "
    "then passes through the point of means.",
)
write_lasso = Exercise(
    lasso_slope,
    generate_penalized_cases,
    hint=r"Treat $w > 0$ and $w < 0$ separately. What if $\sum xy$ is too "
    "small for either?",
)
