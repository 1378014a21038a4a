"""From points and labels to a model: check, build the dual, solve it, certify the answer."""

import math
import warnings
from dataclasses import replace
from numbers import Real

import numpy as np
from numpy.typing import ArrayLike

from .arrays import Array, as_labels, as_points, as_signs, per_row
from .certificate import certify
from .dual import Dual, LinearDual, UnboundedError
from .kernels import Gaussian, Kernel, Linear, is_valid, kernel_matrix
from .model import Model
from .newton import newton_steps
from .solver import NEWTON_ROWS, rounding_error, solve

MAX_ROWS = 20_000  # the kernel matrix of this many rows takes 3.2 GB


class NotSeparableError(ValueError):
    """The hard margin was asked for, but no boundary separates the classes."""


class NotOptimalWarning(UserWarning):
    """The fit is not proved to be the optimum. Its certificate says how far off it may be."""


def train(
    X: ArrayLike,
    y: ArrayLike,
    C: float = 1.0,
    kernel: Kernel = Linear(),
    *,
    weights: ArrayLike | None = None,
    start: ArrayLike | None = None,
    max_steps: int | None = None,
) -> Model:
    """Fit a support vector machine: minimise ½‖w‖² + C Σᵢ ξᵢ.

    Args:
        X: The points, shape (n, m). A flat list is n points with one feature each.
        y: Their labels, of any two values. The later in sort order becomes +1.
        C: The price of slack. Infinity (`np.inf` or `math.inf`) is the hard margin.
        kernel: One of the four kernels, or any function (X, Z) -> matrix.
        weights: A factor on C for each row. Weight 0 is the same as deleting the row.
        start: Multipliers to start from, such as an earlier model's. They change only the speed.
        max_steps: Stop after this many SMO steps, finished or not.

    Raises:
        NotSeparableError: C is infinite and no boundary separates the classes.
        ValueError: The input is unusable; the message says why.
    """
    X = as_points(X)
    check_problem(X, C, kernel)
    n, labels = len(X), as_labels(y, len(X))
    weights = np.ones(n) if weights is None else per_row(weights, n, "weights")
    rows = np.flatnonzero(weights)
    classes, signs = as_signs(labels[rows])

    # Moving the origin changes only b for a linear SVM, and far-off data would lose its digits.
    linear = isinstance(kernel, Linear)
    origin = X[rows].mean(axis=0) if linear else 0
    points, bounds = X[rows] - origin, C * weights[rows]
    K = kernel_matrix(kernel, points, points)
    dual = LinearDual(points, K, signs, bounds) if linear else Dual(K, signs, bounds)
    convex = is_valid(kernel, K)
    if C == math.inf and not convex:
        raise ValueError(f"{kernel} is not a valid kernel on these points, so it needs a finite C.")
    first = None if start is None else feasible(dual, per_row(start, n, "start")[rows])
    try:
        found = solve(dual, first, max_steps=max_steps)
        if abs(found @ signs) > 1e-13 * found.sum():  # rounding, left by a far larger start
            found = solve(dual, feasible(dual, found), max_steps=max_steps)
        found = polish(dual, found)
    except UnboundedError:
        raise refusal(points, signs, C, kernel) from None

    E, alpha = dual.errors(found), np.zeros(n)
    alpha[rows] = found
    w_squared = max(0.0, (found * signs) @ (E + signs))
    model = Model(
        X=X,
        y=np.where(labels == classes[1], 1.0, -1.0),
        classes=classes,
        C=float(C),
        kernel=kernel,
        alpha=alpha,
        b=dual.bias(found, E),
        w_norm=math.sqrt(w_squared) if convex else math.nan,
        certificate=replace(certify(dual, found, E), convex=convex),
    )
    if linear:
        w = model.w
        model = replace(model, b=model.b - float(w @ origin), w_norm=float(np.linalg.norm(w)))
    if not model.certificate.optimal:
        warnings.warn(shortfall(model), NotOptimalWarning, stacklevel=2)
    return model


def check_problem(X: Array, C: float, kernel: Kernel) -> None:
    """Refuse, before any work, a problem that makes no sense or would not fit in memory."""
    if X.size == 0:
        raise ValueError(f"X is empty: it has no {'features' if len(X) else 'rows'}.")
    if len(X) > MAX_ROWS:
        raise ValueError(
            f"{len(X):,} rows are too many: their kernel matrix needs {8e-9 * len(X) ** 2:,.1f} GB "
            f"of memory. The limit is {MAX_ROWS:,} rows; svmlib.SVC takes more."
        )
    if not (isinstance(C, Real) and C > 0):
        raise ValueError(f"C must be a positive number, or np.inf for a hard margin, not {C!r}.")
    if not callable(kernel) or isinstance(kernel, type):
        raise ValueError(f"kernel must be a kernel such as Gaussian(sigma=1.0), not {kernel!r}.")


def feasible(dual: Dual, alpha: Array) -> Array:
    """Clip α into the box, then take from the heavier class until Σαᵢyᵢ = 0."""
    alpha = np.minimum(alpha, dual.C)
    excess = alpha @ dual.y
    # Take from the smallest first, so that those at C tend to stay there.
    heavy = np.flatnonzero(dual.y * excess > 0)
    heavy = heavy[np.argsort(alpha[heavy])]
    alpha[heavy] = np.clip(np.cumsum(alpha[heavy]) - abs(excess), 0, alpha[heavy])
    return alpha


def polish(dual: Dual, alpha: Array) -> Array:
    """Put the free points a hair outside their margin lines, where rounding makes that matter.

    Rounding leaves some of them a hair inside, and there the primal charges C for the slack.
    """
    hair, C = rounding_error(dual, alpha), dual.C[dual.free(alpha)]
    if hair * C[np.isfinite(C)].sum() < 1e-9 * alpha.sum() or len(C) > NEWTON_ROWS:
        return alpha
    E = dual.errors(alpha)
    tries = [newton_steps(dual, alpha, E - k * hair * dual.y, most=3) for k in (16, 4, 2, 1, 0)]
    # Take the widest berth that costs next to nothing, or else the narrowest gap.
    return min([*tries, alpha], key=lambda a: max(1e-9, certify(dual, a, dual.errors(a)).gap))


def refusal(X: Array | None, y: Array, C: float, kernel: Kernel) -> ValueError:
    """Explain why the multipliers ran away."""
    too_fine = ValueError(
        f"With {kernel} and C = {C:g}, the kernel values are too large for the differences "
        "between the points to survive rounding. Try scaling the features to about unit size, "
        "a smaller C, or a lower degree if the kernel has one."
    )
    if C < math.inf:
        return too_fine
    if isinstance(kernel, Linear) and X is not None:
        # Stretching the axes cannot change whether a hyperplane exists, but it can reveal one.
        U, stretch, _ = np.linalg.svd(X / (np.abs(X).max(axis=0) + 1e-300), full_matrices=False)
        U = U[:, stretch > 1e-12 * stretch[0]]
        try:
            solve(Dual(U @ U.T, y, C))
            return too_fine
        except UnboundedError:
            pass
    # A Gaussian separates any distinct points on paper, but perhaps by less than rounding.
    narrower = ", or a smaller σ" if isinstance(kernel, Gaussian) else ""
    return NotSeparableError(
        f"No boundary separates the two classes with {kernel}, as far as float64 can tell, so "
        f"there is no hard margin. Use a finite C, such as C=1{narrower}."
    )


def shortfall(model: Model) -> str:
    """Say why a model is not proved optimal."""
    if not model.certificate.convex:
        return (
            f"{model.kernel} is not positive semi-definite on these points, so the dual may "
            "have several peaks and this fit may not be the highest."
        )
    return (
        f"The fit stopped short of the optimum, at a duality gap of {model.certificate.gap:.1e}. "
        "Try scaling the features, a smaller C, or a larger max_steps."
    )
