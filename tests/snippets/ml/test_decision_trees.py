import math

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn import ensemble, tree

from snippets.ml.bias_variance import decompose_error
from snippets.ml.decision_trees import (
    Bagging,
    RegressionTree,
    TreeNode,
    TreeSplit,
    best_split,
    grow_tree,
    leaf_value,
    prune_tree,
    split_gain,
    tree_rules,
)
from snippets.ml.overfitting_and_underfitting import PolynomialRegression

FLATS = [[1], [2], [3], [4], [5]], [2, 4, 9, 9, 11]
digits = st.integers(-2, 3)
datasets = st.lists(st.tuples(digits, digits, digits), min_size=1, max_size=9)


def sum_squared_errors(y):
    return ((y - y.mean()) ** 2).sum()


@pytest.mark.reference("brute force")
@given(datasets)
def test_best_split_is_the_first_of_the_best_splits(examples):
    X = np.array(examples)[:, :2]
    y = np.array(examples)[:, 2]
    splits = []
    for j, column in enumerate(X.T):
        values = np.unique(column)
        for threshold in (values[:-1] + values[1:]) / 2:
            after = sum_squared_errors(
                y[column <= threshold]
            ) + sum_squared_errors(y[column > threshold])
            splits.append(
                (j, threshold, round(sum_squared_errors(y) - after, 9))
            )
    if splits and sum_squared_errors(y):
        best = max(splits, key=lambda split: split[2])
        assert best_split(X, y) == pytest.approx(best, abs=1e-8)
    else:
        assert best_split(X, y) is None


@pytest.mark.reference("brute force")
@given(datasets, st.floats(0, 6))
def test_pruning_minimizes_the_cost(examples, penalty):
    X = np.array(examples)[:, :2]
    y = np.array(examples)[:, 2]

    def enumerate_costs(X, y):
        yield sum_squared_errors(y) + penalty
        if split := best_split(X, y):
            left = X[:, split.feature] <= split.threshold
            for cost in enumerate_costs(X[left], y[left]):
                yield from (
                    cost + c for c in enumerate_costs(X[~left], y[~left])
                )

    pruned = RegressionTree(penalty=penalty).fit(X, y)
    error = ((y - pruned.predict(X)) ** 2).sum()
    cost = error + penalty * len(tree_rules(pruned))
    assert cost == pytest.approx(min(enumerate_costs(X, y)))


@pytest.mark.reference("scikit-learn")
@pytest.mark.parametrize("d", [1, 4])
@pytest.mark.parametrize("penalty", [0, 0.7, 4])
@pytest.mark.parametrize("depth", [1, 2, 5, None])
def test_same_tree_as_scikit_learn(d, penalty, depth):
    rng = np.random.default_rng(d)
    # scikit-learn uses float32, and breaks ties between features randomly.
    X, X_test = rng.normal(size=(2, 80, d)).astype(np.float32)
    y = rng.normal(np.sin(2 * X).sum(axis=1))
    actual = RegressionTree(depth, penalty).fit(X, y)
    expected = tree.DecisionTreeRegressor(
        max_depth=depth, ccp_alpha=penalty / 80, random_state=0
    ).fit(X, y)
    inputs = X_test if d == 1 else X
    assert actual.predict(inputs) == pytest.approx(expected.predict(inputs))
    assert len(tree_rules(actual)) == expected.get_n_leaves()


@pytest.mark.parametrize(
    ("threshold", "gain"), [(1.5, 31.25), (2.5, 160 / 3), (3.5, 30), (4.5, 20)]
)
def test_the_gain_of_each_split_of_the_flats(threshold, gain):
    rooms, rent = FLATS
    binary_feature = np.greater(rooms, threshold)
    assert best_split(binary_feature, rent).gain == pytest.approx(gain)


@pytest.mark.reference("brute force")
def test_split_gain_is_the_reduction_in_squared_error():
    y = np.array(FLATS[1])
    left, right = y[:2], y[2:]
    remaining = sum_squared_errors(left) + sum_squared_errors(right)
    actual = split_gain(2, left.mean(), 3, right.mean())
    assert actual == pytest.approx(sum_squared_errors(y) - remaining)


@pytest.mark.reference("scikit-learn")
def test_a_tree_can_be_deeper_than_the_recursion_limit():
    days = np.arange(1826)
    X = days[:, None]
    y = days % 7 > 4
    fitted = RegressionTree().fit(X, y)
    expected = tree.DecisionTreeRegressor().fit(X, y)
    assert fitted.predict(X).tolist() == expected.predict(X).tolist()
    assert len(tree_rules(fitted)) == expected.get_n_leaves()


def test_traversals_do_not_recurse():
    depth = 1100
    root = TreeNode(-1)
    for threshold in range(depth):
        split = TreeSplit(0, threshold, gain=1)
        root = TreeNode(0, split, (root, TreeNode(threshold)))
    pruned, net_gain = prune_tree(root, 0.5)
    assert net_gain == depth / 2
    assert leaf_value(pruned, [0]) == -1


def test_an_infinite_penalty_leaves_one_leaf():
    fitted = RegressionTree(penalty=math.inf).fit(*FLATS)
    assert tree_rules(fitted) == ["always: 7"]


def test_the_net_gain_of_the_flats_at_a_penalty_of_two_and_a_half():
    grown = grow_tree(*map(np.array, FLATS))
    gains = [node.split.gain for node in (grown, *grown.children)]
    assert gains == pytest.approx([160 / 3, 2, 8 / 3])
    assert prune_tree(grown, 2.5)[1] == pytest.approx(51)


def test_a_bootstrap_sample_misses_about_a_third_of_the_examples():
    y = np.arange(300)
    bagging = Bagging(RegressionTree(), 1).fit(y[:, None], y)
    assert np.mean(bagging.predict(y[:, None]) != y) == pytest.approx(
        1 / math.e, abs=0.05
    )


def test_rules_and_the_side_that_a_threshold_falls_on():
    fitted = RegressionTree().fit(*FLATS)
    assert tree_rules(fitted) == [
        "x0 <= 2.5 and x0 <= 1.5: 2",
        "x0 <= 2.5 and x0 > 1.5: 4",
        "x0 > 2.5 and x0 <= 4.5: 9",
        "x0 > 2.5 and x0 > 4.5: 11",
    ]
    assert fitted.predict([[2.5], [100]]).tolist() == [4, 11]
    assert fitted.predict(np.empty((0, 1))).tolist() == []
    assert tree_rules(RegressionTree(0).fit(*FLATS)) == ["always: 7"]


def test_a_split_with_zero_gain_can_enable_later_splits():
    X, y = [[0, 0], [0, 1], [1, 0], [1, 1]], [0, 1, 1, 0]
    assert RegressionTree(penalty=0.3).fit(X, y).predict(X).tolist() == y
    assert tree_rules(RegressionTree(penalty=0.4).fit(X, y)) == ["always: 0.5"]


def test_rounding_error_is_not_variation():
    assert best_split([[0.3], [0.1 + 0.2]], [0, 1]) is None
    assert best_split([[1e12], [1e12 + 1]], [0, 1]).threshold == 1e12 + 0.5


@pytest.mark.parametrize(
    "model", [RegressionTree(), Bagging(RegressionTree())]
)
def test_columns_are_not_read_by_position_alone(model):
    flats = pd.DataFrame({"rooms": [1, 2, 4], "age": [50, 10, 30]})
    with pytest.raises(ValueError, match="must have the columns"):
        model.fit(flats, [8, 18, 28]).predict(flats[["age", "rooms"]])


def test_rounding_error_does_not_change_the_split():
    X, y = FLATS
    assert best_split(X, np.add(y, 1e9)) == pytest.approx((0, 2.5, 160 / 3))
    assert best_split(X, np.multiply(y, 1e-9)).threshold == 2.5
    for y in np.random.default_rng(0).normal(size=(20, 5)):
        assert best_split(np.hstack([X, np.negative(X)]), y).feature == 0


def test_rules_keep_every_digit_of_a_threshold():
    X, y = [[1_700_000_001], [1_700_000_002]], [1 / 3, 2 / 3]
    assert tree_rules(RegressionTree().fit(X, y)) == [
        "x0 <= 1700000001.5: 0.333333",
        "x0 > 1700000001.5: 0.666667",
    ]


def test_duplicate_examples_share_a_leaf():
    fitted = RegressionTree().fit([[0], [0], [1]], [1, 2, 5])
    assert fitted.predict([[0], [1]]).tolist() == [1.5, 5]


@pytest.mark.release
def test_pruning_and_bagging_halve_the_variance_with_different_bias():
    unpruned, pruned, bagged = (
        decompose_error(
            model,
            lambda X: np.sin(np.pi * X[:, 0]),
            lambda rng: rng.uniform(-1, 1, (60, 1)),
            np.linspace(-1, 1, 101)[:, None],
            0.3,
            repeats,
        )
        for model, repeats in [
            (RegressionTree(), 1000),
            (RegressionTree(penalty=0.5), 1000),
            (Bagging(RegressionTree(), 10), 300),
        ]
    )
    for result in pruned, bagged:
        assert 0.45 < result.variance / unpruned.variance < 0.55
    assert 8 < pruned.bias_squared / unpruned.bias_squared < 16
    assert bagged.bias_squared < pruned.bias_squared / 3


def test_the_library_forest_considers_every_feature_by_default():
    assert ensemble.RandomForestRegressor().max_features == 1.0


def test_bagging_averages_fits_to_bootstrap_samples():
    X, y = FLATS
    model = PolynomialRegression(0)
    means = [
        fitted.predict([[0]])[0]
        for fitted in Bagging(model, 500).fit(X, y).members
    ]
    assert np.mean(means) == pytest.approx(7, abs=0.2)
    assert np.var(means) == pytest.approx(np.var(y) / 5, rel=0.15)
    for model_count, bagging in [(25, Bagging(model)), (1, Bagging(model, 1))]:
        predicted = bagging.fit(X, y).fit(X, y).predict(X)
        assert predicted == pytest.approx([np.mean(means[:model_count])] * 5)
    assert Bagging(model, seed=1).fit(X, y).predict([[0]]) != pytest.approx(
        np.mean(means[:25])
    )
    assert vars(model) == {"degree": 0}


@pytest.mark.reference("published values")
def test_scikit_learns_figures_for_a_tree_and_for_bagging():
    def true_function(X):
        return np.exp(-(X[:, 0] ** 2)) + 1.5 * np.exp(-((X[:, 0] - 2) ** 2))

    for model, error, variance in [
        (RegressionTree(), 0.0255, 0.0152),
        (Bagging(RegressionTree(), 10), 0.0196, 0.0092),
    ]:
        actual = decompose_error(
            model,
            true_function,
            lambda rng: rng.uniform(-5, 5, (50, 1)),
            np.linspace(-5, 5, 200)[:, None],
            noise_sd=0.1,
            repeats=30,
        )
        # Our random stream differs, so the tolerances are wide.
        assert actual.error == pytest.approx(error, rel=0.2)
        assert actual.variance == pytest.approx(variance, rel=0.25)
        assert actual.bias_squared < 0.002


@pytest.mark.parametrize(
    "options", [{"max_depth": -1}, {"penalty": -0.5}, {"penalty": math.nan}]
)
def test_invalid_hyperparameters_are_rejected(options):
    with pytest.raises(ValueError, match=f"{next(iter(options))} must"):
        RegressionTree(**options)


def test_invalid_data_is_rejected():
    with pytest.raises(ValueError, match="model_count"):
        Bagging(RegressionTree(), 0)
    for fit in (best_split, RegressionTree(0).fit, Bagging(None).fit):
        with pytest.raises(ValueError, match="finite"):
            fit([[0], [math.nan]], [0, 1])
    with pytest.raises(ValueError, match="1 columns, got 2"):
        RegressionTree().fit(*FLATS).predict([[1, 2]])
