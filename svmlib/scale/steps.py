"""Take rounds of steps on a dual whose K is stored, and count them against a fit's limit."""

import math
import sys
import threading

from ..maths.arrays import Array
from ..maths.dual import Dual
from ..maths.newton import newton_steps
from ..maths.pairs import second_order
from ..maths.solver import solve
from .loading import choose_runner

STEPS_PER_ROW = 20  # the most SMO steps in a round, for each multiplier


class Steps:
    """Counts one fit's steps against its limit, and ends the fit when `cancelled` is set."""

    def __init__(self, limit: int | None, cancelled: threading.Event) -> None:
        self.taken, self.limit = 0, sys.maxsize if limit is None else limit
        self.cancelled = cancelled
        # Rough counts of multiplications: in rounds that SMO could not finish, and in Newton steps.
        self.slow_work = self.newton_work = 0.0

    @property
    def left(self) -> int:
        return self.limit - self.taken

    def count(self, steps: int) -> None:
        self.taken += steps
        if self.cancelled.is_set():  # Ctrl-C reaches only the main thread, which passes it on
            raise KeyboardInterrupt

    def run_smo(self, dual: Dual, alpha: Array, E: Array, most: int, tol: float) -> bool:
        """Change α and E by at most so many steps. Say whether the violation came down to tol."""
        most = min(most, self.left)
        while most > 0:
            run, at_once = choose_runner()
            allowed = min(most, at_once)
            self.count(steps := run(dual, alpha, E, allowed, tol))
            if steps < allowed:
                return True
            most -= steps
        return False

    def take_round(self, dual: Dual, alpha: Array, E: Array, tol: float) -> bool:
        """Change α and E by a round of steps. Say whether the violation came down to tol."""
        most = STEPS_PER_ROW * (50 + len(alpha))
        if self.run_smo(dual, alpha, E, most, tol):
            return True
        self.slow_work += 25 * most * (100 + len(alpha))
        if self.left:
            hard = math.isinf(dual.C.max())
            found = self.solve(dual, alpha, E, tol) if hard else self.run_newton(dual, alpha, E)
            moved = (found != alpha).nonzero()[0]
            E += ((found - alpha) * dual.y)[moved] @ dual.K[moved]
            alpha[:] = found
        return False

    def run_newton(self, dual: Dual, alpha: Array, E: Array) -> Array:
        """Take Newton steps, which in all may cost a third as much as SMO's slow rounds have."""
        m = len(dual.free(alpha))
        cost = m**3 / 3 + 150 * m**2 + 2e6
        most = int((self.slow_work / 3 - self.newton_work) / cost)
        found = newton_steps(dual, alpha, E, most) if most > 0 else alpha
        self.newton_work += cost * min(most, 1 + m - len(dual.free(found)))
        return found

    def solve(self, dual: Dual, alpha: Array, E: Array, tol: float) -> Array:
        """Go on with `solve` for a while, since it soon notices if there is no hard margin."""
        # The part of E that comes from multipliers outside this dual goes into the linear term.
        part = Dual(dual.K, dual.y, dual.C, dual.p + dual.y * (dual.errors(alpha) - E))
        return solve(part, alpha, self.choose_pair, min(self.left, 5 * len(alpha)), tol)

    def choose_pair(self, dual: Dual, alpha: Array, E: Array) -> tuple[int, int]:
        """The second-order rule, which also counts the steps that `solve` takes with it."""
        self.count(1)
        return second_order(dual, alpha, E)
