"""The estimators' solver. It stands in for `Solver` in the one path of maths/fit.py."""

import math
import threading
import time
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np

from ..maths.arrays import EPSILON, Array, median_row
from ..maths.certificate import EXACT, certify
from ..maths.dual import Dual
from ..maths.fit import Solver, has_no_direction
from ..maths.kernels import Linear
from ..maths.problems import Problem
from ..maths.solver import smo_steps_per_round, solve, total_steps
from ..maths.stopping import require_precision, rounding_error
from .gram import gram_of
from .implicit_dual import ImplicitDual
from .low_rank import LowRankStart
from .points import Points, centre_of, shifted
from .posing import dual_of
from .steps import Steps
from .threads import Map
from .working_set import improve

SAFETY = 0.85  # the share of tol that is aimed for, which leaves the rest for rounding errors
FINISHING_ROUNDS = 6  # of `solve`, at the end of an exact fit
STORED_ROUNDS = 8  # if a stored dual needs more than these, `solve` is the better method


@dataclass(frozen=True)
class Settings:
    tol: float
    exact: bool  # go on to rounding error, whatever tol is
    max_steps: int | None = None
    cache_bytes: int = 200 * 2**20
    report: Callable[[int, float, float], object] | None = None  # the steps, violation and gap


class ScalableSolver(Solver):
    """Solves one problem, by compiled SMO steps, until the violation and the gap are both ≤ tol.

    If the fit must be exact, `solve` then finishes from there.
    """

    def __init__(self, settings: Settings, parallel_map: Map, cancelled: threading.Event) -> None:
        self.settings, self.parallel_map = settings, parallel_map
        self.steps = Steps(settings.max_steps, cancelled)
        self.wants_polish, self.violation = False, math.inf

    def centre(self, X: Points) -> tuple[Points, Array]:
        origin = centre_of(X)
        return shifted(X, origin), origin

    def pose(self, problem: Problem, X: Points, kernel: Any) -> Dual:
        X = X.astype(float, copy=False) if isinstance(kernel, Linear) else X
        dual = dual_of(problem, X, kernel, self.settings.cache_bytes, self.parallel_map)
        stored = not isinstance(dual, ImplicitDual)
        self.problem, self.low_rank = problem, LowRankStart(problem, X, kernel, self.steps, stored)
        if math.isinf(problem.C.max()) or not dual.convex:
            self.low_rank.rule_out()
        return dual

    def maximise(self, dual: Dual, start: Array) -> tuple[Array, Array]:
        alpha, E, exact = start.copy(), dual.errors(start), self.settings.exact
        tol, gap_tol = min(self.settings.tol, 1), self.settings.tol
        if exact:
            # Once SMO has shown which multipliers are free, `solve` usually needs a round or two.
            # If K is nearly singular it can need hundreds, and SMO is quicker to close the gap.
            tol = 5e-5 * (float(median_row(np.abs(dual.p))) or dual.violation(alpha, E))
            self.converge(dual, alpha, E, tol, math.inf)
            self.finish(dual, alpha, E, FINISHING_ROUNDS * smo_steps_per_round(dual, alpha))
            gap_tol = EXACT
        done = exact and self.violation <= tol and self.gap(dual, alpha, E) <= gap_tol
        done = done or self.converge(dual, alpha, E, tol, gap_tol)
        if not done and (exact or not isinstance(dual, ImplicitDual)):  # then it is small
            self.finish(dual, alpha, E, total_steps(dual))
        return alpha, E

    def finish(self, dual: Dual, alpha: Array, E: Array, most: int) -> None:
        """Change α and E by `solve`, which goes on to rounding error, in at most so many steps."""
        if self.steps.left:
            alpha[:] = solve(dual, alpha, self.steps.choose_pair, min(most, self.steps.left))
            E[:] = dual.errors(alpha)
            self.violation = dual.violation(alpha, E)
        self.wants_polish = self.steps.left > 0

    def converge(self, dual: Dual, alpha: Array, E: Array, tol: float, gap_tol: float) -> bool:
        """Change α and E until the violation is ≤ tol and the gap ≤ gap_tol. Say if they are."""
        aim, previous = SAFETY * tol, math.inf
        while True:
            if isinstance(dual, ImplicitDual):
                self.decompose(dual, alpha, E, aim)
            else:
                self.take_rounds(dual, alpha, E, aim)
            self.violation = violation = dual.violation(alpha, E)
            excess = self.gap(dual, alpha, E) / (SAFETY * gap_tol) if gap_tol < math.inf else 0
            if violation <= tol and excess <= 1:
                return True
            if not self.steps.left:
                return False
            if self.low_rank.is_due and violation > aim:
                found = self.low_rank.attempt(self.settings.cache_bytes, self.parallel_map)
                if found is not None:
                    leave_float32(dual)
                    alpha[:], E[:], previous = found, dual.errors(found), math.inf
            elif violation < previous / 2:  # the gap falls about as fast as the violation does
                aim, previous = min(aim, violation / min(max(3, 2 * excess), 30)), violation
            elif leave_float32(dual):  # rounding errors stood in the way
                E[:], previous = dual.errors(alpha), math.inf
            else:
                return False

    def gap(self, dual: Dual, alpha: Array, E: Array) -> float:
        """Return the duality gap, or 0 if it is one that no further step could close."""
        if not dual.convex or (self.problem.is_one_class and has_no_direction(dual, alpha, E)):
            return 0
        return certify(dual, alpha, E).gap

    def take_rounds(self, dual: Dual, alpha: Array, E: Array, aim: float) -> None:
        """Improve a stored dual, and then compute the errors E again."""
        for _ in range(STORED_ROUNDS):
            if self.low_rank.is_due or self.steps.take_round(dual, alpha, E, aim):
                break
            require_precision(dual, alpha)
        E[:] = dual.errors(alpha)

    def decompose(self, dual: ImplicitDual, alpha: Array, E: Array, aim: float) -> None:
        """Improve a large dual by working sets, and then correct the errors E if need be.

        Each change in α adds its rounding error to E, and in float32 that may reach the aim.
        """
        start, factor = alpha.copy(), dual.gram.rounding / EPSILON
        attainable, next_report = rounding_error(dual, start), time.monotonic() + 1

        def should_continue(violation: float) -> bool:
            nonlocal next_report
            if self.settings.report and time.monotonic() > next_report:
                self.settings.report(self.steps.taken, violation, certify(dual, alpha, E).gap)
                next_report = time.monotonic() + 1
            self.low_rank.rounds += 1
            drift = factor * require_precision(dual, np.abs(alpha - start))
            return not self.low_rank.is_due and violation > max(drift / 4, attainable)

        improve(dual, alpha, E, aim, self.steps, should_continue)
        b, violation = dual.bias(alpha, E), dual.violation(alpha, E)
        drift = factor * require_precision(dual, alpha)
        if self.problem.is_one_class:  # its scores are about as large as b, and so is their error
            drift += dual.gram.rounding * abs(b)
        if drift > violation / 2 or self.problem.is_one_class:
            # A row that is far from its margin line changes neither the violation nor the gap.
            near = (np.abs(E + b) <= violation + 20 * drift).nonzero()[0]
            if len(near):
                E[near] = dual.precise_errors(alpha, near)


def leave_float32(dual: Dual) -> bool:
    """Compute the kernel's values in float64 from now on. Say whether that is a change."""
    if not (isinstance(dual, ImplicitDual) and dual.is_rough):
        return False
    dual.use(gram_of(dual.kernel, dual.X, dual.X))
    return True
