"""Move all the free multipliers at once, where two at a time would be slow (chapter 5)."""

import numpy as np

from .arrays import EPSILON, Array
from .dual import Dual, UnboundedError


def newton_direction(K: Array, E: Array) -> Array:
    """Return the change u in the free αᵢyᵢ that puts all those points on their margin lines.

    It solves Ku + b = −E together with Σuᵢ = 0.
    """
    m = len(E)
    # The tiny ridge matters only where K is singular. There W is linear in some direction, and has
    # no peak. The ridge turns "no solution" into a very long step, which a wall will cut short.
    ridge = 16 * EPSILON * np.abs(K.diagonal()) + 1e-100
    system = np.ones((m + 1, m + 1))
    system[:m, :m] = K + np.diag(ridge)
    system[m, m] = 0
    u = np.linalg.solve(system, np.append(E.mean() - E, 0))[:m]
    u[np.abs(u).argmax()] -= u.sum()  # a long step would magnify any rounding in Σu
    return u


def newton_steps(dual: Dual, alpha: Array, E: Array, most: int) -> Array:
    """Step towards the peak over the free multipliers; at a wall, fix that one and go again."""
    alpha, free = alpha.copy(), dual.free(alpha)
    K, E = dual.K[free[:, None], free], E[free]
    for _ in range(most):
        if len(free) < 2:
            break
        try:
            u = newton_direction(K, E)
        except np.linalg.LinAlgError:
            break  # singular in spite of the ridge: leave this round to SMO
        slope, curvature = (E.mean() - E) @ u, u @ K @ u
        if slope < 0:  # an invalid kernel can have a valley where we expect a peak
            u, slope = -u, -slope
        if not slope > 0:
            break
        peak = slope / curvature if curvature > 0 else np.inf

        move, C = u * dual.y[free], dual.C[free]
        wall = np.where(move > 0, C, 0)
        with np.errstate(divide="ignore", over="ignore"):
            room = np.abs((wall - alpha[free]) / move)
        first = room.argmin()
        t = min(peak, room[first])
        if t == np.inf:
            raise UnboundedError("W rises for ever along a ray: the dual has no maximum.")
        alpha[free] = np.clip(alpha[free] + t * move, 0, C)
        if t < room[first]:
            break
        alpha[free[first]] = wall[first]
        stay = (alpha[free] > 0) & (alpha[free] < C)
        free, E, K = free[stay], (E + t * (K @ u))[stay], K[stay][:, stay]
    return alpha
