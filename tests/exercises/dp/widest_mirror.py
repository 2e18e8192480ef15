from itertools import combinations


def compute_answer(text):
    substrings = [text[i:j] for i, j in combinations(range(len(text) + 1), 2)]
    return max(
        (p for p in substrings[::-1] if p == p[::-1]), key=len, default=""
    )


def compute_wrong_answer(text):
    """Takes the longest substring shared with the reverse."""
    substrings = [text[i:j] for i, j in combinations(range(len(text) + 1), 2)]
    return max((p for p in substrings if p in text[::-1]), key=len, default="")
