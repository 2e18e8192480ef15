"""Figures and practice for expected-running-time.md."""

from random import Random
from statistics import fmean

from notesite.kit import (
    BLUE,
    GREEN,
    INK,
    MUTED,
    ORANGE,
    RED,
    Drill,
    Explorer,
    Figure,
    Problem,
    arrow,
    grid,
    label,
    plot,
    sketch,
)
from snippets.randomized.expected_running_time import (
    box_search_costs,
    running_times,
)


def draw_cost_table() -> Figure:
    costs = box_search_costs(4, [0, 1])
    times = running_times(costs)
    means = [fmean(row) for row in costs]
    figure, axes = sketch(11.6, 5.6)
    colors = {times.best: GREEN, times.worst: RED}
    fills = {
        (i, j): colors[cost]
        for i, row in enumerate(costs)
        for j, cost in enumerate(row)
        if cost in colors
    }
    rows = [f"target in {i}" for i in range(4)]
    grid(axes, costs, (2.2, 1.4), rows, "01", fills, fontsize=13)
    label(axes, (3.2, 0.4), "start at", c=MUTED)
    top = {(means.index(times.expected), 0): ORANGE}
    column = [[mean] for mean in means]
    grid(axes, column, (5.2, 1.4), (), ["mean"], top, fontsize=13)
    for i, (name, definition, color) in enumerate(
        [
            ("best", "the smallest cell", GREEN),
            ("average", "the mean of the means", BLUE),
            ("expected", "the largest mean", ORANGE),
            ("worst", "the largest cell", RED),
        ]
    ):
        arrow(axes, (4.35, 1.9 + i), (5.05, 1.9 + i), MUTED)
        y, text = 0.9 + 1.25 * i, f"{name}: {times[i]}"
        label(axes, (7.1, y), text, c=color, ha="left", fontweight="bold")
        label(axes, (7.1, y + 0.48), definition, ha="left")
    return figure


def draw_expected_costs(start_count: int) -> tuple[Figure, str]:
    costs = box_search_costs(8, range(start_count))
    times = running_times(costs)
    means = [fmean(row) for row in costs]
    figure, axes = plot(height=2.9)
    colors = [ORANGE if mean == times.expected else BLUE for mean in means]
    axes.bar(range(8), means, 0.7, color=colors, alpha=0.8)
    for name, value, color in (
        ("worst", times.worst, RED),
        ("average", times.average, INK),
    ):
        axes.hlines(value, -0.6, 7.6, color, "--", lw=1.2)
        label(axes, (7.7, value), name, c=color, ha="left")
    axes.set(xlim=(-0.6, 9.1), ylim=(0, 8.6), xticks=range(8))
    axes.set(xlabel="target index", ylabel="expected cost")
    return figure, (
        f"The expected cost is the tallest bar, {times.expected:g}. The "
        f"average is {times.average:g} and the worst case is {times.worst}."
    )


levelling = Explorer(draw_expected_costs, "Possible starts", range(1, 9), 3)


def generate_table_problem(random: Random) -> Problem | None:
    costs = [[random.randint(1, 12) for _ in range(2)] for _ in range(3)]
    times = running_times(costs)
    if len(set(times)) < 4:
        return None
    means = ", ".join(f"{fmean(row):g}" for row in costs)
    definitions = {
        "expected": (times.expected, "the largest of the row means"),
        "average-case": (times.average, "the mean of the row means"),
        "worst-case": (float(times.worst), "the largest cell"),
    }
    measure = random.choice(["expected", "expected", *definitions])
    answer, definition = definitions.pop(measure)
    meaning = {
        "expected": "as a bound that holds for every input",
        "average-case": "if the inputs are equally likely",
        "worst-case": "over all inputs and random choices",
    }[measure]
    rows = [f"| {x} | {a} | {b} |" for x, (a, b) in zip("ABC", costs)]
    return Problem(
        "An algorithm flips one fair coin, and takes this many steps. What "
        f"is its **{measure}** running time, {meaning}?\n\n"
        "| Input | Heads | Tails |\n|---|---|---|\n" + "\n".join(rows),
        answer,
        f"The row means are {means}. The {measure} time is {definition}: "
        f"{answer:.3g}.",
        [
            *(
                (value, f"That is the {name} time, {description}.")
                for name, (value, description) in definitions.items()
            ),
            (
                fmean(map(max, zip(*costs))),
                "That lets the input depend on the random choice.",
            ),
        ],
    )


read_it = Drill(generate_table_problem)
