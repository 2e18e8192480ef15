"""Hyperparameter tuning by cross-validation."""

import itertools
import math
from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from typing import Self

import numpy as np
from numpy.typing import ArrayLike

from snippets.checks import as_array, as_integer
from snippets.ml.cross_validation import Loss, cross_validate
from snippets.ml.indexing import Indices, check_fold_factory, validate_folds
from snippets.ml.overfitting_and_underfitting import Model, clone_and_fit

# Called as make_folds(X, y), with the examples that `fit` receives.
type FoldFactory[Inputs, Targets] = Callable[
    [Inputs, Targets], Iterable[tuple[Indices, Indices]]
]


def grid_candidates[Value](
    grid: Mapping[str, Collection[Value]],
) -> list[dict[str, Value]]:
    """Return every combination of the hyperparameter values in a grid.

    Complexity: O(gh) time and space, for g combinations of h hyperparameters.
    """
    for name, values in grid.items():
        if np.isscalar(values):
            raise TypeError(f"grid[{name!r}] must be a list, got {values!r}")
        if not len(values):
            raise ValueError(f"grid[{name!r}] must not be empty, got {values}")
    combinations = itertools.product(*grid.values())
    return [dict(zip(grid, combination)) for combination in combinations]


class GridSearch[Inputs, Targets]:
    """A model that tunes its hyperparameters by grid search, then refits.

    `make_model(**candidate)` builds the model for one candidate.

    Complexity: gk + 1 fits, for g candidates and k folds.
    """

    def __init__(
        self,
        make_model: Callable[..., Model[Inputs, Targets]],
        grid: Mapping[str, Collection[object]],
        make_folds: FoldFactory[Inputs, Targets],
        loss: Loss[Targets],
    ) -> None:
        check_fold_factory(make_folds)
        self.make_model = make_model
        self.candidates = grid_candidates(grid)
        self.make_folds = make_folds
        self.loss = loss

    def fit(self, X: Inputs, y: Targets) -> Self:
        # Every candidate is evaluated on the same folds.
        folds = validate_folds(self.make_folds(X, y), X, y)
        self.errors: list[float] = []
        for candidate in self.candidates:
            model = self.make_model(**candidate)
            fold_errors = cross_validate(model, X, y, folds, self.loss)
            self.errors.append(float(fold_errors.mean()))
        self.best_params = self.candidates[np.argmin(self.errors)]
        model = self.make_model(**self.best_params)
        self.best_model = clone_and_fit(model, X, y)  # refit on all examples
        return self

    def predict(self, X: Inputs) -> Targets:
        return self.best_model.predict(X)


def one_standard_error(errors: ArrayLike) -> int:
    """Return the index of the candidate that the 1-SE rule selects.

    errors[i][j] is the error of candidate i on fold j. The candidates must
    be ordered from the simplest to the most complex.

    Complexity: O(gk) time and space, for g candidates and k folds.
    """
    errors = as_array(errors, ndim=2, name="errors")
    k = errors.shape[1]
    mean_errors = errors.mean(axis=1)
    best = mean_errors.argmin()
    standard_deviation = errors[best].std(ddof=1) if k > 1 else 0
    threshold = mean_errors[best] + standard_deviation / math.sqrt(k)
    return int(np.flatnonzero(mean_errors <= threshold)[0])


def grid_search_fits(
    value_counts: Sequence[int], k: int, outer: int = 1
) -> int:
    """Count the fits in a k-fold grid search, including the refit.

    `value_counts` holds the number of values of each hyperparameter, and
    `outer` is the number of outer folds in nested cross-validation.

    Complexity: O(h) time, O(1) space, for h hyperparameters.
    """
    k = as_integer(k, name="k", minimum=2)
    outer = as_integer(outer, name="outer", minimum=1)
    candidate_count = math.prod(
        as_integer(count, name="value_counts", minimum=1)
        for count in value_counts
    )
    return outer * (candidate_count * k + 1)
