def compute_answer(sentences):
    from math import log2

    bits = [-log2(p) for sentence in sentences for p in sentence]
    return 2 ** (sum(bits) / len(bits))


def compute_wrong_answer(sentences):
    """Averages the sentences' perplexities."""
    from math import log2

    perplexities = [2 ** (-sum(map(log2, s)) / len(s)) for s in sentences]
    return sum(perplexities) / len(perplexities)
