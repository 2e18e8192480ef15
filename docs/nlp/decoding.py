"""Figures and practice for decoding.md."""

import math
from collections.abc import Iterator
from itertools import product
from random import Random
from typing import TypedDict

import numpy as np
import torch
import transformers

from notesite.kit import (
    BLUE,
    GREEN,
    MUTED,
    ORANGE,
    PANEL_WIDTH,
    BarChart,
    Drill,
    Exercise,
    Explorer,
    Figure,
    MultiExplorer,
    Problem,
    Slider,
    arrow,
    box,
    label,
    plot,
    recorded,
    sketch,
)
from snippets.neural.checkpoints import GPT2, download_checkpoint
from snippets.nlp.decoding import (
    NextTokenModel,
    apply_temperature,
    beam_search,
    greedy_decode,
    top_k_filter,
    top_p_filter,
)

TREE = {
    "": {"the": 0.6, "a": 0.4},
    "the": {"cat": 0.5, "dog": 0.3, "owl": 0.2},
    "a": {"bird": 0.9, "fox": 0.1},
}
FOODS = {
    "pear": 0.36, "plum": 0.24, "bun": 0.16, "fig": 0.1,
    "lot": 0.07, "shoe": 0.04, "the": 0.02, "of": 0.01,
}  # fmt: skip


def make_table_model(
    table: dict[str, dict[str, float]],
) -> NextTokenModel[str]:
    return lambda prefix: table.get(" ".join(prefix), {"</s>": 1})


def draw_search_tree() -> Figure:
    model = make_table_model(TREE)
    marked = {
        tuple(greedy_decode(model)[:2]): ("greedy", ORANGE),
        tuple(beam_search(model, 2).tokens[:2]): ("best", GREEN),
    }
    figure, axes = sketch(12, 6.2)
    box(axes, (0.9, 3.3), "<s>", MUTED, (1.3, 0.8))
    for first, y, rows, color in (
        ("the", 1.7, [0.5, 1.7, 2.9], ORANGE),
        ("a", 5, [4.4, 5.6], GREEN),
    ):
        arrow(axes, (1.6, 3.3), (3.1, y), color)
        label(axes, (2, (y + 3.3) / 2 + (y - 3.3) / 4), TREE[""][first])
        box(axes, (3.8, y), first, color, (1.3, 0.8), fontsize=13)
        for row, (word, p) in zip(rows, TREE[first].items()):
            name, shade = marked.get((first, word), ("", MUTED))
            arrow(axes, (4.5, y), (6.9, row), shade)
            above = -0.35 if row <= y else 0.35
            label(axes, (6, y + 0.62 * (row - y) + above), p)
            box(axes, (7.6, row), word, shade, (1.3, 0.8), fontsize=13)
            text = f"{TREE[''][first] * p:.2f}  {name}"
            label(axes, (8.6, row), text, c=shade, ha="left", fontsize=13)
    return figure


def draw_temperature(temperature: float) -> tuple[Figure, str]:
    q = apply_temperature(list(FOODS.values()), temperature)
    figure, axes = plot(height=2.6)
    axes.bar(list(FOODS), q, color=[BLUE] * 5 + [ORANGE] * 3, alpha=0.85)
    axes.plot(
        list(FOODS.values()), "_", c=MUTED, ms=26, mew=1.5, label="T = 1"
    )
    axes.set(ylim=(0, 0.9), ylabel="probability", title="She ate a …")
    axes.legend(markerscale=0.7)
    return figure, f"The three implausible words total {q[5:].sum():.1%}."


heating = Explorer(
    draw_temperature, "Temperature", [0.25, 0.5, 0.75, 1, 1.5, 2, 5], 0.5
)


def draw_nuclei() -> list[Figure]:
    peaked = [0.88, 0.04, 0.03, 0.02, 0.01, 0.01, 0.005, 0.005]
    flat = [0.2, 0.18, 0.16, 0.14, 0.12, 0.1, 0.06, 0.04]
    figures = []
    for title, q in (("Once upon a …", peaked), ("She ate a …", flat)):
        kept = top_p_filter(q, 0.85) > 0
        figure, axes = plot(PANEL_WIDTH, 2.2)
        ranks = np.arange(1, 9)
        axes.bar(ranks, q, color=[BLUE if k else MUTED for k in kept])
        edge = kept.sum() + 0.5
        axes.axvspan(0.4, edge, color=BLUE, alpha=0.12, lw=0)
        label(
            axes, (edge + 0.2, 0.75), f"keeps {kept.sum()}", c=BLUE, ha="left"
        )
        axes.set(title=title, xlabel="token rank", xticks=ranks)
        axes.set(xlim=(0.4, 9), ylim=(0, 1), ylabel="probability")
        figures.append(figure)
    return figures


PROMPTS = ["The United States of", "I'd like a cup of", "I went to the"]
# Each maps a slider's text to the value of its parameter.
TEMPERATURES = {"0.25": 0.25, "0.5": 0.5, "1 (off)": 1, "1.5": 1.5, "2": 2}
TOP_K_VALUES = {"1": 1, "2": 2, "5": 5, "10": 10, "50": 50, "off": None}
TOP_P_VALUES = {"0.5": 0.5, "0.7": 0.7, "0.9": 0.9, "0.95": 0.95, "off": 1}
TOKEN_BAR_COUNT = 8


class FilteredDistribution(TypedDict):
    settings: list[float | None]  # temperature, k, p
    probabilities: list[float]  # of each top token, then of all the others
    support_size: int


class PromptDistributions(TypedDict):
    top_tokens: list[str]
    vocabulary_size: int
    distributions: list[FilteredDistribution]


@recorded
def compute_gpt2_distributions() -> dict[str, PromptDistributions]:
    transformers.logging.disable_progress_bar()
    directory = download_checkpoint(GPT2)
    tokenizer = transformers.AutoTokenizer.from_pretrained(directory)
    model = transformers.GPT2LMHeadModel.from_pretrained(
        directory, attn_implementation="eager"
    )
    results: dict[str, PromptDistributions] = {}
    for prompt in PROMPTS:
        with torch.no_grad():
            logits = model(torch.tensor([tokenizer.encode(prompt)])).logits
        ranked = logits[0, -1].double().softmax(dim=0).sort(descending=True)
        distributions: list[FilteredDistribution] = []
        for temperature, k, p in product(
            TEMPERATURES.values(), TOP_K_VALUES.values(), TOP_P_VALUES.values()
        ):
            q = apply_temperature(ranked.values.numpy(), temperature)
            if k is not None:
                q = top_k_filter(q, k)
            q = top_p_filter(q, p)
            bars = [*q[:TOKEN_BAR_COUNT], q[TOKEN_BAR_COUNT:].sum()]
            distributions.append(
                {
                    "settings": [temperature, k, p],
                    # Significant digits: only a removed token rounds to 0.
                    "probabilities": [float(f"{bar:.5g}") for bar in bars],
                    "support_size": int(np.count_nonzero(q)),
                }
            )
        top_ids = ranked.indices[:TOKEN_BAR_COUNT].tolist()
        results[prompt] = {
            "top_tokens": [tokenizer.decode([i]) for i in top_ids],
            "vocabulary_size": len(ranked.values),
            "distributions": distributions,
        }
    return results


def draw_gpt2_distribution(
    prompt: str, temperature: str, k: str, p: str
) -> tuple[BarChart, str]:
    result = compute_gpt2_distributions()[prompt]
    settings = [TEMPERATURES[temperature], TOP_K_VALUES[k], TOP_P_VALUES[p]]
    [distribution] = [
        candidate
        for candidate in result["distributions"]
        if candidate["settings"] == settings
    ]
    tokens = [token.replace(" ", "␣") for token in result["top_tokens"]]
    return BarChart(distribution["probabilities"], [*tokens, "all others"]), (
        f"Tokens with nonzero probability: {distribution['support_size']:,} "
        f"of {result['vocabulary_size']:,}."
    )


gpt2_sampling = MultiExplorer(
    draw_gpt2_distribution,
    [
        Slider("Prompt", PROMPTS, "I'd like a cup of"),
        Slider("Temperature", list(TEMPERATURES), "1 (off)"),
        Slider("Top-k", list(TOP_K_VALUES), "off"),
        Slider("Top-p", list(TOP_P_VALUES), "off"),
    ],
)


def sample_distribution(random: Random, names: str) -> dict[str, float]:
    cuts = [0, *sorted(random.sample(range(1, 10), len(names) - 1)), 10]
    return {n: (b - a) / 10 for n, a, b in zip(names, cuts, cuts[1:])}


def generate_beam_problem(random: Random) -> Problem | None:
    a, b = random.sample([0.2, 0.25, 0.3, 0.35, 0.4, 0.45], 2)
    table = {"": {"A": a, "B": b, "C": round(1 - a - b, 2)}}
    table |= {first: sample_distribution(random, "XYZ") for first in "ABC"}
    best_probabilities = [
        math.exp(beam_search(make_table_model(table), k).log_p)
        for k in (1, 2, 3)
    ]
    if (
        len(set(table[""].values())) < 3
        or best_probabilities[2] < 1.05 * best_probabilities[0]
    ):
        return None
    kept = sorted("ABC", key=lambda first: -table[""][first])[:2]
    rows = (
        f"| {a} | {p} | {' | '.join(map(str, table[a].values()))} |\n"
        for a, p in table[""].items()
    )
    return Problem(
        "A model generates two tokens and stops. Each row gives a first "
        "token's probability, then the conditional probability of each "
        "second token.\n\n"
        f"| First | Probability | X | Y | Z |\n|---|---|---|---|---|\n"
        f"{''.join(rows)}\nWhat is the probability of the text that beam "
        "search returns, with a beam width of 2?",
        best_probabilities[1],
        f"The first step keeps {kept[0]} and {kept[1]}. Their best extensions "
        "have "
        + " and ".join(
            f"${table[''][a]} \\times {max(table[a].values())}$" for a in kept
        )
        + f". The larger is {best_probabilities[1]:.3g}.",
        [
            (
                best_probabilities[0],
                "That is greedy. Extend the second-best token too.",
            ),
            (best_probabilities[2], "That text's first token was pruned."),
        ],
    )


beam_by_hand = Drill(generate_beam_problem)


def generate_top_p_problem(random: Random) -> Problem | None:
    tokens = "ABCDE"[: random.randint(3, 5)]
    q = sorted(sample_distribution(random, tokens).values(), reverse=True)
    p = random.choice([0.7, 0.75, 0.8, 0.85, 0.9, 0.95])
    sharpened = apply_temperature(q, 0.5)
    final, cumulative = top_p_filter(sharpened, p), np.cumsum(sharpened)
    kept = int(np.count_nonzero(final))
    if q[0] == q[1] or kept in (1, len(q)) or abs(cumulative - p).min() < 0.01:
        return None
    return Problem(
        f"The next-token probabilities are {q}. Apply a temperature of 0.5, "
        f"and then top-p with $p = {p}$. What is the probability of "
        "sampling the first token?",
        float(final[0]),
        f"- Squaring and renormalizing gives {sharpened.round(3).tolist()}.\n"
        f"- The first {kept} reach {p}, with a total of "
        f"{cumulative[kept - 1]:.3f}.\n"
        f"- So the first gets ${sharpened[0]:.3f}/{cumulative[kept - 1]:.3f} "
        f"\\approx {final[0]:.3f}$.",
        [
            (float(sharpened[0]), "Now apply top-p, and renormalize."),
            (float(top_p_filter(q, p)[0]), "Apply the temperature first."),
            (float(sharpened[0] / p), "Divide by the total kept, not by $p$."),
        ],
    )


reshape_by_hand = Drill(generate_top_p_problem)


def next_beam(
    beam: dict[str, float], after: dict[str, dict[str, float]], width: int
) -> dict[str, float]:
    """Return the `width` most probable one-letter extensions of the beam.

    A beam maps each hypothesis to ln P. after[x][y] is the
    probability, above 0, that the letter y follows x. There are no ties.
    """
    candidates = {
        text + letter: log_p + math.log(p)
        for text, log_p in beam.items()
        for letter, p in after[text[-1]].items()
    }
    best = sorted(candidates, key=lambda text: candidates[text], reverse=True)[
        :width
    ]
    return {text: candidates[text] for text in best}


def generate_beam_cases(random: Random) -> Iterator[tuple[object, ...]]:
    for size in [1, 2, 3] * 15:
        texts = random.sample(["aa", "ab", "ba", "bb"], size)
        beam = {text: -round(random.uniform(1, 3), 4) for text in texts}
        p, q = (random.choice([1, 2, 3, 4, 6, 7, 8, 9]) for _ in "pq")
        after = {
            "a": {"a": p / 10, "b": (10 - p) / 10},
            "b": {"a": q / 10, "b": (10 - q) / 10},
        }
        yield beam, after, random.randint(1, 3)


write_beam = Exercise(
    next_beam,
    generate_beam_cases,
    hint="Rank the extensions of *all* the hypotheses together. The best "
    "two may have the same prefix.",
)


def nucleus_of(probabilities: list[float], p: float) -> list[float]:
    """Return the top-p distribution, renormalized and in the same order.

    Keep the fewest tokens whose probabilities reach p. There are no ties.
    """
    return [float(q) for q in top_p_filter(probabilities, p)]


def generate_top_p_cases(
    random: Random,
) -> Iterator[tuple[list[float], float]]:
    yield from [([1.0], 0.5), ([0.25, 0.75], 0.75), ([0.25, 0.75], 1.0)]
    for size in [2, 3, 5] * 40:
        cuts = [0, *sorted(random.sample(range(1, 64), size - 1)), 64]
        q = [(b - a) / 64 for a, b in zip(cuts, cuts[1:])]  # these add exactly
        if len(set(q)) == size:
            yield q, random.choice([0.1, 0.5, 0.75, 0.9])


write_nucleus = Exercise(
    nucleus_of,
    generate_top_p_cases,
    hint="Sort the *indices* by probability, and take them until the total "
    "reaches `p`. The token that crosses the threshold is kept.",
)
