def compute_answer(x, y):
    def compute_error(targets):
        mean = sum(targets) / len(targets)
        return sum((value - mean) ** 2 for value in targets)

    def compute_split_error(threshold):
        left_targets = [b for a, b in zip(x, y) if a <= threshold]
        right_targets = [b for a, b in zip(x, y) if a > threshold]
        return round(
            compute_error(left_targets) + compute_error(right_targets), 9
        )

    values = sorted(set(x))
    return min(
        ((a + b) / 2 for a, b in zip(values, values[1:])),
        key=compute_split_error,
    )


def compute_wrong_answer(x, y):
    """Adds the two variances, ignoring the children's sizes."""

    def compute_error(targets):
        mean = sum(targets) / len(targets)
        return sum((value - mean) ** 2 for value in targets) / len(targets)

    def compute_split_error(threshold):
        left_targets = [b for a, b in zip(x, y) if a <= threshold]
        right_targets = [b for a, b in zip(x, y) if a > threshold]
        return round(
            compute_error(left_targets) + compute_error(right_targets), 9
        )

    values = sorted(set(x))
    return min(
        ((a + b) / 2 for a, b in zip(values, values[1:])),
        key=compute_split_error,
    )
