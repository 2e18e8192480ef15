def compute_answer(words, counts):
    """Gives ties to the last pair in the alphabet, unlike the snippet."""
    totals = {}
    for word, count in zip(words, counts):
        for pair in zip(word, word[1:]):
            totals[pair] = totals.get(pair, 0) + count
    best = max(totals, key=lambda pair: (totals[pair], pair), default=None)

    def merge_best_pair(word):
        if tuple(word[:2]) == best:
            return [word[0] + word[1], *merge_best_pair(word[2:])]
        return word and [word[0], *merge_best_pair(word[1:])]

    return [merge_best_pair(word) for word in words]


def compute_wrong_answer(words, counts):
    """Counts each word once, however often it occurs."""
    pairs = [pair for word in words for pair in zip(word, word[1:])]
    best = max(pairs, key=pairs.count, default=None)

    def merge_best_pair(word):
        if tuple(word[:2]) == best:
            return [word[0] + word[1], *merge_best_pair(word[2:])]
        return word and [word[0], *merge_best_pair(word[1:])]

    return [merge_best_pair(word) for word in words]
