def compute_answer(digits):
    codes = [str(code) for code in range(1, 27)]
    suffixes = [digits[len(c) :] for c in codes if digits.startswith(c)]
    return sum(map(compute_answer, suffixes)) if digits else 1


def compute_wrong_answer(digits):
    """Accepts 0 as a one-digit code."""
    if len(digits) < 2:
        return 1
    return compute_wrong_answer(digits[1:]) + (
        int(digits[:2]) <= 26
    ) * compute_wrong_answer(digits[2:])
