from collections import Counter
from functools import partial

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy import sparse
from sklearn import model_selection
from sklearn.compose import make_column_transformer
from sklearn.linear_model import Ridge, RidgeCV
from sklearn.metrics import (
    mean_absolute_error,
)
from sklearn.neighbors import KNeighborsClassifier
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import OneHotEncoder

from snippets.ml.cross_validation import (
    cross_validate,
    grouped_folds,
    hold_out,
    k_fold,
    ridge_leave_one_out,
    stratified_folds,
    time_folds,
)
from snippets.ml.overfitting_and_underfitting import (
    error_rate,
    mean_squared_error,
)
from snippets.ml.regularization import RidgeRegression

LINE = RidgeRegression(0)
FIVE = np.arange(5)[:, None], [1, 3, 2, 5, 4]
label_lists = st.lists(st.sampled_from("abcdef"), min_size=4, max_size=25)


def make_dataset(n=20, d=3, seed=0):
    rng = np.random.default_rng(seed)
    X = rng.normal(2, size=(n, d))
    return X, X.sum(axis=1) + rng.normal(size=n)


def as_lists(folds):
    return [
        (list(training), list(validation)) for training, validation in folds
    ]


def assert_partition(folds, n, k):
    assert len(folds) == k
    assert sorted(
        index for _, validation in folds for index in validation
    ) == list(range(n))
    for training, validation in folds:
        assert training == sorted(set(range(n)) - set(validation))


def compute_losses(model, X, y, k, loss=mean_squared_error):
    return cross_validate(model, X, y, k_fold(len(y), k), loss)


def nan_on_one_fold(y, predicted):
    return np.nan if 5 in y else 0


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: k_fold(3, 4), "k must be at most 3, got 4"),
        (lambda: k_fold(3, 1), "k must be at least 2, got 1"),
        (lambda: stratified_folds([0, 1], 3), "k must be at most 2"),
        (lambda: grouped_folds([0, 0, 1, 1], 3), "k must be at most 2"),
        (lambda: list(time_folds(3, 3)), "k must be at most 2"),
        (lambda: list(time_folds(3, 1)), "k must be at least 2"),
        (lambda: list(time_folds(9, 2, gap=-1)), "gap .* got -1"),
        (lambda: list(time_folds(9, 2, gap=3)), "gap .* got 3"),
        (lambda: hold_out(1), "0 of 1"),
        (lambda: hold_out(5, 0.95), "5 of 5"),
        (lambda: hold_out(5, 0), "0 of 5"),
        (lambda: stratified_folds(["a", "a", np.nan, "b"], 2), "missing"),
        (lambda: grouped_folds(["a", None, "b"], 2), "missing"),
        (lambda: grouped_folds(["a", pd.NA, "b"], 2), "missing"),
        (lambda: compute_losses(LINE, FIVE[0], [1, 2], 2), "5 targets"),
        (lambda: compute_losses(LINE, FIVE[0], [np.nan] * 5, 5), "finite"),
        (lambda: compute_losses(LINE, *FIVE, 2, nan_on_one_fold), "missing"),
        (lambda: ridge_leave_one_out(*FIVE, -1), "penalty .* got -1"),
        (lambda: ridge_leave_one_out(*FIVE, np.inf), "finite"),
        (lambda: ridge_leave_one_out([[1, 0], [1, 2]], [1, 2]), "constant"),
        (lambda: ridge_leave_one_out([[0], [0], [1]], [1, 2, 3]), "example 2"),
        (lambda: ridge_leave_one_out([[1]], [1], 1), "leverage 1"),
    ],
)
def test_invalid_values(call, message):
    with pytest.raises(ValueError, match=message):
        call()


def test_labels_must_be_a_sequence():
    with pytest.raises(TypeError, match="labels must be a sequence"):
        stratified_folds({0: "a", 1: "b"}, 2)


def test_folds_for_another_dataset_size_are_rejected():
    X, y = make_dataset(30)
    with pytest.raises(ValueError, match="30 examples, got folds for 10"):
        cross_validate(LINE, X, y, k_fold(10, 5), mean_squared_error)


def test_a_fold_count_is_rejected():
    with pytest.raises(TypeError, match=r"such as k_fold\(5, 5\), got 2"):
        cross_validate(LINE, *FIVE, 2, mean_squared_error)


def test_tied_targets_do_not_change_the_folds():
    X, y = make_dataset()
    y[1] = y[0]
    actual = compute_losses(LINE, X, y, 5, lambda y, _: y.sum())
    expected = [y[fold.validation].sum() for fold in k_fold(20, 5)]
    assert actual.tolist() == expected


@pytest.mark.reference("scikit-learn")
@given(st.integers(2, 12), st.integers(0, 20))
def test_k_fold(k, extra):
    n = k + extra
    expected = as_lists(model_selection.KFold(k).split(range(n)))
    assert as_lists(k_fold(n, k, shuffle=False)) == expected
    shuffled = as_lists(k_fold(n, k))
    assert_partition(shuffled, n, k)
    assert [len(v) for _, v in shuffled] == [len(v) for _, v in expected]


def test_eleven_examples_in_three_folds():
    assert [len(fold.validation) for fold in k_fold(11, 3)] == [4, 4, 3]


@pytest.mark.parametrize(
    "split",
    [
        partial(k_fold, 30, 3),
        partial(stratified_folds, [0, 1] * 15, 3),
        lambda **options: [hold_out(30, **options)],
    ],
)
def test_shuffled_by_default_and_repeatable(split):
    assert as_lists(split()) == as_lists(split(seed=0))
    assert as_lists(split()) != as_lists(split(seed=1))
    assert as_lists(split(seed=None)) != as_lists(split(seed=None))


def test_hold_out():
    for n, size in [(2, 1), (9, 3), (1000, 300), (40_000, 10_000)]:
        training, validation = hold_out(n)
        assert validation.tolist() == sorted(set(validation))
        assert len(validation) == size
        assert np.array_equal(training, np.setdiff1d(range(n), validation))


def test_a_stated_fraction_is_never_capped():
    assert len(hold_out(1_000_000, 0.2).validation) == 200_000


@pytest.mark.reference("scikit-learn")
def test_hold_out_and_stratified_sizes_match_the_library():
    _, validation = model_selection.train_test_split(range(40), test_size=0.3)
    assert len(hold_out(40).validation) == len(validation)
    y = np.random.default_rng(0).permutation([0] * 17 + [1] * 7 + [2] * 4)
    actual = list(stratified_folds(y, 4))
    expected = list(model_selection.StratifiedKFold(4).split(y, y))
    for label in range(3):
        actual_counts, expected_counts = (
            sorted(sum(y[validation] == label) for _, validation in folds)
            for folds in (actual, expected)
        )
        assert actual_counts == expected_counts


@given(label_lists, st.integers(2, 4))
def test_stratified_folds_balance_each_class(labels, k):
    folds = as_lists(stratified_folds(labels, k))
    assert_partition(folds, len(labels), k)
    counts = [
        Counter(labels[index] for index in validation)
        for _, validation in folds
    ]
    assert np.ptp([count.total() for count in counts]) <= 1
    for label in labels:
        assert np.ptp([count[label] for count in counts]) <= 1


@pytest.mark.reference("scikit-learn")
@given(label_lists, st.integers(2, 4))
def test_grouped_folds(groups, k):
    groups = [*groups, *"abcd"]
    expected = model_selection.GroupKFold(k).split(groups, groups=groups)
    assert as_lists(grouped_folds(groups, k)) == as_lists(expected)


@pytest.mark.reference("scikit-learn")
@given(st.integers(3, 30), st.integers(2, 5), st.integers(0, 4))
def test_time_folds(n, k, gap):
    splitter = model_selection.TimeSeriesSplit(k, gap=gap)
    try:
        expected = as_lists(splitter.split(range(n)))
    except ValueError:
        with pytest.raises(ValueError, match="k must|gap must"):
            list(time_folds(n, k, gap=gap))
    else:
        assert as_lists(time_folds(n, k, gap=gap)) == expected


def test_smallest_time_folds():
    assert as_lists(time_folds(3, 2)) == [([0], [1]), ([0, 1], [2])]


@pytest.mark.reference("scikit-learn")
@pytest.mark.parametrize(
    "convert", [np.asarray, np.ndarray.tolist, pd.DataFrame, sparse.coo_matrix]
)
@pytest.mark.parametrize(
    ("folds", "loss"),
    [
        (list(k_fold(20, 5)), mean_squared_error),
        (list(time_folds(20, 3)), mean_absolute_error),
        ([hold_out(20)], mean_squared_error),
        (list(model_selection.KFold(2).split(range(20))), mean_squared_error),
    ],
)
def test_losses_equal_cross_val_score(convert, folds, loss):
    X, y = make_dataset()
    X = convert(X)
    y = pd.Series(y, index=range(20)[::-1])
    model = Ridge()
    scores = model_selection.cross_val_score(
        model, X, y, cv=folds, scoring=f"neg_{loss.__name__}"
    )
    assert cross_validate(model, X, y, folds, loss) == pytest.approx(-scores)
    assert not hasattr(model, "coef_")


class FirstWord:
    def fit(self, documents, labels):
        self.known = {words[0]: c for words, c in zip(documents, labels)}
        return self

    def predict(self, documents):
        return [self.known.get(words[0], "?") for words in documents]


def test_token_lists_and_string_labels():
    documents = [["a"], ["a", "b"], ["c", "d", "e"], ["c"], ["z"]]
    model, folds = FirstWord(), k_fold(5, 5, shuffle=False)
    losses = cross_validate(model, documents, list("xxyyy"), folds, error_rate)
    assert losses.tolist() == [0, 0, 0, 0, 1]
    assert vars(model) == {}


def test_loss_receives_the_targets_first():
    X, y = FIVE
    folds = k_fold(5, 5, shuffle=False)
    assert list(cross_validate(LINE, X, y, folds, lambda y, _: y[0])) == y


def test_examples_sorted_by_class():
    X = np.array([0, 1, 2, 10, 11, 12, 20, 21, 22])[:, None]
    y, model = X[:, 0] // 10, KNeighborsClassifier(1)
    errors = partial(cross_validate, model, X, y, loss=error_rate)
    assert errors(stratified_folds(y, 3)).tolist() == [0, 0, 0]
    assert errors(k_fold(9, 3, shuffle=False)).tolist() == [1, 1, 1]


class NearestNeighbor:
    classes = (0, 9)  # must not affect the loss

    def fit(self, X, y):
        self.x = np.ravel(X)
        self.y = np.array(y)

    def predict(self, X):
        return self.y[abs(X - self.x).argmin(axis=1)]


@pytest.mark.parametrize("dtype", [int, float, "Int64", object])
def test_only_the_loss_argument_determines_the_loss(dtype):
    X = np.array([0, 1, 10, 11, 0.2, 10.2])[:, None]
    y = pd.Series([0, 0, 9, 9, 9, 0], dtype=dtype)
    arguments = NearestNeighbor(), X, y, [([0, 1, 2, 3], [4, 5])]
    assert cross_validate(*arguments, mean_squared_error) == [81]
    assert cross_validate(*arguments, error_rate) == [1]


def test_folds_may_leave_examples_unused():
    losses = cross_validate(LINE, *FIVE, [([0, 1], [4])], mean_squared_error)
    assert losses == pytest.approx([25])


@pytest.mark.reference("scikit-learn")
def test_a_pipeline_on_a_frame_with_text():
    X, y = make_dataset()
    frame = pd.DataFrame({"size": X[:, 0], "town": [*"ab"] * 10}, range(5, 25))
    model = make_pipeline(
        make_column_transformer(
            (OneHotEncoder(), ["town"]), remainder="passthrough"
        ),
        Ridge(),
    )
    expected = model_selection.cross_val_score(
        model, frame, y, cv=k_fold(20, 2), scoring="neg_mean_squared_error"
    )
    assert compute_losses(model, frame, y, 2) == pytest.approx(-expected)


@pytest.mark.release
def test_leave_one_out_varies_most_only_for_the_unstable_model():
    class MajorityClassifier:
        def fit(self, X, y):
            self.predict = lambda X: np.full(len(X), y.mean() > 0.5)

    def compute_cv_deviation(model, k, target):
        datasets = np.random.default_rng(1).normal(size=(300, 2, 20))
        folds = list(k_fold(20, k))
        scores = [
            cross_validate(
                model, x[:, None], target(y), folds, mean_squared_error
            ).mean()
            for x, y in datasets
        ]
        return np.std(scores)

    assert compute_cv_deviation(LINE, 20, np.asarray) < compute_cv_deviation(
        LINE, 5, np.asarray
    )
    assert compute_cv_deviation(
        MajorityClassifier(), 20, np.signbit
    ) > 1.3 * compute_cv_deviation(MajorityClassifier(), 5, np.signbit)


def test_leave_one_out_on_five_points():
    for errors in compute_losses(LINE, *FIVE, 5), ridge_leave_one_out(*FIVE):
        assert errors.mean() == pytest.approx(1.811480, abs=1e-6)
        r2 = 1 - errors.mean() / np.var(FIVE[1])
        assert r2 == pytest.approx(0.094260, abs=1e-6)


@pytest.mark.reference("brute force")
@settings(max_examples=25)
@given(st.integers(0, 99), st.integers(1, 8), st.sampled_from([0, 0.1, 30]))
def test_closed_form_equals_refitting(seed, d, penalty):
    n = 4 if penalty else d + 4  # a penalty allows more features than examples
    X, y = make_dataset(n, d, seed)
    folds = k_fold(n, n, shuffle=False)
    assert ridge_leave_one_out(X, y, penalty) == pytest.approx(
        cross_validate(
            RidgeRegression(penalty), X, y, folds, mean_squared_error
        )
    )


@pytest.mark.reference("scikit-learn")
def test_closed_form_equals_ridge_cv():
    X, y = make_dataset()
    X = np.column_stack([X, X[:, 0], np.ones(20)])
    expected = RidgeCV([2], store_cv_results=True).fit(X, y).cv_results_
    assert ridge_leave_one_out(X, y, 2) == pytest.approx(expected[:, 0])


def test_closed_form_ignores_units_and_offsets():
    X, y = make_dataset()
    X_transformed = (X + 1e5) * [1e-12, 1, 1e12]
    assert ridge_leave_one_out(X_transformed, y) == pytest.approx(
        ridge_leave_one_out(X, y)
    )


def test_closed_form_is_accurate_or_raises_as_columns_converge():
    (X, y), outcomes = make_dataset(), []
    for gap in 10.0 ** -np.arange(9):
        near = np.column_stack([X[:, 0], X[:, 0] + gap * X[:, 1]])
        try:
            errors = ridge_leave_one_out(near, y)
        except ValueError:
            outcomes.append("raised")
        else:
            exact = ridge_leave_one_out(X[:, :2], y)
            assert errors == pytest.approx(exact, rel=1e-4)
            outcomes.append("accurate")
    assert outcomes == ["accurate"] * 5 + ["raised"] * 4
