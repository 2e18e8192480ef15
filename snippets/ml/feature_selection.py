"""Wrapper methods for feature selection: exhaustive and forward search."""

import functools
import itertools
from collections.abc import Callable, Iterable, Iterator
from typing import NamedTuple, Self

import numpy as np
from numpy.typing import ArrayLike

from snippets.checks import (
    Array,
    as_dataset,
    as_integer,
    check_columns,
    get_column_names,
)
from snippets.ml.cross_validation import Loss, cross_validate
from snippets.ml.indexing import (
    Indices,
    check_fold_factory,
    take_columns,
    validate_folds,
)
from snippets.ml.model_selection import FoldFactory, one_standard_error
from snippets.ml.overfitting_and_underfitting import Model, clone_and_fit
from snippets.ml.preprocessing import center_columns

type Subset = tuple[int, ...]  # feature indices

# A residual column whose squared norm has shrunk by this factor is collinear
# with the selected features: only rounding error remains.
_COLLINEARITY_TOLERANCE = 1e-20


def exhaustive_search(
    compute_error: Callable[[Subset], float], d: int
) -> Iterator[Subset]:
    """Yield the lowest-error subset of d features at each size, 1 to d.

    Complexity: 2ᵈ - 1 calls to `compute_error`, O(d) space.
    """
    for size in range(1, d + 1):
        candidates = itertools.combinations(range(d), size)
        yield min(candidates, key=compute_error)


def forward_search(
    compute_error: Callable[[Subset], float], d: int
) -> Iterator[Subset]:
    """Yield growing subsets of d features, greedily adding one at a time.

    Complexity: d(d + 1)/2 calls to `compute_error`, O(d²) space.
    """
    selected: Subset = ()
    for _ in range(d):
        candidates = [(*selected, j) for j in range(d) if j not in selected]
        selected = min(candidates, key=compute_error)
        yield selected


def _check_max_features(max_features: int, d: int) -> None:
    """Require an integer from 1 to the number of features, d."""
    if as_integer(max_features, name="max_features", minimum=1) > d:
        raise ValueError(
            f"max_features must be at most {d}, got {max_features}"
        )


def forward_selection_fits(d: int, max_features: int, k: int) -> int:
    """Count the fits in k-fold forward selection among d features.

    Complexity: O(max_features) time, O(1) space.
    """
    d = as_integer(d, name="d")
    k = as_integer(k, name="k", minimum=1)
    _check_max_features(max_features, d)
    return k * sum(d - i for i in range(max_features))


class ForwardSelected[Inputs: ArrayLike, Targets]:
    """A model that runs forward selection inside `fit`, to avoid leakage.

    The one-standard-error rule chooses the number of features to keep.

    Complexity: O(mdk) fits, for m = max_features, d features and k folds.
    """

    def __init__(
        self,
        model: Model[Inputs, Targets],
        max_features: int,
        make_folds: FoldFactory[Inputs, Targets],
        loss: Loss[Targets],
    ) -> None:
        check_fold_factory(make_folds)
        self.model = model
        self.max_features = max_features
        self.make_folds = make_folds
        self.loss = loss

    def fit(self, X: Inputs, y: Targets) -> Self:
        self.columns = get_column_names(X)
        d = len(self.columns)
        _check_max_features(self.max_features, d)
        folds = validate_folds(self.make_folds(X, y), X, y)

        @functools.cache
        def compute_fold_errors(subset: Subset) -> Array:
            X_subset = take_columns(X, subset)
            return cross_validate(self.model, X_subset, y, folds, self.loss)

        search = forward_search(lambda s: compute_fold_errors(s).mean(), d)
        subsets = list(itertools.islice(search, self.max_features))
        errors = [compute_fold_errors(subset) for subset in subsets]
        self.features = subsets[one_standard_error(errors)]
        X_selected = take_columns(X, self.features)
        self.fitted_model = clone_and_fit(self.model, X_selected, y)
        return self

    def predict(self, X: Inputs) -> Targets:
        check_columns(X, self.columns)
        return self.fitted_model.predict(take_columns(X, self.features))


class FeatureSubset(NamedTuple):
    features: Subset
    error: float  # the mean validation loss over the folds


def select_features[Inputs: ArrayLike, Targets](
    search: Callable[[Callable[[Subset], float], int], Iterator[Subset]],
    model: Model[Inputs, Targets],
    X: Inputs,
    y: Targets,
    max_features: int,
    folds: Iterable[tuple[Indices, Indices]],
    loss: Loss[Targets],
) -> list[FeatureSubset]:
    """Run a subset search on cross-validated error, up to `max_features`.

    Complexity: k fits for each subset that `search` evaluates, for k folds.
    """
    d = len(get_column_names(X))
    _check_max_features(max_features, d)
    folds = validate_folds(folds, X, y)

    @functools.cache
    def compute_error(subset: Subset) -> float:
        X_subset = take_columns(X, subset)
        return float(cross_validate(model, X_subset, y, folds, loss).mean())

    subsets = itertools.islice(search(compute_error, d), max_features)
    return [FeatureSubset(subset, compute_error(subset)) for subset in subsets]


exhaustive_selection = functools.partial(select_features, exhaustive_search)
forward_selection = functools.partial(select_features, forward_search)


class Residuals:
    """One fold's columns, orthogonalized against the selected features.

    Both arrays have the d features first and the target in the last column.

    Complexity: O(nd) time and space per call, for n examples and d features.
    """

    def __init__(self, training: Array, validation: Array) -> None:
        # Centering on the training means accounts for the intercept.
        self.training = center_columns(training)  # (training_size, d + 1)
        self.validation = validation - training.mean(axis=0)
        squared_norms = (self.training**2).sum(axis=0)  # (d + 1,)
        self.thresholds = _COLLINEARITY_TOLERANCE * squared_norms

    def compute_errors(self) -> Array:
        """Return the validation MSE that adding each column would give."""
        squared_norms = (self.training**2).sum(axis=0)
        is_collinear = squared_norms <= self.thresholds
        squared_norms[is_collinear] = np.inf  # gives a coefficient of 0
        target = self.training[:, -1]
        coefficients = target @ self.training / squared_norms  # (d + 1,)
        residuals = self.validation[:, -1:] - coefficients * self.validation
        return np.asarray((residuals**2).mean(axis=0))

    def orthogonalize(self, j: int) -> None:
        """Subtract from every column its projection onto column j."""
        z = self.training[:, j]
        if z @ z > self.thresholds[j]:
            coefficients = z @ self.training / (z @ z)  # (d + 1,)
            self.training -= np.outer(z, coefficients)
            self.validation -= np.outer(self.validation[:, j], coefficients)


def linear_forward_selection(
    X: ArrayLike,
    y: ArrayLike,
    max_features: int,
    folds: Iterable[tuple[Indices, Indices]],
) -> list[FeatureSubset]:
    """Run forward selection for least squares by Gram-Schmidt, with no refits.

    Complexity: O(mndk) time, O(ndk) space, for m = max_features, n examples,
    d features and k folds.
    """
    X, y = as_dataset(X, y)
    d = X.shape[1]
    _check_max_features(max_features, d)
    data = np.column_stack([X, y])  # (n, d + 1)
    fold_residuals = [
        Residuals(data[training], data[validation])
        for training, validation in validate_folds(folds, X, y)
    ]
    selected: Subset = ()
    path = []
    for _ in range(max_features):
        fold_errors = [fold.compute_errors() for fold in fold_residuals]
        errors = np.mean(fold_errors, axis=0)  # (d + 1,)
        candidates = [j for j in range(d) if j not in selected]
        best = min(candidates, key=errors.item)
        selected = (*selected, best)
        path.append(FeatureSubset(selected, float(errors[best])))
        for fold in fold_residuals:
            fold.orthogonalize(best)
    return path
