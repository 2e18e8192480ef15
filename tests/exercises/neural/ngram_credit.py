def compute_answer(candidate, references, n):
    def get_ngrams(tokens):
        return [tuple(tokens[i : i + n]) for i in range(len(tokens) - n + 1)]

    ngrams = get_ngrams(candidate)
    clipped_count = sum(
        min(
            ngrams.count(ngram),
            max(get_ngrams(r).count(ngram) for r in references),
        )
        for ngram in set(ngrams)
    )
    return clipped_count / len(ngrams) if ngrams else 0.0


def compute_wrong_answer(candidate, references, n):
    """Adds up the references' counts."""

    def get_ngrams(tokens):
        return [tuple(tokens[i : i + n]) for i in range(len(tokens) - n + 1)]

    ngrams = get_ngrams(candidate)
    clipped_count = sum(
        min(
            ngrams.count(ngram),
            sum(get_ngrams(r).count(ngram) for r in references),
        )
        for ngram in set(ngrams)
    )
    return clipped_count / len(ngrams) if ngrams else 0.0
