def compute_answer(stream, k, coins):
    slots = {}
    for item_count, (item, variate) in enumerate(zip(stream, coins), start=1):
        slots[
            item_count - 1 if item_count <= k else int(variate * item_count)
        ] = item
    return [slots[slot] for slot in range(min(k, len(stream)))]


def compute_wrong_answer(stream, k, coins):
    """The range of the random index excludes the current item."""
    slots = stream[:k]
    for i in range(k, len(stream)):
        if int(coins[i] * i) < k:
            slots[int(coins[i] * i)] = stream[i]
    return slots
