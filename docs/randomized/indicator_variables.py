"""Figures and practice for indicator-variables.md."""

import math
from collections import Counter
from collections.abc import Iterator
from itertools import permutations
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
    box,
    grid,
    label,
    plot,
    sketch,
)
from snippets.randomized.indicator_variables import (
    compute_collision_probability,
    expected_collisions,
    expected_coupon_draws,
    expected_empty_bins,
    expected_hires,
    expected_streaks,
)


def draw_indicator_table() -> Figure:
    orders = list(permutations("ABC"))
    cells = [[int(a == b) for a, b in zip(hats, "ABC")] for hats in orders]
    fills = {(i, j): BLUE for i in range(6) for j in range(3) if cells[i][j]}
    figure, axes = sketch(14, 9.2)
    names = [" ".join(order).lower() for order in orders]
    grid(axes, cells, (5, 1.6), names, "ABC", fills, fontsize=13)
    grid(axes, [[sum(row)] for row in cells], (8.8, 1.6), (), ["sum"])
    grid(axes, [["⅓"] * 3], (5, 8), ["mean"], fontsize=14)
    box(axes, (9.3, 8.5), 1, GREEN, (1, 1), fontsize=13, weight="bold")
    label(axes, (8.4, 8.5), "=")
    label(axes, (6.5, 0.4), "guest has own hat?")
    label(axes, (3, 4.4), "order of\nthe hats", ha="right")
    return figure


def draw_hires() -> Figure:
    scores = [
        8, 3, 12, 6, 16, 1, 10, 14, 5, 11, 20, 2, 15, 7, 18, 4, 13, 19, 9, 17,
    ]  # fmt: skip
    figure, axes = plot(height=2.5)
    for i, score in enumerate(scores, start=1):
        hired = score == max(scores[:i])
        color, alpha = (ORANGE, 0.9) if hired else (MUTED, 0.35)
        axes.bar(i, score, color=color, alpha=alpha)
        if hired:
            label(axes, (i, score + 1.5), "hire", c=ORANGE)
    ticks = [1, 5, 10, 15, 20]
    axes.set_xticks(ticks, ["1"] + [f"1/{i}" for i in ticks[1:]])
    axes.set(xlabel="probability that the candidate is hired", ylabel="score")
    axes.set(yticks=[], ylim=(0, 23))
    return figure


def draw_birthday_curves() -> Figure:
    figure, axes = plot(height=2.9)
    people = range(1, 71)
    pairs = [expected_collisions(n, 365) for n in people[:32]]
    axes.plot(people[:32], pairs, c=ORANGE)
    axes.plot(
        people, [compute_collision_probability(n, 365) for n in people], c=BLUE
    )
    probability = compute_collision_probability(23, 365)
    axes.plot([0, 23, 23], [probability, probability, 0], ":", c=MUTED, lw=1.2)
    axes.plot(23, probability, "o", c=BLUE)
    label(axes, (29, 1.25), "expected pairs", c=ORANGE, ha="right")
    label(axes, (55, 0.83), "P(collision)", c=BLUE)
    axes.set(xlabel="people", xlim=(0, 70), ylim=(0, 1.4))
    axes.set(xticks=[0, 10, 23, 40, 50, 60, 70], yticks=[0, 0.5, 1])
    return figure


def draw_bin_loads(n: int) -> tuple[Figure, str]:
    loads = Counter(Random(1).choices(range(20), k=n))
    figure, axes = sketch(20.4, 6.6)
    balls = [(x + 0.7, 5.7 - 0.9 * y) for x in loads for y in range(loads[x])]
    axes.plot(*zip(*balls), "o", c=BLUE, ms=13)
    for x in range(20):
        color = MUTED if loads[x] else ORANGE
        walls = [x + 0.27, x + 0.27, x + 1.13, x + 1.13]
        axes.plot(walls, [5.2, 6.25, 6.25, 5.2], c=color, lw=1.5)
    return figure, (
        f"{n} balls leave {20 - len(loads)} of these 20 bins empty. The "
        f"expectation is {expected_empty_bins(n, 20):.1f}."
    )


throwing = Explorer(draw_bin_loads, "Balls thrown", range(5, 46, 5), 20)


def generate_linearity_problem(random: Random) -> Problem:
    n, k = random.randint(4, 9), random.randint(2, 4)
    terms = " + ".join(f"1/{i}" for i in range(1, n + 1))
    setting, answer, working = random.choice(
        [
            (
                f"A loop reads {n} distinct numbers in random order. How many "
                "are larger than all before them, counting the first?",
                expected_hires(n),
                "Number $i$ is the largest of the first $i$ with probability "
                f"$1/i$, so add ${terms}$.",
            ),
            (
                f"A list has {n} distinct numbers in random order. How many "
                "pairs, neighbours or not, have the larger number first?",
                math.comb(n, 2) / 2,
                f"There are {math.comb(n, 2)} pairs, each an inversion "
                "with probability $1/2$.",
            ),
            (
                f"A fair coin is flipped {5 * n} times. At how many indices "
                f"do {k} heads in a row begin? The streaks may overlap.",
                expected_streaks(5 * n, k),
                f"There are {5 * n - k + 1} indices, each with probability "
                f"$1/2^{k}$.",
            ),
        ]
    )
    return Problem(
        f"{setting} Give the expected number.",
        answer,
        f"{working} By linearity, the expectation is {answer:.3g}.",
    )


add_them_up = Drill(generate_linearity_problem)


def generate_bins_problem(random: Random) -> Problem:
    n, m = random.randint(4, 12), random.choice([5, 8, 10, 20])
    opening = (
        f"Each of {n} keys goes to one of {m} slots, uniformly and "
        "independently. What is the expected number of "
    )
    empty, pairs = expected_empty_bins(n, m), expected_collisions(n, m)
    if random.random() < 0.4:
        return Problem(
            opening + "pairs of keys that share a slot?",
            pairs,
            f"There are ${n} \\cdot {n - 1}/2 = {math.comb(n, 2)}$ pairs. "
            f"Each collides with probability $1/{m}$, so the expectation "
            f"is {pairs:.3g}.",
            [(2 * pairs, "That counts each pair twice.")],
        )
    return Problem(
        opening + "keys that land in a slot that is already in use?",
        n - (m - empty),
        f"A slot stays empty with probability $(1 - 1/{m})^{{{n}}} = "
        f"{empty / m:.4f}$. So {empty:.3f} slots are expected to stay empty, "
        f"and {m - empty:.3f} to be used. Each of those has one first key, "
        f"which leaves ${n} - {m - empty:.3f} = {n - m + empty:.3f}$ others.",
        [
            (m - empty, "That many slots are used. How many keys remain?"),
            (pairs, "That counts pairs. Three keys in a slot count only 2."),
        ],
    )


bins = Drill(generate_bins_problem)


def generate_coupon_problem(random: Random) -> Problem:
    m, missing = random.randint(6, 15), random.randint(2, 5)
    answer = m * expected_hires(missing)
    terms = " + ".join(f"{m}/{j}" for j in range(missing, 0, -1))
    return Problem(
        f"Each packet holds one of {m} equally likely toys. You own "
        f"{m - missing} of the types. How many more packets do you expect to "
        "open to own them all?",
        answer,
        f"With $j$ types missing, a new one takes ${m}/j$ packets in "
        f"expectation.\n\n${terms} = {answer:.2f}$",
        [
            (expected_coupon_draws(m), "That starts from no toys at all."),
            (float(m * missing), "Any missing type will do, not a given one."),
        ],
    )


coupons = Drill(generate_coupon_problem)


def people_for_a_match(days: int, chance: float) -> int:
    """Return the fewest people for which P(shared birthday) >= chance.

    The year has `days` equally likely days, and 0 < chance < 1.
    """
    people = 2
    while compute_collision_probability(people, days) < chance:
        people += 1
    return people


def generate_birthday_cases(random: Random) -> Iterator[tuple[int, float]]:
    yield from [(1, 0.5), (2, 0.9), (365, 0.5), (365, 0.99)]
    for _ in range(40):
        yield random.randint(3, 900), round(random.uniform(0.02, 0.98), 5)


shared_birthday = Exercise(
    people_for_a_match,
    generate_birthday_cases,
    hint="Track the probability that all the birthdays so far *differ*. "
    "What does one more person multiply it by?",
)
