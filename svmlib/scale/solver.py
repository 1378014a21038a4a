"""The estimators' solver. It stands in for `Solver` in the one path of maths/fit.py."""

import math
import threading
import time
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np

from ..maths.arrays import EPSILON, Array
from ..maths.certificate import certify
from ..maths.dual import Dual, LinearDual
from ..maths.fit import Solver, has_no_direction
from ..maths.kernels import LARGEST, Linear, is_valid, overflow
from ..maths.problems import Problem
from ..maths.solver import solve, total_steps
from ..maths.stopping import rounding_error
from .gram import gram_of
from .implicit_dual import ImplicitDual, StoredDual
from .interior import interior_point, rounds_it_costs
from .kernels import Lookup, is_always_valid
from .points import Points, centre_of, is_sparse, shifted
from .steps import Steps
from .threads import Map
from .working_set import improve

MAX_STORED = 700  # with more multipliers than this, K is not stored
MAX_TESTED = 1000  # of the points on which a kernel's validity is tested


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
        self.is_exact, self.violation = settings.exact, math.inf

    def centre(self, X: Points) -> tuple[Points, Array]:
        origin = centre_of(X)
        return shifted(X, origin), origin

    def pose(self, problem: Problem, X: Points, kernel: Any) -> Dual:
        point, y, C, p, _ = problem
        linear, finite = isinstance(kernel, Linear), math.isfinite(C.max())
        X = X.astype(float, copy=False) if linear else X
        self.problem, self.X = problem, X
        self.rounds_left = rounds_it_costs(X) if linear and finite else math.inf
        dual: Dual
        if len(y) > MAX_STORED:
            rough = finite and not self.is_exact
            dual = ImplicitDual(
                problem, X, kernel, self.settings.cache_bytes, self.parallel_map, rough
            )
        else:
            K = whole_matrix(kernel, X)
            K = np.tile(K, (2, 2)) if problem.is_regression else K
            narrow = linear and not is_sparse(X) and X.shape[1] < X.shape[0]
            dual = LinearDual(X[point], K, y, C, p) if narrow else StoredDual(K, y, C, p)
            self.rounds_left = max(
                1, self.rounds_left
            )  # a first round is quicker, and often enough
        dual.convex = is_always_valid(kernel) or is_valid_on(kernel, X)
        return dual

    def maximise(self, dual: Dual, start: Array) -> tuple[Array, Array]:
        alpha, E = start.copy(), dual.errors(start)
        # For an exact fit, SMO need only find which multipliers are free.
        tol = 3e-5 * dual.violation(alpha, E) if self.is_exact else self.settings.tol
        converged = self.converge(dual, alpha, E, tol)
        if self.rounds_left <= 0 and self.steps.left and not converged:
            self.rounds_left = math.inf
            alpha = interior_point(self.X, self.problem, self.parallel_map, self.steps)
            E = dual.errors(alpha)
            converged = self.converge(dual, alpha, E, tol)
        self.is_exact |= not converged and not isinstance(dual, ImplicitDual)
        if self.is_exact and self.steps.left:
            most = min(self.steps.left, total_steps(dual))
            alpha = solve(dual, alpha, self.steps.choose_pair, most)
            E = dual.errors(alpha)
            self.violation = dual.violation(alpha, E)
        self.is_exact &= self.steps.left > 0  # once the steps are used up, nothing more is done
        return alpha, E

    def converge(self, dual: Dual, alpha: Array, E: Array, tol: float) -> bool:
        """Change α and E until the violation and the gap are ≤ tol. Say whether they are."""
        aim, previous = 0.8 * (tol if self.is_exact else min(tol, 1)), math.inf
        while True:
            if isinstance(dual, ImplicitDual):
                self.decompose(dual, alpha, E, aim)
            else:
                self.take_rounds(dual, alpha, E, aim)
            self.violation = violation = dual.violation(alpha, E)
            if violation <= tol and (self.is_exact or self.gap_is_closed(dual, alpha, E)):
                return True
            if not self.steps.left or self.rounds_left <= 0:
                return False
            if violation >= previous / 2:  # rounding errors stand in the way
                if not (isinstance(dual, ImplicitDual) and dual.is_rough):
                    return False
                dual.use(gram_of(dual.kernel, dual.X, dual.X))
                E[:], violation = dual.errors(alpha), math.inf
            aim, previous = min(aim, violation / 3), violation

    def gap_is_closed(self, dual: Dual, alpha: Array, E: Array) -> bool:
        """Say whether the gap is ≤ tol, or is one that no further step could close."""
        if not dual.convex or (self.problem.is_one_class and has_no_direction(dual, alpha, E)):
            return True
        return certify(dual, alpha, E).gap <= 0.9 * self.settings.tol

    def take_rounds(self, dual: Dual, alpha: Array, E: Array, aim: float) -> None:
        """Improve a stored dual. If a few rounds are not enough, `solve` is the better method."""
        for _ in range(5):
            if self.rounds_left <= 0 or self.steps.take_round(dual, alpha, E, aim):
                break
            self.rounds_left -= 1
            rounding_error(dual, alpha)  # raises an error if the multipliers have grown too large
        E[:] = dual.errors(alpha)

    def decompose(self, dual: ImplicitDual, alpha: Array, E: Array, aim: float) -> None:
        """Improve a large dual by working sets, and then correct the errors E if need be.

        Each change in α adds its rounding error to E, and in float32 that may reach the aim.
        """
        start, factor = alpha.copy(), dual.gram.rounding / EPSILON
        next_report = time.monotonic() + 1

        def should_continue(violation: float) -> bool:
            nonlocal next_report
            if self.settings.report and time.monotonic() > next_report:
                self.settings.report(self.steps.taken, violation, certify(dual, alpha, E).gap)
                next_report = time.monotonic() + 1
            self.rounds_left -= 1
            drift = factor * rounding_error(dual, np.abs(alpha - start))
            return self.rounds_left >= 0 and drift < 4 * violation

        improve(dual, alpha, E, aim, self.steps, should_continue)
        b, violation = dual.bias(alpha, E), dual.violation(alpha, E)
        drift = factor * rounding_error(dual, alpha)
        if self.problem.is_one_class:  # its scores are about as large as b, and so is their error
            drift += dual.gram.rounding * abs(b)
        if drift > violation / 2 or self.problem.is_one_class:
            # A row that is far from its margin line changes neither the violation nor the gap.
            near = (np.abs(E + b) <= violation + 20 * drift).nonzero()[0]
            if len(near):
                E[near] = dual.precise_errors(alpha, near)


def whole_matrix(kernel: Any, X: Points) -> Array:
    """Return the whole of K."""
    with np.errstate(all="ignore"):
        K = np.ascontiguousarray(gram_of(kernel, X, X).block(slice(None), slice(None)))
    if not -LARGEST < K.min() <= K.max() < LARGEST:
        raise overflow(kernel)
    return K


def is_valid_on(kernel: Any, X: Points) -> bool:
    """Say whether the kernel is valid on these points or, if they are many, on a sample."""
    n, numbers = X.shape[0], kernel.K if isinstance(kernel, Lookup) else X
    K = whole_matrix(kernel, X if n <= MAX_TESTED else X[:: 1 + n // 500])
    return is_valid(kernel, K, float(np.finfo(np.result_type(numbers.dtype, np.float32)).eps))
