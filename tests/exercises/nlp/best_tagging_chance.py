def compute_answer(words, start, transition, emission):
    if not words:
        return 1
    return max(
        start[tag]
        * emission[tag][words[0]]
        * compute_answer(words[1:], transition[tag], transition, emission)
        for tag in start
    )


def compute_wrong_answer(words, start, transition, emission):
    """Decodes greedily: takes the most probable tag at each word."""
    probability = 1
    for word in words:
        step_probability, tag = max(
            (start[s] * emission[s][word], s) for s in start
        )
        probability, start = probability * step_probability, transition[tag]
    return probability
