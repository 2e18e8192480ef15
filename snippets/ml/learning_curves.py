"""Training and validation error as functions of the training set size."""

from collections.abc import Iterable
from typing import NamedTuple

import numpy as np

from snippets.checks import Array, as_integer, check_range
from snippets.ml.cross_validation import Loss
from snippets.ml.indexing import Indices, take_rows, validate_folds
from snippets.ml.overfitting_and_underfitting import Model, clone_and_fit


class LearningCurve(NamedTuple):
    training: Array  # (size_count, fold_count)
    validation: Array  # (size_count, fold_count)


def learning_curve[Inputs, Targets](
    model: Model[Inputs, Targets],
    X: Inputs,
    y: Targets,
    sizes: Iterable[int],
    folds: Iterable[tuple[Indices, Indices]],
    loss: Loss[Targets],
    seed: int | None = 0,
) -> LearningCurve:
    """Return the training and validation loss at each training set size.

    Each fit uses a random subset of one fold's training examples.

    Complexity: sk fits, for s sizes and k folds.
    """
    folds = validate_folds(folds, X, y)
    sizes = [as_integer(size, name="sizes") for size in sizes]
    max_size = min(len(training) for training, _ in folds)
    for size in sizes:
        check_range(size, name="sizes", minimum=1, maximum=max_size)

    def evaluate(fitted: Model[Inputs, Targets], indices: Indices) -> float:
        predictions = fitted.predict(take_rows(X, indices))
        value = loss(take_rows(y, indices), predictions)
        if np.isnan(value):
            raise ValueError(f"loss must return a number, got {value}")
        return value

    rng = np.random.default_rng(seed)
    training_losses = np.empty((len(sizes), len(folds)))
    validation_losses = np.empty_like(training_losses)
    for j, (training, validation) in enumerate(folds):
        # A prefix of sorted data would not be a representative sample.
        shuffled = rng.permutation(training)
        for i, size in enumerate(sizes):
            subset = shuffled[:size]
            X_train = take_rows(X, subset)
            y_train = take_rows(y, subset)
            fitted = clone_and_fit(model, X_train, y_train)
            training_losses[i, j] = evaluate(fitted, subset)
            validation_losses[i, j] = evaluate(fitted, validation)
    return LearningCurve(training_losses, validation_losses)
