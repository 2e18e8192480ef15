"""Integers that count how often a sort compares them."""


class CountingInt(int):
    comparisons = 0

    def __lt__(self, other):
        CountingInt.comparisons += 1
        return int(self) < int(other)
