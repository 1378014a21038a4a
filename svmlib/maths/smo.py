"""Sequential minimal optimisation: maximise the dual, two multipliers at a time (chapter 5)."""

import math
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from .arrays import EPSILON, Array
from .dual import Dual, UnboundedError
from .elementwise import add_multiple
from .pairs import PairRule, most_violating


class Step(NamedTuple):
    """One pair update. Row i plays the part of α₁ and row j that of α₂."""

    i: int
    j: int
    eta: float
    L: float
    H: float
    before: tuple[float, float]  # (α₁, α₂) before the step
    unclipped: float  # the best α₂ if there were no box
    after: tuple[float, float]  # (α₁, α₂) after clipping


def update_pair(dual: Dual, alpha: Array, E: Array, i: int, j: int) -> Step:
    """Maximise W over α₁ = alpha[i] and α₂ = alpha[j], the rest held still."""
    K, y1, y2, C1, C2 = dual.K, dual.y[i], dual.y[j], dual.C[i], dual.C[j]
    alpha1, alpha2 = alpha[i], alpha[j]

    # The line α₁y₁ + α₂y₂ = ζ crosses the box from α₂ = L to α₂ = H.
    if y1 == y2:
        L, H = max(0.0, alpha1 + alpha2 - C1), min(C2, alpha1 + alpha2)
    else:
        L, H = max(0.0, alpha2 - alpha1), min(C2, alpha2 - alpha1 + C1)

    # Along it, W is a parabola in α₂, with second derivative −η.
    slope = y2 * (E[i] - E[j])
    eta = K[i, i] + K[j, j] - 2 * K[i, j]
    if eta > 0:
        unclipped = alpha2 + slope / eta
    else:  # no peak: go uphill as far as the box allows
        unclipped = math.copysign(math.inf, slope) if slope else alpha2

    new2 = min(max(unclipped, L), H)
    if math.isinf(new2):
        raise UnboundedError("W rises for ever along this pair.")
    new1 = alpha1 + y1 * y2 * (alpha2 - new2)

    # Rounding must not leave a multiplier just off its wall.
    rounding = 4 * EPSILON * max(alpha1, alpha2, new1, new2)
    new1, new2 = snap(new1, C1, rounding), snap(new2, C2, rounding)
    return Step(i, j, eta, L, H, (alpha1, alpha2), unclipped, (new1, new2))


def snap(alpha: float, C: float, rounding: float) -> float:
    """Return 0 or C if α differs from it by no more than `rounding`, and otherwise α."""
    return 0.0 if alpha <= rounding else C if alpha >= C - rounding else alpha


def take_step(dual: Dual, alpha: Array, E: Array, i: int, j: int) -> Step:
    """Update a pair, and change α and E to match."""
    step = update_pair(dual, alpha, E, i, j)
    # Two multipliers moved, so every error changes, by two rows of K.
    add_multiple(E, (step.after[0] - alpha[i]) * dual.y[i], dual.K[i])
    add_multiple(E, (step.after[1] - alpha[j]) * dual.y[j], dual.K[j])
    alpha[i], alpha[j] = step.after
    return step


def run_smo(dual: Dual, alpha: Array, E: Array, choose: PairRule, most: int, tol: float) -> int:
    """Take at most so many steps, until the KKT violation is ≤ tol. Return how many it took."""
    for steps in range(most):
        if steps % 8 == 0 and dual.violation(alpha, E) <= tol:  # this test costs half a step
            return steps
        i, j = choose(dual, alpha, E)
        # The smaller multiplier plays α₂, since a tiny change would be rounded off the larger.
        if alpha[j] > alpha[i]:
            i, j = j, i
        take_step(dual, alpha, E, i, j)
    return most


def smo_steps(
    dual: Dual,
    start: Array | None = None,
    choose: PairRule = most_violating,
    tol: float = 1e-9,
) -> Iterator[tuple[Step, Array, Array]]:
    """Run plain SMO, yielding (step, α, E) after each step, until the KKT violation is ≤ tol.

    The start must be feasible, as the default α = 0 is for a classifier. A poor rule may never
    finish: take as many steps as you want with `itertools.islice`.
    """
    alpha = np.zeros(len(dual.y)) if start is None else np.array(start, dtype=float)
    E = dual.errors(alpha)
    while dual.violation(alpha, E) > tol:
        alpha, E = alpha.copy(), E.copy()  # the caller may be keeping the earlier ones
        yield take_step(dual, alpha, E, *choose(dual, alpha, E)), alpha, E
