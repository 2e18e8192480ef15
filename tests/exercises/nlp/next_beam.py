def compute_answer(beam, after, width):
    from collections import Counter
    from math import log

    candidates = Counter()
    for text in beam:
        for letter, p in after[text[-1]].items():
            candidates[text + letter] = beam[text] + log(p)
    return dict(candidates.most_common(width))


def compute_wrong_answer(beam, after, width):
    """Extends each text greedily, so no two can share a parent."""
    from math import log

    candidates = {}
    for text in sorted(beam, key=beam.get, reverse=True)[:width]:
        letter, p = max(after[text[-1]].items(), key=lambda pair: pair[1])
        candidates[text + letter] = beam[text] + log(p)
    return candidates
