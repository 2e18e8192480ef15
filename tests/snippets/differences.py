"""The reference for every hand-written gradient."""

import numpy as np


def estimate_gradient(compute_loss, array, step=1e-6):
    """Return the central differences of the loss in each element of array."""
    gradient = np.zeros_like(array)
    for index in np.ndindex(array.shape):
        original = array[index]
        array[index] = original + step
        loss_above = compute_loss()
        array[index] = original - step
        loss_below = compute_loss()
        array[index] = original
        gradient[index] = (loss_above - loss_below) / (2 * step)
    return gradient
