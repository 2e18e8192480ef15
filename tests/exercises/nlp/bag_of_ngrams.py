def compute_answer(tokens, longest):
    counts = {}
    for i in range(len(tokens)):
        for j in range(i + 1, min(i + longest, len(tokens)) + 1):
            ngram = " ".join(tokens[i:j])
            counts[ngram] = counts.get(ngram, 0) + 1
    return counts


def compute_wrong_answer(tokens, longest):
    """Slices past the end, and so counts the last n-grams again."""
    counts = {}
    for i in range(len(tokens)):
        for j in range(i + 1, i + longest + 1):
            ngram = " ".join(tokens[i:j])
            counts[ngram] = counts.get(ngram, 0) + 1
    return counts
