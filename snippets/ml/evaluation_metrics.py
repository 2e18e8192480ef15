"""Evaluation metrics for classification, ranking and regression."""

from bisect import bisect_left, bisect_right
from collections import Counter
from collections.abc import Hashable, Iterable
from statistics import fmean
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from snippets.checks import as_array, as_list, as_numbers, check_same_length
from snippets.ml.overfitting_and_underfitting import mean_squared_error
from snippets.ml.preprocessing import find_varying_columns

type ConfusionCounts = Counter[tuple[Hashable, Hashable]]


def _get_classes(counts: ConfusionCounts) -> set[Hashable]:
    return {label for pair in counts for label in pair}


def _check_classes(classes: set[Hashable], name: str) -> None:
    """Reject a mixture such as 1 and "1", and unthresholded scores."""
    if len({isinstance(label, str) for label in classes}) > 1:
        raise TypeError(
            f"{name} must be all strings or all numbers, got {classes!r:.60}"
        )
    for label in classes:
        if isinstance(label, float) and not label.is_integer():
            raise ValueError(
                f"{name} must be classes, got {label}; threshold any scores"
            )


def confusion_counts(
    labels: Iterable[Hashable], predicted: Iterable[Hashable]
) -> ConfusionCounts:
    """Return the confusion matrix, keyed by (true class, predicted class).

    Complexity: O(n) time and space, for n examples.
    """
    labels = as_list(labels, name="labels")
    predicted = as_list(predicted, name="predicted")
    check_same_length(labels=labels, predicted=predicted)
    if not labels:
        raise ValueError(f"labels must not be empty, got {labels}")
    counts = Counter(zip(labels, predicted))
    _check_classes(_get_classes(counts), "labels and predicted")
    return counts


def accuracy(
    labels: Iterable[Hashable], predicted: Iterable[Hashable]
) -> float:
    """Return the fraction of predictions that are correct.

    Complexity: O(n) time and space, for n examples.
    """
    counts = confusion_counts(labels, predicted)
    correct_count = sum(counts[c, c] for c in _get_classes(counts))
    return correct_count / counts.total()


class ClassScores(NamedTuple):
    precision: float
    recall: float
    f1: float


def precision_recall_f1(
    labels: Iterable[Hashable],
    predicted: Iterable[Hashable],
    positive: Hashable = 1,
) -> ClassScores:
    """Return the precision, recall and F1 score of the class `positive`.

    All other classes are negative. A ratio of 0 / 0 is reported as 0.

    Complexity: O(n) time and space, for n examples.
    """
    counts = confusion_counts(labels, predicted)
    classes = _get_classes(counts)
    _check_classes(classes | {positive}, "labels and positive")
    negative_classes = classes - {positive}
    tp = counts[positive, positive]
    fp = sum(counts[c, positive] for c in negative_classes)
    fn = sum(counts[positive, c] for c in negative_classes)
    if tp == 0:
        return ClassScores(0.0, 0.0, 0.0)
    return ClassScores(
        precision=tp / (tp + fp),
        recall=tp / (tp + fn),
        f1=2 * tp / (2 * tp + fp + fn),
    )


def macro_f1(
    labels: Iterable[Hashable], predicted: Iterable[Hashable]
) -> float:
    """Return the unweighted mean of the per-class F1 scores.

    Complexity: O(nk) time, O(n) space, for n examples and k classes.
    """
    labels = as_list(labels, name="labels")
    predicted = as_list(predicted, name="predicted")
    classes = _get_classes(confusion_counts(labels, predicted))
    return fmean(precision_recall_f1(labels, predicted, c).f1 for c in classes)


def _sort_scores_by_class(
    labels: Iterable[int], scores: Iterable[float]
) -> tuple[list[float], list[float]]:
    """Return the sorted scores of the negatives, and of the positives."""
    labels = as_list(labels, name="labels")
    scores = as_numbers(scores, name="scores")
    check_same_length(labels=labels, scores=scores)
    if set(labels) != {0, 1}:
        raise ValueError(
            f"labels must be 0 or 1 and include both, got {set(labels)!r:.40}"
        )
    negatives = [score for y, score in zip(labels, scores) if y == 0]
    positives = [score for y, score in zip(labels, scores) if y == 1]
    return sorted(negatives), sorted(positives)


class OperatingPoint(NamedTuple):
    threshold: float  # a score at or above it is predicted positive
    precision: float
    recall: float
    false_positive_rate: float


def threshold_sweep(
    labels: Iterable[int], scores: Iterable[float]
) -> list[OperatingPoint]:
    """Return the points of the ROC and precision-recall curves.

    Each distinct score is used as a threshold, in descending order.

    Complexity: O(n log n) time, O(n) space, for n examples.
    """
    negatives, positives = _sort_scores_by_class(labels, scores)
    points = []
    for threshold in sorted({*negatives, *positives}, reverse=True):
        tp = len(positives) - bisect_left(positives, threshold)
        fp = len(negatives) - bisect_left(negatives, threshold)
        precision = tp / (tp + fp)
        recall = tp / len(positives)
        fpr = fp / len(negatives)
        points.append(OperatingPoint(threshold, precision, recall, fpr))
    return points


def roc_auc(labels: Iterable[int], scores: Iterable[float]) -> float:
    """Return the area under the ROC curve, for labels of 0 and 1.

    This is the probability that a random positive example scores higher
    than a random negative one, with a tie counted as a half.

    Complexity: O(n log n) time, O(n) space, for n examples.
    """
    negatives, positives = _sort_scores_by_class(labels, scores)
    concordant_count = 0.0
    for score in positives:
        lower_count = bisect_left(negatives, score)
        tie_count = bisect_right(negatives, score) - lower_count
        concordant_count += lower_count + tie_count / 2
    return concordant_count / (len(positives) * len(negatives))


def average_precision(labels: Iterable[int], scores: Iterable[float]) -> float:
    """Return the mean precision over thresholds, weighted by added recall.

    Complexity: O(n log n) time, O(n) space, for n examples.
    """
    area = 0.0
    previous_recall = 0.0
    for point in threshold_sweep(labels, scores):
        area += (point.recall - previous_recall) * point.precision
        previous_recall = point.recall
    return area


def mean_absolute_error(y: ArrayLike, predicted: ArrayLike) -> float:
    """Return the mean absolute error (MAE), the mean of |y - predicted|.

    Complexity: O(n) time and space, for n examples.
    """
    y = as_array(y, ndim=1, name="y")
    predicted = as_array(predicted, ndim=1, name="predicted")
    check_same_length(y=y, predicted=predicted)
    if not len(y):
        raise ValueError(f"y must not be empty, got {y}")
    return float(np.mean(abs(y - predicted)))


def r_squared(y: ArrayLike, predicted: ArrayLike) -> float:
    """Return the coefficient of determination, R² = 1 - MSE / Var(y).

    Complexity: O(n) time and space, for n examples.
    """
    y = as_array(y, ndim=1, name="y")
    mse = mean_squared_error(y, predicted)
    if not find_varying_columns(y[:, None]).item():
        raise ValueError(f"y must not be constant, got only {y[0]}")
    return 1 - mse / float(y.var())
