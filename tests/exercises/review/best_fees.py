def compute_answer(fees):
    return (
        max(compute_answer(fees[1:]), fees[0] + compute_answer(fees[2:]))
        if fees
        else 0
    )


def compute_wrong_answer(fees):
    """Considers only the even indices and the odd indices."""
    return max(sum(fees[::2]), sum(fees[1::2]))
