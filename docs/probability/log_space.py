"""Figures and practice for log-space.md."""

import math
from collections.abc import Iterator
from random import Random

import numpy as np

from notesite.kit import (
    BLUE,
    GREEN,
    MUTED,
    ORANGE,
    PANEL_WIDTH,
    RED,
    Drill,
    Exercise,
    Explorer,
    Figure,
    Problem,
    arrow,
    box,
    label,
    plot,
    sketch,
)
from snippets.probability.log_space import (
    log_sigmoid,
    log_sum_exp,
    sigmoid,
    softmax,
)


def draw_underflow() -> Figure:
    figure, axes = plot()
    step = math.log(0.01)
    axes.plot([0, 240], [0, 240 * step], c=BLUE)
    label(axes, (212, -870), "sum of logs", c=BLUE, ha="left")
    for dtype, bits, color in (
        (np.float32, 32, ORANGE),
        (np.float64, 64, RED),
    ):
        products = np.cumprod(np.full(240, 0.01, dtype))
        words = int(np.count_nonzero(products)) + 1
        axes.plot([words] * 2, [words * step, -1150], "--", c=color, lw=1.4)
        axes.plot(words, words * step, "X", c=color, ms=10)
        text = f"{bits}-bit product is 0\nfrom {words} words"
        label(axes, (words + 7, words * step + 90), text, c=color, ha="left")
    axes.set(xlim=(0, 280), ylim=(-1150, 80))
    axes.set(xlabel="words, each of probability 0.01", ylabel="ln probability")
    return figure


def draw_softmax_bars(score: int) -> tuple[Figure, str]:
    z = [2, 1, score]
    p = softmax(z)
    figure, axes = sketch(12, 4.2)
    label(axes, (3.2, 0.35), "logit", fontweight="bold")
    label(axes, (7.3, 0.35), "probability", ha="left", fontweight="bold")
    for row, (name, color) in enumerate(zip("ABC", (BLUE, BLUE, ORANGE))):
        y = 1.3 + 1.1 * row
        label(axes, (0.35, y), name, fontsize=13)
        for left, width, text in (
            (2.4, 0.45 * z[row], str(z[row]).replace("-", "−")),
            (7.3, 3.4 * p[row], f"{p[row]:.3f}"),
        ):
            axes.barh(y, width, 0.7, left, color=color, alpha=0.8)
            label(axes, (left + max(width, 0) + 0.15, y), text, ha="left")
    axes.vlines([2.4, 7.3], 0.8, 4, MUTED, lw=1)
    arrow(axes, (5.5, 2.4), (6.8, 2.4), MUTED)
    return figure, f"With a logit of {score}, C has probability {p[2]:.3f}."


one_score = Explorer(draw_softmax_bars, "Logit of C", range(-3, 7), 0)


def draw_softmax_steps() -> Figure:
    z = np.array([-1000, -1001, -1002])
    weights = np.exp(z - z.max())
    figure, axes = sketch(10, 5.6)
    for row, (values, style, color, step) in enumerate(
        [
            (z, "d", MUTED, "subtract the maximum"),
            (z - z.max(), "d", BLUE, "exponentiate"),
            (weights, ".3f", BLUE, f"divide by {weights.sum():.3f}"),
            (softmax(z), ".3f", GREEN, ""),
        ]
    ):
        y = 0.55 + 1.5 * row
        for column, value in enumerate(values):
            text = format(value, style).replace("-", "−")
            x = 1.1 + 2 * column
            box(axes, (x, y), text, color, (1.8, 0.9), fontsize=13)
        if step:
            arrow(axes, (6.2, y + 0.1), (6.2, y + 1.4), MUTED, bend=-0.5)
            label(axes, (6.8, y + 0.75), step, ha="left")
    return figure


def draw_sigmoid_curves() -> list[Figure]:
    z = np.linspace(-10, 10, 61)
    figures = []
    for function, title in ((sigmoid, "σ(z)"), (log_sigmoid, "ln σ(z)")):
        figure, axes = plot(PANEL_WIDTH, 2.3)
        axes.plot(z, function(z), c=BLUE)
        axes.plot([-9, -5], function([-9, -5]), "o", c=ORANGE, ms=7)
        axes.set(xlabel="logit z", title=title)
        figures.append(figure)
    return figures


def generate_softmax_problem(random: Random) -> Problem:
    maximum = random.choice([-900, -750, -500, 400, 800, 1000])
    gaps = [0, *random.choices([0, -1, -2, -3], k=2)]
    random.shuffle(gaps)
    z = [maximum + gap for gap in gaps]
    weights = np.exp(gaps)
    total = weights.sum()
    opening = (
        f"The logits are ${z[0]}$, ${z[1]}$ and ${z[2]}$. With "
        "$e^{-1} = 0.368$, $e^{-2} = 0.135$ and $e^{-3} = 0.0498$, "
    )
    answer = float(softmax(z)[0])
    return Problem(
        opening + "what probability does softmax give to the first?",
        answer,
        f"Subtract ${maximum}$ to get ${', '.join(map(str, gaps))}$. Their "
        f"exponentials add up to ${' + '.join(f'{w:.3g}' for w in weights)} "
        f"= {total:.3f}$.\n\n$${weights[0]:.3g} / {total:.3f} "
        f"\\approx {answer:.3g}$$\n\nThe same sum gives the log-sum-exp: "
        f"${maximum} + \\ln {total:.3f} = {log_sum_exp(z):.2f}$.",
        [
            (z[0] / sum(z), "Exponentiate before you divide by the total."),
            (float(weights[0]), "Now divide by the sum of all three."),
            (
                float(softmax(np.negative(z))[0]),
                "The sign is flipped: the largest logit is the most probable.",
            ),
        ],
    )


by_hand = Drill(generate_softmax_problem)


def safe_softmax(scores: list[float]) -> list[float]:
    """Return the softmax of one or more scores, however large or small."""
    return [float(p) for p in softmax(scores)]


def generate_softmax_cases(random: Random) -> Iterator[tuple[list[float]]]:
    for scores in [0.0], [1.0, 1.0], [1000.0], [-1000.0], [-900.0, 900.0]:
        yield (scores,)
    for _ in range(100):
        centre = random.choice([0, 0, 800, -800, 10**6])
        count = random.randint(2, 6)
        yield ([centre + random.randint(-9, 9) / 2 for _ in range(count)],)


write_it = Exercise(
    safe_softmax,
    generate_softmax_cases,
    hint="Adding one constant to every logit changes nothing. Which constant "
    "leaves no exponent above 0?",
)
