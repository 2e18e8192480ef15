def compute_answer(priors, likelihoods):
    joint = [p * q for p, q in zip(priors, likelihoods)]
    return [weight / sum(joint) for weight in joint]


def compute_wrong_answer(priors, likelihoods):
    """Ignores the base rates."""
    return [q / sum(likelihoods) for q in likelihoods]
