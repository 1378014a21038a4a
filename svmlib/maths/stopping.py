"""When the solver stops: at the optimum, as far as rounding can tell, or when it gains no more."""

import math

import numpy as np

from .arrays import EPSILON, Array
from .dual import Dual, UnboundedError

PATIENCE = 8  # the number of rounds without progress after which the solver gives up


def rounding_error(dual: Dual, alpha: Array) -> float:
    """Estimate the rounding error in an error Eᵢ, from the size of the terms that it sums."""
    norms = np.sqrt(np.abs(dual.diagonal))  # ‖φ(xᵢ)‖, and |Kᵢⱼ| ≤ ‖φ(xᵢ)‖ ‖φ(xⱼ)‖
    terms, longest = alpha * norms, float((norms * (alpha > 0)).max())
    return EPSILON * (longest * math.sqrt(terms @ terms) + float(np.abs(dual.p).max()))


def require_precision(dual: Dual, alpha: Array) -> float:
    """Return the rounding error, or raise an error if it is not small beside the margins."""
    rounding = rounding_error(dual, alpha)
    if rounding > 0.1 * np.abs(dual.p).max() > 0:
        raise UnboundedError("The multipliers are so large that the scores are lost in rounding.")
    return rounding


class StoppingRule:
    """Follows one run of the solver, and says before each round whether it should end."""

    def __init__(self, dual: Dual, tol: float) -> None:
        self.dual, self.tol = dual, tol
        self.rounding = 0.0  # of the errors that it saw last
        self.best_W, self.best_violation, self.idle_rounds = -math.inf, math.inf, 0

    def is_met(self, alpha: Array, E: Array) -> bool:
        """Say whether the KKT conditions hold, to tol or to rounding, or the solver has stalled."""
        self.rounding = require_precision(self.dual, alpha)
        least, greatest = self.dual.bias_limits(alpha, E)
        violation, rounding_of_b = least - greatest, 200 * EPSILON * abs(least)
        if violation <= max(self.tol, 16 * self.rounding, rounding_of_b):
            return True
        return self.has_stalled(alpha, E, violation)

    def has_stalled(self, alpha: Array, E: Array, violation: float) -> bool:
        """Say whether many rounds in a row have neither raised W nor lowered the violation."""
        W = self.dual.objective(alpha, E)
        raised = W > self.best_W + self.rounding * np.linalg.norm(alpha)
        lowered = violation < 0.9 * self.best_violation
        self.best_W, self.best_violation = max(W, self.best_W), min(violation, self.best_violation)
        self.idle_rounds = 0 if raised or lowered else self.idle_rounds + 1
        return self.idle_rounds > PATIENCE
