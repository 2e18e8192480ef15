"""Creation of the pseudorandom number generator for a `seed` argument."""

from random import Random

from snippets.checks import as_integer


def create_seeded_generator(seed: int | None) -> Random:
    """Return a generator for a Python or NumPy integer seed, or for None.

    With None, the operating system supplies the seed. A negative seed is
    rejected, because `Random` would treat -s as s.

    Complexity: O(1) time and space.
    """
    if seed is None:
        return Random()
    return Random(as_integer(seed, name="seed"))
