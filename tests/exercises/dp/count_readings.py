def compute_answer(text, words):
    suffixes = [text[len(word) :] for word in words if text.startswith(word)]
    return (
        sum(compute_answer(suffix, words) for suffix in suffixes)
        if text
        else 1
    )


def compute_wrong_answer(text, words):
    """Stops at the first segmentation."""
    suffixes = [text[len(word) :] for word in words if text.startswith(word)]
    return int(
        not text
        or any(compute_wrong_answer(suffix, words) for suffix in suffixes)
    )
