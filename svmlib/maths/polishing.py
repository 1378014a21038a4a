"""Close what is left of the duality gap when C is so large that rounding errors matter."""

import numpy as np

from .arrays import Array
from .certificate import certify
from .dual import Dual
from .newton import newton_steps
from .solver import MAX_NEWTON_ROWS
from .stopping import require_precision

NEGLIGIBLE = 1e-9  # a duality gap that is not worth any more work


def polish(dual: Dual, alpha: Array, E: Array) -> tuple[Array, Array]:
    """Move the free points just outside their margin lines, if need be. Return the new α and E.

    Rounding leaves some of them just inside, and there the primal charges C for the slack.
    """
    rounding, C = require_precision(dual, alpha), dual.C[dual.free(alpha)]
    charge = rounding * C[np.isfinite(C)].sum()
    if charge <= NEGLIGIBLE * abs(2 * dual.objective(alpha, E)) or len(C) > MAX_NEWTON_ROWS:
        return alpha, E
    # Try moves of several lengths, each a multiple k of the rounding error.
    moved = (newton_steps(dual, alpha, E - k * rounding * dual.y, most=3) for k in (16, 4, 2, 1, 0))
    candidates = [*((a, dual.errors(a)) for a in moved), (alpha, E)]
    # Take the first, and so the longest, move whose gap is negligible, or else the smallest gap.
    return min(candidates, key=lambda found: max(NEGLIGIBLE, certify(dual, *found).gap))
