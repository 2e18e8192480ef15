"""Las Vegas and Monte Carlo search, and the Miller-Rabin primality test."""

from collections.abc import Buffer, Sequence
from numbers import Integral
from typing import NamedTuple

from snippets.checks import as_integer
from snippets.randomized.seeding import create_seeded_generator


class ProbeResult(NamedTuple):
    position: int | None  # None if no probe found the target
    probes: int


def _check_random_access(items: object) -> None:
    """Reject a dict or a pandas Series, for which items[i] reads a label."""
    if not isinstance(items, Sequence | Buffer):  # a NumPy array is a Buffer
        raise TypeError(
            "items must be a sequence, such as list(items), "
            f"got a {type(items).__name__}"
        )


def find_las_vegas(
    items: Sequence[object], target: object, seed: int | None = None
) -> ProbeResult:
    """Probe uniformly random indices until one holds the target.

    If the target is absent, raises ValueError after about n ln n probes.

    Complexity: expected O(1/p) time and space, if a fraction p of items match.
    """
    _check_random_access(items)
    random = create_seeded_generator(seed)
    probed_indices: set[int] = set()  # to terminate if the target is absent
    probe_count = 0
    while len(probed_indices) < len(items):
        index = random.randrange(len(items))
        probe_count += 1
        if items[index] == target:
            return ProbeResult(index, probe_count)
        probed_indices.add(index)
    raise ValueError(f"target must be in items, got {target!r}")


def find_monte_carlo(
    items: Sequence[object],
    target: object,
    max_probes: int,
    seed: int | None = None,
) -> ProbeResult:
    """Probe at most `max_probes` uniformly random indices for the target.

    If a fraction p of the items match, the search fails with probability
    (1 - p) ** max_probes.

    Complexity: O(max_probes) time, O(1) space.
    """
    _check_random_access(items)
    max_probes = as_integer(max_probes, name="max_probes")
    random = create_seeded_generator(seed)
    if len(items) == 0:
        return ProbeResult(None, 0)
    for probe_count in range(1, max_probes + 1):
        index = random.randrange(len(items))
        if items[index] == target:
            return ProbeResult(index, probe_count)
    return ProbeResult(None, max_probes)


def is_witness(a: int, n: int) -> bool:
    """Return whether base a is a Miller-Rabin witness that n is composite.

    Complexity: O(log n) modular multiplications and stored integers.
    """
    a = as_integer(a, name="a", minimum=1)
    n = as_integer(n, name="n")
    if n % 2 == 0 or n <= a:
        raise ValueError(f"n must be odd and greater than {a=}, got {n}")
    d = n - 1
    s = 0
    while d % 2 == 0:  # invariant: n - 1 == 2**s * d
        d //= 2
        s += 1
    powers = [pow(a, d, n)]
    while len(powers) < s:
        powers.append(powers[-1] ** 2 % n)
    return powers[0] != 1 and n - 1 not in powers


def miller_rabin(n: int, rounds: int = 20, seed: int | None = None) -> bool:
    """Return True if n is probably prime, and False if it is certainly not.

    A composite n passes with probability at most 4 ** -rounds.

    Complexity: O(rounds · log n) modular multiplications.
    """
    if not isinstance(n, Integral):
        raise TypeError(f"n must be an integer, got {n!r}")
    n = int(n)
    rounds = as_integer(rounds, name="rounds", minimum=1)
    random = create_seeded_generator(seed)
    if n <= 3 or n % 2 == 0:
        return n in (2, 3)
    bases = (random.randrange(2, n - 1) for _ in range(rounds))
    return not any(is_witness(a, n) for a in bases)
