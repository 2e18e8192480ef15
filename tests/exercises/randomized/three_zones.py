def compute_answer(items, chosen):
    pivot = items[chosen]
    smaller = [x for x in items if x < pivot]
    larger = [x for x in items if x > pivot]
    return smaller + [pivot] * items.count(pivot) + larger


def compute_wrong_answer(items, chosen):
    """Leaves the pivot's copies among the larger items."""
    pivot = items.pop(chosen)
    smaller = [x for x in items if x < pivot]
    return smaller + [pivot] + [x for x in items if x >= pivot]
