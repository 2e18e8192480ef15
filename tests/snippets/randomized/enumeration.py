"""Run a randomized function on every sequence of random choices."""

from collections import Counter
from fractions import Fraction
from unittest.mock import patch

from snippets.randomized import seeding


class ChoicesExhaustedError(Exception):
    """Carries the number of options of the next random choice."""


class ScriptedRandom:
    def __init__(self, indices):
        self.indices = list(indices)

    def choice(self, options):
        if not self.indices:
            raise ChoicesExhaustedError(len(options))
        return options[self.indices.pop(0)]

    def randrange(self, *bounds):
        return self.choice(range(*bounds))


def compute_exact_distribution(function):
    """Return the exact probability of each return value of `function`."""
    distribution = Counter()
    pending = [((), Fraction(1))]
    with patch.object(seeding, "Random", lambda: ScriptedRandom(indices)):
        while pending:
            indices, probability = pending.pop()
            try:
                distribution[function()] += probability
            except ChoicesExhaustedError as error:
                [option_count] = error.args
                pending += [
                    ((*indices, index), probability / option_count)
                    for index in range(option_count)
                ]
    return distribution
