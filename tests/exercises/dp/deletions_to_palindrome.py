def compute_answer(word):
    from functools import cache

    @cache
    def count_deletions(substring):
        if len(substring) < 2:
            return 0
        if substring[0] == substring[-1]:
            return count_deletions(substring[1:-1])
        return 1 + min(
            count_deletions(substring[1:]), count_deletions(substring[:-1])
        )

    return count_deletions(word)


def compute_wrong_answer(word):
    """Counts mismatched symmetric pairs, as if substitution were allowed."""
    return sum(a != b for a, b in zip(word, reversed(word))) // 2
