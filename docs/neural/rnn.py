"""Figures and practice for rnn.md."""

import math
from collections.abc import Iterator
from random import Random

import numpy as np

from notesite.kit import (
    BLUE,
    GREEN,
    MUTED,
    ORANGE,
    RED,
    TEAL,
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
from snippets.neural.rnn import (
    RecurrentWeights,
    RNNTrace,
    clip_gradients,
    rnn_backward,
    rnn_forward,
)

EXAMPLE_WEIGHTS = RecurrentWeights(np.eye(1), 0.5 * np.eye(1), np.zeros(1))
EXAMPLE_INPUTS = np.reshape([1, 0, 0], (3, 1, 1))
SUBSCRIPTS = "₁₂₃"


def draw_unrolled_network() -> Figure:
    states = rnn_forward(EXAMPLE_WEIGHTS, EXAMPLE_INPUTS).states.ravel()
    figure, axes = sketch(10, 3.9)
    label(axes, (0.3, 0.9), "0", color=MUTED, fontsize=13)
    for t, (h, value) in enumerate(zip(states, EXAMPLE_INPUTS.flat)):
        x, name = 2.7 + 3.1 * t, SUBSCRIPTS[t]
        text = f"h{name}\n{h:.3f}"
        box(axes, (x, 0.9), text, BLUE, (1.6, 1.3), fontsize=13, va="center")
        text = f"x{name} = {value}"
        box(axes, (x, 3.3), text, GREEN, (1.6, 0.8), fontsize=13)
        arrow(axes, (x, 2.85), (x, 1.6), GREEN)
        label(axes, (x - 0.15, 2.25), "W = 1", color=GREEN, ha="right")
        arrow(axes, (x - 2.2, 0.9), (x - 0.85, 0.9), BLUE)
        label(axes, (x - 1.55, 0.55), "U = 0.5", color=BLUE)
    return figure


def draw_backward_pass() -> Figure:
    trace = rnn_forward(EXAMPLE_WEIGHTS, EXAMPLE_INPUTS)
    d_x = rnn_backward(EXAMPLE_WEIGHTS, trace, EXAMPLE_INPUTS[::-1])[1].ravel()
    derivatives = 1 - trace.states.ravel() ** 2
    figure, axes = sketch(10, 4.3)
    for t, gradient in enumerate(d_x / derivatives):  # as W is 1
        x = 1.05 + 3.95 * t
        text = f"at h{SUBSCRIPTS[t]}\n{gradient:.3f}"
        box(axes, (x, 0.9), text, ORANGE, (1.6, 1.3), fontsize=13, va="center")
        if t:
            arrow(axes, (x - 0.85, 0.9), (x - 3.1, 0.9), ORANGE)
            label(axes, (x - 1.97, 0.55), f"× {derivatives[t]:.3f} × 0.5")
    arrow(axes, (1.05, 1.6), (1.05, 2.8), ORANGE)
    label(axes, (1.25, 2.2), f"× {derivatives[0]:.3f} × 1", ha="left")
    text = f"at x₁\n{d_x[0]:.3f}"
    box(axes, (1.05, 3.5), text, ORANGE, (1.6, 1.3), fontsize=13, va="center")
    label(axes, (8.95, 1.95), "loss = h₃", color=MUTED)
    return figure


def draw_gradient_norms() -> Figure:
    rng = np.random.default_rng(0)
    W, U = rng.normal(size=(2, 32, 32)) / 32**0.5
    inputs = rng.normal(size=(51, 1, 32))
    d_states = np.zeros_like(inputs)
    d_states[-1] = 1
    figure, axes = plot()
    for scale, color in ((0.4, BLUE), (1, TEAL), (2, MUTED), (4, RED)):
        weights = RecurrentWeights(W, scale * U, np.zeros(32))
        d_x = rnn_backward(weights, rnn_forward(weights, inputs), d_states)[1]
        norms = np.linalg.norm(d_x, axis=(1, 2))[::-1]
        axes.semilogy(norms / norms[0], color=color)
        at = (51, norms[-1] / norms[0])
        label(axes, at, f"{scale} × U", color=color, ha="left")
    axes.set(xlabel="steps back", ylabel="relative gradient norm")
    axes.set(xlim=(0, 59), xticks=range(0, 51, 10))
    axes.set_yticks([1e-20, 1e-10, 1, 1e10], ["1e−20", "1e−10", "1", "1e10"])
    return figure


def generate_backward_step_problem(random: Random) -> Problem:
    u = random.choice([0.4, 0.5, 0.8, 1.5, 2, 3])
    h = random.choice([-0.9, -0.5, 0.2, 0.4, 0.6, 0.8])
    upstream = random.choice([0.5, 1, 2])
    # An input whose weight is u gets the same gradient as the previous state.
    weights = RecurrentWeights(u * np.eye(1), u * np.eye(1), np.zeros(1))
    trace = RNNTrace(np.zeros((1, 1, 1)), np.full((1, 1, 1), h))
    d_states = np.full((1, 1, 1), upstream)
    answer = rnn_backward(weights, trace, d_states)[1].item()
    return Problem(
        "An RNN with one hidden unit has "
        "${h_t = \\tanh(W x_t + U h_{t-1})}$, with "
        f"${{U = {u}}}$ and ${{h_t = {h}}}$. The gradient of the loss "
        f"with respect to $h_t$ is {upstream}. What gradient does this step "
        "pass back to $h_{t-1}$?",
        answer,
        f"The derivative of $\\tanh$ is ${{1 - ({h})^2 = {1 - h * h:.2f}}}$. "
        "Multiply by that, and by $U$:\n\n"
        f"$${upstream} \\times {1 - h * h:.2f} \\times {u} = {answer:.4g}$$",
        [
            (upstream * u, "The gradient passes through the $\\tanh$ too."),
            (answer / u, "Multiply by $U$ as well."),
            (
                upstream * u * (1 - float(np.tanh(h)) ** 2),
                "$h_t$ is already the output of the $\\tanh$.",
            ),
        ],
    )


step_back = Drill(generate_backward_step_problem)


def generate_clipping_problem(random: Random) -> Problem:
    a, b = random.choice([(3, 4), (-4, 3), (6, 8), (-5, 12), (0.6, -0.8)])
    max_norm = random.choice([1, 2, 6])
    learning_rate = random.choice([0.1, 0.5])
    w = random.choice([1, 2])
    norm = math.hypot(a, b)
    clipped = float(clip_gradients([np.array([a, b])], max_norm)[0][0])
    answer = w - learning_rate * clipped
    return Problem(
        f"Two weights have the gradient $({a}, {b})$, which is clipped to a "
        f"norm of at most {max_norm}. The first weight is {w}. What is it "
        "after a step of gradient descent with a learning rate of "
        f"{learning_rate}?",
        answer,
        f"The gradient's norm is {norm:g}, so it is multiplied by "
        f"{clipped / a:.4g}. Update the first weight:\n\n"
        f"$${w} - {learning_rate}\\,({clipped:.4g}) = {answer:.4g}$$",
        [
            (w - learning_rate * a, "Clip the gradient first."),
            (
                w - learning_rate * a * max_norm / norm,
                "Clipping never increases the norm.",
            ),
            (w + learning_rate * clipped, "Descent subtracts the gradient."),
            (
                w - learning_rate * max(-max_norm, min(a, max_norm)),
                "Scale the whole vector; do not clip each element.",
            ),
        ],
    )


clip_and_step = Drill(generate_clipping_problem)


def recurrent_slope(inputs: list[float], W: float, U: float) -> float:
    """Return the derivative of the last hidden state with respect to U.

    The state is a scalar, which starts at 0 and becomes
    tanh(W * x + U * state) for each x. There is at least one input.
    """
    weights = RecurrentWeights(W * np.eye(1), U * np.eye(1), np.zeros(1))
    trace = rnn_forward(weights, np.reshape(inputs, (-1, 1, 1)))
    d_states = np.zeros_like(trace.states)
    d_states[-1] = 1
    return float(rnn_backward(weights, trace, d_states)[0].U.item())


def generate_sequence_cases(random: Random) -> Iterator[tuple[object, ...]]:
    yield [1], 1, 0.5
    yield [1, 0], 1, 0.5
    yield [1, 0, 0], 1, 0.5
    for _ in range(60):
        inputs = random.choices([-1, 0, 0.5, 1], k=random.randint(2, 6))
        yield inputs, *random.choices([-1, -0.5, 0.5, 1], k=2)


write_it = Exercise(
    recurrent_slope,
    generate_sequence_cases,
    hint="Save every hidden state in the forward pass. $U$ is used at each "
    "step, so each adds a term, which involves the *previous* hidden state.",
)
