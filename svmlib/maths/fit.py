"""The one path from a problem to a fit. `train`, the estimators and the labs all take it."""

import math

import numpy as np
from numpy.typing import ArrayLike

from .arrays import EPSILON, Array, as_numbers, as_points, median_row
from .certificate import Certificate, certify
from .diagnosis import NO_DIRECTION, explain_unbounded, warn_unless_optimal
from .dual import Dual, LinearDual, UnboundedError
from .kernels import Kernel, Linear, is_valid, kernel_matrix
from .model import Fit
from .polishing import polish
from .problems import Problem
from .solver import solve

MAX_ROWS = 20_000  # the kernel matrix of this many rows takes 3.2 GB


class Solver:
    """Holds the whole kernel matrix, and solves to rounding error.

    The estimators extend it for large and sparse data, in scale/solver.py.
    """

    wants_polish = True

    def __init__(self, max_steps: int | None = None) -> None:
        self.max_steps = max_steps

    def centre(self, X: Array) -> tuple[Array, Array]:
        """Return the points as measured from an origin among them, and that origin."""
        origin = median_row(X)
        return X - origin, origin

    def pose(self, problem: Problem, X: Array, kernel: Kernel) -> Dual:
        """Return the problem's dual on these points."""
        K, (point, y, C, p, _) = kernel_matrix(kernel, X, X), problem
        convex = is_valid(kernel, K)
        if problem.is_regression:
            K = np.tile(K, (2, 2))
        dual = LinearDual(X[point], K, y, C, p) if isinstance(kernel, Linear) else Dual(K, y, C, p)
        dual.convex = convex
        return dual

    def maximise(self, dual: Dual, start: Array) -> tuple[Array, Array]:
        """Return the best α, from a feasible start, and its errors E."""
        alpha = solve(dual, start if start.any() else None, max_steps=self.max_steps)
        return alpha, dual.errors(alpha)


def optimise(
    problem: Problem, X: Array, kernel: Kernel, solver: Solver, near: Array | None = None
) -> Fit:
    """Centre, start, solve, polish and certify. The caller has checked the input."""
    # Numbers far from 0 would lose their digits. Where Σαᵢyᵢ = 0, a shift of the targets changes
    # only b, and with the linear kernel so does a shift of the points.
    points, origin, linear = X, None, isinstance(kernel, Linear)
    if linear and not problem.is_one_class:
        points, origin = solver.centre(X)
    problem, level = problem.centred()

    # A wild target would hide the others in its rounding error, so it is first brought nearer.
    # If its multipliers then end on the walls that it pushes them to, it would change nothing.
    clipped = problem.clipped()
    dual, alpha, E = find_optimum(clipped, points, kernel, solver, near)
    cut = problem.p - clipped.p
    if clipped is not problem and (alpha != np.where(cut > 0, problem.C, 0))[cut != 0].any():
        (dual, alpha, E), cut = find_optimum(problem, points, kernel, solver, near), 0 * cut

    b = dual.bias(alpha, E) + level
    w = problem.coefficients(alpha) @ points if linear else None
    if origin is not None:
        b -= float(w @ origin)
    certificate = certify(dual, alpha, E)
    if price := float(cut @ alpha):  # of the slack that was cut off, which both objectives hold
        certificate = Certificate(certificate.primal + price, certificate.dual + price, dual.convex)
    return Fit(X=X, y=dual.y, kernel=kernel, alpha=alpha, b=b, certificate=certificate, linear_w=w)


def find_optimum(
    problem: Problem, X: Array, kernel: Kernel, solver: Solver, near: Array | None
) -> tuple[Dual, Array, Array]:
    """Return the dual, its best α and the errors E, or raise an error that says why it has none."""
    dual = solver.pose(problem, X, kernel)
    if not dual.convex and math.isinf(dual.C.max()):
        raise ValueError(
            f"These points need a finite C, since {kernel} is not a valid kernel here."
        )
    try:
        start = problem.start if near is None or not dual.convex else problem.feasible(near)
        alpha, E = solver.maximise(dual, start)
        if abs((alpha - problem.start) @ dual.y) > 1e-13 * alpha.sum():  # left by a far larger α
            alpha, E = solver.maximise(dual, problem.feasible(alpha))
        if solver.wants_polish:
            alpha, E = polish(dual, alpha, E)
    except UnboundedError:
        raise explain_unbounded(problem, X, kernel) from None
    if problem.is_one_class and has_no_direction(dual, alpha, E):
        raise ValueError(NO_DIRECTION)
    if problem.is_regression and dual.objective(alpha, E) <= 4 * EPSILON * (abs(dual.p) @ alpha):
        return dual, problem.start, dual.errors(problem.start)  # α = 0 is just as good
    return dual, alpha, E


def has_no_direction(dual: Dual, alpha: Array, E: Array) -> bool:
    """Say whether a one-class SVM's w = Σ αᵢφ(xᵢ) is 0, to a millionth of the size of its terms."""
    size = alpha @ np.sqrt(np.abs(dual.diagonal))
    return dual.convex and bool(abs(alpha @ E) <= (1e-6 * size) ** 2)


def fit_problem(problem: Problem, X: ArrayLike, kernel: Kernel, near: Array | None = None) -> Fit:
    """Solve a problem on points X. Multipliers `near` the answer change only the speed."""
    X = as_points(X)
    check_input(X, kernel, per_row=2 if problem.is_regression else 1)
    if not (problem.C.min() >= 0 and problem.C.any() and (np.abs(problem.y) == 1).all()):
        raise ValueError("A problem needs a positive C, and labels y that are −1 or +1.")
    if len(X) != problem.point.max() + 1:
        raise ValueError(
            f"The problem has {problem.point.max() + 1} points, but X has {len(X)} rows."
        )
    if near is not None and (near := as_numbers(near, "near")).shape != problem.y.shape:
        raise ValueError(f"near must hold the problem's {len(problem.y)} multipliers.")
    fit = optimise(problem, X, kernel, Solver(), near)
    warn_unless_optimal(fit)
    return fit


def check_input(X: Array, kernel: Kernel, per_row: int = 1) -> None:
    """Refuse, before any work, input that makes no sense or has too many multipliers."""
    if X.size == 0:
        raise ValueError(f"X is empty: it has no {'features' if len(X) else 'rows'}.")
    if len(X) > (most_rows := MAX_ROWS // per_row):
        gigabytes = 8e-9 * (per_row * len(X)) ** 2
        raise ValueError(
            f"{len(X):,} rows are too many: their kernel matrix needs {gigabytes:,.1f} GB of "
            f"memory. The limit is {most_rows:,} rows; svmlib's SVC, SVR and OneClassSVM take more."
        )
    if not callable(kernel) or isinstance(kernel, type):
        raise ValueError(f"kernel must be a kernel such as Gaussian(sigma=1.0), not {kernel!r}.")
