"""Figures and practice for perplexity.md."""

import math
from collections.abc import Iterator
from fractions import Fraction
from random import Random

from notesite.kit import (
    BLUE,
    FAINT,
    GREEN,
    MUTED,
    ORANGE,
    PURPLE,
    Drill,
    Exercise,
    Figure,
    Problem,
    box,
    label,
    plot,
    sketch,
)
from snippets.nlp.language_models import (
    NgramModel,
    add_alpha,
    count_bigrams,
    padded_ngrams,
)
from snippets.nlp.perplexity import cross_entropy_per_token, perplexity


def draw_branching_factors() -> Figure:
    probabilities = {"the": 1 / 2, "cat": 1 / 8, "sat": 1 / 4, "</s>": 1 / 4}
    overall = 1 / perplexity(list(probabilities.values()))
    figure, axes = sketch(14.3, 6.9, width=4.7)
    for row, (word, probability) in enumerate(
        [*probabilities.items(), ("overall", overall)]
    ):
        last = row == len(probabilities)
        y, color = 1.2 * row + 0.7 + 0.6 * last, ORANGE if last else BLUE
        count = round(1 / probability)
        label(axes, (1.8, y), word, ha="right", fontsize=13, color=color)
        width = 9 / count
        for i in range(count):
            at, text = (2.1 + width * (i + 0.5), y), "" if i else f"1/{count}"
            box(axes, at, text, FAINT if i else color, (width - 0.1, 0.9))
        label(axes, (11.4, y), f"{count} choices", ha="left", fontsize=12)
    axes.plot([0.2, 13.8], [5.2, 5.2], color=MUTED, linewidth=1)
    return figure


def sample_animal_sentence(random: Random) -> list[str]:
    animal, verb = random.choice(
        [("cats", "purr"), ("dogs", "bark"), ("owls", "hoot"), ("cows", "moo")]
    )
    adjective = random.choice(["big", "small", "old", "young"])
    when = random.choice(["often", "never", "always", "rarely"])
    where = random.choice(["here", "there", "inside", "outside"])
    return [adjective, animal, when, verb, where]


def draw_perplexity_by_order() -> Figure:
    random = Random(0)
    text = [sample_animal_sentence(random) for _ in range(700)]
    training, validation = text[:200], text[200:]
    orders = range(2, 6)
    figure, axes = plot(4.6, 3.4)
    for name, alpha, part, color in (
        ("validation", 0.05, validation, ORANGE),
        ("training, smoothed", 0.05, training, BLUE),
        ("training, MLE", 0, training, PURPLE),
    ):
        models = [NgramModel(order, alpha).fit(training) for order in orders]
        scores = [perplexity(m.token_probabilities(part)) for m in models]
        axes.plot(orders, scores, marker="o", color=color, label=name)
    best = perplexity([1 / 4] * 4 + [1] * 2)
    axes.axhline(best, color=GREEN, ls="--", lw=1.2, label="true distribution")
    axes.set(
        xlabel="n-gram order",
        ylabel="perplexity",
        xticks=orders,
        ylim=(1.9, 4.6),
    )
    axes.legend(loc="upper left", ncols=2, columnspacing=1)
    return figure


def generate_perplexity_problem(random: Random) -> Problem | None:
    sizes = random.choices([2, 3, 4, 5, 8, 10], k=random.randint(3, 4))
    if len(set(sizes)) == 1:
        return None
    probabilities = [1 / size for size in sizes]
    n, product = len(sizes), math.prod(sizes)
    answer, loss = (
        perplexity(probabilities),
        cross_entropy_per_token(probabilities),
    )
    listed = ", ".join(f"$1/{size}$" for size in sizes)
    times = r" \times ".join(map(str, sizes))
    return Problem(
        f"A model gives the {n} tokens of a text the probabilities {listed}. "
        "What is its perplexity?",
        answer,
        f"Multiply the inverses, then take the root for {n} tokens:\n\n"
        f"$$({times})^{{1/{n}}} \\approx {answer:.2f}$$\n\n"
        f"Or by logarithms: the cross-entropy is $(\\ln {product})/{n} "
        f"\\approx {loss:.3f}$, and $e^{{{loss:.3f}}} \\approx {answer:.2f}$.",
        [
            (loss, "That is the cross-entropy. Now take its exponential."),
            (loss / math.log(2), "That is bits per token. Raise 2 to it."),
            (float(product), f"Now raise it to the power $1/{n}$."),
            (1 / answer, "That is the geometric mean probability. Invert it."),
            (sum(sizes) / n, "Take the geometric, not arithmetic, mean."),
            (
                n / sum(probabilities),
                "Average the logs, not the probabilities.",
            ),
            (math.exp(loss / math.log(2)), "Base-2 logs need 2, not $e$."),
            (math.exp(loss / math.log(10)), "Base-10 logs need 10, not $e$."),
        ],
    )


by_hand = Drill(generate_perplexity_problem)


def corpus_perplexity(sentences: list[list[float]]) -> float:
    """Return the perplexity per token of a whole text.

    Each sentence lists the probabilities, all above 0, that a model
    gave to its tokens. A sentence may be long.
    """
    return perplexity([p for sentence in sentences for p in sentence])


def generate_probability_cases(
    random: Random,
) -> Iterator[tuple[list[list[float]]]]:
    yield from [([[1.0]],), ([[0.5, 0.5]],), ([[0.5], [0.125] * 3],)]
    yield ([[1e-9] * 40],)  # their product underflows
    probabilities = [1.0, 0.5, 0.25, 0.2, 0.1, 0.01]
    for _ in range(100):
        lengths = random.choices(range(1, 5), k=random.randint(1, 3))
        yield ([random.choices(probabilities, k=n) for n in lengths],)


write_it = Exercise(
    corpus_perplexity,
    generate_probability_cases,
    hint="Pool the tokens of all the sentences before you average, and add "
    "logarithms: a long product underflows.",
)


def generate_bigram_perplexity_problem(random: Random) -> Problem | None:
    parts = [["we", "you"], ["run", "eat", "sing"]]
    *training, test = ([random.choice(p) for p in parts] for _ in range(4))
    words = {word for sentence in training for word in sentence}
    if len(words) < 3 or not words.issuperset(test):
        return None
    C, V = count_bigrams(training), len(words) + 1
    pairs = list(padded_ngrams(test, 2))
    probabilities = [add_alpha(C, v, w, 1, V) for v, w in pairs]
    answer = perplexity(probabilities)
    product = Fraction(math.prod(probabilities)).limit_denominator()
    rows = "\n".join(
        f"| `{v} {w}` | {C[v][w]} | {C[v].total()} | "
        f"${C[v][w] + 1}/{C[v].total() + V}$ |"
        for v, w in pairs
    )
    return Problem(
        "\n".join(f"- `<s> {' '.join(s)} </s>`" for s in training)
        + "\n\nTrain a bigram model on these, with add-one smoothing. The "
        "vocabulary is their words and `</s>`. What is its perplexity on "
        f"`<s> {' '.join(test)} </s>`? Every token but `<s>` is predicted.",
        answer,
        f"$V = {V}$. Add 1 to each bigram's count, and $V$ to its context's."
        "\n\n| Bigram | Count | Context | Probability |\n|---|---|---|---|\n"
        f"{rows}\n\nMultiply, invert, and take the cube root:\n\n"
        f"$$({product})^{{-1/3}} \\approx {answer:.2f}$$",
        [
            (float(product), "That is the sentence's probability."),
            (
                perplexity(probabilities[:-1]),
                "The EOS token is predicted too.",
            ),
            (answer**1.5, "Three predictions need the cube root."),
            (answer**0.75, "`<s>` is not predicted, so $N = 3$."),
            (
                perplexity([add_alpha(C, v, w, 1, V - 1) for v, w in pairs]),
                "$V$ includes the EOS token.",
            ),
        ],
    )


from_counts = Drill(generate_bigram_perplexity_problem)
