def compute_answer(a, n):
    exponent = n - 1
    while exponent % 2 == 0:
        exponent //= 2
        if pow(a, exponent, n) == n - 1:
            return False
    return pow(a, exponent, n) != 1


def compute_wrong_answer(a, n):
    """Fermat's test alone."""
    return pow(a, n - 1, n) != 1
