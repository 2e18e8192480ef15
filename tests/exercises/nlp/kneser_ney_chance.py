def compute_answer(sentences, before, word, d):
    pairs = [p for s in sentences for p in zip(["<s>", *s], [*s, "</s>"])]
    successors = [second for first, second in pairs if first == before]
    last_tokens = [second for _, second in set(pairs)]
    continuation_term = (
        d * len(set(successors)) * last_tokens.count(word) / len(last_tokens)
    )
    return (max(successors.count(word) - d, 0) + continuation_term) / len(
        successors
    )


def compute_wrong_answer(sentences, before, word, d):
    """Uses unigram counts, which is plain absolute discounting."""
    pairs = [p for s in sentences for p in zip(["<s>", *s], [*s, "</s>"])]
    successors = [second for first, second in pairs if first == before]
    last_tokens = [second for _, second in pairs]
    continuation_term = (
        d * len(set(successors)) * last_tokens.count(word) / len(last_tokens)
    )
    return (max(successors.count(word) - d, 0) + continuation_term) / len(
        successors
    )
