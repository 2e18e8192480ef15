def compute_answer(position, width):
    import math

    angles = [position / 10000 ** (c / width) for c in range(0, width, 2)]
    return [sinusoid(a) for a in angles for sinusoid in (math.sin, math.cos)][
        :width
    ]


def compute_wrong_answer(position, width):
    """Gives each column its own frequency, and not each pair."""
    import math

    return [
        (math.cos if c % 2 else math.sin)(position / 10000 ** (c / width))
        for c in range(width)
    ]
