import math

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose
from sklearn import metrics

from snippets.ml.evaluation_metrics import (
    accuracy,
    average_precision,
    confusion_counts,
    macro_f1,
    mean_absolute_error,
    precision_recall_f1,
    r_squared,
    roc_auc,
    threshold_sweep,
)


@pytest.mark.reference("scikit-learn")
@pytest.mark.parametrize("seed", range(12))
def test_classification_metrics(seed):
    y, predicted = np.random.default_rng(seed).choice(list("abcd"), (2, 7))
    classes = sorted({*y, *predicted})
    counts = confusion_counts(y, predicted)
    matrix = [[counts[a, b] for b in classes] for a in classes]
    assert matrix == metrics.confusion_matrix(y, predicted).tolist()
    expected = metrics.precision_recall_fscore_support(
        y, predicted, average=None, zero_division=0
    )
    actual = [precision_recall_f1(y, predicted, c) for c in classes]
    assert_allclose(actual, np.transpose(expected[:3]))
    assert_allclose(macro_f1(iter(y), iter(predicted)), expected[2].mean())
    micro_f1 = metrics.f1_score(y, predicted, average="micro")
    assert accuracy(y, predicted) == pytest.approx(micro_f1)


@pytest.mark.reference("scikit-learn")
@pytest.mark.parametrize("seed", range(12))
def test_ranking_metrics_with_ties(seed):
    rng = np.random.default_rng(seed)
    y = [0, 1, *rng.integers(0, 2, 9)]
    scores = rng.integers(0, 6, 11)
    thresholds, precision, recall, fpr = zip(*threshold_sweep(y, scores))
    roc = metrics.roc_curve(y, scores, drop_intermediate=False)
    assert_allclose([fpr, recall, thresholds], np.array(roc)[:, 1:])
    expected_precision = metrics.precision_recall_curve(y, scores)[0]
    assert_allclose(precision, expected_precision[-2::-1])
    assert_allclose(roc_auc(y, scores), metrics.roc_auc_score(y, scores))
    assert_allclose(
        average_precision(y, scores),
        metrics.average_precision_score(y, scores),
    )


def test_removing_a_true_positive_need_not_lower_precision():
    labels = [0, 0, 0, 1, 0, 0, 1, 0, 1, 1]
    points = threshold_sweep(labels, range(10))
    assert [point.precision for point in points[:2]] == [1, 1]
    assert [point.recall for point in points[:2]] == [0.25, 0.5]


@pytest.mark.reference("scikit-learn")
@pytest.mark.parametrize("unit", [1, 1e-20, 1e9])
def test_regression_metrics(unit):
    y, predicted = unit * np.random.default_rng(0).normal(size=(2, 9))
    assert_allclose(
        mean_absolute_error(y, predicted),
        metrics.mean_absolute_error(y, predicted),
    )
    assert_allclose(r_squared(y, predicted), metrics.r2_score(y, predicted))
    assert mean_absolute_error([unit], [0]) == unit


@pytest.mark.parametrize("dtype", [bool, float, np.uint8, "Int64", "category"])
def test_the_dtype_and_index_of_the_labels_have_no_effect(dtype):
    y = pd.Series([1, 1, 0, 0], index=[3, 2, 1, 0]).astype(dtype)
    assert precision_recall_f1(y, [1, 0, 0, 0]) == (1, 0.5, 2 / 3)
    assert roc_auc(y, [4, 2, 3, 1]) == 0.75


@pytest.mark.parametrize(
    ("y", "predicted", "error", "message"),
    [
        ([0, 1], [0.2, 0.9], ValueError, "threshold"),
        ([0, 1], ["0", "1"], TypeError, "all strings or all numbers"),
        ([], [], ValueError, "empty"),
        (["a", math.nan], ["a", "a"], ValueError, "missing"),
        ({0: 1, 1: 1}, [0, 1], TypeError, "labels must be a sequence"),
        ([0, 1], [0], ValueError, "lengths"),
    ],
)
@pytest.mark.parametrize("metric", [accuracy, precision_recall_f1, macro_f1])
def test_invalid_classes_are_rejected(metric, y, predicted, error, message):
    with pytest.raises(error, match=message):
        metric(y, predicted)


def test_no_true_positives_give_zero_scores():
    assert precision_recall_f1([0] * 4, [0] * 4, positive=1) == (0, 0, 0)
    assert precision_recall_f1(["ham"], ["ham"], "spam") == (0, 0, 0)
    assert precision_recall_f1([1, 0], [0, 1]) == (0, 0, 0)


def test_string_labels_require_a_string_as_the_positive_class():
    with pytest.raises(TypeError, match="labels and positive"):
        precision_recall_f1(["spam", "ham"], ["spam", "ham"])


@pytest.mark.parametrize(
    ("y", "scores", "error", "message"),
    [
        ([1, 1], [0.1, 0.2], ValueError, "0 or 1"),
        ([1, 2], [0.1, 0.2], ValueError, "0 or 1"),
        ([0.1, 0.2], [0, 1], ValueError, "0 or 1"),
        ([0, 1], [0.1, math.nan], ValueError, "finite"),
        ([0, 1], [[0.9, 0.1], [0.2, 0.8]], TypeError, "must be a number"),
        ([0, 1], [0.1, 0.2, 0.3], ValueError, "lengths"),
    ],
)
def test_an_invalid_ranking_is_rejected(y, scores, error, message):
    with pytest.raises(error, match=message):
        roc_auc(y, scores)


@pytest.mark.parametrize("predicted", [[[1], [2]], [1], [1, math.nan]])
@pytest.mark.parametrize("metric", [mean_absolute_error, r_squared])
def test_predictions_never_broadcast(metric, predicted):
    with pytest.raises(ValueError, match="predicted"):
        metric([1, 2], predicted)


def test_empty_targets_are_rejected():
    with pytest.raises(ValueError, match="empty"):
        mean_absolute_error([], [])


@pytest.mark.parametrize("y", [[0, 0], [0.3, 0.1 + 0.2]])
def test_r_squared_rejects_constant_targets(y):
    with pytest.raises(ValueError, match=f"constant, got only {y[0]:.1f}$"):
        r_squared(y, [0.3, 0.4])
