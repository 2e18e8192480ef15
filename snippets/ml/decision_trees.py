"""CART regression trees, cost-complexity pruning and bagging."""

import math
from typing import NamedTuple, Self

import numpy as np
from numpy.typing import ArrayLike

from snippets.checks import (
    Array,
    as_dataset,
    as_feature_matrix,
    as_integer,
    check_range,
    get_column_names,
)
from snippets.ml.overfitting_and_underfitting import Model, clone_and_fit

# Relative differences below these are rounding error, and count as ties.
FEATURE_TIE_TOLERANCE = 1e-14
GAIN_TIE_TOLERANCE = 1e-9


def split_gain(n_L: int, mean_L: float, n_R: int, mean_R: float) -> float:
    """Return the reduction in the sum of squared errors from one split.

    Complexity: O(1) time and space.
    """
    return n_L * n_R / (n_L + n_R) * (mean_L - mean_R) ** 2


class TreeSplit(NamedTuple):
    feature: int
    threshold: float  # an example at or below it goes to the left child
    gain: float


def best_split(X: ArrayLike, y: ArrayLike) -> TreeSplit | None:
    """Return the split with the largest gain, or the first one in a tie.

    Returns None if the targets are constant, or if every feature is.

    Complexity: O(dn log n) time, O(nd) space, for n examples and d features.
    """
    X, y = as_dataset(X, y)
    targets = (y - y[0]).tolist()  # the same gains, with less rounding error
    if not any(targets):
        return None
    n = len(targets)
    total = sum(targets)
    best = None
    for feature, column in enumerate(X.T.tolist()):
        sorted_examples = sorted(zip(column, targets))
        sum_L = 0.0
        for n_L in range(1, n):
            value, target = sorted_examples[n_L - 1]
            next_value, _ = sorted_examples[n_L]
            sum_L += target
            if math.isclose(value, next_value, rel_tol=FEATURE_TIE_TOLERANCE):
                continue  # no threshold separates equal values
            n_R = n - n_L
            sum_R = total - sum_L
            gain = split_gain(n_L, sum_L / n_L, n_R, sum_R / n_R)
            if best is None or gain > best.gain * (1 + GAIN_TIE_TOLERANCE):
                best = TreeSplit(feature, (value + next_value) / 2, gain)
    return best


class TreeNode(NamedTuple):
    value: float  # the mean target of the training examples that reach it
    split: TreeSplit | None = None  # None in a leaf
    children: tuple[TreeNode, ...] = ()  # (left, right), or () in a leaf


def _link_nodes(preorder: list[TreeNode]) -> TreeNode:
    """Give each node of a preorder list its children, and return the root."""
    subtrees: list[TreeNode] = []
    for value, split, _ in reversed(preorder):
        children = (subtrees.pop(), subtrees.pop()) if split else ()
        subtrees.append(TreeNode(value, split, children))
    return subtrees.pop()


def grow_tree(X: Array, y: Array, max_depth: float = math.inf) -> TreeNode:
    """Grow a regression tree by greedy splitting, and return its root.

    An explicit stack replaces recursion, as the depth can reach n - 1.

    Complexity: O(dn log n) time per level, O(nd) space, for n examples and
    d features.
    """
    preorder = []
    stack = [(X, y, 0)]
    while stack:
        X, y, depth = stack.pop()
        split = best_split(X, y) if depth < max_depth else None
        preorder.append(TreeNode(float(y.mean()), split))
        if split is not None:
            is_left = X[:, split.feature] <= split.threshold
            stack.append((X[~is_left], y[~is_left], depth + 1))
            stack.append((X[is_left], y[is_left], depth + 1))
    return _link_nodes(preorder)


def leaf_value(node: TreeNode, example: list[float]) -> float:
    """Return a tree's prediction: the value of the leaf an example reaches.

    Complexity: O(h) time, O(1) space, for a tree of depth h.
    """
    while node.split is not None:
        left, right = node.children
        is_left = example[node.split.feature] <= node.split.threshold
        node = left if is_left else right
    return node.value


def _list_postorder(root: TreeNode) -> list[TreeNode]:
    """List a tree's nodes: left subtree, right subtree, then the root."""
    nodes = []
    stack = [root]
    while stack:
        node = stack.pop()
        nodes.append(node)
        stack.extend(node.children)
    return nodes[::-1]


def prune_tree(root: TreeNode, penalty: float) -> tuple[TreeNode, float]:
    """Return the subtree that minimizes squared error + penalty * leaves.

    Also returns its net gain: how much lower that cost is than the cost
    of a single leaf.

    Complexity: O(m) time and space, for a tree of m nodes.
    """
    results = []  # a stack of (pruned subtree, net gain)
    for node in _list_postorder(root):
        if node.split is None:
            results.append((node, 0.0))
            continue
        right, right_gain = results.pop()
        left, left_gain = results.pop()
        net_gain = node.split.gain - penalty + left_gain + right_gain
        if net_gain < 0:
            results.append((TreeNode(node.value), 0.0))
        else:
            subtree = TreeNode(node.value, node.split, (left, right))
            results.append((subtree, net_gain))
    return results.pop()


class RegressionTree:
    """A CART regression tree, pruned with a cost of `penalty` per leaf.

    Complexity: O(dn log n) time per level and O(nd) space to fit n examples
    with d features; O(depth) time per prediction.
    """

    def __init__(
        self, max_depth: int | None = None, penalty: float = 0.0
    ) -> None:
        if max_depth is not None:
            max_depth = as_integer(max_depth, "max_depth")
        if penalty != math.inf:
            check_range(penalty, "penalty", 0)
        self.max_depth = math.inf if max_depth is None else max_depth
        self.penalty = penalty

    def fit(self, X: ArrayLike, y: ArrayLike) -> Self:
        features, y = as_dataset(X, y)
        self.columns = get_column_names(X)
        unpruned = grow_tree(features, y, self.max_depth)
        self.root, _ = prune_tree(unpruned, self.penalty)
        return self

    def predict(self, X: ArrayLike) -> Array:
        examples = as_feature_matrix(X, self.columns).tolist()
        return np.array([leaf_value(self.root, x) for x in examples])


def tree_rules(tree: RegressionTree) -> list[str]:
    """Return a fitted tree's decision rules, one per leaf, left to right.

    Complexity: O(mh) time and space, for m leaves and depth h.
    """
    rules = []
    stack: list[tuple[TreeNode, list[str]]] = [(tree.root, [])]
    while stack:
        node, conditions = stack.pop()
        if node.split is None:
            premise = " and ".join(conditions) or "always"
            rules.append(f"{premise}: {node.value:g}")
            continue
        feature, threshold, _ = node.split
        left, right = node.children
        stack.append((right, [*conditions, f"x{feature} > {threshold}"]))
        stack.append((left, [*conditions, f"x{feature} <= {threshold}"]))
    return rules


class Bagging:
    """An ensemble that averages regressors fitted to bootstrap samples.

    `model` must be a regressor: the mean of class labels is not a vote.

    Complexity: `model_count` times the time and space of `model`.
    """

    def __init__(
        self, model: Model, model_count: int = 25, seed: int | None = 0
    ) -> None:
        self.model = model
        self.model_count = as_integer(model_count, "model_count", minimum=1)
        self.seed = seed

    def fit(self, X: ArrayLike, y: ArrayLike) -> Self:
        features, y = as_dataset(X, y)
        self.columns = get_column_names(X)
        rng = np.random.default_rng(self.seed)
        self.members = []
        for _ in range(self.model_count):
            indices = rng.integers(len(y), size=len(y))  # with replacement
            member = clone_and_fit(self.model, features[indices], y[indices])
            self.members.append(member)
        return self

    def predict(self, X: ArrayLike) -> Array:
        X = as_feature_matrix(X, self.columns)
        predictions = [member.predict(X) for member in self.members]
        return np.asarray(np.mean(predictions, axis=0))  # (n,)
