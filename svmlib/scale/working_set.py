"""Solve a large dual by decomposition, some hundreds of multipliers at a time.

It is SMO's idea on a larger scale. Choose a working set of multipliers that break the KKT
conditions, take SMO steps among those alone, and then bring every error up to date.
"""

import math
from collections.abc import Callable

import numpy as np

from ..maths.arrays import EPSILON, Array
from ..maths.dual import ceiling, floor
from ..maths.elementwise import ALL
from .implicit_dual import ImplicitDual
from .steps import Steps

NEWCOMERS = 384  # the multipliers that a working set takes from the walls, in a large problem
PATIENCE = 20  # the number of rounds without progress after which only rounding is left


def improve(
    dual: ImplicitDual,
    alpha: Array,
    E: Array,
    tol: float,
    steps: Steps,
    should_continue: Callable[[float], bool],
) -> None:
    """Change α and E until the KKT violation is ≤ tol, or until that is no use."""
    idle_rounds, most_free = 0, float(NEWCOMERS)
    room = max(NEWCOMERS, math.sqrt(dual.cache_bytes / 16))  # so that the block fits in the cache
    while steps.left and idle_rounds <= PATIENCE:
        floors, ceilings = floor(ALL, dual, alpha, E), ceiling(ALL, dual, alpha, E)
        least, greatest = floors.max(), ceilings.min()
        violation = least - greatest
        if violation <= tol or not should_continue(violation):
            return
        # Only a multiplier that belongs to some pair which breaks the conditions is a candidate.
        active = ((floors >= greatest) | (ceilings <= least)).nonzero()[0]
        b, before = (least + greatest) / 2, steps.taken
        chosen = active[choose(floors[active], ceilings[active], b, int(most_free), len(E))]
        # Far from the end, the other multipliers would soon undo any finer work on these.
        found, aim = alpha[chosen], max(0.9 * tol, violation / 10)
        steps.take_round(dual.stored_part(chosen), found, E[chosen], aim)
        idle_rounds = 0 if move(dual, alpha, E, chosen, found) else idle_rounds + 1
        # A larger set needs fewer rounds, but its block of K should cost no more than its steps.
        most_free = min(room, max(1.03 * most_free, 1.5 * (steps.taken - before)))


def choose(floors: Array, ceilings: Array, b: float, most_free: int, n: int) -> Array:
    """Return a working set: the free multipliers, and some from the walls that can go each way."""
    up, down = floors > -np.inf, ceilings < np.inf
    free = (up & down).nonzero()[0]
    if len(free) > most_free:  # then take those that disagree most about b
        order = np.argsort(floors[free])
        free = free[np.concatenate([order[: most_free // 2], order[-most_free // 2 :]])]
    k = max(64, min(NEWCOMERS // 2, n // 16), len(free) // 4)
    chosen = np.zeros(len(floors), bool)
    chosen[free] = True
    chosen[violators((~down).nonzero()[0], floors - b, k)] = True
    chosen[violators((~up).nonzero()[0], b - ceilings, k)] = True
    return chosen.nonzero()[0]


def violators(rows: Array, excess: Array, k: int) -> Array:
    """Choose k of these rows: a sample of all that have a positive excess, and the very worst.

    The worst are often neighbours, and then moving one of them would satisfy the rest.
    """
    if len(rows) <= k:
        return rows
    excess = excess[rows]
    positive = rows[excess > 0]
    sample = positive[:: 1 + int(1.3 * len(positive) / k)] if len(positive) > k else rows[:0]
    worst = k - len(sample)
    return np.concatenate([rows[np.argpartition(-excess, worst)[:worst]], sample])


def move(dual: ImplicitDual, alpha: Array, E: Array, chosen: Array, found: Array) -> bool:
    """Give some multipliers new values, and update E. Return whether W has risen."""
    change, before = np.zeros(len(alpha)), E[chosen]
    change[chosen] = found - alpha[chosen]
    alpha[chosen] = found
    E += dual.scores(change, free=chosen[(found > 0) & (found < dual.C[chosen])])
    # W is quadratic, so its rise is the step times the mean of the slopes before and after.
    step = change[chosen] * dual.y[chosen]
    return bool(-step @ (before + E[chosen]) / 2 > EPSILON * np.abs(step) @ np.abs(before))
