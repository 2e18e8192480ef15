"""Figures and practice for k-means.md."""

from collections.abc import Iterator
from random import Random

import numpy as np
from numpy.typing import NDArray

from notesite.kit import (
    BLUE,
    GREEN,
    INK,
    MUTED,
    ORANGE,
    PANEL_WIDTH,
    PAPER,
    Axes,
    Drill,
    Exercise,
    Explorer,
    Figure,
    Problem,
    plot,
)
from snippets.ml.k_means import (
    centroid,
    k_means,
    lloyd_steps,
    mean_silhouette,
    squared_distances,
)

STYLES = [(BLUE, "o"), (ORANGE, "s"), (GREEN, "^")]
FRAMES = [
    "start",
    *(f"{i}, {move}" for i in range(1, 6) for move in ("assign", "update")),
    "6, assign",
]


def sample_clustered_points() -> NDArray[np.float64]:
    rng = np.random.default_rng(0)
    true_centers = np.repeat([[2, 2], [7, 2.5], [4.8, 5.2]], 20, axis=0)
    return np.asarray(true_centers + rng.normal(0, 0.75, size=(60, 2)))


def draw_clusters(
    axes: Axes,
    points: NDArray[np.float64],
    centers: NDArray[np.float64],
    labels: NDArray[np.intp],
) -> None:
    for j, (center, (color, marker)) in enumerate(zip(centers, STYLES)):
        axes.plot(*points[labels == j].T, marker, color=color, alpha=0.75)
        axes.plot(*center, "X", color=color, ms=15, mec=PAPER, zorder=5)
    axes.set_aspect("equal")
    axes.set_axis_off()


def draw_iteration(frame: str) -> tuple[Figure, str]:
    points, index = sample_clustered_points(), FRAMES.index(frame)
    steps = list(lloyd_steps(points, [[0.7, 0.6], [0.7, 2.0], [1.0, 4.0]]))
    # Centroids change on even frames, and labels on odd ones.
    update_count = index // 2
    assignment_index = (index - 1) // 2
    centers = steps[update_count].centers
    figure, axes = plot(height=3.7)
    axes.set(xlim=(-0.4, 9.2), ylim=(0, 7.2))
    if index == 0:
        axes.plot(*points.T, "o", color=MUTED, alpha=0.6)
        draw_clusters(axes, points, centers, np.full(len(points), -1))
        return figure, "Three initial centroids, and no clusters yet."
    labels = steps[assignment_index].labels
    for j, (color, _) in enumerate(STYLES):
        members = points[labels == j]
        spokes = np.stack(
            [members, np.broadcast_to(centers[j], members.shape)], 1
        )
        axes.plot(*spokes.reshape(-1, 2).T, color=color, lw=0.6, alpha=0.3)
        trail = np.array(
            [step.centers[j] for step in steps[: update_count + 1]]
        )
        axes.plot(*trail.T, ":", color=INK, linewidth=1.2)
    draw_clusters(axes, points, centers, labels)
    if index % 2 == 0:
        note = "Each centroid moves to the mean of its points."
    elif assignment_index == 0:
        note = "Each point is assigned to its nearest centroid."
    elif changed := (labels != steps[assignment_index - 1].labels).sum():
        note = f"Points that change cluster: {changed}."
    else:
        note = "No assignment changes, so it has converged."
    inertia = ((points - centers[labels]) ** 2).sum()
    return figure, f"{note} Inertia: {inertia:,.1f}."


iterations = Explorer(draw_iteration, "Iteration", FRAMES, "3, assign")


def draw_local_minimum() -> list[Figure]:
    corners = np.array([[0.0, 0], [0, 1], [4, 0], [4, 1]])
    figures = []
    for name, start in [("Local minimum", [0, 1]), ("Global minimum", [0, 2])]:
        *_, (centers, labels, inertia) = lloyd_steps(corners, corners[start])
        figure, axes = plot(PANEL_WIDTH, 1.5)
        axes.fill(*corners[[0, 1, 3, 2]].T, color=MUTED, alpha=0.12, lw=0)
        for point, j in zip(corners, labels):
            spoke = np.transpose([point, centers[j]])
            axes.plot(*spoke, color=STYLES[j][0], linewidth=1, alpha=0.5)
        draw_clusters(axes, corners, centers, labels)
        axes.set(xlim=(-0.3, 4.3), ylim=(-0.3, 1.3))
        axes.set_title(f"{name}: inertia {inertia:g}")
        figures.append(figure)
    return figures


def draw_scores_by_k() -> list[Figure]:
    points = sample_clustered_points()
    runs = {k: k_means(points, k) for k in range(1, 8)}
    inertias = {k: run.inertia for k, run in runs.items()}
    scores = {k: mean_silhouette(points, runs[k].labels) for k in range(2, 8)}
    best = max(scores, key=lambda k: scores[k])
    figures = []
    for title, values in [("Inertia", inertias), ("Mean silhouette", scores)]:
        figure, axes = plot(PANEL_WIDTH, 2.5)
        axes.plot(list(values), list(values.values()), marker="o", color=BLUE)
        axes.plot(
            best, values[best], "o", ms=13, mfc="none", mec=ORANGE, mew=2
        )
        axes.set(title=title, xlabel="clusters, k", xticks=list(runs))
        axes.set(xlim=(0.6, 7.4), ylim=(0, 1.15 * max(values.values())))
        figures.append(figure)
    return figures


def draw_rings() -> Figure:
    rng = np.random.default_rng(0)
    angles = np.linspace(0, 2 * np.pi, 45, endpoint=False)
    circle = np.column_stack([np.cos(angles), np.sin(angles)])
    points = np.vstack([circle[::2], 3 * circle])
    points += rng.normal(0, 0.1, points.shape)
    centers, labels, _ = k_means(points, 2)
    figure, axes = plot(height=2.4)
    draw_clusters(axes, points, centers, labels)
    across = centers[1] - centers[0]
    along = 3.6 * np.array([-across[1], across[0]]) / np.linalg.norm(across)
    boundary = centers.mean(axis=0) + np.array([along, -along])
    axes.plot(*boundary.T, "--", color=MUTED, linewidth=1.2)
    return figure


def generate_update_problem(random: Random) -> Problem | None:
    values = sorted(random.sample(range(1, 20), 6))
    low, high = sorted(random.sample(values, 2))
    steps = list(lloyd_steps([[x] for x in values], [[low], [high]]))
    if (low + high) / 2 in values or len(steps) < 2:
        return None
    members = [x for x, j in zip(values, steps[0].labels) if j == 1]
    mean = float(steps[1].centers[1, 0])
    if len(members) < 2 or mean == high:
        return None
    return Problem(
        f"k-means runs on the points {', '.join(map(str, values))}, from "
        f"centroids at {low} and {high}. After one assignment and one update, "
        f"where is the centroid that began at {high}?",
        mean,
        f"The boundary lies halfway, at {(low + high) / 2:g}. The points "
        "above it have the mean\n\n"
        rf"$$\frac{{{' + '.join(map(str, members))}}}{{{len(members)}}}"
        f" = {mean:.4g}$$",
        [
            (float(steps[1].centers[0, 0]), "That is the other centroid."),
            (float(np.median(members)), "That is the median. Take the mean."),
            (
                (sum(members) + high) / (len(members) + 1),
                "The old centroid does not count as an extra point.",
            ),
        ],
    )


one_step = Drill(generate_update_problem)


def generate_initialization_problem(random: Random) -> Problem | None:
    values = sorted(random.sample(range(13), 5))
    first, second, asked = random.sample(values, 3)
    points = np.array(values, dtype=float)[:, None]
    starts = np.array([[first], [second]], dtype=float)
    both = squared_distances(points, starts).astype(int)  # shown as integers
    nearest, i = both.min(axis=0), values.index(asked)
    probability = float(nearest[i] / nearest.sum())
    return Problem(
        f"k-means++ runs on the points {', '.join(map(str, values))}, and has "
        f"picked {first} and {second}. What is the probability that it picks "
        f"{asked} next?",
        probability,
        "The squared distances to the nearer of the two are "
        f"{', '.join(map(str, nearest))}. So the probability is "
        f"${nearest[i]}/{nearest.sum()} = {probability:.3g}$.",
        [
            (
                nearest[i] ** 0.5 / (nearest**0.5).sum(),
                "Square the distances.",
            ),
            (both[1, i] / both[1].sum(), "Measure to the *nearer* centroid."),
            (1 / 3, "Distant points are more likely to be picked."),
        ],
    )


next_start = Drill(generate_initialization_problem)


def generate_silhouette_problem(random: Random) -> Problem:
    values = sorted(random.sample(range(20), 5))
    own, other, point = values[:3], values[3:], random.choice(values[:3])
    a = sum(abs(point - x) for x in own) / 2
    b = sum(other) / 2 - point
    score = (b - a) / max(a, b)
    return Problem(
        f"One cluster holds the points {', '.join(map(str, own))}, and the "
        f"other {other[0]} and {other[1]}. What is the silhouette of {point}?",
        score,
        f"Its mean distance is $a = {a:g}$ to the rest of its own cluster, "
        f"and $b = {b:g}$ to the other.\n\n"
        rf"$$\frac{{{b:g} - {a:g}}}{{{max(a, b):g}}} = {score:.3g}$$",
        [
            (-score, "Subtract $a$ from $b$."),
            (1 - a * 2 / 3 / b, "Leave the point itself out of $a$."),
        ],
    )


one_silhouette = Drill(generate_silhouette_problem)


def moved_centroids(
    points: list[list[int]], centers: list[list[int]]
) -> list[list[float]]:
    """Assign each point, then return each cluster's mean, in order.

    A tie goes to the earlier center. No cluster will be empty.
    """
    X = np.array(points, dtype=float)
    distances = squared_distances(X, np.array(centers, dtype=float))
    labels = distances.argmin(axis=0)
    clusters = [labels == j for j in range(len(centers))]
    return [centroid(X, mask)[0].tolist() for mask in clusters]


def generate_iteration_cases(
    random: Random,
) -> Iterator[tuple[list[list[int]], list[list[int]]]]:
    yield [[0], [2], [4], [10], [14]], [[0], [6]]
    grid = [[x, y] for x in range(8) for y in range(8)]
    for _ in range(60):
        points = random.sample(grid, random.randint(3, 8))
        yield points, random.sample(points, random.randint(1, 3))


write_a_round = Exercise(
    moved_centroids,
    generate_iteration_cases,
    hint="Assign *every* point before you move any center. Squared distances "
    "rank the centers just as distances do.",
)
