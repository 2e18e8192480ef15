def compute_answer(word, tokens, vocabulary, alpha):
    total = len(tokens) + alpha * len(vocabulary)
    return (tokens.count(word) + alpha) / total


def compute_wrong_answer(word, tokens, vocabulary, alpha):
    """Takes V from this class's own words."""
    total = len(tokens) + alpha * len(set(tokens))
    return (tokens.count(word) + alpha) / (total or 1)
