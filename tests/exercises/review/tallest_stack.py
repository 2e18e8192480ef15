def compute_answer(trays):
    heights = (
        1
        + compute_answer([(w, d) for w, d in trays if w < width and d < depth])
        for width, depth in trays
    )
    return max(heights, default=0)


def compute_wrong_answer(trays):
    """Allows equal widths, where they must strictly increase."""
    stacks = []
    for _, depth in sorted(trays):
        best_height = max((n for d, n in stacks if d < depth), default=0)
        stacks.append((depth, best_height + 1))
    return max((n for _, n in stacks), default=0)
