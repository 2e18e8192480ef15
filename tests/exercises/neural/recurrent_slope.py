def compute_answer(inputs, W, U):
    import math

    state = derivative = 0.0
    for x in inputs:
        previous, state = state, math.tanh(W * x + U * state)
        derivative = (1 - state**2) * (previous + U * derivative)
    return derivative


def compute_wrong_answer(inputs, W, U):
    """Counts only the last use of U."""
    import math

    state = 0.0
    for x in inputs:
        previous, state = state, math.tanh(W * x + U * state)
    return (1 - state**2) * previous
