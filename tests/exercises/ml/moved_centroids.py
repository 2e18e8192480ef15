def compute_answer(points, centers):
    clusters = [[] for _ in centers]
    for point in points:
        distances = [
            sum((a - b) ** 2 for a, b in zip(point, c)) for c in centers
        ]
        clusters[distances.index(min(distances))].append(point)
    return [[sum(axis) / len(c) for axis in zip(*c)] for c in clusters]


def compute_wrong_answer(points, centers):
    """Measures Manhattan distance."""
    clusters = [[] for _ in centers]
    for point in points:
        distances = [
            sum(abs(a - b) for a, b in zip(point, c)) for c in centers
        ]
        clusters[distances.index(min(distances))].append(point)
    return [[sum(axis) / len(c) for axis in zip(*c)] for c in clusters]
