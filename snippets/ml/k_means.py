"""k-means clustering: Lloyd's algorithm, k-means++ and the silhouette."""

from collections.abc import Hashable, Iterable, Iterator
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray

from snippets.checks import Array, as_array, as_integer, as_list
from snippets.ml.preprocessing import CsrPoints, SparsePoints

# Relative to ‖x‖² + ‖μ‖², a smaller squared distance is rounding error.
SPARSE_DISTANCE_TOLERANCE = 1e-14


def _as_points(points: ArrayLike | SparsePoints) -> Array | CsrPoints:
    """Return an (n, d) matrix of finite floats, sparse if `points` is."""
    if not isinstance(points, SparsePoints):
        return as_array(points, ndim=2, name="points")
    matrix = points.tocsr()
    as_array(matrix.data, name="points")  # rejects NaN and infinity
    return matrix.astype(float, copy=False)


def _compute_sparse_distances(points: CsrPoints, centers: Array) -> Array:
    """Use ‖x‖² + ‖μ‖² - 2x·μ, because x - μ would be dense."""
    point_norms = np.asarray(points.power(2).sum(axis=1)).ravel()  # (n,)
    center_norms = (centers**2).sum(axis=1, keepdims=True)  # (k, 1)
    norm_sums = center_norms + point_norms  # (k, n)
    distances = norm_sums - 2 * (points @ centers.T).T  # (k, n)
    is_nonzero = distances > SPARSE_DISTANCE_TOLERANCE * norm_sums
    return np.where(is_nonzero, distances, 0)


def squared_distances(points: Array | CsrPoints, centers: Array) -> Array:
    """Return the (k, n) squared distances from k centers to n points.

    Complexity: O(nkd) time, O(nk + nd) space, in d dimensions.
    """
    if isinstance(points, SparsePoints):
        return _compute_sparse_distances(points.tocsr(), centers)
    return np.array([((points - mu) ** 2).sum(axis=1) for mu in centers])


def centroid(points: Array | CsrPoints, indices: ArrayLike) -> Array:
    """Return the (1, d) mean of the points that indices or a mask select.

    Complexity: O(md) time and space, for m selected points in d dimensions.
    """
    selected = points[np.asarray(indices)]  # (m, d)
    return np.asarray(selected.mean(axis=0)).reshape(1, -1)


class Clustering(NamedTuple):
    centers: Array  # (k, d)
    labels: NDArray[np.intp]  # (n,), the index of each point's nearest center
    inertia: float  # the sum of the squared distances to those centers


def lloyd_steps(
    points: ArrayLike | SparsePoints, centers: ArrayLike
) -> Iterator[Clustering]:
    """Yield each iteration of Lloyd's algorithm, while the inertia decreases.

    Complexity: O(nkd) time per iteration, O(nk + nd) space, for n points
    and k centers in d dimensions.
    """
    X = _as_points(points)  # (n, d)
    means = as_array(centers, ndim=2, name="centers")  # (k, d)
    if means.shape[1] != X.shape[1]:
        raise ValueError(
            f"centers must have {X.shape[1]} features, got {means.shape[1]}"
        )
    previous_inertia = np.inf
    while True:
        # Assignment step: each point joins its nearest center.
        distances = squared_distances(X, means)  # (k, n)
        labels = distances.argmin(axis=0)  # (n,)
        nearest_distances = distances.min(axis=0)  # (n,)
        inertia = float(nearest_distances.sum())
        if inertia >= previous_inertia:
            return
        yield Clustering(means, labels, inertia)
        previous_inertia = inertia
        # Update step: each center moves to the mean of its cluster.
        means = np.empty_like(means)
        farthest_first = iter(np.argsort(-nearest_distances, kind="stable"))
        for j in range(len(means)):
            indices = np.flatnonzero(labels == j)
            if not indices.size:  # reinitialize an empty cluster
                indices = np.array([next(farthest_first)])
            means[j] = centroid(X, indices)


def k_means_plus_plus(
    points: ArrayLike | SparsePoints, k: int, rng: np.random.Generator
) -> Array:
    """Sample k initial centers from the points, by k-means++.

    Complexity: O(nkd) time, O(nd) space, for n points in d dimensions.
    """
    X = _as_points(points)
    n = X.shape[0]
    k = as_integer(k, "k", minimum=1)
    if k > n:
        raise ValueError(f"k must be at most the point count, {n}, got {k}")
    centers = [centroid(X, [rng.integers(n)])]
    nearest_distances = np.full(n, np.inf)
    while len(centers) < k:
        new_distances = squared_distances(X, centers[-1])[0]  # (n,)
        nearest_distances = np.minimum(nearest_distances, new_distances)
        if not nearest_distances.any():
            raise ValueError(
                "k must be at most the distinct point count, "
                f"{len(centers)}, got {k}"
            )
        probabilities = nearest_distances / nearest_distances.sum()
        index = rng.choice(n, p=probabilities)
        centers.append(centroid(X, [index]))
    return np.vstack(centers)  # (k, d)


def k_means(
    points: ArrayLike | SparsePoints,
    k: int,
    *,
    restarts: int = 10,
    seed: int | None = 0,
) -> Clustering:
    """Cluster dense or sparse points, keeping the best of several runs.

    Each of the `restarts` runs is k-means++ and then Lloyd's algorithm.

    Complexity: O(nkd) time per iteration of each run, O(nk + nd) space, for
    n points in d dimensions.
    """
    restarts = as_integer(restarts, "restarts", minimum=1)
    rng = np.random.default_rng(seed)
    clusterings = (
        clustering
        for _ in range(restarts)
        for clustering in lloyd_steps(
            points, k_means_plus_plus(points, k, rng)
        )
    )
    return min(clusterings, key=lambda clustering: clustering.inertia)


def mean_silhouette(
    points: ArrayLike | SparsePoints, labels: Iterable[Hashable]
) -> float:
    """Return a clustering's mean silhouette coefficient, from -1 to 1.

    Complexity: O(n²d) time, O(nd) space, for n points in d dimensions.
    """
    X = _as_points(points)
    n = X.shape[0]
    label_array = np.array(as_list(labels, name="labels"))
    _, clusters, sizes = np.unique(
        label_array, return_inverse=True, return_counts=True
    )
    if len(clusters) != n:
        raise ValueError(f"labels must have length {n}, got {len(clusters)}")
    if len(sizes) < 2:
        raise ValueError(
            f"labels must name at least 2 clusters, got {len(sizes)}"
        )
    scores = np.zeros(n)  # the only point in a cluster scores 0
    for i in np.flatnonzero(sizes[clusters] > 1):
        distances = np.sqrt(squared_distances(X, centroid(X, [i]))[0])  # (n,)
        totals = np.bincount(clusters, weights=distances)  # (k,)
        cluster = clusters[i]
        a = totals[cluster] / (sizes[cluster] - 1)
        b = np.delete(totals / sizes, cluster).min()
        if a != b:  # avoids 0 / 0 for duplicate points
            scores[i] = (b - a) / max(a, b)
    return float(scores.mean())
