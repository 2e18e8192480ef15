"""Figures and practice for reservoir-sampling.md."""

from collections.abc import Iterator
from random import Random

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
from snippets.randomized.reservoir_sampling import (
    compute_best_hire_probability,
    reservoir_sample,
)

STREAM, SEED = "abcdefghij", 3


def draw_shuffle_tree() -> Figure:
    figure, axes = sketch(12, 5.2)
    box(axes, (6, 0.5), "_ _ _", MUTED, (1.6, 0.8), fontsize=13)
    for branch, first in enumerate("abc"):
        x = 2 + 4 * branch
        arrow(axes, (5.6 + 0.4 * branch, 0.95), (x, 2.1), MUTED)
        label(axes, ((3.3, 6.4, 8.7)[branch], 1.3), "⅓", c=MUTED, fontsize=13)
        box(axes, (x, 2.6), f"{first} _ _", BLUE, (1.6, 0.8), fontsize=13)
        rest = "abc".replace(first, "")
        for side, order in ((-1, rest), (1, rest[::-1])):
            arrow(axes, (x + 0.2 * side, 3.05), (x + side, 4.2), MUTED)
            label(axes, (x + side, 3.5), "½", c=MUTED, fontsize=13)
            text = " ".join(first + order)
            box(axes, (x + side, 4.7), text, GREEN, (1.6, 0.8), fontsize=13)
    return figure


def draw_reservoir(i: int) -> tuple[Figure, str]:
    random = Random(SEED)  # reproduces the sampler's random indices
    *_, drawn = (random.randrange(stop) for stop in range(4, i + 1))
    before, after = (reservoir_sample(STREAM[:n], 3, SEED) for n in (i - 1, i))
    figure, axes = sketch(12.6, 3.9)
    for y, name in ((0.6, "stream"), (1.95, "index"), (3.3, "reservoir")):
        label(axes, (2.1, y), name, ha="right")
    for index, item in enumerate(STREAM):
        x = index + 2.9
        if index >= i:
            label(axes, (x, 0.6), item, c=MUTED, fontsize=14)
            continue
        color = ORANGE if index == i - 1 else MUTED
        box(axes, (x, 0.6), item, color, fontsize=14)
        if index == drawn:
            box(axes, (x, 1.95), index, ORANGE, (0.7, 0.7))
        else:
            label(axes, (x, 1.95), index, c=BLUE if index < 3 else MUTED)
    for slot, item in enumerate(after):
        color = ORANGE if slot == drawn else BLUE
        box(axes, (slot + 2.9, 3.3), item, color, fontsize=14)
    outcome = f"replaces {before[drawn]}" if drawn < 3 else "is discarded"
    return figure, (
        f"Item {i} enters with probability 3/{i}. It draws index {drawn}, "
        f"so {STREAM[i - 1]} {outcome}."
    )


filling = Explorer(draw_reservoir, "Items seen", range(4, 11), 5)


def draw_secretary_curve() -> Figure:
    figure, axes = plot(height=2.7)
    probabilities = [
        compute_best_hire_probability(100, skip) for skip in range(100)
    ]
    best = probabilities.index(max(probabilities))
    axes.plot(probabilities, c=BLUE)
    axes.plot([best, best], [0, probabilities[best]], ":", c=ORANGE, lw=1.4)
    axes.plot(best, probabilities[best], "o", c=ORANGE, ms=7)
    label(axes, (best, 0.41), f"{probabilities[best]:.1%}", c=ORANGE)
    axes.set(xlabel="candidates skipped, of 100", ylabel="success probability")
    axes.set(xticks=[0, 20, best, 60, 80, 100], ylim=(0, 0.45))
    return figure


def generate_replacement_problem(random: Random) -> Problem:
    k = random.randint(2, 5)
    i = k + random.randint(2, 6)
    n = i + random.randint(2, 10)
    answer = k / i - k / n
    return Problem(
        f"A sampler keeps the first {k} items of a stream. After that, item "
        f"$i$ replaces a random one of them with probability ${k}/i$, "
        f"counting from 1. The stream has {n} items. What is the "
        f"probability that item {i} enters, but is later replaced?",
        answer,
        f"It enters with probability ${k}/{i}$. It survives each later item "
        "$j$ with probability $(j - 1)/j$, and those multiply to "
        f"${i}/{n}$.\n\n"
        f"$$\\frac{{{k}}}{{{i}}} \\left(1 - \\frac{{{i}}}{{{n}}}\\right) "
        f"\\approx {answer:.3g}$$",
        [
            (k / n, "That is the probability that it enters and remains."),
            (1 - i / n, "It must enter the reservoir first."),
        ],
    )


survival = Drill(generate_replacement_problem)


def generate_secretary_problem(random: Random) -> Problem:
    n = random.randint(4, 12)
    skip = random.randint(max(1, n - 5), n - 2)
    answer = compute_best_hire_probability(n, skip)
    terms = " + ".join(f"{skip}/{i}" for i in range(skip, n))
    return Problem(
        f"{n} candidates, no two equally good, arrive in random order. You "
        f"reject the first {skip}, and then hire the first who beats all "
        "before. What is the probability that you hire the best of all?",
        answer,
        f"The best is candidate $i$ with probability $1/{n}$, and you reach "
        f"that candidate with probability ${skip}/(i - 1)$. Sum over $i$ "
        f"from {skip + 1} to {n}:"
        f"\n\n$({terms})/{n} \\approx {answer:.3g}$",
        [(1 - skip / n, "Another candidate may exceed the threshold first.")],
    )


secretary = Drill(generate_secretary_problem)


def replay_reservoir(
    stream: list[str], k: int, coins: list[float]
) -> list[str]:
    """Return the k slots of a reservoir, after the whole stream.

    coins[i] is a uniform number in [0, 1) for stream[i]. An item that must
    draw one of s indices gets int(coins[i] * s). Slots count from 0.
    """
    reservoir = stream[:k]
    for i in range(k, len(stream)):
        slot = int(coins[i] * (i + 1))
        if slot < k:
            reservoir[slot] = stream[i]
    return reservoir


def generate_stream_cases(
    random: Random,
) -> Iterator[tuple[list[str], int, list[float]]]:
    yield [], 1, []
    yield ["a", "b"], 1, [0.3, 0.7]
    for _ in range(100):
        stream = list("abcdefghij"[: random.randint(1, 10)])
        variates = [random.randrange(1, 100, 2) / 101 for _ in stream]
        yield stream, random.randint(1, 4), [round(c, 3) for c in variates]


replay = Exercise(
    replay_reservoir,
    generate_stream_cases,
    hint="The first `k` items need no random index. After that, there is "
    "one index for each item so far, including the current one.",
)
