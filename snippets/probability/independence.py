"""Independence and mutual exclusion, tested on a joint distribution."""

import math
from collections import defaultdict
from fractions import Fraction
from itertools import product

from snippets.probability.bayes_theorem import (
    Event,
    JointTable,
    condition_on,
    probability_of,
)

# Relative. A table of floats is rounded, so exact equality is too strict.
INDEPENDENCE_TOLERANCE = Fraction(1, 10**9)


def are_independent[Outcome](
    joint: JointTable[Outcome], *events: Event[Outcome]
) -> bool:
    """Test whether the events are mutually independent.

    Complexity: O(nk + k 2ᵏ) time, for n outcomes and k events.
    """
    distribution = condition_on(joint, lambda outcome: True)  # normalize
    marginals = [probability_of(joint, event) for event in events]

    # The probability of each combination of events occurring or not.
    actual: defaultdict[tuple[bool, ...], Fraction] = defaultdict(Fraction)
    for outcome, p in distribution.items():
        combination = tuple(bool(event(outcome)) for event in events)
        actual[combination] += p

    for combination in product([True, False], repeat=len(events)):
        expected = math.prod(
            p if occurs else 1 - p for p, occurs in zip(marginals, combination)
        )
        difference = abs(actual[combination] - expected)
        if difference > INDEPENDENCE_TOLERANCE * expected:
            return False
    return True


def are_exclusive[Outcome](
    joint: JointTable[Outcome], a: Event[Outcome], b: Event[Outcome]
) -> bool:
    """Test whether two events are mutually exclusive: P(A, B) = 0.

    Complexity: O(n) time and space, for n outcomes.
    """
    return probability_of(joint, lambda x: a(x) and b(x)) == 0
