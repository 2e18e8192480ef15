"""Conditional probability, from a joint distribution and by Bayes' theorem."""

import math
from collections.abc import Callable, Mapping
from fractions import Fraction

from snippets.checks import check_range

# Maps each outcome to its weight: a count or a probability.
type JointTable[Outcome] = Mapping[Outcome, float | Fraction]
# Returns a true value for the outcomes that belong to the event.
type Event[Outcome] = Callable[[Outcome], object]


def _check_joint_table[Outcome](joint: JointTable[Outcome]) -> None:
    seen = set()
    for outcome, weight in joint.items():
        check_range(float(weight), f"joint[{outcome!r}]", 0)
        if outcome in seen:  # a pandas Series can repeat a label
            raise ValueError(f"joint must not repeat outcome {outcome!r}")
        seen.add(outcome)


def condition_on[Outcome](
    joint: JointTable[Outcome], event: Event[Outcome]
) -> dict[Outcome, Fraction]:
    """Return the conditional distribution of the outcomes, given an event.

    Complexity: O(n) time and space, for n outcomes.
    """
    _check_joint_table(joint)
    weights = {
        outcome: Fraction(str(weight))  # so that 0.1 is exactly 1/10
        for outcome, weight in joint.items()
        if event(outcome)
    }
    total = sum(weights.values())
    if total == 0:
        raise ValueError("event must be possible, got probability 0")
    return {outcome: weight / total for outcome, weight in weights.items()}


def probability_of[Outcome](
    joint: JointTable[Outcome], event: Event[Outcome]
) -> Fraction:
    """Return the probability of an event, as an exact fraction.

    Complexity: O(n) time and space, for n outcomes.
    """
    distribution = condition_on(joint, lambda outcome: True)  # normalize
    terms = [p for outcome, p in distribution.items() if event(outcome)]
    return Fraction(sum(terms))


def _as_exact_table[H](
    table: Mapping[H, float], hypotheses: set[H], name: str
) -> dict[H, Fraction]:
    """Convert to fractions, since a long product of floats underflows."""
    if set(table.keys()) != hypotheses:
        raise ValueError(
            f"{name} must have the prior's hypotheses {hypotheses}, "
            f"got {list(table.keys())}"
        )
    for hypothesis, p in table.items():
        check_range(p, f"{name}[{hypothesis!r}]", 0, 1)
    return {hypothesis: Fraction(float(p)) for hypothesis, p in table.items()}


def bayes_posterior[H](
    prior: Mapping[H, float], *likelihoods: Mapping[H, float]
) -> dict[H, float]:
    """Return the posterior probability of each hypothesis.

    Each likelihood maps every hypothesis to P(one observation | hypothesis).
    The observations must be conditionally independent given the hypothesis.

    Complexity: O(hk) multiplications, for h hypotheses and k observations.
    """
    hypotheses = set(prior.keys())
    joint = _as_exact_table(prior, hypotheses, "prior")
    prior_total = float(sum(joint.values()))
    if not math.isclose(prior_total, 1, rel_tol=1e-6):
        raise ValueError(f"prior must sum to 1, got {prior_total}")

    for table in likelihoods:
        likelihood = _as_exact_table(table, hypotheses, "likelihood")
        joint = {h: p * likelihood[h] for h, p in joint.items()}
    evidence = sum(joint.values())  # P(E), by the law of total probability
    if evidence == 0:
        raise ValueError("likelihoods must be possible, got P(evidence) = 0")
    return {h: float(p / evidence) for h, p in joint.items()}
