import re


def compute_answer(message, words):
    return bool(re.fullmatch(f"({'|'.join(words)})*", message))


def compute_wrong_answer(message, words):
    """Greedily takes the longest matching prefix."""
    while prefixes := [word for word in words if message.startswith(word)]:
        message = message.removeprefix(max(prefixes, key=len))
    return not message
