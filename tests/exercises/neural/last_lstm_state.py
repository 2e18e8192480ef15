def compute_answer(inputs, W, U):
    import math

    h = c = 0.0
    for x in inputs:
        z = [w * x + u * h for w, u in zip(W, U)]
        i, f, _, o = (1 / (1 + math.exp(-z_k)) for z_k in z)
        c = f * c + i * math.tanh(z[2])
        h = o * math.tanh(c)
    return h


def compute_wrong_answer(inputs, W, U):
    """Reads the forget gate as the fraction to discard."""
    import math

    h = c = 0.0
    for x in inputs:
        z = [w * x + u * h for w, u in zip(W, U)]
        i, f, _, o = (1 / (1 + math.exp(-z_k)) for z_k in z)
        c = (1 - f) * c + i * math.tanh(z[2])
        h = o * math.tanh(c)
    return h
