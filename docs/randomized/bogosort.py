"""Figures and practice for bogosort.md."""

import math
from collections import Counter
from itertools import permutations
from random import Random

from notesite.kit import (
    BLUE,
    GREEN,
    INK,
    MUTED,
    ORANGE,
    Drill,
    Figure,
    Problem,
    box,
    label,
    plot,
    sketch,
)
from snippets.randomized.bogosort import bogosort, compute_shuffle_limit


def draw_permutations() -> Figure:
    figure, axes = sketch(48, 19.5)
    for index, order in enumerate(permutations([1, 2, 3, 4])):
        x, y = 6 * (index % 8) + 1.5, 6.4 * (index // 8) + 5.4
        is_sorted = list(order) == sorted(order)
        xs, tops = [x + i for i in range(4)], [y - h for h in order]
        color, alpha = (GREEN, 1) if is_sorted else (MUTED, 0.55)
        axes.vlines(xs, y, tops, color, lw=6, alpha=alpha)
        if is_sorted:
            box(axes, (x + 1.5, y - 2), "", GREEN, (5.4, 5.6))
    return figure


def draw_tail_probability() -> Figure:
    runs = [bogosort([4, 3, 2, 1], seed=seed).shuffles for seed in range(2000)]
    figure, axes = plot()
    limits = range(0, 141, 4)
    tail = [(23 / 24) ** k for k in limits]
    axes.plot(limits, tail, c=INK, lw=1.2, label="formula")
    fractions = [sum(run > k for run in runs) / len(runs) for k in limits]
    axes.plot(limits, fractions, "o", c=BLUE, ms=4, label="2,000 runs")
    for k, name in (
        (24, "expectation"),
        (compute_shuffle_limit(4, 0.01), "limit"),
    ):
        height = (23 / 24) ** k
        axes.vlines(k, 0, height + 0.25, ORANGE, "--", lw=1.2)
        text = f"{name}, {k}:\n{height:.1%} unsorted"
        label(axes, (k - 3, height + 0.39), text, c=ORANGE, ha="left")
    axes.set(xlabel="shuffles so far", ylabel="fraction still unsorted")
    axes.set(xlim=(-2, 150), ylim=(0, 1.04))
    axes.legend()
    return figure


def generate_shuffle_problem(random: Random) -> Problem | None:
    items = random.choices(range(1, 6), k=random.randint(4, 6))
    repeats = [count for count in Counter(items).values() if count > 1]
    if items == sorted(items) or not repeats:
        return None
    total = math.factorial(len(items))
    sorted_count = math.prod(map(math.factorial, repeats))
    product = " \\cdot ".join(f"{count}!" for count in repeats)
    return Problem(
        f"The list `{items}` is shuffled uniformly at random until it is "
        "sorted. What is the expected number of shuffles?",
        total // sorted_count,
        f"There are ${len(items)}! = {total}$ equally likely permutations. "
        "Equal items can be exchanged, so "
        f"${product} = {sorted_count}$ of them are "
        f"sorted. The expectation is ${total} / {sorted_count} = "
        f"{total // sorted_count}$.",
        [
            (total, "With duplicates, several permutations are sorted."),
            (
                math.factorial(len(set(items))),
                "Each duplicate must be at a correct index too.",
            ),
        ],
    )


mean_wait = Drill(generate_shuffle_problem)
