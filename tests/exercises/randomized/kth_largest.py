def compute_answer(numbers, k):
    pivot = numbers[len(numbers) // 2]
    larger = [x for x in numbers if x > pivot]
    if k <= len(larger):
        return compute_answer(larger, k)
    k -= len(larger) + numbers.count(pivot)
    return (
        pivot
        if k <= 0
        else compute_answer([x for x in numbers if x < pivot], k)
    )


def compute_wrong_answer(numbers, k):
    """Counts a repeated number once."""
    return sorted(set(numbers))[-k]
