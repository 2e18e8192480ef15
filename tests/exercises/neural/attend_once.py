def compute_answer(query, keys, values, mask):
    import math

    unmasked = [
        (math.fsum(a * b for a, b in zip(query, key)), value)
        for key, value, allowed in zip(keys, values, mask)
        if allowed
    ]
    if not unmasked:
        return 0.0
    maximum, scale = max(unmasked)[0], math.sqrt(len(query))
    exponentials = [
        (math.exp((dot - maximum) / scale), value) for dot, value in unmasked
    ]
    return sum(s * value for s, value in exponentials) / sum(
        s for s, _ in exponentials
    )


def compute_wrong_answer(query, keys, values, mask):
    """Masks after the softmax, so the weights no longer sum to one."""
    import math

    dot_products = [sum(a * b for a, b in zip(query, key)) for key in keys]
    scale = math.sqrt(len(query))
    exponentials = [
        math.exp((dot - max(dot_products)) / scale) for dot in dot_products
    ]
    return sum(s * v * m for s, v, m in zip(exponentials, values, mask)) / sum(
        exponentials
    )
