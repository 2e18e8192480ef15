"""Figures and practice for sequence-to-sequence.md."""

import math
from collections.abc import Iterator, Sequence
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
    Figure,
    Problem,
    arrow,
    box,
    heat,
    label,
    plot,
    sketch,
)
from snippets.neural.backpropagation import (
    Tensor,
    softmax_cross_entropy,
    train_network,
)
from snippets.neural.sequence_to_sequence import (
    EncoderDecoder,
    bleu,
    clipped_precision,
)
from snippets.neural.tensor_operations import row_softmax


def draw_encoder_decoder() -> Figure:
    figure, axes = sketch(10.4, 4.4)
    names = ["h₁", "h₂", "h₃", "s₁", "s₂", "s₃"]
    inputs = ["the", "black", "cat", "BOS", "le", "chat"]
    for t, (name, word) in enumerate(zip(names, inputs)):
        x, color = 0.7 + 1.65 * t + 0.7 * (t > 2), GREEN if t < 3 else BLUE
        box(axes, (x, 2), name, color, (1, 0.9), fontsize=13)
        label(axes, (x, 3.35), word, fontsize=12)
        arrow(axes, (x, 3.05), (x, 2.5), MUTED)
        if t == 3:
            arrow(axes, (x - 1.8, 2), (x - 0.55, 2), RED)
        elif t:
            arrow(axes, (x - 1.1, 2), (x - 0.55, 2), color)
        if t > 2:
            arrow(axes, (x, 1.5), (x, 0.85), MUTED)
            output = ["le", "chat", "noir"][t - 3]
            label(axes, (x, 0.5), output, fontsize=12, weight="bold")
    label(axes, (2.35, 4.05), "encoder", color=GREEN, weight="bold")
    label(axes, (8, 4.05), "decoder", color=BLUE, weight="bold")
    return figure


def train_on_reversal(
    model: EncoderDecoder,
    lengths: Sequence[int],
    steps: int,
    learning_rate: float,
) -> EncoderDecoder:
    rng = np.random.default_rng(0)

    def compute_loss() -> Tensor:
        source = rng.integers(1, 9, size=(32, rng.choice(lengths)))
        target = source[:, ::-1]
        decoder_inputs = np.pad(target[:, :-1], [(0, 0), (1, 0)])
        logits = model.logits(source, decoder_inputs)
        return softmax_cross_entropy(logits, target)

    train_network(compute_loss, model.parameters, steps, learning_rate)
    return model


def draw_alignment() -> Figure:
    model = train_on_reversal(EncoderDecoder(9, 16, True), [5], 400, 0.03)
    source = [3, 1, 4, 5, 8]
    output = model.translate([source], 5)[0].tolist()
    model.logits([source], [[0, *output[:-1]]])  # aligns all five steps
    figure, axes = sketch(6.8, 6.5, PANEL_WIDTH)
    label(axes, (3.9, 0.3), "source", weight="bold")
    label(axes, (0.3, 3.8), "output", weight="bold", rotation=90)
    weights = model.alignment.value[0]
    heat(axes, weights, ".1f", at=(1.4, 1.3), rows=output, columns=source)
    return figure


def measure_accuracies(
    hidden_size: int, use_attention: bool, learning_rate: float
) -> list[float]:
    """Return the accuracy at lengths 1 to 12, averaged over three seeds."""
    lengths = range(1, 13)
    rng = np.random.default_rng(1)
    models = [
        EncoderDecoder(9, hidden_size, use_attention, seed)
        for seed in range(3)
    ]
    for model in models:
        train_on_reversal(model, lengths, 1000, learning_rate)
    accuracies = []
    for length in lengths:
        source = rng.integers(1, 9, size=(100, length))
        outputs = np.array(
            [model.translate(source, length) for model in models]
        )
        accuracies.append(float(np.mean(outputs == source[:, ::-1])))
    return accuracies


def draw_bottleneck() -> Figure:
    figure, axes = plot()
    for name, color, settings in [
        ("attention, hidden size 16", BLUE, (16, True, 0.03)),
        ("no attention, hidden size 48", GREEN, (48, False, 0.01)),
        ("no attention, hidden size 16", ORANGE, (16, False, 0.03)),
    ]:
        accuracies = measure_accuracies(*settings)
        axes.plot(range(1, 13), accuracies, "o-", ms=4, c=color, label=name)
    axes.set(xlabel="source length", ylabel="token accuracy")
    axes.set(ylim=(0.5, 1.02), xticks=range(1, 13))
    axes.legend(loc="lower left")
    return figure


def generate_context_problem(random: Random) -> Problem | None:
    s, *states = (random.choices([-1, 0, 1, 2], k=2) for _ in range(3))
    scores = [int(np.dot(s, h)) for h in states]
    components = [h[0] for h in states]
    if (
        not 0 < abs(scores[0] - scores[1]) < 4
        or components[0] == components[1]
    ):
        return None
    a, b = row_softmax(Tensor(scores)).value
    answer = float(a * components[0] + b * components[1])
    if abs(answer) < 0.3:
        return None
    return Problem(
        f"A decoder in the state ${{s = {tuple(s)}}}$ attends to the encoder "
        f"states ${{h_1 = {tuple(states[0])}}}$ and "
        f"${{h_2 = {tuple(states[1])}}}$, with unscaled dot-product scores. "
        "What is the first component of the context vector?",
        answer,
        f"The scores are ${scores[0]}$ and ${scores[1]}$, and their softmax "
        f"is {a:.3f} and {b:.3f}. Average the first components:\n\n"
        f"$${a:.3f}\\,({components[0]}) + {b:.3f}\\,({components[1]}) "
        f"= {answer:#.3g}$$",
        [
            (
                float(np.dot(scores, components)),
                "Take the softmax of the scores.",
            ),
            (float(a), "That is the first weight. Now average the states."),
        ],
    )


one_context = Drill(generate_context_problem)


def generate_bleu_problem(random: Random) -> Problem | None:
    reference = random.choice(
        [
            "we will meet them at the old station",
            "she sent a long letter to her brother",
            "the children play in the park after school",
        ]
    ).split()
    candidate = reference[: random.randint(6, 8)]
    candidate[random.randrange(len(candidate))] = "the"
    answer, c, r = bleu(candidate, [reference]), len(candidate), len(reference)
    if answer in (0, 1):
        return None
    penalty = math.exp(1 - r / c)
    p = [clipped_precision(candidate, [reference], n) for n in (1, 2, 3, 4)]
    fractions = " \\cdot ".join(
        f"\\tfrac{{{round(precision * (c - i))}}}{{{c - i}}}"
        for i, precision in enumerate(p)
    )
    return Problem(
        f'The reference is "{" ".join(reference)}". What is the BLEU of '
        f'"{" ".join(candidate)}", from 0 to 1? Use n-grams up to 4, and no '
        "smoothing.",
        answer,
        f"The brevity penalty is ${{e^{{1 - {r}/{c}}} = {penalty:.3f}}}$. "
        "Multiply it by the geometric mean of the four clipped precisions:"
        f"\n\n$${penalty:.3f}\\,\\big({fractions}\\big)^{{1/4}} "
        f"= {answer:.3f}$$",
        [
            (answer / penalty, "Apply the brevity penalty."),
            (penalty * sum(p) / 4, "The mean is geometric, not arithmetic."),
            (penalty * math.prod(p), "Take the fourth root of the product."),
        ],
    )


by_hand = Drill(generate_bleu_problem)


def ngram_credit(
    candidate: list[str], references: list[list[str]], n: int
) -> float:
    """Return BLEU's precision for the candidate's n-grams, or 0 if none.

    Clip each n-gram's count to its largest count in any one reference.
    """
    return clipped_precision(candidate, references, n)


def generate_precision_cases(random: Random) -> Iterator[tuple[object, ...]]:
    yield ["a"], [["a"]], 1
    yield ["a"], [["a"]], 2
    yield ["a", "a", "a"], [["a", "b"], ["a"]], 1
    for _ in range(100):
        candidate, *references = (
            random.choices("abc", k=random.randint(1, 7))
            for _ in range(random.randint(2, 4))
        )
        yield candidate, references, random.randint(1, 3)


write_it = Exercise(
    ngram_credit,
    generate_precision_cases,
    hint="Count n-grams as tuples. An n-gram's limit is its *largest* count "
    "in any one reference, not its total.",
)
