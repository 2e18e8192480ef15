"""PPO and DPO, for a softmax policy with one logit for each response."""

import numpy as np
from numpy.typing import ArrayLike, NDArray

from snippets.checks import (
    Array,
    as_array,
    as_distribution,
    as_integer,
    check_aligned,
    check_positive,
    check_range,
    check_same_length,
)
from snippets.ml.gradient_descent import Adam
from snippets.neural.response_indices import as_response_indices
from snippets.probability.log_space import (
    log_sigmoid,
    log_softmax,
    sigmoid,
    softmax,
)

PPO_POLICY_LEARNING_RATE = 0.1
PPO_VALUE_LEARNING_RATE = 0.5


def _compute_log_reference(reference: ArrayLike) -> Array:
    reference = as_distribution(reference, name="reference")
    if not reference.all():
        raise ValueError(f"reference must be positive, got {reference}")
    return np.log(reference)


def compute_clipped_objective(
    ratios: ArrayLike, advantages: ArrayLike, epsilon: float = 0.2
) -> Array:
    """Return PPO's clipped surrogate objective for each sample.

    Complexity: O(n) time and space, for n samples.
    """
    ratios = as_array(ratios, ndim=1, name="ratios")
    advantages = as_array(advantages, ndim=1, name="advantages")
    check_same_length(ratios=ratios, advantages=advantages)
    check_positive(epsilon, name="epsilon")
    clipped_ratios = np.clip(ratios, 1 - epsilon, 1 + epsilon)
    return np.minimum(ratios * advantages, clipped_ratios * advantages)


def compute_ppo_gradient(
    logits: ArrayLike,
    old_logits: ArrayLike,
    responses: ArrayLike,
    advantages: ArrayLike,
    epsilon: float = 0.2,
) -> Array:
    """Return the gradient of the mean clipped objective for the logits.

    `responses` holds indices that were sampled from softmax(old_logits).
    `advantages` has an entry for each sample.

    Complexity: O(K + n) time and space, for K responses and n samples.
    """
    logits = as_array(logits, ndim=1, name="logits")
    old_logits = as_array(old_logits, ndim=1, name="old_logits")
    check_same_length(logits=logits, old_logits=old_logits)
    y = as_response_indices(responses, len(logits), name="responses")  # (n,)
    advantages = as_array(advantages, ndim=1, name="advantages")
    log_policy = log_softmax(logits)
    ratios = np.exp(log_policy[y] - log_softmax(old_logits)[y])
    objectives = compute_clipped_objective(ratios, advantages, epsilon)
    is_clipped = objectives < ratios * advantages
    weights = np.where(is_clipped, 0, ratios * advantages)
    # The weighted sum of ∇ ln π(y) = one_hot(y) - π.
    totals = np.bincount(y, weights, minlength=len(logits))  # (K,)
    gradient: Array = totals - weights.sum() * np.exp(log_policy)
    return gradient / len(y)


def train_ppo(
    reference: ArrayLike,
    rewards: ArrayLike,
    beta: float,
    batch_count: int = 50,
    epoch_count: int = 4,
    batch_size: int = 256,
    epsilon: float = 0.2,
    seed: int | None = 0,
) -> Array:
    """Train a softmax policy by PPO with a KL penalty.

    Row t of the result is the policy after t batches. There is no convergence
    test. When beta is small, some optimal probabilities are near 0 and their
    gradients vanish, so increase batch_count. A response that is too rare to
    be sampled may never be learned.

    Complexity: O(K + n) time per epoch and O(TK + n) space, for K responses,
    batch size n and T batches.
    """
    check_aligned(reference=reference, rewards=rewards)
    log_reference = _compute_log_reference(reference)
    rewards = as_array(rewards, ndim=1, name="rewards")
    check_same_length(reference=log_reference, rewards=rewards)
    check_range(beta, name="beta", minimum=0)
    batch_count = as_integer(batch_count, name="batch_count")
    epoch_count = as_integer(epoch_count, name="epoch_count", minimum=1)
    batch_size = as_integer(batch_size, name="batch_size", minimum=1)
    rng = np.random.default_rng(seed)
    logits = log_reference.copy()
    value = 0.0  # there is one prompt, so the value function is a scalar
    optimizer = Adam([logits])
    policies = [softmax(logits)]
    for batch in range(batch_count):
        log_old = log_softmax(logits)
        y = rng.choice(len(rewards), batch_size, p=np.exp(log_old))
        returns = rewards[y] - beta * (log_old[y] - log_reference[y])
        if batch == 0:  # so that adding a constant to rewards has no effect
            value = float(returns.mean())
        advantages = returns - value
        learning_rate = PPO_POLICY_LEARNING_RATE * (1 - batch / batch_count)
        for _ in range(epoch_count):
            gradient = compute_ppo_gradient(
                logits, log_old, y, advantages, epsilon
            )
            optimizer.step([-gradient], learning_rate)  # gradient ascent
            value -= PPO_VALUE_LEARNING_RATE * (value - returns).mean()
        policies.append(softmax(logits))
    return np.array(policies)


def estimate_advantages(
    rewards: ArrayLike, values: ArrayLike, gamma: float, gae_lambda: float
) -> Array:
    """Return the generalized advantage estimate (GAE) for each token.

    `values[t]` is the predicted return before token t. The sequence must be
    complete: the value after its last token is 0.

    Complexity: O(T) time and space, for T tokens.
    """
    rewards = as_array(rewards, ndim=1, name="rewards")
    values = as_array(values, ndim=1, name="values")
    check_same_length(rewards=rewards, values=values)
    check_range(gamma, name="gamma", minimum=0, maximum=1)
    check_range(gae_lambda, name="gae_lambda", minimum=0, maximum=1)
    next_values = np.append(values[1:], 0)
    td_errors = rewards + gamma * next_values - values
    advantages = np.zeros(len(rewards) + 1)
    for t in reversed(range(len(rewards))):
        advantages[t] = td_errors[t] + gamma * gae_lambda * advantages[t + 1]
    return advantages[:-1]


def compute_dpo_loss(
    logits: ArrayLike,
    reference: ArrayLike,
    chosen: ArrayLike,
    rejected: ArrayLike,
    beta: float,
) -> tuple[float, Array]:
    """Return the mean DPO loss, and its gradient for the policy's logits.

    `chosen[i]` and `rejected[i]` are the response indices of pair i.

    Complexity: O(K + n) time and space, for K responses and n pairs.
    """
    logits = as_array(logits, ndim=1, name="logits")
    log_reference = _compute_log_reference(reference)
    check_same_length(logits=logits, reference=log_reference)
    a = as_response_indices(chosen, len(logits), name="chosen")  # (n,)
    b = as_response_indices(rejected, len(logits), name="rejected")
    check_same_length(chosen=a, rejected=b)
    check_positive(beta, name="beta")
    implicit_rewards = beta * (log_softmax(logits) - log_reference)  # (K,)
    margins = implicit_rewards[a] - implicit_rewards[b]
    loss = -log_sigmoid(margins).mean()
    weights = beta * sigmoid(-margins) / len(margins)
    # ∇ ln π(a) - ∇ ln π(b) = one_hot(a) - one_hot(b)
    gradient = np.zeros(len(logits))
    np.subtract.at(gradient, a, weights)
    np.add.at(gradient, b, weights)
    return float(loss), gradient


def train_dpo(
    reference: ArrayLike,
    chosen: ArrayLike,
    rejected: ArrayLike,
    beta: float,
    step_count: int = 200,
) -> Array:
    """Train a softmax policy by gradient descent on the DPO loss.

    Row t of the result is the policy after t steps. There is no convergence
    test, because the loss need not have a minimizer. The default step_count
    suits a few responses: increase it in proportion to their number.

    Complexity: O(K + n) time per step and O(TK + n) space, for K responses,
    n pairs and T steps.
    """
    logits = _compute_log_reference(reference)
    check_positive(beta, name="beta")
    step_count = as_integer(step_count, name="step_count")
    # The Hessian's eigenvalues are at most beta² / 2, so this cannot diverge.
    learning_rate = 2 / beta**2
    policies = [softmax(logits)]
    for _ in range(step_count):
        _, gradient = compute_dpo_loss(
            logits, reference, chosen, rejected, beta
        )
        logits -= learning_rate * gradient
        policies.append(softmax(logits))
    return np.array(policies)


def sample_preferences(
    rewards: ArrayLike, pair_count: int, seed: int | None = 0
) -> tuple[NDArray[np.int64], NDArray[np.int64]]:
    """Return chosen and rejected indices, labelled by the Bradley-Terry model.

    Both responses of a pair are drawn uniformly, with replacement. So a pair
    repeats one response with probability 1 / K, and then has no gradient.

    Complexity: O(K + n) time and space, for K responses and n pairs.
    """
    rewards = as_array(rewards, ndim=1, name="rewards")
    if not rewards.size:
        raise ValueError(f"rewards must be non-empty, got {rewards}")
    pair_count = as_integer(pair_count, name="pair_count")
    rng = np.random.default_rng(seed)
    a, b = rng.integers(len(rewards), size=(2, pair_count))
    prefers_a = rng.random(pair_count) < sigmoid(rewards[a] - rewards[b])
    return np.where(prefers_a, a, b), np.where(prefers_a, b, a)
