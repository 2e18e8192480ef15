"""Figures and practice for decision-trees.md."""

from collections.abc import Iterator
from random import Random

import numpy as np
from numpy.typing import NDArray

from notesite.kit import (
    BLUE,
    INK,
    MUTED,
    ORANGE,
    PANEL_WIDTH,
    Axes,
    Drawing,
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
from snippets.ml.bias_variance import (
    ErrorDecomposition,
    decompose_error,
    repeated_predictions,
)
from snippets.ml.decision_trees import (
    Bagging,
    RegressionTree,
    TreeNode,
    best_split,
    split_gain,
    tree_rules,
)
from snippets.ml.overfitting_and_underfitting import Model


def draw_node(axes: Axes, node: TreeNode, x: float, depth: int) -> None:
    y = 0.7 + 2.3 * depth
    if not node.split:
        box(axes, (x, y), f"{node.value:g}", BLUE, (1.1, 0.9), fontsize=13)
        return
    box(axes, (x, y), f"rooms ≤ {node.split.threshold:g}", size=(2.9, 0.9))
    for child, side, answer in zip(node.children, [-1, 1], ["yes", "no"]):
        step = side * 1.8 / 2**depth
        arrow(axes, (x + step / 3, y + 0.5), (x + step, y + 1.8), MUTED)
        at = (x + 2 * step / 3 + side * 0.55, y + 1)
        label(axes, at, answer, color=MUTED)
        draw_node(axes, child, x + step, depth + 1)


def draw_small_tree() -> list[Figure]:
    rooms, rent = np.arange(1, 6)[:, None], [2, 4, 9, 9, 11]
    tree = RegressionTree(max_depth=2).fit(rooms, rent)
    diagram, axes = sketch(7.4, 6.1, PANEL_WIDTH)
    draw_node(axes, tree.root, 3.7, 0)
    stairs, axes = plot(PANEL_WIDTH, 2.9)
    edges = np.arange(0.5, 6)
    axes.stairs(tree.predict(rooms), edges, baseline=None, color=BLUE, lw=2)
    axes.plot(rooms, rent, "o", color=INK)
    axes.set(xlabel="rooms", ylabel="rent", ylim=(0, 12), xticks=range(1, 6))
    return [diagram, stairs]


def sample_sine_dataset(
    rng: np.random.Generator,
) -> tuple[NDArray[np.float64], NDArray[np.float64]]:
    X = rng.uniform(-1, 1, (60, 1))
    return X, rng.normal(np.sin(np.pi * X[:, 0]), 0.3)


def decompose_sine_error(model: Model, repeats: int) -> ErrorDecomposition:
    return decompose_error(
        model,
        true_function=lambda X: np.sin(np.pi * X[:, 0]),
        sample_inputs=lambda rng: rng.uniform(-1, 1, (60, 1)),
        X_test=np.linspace(-1, 1, 101)[:, None],
        noise_sd=0.3,
        repeats=repeats,
    )


def draw_trees_at_depth(limit: int | str) -> tuple[Drawing, str]:
    depth = limit if isinstance(limit, int) else None
    line = np.linspace(-1, 1, 201)[:, None]
    true_values = np.sin(np.pi * line[:, 0])
    fits = repeated_predictions(
        RegressionTree(depth), sample_sine_dataset, line, 8
    )
    X, y = sample_sine_dataset(np.random.default_rng(0))
    tree = RegressionTree(depth).fit(X, y)

    one, left = plot(PANEL_WIDTH, 2.9)
    left.plot(X, y, "o", color=MUTED, markersize=3)
    left.step(line, tree.predict(line), where="mid", color=BLUE, lw=1.6)
    many, right = plot(PANEL_WIDTH, 2.9)
    right.step(line, fits.T, where="mid", c=ORANGE, lw=0.9, alpha=0.6)
    for axes, title in [(left, "One tree"), (right, "Eight training sets")]:
        axes.plot(line, true_values, "--", color=INK, linewidth=1.3)
        axes.set(title=title, xlabel="x", ylim=(-1.9, 1.9))
        axes.set(xticks=[-1, 0, 1], yticks=[-1, 0, 1])
    bias2, variance, _, _ = decompose_sine_error(RegressionTree(depth), 200)
    return [one, many], (
        f"This tree has {len(tree_rules(tree))} leaves for 60 examples. "
        f"Over 200 training sets, bias² is {bias2:.3f} and variance "
        f"{variance:.3f}."
    )


by_depth = Explorer(
    draw_trees_at_depth,
    "Depth",
    [1, 2, 3, 4, 6, 8, "no limit"],
    start="no limit",
)


def draw_bagged_trees() -> list[Figure]:
    line = np.linspace(-1, 1, 301)[:, None]
    X, y = sample_sine_dataset(np.random.default_rng(0))
    figures = []
    tree, bag = RegressionTree().fit(X, y), Bagging(RegressionTree()).fit(X, y)
    for title, color, fit in [
        ("One unpruned tree", ORANGE, tree.predict(line)),
        ("25 bagged trees", BLUE, bag.predict(line)),
    ]:
        figure, axes = plot(PANEL_WIDTH, 2.6)
        axes.plot(X, y, "o", color=MUTED, markersize=3)
        axes.step(line, fit, where="mid", color=color, lw=1.4)
        axes.plot(line, np.sin(np.pi * line), "--", color=INK, linewidth=1)
        axes.set(title=title, xlabel="x", ylim=(-1.7, 1.7))
        axes.set(xticks=[-1, 0, 1], yticks=[-1, 0, 1])
        figures.append(figure)
    return figures


def draw_bias_and_variance() -> Figure:
    decompositions = {
        "stump": decompose_sine_error(RegressionTree(1), 1000),
        "unpruned": decompose_sine_error(RegressionTree(), 1000),
        "pruned": decompose_sine_error(RegressionTree(penalty=0.5), 1000),
        "bagged": decompose_sine_error(Bagging(RegressionTree(), 10), 300),
    }
    bias2, variance, _, _ = zip(*decompositions.values())
    figure, axes = plot(height=3.2)
    for shift, values, color, name in [
        (-0.19, bias2, BLUE, "bias²"),
        (0.19, variance, ORANGE, "variance"),
    ]:
        positions = np.arange(len(decompositions)) + shift
        bars = axes.barh(positions, values, 0.36, color=color, label=name)
        axes.bar_label(bars, fmt="%.4f", padding=4, color=INK)
    axes.set_yticks(range(len(decompositions)), list(decompositions))
    axes.set(xlim=(0, 0.115), ylim=(3.6, -0.6), xlabel="squared error")
    axes.legend(loc="lower right")
    return figure


def generate_gain_problem(random: Random) -> Problem | None:
    rents, n_left = random.sample(range(1, 13), 5), random.choice([2, 3])
    left, right = rents[:n_left], rents[n_left:]
    means = float(np.mean(left)), float(np.mean(right))
    gap = abs(means[0] - means[1])
    if means[0] % 1 or means[1] % 1 or gap < 2:
        return None
    gain = split_gain(len(left), means[0], len(right), means[1])
    before = float(np.var(rents)) * len(rents)
    return Problem(
        f"A split sends the targets {', '.join(map(str, left))} to the "
        f"left, and {', '.join(map(str, right))} to the right. Each child "
        "predicts its own mean. By how much does the sum of squared errors "
        "decrease, compared with a single leaf?",
        gain,
        f"The two means are {means[0]:g} and {means[1]:g}, so the gain is\n\n"
        rf"$$\frac{{{len(left)} \times {len(right)}}}{{5}}"
        rf"\,({means[0]:g} - {means[1]:g})^2 = {gain:.4g}$$"
        f"\n\nThe squared errors add up to {before:.4g} before the split, and "
        f"{before - gain:.4g} after it.",
        [
            (gap**2, "Multiply that by $n_L n_R / (n_L + n_R)$."),
            (gain / gap, "Square the difference between the means."),
            (gain / 5, "That is the decrease in the MSE. Use the sum."),
            (before - gain, "That is the remaining error."),
        ],
    )


find_a_gain = Drill(generate_gain_problem)


def generate_gini_problem(random: Random) -> Problem | None:
    a, b, c, d = (random.randint(0, 6) for _ in range(4))
    left, right, n = a + b, c + d, a + b + c + d
    if min(left, right) < 2 or n not in (8, 10) or a * d == b * c:
        return None
    # For two classes, Gini impurity is twice the variance of 0/1 labels.
    reduction = 2 * split_gain(left, a / left, right, c / right) / n
    before, on_left, on_right = (
        2 * spam * ham / (spam + ham) ** 2
        for spam, ham in [(a + c, b + d), (a, b), (c, d)]
    )
    return Problem(
        f"A split sends {a} spam and {b} genuine messages to the left, and "
        f"{c} spam and {d} genuine to the right. By how much does the Gini "
        "impurity decrease, with the two children weighted by size?",
        reduction,
        rf"By $1 - \sum p_c^2$, the impurity is {before:.4g} at the parent, "
        f"{on_left:.4g} on the left and {on_right:.4g} on the right.\n\n"
        rf"$${before:.4g} - \tfrac{{{left}}}{{{n}}} \cdot {on_left:.4g} - "
        rf"\tfrac{{{right}}}{{{n}}} \cdot {on_right:.4g} = {reduction:.3g}$$",
        [
            (before - reduction, "That is the remaining impurity."),
            (before - (on_left + on_right) / 2, "Weight each child by size."),
        ],
    )


gini_by_hand = Drill(generate_gini_problem)


def best_threshold(x: list[int], y: list[int]) -> float:
    """Return the split threshold that minimizes the sum of squared errors.

    Each child predicts its mean y. A threshold is halfway between two
    consecutive distinct values of x; in a tie, return the lowest. x is not
    sorted and may repeat. Neither x nor y is constant.
    """
    split = best_split([[value] for value in x], y)
    assert split
    return split.threshold


def generate_threshold_cases(
    random: Random,
) -> Iterator[tuple[list[int], list[int]]]:
    yield from [([1, 2], [0, 1]), ([1, 2, 3, 4, 5], [2, 4, 9, 9, 11])]
    for _ in range(80):
        size = random.randint(3, 8)
        yield (
            [1, 6, *random.choices(range(8), k=size)],
            random.sample(range(99), size + 2),
        )


write_the_cut = Exercise(
    best_threshold,
    generate_threshold_cases,
    hint="The candidates are the midpoints of `sorted(set(x))`. Score each "
    "by the *sum* of squared distances to each child's mean.",
)
