import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from scipy import special, stats

from snippets.neural.preference_optimization import (
    compute_clipped_objective,
    compute_dpo_loss,
    compute_ppo_gradient,
    estimate_advantages,
    sample_preferences,
    train_dpo,
    train_ppo,
)
from snippets.neural.rlhf import fit_reward_model
from tests.derivations.reference import assert_gradient

REFERENCE = np.array([0.4, 0.2, 0.3, 0.09, 0.01])
REWARDS = np.arange(5)


def compute_optimum(rewards, beta):
    weights = REFERENCE * np.exp(rewards / beta)
    return weights / weights.sum()


def test_only_a_favourable_ratio_is_clipped():
    actual = compute_clipped_objective([0.5, 1, 1.5] * 2, [2] * 3 + [-2] * 3)
    assert_allclose(actual, [1, 2, 2.4, -1.6, -2, -3])


@pytest.mark.reference("finite differences")
@pytest.mark.parametrize("options", [{}, {"epsilon": 0.05}, {"epsilon": 9}])
def test_ppo_gradient_matches_finite_differences(options):
    rng = np.random.default_rng(0)
    logits, old_logits = rng.normal(0, 0.4, size=(2, 7))
    y = rng.integers(6, size=40)  # the last response is never sampled
    advantages = rng.normal(size=40)

    def compute_objective(logits):
        ratios = special.softmax(logits)[y] / special.softmax(old_logits)[y]
        return compute_clipped_objective(ratios, advantages, **options).mean()

    actual = compute_ppo_gradient(logits, old_logits, y, advantages, **options)
    assert_gradient(actual, compute_objective, logits)


@pytest.mark.reference("closed-form optimum")
@pytest.mark.parametrize("beta", [0.7, 1, 5])
@pytest.mark.parametrize("seed", range(3))
def test_ppo_converges_to_the_optimum(beta, seed):
    policies = train_ppo(REFERENCE, REWARDS, beta, seed=seed)
    assert policies.shape == (51, 5)
    assert_allclose(policies[0], REFERENCE)
    assert_allclose(policies[-1], compute_optimum(REWARDS, beta), atol=0.01)


def test_ppo_converges_for_a_small_beta_with_more_batches():
    policy = train_ppo(REFERENCE, REWARDS, 0.3, batch_count=400)[-1]
    assert_allclose(policy, compute_optimum(REWARDS, 0.3), atol=0.002)


@pytest.mark.parametrize("offset", [-100, 100])
def test_the_value_function_absorbs_a_reward_offset(offset):
    actual = train_ppo(REFERENCE, REWARDS + offset, 1)
    assert_allclose(actual, train_ppo(REFERENCE, REWARDS, 1), atol=1e-6)


def test_ppo_without_a_penalty_maximizes_the_reward():
    assert train_ppo([0.5, 0.5], [0, 1], beta=0)[-1, 1] > 0.99


def test_clipping_has_no_effect_with_one_epoch():
    def train(epoch_count, epsilon):
        return train_ppo(
            REFERENCE, REWARDS, 1, 3, epoch_count, epsilon=epsilon
        )

    assert_allclose(train(1, 0.01), train(1, 9))
    assert abs(train(4, 0.01) - train(4, 9)).max() > 0.01


def test_minimum_counts_are_accepted():
    assert_allclose(train_ppo(REFERENCE, REWARDS, 1, 0), [REFERENCE])
    assert train_ppo(REFERENCE, REWARDS, 1, 1, 1, 1).shape == (2, 5)
    assert_allclose(train_dpo(REFERENCE, [0], [1], 1, 0), [REFERENCE])


@pytest.mark.reference("formula")
@pytest.mark.parametrize("gamma", [0, 0.9, 1])
@pytest.mark.parametrize("gae_lambda", [0, 0.6, 1])
def test_advantages_are_discounted_sums_of_td_errors(gamma, gae_lambda):
    rewards, values = np.random.default_rng(0).normal(size=(2, 4))
    td_errors = rewards + gamma * np.r_[values[1:], 0] - values
    weights = (gamma * gae_lambda) ** np.arange(4)
    expected = [td_errors[t:] @ weights[: 4 - t] for t in range(4)]
    actual = estimate_advantages(rewards, values, gamma, gae_lambda)
    assert_allclose(actual, expected)


@pytest.mark.reference("finite differences")
@pytest.mark.parametrize("beta", [0.3, 2])
def test_dpo_gradient_matches_finite_differences(beta):
    logits = np.random.default_rng(0).normal(size=5)
    a, b = [0, 3, 3, 1, 2], [1, 0, 0, 1, 3]

    def compute_loss(logits):
        odds = (special.softmax(logits) / REFERENCE) ** beta
        return -np.log(odds[a] / (odds[a] + odds[b])).mean()

    loss, gradient = compute_dpo_loss(logits, REFERENCE, a, b, beta)
    assert loss == pytest.approx(compute_loss(logits))
    assert_gradient(gradient, compute_loss, logits)


def test_dpo_loss_does_not_overflow():
    loss, gradient = compute_dpo_loss([-800, 0], [0.5, 0.5], [0], [1], 1)
    assert loss == pytest.approx(800)
    assert_allclose(gradient, [-1, 1])


@pytest.mark.reference("closed-form optimum")
@pytest.mark.parametrize("beta", [0.3, 1, 5])
def test_dpo_converges_to_the_optimum_on_exact_frequencies(beta):
    # Win counts proportional to the weights match Bradley-Terry exactly.
    weights = [1, 2, 3, 5, 4]
    pairs = [
        (a, b) for a in range(5) for b in range(5) for _ in range(weights[a])
    ]
    policies = train_dpo(REFERENCE, *np.transpose(pairs), beta)
    assert policies.shape == (201, 5)
    assert_allclose(policies[-1], compute_optimum(np.log(weights), beta))


@pytest.mark.parametrize("seed", range(5))
def test_ppo_and_dpo_agree_on_the_same_pairs(seed):
    a, b = sample_preferences(REWARDS, 200, seed)
    fitted = fit_reward_model(np.eye(5)[a], np.eye(5)[b], 1e-6)
    expected = compute_optimum(fitted, 1)
    ppo = train_ppo(REFERENCE, fitted, 1, seed=seed)[-1]
    dpo = train_dpo(REFERENCE, a, b, 1)[-1]
    assert_allclose([ppo, dpo], [expected, expected], atol=0.003)
    assert stats.entropy(dpo, compute_optimum(REWARDS, 1)) > 0.003


@pytest.mark.parametrize("beta", [1, 5])
def test_a_deterministic_preference_has_an_unbounded_margin(beta):
    policies = train_dpo([0.5, 0.5], [0], [1], beta, step_count=500)
    margins = beta * np.log(policies[:, 0] / policies[:, 1])
    assert margins[1] == pytest.approx(2)
    assert margins[500] == pytest.approx(np.log(4 * 500), abs=0.01)


@pytest.mark.reference("formula")
def test_sampled_preferences_follow_the_bradley_terry_model():
    rewards = np.array([0, 2, -1])
    chosen, rejected = sample_preferences(rewards, 50_000)
    actual = np.bincount(3 * chosen + rejected).reshape(3, 3) / 50_000
    expected = 2 / 9 * special.expit(rewards[:, None] - rewards)
    assert_allclose(actual, expected, atol=0.005)
    assert_array_equal(chosen, sample_preferences(rewards, 50_000, 0)[0])
    assert (chosen != sample_preferences(rewards, 50_000, 1)[0]).any()


VALID_ARGUMENTS = {
    compute_clipped_objective: {"ratios": [1], "advantages": [1]},
    compute_ppo_gradient: {
        "logits": [0, 0],
        "old_logits": [0, 0],
        "responses": [0],
        "advantages": [1],
    },
    train_ppo: {"reference": [0.5, 0.5], "rewards": [0, 1], "beta": 1},
    estimate_advantages: {
        "rewards": [1],
        "values": [0],
        "gamma": 1,
        "gae_lambda": 1,
    },
    compute_dpo_loss: {
        "logits": [0, 0],
        "reference": [0.5, 0.5],
        "chosen": [0],
        "rejected": [1],
        "beta": 1,
    },
    train_dpo: {
        "reference": [0.5, 0.5],
        "chosen": [0],
        "rejected": [1],
        "beta": 1,
    },
    sample_preferences: {"rewards": [0, 1], "pair_count": 1},
}


@pytest.mark.parametrize("function", VALID_ARGUMENTS)
def test_a_matrix_is_rejected_for_each_vector(function):
    arguments = VALID_ARGUMENTS[function]
    for name, value in arguments.items():
        if isinstance(value, list):
            with pytest.raises(ValueError, match=f"^{name} must be 1-D"):
                function(**arguments | {name: [value]})


@pytest.mark.parametrize(
    ("function", "name", "value", "message"),
    [
        (compute_clipped_objective, "ratios", [1, 1], "'ratios': 2"),
        (compute_clipped_objective, "epsilon", 0, "epsilon must be positive"),
        (compute_ppo_gradient, "old_logits", [0], "'old_logits': 1"),
        (compute_ppo_gradient, "advantages", [1, 1], "'advantages': 2"),
        (compute_ppo_gradient, "responses", [2], "from 0 to 1, got 2"),
        (compute_ppo_gradient, "responses", [-1], "from 0 to 1, got -1"),
        (compute_ppo_gradient, "responses", [], r"empty, got shape \(0,\)"),
        (train_ppo, "reference", [1, 0], "reference must be positive"),
        (train_ppo, "rewards", [0], "'rewards': 1"),
        (train_ppo, "beta", -0.1, "beta must be finite"),
        (train_ppo, "batch_count", -1, "batch_count must be at least 0"),
        (train_ppo, "epoch_count", 0, "epoch_count must be at least 1"),
        (train_ppo, "batch_size", 0, "batch_size must be at least 1"),
        (estimate_advantages, "values", [0, 0], "'values': 2"),
        (estimate_advantages, "gamma", 1.1, r"gamma .* \[0, 1\]"),
        (estimate_advantages, "gae_lambda", 2, r"gae_lambda .* \[0, 1\]"),
        (compute_dpo_loss, "reference", [1], "'reference': 1"),
        (compute_dpo_loss, "chosen", [0, 1], "'chosen': 2"),
        (compute_dpo_loss, "beta", 0, "beta must be positive"),
        (train_dpo, "beta", 0, "beta must be positive"),
        (train_dpo, "step_count", -1, "step_count must be at least 0"),
        (sample_preferences, "pair_count", -1, "pair_count must be at least"),
        (sample_preferences, "rewards", [], "rewards must be non-empty"),
    ],
)
def test_an_invalid_value_is_rejected(function, name, value, message):
    with pytest.raises(ValueError, match=message):
        function(**VALID_ARGUMENTS[function] | {name: value})


def test_a_mask_is_not_read_as_indices():
    with pytest.raises(TypeError, match="chosen must be integers, got bool"):
        train_dpo([0.5, 0.5], [True], [0], 1)


def test_misaligned_series_are_rejected():
    reference = pd.Series({"a": 0.5, "b": 0.5})
    with pytest.raises(ValueError, match="labels must be in the same order"):
        train_ppo(reference, pd.Series({"b": 0, "a": 1}), 1)
