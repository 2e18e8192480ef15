"""Figures and practice for rlhf.md."""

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
    PURPLE,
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
from snippets.neural.rlhf import optimal_policy, policy_gradient, train_policy

RESPONSES = [
    "54.",
    "Good question! 54.",
    "56.",
    "Good question! 56.",
    "Wow! Superb! Genius! Bravo!",
]
REFERENCE = np.array([0.4, 0.2, 0.3, 0.09, 0.01])
REWARDS = np.array([0, 1, 2, 3, 4])
QUALITY = np.array([0, 1, 2, 3, -3])


def draw_stages() -> Figure:
    figure, axes = sketch(10, 5.5)
    stages = [
        ("1  SFT", "demonstrations", "reference\nmodel", PURPLE),
        ("2  RM", "preference\npairs", "reward\nmodel", ORANGE),
        ("3  RL", "sampled\nresponses", "policy", BLUE),
    ]
    for row, (stage, data, model, color) in enumerate(stages):
        y = 0.75 + 2 * row
        label(axes, (0.05, y), stage, ha="left", va="center", weight="bold")
        box(axes, (3.5, y), data, MUTED, (2.8, 1.15), va="center")
        arrow(axes, (4.95, y), (5.55, y))
        box(axes, (6.7, y), model, color, (2.2, 1.15), va="center")
    arrow(axes, (6.7, 3.35), (6.7, 4.15), ORANGE)
    label(axes, (6.55, 3.72), "reward", color=ORANGE, ha="right")
    arrow(axes, (7.85, 0.75), (7.85, 4.75), PURPLE, bend=-0.35)
    label(axes, (9.3, 2.75), "KL\npenalty", color=PURPLE, va="center")
    return figure


def generate_policy_problem(random: Random) -> Problem | None:
    p = random.choice([0.1, 0.2, 0.25, 0.4, 0.6, 0.8])
    a, b = random.sample(range(4), 2)
    beta = random.choice([0.5, 1, 2])
    if max(a, b) / beta > 3:
        return None

    def compute_probability(p: float, beta: float) -> float:
        return float(optimal_policy([p, 1 - p], [a, b], beta)[0])

    answer = compute_probability(p, beta)
    weight_a = p * math.exp(a / beta)
    weight_b = (1 - p) * math.exp(b / beta)
    return Problem(
        f"A reference model gives response A probability {p:g}, and response "
        f"B {1 - p:g}. Their rewards are {a} and {b}. A policy maximizes its "
        f"expected reward minus $\\beta = {beta}$ times its KL divergence "
        "from the reference, in nats. What probability does it give to A?",
        answer,
        "Multiply each reference probability by $e^{r/\\beta}$: "
        f"${{{p:g}\\,e^{{{a / beta:g}}} = {weight_a:.3f}}}$ and "
        f"${{{1 - p:g}\\,e^{{{b / beta:g}}} = {weight_b:.3f}}}$. "
        "Then normalize:\n\n"
        f"$$\\frac{{{weight_a:.3f}}}{{{weight_a:.3f} + {weight_b:.3f}}}"
        f" = {answer:#.3g}$$",
        [
            (weight_a, "Divide by $Z$, so that the probabilities sum to 1."),
            (
                compute_probability(0.5, beta),
                "You left out the reference probabilities.",
            ),
            (
                compute_probability(p, 1),
                "Divide the rewards by $\\beta$ first.",
            ),
            (
                compute_probability(p, 1 / beta),
                "Divide by $\\beta$; do not multiply.",
            ),
        ],
    )


best_share = Drill(generate_policy_problem)


def tuned_policy(
    reference: list[float], rewards: list[float], beta: float
) -> list[float]:
    """Return the policy that maximizes expected reward - beta × KL (nats).

    beta and the reference probabilities are positive. A reward divided
    by beta can be large enough to overflow exp.
    """
    return [float(p) for p in optimal_policy(reference, rewards, beta)]


def generate_policy_cases(random: Random) -> Iterator[tuple[object, ...]]:
    yield [1.0], [3], 1
    yield [0.5, 0.5], [0, 0], 1
    yield [0.25, 0.75], [1000, 999], 1
    for _ in range(60):
        counts = random.choices(range(1, 5), k=random.randint(2, 4))
        reference = [count / sum(counts) for count in counts]
        rewards = random.choices(range(-2, 4), k=len(counts))
        yield reference, rewards, random.choice([0.5, 1, 2])


write_it = Exercise(
    tuned_policy,
    generate_policy_cases,
    hint="No training is needed. Subtracting the same number from every "
    "reward changes nothing, so subtract the largest.",
)


def generate_gradient_problem(random: Random) -> Problem | None:
    rewards = random.sample(range(7), 3)
    responses = random.choices(range(3), k=4)
    answer = float(policy_gradient([0, 0, 0], rewards, 0, responses)[0])
    if not answer:
        return None
    baseline = sum(rewards[y] for y in responses) / 4
    count = responses.count(0)
    return Problem(
        "A softmax policy has a logit for each of the responses A, B and C, "
        f"whose rewards are {rewards[0]}, {rewards[1]} and {rewards[2]}. It "
        f"samples {', '.join('ABC'[y] for y in responses)}. With the batch's "
        "mean reward as the baseline, what is REINFORCE's estimate of the "
        "gradient of the expected reward with respect to A's logit? Average "
        "over the samples.",
        answer,
        f"The baseline is {baseline:g}. It is the batch mean, so the "
        "advantages sum to 0, and only the samples of A contribute:\n\n"
        f"$$\\frac{{{count}\\,({rewards[0]} - {baseline:g})}}"
        f"{{4}} = {answer:g}$$",
        [
            (count * rewards[0] / 4, "Subtract the baseline."),
            (4 * answer, "Divide by the number of samples."),
        ],
    )


one_push = Drill(generate_gradient_problem)


def draw_trained_policy(beta: float) -> tuple[Figure, str]:
    policy = train_policy(REFERENCE, REWARDS, beta)
    optimal = optimal_policy(REFERENCE, REWARDS, beta)
    figure, axes = plot(height=3.8)
    rows = np.arange(len(RESPONSES))
    colors = [BLUE if quality >= 0 else RED for quality in QUALITY]
    axes.barh(rows, policy, 0.3, color=colors, label="trained")
    axes.barh(rows + 0.25, REFERENCE, 0.12, color=MUTED, label="reference")
    axes.plot(optimal, rows, "|", c=INK, ms=14, mew=2, label="optimal")
    for row, response in enumerate(RESPONSES):
        label(axes, (0.01, row - 0.38), response, ha="left")
    axes.set(xlim=(0, 1.03), ylim=(4.5, -0.7), xlabel="probability", yticks=[])
    axes.legend(loc="upper right")
    quality = f"{policy @ QUALITY:z.1f}".replace("-", "−")
    return figure, (
        f"Expected reward {policy @ REWARDS:.1f}, true quality {quality}. The "
        f"response that only flatters has probability {policy[-1]:.2f}."
    )


leash = Explorer(
    draw_trained_policy,
    "KL coefficient β",
    [0, 0.2, 0.3, 0.5, 1, 2, 5, 20],
    0.3,
)


def draw_overoptimization() -> Figure:
    betas = np.geomspace(10, 0.1, 50)
    policies = np.array([optimal_policy(REFERENCE, REWARDS, b) for b in betas])
    figure, axes = plot(height=3)
    axes.axhline(REFERENCE @ QUALITY, color=MUTED, lw=1, ls="--")
    axes.plot(betas, policies @ REWARDS, color=ORANGE)
    axes.plot(betas, policies @ QUALITY, color=GREEN)
    label(axes, (0.55, 3.7), "model's reward", color=ORANGE, ha="right")
    label(axes, (0.42, -1.8), "true quality", color=GREEN, ha="right")
    label(axes, (0.1, 0.55), "reference quality", color=MUTED, ha="right")
    axes.set(xscale="log", xlim=(10, 0.1), ylabel="expected value")
    axes.set_xticks([10, 3, 1, 0.3, 0.1], ["10", "3", "1", "0.3", "0.1"])
    axes.minorticks_off()
    axes.set_xlabel("KL coefficient β (decreasing)")
    return figure
