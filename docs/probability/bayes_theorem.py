"""Figures and practice for bayes-theorem.md."""

from collections.abc import Iterator
from random import Random

from notesite.kit import (
    BLUE,
    FAINT,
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
    sketch,
)
from snippets.probability.bayes_theorem import bayes_posterior

PRIZE = {"spam": 0.8, "genuine": 0.1}


def compute_posterior(prior: float, *evidence: tuple[float, float]) -> float:
    """Return the posterior of the first of two hypotheses."""
    likelihoods = (dict(enumerate(pair)) for pair in evidence)
    return bayes_posterior({0: prior, 1: 1 - prior}, *likelihoods)[0]


def draw_inbox() -> Figure:
    figure, axes = sketch(23, 17.4)
    left = 1.2
    for name, color, columns in (
        ("spam", ORANGE, [1.2]),
        ("genuine", BLUE, [3.8 + x for x in range(19)]),
    ):
        positions = [(x, 2 + y) for y in range(10) for x in columns]
        count = round(len(positions) * PRIZE[name])
        matches = [(left + 0.78 * x, 15) for x in range(count)]
        left += 0.78 * count + 0.3
        axes.plot(
            *zip(*positions[:-count]), "o", c=color, mfc="none", alpha=0.8
        )
        axes.plot(*zip(*positions[-count:], *matches), "o", c=color, ms=9)
        heading = f"{len(positions)} {name}"
        centre = max(2, (columns[0] + columns[-1]) / 2)
        label(axes, (centre, 0.7), heading, c=color)
        middle = (matches[0][0] + matches[-1][0]) / 2
        label(axes, (middle, 16.4), f"{count} {name}", c=color)
    arrow(axes, (5, 12), (5, 14.1))
    label(axes, (5.7, 13), "keep only the mail that says “prize”", ha="left")
    return figure


def draw_probability_tree() -> Figure:
    figure, axes = sketch(12, 5.6)
    box(axes, (0.8, 2.8), "mail", MUTED, (1.3, 0.8))
    for name, prior, color, y in (
        ("spam", 0.05, ORANGE, 1.4),
        ("genuine", 0.95, BLUE, 4.2),
    ):
        side = 1 if y > 2.8 else -1
        arrow(axes, (1.5, 2.8 + 0.2 * side), (2.9, y), color)
        label(axes, (1.8, 2.8 + 1.1 * side), prior, c=color)
        box(axes, (3.9, y), name, color, (1.9, 0.8))
        for word, p, turn in (
            ("prize", PRIZE[name], -1),
            ("no prize", 1 - PRIZE[name], 1),
        ):
            end, shade = y + 0.7 * turn, color if word == "prize" else MUTED
            arrow(axes, (4.9, y + 0.15 * turn), (6.4, end), shade)
            label(axes, (5.5, y + 0.78 * turn), f"{p:g}", c=shade)
            box(axes, (7.4, end), word, shade, (1.9, 0.8))
            path = f"{prior} × {p:g}\n= {prior * p:g}"
            label(axes, (8.7, end), path, c=shade, ha="left", va="center")
    axes.set_xlim(-0.4, 11.6)
    return figure


def draw_posterior_areas(percent: float) -> tuple[Figure, str]:
    prior = percent / 100
    posterior = compute_posterior(prior, (PRIZE["spam"], PRIZE["genuine"]))
    figure, axes = sketch(10.4, 6.5)
    for name, color, (left, width), (start, fraction), x, side in (
        ("spam", ORANGE, (0, prior), (0, posterior), 0.2, "left"),
        (
            "genuine",
            BLUE,
            (prior, 1 - prior),
            (posterior, 1 - posterior),
            10.2,
            "right",
        ),
    ):
        column = [0.2 + 10 * left, 0.2 + 10 * (left + width)]
        axes.fill_between(column, 0.7, 4.2, fc=color, ec=FAINT, alpha=0.1)
        top = 4.2 - 3.5 * PRIZE[name]
        axes.fill_between(column, top, 4.2, fc=color, alpha=0.8)
        bar = [0.2 + 10 * start, 0.2 + 10 * (start + fraction)]
        axes.fill_between(bar, 5.15, 5.75, fc=color, alpha=0.8)
        label(axes, (x, 0.35), f"{name} {width:.0%}", c=color, ha=side)
        label(axes, (x, 6.15), f"{name} {fraction:.0%}", c=color, ha=side)
    label(axes, (5.2, 0.35), "all mail", c=MUTED)
    label(axes, (5.2, 4.8), "mail that says “prize”", c=MUTED)
    return figure, (
        f"When {prior:.0%} of mail is spam, a message with the word is spam "
        f"with probability {posterior:.0%}."
    )


base_rate = Explorer(
    draw_posterior_areas,
    "Percentage of mail that is spam",
    [1, 2, 5, 10, 20, 35, 50, 80],
    5,
)


def generate_posterior_problem(random: Random) -> Problem | None:
    prior = random.choice([0.01, 0.02, 0.05, 0.1, 0.2, 0.25])
    sensitivity = random.choice([0.6, 0.75, 0.8, 0.9])
    false_positive_rate = random.choice([0.02, 0.05, 0.1, 0.2])
    if round(sensitivity + false_positive_rate, 2) == 1:
        return None  # two of the mistakes would give the same number
    population, positive, negative, test = random.choice(
        [
            ("parts", "faulty", "sound", "A scanner"),
            ("payments", "fraudulent", "honest", "A fraud detector"),
            ("essays", "copied", "original", "A plagiarism detector"),
        ]
    )
    true, false = prior * sensitivity, (1 - prior) * false_positive_rate
    answer = compute_posterior(prior, (sensitivity, false_positive_rate))
    return Problem(
        f"Of all {population}, {prior:.0%} are {positive}. {test} "
        f"predicts positive for {sensitivity:.0%} of the {positive} ones and "
        f"{false_positive_rate:.0%} of the {negative} ones. Given a positive "
        f"prediction, what is the probability that the item is {positive}?",
        answer,
        f"True positives: ${prior} \\times {sensitivity} = {true:g}$. "
        f"False positives: ${1 - prior:g} \\times {false_positive_rate} = "
        f"{false:g}$.\n\n"
        f"$$\\frac{{{true:g}}}{{{true:g} + {false:g}}} "
        f"\\approx {answer:.3g}$$",
        [
            (
                sensitivity,
                "That is the likelihood: you reversed the condition.",
            ),
            (
                compute_posterior(0.5, (sensitivity, false_positive_rate)),
                "You ignored the base rate.",
            ),
            (true, "Now divide by the total probability of a positive."),
            (
                true / (true + false_positive_rate),
                "Weight each likelihood by its prior.",
            ),
            (true / false, "Those are the odds. Divide by the sum of both."),
        ],
    )


one_clue = Drill(generate_posterior_problem)


def generate_two_word_problem(random: Random) -> Problem:
    prior = random.choice([0.1, 0.2, 0.25, 0.4])
    a, b = (
        (random.choice([0.4, 0.6, 0.7, 0.8]), random.choice([0.1, 0.2, 0.3]))
        for _ in range(2)
    )
    present = random.random() < 0.5
    seen = b if present else (1 - b[0], 1 - b[1])
    spam, genuine = prior * a[0] * seen[0], (1 - prior) * a[1] * seen[1]
    answer = compute_posterior(prior, a, seen)
    return Problem(
        f"Spam is {prior:.0%} of mail. *Free* is in {a[0]:.0%} of spam and "
        f"{a[1]:.0%} of genuine mail; *now* is in {b[0]:.0%} and {b[1]:.0%}. "
        "The words are independent given the class. A message has "
        f"*free* {'and' if present else 'but **not**'} *now*. What is the "
        "probability that it is spam?",
        answer,
        ("" if present else "A word is absent with 1 minus its probability. ")
        + "Multiply each prior by both likelihoods.\n\n"
        f"Spam: ${prior} \\times {a[0]} \\times {seen[0]:g} = {spam:g}$\n\n"
        f"Genuine: ${1 - prior:g} \\times {a[1]} \\times {seen[1]:g} = "
        f"{genuine:g}$\n\n$$\\frac{{{spam:g}}}{{{spam:g} + {genuine:g}}} "
        f"\\approx {answer:.3g}$$",
        [
            (
                compute_posterior(prior, a),
                "Whether *now* is there is evidence too.",
            ),
            (
                compute_posterior(prior, a, b),
                "The message does not contain *now*.",
            ),
            (compute_posterior(0.5, a, seen), "You ignored the base rate."),
            (spam, "Now divide by the sum over both classes."),
        ],
    )


two_clues = Drill(generate_two_word_problem)


def updated_beliefs(
    priors: list[float], likelihoods: list[float]
) -> list[float]:
    """Return the posterior of each hypothesis, in the same order.

    likelihoods[i] is P(evidence | hypothesis i). At least one hypothesis
    has both a prior and a likelihood above 0.
    """
    tables = dict(enumerate(priors)), dict(enumerate(likelihoods))
    return list(bayes_posterior(*tables).values())


def generate_posterior_cases(
    random: Random,
) -> Iterator[tuple[list[float], list[float]]]:
    yield [1.0], [0.3]
    yield [0.05, 0.95], [0.8, 0.1]
    yield [0.0, 1.0], [0.9, 0.1]
    yield [0.5, 0.5], [0.0, 0.2]
    for _ in range(100):
        cuts = sorted(random.sample(range(1, 20), random.randint(1, 4)))
        priors = [(b - a) / 20 for a, b in zip([0, *cuts], [*cuts, 20])]
        yield priors, [random.randint(1, 10) / 10 for _ in priors]


write_it = Exercise(
    updated_beliefs,
    generate_posterior_cases,
    hint="Weight each hypothesis by its prior times its likelihood. What must "
    "the weights be divided by, to add up to 1?",
)
