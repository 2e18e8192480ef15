"""Figures and practice for evaluation-metrics.md."""

from collections.abc import Iterator
from random import Random

from notesite.kit import (
    BLUE,
    FAINT,
    GREEN,
    INK,
    MUTED,
    ORANGE,
    PANEL_WIDTH,
    RED,
    Drill,
    Exercise,
    Explorer,
    Figure,
    Problem,
    box,
    label,
    plot,
    sketch,
)
from snippets.ml.evaluation_metrics import (
    accuracy,
    confusion_counts,
    macro_f1,
    precision_recall_f1,
    roc_auc,
    threshold_sweep,
)

SPAM = [0, 0, 0, 1, 0, 0, 1, 0, 1, 1]
SCORES = [0.05, 0.15, 0.25, 0.35, 0.45, 0.55, 0.65, 0.75, 0.85, 0.95]


def draw_confusion_matrix(decision_threshold: float) -> tuple[Figure, str]:
    predicted = [int(score >= decision_threshold) for score in SCORES]
    figure, axes = sketch(12, 6.3)
    for spam, score in zip(SPAM, SCORES):
        x, color = 0.25 + 11.5 * score, ORANGE if spam else BLUE
        box(axes, (x, 1.35), "spam" if spam else "ok", color, (1.03, 0.9))
        label(axes, (x, 2.2), score, c=MUTED, fontsize=10)
    edge = 0.25 + 11.5 * decision_threshold
    axes.vlines(edge, 0.1, 2.5, INK, lw=2)
    label(axes, (edge + 0.15, 0.4), "spam →", ha="left")
    counts = confusion_counts(SPAM, predicted)
    for (true, prediction), name in zip(
        [(0, 0), (0, 1), (1, 0), (1, 1)], ["TN", "FP", "FN", "TP"]
    ):
        at = (4.7 + 2.6 * prediction, 4.4 + 1.2 * true)
        color = GREEN if true == prediction else RED
        text = f"{name} {counts[true, prediction]}"
        box(axes, at, text, color, (2.4, 1), fontsize=13)
    for i in range(2):
        label(axes, (4.7 + 2.6 * i, 3.45), ["predicted −", "predicted +"][i])
        name, color = [("actual −", BLUE), ("actual +", ORANGE)][i]
        label(axes, (3.3, 4.4 + 1.2 * i), name, ha="right", c=color)
    p, r, _ = precision_recall_f1(SPAM, predicted)
    return figure, (
        f"{p:.0%} of the predicted positives are spam (precision), and "
        f"{r:.0%} of the spam is predicted positive (recall)."
    )


threshold = Explorer(
    draw_confusion_matrix, "Threshold", [t / 10 for t in range(10)], 0.5
)


def draw_curves() -> list[Figure]:
    _, precision, recall, fpr = zip(*threshold_sweep(SPAM, SCORES))
    roc, axes = plot(PANEL_WIDTH, 2.9)
    axes.vlines([i / 6 for i in range(1, 7)], 0, 1, FAINT, lw=1)
    axes.hlines([i / 4 for i in range(1, 5)], 0, 1, FAINT, lw=1)
    axes.fill_between([0, *fpr], [0, *recall], color=BLUE, alpha=0.18, lw=0)
    axes.plot([0, 1], [0, 1], "--", c=MUTED, lw=1.2)
    axes.plot([0, *fpr], [0, *recall], "o-", c=BLUE, clip_on=False)
    axes.set(
        xlabel="false positive rate", ylabel="true positive rate", title="ROC"
    )
    axes.set(
        xlim=(0, 1), ylim=(0, 1.03), xticks=[0, 0.5, 1], yticks=[0, 0.5, 1]
    )
    precision_recall, axes = plot(PANEL_WIDTH, 2.9)
    axes.axhline(sum(SPAM) / len(SPAM), ls="--", c=MUTED, lw=1.2)
    axes.plot(recall, precision, "o-", c=ORANGE, clip_on=False)
    axes.set(xlabel="recall", ylabel="precision", title="Precision-recall")
    axes.set(
        xlim=(0, 1), ylim=(0, 1.03), xticks=[0, 0.5, 1], yticks=[0, 0.5, 1]
    )
    return [roc, precision_recall]


def generate_counts_problem(random: Random) -> Problem:
    tp, fp, fn = (random.randint(2, 30) for _ in range(3))
    n = random.choice([100, 200, 500])
    labels = [1] * tp + [0] * fp + [1] * fn
    scores = precision_recall_f1(labels, [1] * (tp + fp) + [0] * fn)
    names = ["precision", "recall", "F1 score"]
    asked = random.choice([0, 1, 2, 2])
    return Problem(
        f"Of {n} payments, {tp + fn} are fraud. A classifier predicts fraud "
        f"for {tp + fp}, and {fp} of those are legitimate. With fraud as "
        f"the positive class, what is its {names[asked]}?",
        scores[asked],
        f"TP is ${tp + fp} - {fp} = {tp}$, FP is {fp}, and FN is "
        f"${tp + fn} - {tp} = {fn}$.\n\n"
        f"- Precision is ${tp}/{tp + fp} \\approx {scores.precision:.3g}$.\n"
        f"- Recall is ${tp}/{tp + fn} \\approx {scores.recall:.3g}$.\n"
        f"- F1 is ${2 * tp}/({2 * tp} + {fp} + {fn}) "
        f"\\approx {scores.f1:.3g}$.",
        [
            *((s, f"That is the {name}.") for s, name in zip(scores, names)),
            (1 - (fp + fn) / n, "That is the accuracy."),
        ],
    )


from_counts = Drill(generate_counts_problem)


def generate_auc_problem(random: Random) -> Problem | None:
    positives = random.sample(range(3, 10), 3)
    negatives = random.sample(range(1, 8), 4)
    answer = roc_auc([1] * 3 + [0] * 4, positives + negatives)
    if answer == 1:
        return None  # no pairs to count
    counts = [
        4 * roc_auc([1, 0, 0, 0, 0], [score, *negatives])
        for score in positives
    ]
    return Problem(
        f"A model scores three positive examples {positives} and four "
        f"negative ones {negatives}. Higher means more likely positive. "
        "What is the area under its ROC curve?",
        answer,
        "For each positive, count the negatives with a lower score. A tie "
        "counts as a half."
        f"\n\n$({' + '.join(f'{w:g}' for w in counts)})/(3 \\times 4) "
        f"\\approx {answer:.3g}$",
        [
            (1 - answer, "Count the pairs in which the positive is higher."),
            (
                sum(p > n for p in positives for n in negatives) / 12,
                "A tie counts as half a concordant pair.",
            ),
        ],
    )


by_pairs = Drill(generate_auc_problem)


def generate_macro_f1_problem(random: Random) -> Problem | None:
    labels = sorted("ABC" + "".join(random.choices("AAAB", k=5)))
    predicted = [random.choice([y, y, y, *"ABC"]) for y in labels]
    if predicted == labels:
        return None
    answer = macro_f1(labels, predicted)
    counts = confusion_counts(labels, predicted)
    return Problem(
        f"The true classes are `{' '.join(labels)}`, and a model predicts "
        f"`{' '.join(predicted)}`. What is its macro-averaged F1? A class "
        "with no true positives scores 0.",
        answer,
        "\n".join(
            f"- {c} has TP {counts[c, c]}, "
            f"FP {predicted.count(c) - counts[c, c]} and "
            f"FN {labels.count(c) - counts[c, c]}, so its F1 is "
            f"{precision_recall_f1(labels, predicted, c).f1:.3g}."
            for c in "ABC"
        )
        + f"\n\nThe mean of the three is {answer:.3g}.",
        [(accuracy(labels, predicted), "That is the micro average.")],
    )


macro = Drill(generate_macro_f1_problem)


def f1_of_flags(labels: list[int], flags: list[int]) -> float:
    """Return the F1 score of class 1.

    `flags` holds the predicted classes. At least one label is 1.
    """
    return precision_recall_f1(labels, flags).f1


def generate_f1_cases(random: Random) -> Iterator[tuple[list[int], list[int]]]:
    yield from [([1], [1]), ([1, 0], [0, 0]), ([1, 0], [0, 1])]
    for n in [2, 4, 9] * 25:
        yield (
            [1, *random.choices([0, 1], k=n)],
            random.choices([0, 1], k=n + 1),
        )


write_f1 = Exercise(
    f1_of_flags,
    generate_f1_cases,
    hint="Count TP, FP and FN. One form of the formula never divides by zero, "
    "even with no predicted positives.",
)


def area_under_roc(labels: list[int], scores: list[float]) -> float:
    """Return the AUC. Labels are 0 or 1, both occur, and scores may tie."""
    return roc_auc(labels, scores)


def generate_auc_cases(
    random: Random,
) -> Iterator[tuple[list[int], list[float]]]:
    yield from [([0, 1], [0.1, 0.9]), ([0, 1], [0.5, 0.5])]
    for n in [1, 3, 8] * 25:
        labels = [1, 0, *random.choices([0, 1], k=n)]
        yield labels, [random.randint(1, 9) / 10 for _ in labels]


write_auc = Exercise(
    area_under_roc,
    generate_auc_cases,
    hint="You need no curve. Compare every positive with every negative, and "
    "decide how to count a tie.",
)
