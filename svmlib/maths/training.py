"""From points and two kinds of label to a classifier (chapters 3 to 6)."""

import math
from numbers import Real

import numpy as np
from numpy.typing import ArrayLike

from .arrays import as_labels, as_points, as_signs, per_row
from .diagnosis import warn_unless_optimal
from .fit import Solver, check_input, optimise
from .kernels import Kernel, Linear
from .model import Fit, Model
from .problems import classification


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
    check_input(X, kernel)
    if not (isinstance(C, Real) and C > 0):
        raise ValueError(f"C must be a positive number, or np.inf for a hard margin, not {C!r}.")
    n, labels = len(X), as_labels(y, len(X))
    weights = np.ones(n) if weights is None else per_row(weights, n, "weights")
    rows = np.flatnonzero(weights)
    classes, signs = as_signs(labels[rows])

    problem = classification(signs, C * weights[rows])
    near = None if start is None else per_row(start, n, "start")[rows]
    fit = optimise(problem, X[rows], kernel, Solver(max_steps), near)
    warn_unless_optimal(fit)

    alpha = np.zeros(n)
    alpha[rows] = fit.alpha
    return Model(
        X=X,
        y=np.where(labels == classes[1], 1.0, -1.0),
        kernel=kernel,
        alpha=alpha,
        b=fit.b,
        certificate=fit.certificate,
        linear_w=fit.linear_w,
        classes=classes,
        C=float(C),
        w_norm=norm_of_w(fit),
    )


def norm_of_w(fit: Fit) -> float:
    """Return a classifier's ‖w‖. In feature space it follows from W = Σα − ½‖w‖²."""
    if fit.linear_w is not None:
        return float(np.linalg.norm(fit.linear_w))
    w_squared = 2 * (fit.alpha.sum() - fit.certificate.dual)
    return math.sqrt(max(0.0, w_squared)) if fit.certificate.convex else math.nan
