def compute_answer(days, chance):
    people, no_collision_probability = 0, 1.0
    while 1 - no_collision_probability < chance:
        no_collision_probability *= 1 - people / days
        people += 1
    return people


def compute_wrong_answer(days, chance):
    """Takes the expected number of pairs for the probability of any."""
    people = 2
    while people * (people - 1) / 2 / days < chance:
        people += 1
    return people
