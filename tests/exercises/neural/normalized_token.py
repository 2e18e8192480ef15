def compute_answer(vector):
    from statistics import fmean, pvariance

    sigma = (pvariance(vector) + 1e-5) ** 0.5
    return [(x - fmean(vector)) / sigma for x in vector]


def compute_wrong_answer(vector):
    """Adds the epsilon outside the root."""
    from statistics import fmean, pstdev

    return [(x - fmean(vector)) / (pstdev(vector) + 1e-5) for x in vector]
