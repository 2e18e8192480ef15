"""Figures and practice for language-models.md."""

from collections.abc import Iterator
from fractions import Fraction
from math import dist
from random import Random

from notesite.kit import (
    BLUE,
    MUTED,
    ORANGE,
    PANEL_WIDTH,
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
from snippets.nlp.language_models import (
    NgramModel,
    add_alpha,
    back_off,
    count_bigrams,
    interpolate,
    kneser_ney,
    padded_ngrams,
)

LINES = ["we like tea", "we like green tea", "they like green apples"]


def fit_bigram_model(alpha: float) -> NgramModel:
    return NgramModel(2, alpha).fit([line.split() for line in LINES])


def draw_markov_chain() -> Figure:
    positions = {
        "<s>": (0.8, 2.6),
        "we": (2.9, 0.7),
        "they": (2.9, 4.5),
        "like": (5.0, 2.6),
        "green": (7.1, 4.5),
        "tea": (8.7, 0.7),
        "apples": (10.4, 4.5),
        "</s>": (12.0, 2.6),
    }
    model = fit_bigram_model(0)
    path = set(padded_ngrams(["they", "like", "green", "tea"], 2))
    figure, axes = sketch(12.8, 5.3, width=5)
    for word, at in positions.items():
        size = (1.7 if len(word) > 4 else 1.35, 0.85)
        box(axes, at, word, MUTED if "<" in word else BLUE, size, fontsize=12)
    for pair, count in model.counts.items():
        (x, y), (u, v) = (positions[str(word)] for word in pair)
        length = dist((x, y), (u, v))
        dx, dy = (u - x) / length, (v - y) / length
        gap = min(0.9 / abs(dx), 0.5 / abs(dy or 1e-9))
        color = ORANGE if pair in path else MUTED
        start, end = (x + gap * dx, y + gap * dy), (u - gap * dx, v - gap * dy)
        arrow(axes, start, end, color)
        side = 0.42 if dy > 0 and y > 2 or y > 4 and v == 2.6 else -0.42
        at = ((x + u) / 2 - side * dy, (y + v) / 2 + side * dx)
        probability = Fraction(count, model.context_counts[pair[:-1]])
        label(axes, at, probability, color=color, fontsize=12)
    return figure


def draw_add_one_smoothing() -> list[Figure]:
    panels = []
    for alpha, title in ((0, "Maximum likelihood"), (1, "Add-one smoothing")):
        model = fit_bigram_model(alpha)
        distribution = model.predict_distribution(["like"])
        words = sorted(distribution, key=lambda word: -distribution[word])
        seen = [("like", word) in model.counts for word in words]
        figure, axes = plot(PANEL_WIDTH, 2.7)
        bars = axes.barh(
            list(map(str, words)),
            [distribution[word] for word in words],
            color=[BLUE if known else ORANGE for known in seen],
        )
        texts = [
            str(Fraction(distribution[w]).limit_denominator()) for w in words
        ]
        axes.bar_label(bars, texts, padding=4)
        axes.set(title=title, xlim=(0, 0.8), xticks=[])
        axes.spines["bottom"].set_visible(False)
        axes.tick_params(length=0, labelsize=11)
        axes.invert_yaxis()
        panels.append(figure)
    return panels


def generate_bigram_problem(random: Random) -> Problem | None:
    words = ["dogs", "cats", "chase", "see", "birds"]
    nouns, verbs = ["dogs", "cats", "birds"], ["chase", "see"]
    sentences = [
        [random.choice(part) for part in (nouns, verbs, nouns)]
        for _ in range(4)
    ]
    before = random.choice(sentences)[random.randrange(2)]
    word = random.choice(verbs if before in nouns else nouns)
    alpha = random.randrange(2)
    unsmoothed, smoothed = (
        NgramModel(2, a, words).fit(sentences) for a in (0, 1)
    )
    pair, total = (
        unsmoothed.counts[before, word],
        unsmoothed.context_counts[before,],
    )
    size = len(unsmoothed.vocabulary)
    if not (pair or alpha) or set(words) - set(sum(sentences, [])):
        return None
    answer = (smoothed if alpha else unsmoothed).probability(word, [before])
    if alpha:
        method_description = (
            f"with add-one smoothing? $V = {size}$: five words and EOS."
        )
        fraction = rf"\frac{{{pair} + 1}}{{{total} + {size}}}"
        mistakes = [
            (pair / total, "That is the estimate without smoothing."),
            ((pair + 1) / total, "Add $V$ to the denominator as well."),
            ((pair + 1) / (total + 1), "The denominator gains $V$, not 1."),
            ((pair + 1) / (total + size - 1), "$V$ includes the EOS token."),
        ]
    else:
        method_description = "without smoothing?"
        fraction = rf"\frac{{{pair}}}{{{total}}}"
        non_final_count = total - unsmoothed.counts[before, "</s>"]
        mistakes = [
            (pair / non_final_count, f"Count `{before}` before EOS too."),
            (
                pair / unsmoothed.context_counts[word,],
                f"Divide by the count of the context, `{before}`.",
            ),
        ]
    return Problem(
        "\n".join(f"- `<s> {' '.join(s)} </s>`" for s in sentences)
        + f"\n\nIn a bigram model of these sentences, what is "
        rf"$P(\text{{{word}}} \mid \text{{{before}}})$ {method_description}",
        answer,
        f"The count of `{before} {word}` is {pair}, and the count of "
        f"`{before}` is {total}.\n\n$${fraction} \\approx {answer:.3f}$$",
        mistakes,
    )


one_bigram = Drill(generate_bigram_problem)


def bigram_chance(
    sentences: list[list[str]], before: str, word: str, alpha: float
) -> float:
    """Return P(word | before), with alpha added to every count.

    Put "<s>" before each sentence and "</s>" after it. V counts the
    distinct words and "</s>". `before` is "<s>" or a word that occurs.
    """
    V = len({word for sentence in sentences for word in sentence}) + 1
    return add_alpha(count_bigrams(sentences), before, word, alpha, V)


def generate_bigram_cases(
    random: Random,
) -> Iterator[tuple[list[list[str]], str, str, float]]:
    yield [["a"]], "<s>", "a", 0
    yield [["a"]], "a", "</s>", 1
    yield [["a"], ["b"]], "a", "b", 0
    for _ in range(150):
        sentences = [
            random.choices("abc", k=random.randint(1, 4))
            for _ in range(random.randint(1, 3))
        ]
        words = [token for sentence in sentences for token in sentence]
        before = random.choice(["<s>", *words])
        word = random.choice(["</s>", *words])
        yield sentences, before, word, random.choice([0, 0.5, 1])


write_it = Exercise(
    bigram_chance,
    generate_bigram_cases,
    hint="List every token that directly follows `before`, EOS "
    "included. All $V$ tokens gain `alpha`, so what does the total gain?",
)


def draw_smoothing_comparison() -> Figure:
    C = count_bigrams(line.split() for line in LINES)
    words = ["green", "tea", "like", "</s>", "we", "they", "apples"]
    V = len(words) + 1
    table = [
        [
            add_alpha(C, "like", w, 1, V),
            interpolate(C, "like", w, (0.7, 0.2), V),
            back_off(C, "like", w),
            kneser_ney(C, "like", w),
        ]
        for w in words
    ]
    figure, axes = sketch(4.9, 8.1)
    figure.set_size_inches(5.4, 3.2)  # wide cells, to fit their headings
    methods = ["add-one", "interpolation", "backoff", "Kneser–Ney"]
    heat(axes, table, at=(0.8, 1), rows=words, columns=methods)
    return figure


def generate_smoothing_problem(random: Random) -> Problem | None:
    nouns, verbs = ["dogs", "cats", "birds"], ["chase", "see"]
    sentences = [
        [random.choice(part) for part in (nouns, verbs, nouns)]
        for _ in range(3)
    ]
    C = count_bigrams(sentences)
    v, w = random.choice(sentences)[1], random.choice(sentences)[0]
    pair, total, successor_count = C[v][w], C[v].total(), len(C[v])
    if total < 2:
        return None
    tokens = sum(row.total() for row in C.values())
    count = sum(row[w] for row in C.values())
    if random.randrange(3):
        d = random.choice([0.5, 0.75])
        answer = kneser_ney(C, v, w, d)
        context_count = sum(w in row for row in C.values())
        bigram_count = sum(map(len, C.values()))
        discounted = max(pair - d, 0) / total
        reserved_mass = d * successor_count / total
        method_description = f"interpolated Kneser–Ney with discount ${d}$"
        steps = (
            f"The distinct tokens after `{v}` number {successor_count}. "
            f"Of the {bigram_count} distinct bigrams, those that end in "
            f"`{w}` number {context_count}.\n\n"
            rf"$$\begin{{aligned}}&\frac{{\max({pair} - {d}, 0)}}{{{total}}}"
            r"\\[6pt]"
            rf"&+ \frac{{{d} \times {successor_count}}}{{{total}}} \times "
            rf"\frac{{{context_count}}}{{{bigram_count}}} \approx {answer:.3g}"
            r"\end{aligned}$$"
        )
        mistakes = [
            (discounted, "Add the continuation probability's term."),
            (
                discounted + reserved_mass * count / tokens,
                "Count distinct bigrams, not occurrences.",
            ),
        ]
    else:
        tenths = random.randint(6, 9)
        bigram_weight = tenths / 10
        unigram_weight = (10 - tenths) / 10
        answer = interpolate(C, v, w, (bigram_weight, unigram_weight), V=6)
        method_description = (
            f"weight {bigram_weight} on the bigram estimate and "
            f"{unigram_weight} on the unigram"
        )
        steps = (
            f"`{w}` accounts for {count} of the {tokens} tokens.\n\n"
            rf"$${bigram_weight} \times \frac{{{pair}}}{{{total}}} "
            rf"+ {unigram_weight} \times "
            rf"\frac{{{count}}}{{{tokens}}} \approx {answer:.3g}$$"
        )
        mistakes = [
            (
                bigram_weight * pair / total
                + unigram_weight * count / (tokens - len(sentences)),
                "The total includes the EOS tokens.",
            )
        ]
    return Problem(
        "\n".join(f"- `<s> {' '.join(s)} </s>`" for s in sentences)
        + f"\n\nFrom these sentences, estimate "
        rf"$P(\text{{{w}}} \mid \text{{{v}}})$, using {method_description}. "
        "`</s>` is predicted like any word, and `<s>` is only a context.",
        answer,
        f"The count of `{v} {w}` is {pair}, and that of `{v}` is {total}. "
        + steps,
        mistakes,
    )


one_discount = Drill(generate_smoothing_problem)


def kneser_ney_chance(
    sentences: list[list[str]], before: str, word: str, d: float
) -> float:
    """Return P(word | before) by interpolated Kneser-Ney, with discount d.

    Put "<s>" before each sentence and "</s>" after it. `before` is
    "<s>" or a word that occurs, and d is from 0 to 1.
    """
    return kneser_ney(count_bigrams(sentences), before, word, d)


write_kneser_ney = Exercise(
    kneser_ney_chance,
    generate_bigram_cases,
    hint="Make a list of all the pairs, and a set of them. The first term "
    "needs the list. The reserved mass and the continuation probability "
    "both count members of the set.",
)
