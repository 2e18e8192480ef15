def compute_answer(logits, true_class):
    import math

    exponentials = [math.exp(z - max(logits)) for z in logits]
    return [
        p / sum(exponentials) - (i == true_class)
        for i, p in enumerate(exponentials)
    ]


def compute_wrong_answer(logits, true_class):
    """Returns y - p, which is the negative gradient."""
    import math

    exponentials = [math.exp(z - max(logits)) for z in logits]
    return [
        (i == true_class) - p / sum(exponentials)
        for i, p in enumerate(exponentials)
    ]
