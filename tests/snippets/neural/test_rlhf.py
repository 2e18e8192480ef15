from itertools import product

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from scipy import optimize, special, stats
from sklearn.linear_model import LogisticRegression

from snippets.neural.rlhf import (
    fit_reward_model,
    kl_divergence,
    optimal_policy,
    policy_gradient,
    preference_loss,
    train_policy,
)
from tests.snippets.differences import estimate_gradient

FEATURES = np.array([[0, 0], [0, 1], [1, 0], [1, 1], [0, 4]])
QUALITY = np.array([0, 1, 2, 3, -3])
REFERENCE = np.array([0.4, 0.2, 0.3, 0.09, 0.01])
REWARDS = np.arange(5.0)
REFERENCE.flags.writeable = REWARDS.flags.writeable = False
UNIFORM = [0.5, 0.5]


def compute_objective(logits, rewards, beta):
    policy = special.softmax(logits)
    return policy @ rewards - beta * stats.entropy(policy, REFERENCE)


def simulate_preferences(seed):
    rng = np.random.default_rng(seed)
    a, b = rng.integers(4, size=(2, 3000))
    prefers_a = rng.random(3000) < special.expit(QUALITY[a] - QUALITY[b])
    return FEATURES[np.where(prefers_a, a, b)], FEATURES[
        np.where(prefers_a, b, a)
    ]


@pytest.mark.reference("finite differences")
@pytest.mark.parametrize("seed", range(3))
def test_reward_gradient(seed):
    rng = np.random.default_rng(seed)
    w, pairs = rng.normal(size=3), rng.normal(size=(2, 7, 3))
    expected = estimate_gradient(lambda: preference_loss(w, *pairs)[0], w)
    assert_allclose(preference_loss(w, *pairs)[1], expected, atol=1e-8)


@pytest.mark.reference("finite differences")
@pytest.mark.parametrize("beta", [0, 0.3, 2])
def test_policy_gradient_on_a_batch_in_exact_proportion(beta):
    counts = np.array([3, 1, 4, 2, 5])
    logits = np.log(counts / counts.sum())
    responses = np.repeat(range(5), counts)
    assert_allclose(
        policy_gradient(logits - np.log(REFERENCE), REWARDS, beta, responses),
        estimate_gradient(
            lambda: compute_objective(logits, REWARDS, beta), logits
        ),
        atol=1e-8,
    )


@pytest.mark.reference("scikit-learn")
@pytest.mark.parametrize("units", [[1, 1], [1000, 0.1]])
@pytest.mark.parametrize("options", [{}, {"penalty": 0.5}])
@pytest.mark.filterwarnings("ignore:'C' was deprecated")  # in 1.10
def test_reward_model_is_logistic_regression_on_differences(units, options):
    chosen, rejected = (rows[:200] * units for rows in simulate_preferences(0))
    signs = np.resize([1, -1], 200)
    expected = LogisticRegression(
        C=1 / (200 * options.get("penalty", 1e-3)),
        fit_intercept=False,
        solver="newton-cholesky",
        tol=1e-12,
    ).fit((chosen - rejected) * signs[:, None], signs)
    actual = fit_reward_model(chosen, rejected, **options)
    assert_allclose(actual, expected.coef_[0], rtol=1e-6)


@pytest.mark.reference("SciPy")
def test_one_huge_difference_does_not_stall_the_fit():
    chosen = np.array([120, 90, 150, 60, 200, 80, 3000])
    rejected = np.array([70, 100, 60, 40, 90, 110, 100])
    differences = chosen - rejected
    root = optimize.brentq(
        lambda w: (
            np.mean(differences * special.expit(-w * differences)) - 1e-3 * w
        ),
        0,
        1,
    )
    [w] = fit_reward_model(chosen[:, None], rejected[:, None])
    assert w == pytest.approx(root)
    assert w == pytest.approx(0.0292, abs=5e-5)


@pytest.mark.parametrize("seed", range(10))
def test_converges_on_heavy_tailed_features_in_any_units(seed):
    rng = np.random.default_rng(seed)
    pairs = rng.standard_cauchy((2, 10, 4)) * [1, 1e3, 1e-2, 1e5]
    w = fit_reward_model(*pairs)
    gradient = preference_loss(w, *pairs)[1] + 1e-3 * w
    assert_allclose(gradient / abs(pairs).max(axis=(0, 1)), 0, atol=1e-8)


def test_newtons_method_needs_few_steps():
    assert_allclose(
        fit_reward_model(*simulate_preferences(0), max_iterations=12),
        [2, 1],
        atol=0.2,
    )


def test_unanimous_annotators_and_an_unused_feature():
    w = fit_reward_model([[1, 5]], [[0, 5]])
    root = optimize.brentq(lambda w: special.expit(-w) - 1e-3 * w, 0, 50)
    assert_allclose(w, [root, 0], atol=1e-7)


def test_frames_with_their_columns_in_another_order():
    chosen = pd.DataFrame({"right": [1], "polite": [0]})
    with pytest.raises(ValueError, match="columns"):
        fit_reward_model(chosen, chosen[["polite", "right"]])


@pytest.mark.reference("published values")
def test_values_derived_from_rafailov_et_al():
    reference, rewards = [0.5, 0.3, 0.2], [0, 1, 2]
    policy = optimal_policy(reference, rewards, 1)
    assert_allclose(policy, [0.17900, 0.29194, 0.52906], atol=5e-6)
    value = policy @ rewards - kl_divergence(policy, reference)
    assert value == pytest.approx(1.02722, abs=5e-6)
    loss, _ = preference_loss([1], [[1]], [[0]])
    assert np.exp(-loss) == pytest.approx(0.73106, abs=5e-6)


@pytest.mark.parametrize("margin", [120, 800])
def test_badly_misjudged_pair(margin):
    loss, gradient = preference_loss(
        *map(np.float32, ([1], [[0]], [[margin]]))
    )
    assert (loss, *gradient) == (margin, margin)


@pytest.mark.reference("SciPy")
@pytest.mark.parametrize("beta", [0.5, 1, 3])
def test_formula_matches_a_numerical_optimizer(beta):
    result = optimize.minimize(
        lambda logits: -compute_objective(logits, REWARDS, beta),
        np.zeros(5),
        tol=1e-8,
    )
    expected = special.softmax(result.x)
    assert_allclose(optimal_policy(REFERENCE, REWARDS, beta), expected, 1e-3)


@pytest.mark.reference("SciPy")
@pytest.mark.parametrize("p", [UNIFORM, [0.9, 0.1], [1, 0], [0, 1]])
@pytest.mark.parametrize("q", [UNIFORM, [0.2, 0.8], [1, 0]])
def test_divergence(p, q):
    assert kl_divergence(p, q) == pytest.approx(stats.entropy(p, q))


@pytest.mark.parametrize("beta", [0, 1e-300])
def test_without_a_penalty_ties_keep_their_proportions(beta):
    policy = optimal_policy([0.1, 0.6, 0.3], [5, 4, 5], beta)
    assert_allclose(policy, [0.25, 0, 0.75])


@pytest.mark.reference("closed-form optimum")
@pytest.mark.parametrize("seed", range(2))
def test_reward_hacking_occurs_without_the_kl_penalty(seed):
    w = fit_reward_model(*simulate_preferences(seed))
    assert_allclose(w, [2, 1], atol=0.2)
    rewards, quality = FEATURES @ w, {}
    for beta in (0, 0.3, 1, 20):
        policy = train_policy(REFERENCE, rewards, beta, seed=seed)
        expected = optimal_policy(REFERENCE, rewards, beta)
        assert_allclose(policy, expected, atol=0.01)
        quality[beta] = policy @ QUALITY
    assert quality[0] < -2.9
    assert quality[1] > REFERENCE @ QUALITY + 0.4


def test_the_optimum_worked_on_the_page():
    policy = optimal_policy(REFERENCE, REWARDS, 1)
    total = np.exp(policy @ REWARDS - kl_divergence(policy, REFERENCE))
    assert total == pytest.approx(5.51, abs=0.005)
    terms = [0.400, 0.544, 2.217, 1.808, 0.546]
    assert_allclose(total * policy, terms, atol=5e-4)


def test_a_single_sample_has_no_advantage():
    assert policy_gradient(UNIFORM, [3, 5], 1, [0]).tolist() == [0, 0]


def test_the_learning_rate_decays_linearly_from_a_tenth():
    # While the gradient is steady, Adam moves each logit by the step size.
    for step_count, moved in [(0, 0), (1, 0.1), (2, 0.15), (4, 0.25)]:
        policy = train_policy(
            UNIFORM, [0, 1], 0, step_count, batch_size=20_000
        )
        assert special.logit(policy[1]) == pytest.approx(2 * moved, abs=2e-3)


def test_seeded():
    def train(**options):
        return train_policy(REFERENCE, REWARDS, 0, **options)

    assert_array_equal(train(), train(step_count=400, batch_size=256, seed=0))
    assert (
        train(step_count=9, batch_size=2)
        != train(step_count=9, batch_size=2, seed=1)
    ).any()


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: fit_reward_model([[1]], [[1], [2]]), "non-empty shape"),
        (lambda: fit_reward_model(*np.ones((2, 0, 1))), "non-empty shape"),
        (lambda: fit_reward_model([1], [1]), "2-D"),
        (lambda: fit_reward_model([[1]], [[np.inf]]), "finite"),
        (
            lambda: fit_reward_model([[1]], [[0]], max_iterations=2),
            "not converge",
        ),
        (lambda: fit_reward_model([[1]], [[0]], 0), "not converge"),
        (lambda: preference_loss([np.inf], [[1]], [[0]]), "finite"),
        (lambda: kl_divergence(UNIFORM, [1, 1]), "sum to 1"),
        (lambda: optimal_policy([1, 0], [0, 1], 1), "must be positive"),
        (lambda: optimal_policy([1, 1], [0, 1], 1), "sum to 1"),
        (lambda: optimal_policy(UNIFORM, [0], 1), "lengths"),
        (lambda: optimal_policy(UNIFORM, [0, np.nan], 1), "finite"),
        (lambda: optimal_policy(UNIFORM, [0, 1], -0.5), "beta"),
        (lambda: policy_gradient([0, -np.inf], UNIFORM, 1, [0]), "finite"),
        (
            lambda: policy_gradient(UNIFORM, UNIFORM, 1, [0, -1]),
            "0 to 1, got -1",
        ),
        (lambda: policy_gradient(UNIFORM, UNIFORM, 1, [2]), "0 to 1, got 2"),
        (lambda: policy_gradient(UNIFORM, UNIFORM, 1, []), "non-empty"),
        (lambda: policy_gradient(UNIFORM, UNIFORM, 1, [[0]]), "1-D"),
        (lambda: policy_gradient(UNIFORM, UNIFORM, -0.5, [0]), "beta"),
        (lambda: policy_gradient([0], UNIFORM, 1, [0]), "lengths"),
        (lambda: fit_reward_model([[1]], [[0]], -0.5), "penalty must"),
        (lambda: fit_reward_model([[1]], [[0, 1]]), "non-empty shape"),
        (lambda: train_policy(UNIFORM, [0, 1], 1, -1), "step_count"),
        (
            lambda: train_policy(UNIFORM, [0, 1], 1, batch_size=1),
            "at least 2, got 1",
        ),
    ],
)
def test_invalid_values(call, message):
    with pytest.raises(ValueError, match=message):
        call()


def test_invalid_types():
    with pytest.raises(TypeError, match="rewards must contain numbers"):
        optimal_policy(UNIFORM, {0: 1, 1: 2}, 1)
    with pytest.raises(TypeError, match="responses must be integers"):
        policy_gradient(UNIFORM, UNIFORM, 1, [True, True])


def test_series_with_labels_in_another_order():
    reference = pd.Series({"a": 0.9, "b": 0.1})
    with pytest.raises(ValueError, match="labels"):
        optimal_policy(reference, pd.Series({"b": 1, "a": 0}), 1)


def test_a_frame_can_be_paired_with_a_list():
    actual = fit_reward_model(pd.DataFrame({"correct": [1]}), [[0]])
    assert_array_equal(actual, fit_reward_model([[1]], [[0]]))


@pytest.mark.reference("finite differences")
@pytest.mark.parametrize("n", [2, 3])
def test_the_batch_mean_baseline_scales_the_expected_gradient(n):
    logits = np.log(REFERENCE)
    actual = sum(
        REFERENCE[list(y)].prod() * policy_gradient([0] * 5, REWARDS, 1, y)
        for y in product(range(5), repeat=n)
    )
    gradient = estimate_gradient(
        lambda: compute_objective(logits, REWARDS, 1), logits
    )
    assert_allclose(actual, (n - 1) / n * gradient, atol=1e-8)


@pytest.mark.release
@pytest.mark.reference("PyTorch")
def test_reinforce_as_a_loss():
    import torch

    logits = torch.tensor(np.log(REFERENCE), requires_grad=True)
    responses = [0, 4, 4, 1, 3]
    advantages = torch.tensor(REWARDS[responses] - REWARDS[responses].mean())
    (advantages * logits.log_softmax(0)[responses]).mean().backward()
    actual = policy_gradient(np.zeros(5), REWARDS, 1, responses)
    assert_allclose(actual, logits.grad.numpy(), atol=1e-12)
