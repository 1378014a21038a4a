"""Warm starts, which begin a frame's fit from the multipliers of the frame before.

A warm start must change only the speed. If a problem has several solutions, the start decides
which of them the solver finds, so a lab uses one only while `has_unique_solution` holds.
"""

from collections.abc import Callable
from typing import Any

import numpy as np

from ..maths.arrays import Array
from ..maths.kernels import Gaussian, Linear
from ..maths.model import Fit
from .grid import training_scores

WarmStart = dict[str, Any]

MARGIN_TOLERANCE = 1e-7  # the share of the largest residual within which a point is on the margin
MAX_RANK = 64  # more than the 45 features of a polynomial kernel of degree 8 in the plane


def pack_start(alpha: Array, C: float) -> WarmStart:
    """Return a fit's multipliers and their bound, as JSON for a lab's state."""
    return {"alpha": alpha.tolist(), "C": C}


def unpack_start(start: WarmStart | None, C: float, size: int) -> Array | None:
    """Return multipliers from which to solve a problem of this size, if the start suits it."""
    if start is None or C == np.inf or len(start["alpha"]) != size:
        return None
    alpha = np.array(start["alpha"])
    # Multipliers that were at the bound will usually be at the new bound too.
    return alpha / start["C"] * C if alpha.max() == start["C"] else alpha


def has_unique_solution(fit: Fit, residuals: Callable[[Array], Array]) -> bool:
    """Return whether every start leads to this fit. If in doubt, return False.

    Two optima of a convex dual share their w, and differ only in the multipliers of points on the
    margin. So the optimum is unique if those points are affinely independent in feature space.

    Args:
        fit: A solution.
        residuals: Maps the training points' scores to values that are zero on the margin.
    """
    if not fit.certificate.optimal:  # This includes every dual that is not convex.
        return False
    # Under a Gaussian kernel, any distinct points are independent.
    is_gaussian = isinstance(fit.kernel, Gaussian)
    if is_gaussian and are_distinct(fit.X):
        return True
    distance = np.abs(residuals(training_scores(fit)))
    X = fit.X[distance <= MARGIN_TOLERANCE * max(1, distance.max())]
    if is_gaussian or len(X) < 2:
        return are_distinct(X)
    if len(X) > MAX_RANK:
        return False
    if isinstance(fit.kernel, Linear):
        X = X - X[0]  # Far from the origin, the kernel values would lose their digits.
    K = fit.kernel(X, X)
    differences = K[1:, 1:] - K[1:, :1] - K[:1, 1:] + K[0, 0]  # the Gram matrix of φ(xᵢ) − φ(x₀)
    return bool(np.linalg.eigvalsh(differences)[0] > 1e-13 * np.abs(K).max())


def are_distinct(X: Array) -> bool:
    return len(set(map(tuple, X.tolist()))) == len(X)
