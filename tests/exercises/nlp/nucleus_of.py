def compute_answer(probabilities, p):
    nucleus = [
        q if sum(other for other in probabilities if other > q) < p else 0
        for q in probabilities
    ]
    return [q / sum(nucleus) for q in nucleus]


def compute_wrong_answer(probabilities, p):
    """Keeps one token too many when a total is exactly p."""
    nucleus = [
        q if sum(other for other in probabilities if other > q) <= p else 0
        for q in probabilities
    ]
    return [q / sum(nucleus) for q in nucleus]
