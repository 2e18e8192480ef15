"""Figures and practice for entropy.md."""

import math
from collections.abc import Iterator
from random import Random

import numpy as np

from notesite.kit import (
    BLUE,
    GREEN,
    MUTED,
    ORANGE,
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
from snippets.probability.entropy import (
    cross_entropy,
    entropy,
    relative_entropy,
    surprisal,
)


def draw_question_tree() -> Figure:
    figure, axes = sketch(12, 4.6)
    days = [("sun", 2), ("cloud", 4), ("rain", 8), ("snow", 8)]
    for index, (name, denominator) in enumerate(days):
        x, bits = 1.4 + 3 * index, round(surprisal(1 / denominator))
        box(axes, (x, 2.8), name, BLUE, (1.9, 0.9), fontsize=13)
        label(axes, (x, 3.7), f"p = 1/{denominator}", c=MUTED)
        label(axes, (x, 4.3), f"{bits} bit{'s' * (bits > 1)}", c=ORANGE)
        if index < 3:
            box(axes, (x, 0.7), f"{name}?", MUTED, (1.9, 0.9))
            arrow(axes, (x, 1.2), (x, 2.3), MUTED)
            label(axes, (x - 0.5, 1.7), "yes", c=MUTED)
            end = (x + 2, 0.7) if index < 2 else (x + 3, 2.3)
            arrow(axes, (x + 1, 0.7), end, MUTED, 0 if index < 2 else -0.35)
            label(axes, (x + 1.5, 0.3), "no", c=MUTED)
    return figure


def draw_cross_entropy(heads: float) -> tuple[Figure, str]:
    p, models = [heads, 1 - heads], np.linspace(0.01, 0.99, 50)
    losses = [cross_entropy(p, [q, 1 - q]) for q in models]
    minimum = entropy(p)
    figure, axes = plot(height=2.9)
    axes.fill_between(models, minimum, losses, color=ORANGE, alpha=0.2, lw=0)
    axes.plot(models, losses, c=BLUE, label="cross-entropy")
    axes.axhline(minimum, c=GREEN, ls="--", lw=1.4, label="entropy")
    axes.plot(heads, minimum, "o", c=GREEN, ms=7)
    axes.fill_between([], [], color=ORANGE, alpha=0.2, label="KL divergence")
    axes.set(xlabel="the model's probability of heads", ylabel="bits")
    axes.set(xlim=(0, 1), ylim=(0, 3.5))
    axes.legend(loc="upper center")
    return figure, (
        f"The best model predicts {heads}. Its cross-entropy equals the "
        f"entropy, {minimum:.2f} bits."
    )


valley = Explorer(
    draw_cross_entropy,
    "True probability of heads",
    [0.1, 0.3, 0.5, 0.7, 0.9],
    0.7,
)


def sample_surprisals(random: Random, outcome_count: int) -> list[int]:
    """Return surprisals in bits, for probabilities that are powers of 1/2."""
    bits = [0]
    while len(bits) < outcome_count:
        bits += [bits.pop(random.randrange(len(bits))) + 1] * 2
    return random.sample(bits, outcome_count)


def format_probabilities(bits: list[int]) -> str:
    return ", ".join(f"1/{2**b}" for b in bits)


def format_weighted_sum(weights: list[int], bits: list[int]) -> str:
    return " + ".join(f"{b}/{2**w}" for w, b in zip(weights, bits))


def generate_entropy_problem(random: Random) -> Problem:
    bits = sample_surprisals(random, random.randint(4, 6))
    answer = entropy([2**-b for b in bits])
    return Problem(
        f"A source has outcomes of probability {format_probabilities(bits)}. "
        "What is its entropy, in bits?",
        answer,
        f"The surprisals are {', '.join(map(str, bits))} bits. Weight each "
        "by its probability:\n\n"
        f"${format_weighted_sum(bits, bits)} = {answer:g}$",
        [
            (sum(bits) / len(bits), "Weight each by its probability."),
            (answer * math.log(2), "That is in nats. Use logs to base 2."),
        ],
    )


by_hand = Drill(generate_entropy_problem)


def generate_divergence_problem(random: Random) -> Problem | None:
    true, model = sample_surprisals(random, 4), sample_surprisals(random, 4)
    if true == model:
        return None
    p, q = ([2**-b for b in bits] for bits in (true, model))
    answer = relative_entropy(p, q)
    return Problem(
        "Four outcomes have the true probabilities "
        f"$p$ = ({format_probabilities(true)}). "
        f"A model predicts $q$ = ({format_probabilities(model)}). What is "
        "$\\operatorname{KL}(p \\,\\|\\, q)$, in bits?",
        answer,
        f"- The cross-entropy is ${format_weighted_sum(true, model)} = "
        f"{cross_entropy(p, q):g}$.\n"
        f"- The entropy is ${format_weighted_sum(true, true)} = "
        f"{entropy(p):g}$.\n"
        f"- The divergence is their difference, {answer:g}.",
        [
            (cross_entropy(p, q), "That is the cross-entropy. Subtract H(p)."),
            (relative_entropy(q, p), "Weight by $p$, not by $q$."),
        ],
    )


wasted = Drill(generate_divergence_problem)


def bits_wasted(p: list[float], q: list[float]) -> float:
    """Return KL(p || q) in bits, which may be infinite. Either may hold 0s."""
    return relative_entropy(p, q)


def generate_divergence_cases(
    random: Random,
) -> Iterator[tuple[list[float], ...]]:
    yield [1.0, 0.0], [0.5, 0.5]
    yield [0.5, 0.5], [1.0, 0.0]
    yield [1.0, 0.0], [1.0, 0.0]
    for size in [2, 3, 4] * 20:
        draws = (random.choices(range(size), k=20) for _ in "pq")
        yield tuple([d.count(x) / 20 for x in range(size)] for d in draws)


write_it = Exercise(
    bits_wasted,
    generate_divergence_cases,
    hint="There are two kinds of zero. One makes a term vanish, and the other "
    "makes the answer `math.inf`. Which must you test first?",
)
