"""Figures and practice for las-vegas-and-monte-carlo.md."""

import math
from collections import Counter
from collections.abc import Iterator
from functools import cache
from random import Random

from notesite.kit import (
    BLUE,
    GREEN,
    INK,
    MUTED,
    RED,
    Drill,
    Exercise,
    Explorer,
    Figure,
    Problem,
    label,
    plot,
    sketch,
)
from snippets.randomized.las_vegas_and_monte_carlo import (
    find_las_vegas,
    find_monte_carlo,
    is_witness,
)

SPACES = "x" * 750 + "." * 250
RUNS = 4000


def draw_probe_sequences() -> Figure:
    figure, axes = plot()
    limit = 6
    for seed in range(10):
        probes = find_las_vegas(SPACES, ".", seed).probes
        failed = find_monte_carlo(SPACES, ".", limit, seed).position is None
        misses = range(1, probes)
        axes.plot(misses, [seed] * len(misses), "x", c=MUTED, ms=7)
        axes.plot(probes, seed, "o", c=GREEN, ms=9)
        if failed:
            axes.axhspan(seed - 0.42, seed + 0.42, fc=RED, alpha=0.13)
    axes.axvline(limit + 0.5, c=RED, ls="--", lw=1.4)
    label(axes, (limit + 0.7, -1), "Monte Carlo stops", c=RED, ha="left")
    axes.set(xlabel="probe", ylabel="seed", yticks=range(10), ylim=(9.7, -1.6))
    axes.set_xticks(range(1, 14))
    return figure


@cache
def count_probes_by_run() -> Counter[int]:
    return Counter(find_las_vegas(SPACES, ".", s).probes for s in range(RUNS))


def draw_geometric_tail(limit: int) -> tuple[Figure, str]:
    counts = count_probes_by_run()
    figure, axes = plot(height=2.9)
    probe_counts = range(1, 21)
    colors = [BLUE if t <= limit else RED for t in probe_counts]
    frequencies = [counts[t] / RUNS for t in probe_counts]
    axes.bar(probe_counts, frequencies, color=colors, alpha=0.6)
    probabilities = [0.25 * 0.75 ** (t - 1) for t in probe_counts]
    axes.plot(
        probe_counts, probabilities, ".", c=INK, label="geometric distribution"
    )
    axes.vlines(limit + 0.5, 0, 0.24, RED, "--", lw=1.4)
    error_rate = sum(n for t, n in counts.items() if t > limit) / RUNS
    label(
        axes, (limit + 0.8, 0.225), f"{error_rate:.1%} fail", c=RED, ha="left"
    )
    axes.set(xlabel="number of probes", ylabel=f"fraction of {RUNS:,} runs")
    axes.set(xlim=(0.3, 21), ylim=(0, 0.28), xticks=[1, 4, 8, 12, 16, 20])
    axes.legend(loc="upper right")
    return figure, (
        f"With a limit of {limit}, Monte Carlo fails in {error_rate:.1%} of "
        f"these runs. The formula gives {0.75**limit:.1%}."
    )


cut_off = Explorer(
    draw_geometric_tail, "Probe limit", [1, 2, 3, 4, 6, 8, 10, 12, 15], 6
)


def draw_pi_estimate() -> Figure:
    random = Random(0)
    points = [(random.random(), random.random()) for _ in range(200)]
    inside = [point for point in points if math.hypot(*point) < 1]
    outside = [point for point in points if point not in inside]
    figure, axes = sketch(1.9, 1.1)
    axes.set(xlim=(-0.05, 1.85), ylim=(-0.05, 1.05))
    axes.plot([0, 1, 1, 0, 0], [0, 0, 1, 1, 0], c=MUTED, lw=1)
    angles = [math.radians(degrees) for degrees in range(0, 91, 3)]
    xs, ys = list(map(math.cos, angles)), list(map(math.sin, angles))
    axes.fill_between(xs, ys, fc=BLUE, alpha=0.1)
    axes.plot(xs, ys, c=BLUE, lw=1.2)
    for group, color, name, y in (
        (inside, BLUE, "inside", 0.75),
        (outside, RED, "outside", 0.63),
    ):
        axes.plot(*zip(*group), "o", c=color, ms=3.5)
        label(axes, (1.08, y), f"{len(group)} {name}", c=color, ha="left")
    estimate = f"4 × {len(inside)}/200 = {4 * len(inside) / 200:.2f}"
    label(axes, (1.08, 0.42), estimate, ha="left", fontweight="bold")
    label(axes, (1.08, 0.3), f"π = {math.pi:.2f}…", ha="left")
    return figure


def generate_probing_problem(random: Random) -> Problem:
    free, limit = random.choice([10, 20, 30, 40, 60]), random.randint(2, 4)
    p = free / 100
    failure = (1 - p) ** limit
    opening = f"{free}% of parking spaces are free. A search makes "
    opening += f"up to {limit} independent random probes. "
    working = f"All of them fail with probability ${1 - p:g}^{limit} = "
    working += f"{failure:g}$."
    if random.random() < 0.5:
        return Problem(
            opening + "What is the probability of finding no space?",
            failure,
            working,
            [
                (1 - failure, "That is the success probability."),
                (p**limit, "Use the probability that a probe fails."),
                (1 - limit * p, "The successes are not disjoint events."),
            ],
        )
    return Problem(
        opening + "You rerun it until it succeeds. What is the expected "
        "number of runs?",
        1 / (1 - failure),
        f"{working} So the expected number of runs is\n\n"
        f"$$\\frac{{1}}{{1 - {failure:g}}} \\approx {1 / (1 - failure):.3g}$$",
        [
            (1 / p, "That counts probes, and a run can make several."),
            (1 / failure, "Divide by a run's success probability."),
        ],
    )


tries = Drill(generate_probing_problem)


def proves_composite(a: int, n: int) -> bool:
    """Return whether a is a Miller-Rabin witness for an odd n > a > 0."""
    return is_witness(a, n)


def generate_witness_cases(random: Random) -> Iterator[tuple[int, int]]:
    yield from [(2, 3), (2, 9), (7, 25), (2, 561), (2, 2047), (3, 2047)]
    for _ in range(100):
        n = random.randrange(5, 200, 2)
        yield random.randrange(1, n), n


write_it = Exercise(
    proves_composite,
    generate_witness_cases,
    hint="Halve `n - 1` until it is odd, counting the halvings. Then "
    "`pow(a, d, n)` starts the sequence. Which two values show that "
    "`a` is not a witness?",
)
