"""Solve a dual to rounding error: rounds of SMO steps, each followed by Newton steps (chapter 5).

SMO is good at finding which multipliers belong at 0, at C or in between. Once that is known,
the rest is a linear system, which one Newton step solves.
"""

import numpy as np

from .arrays import Array
from .dual import Dual
from .newton import newton_steps
from .pairs import PairRule, second_order
from .smo import run_smo
from .stopping import StoppingRule

MAX_NEWTON_ROWS = 4000  # with more free multipliers than this, the linear system costs too much


def solve(
    dual: Dual,
    start: Array | None = None,
    choose: PairRule = second_order,
    max_steps: int | None = None,
    tol: float = 0.0,
) -> Array:
    """Return the α that maximises the dual, from a feasible start (by default 0).

    It stops when the KKT conditions hold to `tol` or to rounding error, when it no longer makes
    progress, or after `max_steps` pair updates (by default 10,000 plus 200 for each row).
    """
    alpha = np.zeros(len(dual.y)) if start is None else np.array(start, dtype=float)
    steps_left = total_steps(dual) if max_steps is None else max_steps
    stopping, rounds = StoppingRule(dual, tol), 0
    while steps_left > 0:
        E = dual.errors(alpha)  # computed again in each round, so that rounding does not add up
        if stopping.is_met(alpha, E):
            break
        rounds += 1
        # A warm start often has the right points free already, so Newton's step goes first.
        if rounds > 1 or start is None:
            most = min(steps_left, smo_steps_per_round(dual, alpha))
            steps_left -= run_smo(dual, alpha, E, choose, most, max(tol, stopping.rounding))
        alpha = newton_steps(dual, alpha, E, newton_steps_per_round(dual, alpha, rounds))
    return snap_to_walls(dual, alpha)


def total_steps(dual: Dual) -> int:
    """Return a limit on the SMO steps that is far above what a fit usually needs."""
    return 10_000 + 200 * len(dual.y)


def smo_steps_per_round(dual: Dual, alpha: Array) -> int:
    """Return as many SMO steps as take about as long as the rest of the round."""
    return 8 + len(alpha) // 40 + len(dual.free(alpha)) ** 2 // 1500


def newton_steps_per_round(dual: Dual, alpha: Array, rounds: int) -> int:
    """With m free multipliers a step costs m³. The longer SMO takes, the more are worth trying."""
    m = len(dual.free(alpha))
    return 2 + rounds * 10**8 // (m + 1) ** 3 if m <= MAX_NEWTON_ROWS else 0


def snap_to_walls(dual: Dual, alpha: Array) -> Array:
    """Put α on a wall where only rounding keeps it off. It would count as free, and decide b."""
    rounding = 1e-13 * np.minimum(alpha.max(), dual.C)
    return np.where(alpha < rounding, 0, np.where(alpha > dual.C - rounding, dual.C, alpha))
