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
    system, right_side = np.ones((m + 1, m + 1)), np.zeros(m + 1)
    system[:m, :m], system[m, m], right_side[:m] = K, 0, -E
    system.flat[: -1 : m + 2] += ridge  # along the diagonal of K
    u = np.linalg.solve(system, right_side)[:m]
    u[np.abs(u).argmax()] -= u.sum()  # a long step would magnify any rounding in Σu
    return u


def newton_steps(dual: Dual, alpha: Array, E: Array, most: int) -> Array:
    """Step towards the peak over the free multipliers; at a wall, fix that one and go again."""
    alpha, free = alpha.copy(), dual.free(alpha)
    K, E = dual.K[free[:, None], free].astype(float, copy=False), E[free]
    for _ in range(most):
        if len(free) < 2:
            break
        E = E - E.sum() / len(E)  # a common shift changes only b, and smaller numbers round less
        try:
            u = newton_direction(K, E)
        except np.linalg.LinAlgError:
            break  # singular in spite of the ridge: leave this round to SMO
        change = K @ u  # in E, for a whole step
        slope, curvature = -E @ u, u @ change
        if slope < 0:  # an invalid kernel can have a valley where we expect a peak
            u, change, slope = -u, -change, -slope
        if not slope > 0:
            break
        peak = slope / curvature if curvature > 0 else np.inf

        now, move, C = alpha[free], u * dual.y[free], dual.C[free]
        wall = np.where(move > 0, C, 0)
        with np.errstate(divide="ignore", over="ignore"):
            room = np.abs((wall - now) / move)
        first = room.argmin()
        t = min(peak, room[first])
        if t == np.inf:
            raise UnboundedError("W rises for ever along a ray: the dual has no maximum.")
        alpha[free] = now = np.minimum(np.maximum(now + t * move, 0), C)
        if t < room[first]:
            break
        alpha[free[first]] = now[first] = wall[first]
        stay = ((now > 0) & (now < C)).nonzero()[0]
        free, E, K = free[stay], (E + t * change)[stay], K[stay].take(stay, axis=1)
    return alpha
