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
    b = dual.bias(alpha, E)
    beta, slack = alpha * dual.y, np.maximum(0, dual.y * (-b - E))
    w_squared = float(beta @ (E + dual.y * dual.p))
    if math.isinf(dual.C.max()):
        primal = hard_primal(dual, alpha, w_squared, float(slack.max()))
    else:
        primal = w_squared / 2 + float(dual.C @ slack)
        primal += b * float(beta.sum())  # Σαᵢyᵢ is 0, except in the one-class SVM
    return Certificate(primal, float(dual.p @ alpha) - w_squared / 2, dual.convex)


def hard_primal(dual: Dual, alpha: Array, w_squared: float, most_slack: float) -> float:
    """Return the primal for C = ∞, which allows no slack."""
    if (dual.p == 1).all():  # a classifier: rescale (w, b) until the least margin is 1
        return w_squared / (1 - most_slack) ** 2 / 2 if most_slack < 1 else math.inf
    # Rescaling does not bring points into a tube. Removing a tiny slack costs, to first order,
    # Σα for each unit.
    if most_slack <= EXACT * np.abs(dual.p).max():
        return w_squared / 2 + most_slack * float(alpha.sum())
    return math.inf
