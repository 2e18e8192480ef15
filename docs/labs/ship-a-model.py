# ---
# description: >-
#   Take a real table of patients to a finished model. Diagnose, regularize,
#   select and tune inside the folds, refit, and report one unbiased test score.
# aliases:
#   - end-to-end machine learning project
#   - machine learning workflow
#   - tabular regression walkthrough
#   - diabetes data set
#   - load_diabetes
#   - baseline model
#   - final model for production
# questions:
#   - Show me a whole project from a raw table to a finished model
#   - In what order do I split, scale, select, tune and test?
#   - How do I put error bars on my final score?
#   - Several models score about the same, so which do I deploy?
#   - Is there a complete worked example on real medical data?
# ---

# %% [markdown]
# # Model selection, end to end {#ship-a-model}
#
# A clinic has ten measurements for each of 442 people with diabetes, and a
# figure for the disease's *progression* a year later. It wants a formula that
# predicts progression, preferably from fewer measurements, and **one number
# that says how wrong the formula will be**. The formula is the easy part. This
# lab is about the order of work that keeps that estimate of the generalization
# error unbiased.
#
# **Prerequisites:** [regularization](../ml/regularization.md), [model
# selection](../ml/model-selection.md) and [feature
# selection](../ml/feature-selection.md).
#
# The table is from Efron, Hastie, Johnstone and Tibshirani, *Least Angle
# Regression* (2004), as bundled with scikit-learn. The clinic is our
# invention.
#
# ## 1. Train–test split {#1-lock-the-test-set-away}
#
# Split off the test set before you plot or scale anything. We ask for the raw
# units, because scikit-learn's default table was scaled using every example.
# Each example is a different patient, so a plain shuffle makes fair
# [folds](../ml/cross-validation.md).

# %%
import matplotlib.pyplot as plt
import numpy as np
from sklearn import datasets

from snippets.ml.cross_validation import cross_validate, hold_out, k_fold
from snippets.ml.feature_selection import linear_forward_selection
from snippets.ml.model_selection import GridSearch
from snippets.ml.overfitting_and_underfitting import (
    clone_and_fit,
    diagnose,
    mean_squared_error,
)
from snippets.ml.regularization import RidgeRegression, Standardized

dataset = datasets.load_diabetes(scaled=False)
training_indices, test_indices = hold_out(len(dataset.target))
X = dataset.data[training_indices]
y = dataset.target[training_indices]
folds = list(k_fold(len(y), 10))  # every comparison uses these


def evaluate_pipeline(model):
    """Return the mean squared error on each validation fold."""
    return cross_validate(model, X, y, folds, mean_squared_error)


def make_inner_folds(X, y):
    return k_fold(len(y), 5)


print(
    f"{len(training_indices)} training examples, {len(test_indices)} test examples"
)
print(*dataset.feature_names)
assert X.shape == (309, 10) and len(test_indices) == 133
assert np.isfinite(X).all() and len(np.unique(X, axis=0)) == len(X)

# %% [markdown]
# `bmi` is body mass index, `bp` is blood pressure, and `s1` to `s6` are
# blood tests.
#
# ## 2. Baseline and diagnosis {#2-diagnose}
#
# Start with three models. The *mean* ignores the measurements, and is the
# *baseline*, the score to beat. The *linear* model weights all ten features.
# The *quadratic* model also gets every square and every product of two, which
# makes $10 + 10 + 45 = 65$ features. `Standardized` learns its scaling inside
# `fit`, so it never sees a validation example. Each of these is a *pipeline*:
# all the steps from raw features to a prediction.


# %%
def add_products(X):
    i, j = np.triu_indices(X.shape[1])  # every pair of columns, i <= j
    return np.column_stack([X, X[:, i] * X[:, j]])


class QuadraticFeatures:
    def __init__(self, model):
        self.model = model

    def fit(self, X, y):
        self.fitted = clone_and_fit(self.model, add_products(X), y)
        return self

    def predict(self, X):
        return self.fitted.predict(add_products(X))


def make_linear(penalty=0):
    return Standardized(RidgeRegression(penalty))


def make_quadratic(penalty=0):
    return Standardized(QuadraticFeatures(make_linear(penalty)))


def compute_training_error(model):
    return mean_squared_error(y, clone_and_fit(model, X, y).predict(X))


# An infinite penalty leaves only the intercept.
pipelines = {
    "mean": make_linear(np.inf),
    "linear": make_linear(),
    "quadratic": make_quadratic(),
}
losses = {name: evaluate_pipeline(model) for name, model in pipelines.items()}

print("model      training  validation")
for name, model in pipelines.items():
    print(
        f"{name:<10}{compute_training_error(model):9.0f}{losses[name].mean():12.0f}"
    )

assert add_products(X).shape[1] == 65
assert 0.45 < losses["linear"].mean() / losses["mean"].mean() < 0.55
assert compute_training_error(make_quadratic()) < compute_training_error(
    make_linear()
)
assert losses["quadratic"].mean() > 1.3 * losses["linear"].mean()

# %% [markdown]
# The linear model halves the squared error. The quadratic model has the lowest
# training error, and a far higher validation error. To
# [diagnose](../ml/overfitting-and-underfitting.md#diagnose-your-own-model)
# them we need the irreducible error. It is unknown, so try a low estimate,
# 2,000, and a high one, 2,900, which is about the linear model's training
# error.

# %%
diagnoses = {}
for name in "linear", "quadratic":
    errors = compute_training_error(pipelines[name]), losses[name].mean()
    diagnoses[name] = [diagnose(*errors, f).verdict for f in (2000, 2900)]
    print("{:<10}at 2,000: {:<13} at 2,900: {}".format(name, *diagnoses[name]))

assert diagnoses["linear"] == ["underfitting", "near optimal"]
assert diagnoses["quadratic"] == ["overfitting", "overfitting"]

# %% [markdown]
# The quadratic model overfits either way. The linear model's diagnosis depends
# on the estimate, and an experiment can help: regularize the quadratic model.
# If it then beats the linear model, the linear model was underfitting.
#
# ## 3. Ridge regularization {#3-regularize}
#
# Try regularization strengths on a logarithmic grid, wide enough to show both
# sides of the minimum.

# %% alt="Against the regularization strength, the quadratic model's training error rises steadily. Its validation error makes a U with its bottom at 100, which stays above the linear model's error."
penalties = [1, 3, 10, 30, 100, 300, 1000]
search = GridSearch(
    make_quadratic,
    {"penalty": penalties},
    lambda X, y: folds,
    mean_squared_error,
).fit(X, y)
training_errors = [
    compute_training_error(make_quadratic(penalty)) for penalty in penalties
]

_, axes = plt.subplots()
axes.plot(
    penalties, search.errors, "o-", c="C1", label="quadratic, validation"
)
axes.axhline(
    losses["linear"].mean(), ls="--", c="C2", label="linear, validation"
)
axes.plot(
    penalties, training_errors, "o-", c="C0", label="quadratic, training"
)
axes.set(
    xscale="log", xlabel="regularization strength λ", ylabel="squared error"
)
axes.set_xticks([1, 10, 100, 1000], ["1", "10", "100", "1,000"])
axes.set_ylim(2000, 5000)
axes.legend(loc="upper center")
plt.show()
print(search.best_params, f"{min(search.errors):.0f}")

assert search.best_params == {"penalty": 100}
gap = losses["quadratic"].mean() - losses["linear"].mean()
assert 0 < min(search.errors) - losses["linear"].mean() < gap / 3

# %% [markdown]
# [Ridge](../ml/regularization.md) removes most of the overfitting, but even at
# its best $\lambda$ it does not match the linear model. If the true function
# is nonlinear, 309 examples are too few for ridge to learn that.
#
# ## 4. Feature selection without leakage {#4-select-inside-the-folds}
#
# Perhaps only a few of the 65 features matter. Let
# [forward selection](../ml/feature-selection.md) pick ten, and score that in
# two ways: by the error that guided the selection, and with the selection
# repeated inside each fold.


# %%
class SelectedRidge:
    """Select features, then fit ridge to them, all within `fit`."""

    def __init__(self, feature_count, penalty=0):
        self.feature_count = feature_count
        self.penalty = penalty

    def fit(self, X, y):
        path = linear_forward_selection(
            X, y, self.feature_count, make_inner_folds(X, y)
        )
        self.columns = list(path[-1].features)
        self.fitted = make_linear(self.penalty).fit(X[:, self.columns], y)
        return self

    def predict(self, X):
        return self.fitted.predict(X[:, self.columns])


columns = add_products((X - X.mean(axis=0)) / X.std(axis=0))
leaked_error = linear_forward_selection(columns, y, 10, folds)[-1].error
pipelines["10 of 65"] = Standardized(QuadraticFeatures(SelectedRidge(10)))
losses["10 of 65"] = evaluate_pipeline(pipelines["10 of 65"])

print(f"selected first   {leaked_error:.0f}")
print(f"linear model     {losses['linear'].mean():.0f}")
print(f"selected inside  {losses['10 of 65'].mean():.0f}")
assert leaked_error < 0.95 * losses["linear"].mean()
assert losses["10 of 65"].mean() > losses["linear"].mean()

# %% [markdown]
# **The whole gain was data leakage.** Selected first, this looks like the best model
# so far, and we would have shipped it. Measured properly, it is no better
# than the linear model that we began with.
#
# ## 5. Nested cross-validation {#5-compare-whole-recipes}
#
# One more idea serves the clinic's wish: a *sparse linear* model, on at most six of
# the original measurements, with their number and the penalty tuned together.
# A `GridSearch` is itself a model, so cross-validating one is
# [nested cross-validation](../ml/model-selection.md#validate-the-search-itself).
#
# Fix the rule before you see the result. By the [one-standard-error
# rule](../ml/model-selection.md#when-several-are-as-good), of the pipelines
# within one standard error of the best, we will take the one that needs the
# fewest measurements.

# %% alt="Validation error with one standard error either side, for six pipelines. The linear and sparse linear models and ten of 65 features are nearly level and lowest. The tuned quadratic model is a little higher, the untuned quadratic model much higher, and the mean highest."
grid = {"feature_count": [2, 3, 4, 5, 6], "penalty": [0, 10, 100]}
pipelines["sparse linear"] = GridSearch(
    SelectedRidge, grid, make_inner_folds, mean_squared_error
)
pipelines["tuned quadratic"] = GridSearch(
    make_quadratic,
    {"penalty": penalties},
    make_inner_folds,
    mean_squared_error,
)
for name in "sparse linear", "tuned quadratic":
    losses[name] = evaluate_pipeline(pipelines[name])

ranked = sorted(losses, key=lambda name: losses[name].mean())
means = np.array([losses[name].mean() for name in ranked])
standard_errors = [
    losses[name].std(ddof=1) / len(folds) ** 0.5 for name in ranked
]
threshold = means[0] + standard_errors[0]

_, axes = plt.subplots()
axes.axvspan(means[0], threshold, color="C2", alpha=0.2, linewidth=0)
axes.errorbar(means, ranked, xerr=standard_errors, fmt="o", color="C0")
axes.set(xlabel="squared error on the outer folds")
axes.invert_yaxis()
plt.show()
for name, mean, standard_error in zip(ranked, means, standard_errors):
    print(f"{name:<16} {mean:.0f} ± {standard_error:.0f}")

in_band = {name for name, mean in zip(ranked, means) if mean <= threshold}
assert in_band == {"linear", "sparse linear", "10 of 65"}

# %% [markdown]
# Three pipelines fall in the shaded band, and only the sparse linear one is
# limited to six measurements. The bars are only a rough guide, since folds
# share their training examples. They are enough to stop us celebrating a small
# difference.
#
# ## 6. Refitting on the training set {#6-refit}
#
# All those models were only there to be scored. Run the chosen pipeline once
# on all 309 examples. The result is linear, so it can leave the notebook as a
# few numbers in the original units. To read them off, predict for a vector of
# zeros, which gives the intercept, and then raise each measurement by 1 in
# turn.

# %%
final = clone_and_fit(pipelines["sparse linear"], X, y)
selected_features = final.best_model.columns
intercept = final.predict(np.zeros((1, 10)))[0]
weights = final.predict(np.eye(10)) - intercept  # the effect of one unit

print(final.best_params)
print(f"progression = {intercept:.1f}")
for j in selected_features:
    print(f"  {weights[j]:+7.2f} × {dataset.feature_names[j]}")

assert final.best_params == {"feature_count": 6, "penalty": 0}
assert len(selected_features) == np.sum(abs(weights) > 1e-9) == 6
assert np.allclose(
    intercept + X[:, selected_features] @ weights[selected_features],
    final.predict(X),
)

# %% [markdown]
# Four of the ten measurements are gone, and the search chose no regularization. The
# weights predict. They do not say what would happen if you changed a
# patient's blood pressure.
#
# ## 7. Test error and a bootstrap interval {#7-open-the-test-set-once}
#
# Every choice is made. The test score is itself a sample, of 133 patients, so
# it has sampling variance. To measure that, we draw 2,000 [bootstrap
# samples](../ml/decision-trees.md#or-average-many) of their squared errors,
# average each, and keep the middle 95% of those averages. Taking the square
# root puts the error back in the units of progression.

# %% alt="Actual against predicted progression for the 133 test patients. The points follow the diagonal in a wide band."
y_test = dataset.target[test_indices]
predicted = final.predict(dataset.data[test_indices])
squared_errors = (y_test - predicted) ** 2
resampled = np.random.default_rng(0).choice(
    squared_errors, (2000, len(squared_errors))
)
low, high = np.sqrt(np.percentile(resampled.mean(axis=1), [2.5, 97.5]))
error = np.sqrt(squared_errors.mean())
baseline = np.sqrt(np.mean((y_test - y.mean()) ** 2))
nested_error = np.sqrt(losses["sparse linear"].mean())

_, axes = plt.subplots()
axes.plot([25, 325], [25, 325], "--", color="C1")
axes.plot(predicted, y_test, "o", color="C0", alpha=0.6, ms=5)
axes.set(xlabel="predicted progression", ylabel="actual progression")
plt.show()
print(f"test error         {error:.0f} (95%: {low:.0f} to {high:.0f})")
print(f"nested estimate    {nested_error:.0f}")
print(f"mean baseline      {baseline:.0f}")

assert [round(e) for e in (error, low, high, baseline)] == [52, 47, 58, 74]
assert low < nested_error < high

# %% [markdown]
# ## Reporting the result {#the-report}
#
# > From six measurements, the formula predicts progression with a
# > root-mean-square error of **52** (95% interval 47 to 58) on 133 patients
# > who played no part in building it. Predicting the mean gives 74.
#
# The nested estimate is not the one to report, since it helped us to choose
# the pipeline. It lies inside that interval, so there was no surprise. The
# picture is a caution, though: the formula follows the trend, but
# can be far out for one person. And the number holds only for patients like
# these. Another clinic needs its own test.
#
# It is tempting to see how the other pipelines do on the test set. If that
# could change your mind, it would have become a validation set.
#
# To go further, download the notebook and pass another `seed` to `hold_out`.
# Which moves more, the selected features or the error? The assertions describe
# the split above, so expect some to fail. For data of your own, start from
# the [tabular data lab](your-own-table.py).
