import itertools
import tracemalloc
from collections import Counter

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import sparse
from sklearn.cluster import KMeans
from sklearn.metrics import euclidean_distances, silhouette_score

from snippets.ml.k_means import (
    centroid,
    k_means,
    k_means_plus_plus,
    lloyd_steps,
    mean_silhouette,
    squared_distances,
)

FORMATS = [np.asarray, sparse.csr_array, sparse.coo_matrix]


def make_column(*values):
    return np.array(values, dtype=float)[:, None]


def sample_points(seed, n=40, d=3):
    return np.random.default_rng(seed).normal(size=(n, d))


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: k_means([1, 2, 3], 2), "shape"),
        (lambda: k_means([[1], [np.nan]], 1), "finite"),
        (lambda: k_means(sparse.csr_array([[np.inf]]), 1), "finite"),
        (lambda: mean_silhouette(make_column(1, 2), ["a", np.nan]), "missing"),
        (
            lambda: next(lloyd_steps(sparse.csr_array([[np.nan]]), [[0]])),
            "finite",
        ),
        (lambda: k_means([[1], [2]], 3), "the point count, 2, got 3"),
        (lambda: k_means([[1], [2]], 0), "k must be at least 1"),
        (lambda: k_means([[1], [2]], 1, restarts=0), "restarts"),
        (lambda: next(lloyd_steps([[1, 2]], [[1]] * 3)), "2 features, got 1"),
        (lambda: mean_silhouette([[1], [2]], [0, 0]), "2 clusters, got 1"),
        (lambda: mean_silhouette([[1], [2]], [0, 1, 1]), "length 2, got 3"),
    ],
)
def test_invalid_values_are_rejected(call, message):
    with pytest.raises(ValueError, match=message):
        call()


@pytest.mark.parametrize(
    ("points", "k", "message"),
    [
        ({(0, 1): 2, (1, 1): 3}, 1, "points must contain numbers"),
        (np.zeros((2, 1), "datetime64[ns]"), 1, "points must contain numbers"),
        ([[1], [2]], 1.5, "k must be an integer"),
    ],
)
def test_invalid_types_are_rejected(points, k, message):
    with pytest.raises(TypeError, match=message):
        k_means(points, k)


@pytest.mark.reference("scikit-learn")
@pytest.mark.parametrize("convert", [np.asarray, sparse.csr_array])
def test_distances_and_centroid(convert):
    points = sample_points(0)
    expected = euclidean_distances(points[:3], points, squared=True)
    actual = squared_distances(convert(points), points[:3])
    assert actual == pytest.approx(expected)
    mask = points[:, 0] > 0
    assert centroid(convert(points), mask)[0] == pytest.approx(
        points[mask].mean(axis=0)
    )


@pytest.mark.reference("scikit-learn")
@pytest.mark.parametrize("convert", FORMATS)
@pytest.mark.parametrize("seed", range(4))
def test_lloyd_steps_match_from_the_same_initialization(convert, seed):
    points = sample_points(seed)
    expected = KMeans(4, init=points[:4], tol=0).fit(points)
    steps = list(lloyd_steps(convert(points), points[:4]))
    assert steps[-1].labels.tolist() == expected.labels_.tolist()
    assert steps[-1].centers == pytest.approx(expected.cluster_centers_)
    assert steps[-1].inertia == pytest.approx(expected.inertia_)
    assert len(steps) == expected.n_iter_
    assert np.array_equal(points, sample_points(seed))


@pytest.mark.reference("brute force")
@pytest.mark.parametrize("seed", range(6))
def test_restarts_find_the_best_partition(seed):
    points, k = sample_points(seed, 6, 2), 1 + seed % 3
    labelings = np.array(list(itertools.product(range(k), repeat=6)))
    best = min(
        sum(points[c == j].var(axis=0).sum() * sum(c == j) for j in {*c})
        for c in labelings
    )
    assert k_means(points, k, restarts=30).inertia == pytest.approx(best)


@given(
    st.lists(st.tuples(*[st.integers(-2, 2)] * 2), min_size=1, max_size=9),
    st.integers(1, 4),
    st.sampled_from(FORMATS),
)
def test_result_is_a_fixed_point_even_with_duplicates(coordinates, k, convert):
    points = np.array(coordinates) * 0.1
    if k > len(set(coordinates)):
        with pytest.raises(ValueError, match="k must be at most"):
            k_means(convert(points), k)
        return
    centers, labels, inertia = k_means(convert(points), k, restarts=1)
    distances = ((points[:, None] - centers) ** 2).sum(axis=2)
    assert set(labels) == set(range(k))
    assert distances[range(len(coordinates)), labels] == pytest.approx(
        distances.min(1)
    )
    assert inertia == pytest.approx(distances.min(axis=1).sum())
    for j in range(k):
        assert centers[j] == pytest.approx(points[labels == j].mean(axis=0))


def test_steps_by_hand():
    steps = lloyd_steps(make_column(0, 2, 4, 10, 14), [[0], [6]])
    assert [(s.centers.ravel().tolist(), s.inertia) for s in steps] == [
        ([0, 6], 88),
        ([1, pytest.approx(28 / 3)], pytest.approx(11 + 200 / 9)),
        ([2, 12], 16),
    ]


@pytest.mark.parametrize("convert", FORMATS)
def test_an_empty_cluster_takes_the_farthest_point(convert):
    *_, last = lloyd_steps(
        convert(make_column(0, 1, 10, 11)), make_column(0, 10, 100)
    )
    assert last.inertia == 0.5
    points = convert(make_column(1, 2, 4, 9))
    _, second, *_ = lloyd_steps(points, make_column(1, 50, 60))
    assert second.centers.ravel().tolist() == [4, 9, 4]


def test_two_empty_clusters_take_different_points():
    _, second, *_ = lloyd_steps(make_column(0, 0.1, 0.5), make_column(0, 5, 6))
    assert second.centers.ravel() == pytest.approx([0.2, 0.5, 0.1])


@pytest.mark.parametrize("offset", [1e4, 1e9, 1e15])
def test_large_coordinates_lose_no_precision(offset):
    assert k_means(make_column(0, 1, 10, 11) + offset, 2).inertia == 1
    assert k_means(make_column(0, 1, offset, offset + 3), 3).inertia == 0.5


@pytest.mark.parametrize("convert", FORMATS)
@pytest.mark.parametrize("unit", [1e-20, 1e20])
def test_units_do_not_matter(convert, unit):
    result = k_means(convert(make_column(1000, 1001, 1010, 1011) * unit), 2)
    assert result.inertia / unit**2 == pytest.approx(1)


@pytest.mark.parametrize("convert", FORMATS)
def test_rounding_does_not_make_duplicates_distinct(convert):
    for seed in range(10):
        points = sample_points(seed, 2, 9)[[0, 1, 0, 1]] * 1000
        with pytest.raises(ValueError, match="distinct"):
            k_means_plus_plus(convert(points), 3, np.random.default_rng(0))


def test_plus_plus_samples_in_proportion_to_squared_distance():
    rng, points, draws = np.random.default_rng(0), make_column(0, 1, 3), 1500
    counts = Counter(
        tuple(k_means_plus_plus(points, 2, rng).ravel()) for _ in range(draws)
    )
    for a, b in itertools.product([0, 1, 3], repeat=2):
        probability = (a - b) ** 2 / ((points - a) ** 2).sum() / 3
        assert counts[a, b] / draws == pytest.approx(probability, abs=0.025)


def test_seed_and_restarts():
    points, rng = sample_points(1, 60, 6), np.random.default_rng(5)
    runs = [
        list(lloyd_steps(points, k_means_plus_plus(points, 6, rng)))[-1]
        for _ in range(12)
    ]
    for count in (1, 2, 12):
        best = min(run.inertia for run in runs[:count])
        assert k_means(points, 6, restarts=count, seed=5).inertia == best
    explicit = k_means(points, 6, restarts=10, seed=0)
    assert k_means(points, 6).inertia == explicit.inertia
    # With this seed, an eleventh run would do better than the default ten.
    eleven = k_means(points, 6, restarts=11, seed=2)
    assert eleven.inertia < k_means(points, 6, seed=2).inertia


def test_sparse_points_are_never_made_dense():
    points = sparse.random_array((2000, 20_000), density=2e-4, rng=0)
    tracemalloc.start()
    labels = k_means(points, 3, restarts=1).labels
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert labels.shape == (2000,)
    assert peak < 10e6  # dense would be 320e6


@pytest.mark.reference("scikit-learn")
@pytest.mark.parametrize("convert", FORMATS)
@pytest.mark.parametrize("labels", ["aabbcccd", "abababab", "bbbbbbba"])
def test_silhouette(convert, labels):
    points, labels = sample_points(0, 8), list(labels)
    assert mean_silhouette(convert(points), labels) == pytest.approx(
        silhouette_score(points, labels)
    )
    assert mean_silhouette(convert(np.ones((8, 2))), labels) == 0
