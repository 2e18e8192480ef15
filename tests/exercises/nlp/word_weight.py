def compute_answer(word, document, collection):
    import math

    df = sum(word in tokens for tokens in collection)
    if df == 0:
        return 0.0
    return document.count(word) * math.log10(len(collection) / df)


def compute_wrong_answer(word, document, collection):
    """Counts occurrences where it should count documents."""
    import math

    df = sum(tokens.count(word) for tokens in collection)
    if df == 0:
        return 0.0
    return document.count(word) * math.log10(len(collection) / df)
