"""An interior-point method for a linear SVM, whose result is a warm start for SMO.

With m features, a Newton step on all n multipliers costs only n·m². Some fifteen such steps come
close to the optimum, whatever C is. low_rank.py decides when to use them.
"""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from ..maths.arrays import Array
from ..maths.kernels import blocks
from ..maths.problems import Problem
from .points import Points, dense
from .steps import Steps
from .threads import Map


class Iterate(NamedTuple):
    """At the optimum w = Σαyx and y(w·x + b) − p = z − ξ, with αz = 0 and sξ = 0."""

    alpha: Array
    s: Array  # C − α
    z: Array  # the price of the wall at 0
    xi: Array  # the price of the wall at C, which is the slack
    wb: Array  # w, and then b

    @property
    def gap(self) -> float:
        return float(self.alpha @ self.z + self.s @ self.xi)

    def towards(self, step: "Iterate") -> "Iterate":
        """Take the step, or as much of it as keeps all four kinds of unknown positive."""
        fall = max(-(change / now).min() for now, change in zip(self[:4], step, strict=False))
        t = 0.995 / max(fall, 0.995)
        return Iterate(*(now + t * change for now, change in zip(self, step, strict=True)))


def interior_point(X: Points, problem: Problem, parallel_map: Map, steps: Steps) -> Array:
    """Return a nearly optimal α, by Mehrotra's predictor and corrector. Every C must be finite."""
    C, p = problem.C, problem.p
    price = np.full(len(C), 1 + np.abs(p).mean())
    now = Iterate(C / 2, C / 2, price, price, np.zeros(X.shape[1] + 1))
    with np.errstate(all="ignore"):
        for _ in range(min(100, steps.left)):
            if is_near_enough(now, problem):
                break
            steps.count(1)
            try:
                newton = newtons_method(X, problem, now, parallel_map)
                trial = newton(0, 0)
                aim = now.gap / (2 * len(C)) * (now.towards(trial).gap / now.gap) ** 3
                then = now.towards(newton(aim - trial.alpha * trial.z, aim - trial.s * trial.xi))
            except np.linalg.LinAlgError:
                break
            if not np.isfinite(then.gap + then.wb.sum()):
                break
            now = then
    return problem.feasible(on_walls(now, problem))


def on_walls(now: Iterate, problem: Problem) -> Array:
    """Return α, with a multiplier on a wall if it is nearer to it than the wall's price is to 0."""
    C = problem.C
    unit = np.minimum(C, now.alpha.max()) / (np.abs(problem.p).mean() or 1 + abs(now.wb[-1]))
    return np.where(now.alpha < now.z * unit, 0, np.where(now.s < now.xi * unit, C, now.alpha))


def is_near_enough(now: Iterate, problem: Problem) -> bool:
    """Say whether the gap is small, and whether it is clear which multipliers are free."""
    W = problem.p @ now.alpha - now.wb[:-1] @ now.wb[:-1] / 2
    gap = now.gap / max(abs(W), 1e-4 * now.alpha.sum())
    if gap > 1e-9:
        return False
    alpha = on_walls(now, problem)  # m features leave m + 1 free, unless points are repeated
    free = np.count_nonzero((alpha > 0) & (alpha < problem.C))
    return bool(gap < 1e-14 or free <= 4 * len(now.wb))


def newtons_method(
    X: Points, problem: Problem, now: Iterate, parallel_map: Map
) -> Callable[..., Iterate]:
    """Return a function from the wanted αz and sξ to the Newton step that would give them."""
    (point, y, _, p, start), (alpha, s, z, xi, wb) = problem, now

    def margins(wb: Array) -> Array:
        return y * ((X @ wb[:-1])[point] + wb[-1])

    # Eliminating α, z and ξ leaves a system of only m + 1 equations, in w and b.
    weight, shortfall = 1 / (z / alpha + xi / s), p - margins(wb)
    normal = normal_matrix(X, np.bincount(point, weight), parallel_map)

    def newton(aim_z: Array, aim_xi: Array) -> Iterate:
        residual = shortfall + aim_z / alpha - aim_xi / s
        beta = problem.coefficients(alpha + weight * residual)
        d_wb = np.linalg.solve(normal, np.append(beta @ X - wb[:-1], beta.sum() - start @ y))
        d = weight * (residual - margins(d_wb))
        return Iterate(d, -d, (aim_z - z * d) / alpha - z, (aim_xi + xi * d) / s - xi, d_wb)

    return newton


def normal_matrix(X: Points, weights: Array, parallel_map: Map) -> Array:
    """Return I + Σ weightᵢ xᵢxᵢᵀ, bordered by a row and a column for b."""
    n, m = X.shape

    def square(rows: slice) -> Array:
        scaled = dense(X[rows]) * np.sqrt(weights[rows, None])
        return scaled.T @ scaled

    normal = np.eye(m + 1)
    normal[:m, :m] += sum(
        (parallel_map if n * m * m > 1e7 else map)(square, blocks(n, max(1024, 2**16 // m)))
    )
    normal[m, :m] = normal[:m, m] = weights @ X
    normal[m, m] = weights.sum()
    return normal
