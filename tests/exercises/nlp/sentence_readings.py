def compute_answer(words, rules, lexicon):
    from functools import cache

    @cache
    def count_trees(root, i, j):
        if j == i + 1:
            return int(words[i] in lexicon[root])
        return sum(
            count_trees(b, i, k) * count_trees(d, k, j)
            for a, b, d in rules
            if a == root
            for k in range(i + 1, j)
        )

    return count_trees("S", 0, len(words))


def compute_wrong_answer(words, rules, lexicon):
    """Counts the valid splits instead of multiplying the subtree counts."""

    def count_trees(root, i, j):
        if j == i + 1:
            return int(words[i] in lexicon[root])
        return sum(
            count_trees(b, i, k) > 0 and count_trees(d, k, j) > 0
            for a, b, d in rules
            if a == root
            for k in range(i + 1, j)
        )

    return count_trees("S", 0, len(words))
