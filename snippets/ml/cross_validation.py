"""Estimate generalization error on held-out examples."""

from collections import defaultdict
from collections.abc import Callable, Hashable, Iterable, Iterator
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from snippets.checks import Array, as_dataset, as_integer, as_list, check_range
from snippets.ml.indexing import Indices, take_rows, validate_folds
from snippets.ml.overfitting_and_underfitting import Model, clone_and_fit
from snippets.ml.preprocessing import center_columns

# Called as loss(y, predicted). Lower is better.
type Loss[Targets] = Callable[[Targets, Targets], float]

# Beyond these limits, rounding error dominates the leave-one-out formula.
_MIN_SCALED_EIGENVALUE = 1e-9
_MAX_LEVERAGE = 1 - 1e-7


class Fold(NamedTuple):
    training: Indices  # example indices, in ascending order
    validation: Indices


def _check_fold_count(k: int, maximum: int) -> None:
    """Require from 2 to `maximum` folds."""
    if as_integer(k, name="k", minimum=2) > maximum:
        raise ValueError(f"k must be at most {maximum}, got {k}")


def generate_folds(fold_ids: Indices, k: int) -> Iterator[Fold]:
    """Yield k folds, where fold j holds out the examples whose id is j.

    Complexity: O(n) time and space per fold, for n examples.
    """
    for j in range(k):
        training = np.flatnonzero(fold_ids != j)
        validation = np.flatnonzero(fold_ids == j)
        yield Fold(training, validation)


def k_fold(
    n: int, k: int, *, shuffle: bool = True, seed: int | None = 0
) -> Iterator[Fold]:
    """Yield k folds that hold out each of n examples exactly once.

    Complexity: O(n log n + nk) time, O(n) space.
    """
    _check_fold_count(k, maximum=as_integer(n, name="n"))
    fold_ids = np.sort(np.arange(n) % k)  # 0, 0, 1, 1, 2, 2, ...
    if shuffle:
        np.random.default_rng(seed).shuffle(fold_ids)
    return generate_folds(fold_ids, k)


def hold_out(
    n: int, fraction: float | None = None, *, seed: int | None = 0
) -> Fold:
    """Split n examples at random into a training and a validation set.

    Without a `fraction`, hold out 30% of the examples, up to 10,000.

    Complexity: O(n log n) time, O(n) space.
    """
    if fraction is None:
        validation_size = min(round(0.3 * n), 10_000)
    else:
        validation_size = round(fraction * n)
    if not 0 < validation_size < n:
        raise ValueError(
            "n and fraction must leave both sets non-empty, "
            f"got {validation_size} of {n} examples held out"
        )
    shuffled = np.random.default_rng(seed).permutation(n)
    training = np.sort(shuffled[validation_size:])
    validation = np.sort(shuffled[:validation_size])
    return Fold(training, validation)


def stratified_folds(
    labels: Iterable[Hashable], k: int, *, seed: int | None = 0
) -> Iterator[Fold]:
    """Yield k folds that each preserve the proportions of the classes.

    Complexity: O(nk) time, O(n) space, for n examples.
    """
    labels = as_list(labels, name="labels")
    n = len(labels)
    _check_fold_count(k, maximum=n)
    indices_by_class = defaultdict(list)
    for index in np.random.default_rng(seed).permutation(n).tolist():
        indices_by_class[labels[index]].append(index)
    # Assign the examples to folds round-robin, one class after another.
    order = np.concatenate(list(indices_by_class.values()))
    fold_ids = np.empty(n, dtype=np.intp)
    fold_ids[order] = np.arange(n) % k
    return generate_folds(fold_ids, k)


def grouped_folds(groups: Iterable[str | float], k: int) -> Iterator[Fold]:
    """Yield k folds that keep all the examples of a group in one fold.

    Complexity: O(n log n + nk) time, O(n) space, for n examples.
    """
    groups = as_list(groups, name="groups")
    _, group_ids, group_sizes = np.unique(
        np.array(groups), return_inverse=True, return_counts=True
    )
    _check_fold_count(k, maximum=len(group_sizes))
    fold_of_group = np.empty_like(group_sizes)
    fold_sizes = np.zeros(k)
    # Greedy balancing: the largest remaining group joins the smallest fold.
    for group in np.argsort(group_sizes, kind="stable")[::-1]:
        smallest_fold = fold_sizes.argmin()
        fold_of_group[group] = smallest_fold
        fold_sizes[smallest_fold] += group_sizes[group]
    return generate_folds(fold_of_group[group_ids], k)


def time_folds(n: int, k: int, *, gap: int = 0) -> Iterator[Fold]:
    """Yield k folds that train on the past, for n examples in time order.

    The `gap` examples before each validation block are left unused.

    Complexity: O(nk) time, O(n) space.
    """
    _check_fold_count(k, maximum=n - 1)
    block_size = n // (k + 1)
    first_start = n - k * block_size
    check_range(gap, name="gap", minimum=0, maximum=first_start - 1)
    for start in range(first_start, n, block_size):
        training = np.arange(start - gap)
        validation = np.arange(start, start + block_size)
        yield Fold(training, validation)


def cross_validate[Inputs, Targets](
    model: Model[Inputs, Targets],
    X: Inputs,
    y: Targets,
    folds: Iterable[tuple[Indices, Indices]],
    loss: Loss[Targets],
) -> Array:
    """Return the validation loss of each fold, fitting a clone for each.

    X and y may be lists, arrays, sparse matrices or pandas objects.

    Complexity: k fits, and O(nd) time per fold to copy the data, for k
    folds, n examples and d features.
    """
    losses = []
    for training, validation in validate_folds(folds, X, y):
        X_train = take_rows(X, training)
        y_train = take_rows(y, training)
        fitted = clone_and_fit(model, X_train, y_train)
        predictions = fitted.predict(take_rows(X, validation))
        losses.append(loss(take_rows(y, validation), predictions))
    return np.array(as_list(losses, name="losses"), dtype=float)  # no NaN


def _invert_gram_matrix(X: Array, penalty: float) -> Array:
    """Return the inverse of XᵀX + λI, unless it is ill-conditioned."""
    gram = X.T @ X + penalty * np.eye(X.shape[1])  # (d, d)
    # Scale to a unit diagonal, so that the features' units do not matter.
    scales = np.sqrt(np.outer(gram.diagonal(), gram.diagonal()))
    if (
        not scales.all()
        or (np.linalg.eigvalsh(gram / scales) < _MIN_SCALED_EIGENVALUE).any()
    ):
        raise ValueError(
            "penalty must be larger when X has constant or collinear "
            f"columns, got {penalty}"
        )
    return np.asarray(np.linalg.inv(gram / scales) / scales)


def ridge_leave_one_out(
    X: ArrayLike, y: ArrayLike, penalty: float = 0.0
) -> Array:
    """Return ridge regression's n leave-one-out squared errors from one fit.

    A penalty of 0 gives ordinary least squares.

    Complexity: O(nd² + d³) time, O(nd + d²) space, for n examples and d
    features.
    """
    check_range(penalty, name="penalty", minimum=0)
    X, y = as_dataset(X, y)
    X = center_columns(X)  # centering accounts for the intercept
    y = y - y.mean()
    Z = X @ _invert_gram_matrix(X, penalty)  # X(XᵀX + λI)⁻¹, (n, d)
    residuals = y - Z @ (X.T @ y)
    leverages = 1 / len(y) + (Z * X).sum(axis=1)  # the hat matrix's diagonal
    if leverages.max() > _MAX_LEVERAGE:
        raise ValueError(
            f"penalty must be larger when example {leverages.argmax()} has "
            f"leverage 1, got {penalty}"
        )
    return np.asarray((residuals / (1 - leverages)) ** 2)
