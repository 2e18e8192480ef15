def compute_answer(sentences, before, word, alpha):
    pairs = [p for s in sentences for p in zip(["<s>", *s], [*s, "</s>"])]
    vocabulary_size = len({second for _, second in pairs})
    successors = [second for first, second in pairs if first == before]
    return (successors.count(word) + alpha) / (
        len(successors) + alpha * vocabulary_size
    )


def compute_wrong_answer(sentences, before, word, alpha):
    """Adds alpha to the denominator once, not once for each token."""
    pairs = [p for s in sentences for p in zip(["<s>", *s], [*s, "</s>"])]
    successors = [second for first, second in pairs if first == before]
    return (successors.count(word) + alpha) / (len(successors) + alpha)
