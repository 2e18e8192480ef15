def compute_answer(training, text, min_count):
    return [w if training.count(w) >= min_count else "<unk>" for w in text]


def compute_wrong_answer(training, text, min_count):
    """Builds the vocabulary from `text` as well as `training`."""
    all_tokens = training + text
    return [w if all_tokens.count(w) >= min_count else "<unk>" for w in text]
