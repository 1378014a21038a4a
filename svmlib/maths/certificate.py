"""How near a fit is to the optimum, by weak duality (chapters 3 to 5)."""

import math
from dataclasses import dataclass

import numpy as np

from .arrays import Array
from .dual import Dual

EXACT = 1e-6  # the relative gap up to which a fit counts as the optimum


@dataclass(frozen=True)
class Certificate:
    """Two numbers with the optimum between them: dual ≤ optimum ≤ primal.

    That holds only for a valid kernel. Without one, `convex` is false and nothing is proved.
    """

    primal: float
    dual: float
    convex: bool = True

    @property
    def gap(self) -> float:
        """(primal − dual) over the larger of their sizes; infinite when there is no bound."""
        if not self.convex or math.isinf(self.primal):
            return math.inf
        return (self.primal - self.dual) / (max(abs(self.primal), abs(self.dual)) or 1)

    @property
    def optimal(self) -> bool:
        """Whether the gap is within one part in a million."""
        return abs(self.gap) <= EXACT


def certify(dual: Dual, alpha: Array, E: Array) -> Certificate:
    """Return the primal ½‖w‖² + Σ Cᵢξᵢ and the dual W(α), for a feasible α and its errors E."""
    y, C = dual.y, dual.C
    g = E + y * dual.p
    w_squared = float((alpha * y) @ g)
    b = dual.bias(alpha, E)
    margins = y * (g + b)
    if np.isinf(C).any():
        # The hard margin allows no slack, so rescale (w, b) until the least margin is 1.
        least = float(margins.min())
        primal = w_squared / least**2 / 2 if least > 0 else math.inf
    else:
        primal = w_squared / 2 + float(C @ np.maximum(0, dual.p - margins))
        primal += b * float(alpha @ y)  # Σαᵢyᵢ is 0, except in the one-class SVM
    return Certificate(primal, float(dual.p @ alpha) - w_squared / 2)
