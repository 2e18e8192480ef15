# ---
# description: >-
#   Measure bias and variance across polynomial degree, tree depth and
#   bagging, and follow the error past the interpolation point.
# aliases:
#   - double descent experiment
#   - interpolation peak
#   - minimum-norm solution
#   - ridgeless regression
#   - benign overfitting
# questions:
#   - Can I reproduce double descent in a small notebook?
#   - Why does the error spike when there are as many parameters as rows?
#   - How many bagged trees are enough?
# ---

# %% [markdown]
# # Measuring bias and variance {#measure-bias-and-variance}
#
# The textbook picture says that model capacity lowers [bias and raises
# variance](../ml/bias-variance.md), so that error makes a U. This lab tests
# that picture on three hyperparameters: a polynomial's degree, a tree's depth
# and the number of bagged trees. Then it increases the degree far beyond where
# the picture ends. Predict each result before you look.
#
# **Prerequisites:** [bias and variance](../ml/bias-variance.md), [decision
# trees](../ml/decision-trees.md) and
# [regularization](../ml/regularization.md).
#
# Bias is a distance from the true function, so we need synthetic data. Ours is
# $y = \sin \pi x$ plus noise of variance 0.09, observed at 20 evenly spaced
# inputs. Each training set has new noise, and every model is scored along the
# whole interval. `measure_error` fits a model to 200 such sets and decomposes
# its error. The tables show bias² and variance, and the error also includes
# the irreducible error of 0.09.

# %%
import matplotlib.pyplot as plt
import numpy as np

from snippets.ml.bias_variance import decompose_error
from snippets.ml.decision_trees import Bagging, RegressionTree
from snippets.ml.overfitting_and_underfitting import (
    PolynomialRegression,
    mean_squared_error,
)
from snippets.ml.regularization import RidgeRegression

EXAMPLE_COUNT = 20
NOISE_SD = 0.3
X = np.linspace(-1, 1, EXAMPLE_COUNT)[:, None]
X_test = np.linspace(-1, 1, 201)[:, None]


def compute_sine(X):
    return np.sin(np.pi * X[:, 0])


def measure_error(model, repeats=200, sample_inputs=lambda rng: X):
    decomposition = decompose_error(
        model, compute_sine, sample_inputs, X_test, NOISE_SD, repeats
    )
    # The error is measured apart from its terms, so this is a real check.
    total = (
        decomposition.bias_squared
        + decomposition.variance
        + decomposition.noise
    )
    assert abs(total / decomposition.error - 1) < 0.05
    return decomposition


def print_results(hyperparameter, results):
    print(f"{hyperparameter:>7}   bias²   variance      error")
    for setting, (bias_squared, variance, _, error) in results.items():
        print(
            f"{setting:>7} {bias_squared:7.3f} {variance:10.3f} {error:10.3f}"
        )


def plot_results(hyperparameter, results):
    _, axes = plt.subplots()
    bias_squared, variance, _, error = zip(*results.values())
    axes.plot(list(results), error, "o-", color="C3", label="error")
    axes.plot(list(results), variance, "o-", color="C1", label="variance")
    axes.plot(list(results), bias_squared, "o-", color="C0", label="bias²")
    axes.set(
        xlabel=hyperparameter, ylabel="squared error", xticks=list(results)
    )
    axes.legend(loc="lower center", bbox_to_anchor=(0.5, 1), ncols=3)
    plt.show()


def find_best_setting(results):
    return min(results, key=lambda setting: results[setting].error)


# %% [markdown]
# ## Polynomial degree
#
# Each degree adds one coefficient. Where will the error be least?

# %% alt="Against degree, squared bias drops to almost nothing at 3, variance climbs steadily, and the error makes a U."
by_degree = {d: measure_error(PolynomialRegression(d)) for d in range(14)}
plot_results("degree", by_degree)
print_results("degree", {d: by_degree[d] for d in (1, 2, 3, 5, 13)})

assert find_best_setting(by_degree) == 3
assert (
    np.diff([decomposition.variance for decomposition in by_degree.values()])
    > 0
).all()
assert by_degree[2].bias_squared > 0.99 * by_degree[1].bias_squared
assert by_degree[5].bias_squared < by_degree[3].bias_squared / 10

# %% [markdown]
# There is the U, with its bottom at degree 3. Variance rises at every step,
# but bias falls in jumps. The sine is an odd function and $x^2$ is even, so
# degree 2 adds the variance of a coefficient and removes no bias. Degree 5
# removes nearly all of the cubic's bias, and still loses.
#
# Must less bias always cost variance? Suppose that we knew the shape, and
# had only to fit its amplitude: $\hat y = w \sin \pi x$.


# %%
class KnownShape:
    def fit(self, X, y):
        self.amplitude = (
            compute_sine(X) @ y / (compute_sine(X) @ compute_sine(X))
        )
        return self

    def predict(self, X):
        return self.amplitude * compute_sine(X)


known = measure_error(KnownShape())
print_results("model", {"cubic": by_degree[3], "known": known})

assert known.bias_squared < by_degree[3].bias_squared / 10
assert known.variance < by_degree[3].variance / 2

# %% [markdown]
# Both terms fall. A correct inductive bias reduces variance without adding bias.
#
# ## Tree depth
#
# A [tree](../ml/decision-trees.md) is flexible in another way. Deep
# enough, it gives each of the 20 examples its own leaf.

# %% alt="Against depth, squared bias falls, variance rises and levels off near 0.09, and the error dips and then levels off."
by_depth = {d: measure_error(RegressionTree(d)) for d in range(1, 9)}
unpruned = measure_error(RegressionTree())
plot_results("depth", by_depth)
print_results(
    "depth", {d: by_depth[d] for d in (1, 2, 3, 4)} | {"full": unpruned}
)

assert find_best_setting(by_depth) == 3
assert by_depth[3].variance < by_depth[2].variance
assert abs(unpruned.variance / NOISE_SD**2 - 1) < 0.1
assert by_depth[find_best_setting(by_depth)].error > by_degree[3].error

# %% [markdown]
# This U is shallow and untidy: from depth 2 to 3, variance even falls.
# Its right arm goes flat. A full tree repeats the nearest observation, so
# its variance stops at that of one observation, 0.09. No depth beats the
# cubic: a piecewise constant function is a poor assumption for a smooth curve.
#
# ## Bagging
#
# Now average full trees, each grown on a bootstrap sample of the training set. We
# shuffle each training set, or one seed would draw the same resamples every time,
# and their sampling error would be counted as bias.


# %% alt="Against the number of bagged trees, variance and error fall quickly and then level off. Neither turns upwards."
def measure_bagging(model, model_count):
    return measure_error(
        Bagging(model, model_count), 100, lambda rng: rng.permutation(X)
    )


by_model_count = {
    model_count: measure_bagging(RegressionTree(), model_count)
    for model_count in (1, 3, 10, 30)
}
plot_results("trees", by_model_count)
print_results("trees", by_model_count)
bagged = by_model_count[30]
line = measure_bagging(PolynomialRegression(1), 30)
print_results("bagged", {"line": line})

assert bagged.variance < 0.6 * unpruned.variance
assert bagged.bias_squared < unpruned.bias_squared
assert bagged.error < by_depth[find_best_setting(by_depth)].error
assert (
    np.diff([decomposition.error for decomposition in by_model_count.values()])
    < 0
).all()
assert by_model_count[1].error > unpruned.error
assert bagged.variance > 0.8 * by_model_count[10].variance
assert line.variance < 0.05 * line.error
assert abs(line.error / by_degree[1].error - 1) < 0.05

# %% [markdown]
# Here there is no U. One resampled tree is worse than the plain tree,
# because it omits some examples. Thirty have about half the plain tree's
# variance and no more bias, and they beat a single tree of any depth.
# Most of that gain has come by ten. Bagging a line does nothing: nearly
# all of its error is bias and noise, which averaging cannot touch.
#
# ## Double descent {#past-the-interpolation-point}
#
# At degree 19, a polynomial has 20 coefficients and passes through all 20
# examples. This is the *interpolation point*. Beyond it, infinitely many
# polynomials fit perfectly, so we need a rule to choose one. Take the
# *minimum-norm solution*, the one with the smallest weights, which is what
# [ridge](../ml/regularization.md) gives as its penalty falls to zero.
# "Smallest" depends on the features. In place of $x, x^2, \dots$, ours are the
# Legendre polynomials, one of each degree. They can make the same curves, but
# are much less correlated than the powers are.


# %%
class MinimumNormPolynomial:
    def __init__(self, degree, penalty=0):
        self.degree = degree
        self.ridge = RidgeRegression(penalty)

    def expand_features(self, X):
        return np.polynomial.legendre.legvander(X[:, 0], self.degree)[:, 1:]

    def fit(self, X, y):
        self.ridge.fit(self.expand_features(X), y)
        return self

    def predict(self, X):
        return self.ridge.predict(self.expand_features(X))


# %% [markdown]
# Sweep the degree up to 100, with and without a small penalty.

# %% alt="Error against degree, both on logarithmic axes. Without a penalty it makes a U, rises to a sharp peak at degree 19, then falls again. With a small penalty there is no peak."
degrees = [1, 2, 3, 5, 8, 12, 15, 17, 19, 21, 23, 26, 35, 60, 100]
unregularized = {d: measure_error(MinimumNormPolynomial(d)) for d in degrees}
regularized = {
    d: measure_error(MinimumNormPolynomial(d, 0.1)) for d in degrees
}

_, axes = plt.subplots()
for name, results, color in [
    ("λ = 0", unregularized, "C3"),
    ("λ = 0.1", regularized, "C2"),
]:
    errors = [decomposition.error for decomposition in results.values()]
    axes.loglog(degrees, errors, "o-", color=color, label=name)
axes.set(xlabel="degree", ylabel="expected squared error")
axes.set_xticks([1, 3, 10, 19, 100], ["1", "3", "10", "19", "100"])
axes.set_yticks([0.1, 1, 100, 10_000], ["0.1", "1", "100", "10,000"])
axes.minorticks_off()
axes.legend()
plt.show()
print_results("degree", {d: unregularized[d] for d in (3, 15, 19, 26, 100)})

assert max(unregularized, key=lambda d: unregularized[d].error) == 19
assert (
    unregularized[19].error > 10_000
    and unregularized[19].variance > 0.95 * unregularized[19].error
)
assert unregularized[3].error < unregularized[100].error < unpruned.error
assert (
    unregularized[100].variance
    < unregularized[26].variance
    < unregularized[21].variance
)
assert max(regularized[d].error for d in degrees[2:]) < 0.2

# %% [markdown]
# The error climbs past 10,000, and then comes down again: *double descent*.
# The peak is variance. (Any bias² beside it is sampling error: 200 fits cannot
# measure a bias so much smaller than their standard deviation.) At degree 19
# exactly one curve fits, and it must be taken however much it oscillates. At
# degree 100 many curves fit, and the minimum-norm one stays close to the true
# function. Both have no training error at all:

# %% alt="Two curves through the same twenty points. Degree 19 swings off the chart near both ends. Degree 100 stays near the wave and reaches each point with a small spike."
y = np.random.default_rng(0).normal(compute_sine(X), NOISE_SD)
X_grid = np.linspace(-1, 1, 401)[:, None]
_, axes = plt.subplots()
for degree, color in [(19, "C1"), (100, "C0")]:
    model = MinimumNormPolynomial(degree).fit(X, y)
    assert mean_squared_error(y, model.predict(X)) < 1e-12
    curve = model.predict(X_grid)
    axes.plot(X_grid, curve, color=color, lw=1.4, label=f"degree {degree}")
axes.plot(X, y, "o", color="black")
axes.set(xlabel="x", ylabel="y", ylim=(-2.5, 2.5), xticks=[-1, 0, 1])
axes.legend(loc="upper center")
plt.show()

# %% [markdown]
# ## Conclusions {#what-held}
#
# - **The three terms always added up** to the measured error, to within
#   5%. The decomposition is an identity.
# - **The trade-off did not always hold.** Bagging cut variance and added no
#   bias, and past the interpolation point more parameters meant less
#   variance. A count of parameters is a poor measure of capacity.
# - **The second descent was no miracle.** Degree 100 beat the full tree,
#   which also fits every example, but not the cubic. And a small penalty
#   removed the peak altogether.
#
# To go further, download the notebook and change the data. Set `EXAMPLE_COUNT` to 16:
# where does the peak move? Set `NOISE_SD` to 0.05: which degree wins now?
# The assertions describe the data above, so expect some to fail.
