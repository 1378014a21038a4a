"""Newton's step for thousands of free multipliers, where solving its equations would cost too much.

A few dozen conjugate gradients come near to Newton's direction. The step along it is then bent
round every wall that it meets, where maths/newton.py stops at the first.
"""

import numpy as np

from ..maths.arrays import Array

ITERATIONS = 40


def leap(K: Array, alpha: Array, E: Array, y: Array, C: Array) -> Array:
    """Return better values for these free multipliers, or else the same ones."""
    beta, u = alpha * y, direction(K, E)
    low, high = np.where(y > 0, 0, -C), np.where(y > 0, C, 0)
    best, most = beta, 0.0
    for t in 0.5 ** np.arange(6):
        tried = nearest_feasible(beta + t * u, low, high, beta.sum())
        step = tried - beta
        gain = -step @ (E - E.mean() + K @ step.astype(K.dtype) / 2)
        if gain > most:
            best, most = tried, gain
        elif most:
            break
    return np.abs(best)


def direction(K: Array, E: Array) -> Array:
    """Nearly solve Ku + b = −E, with Σuᵢ = 0."""
    u, residual = np.zeros(len(E)), E.mean() - E
    way, size = residual, residual @ residual
    # Repeated points make K singular. A ridge keeps the step from running off along such a ramp.
    enough, ridge = size / 100, float(K.diagonal().mean()) / 1000
    for _ in range(ITERATIONS):
        pull = K @ way.astype(K.dtype) + ridge * way
        curvature = way @ pull
        if not (curvature > 0 and size > enough):
            break
        u += size / curvature * way
        residual = residual - size / curvature * (pull - pull.mean())
        size, before = residual @ residual, size
        way = residual + size / before * way
    return u


def nearest_feasible(beta: Array, low: Array, high: Array, total: float) -> Array:
    """Shift all the values alike, so that when they are clipped they have this total."""
    reach = np.abs(beta - np.clip(beta, low, high)).sum() + abs(beta.sum() - total)
    least, most, shift = -reach, reach, 0.0
    for _ in range(60):
        clipped = np.clip(beta + shift, low, high)
        excess, inside = clipped.sum() - total, np.count_nonzero(clipped == beta + shift)
        if abs(excess) <= 1e-15 * np.abs(clipped).sum():
            return clipped
        least, most = (least, shift) if excess > 0 else (shift, most)
        guess = shift - excess / max(1, inside)
        shift = guess if least < guess < most else (least + most) / 2
    return np.full(len(beta), np.nan)  # which gains nothing
