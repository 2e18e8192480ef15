import math

import numpy as np
import pytest
from sklearn import datasets, linear_model, model_selection, neighbors

from snippets.ml.cross_validation import k_fold
from snippets.ml.learning_curves import learning_curve
from snippets.ml.overfitting_and_underfitting import (
    PolynomialRegression,
    error_rate,
    mean_squared_error,
)

X = np.linspace(-1, 1, 43)[:, None]
y = np.random.default_rng(0).normal(X[:, 0], 0.3)
LINE = PolynomialRegression(1)
FOLDS = list(k_fold(43, 5))


def compute_curve(sizes, loss=mean_squared_error, **options):
    return learning_curve(LINE, X, y, sizes, FOLDS, loss, **options)


@pytest.mark.reference("scikit-learn")
@pytest.mark.parametrize(
    ("model", "targets", "loss", "scoring", "best_score"),
    [
        (
            linear_model.Ridge(),
            y,
            mean_squared_error,
            "neg_mean_squared_error",
            0,
        ),
        (
            neighbors.KNeighborsClassifier(3),
            np.where(y > 0, "up", "down"),
            error_rate,
            "accuracy",
            1,
        ),
    ],
)
def test_every_fold_matches_scikit_learn(
    model, targets, loss, scoring, best_score
):
    folds, sizes = list(k_fold(43, 4)), [5, 20, 32]
    rng = np.random.default_rng(0)  # scikit-learn takes a prefix
    shuffled = [
        (rng.permutation(training), validation)
        for training, validation in folds
    ]
    _, *scores = model_selection.learning_curve(
        model, X, targets, train_sizes=sizes, cv=shuffled, scoring=scoring
    )
    actual = learning_curve(model, X.tolist(), targets, sizes, folds, loss)
    assert actual.training == pytest.approx(best_score - scores[0])
    assert actual.validation == pytest.approx(best_score - scores[1])
    assert not hasattr(model, "n_features_in_")


@pytest.mark.reference("closed form")
def test_errors_of_the_mean_are_one_minus_and_plus_one_over_n():
    targets = np.tile([0.0, 2.0], 500)
    folds = [(np.arange(998), np.array([998, 999]))] * 400
    curve = learning_curve(
        PolynomialRegression(0),
        np.zeros((1000, 1)),
        targets,
        [1, 2, 4],
        folds,
        mean_squared_error,
    )
    assert np.mean(curve, axis=2) == pytest.approx(
        np.array([[0, 0.5, 0.75], [2, 1.5, 1.25]]), abs=0.06
    )


def test_examples_are_shuffled_by_default():
    default = compute_curve([5])
    assert default.validation.shape == (1, 5)
    assert np.array_equal(default, compute_curve([5], seed=0))
    assert not np.array_equal(default, compute_curve([5], seed=1))


def test_seed_none_is_not_reproducible():
    first, second = (compute_curve([5], seed=None) for _ in "12")
    assert not np.array_equal(first, second)


def test_the_gap_on_the_diabetes_patients_is_about_seven_percent():
    X, y = (each[:440] for each in datasets.load_diabetes(return_X_y=True))
    model = linear_model.LinearRegression()
    curves = [
        learning_curve(
            model, X, y, [352], k_fold(440, 5, seed=seed), mean_squared_error
        )
        for seed in range(8)
    ]
    training, validation = np.mean(curves, axis=(0, 2, 3))
    assert validation / training == pytest.approx(1.07, abs=0.01)


def test_the_loss_gets_targets_then_predictions():
    def loss(targets, predicted):
        assert set(targets) <= set(y)
        return len(predicted)

    curve = compute_curve(iter([3, 34]), loss=loss)
    assert curve.training.tolist() == [[3] * 5, [34] * 5]
    assert curve.validation.tolist() == [[9, 9, 9, 8, 8]] * 2


@pytest.mark.parametrize("size", [-1, 0, 35])
def test_sizes_must_fit_in_every_fold(size):
    with pytest.raises(ValueError, match=f"sizes must be .* got {size}"):
        compute_curve([5, size])


@pytest.mark.parametrize("size", [0.5, 1.0])
def test_sizes_must_be_integers(size):
    with pytest.raises(TypeError, match="sizes must be an integer"):
        compute_curve([5, size])


def test_invalid_data_and_nan_loss():
    with pytest.raises(ValueError, match="y must have 43 targets, got 42"):
        learning_curve(LINE, X, y[1:], [5], FOLDS, mean_squared_error)
    with pytest.raises(ValueError, match="loss must return a number"):
        compute_curve([5], loss=lambda y, _: math.nan if len(y) == 5 else 0)
