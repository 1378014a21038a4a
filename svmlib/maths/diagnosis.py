"""Say why a problem has no solution, or why a fit is not proved to be the optimum."""

import math
import warnings

import numpy as np

from .arrays import Array
from .dual import Dual, UnboundedError
from .kernels import Gaussian, Kernel, Linear
from .model import Fit
from .problems import Problem
from .solver import solve

MAX_TESTED_ROWS = 2000  # the most for which `is_separable` is worth its time

NO_DIRECTION = (
    "This one-class SVM has w = 0, as far as float64 can tell, so it cannot recognise outliers. "
    "That happens when the points surround the origin in the kernel's feature space, as centred "
    "data do with the linear kernel. Use the Gaussian kernel (kernel='rbf' in OneClassSVM), and "
    "scale the features if their sizes are very different."
)


class NotSeparableError(ValueError):
    """The hard margin was asked for, but no boundary separates the classes."""


class NotOptimalWarning(UserWarning):
    """The fit is not proved to be the optimum. Its certificate says how far off it may be."""


def explain_unbounded(problem: Problem, X: Array, kernel: Kernel) -> ValueError:
    """Return the error that says why the multipliers grew without limit."""
    C = float(problem.C.max())
    testable = (
        isinstance(kernel, Linear) and isinstance(X, np.ndarray) and not problem.is_regression
    )
    if C < math.inf or (testable and len(X) <= MAX_TESTED_ROWS and is_separable(X, problem.y)):
        return ValueError(
            f"With {kernel} and this C, the kernel values are too large for the differences "
            "between the points to survive rounding. Try scaling the features to about unit size, "
            "a smaller C, or a lower degree if the kernel has one."
        )
    if problem.is_regression:
        return NotSeparableError(
            f"With {kernel}, no f comes within epsilon of every target, as an infinite C demands. "
            "Use a finite C, such as C=1, or a larger epsilon."
        )
    # A Gaussian separates any distinct points on paper, but perhaps by less than rounding.
    narrower = ", or a smaller σ" if isinstance(kernel, Gaussian) else ""
    return NotSeparableError(
        f"No boundary separates the two classes with {kernel}, as far as float64 can tell, so "
        f"there is no hard margin. Use a finite C, such as C=1{narrower}."
    )


def is_separable(X: Array, y: Array) -> bool:
    """Look for a separating hyperplane on rescaled axes, where rounding is less able to hide it."""
    U, stretch, _ = np.linalg.svd(X / (np.abs(X).max(axis=0) + 1e-300), full_matrices=False)
    U = U[:, stretch > 1e-12 * stretch[0]]
    try:
        solve(Dual(U @ U.T, y, math.inf))
    except UnboundedError:
        return False
    return True


def warn_unless_optimal(fit: Fit) -> None:
    """Warn the caller of `train` or `fit_problem`, if the certificate does not prove the fit."""
    if not fit.certificate.convex:
        reason = (
            f"{fit.kernel} is not positive semi-definite on these points, so the dual may "
            "have several peaks and this fit may not be the highest."
        )
    elif not fit.certificate.optimal:
        reason = (
            f"The fit stopped short of the optimum, at a duality gap of {fit.certificate.gap:.1e}. "
            "Try scaling the features, or a smaller C. If you set max_steps, try a larger one."
        )
    else:
        return
    warnings.warn(reason, NotOptimalWarning, stacklevel=3)
