"""Figures and practice for naive-bayes.md."""

from collections.abc import Iterator
from random import Random

import numpy as np

from notesite.kit import (
    BLUE,
    INK,
    MUTED,
    ORANGE,
    Drill,
    Exercise,
    Explorer,
    Figure,
    Problem,
    arrow,
    box,
    grid,
    label,
    plot,
    sketch,
)
from snippets.nlp.bag_of_words import BagOfWords
from snippets.nlp.naive_bayes import NaiveBayes, smoothed_likelihoods

MAIL = {
    "spam": ["win cash now", "win win cash"],
    "ham": ["lunch now", "cash lunch now", "win lunch now"],
}
MESSAGE = ["win", "cash", "win", "lunch"]
COLORS = {"spam": ORANGE, "ham": BLUE}


def fit_model(mail: dict[str, list[str]], alpha: float = 1) -> NaiveBayes:
    documents = [text.split() for texts in mail.values() for text in texts]
    labels = [name for name, texts in mail.items() for _ in texts]
    return NaiveBayes(alpha).fit(documents, labels)


def draw_class_counts() -> Figure:
    vectorizer = BagOfWords()
    class_tokens = [" ".join(texts).split() for texts in MAIL.values()]
    counts = (
        vectorizer.fit_transform(class_tokens).toarray().astype(int).tolist()
    )
    figure, axes = sketch(10, 4.2)
    for (name, texts), row, y in zip(MAIL.items(), counts, (1.2, 3.2)):
        color, size = COLORS[name], (2.9, 0.42 * len(texts) + 0.4)
        label(axes, (1.1, y), name, color=color, ha="right", weight="bold")
        box(axes, (2.75, y), "\n".join(texts), color, size, va="center")
        arrow(axes, (4.3, y), (4.9, y), color)
        fills = {(0, j): color for j, count in enumerate(row) if count}
        words = list(vectorizer.vocabulary)
        grid(axes, [row], (5, y - 0.5), (), words, fills, size=14)
        label(axes, (9.15, y), f"= {sum(row)}", ha="left", size=13)
    return figure


def draw_smoothing(alpha: float) -> tuple[Figure, str]:
    model = fit_model(MAIL, alpha)
    figure = Figure(figsize=(5.4, 3.9))
    likelihood_axes, posterior_axes = figure.subplots(
        2, height_ratios=[7, 1], gridspec_kw={"hspace": 0.1}
    )
    positions = np.arange(len(model.vocabulary))
    for name, row in zip(model.classes[::-1], model.likelihoods[::-1]):
        shift = -0.2 if name == "spam" else 0.2
        bars = likelihood_axes.bar(
            positions + shift, row, 0.36, color=COLORS[name]
        )
        bars.set_label(name)
        likelihood_axes.bar_label(bars, fmt="%.2f", padding=2, fontsize=10)
    likelihood_axes.set_xticks(
        positions, list(model.vocabulary), color=INK, size=11
    )
    likelihood_axes.set(
        ylim=(0, 0.6), yticks=[0, 0.25, 0.5], title="P(word | class)"
    )
    likelihood_axes.legend(ncols=2, loc="upper left", borderaxespad=0)
    ham, spam = model.predict_proba([MESSAGE])[0]
    posterior_axes.barh(0, [spam, ham], left=[0, spam], color=[ORANGE, BLUE])
    posterior_axes.axvline(0.5, color=INK, linewidth=1.5)
    posterior_axes.set(xlim=(0, 1), yticks=[], xticks=[0, 0.5, 1])
    posterior_axes.set_title(f"P(spam | {' '.join(MESSAGE)}) = {spam:.2f}")
    posterior_axes.spines[:].set_visible(False)
    lunch = model.likelihoods[1, model.vocabulary["lunch"]]
    return figure, (
        f"P(lunch | spam) is {lunch:.3f}, and the predicted class is "
        f"{model.predict([MESSAGE])[0]}."
    )


smoothing = Explorer(
    draw_smoothing,
    "Pseudocount α",
    [0, 0.01, 0.1, 0.3, 1, 3, 10, 30, 100],
    start=1,
)


def draw_log_odds() -> Figure:
    prefixes = [MESSAGE[:end] for end in range(len(MESSAGE) + 1)]
    ham, spam = fit_model(MAIL).log_scores(prefixes).T
    totals = spam - ham
    figure, axes = plot(height=3)
    for y, (start, end) in enumerate(zip([0, *totals], totals)):
        color = ORANGE if end > start else BLUE
        axes.barh(y, end - start, 0.6, start, color=color, alpha=0.2)
        arrow(axes, (start, y), (end, y), color)
        text = f"{end - start:+.2f}".replace("-", "−")
        label(axes, (max(start, end) + 0.06, y), text, color=color, ha="left")
    last = len(totals)
    axes.barh(last, totals[-1], 0.6, color=ORANGE)
    label(axes, (totals[-1] + 0.06, last), f"{totals[-1]:+.2f}", ha="left")
    axes.axvline(0, color=MUTED, linewidth=1)
    axes.set_yticks(range(last + 1), ["prior", *MESSAGE, "total"], color=INK)
    axes.set(xlim=(-0.7, 2.4), ylim=(last + 0.6, -0.6), xticks=[0, 1, 2])
    axes.set_xlabel("log odds: ham below 0, spam above")
    return figure


def generate_likelihood_problem(random: Random) -> Problem:
    size, total = random.choice([5, 8, 10, 20]), random.randint(9, 30)
    count, alpha = random.randint(0, 4), random.choice([1, 1, 1, 2, 0.5])
    counts = [count, total - count] + [0] * (size - 2)
    answer = float(smoothed_likelihoods(counts, alpha)[0])
    numerator = count + alpha
    return Problem(
        f"The spam class has {total} tokens, and `prize` accounts for "
        f"{count} of them. The vocabulary has {size} words. With "
        f"additive smoothing and $\\alpha = {alpha}$, what is "
        "$P(\\text{prize} \\mid \\text{spam})$?",
        answer,
        f"Add $\\alpha$ to this count, and $\\alpha V$ to the total:\n\n"
        f"$$\\frac{{{count} + {alpha}}}{{{total} + {alpha} \\times {size}}}"
        f" = \\frac{{{numerator:g}}}{{{total + alpha * size:g}}}"
        f" \\approx {answer:.3g}$$",
        [
            (count / total, "You forgot to smooth."),
            (numerator / total, "The total grows too, by $\\alpha V$."),
            (
                numerator / (total + alpha),
                "Every word gains $\\alpha$, not one.",
            ),
            (
                numerator / (total + size),
                "Add $\\alpha V$ to the total, not $V$.",
            ),
        ],
    )


one_word = Drill(generate_likelihood_problem)


def generate_posterior_problem(random: Random) -> Problem | None:
    words = ["cash", "lunch", "now", "win"]
    mail = {
        name: [
            " ".join(random.choices(words, bias, k=random.randint(2, 3)))
            for _ in range(random.randint(1, 2))
        ]
        for name, bias in [("spam", [3, 0, 1, 3]), ("ham", [1, 3, 3, 0])]
    }
    model, message = fit_model(mail), random.sample(words, 2)
    if len(model.vocabulary) < len(words):
        return None
    scores = np.exp(model.log_scores([message])[0])
    ham, spam = scores
    lines = []
    for name, score in zip(model.classes, scores):
        tokens = " ".join(mail[name]).split()
        factors = [(len(mail[name]), sum(map(len, mail.values())))] + [
            (tokens.count(word) + 1, len(tokens) + len(words))
            for word in message
        ]
        product = " \\cdot ".join(f"\\frac{{{a}}}{{{b}}}" for a, b in factors)
        lines.append(f"$$\\text{{{name}: }} {product} \\approx {score:.4g}$$")
    answer = float(model.predict_proba([message])[0, 1])
    if abs(answer - 0.5) < 0.05:  # a guess of a half should not pass
        return None
    likelihoods = scores / model.priors
    return Problem(
        "".join(
            f"{name.title()}: {', '.join(f'`{text}`' for text in texts)}.\n\n"
            for name, texts in mail.items()
        )
        + "By multinomial Naive Bayes with add-one smoothing, and priors from "
        "the numbers of messages, what is the posterior probability "
        f"that `{' '.join(message)}` is spam?",
        answer,
        f"$V = {len(words)}$. Multiply each prior by the smoothed likelihood "
        "of each word:\n\n"
        + "\n\n".join(lines)
        + "\n\nDividing the spam score "
        f"by the sum of both gives the posterior, {answer:.3g}.",
        [
            (
                float(spam),
                "That is the unnormalized score. Divide by the sum.",
            ),
            (
                float(likelihoods[1] / likelihoods.sum()),
                "You left out the priors.",
            ),
            (float(ham / (ham + spam)), "That is the probability of ham."),
            (float(spam / ham), "Those are the odds. Divide by the sum."),
        ],
    )


one_message = Drill(generate_posterior_problem)


def word_likelihood(
    word: str, tokens: list[str], vocabulary: list[str], alpha: float
) -> float:
    """Return P(word | class), with alpha added to every word's count.

    `tokens` is all of that class's tokens, with repeats. `vocabulary`
    lists each word of every class once, `word` included.
    """
    counts = [tokens.count(each) for each in vocabulary]
    return float(smoothed_likelihoods(counts, alpha)[vocabulary.index(word)])


def generate_likelihood_cases(
    random: Random,
) -> Iterator[tuple[str, list[str], list[str], float]]:
    yield "a", ["a"], ["a"], 1
    yield "b", ["a"], ["a", "b"], 1
    yield "a", [], ["a", "b"], 1
    yield "b", ["a"], ["a", "b"], 0
    for _ in range(100):
        vocabulary = list("abcde")[: random.randint(2, 5)]
        tokens = random.choices(vocabulary, k=random.randint(1, 7))
        alpha = random.choice([0, 0.5, 1, 2])
        yield random.choice(vocabulary), tokens, vocabulary, alpha


write_it = Exercise(
    word_likelihood,
    generate_likelihood_cases,
    hint="Every word in `vocabulary` gains `alpha`, even one that this class "
    "never used. How much does the total gain?",
)
