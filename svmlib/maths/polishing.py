"""Close what is left of the duality gap when C is so large that rounding errors matter."""

import numpy as np

from .arrays import Array
from .certificate import certify
from .dual import Dual
from .newton import newton_steps
from .solver import MAX_NEWTON_ROWS
from .stopping import rounding_error

NEGLIGIBLE = 1e-9  # a duality gap that is not worth any more work


def polish(dual: Dual, alpha: Array, E: Array) -> tuple[Array, Array]:
    """Move the free points just outside their margin lines, if need be. Return the new α and E.

    Rounding leaves some of them just inside, and there the primal charges C for the slack.
    """
    rounding, C = rounding_error(dual, alpha), dual.C[dual.free(alpha)]
    charge = rounding * C[np.isfinite(C)].sum()
    size = abs(alpha @ (dual.p - dual.y * E))  # twice |W(α)|
    if charge <= NEGLIGIBLE * size or len(C) > MAX_NEWTON_ROWS:
        return alpha, E
    moved = (newton_steps(dual, alpha, E - k * rounding * dual.y, most=3) for k in (16, 4, 2, 1, 0))
    candidates = [*((a, dual.errors(a)) for a in moved), (alpha, E)]
    # Take the first, and so the longest, move whose gap is negligible, or else the smallest gap.
    return min(candidates, key=lambda found: max(NEGLIGIBLE, certify(dual, *found).gap))
