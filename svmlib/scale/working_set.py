"""Solve a large dual a few hundred multipliers at a time.

It is SMO's idea on a larger scale: choose the multipliers that break the KKT conditions most, give
the solver the small dual in those alone, and then bring every error up to date.
"""

from collections.abc import Callable

import numpy as np

from ..maths.arrays import EPSILON, Array
from .large_dual import LargeDual
from .stepping import Stepper

SIZE = 256
LEAST = 128
INNER = 0.3
KEEP = 0.6
REVISIT = 2
SHARE = 0.6
PATIENCE = 20  # rounds without progress after which only rounding is left


def extremes(E: Array, allowed: Array, k: int) -> Array:
    """Return up to k of the allowed rows, those with the least E."""
    rows = np.flatnonzero(allowed)
    return rows if len(rows) <= k else rows[np.argpartition(E[rows], k)[:k]]


def choose(up: Array, down: Array, E: Array, kept: Array, size: int) -> Array:
    """Return the multipliers that are kept from the last set, and the worst of the others."""
    up, down = up.copy(), down.copy()
    up[kept] = down[kept] = False
    rising = extremes(E, up, (size - len(kept)) // 2)
    down[rising] = False
    return np.concatenate([rising, extremes(-E, down, size - len(kept) - len(rising)), kept])


def improve(
    dual: LargeDual, alpha: Array, E: Array, tol: float, stepper: Stepper, go_on: Callable[[float], bool]
) -> float:
    """Change α and E until the KKT violation is ≤ tol, or it is no use. Return the violation."""
    n, kept, moved, idle = len(alpha), np.zeros(0, int), 0, 0
    size = min(SIZE, max(LEAST, n // 8))
    while True:
        up, down = dual.movable(alpha)
        low, high = E.min(where=up, initial=np.inf), E.max(where=down, initial=-np.inf)
        violation = max(0.0, high - low)
        if violation <= tol or idle > PATIENCE or not go_on(violation):
            return violation

        # Once the same multipliers keep coming back, leave out those that rest at a wall.
        if moved > REVISIT * np.count_nonzero(alpha) + size:
            active = np.flatnonzero((up & (E <= high)) | (down & (E >= low)))
            if size < len(active) < SHARE * n:
                dual.empty_cache()  # there is room for only one
                found = alpha[active]
                improve(dual.shrunk(active), found, E[active], max(tol / 2, violation * DEEP), stepper, go_on)
                idle += not move(dual, alpha, E, active, found)
                continue

        chosen = choose(up, down, E, kept, size) if n > size else np.arange(n)
        part = dual.part(chosen, alpha, E)
        # Far from the end, the other multipliers will soon undo any fine work on these.
        found = stepper.solve(part, alpha[chosen], max(tol / 2, violation * INNER * (n > size)), 20 * size)
        moved += np.count_nonzero(found != alpha[chosen])
        idle = 0 if move(dual, alpha, E, chosen, found) else idle + 1
        # Free multipliers lean on one another. If all were replaced, the sets would see-saw.
        kept = chosen[part.free(found)][: int(size * KEEP)]

DEEP = 0.01


def move(dual: LargeDual, alpha: Array, E: Array, chosen: Array, found: Array) -> bool:
    """Give some multipliers new values, and update E. Return whether W has risen."""
    change, before = np.zeros(len(alpha)), E[chosen]
    change[chosen] = found - alpha[chosen]
    alpha[chosen] = found
    E += dual.scores(change)
    # W is quadratic, so its rise is the step times the mean of the slopes before and after.
    steps = change[chosen] * dual.y[chosen]
    return bool(-steps @ (before + E[chosen]) / 2 > EPSILON * np.abs(steps) @ np.abs(before))
