def compute_answer(first, second):
    if not first or not second:
        return len(first + second)
    first_symbols = {first[0], second[0]}
    return 1 + min(
        compute_answer(first.removeprefix(s), second.removeprefix(s))
        for s in first_symbols
    )


def compute_wrong_answer(first, second):
    """Counts the distinct symbols, ignoring their order."""
    return len(set(first + second))
