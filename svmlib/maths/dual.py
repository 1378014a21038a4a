"""The dual problem, which is all that the solver sees (chapters 3 and 4).

    maximise    W(α) = Σᵢ pᵢαᵢ − ½ ΣᵢΣⱼ αᵢαⱼ yᵢyⱼ Kᵢⱼ
    subject to  0 ≤ αᵢ ≤ Cᵢ,  and  Σᵢ αᵢyᵢ keeps the value that it has at the start.

A classifier has every pᵢ = 1 and starts from Σαᵢyᵢ = 0. Other choices of p, C and the start
give weighted points, regression and the one-class SVM.
"""

import math

import numpy as np
from numpy.typing import ArrayLike

from .arrays import Array
from .elementwise import Rows, largest, smallest, where


class UnboundedError(ValueError):
    """The multipliers grow without limit, or past what float64 can work with."""


class Dual:
    """The dual for a kernel matrix K, shape (n, n), and labels y = ±1, shape (n,).

    The bound C and the linear term p are each one number, or one per point.
    """

    convex = True  # set to false where K is found to come from an invalid kernel

    def __init__(self, K: ArrayLike, y: ArrayLike, C: ArrayLike, p: ArrayLike = 1.0) -> None:
        K, y = np.asarray(K, dtype=float), np.asarray(y, dtype=float)
        if K.shape != y.shape * 2 or (np.abs(y) != 1).any():
            raise ValueError("A Dual needs labels −1 and +1, shape (n,), and K of shape (n, n).")
        self._store(K, y, np.full(len(y), C, dtype=float), np.full(len(y), p, dtype=float))
        if not (self.C >= 0).all():
            raise ValueError("The bound C must be ≥ 0.")

    def _store(self, K: Array, y: Array, C: Array, p: Array) -> None:
        self.K, self.y, self.C, self.p = K, y, C, p
        # Every step reads the diagonal, and the lowest and highest value that each αᵢyᵢ may take.
        self.diagonal = K.diagonal().astype(float)
        self.lowest, self.highest = np.minimum(0, y * C), np.maximum(0, y * C)

    def scores(self, alpha: Array) -> Array:
        """Return gᵢ = Σⱼ αⱼyⱼKᵢⱼ, which is f(xᵢ) without b."""
        return self.K @ (alpha * self.y)

    def objective(self, alpha: Array, E: Array | None = None) -> float:
        """Return W(α). If the errors E are given, that takes no product with K."""
        g = self.scores(alpha) if E is None else E + self.y * self.p
        return float(self.p @ alpha - (alpha * self.y) @ g / 2)

    def errors(self, alpha: Array) -> Array:
        """Return Eᵢ = gᵢ − yᵢpᵢ. The slope of W along αᵢ is −yᵢEᵢ."""
        return self.scores(alpha) - self.y * self.p

    def free(self, alpha: Array) -> Array:
        """Return the rows with 0 < αᵢ < Cᵢ."""
        return ((alpha > 0) & (alpha < self.C)).nonzero()[0]

    def movable(self, alpha: Array) -> tuple[Array, Array]:
        """Return two masks: the rows whose αᵢyᵢ has room to go up, and to go down."""
        beta = alpha * self.y
        return beta < self.highest, beta > self.lowest

    def bias_limits(self, alpha: Array, E: Array) -> tuple[float, float]:
        """Return the least and the greatest b that the KKT conditions allow."""
        return largest(floor, self, alpha, E)[1], smallest(ceiling, self, alpha, E)[1]

    def violation(self, alpha: Array, E: Array) -> float:
        """Return the KKT violation: by how much those limits cross. It is 0 at the optimum."""
        least, greatest = self.bias_limits(alpha, E)
        return max(0.0, least - greatest)

    def bias(self, alpha: Array, E: Array) -> float:
        """Return b: the mean of −Eᵢ over the free rows or, with none, the middle of its limits.

        With one class, b is never below its least limit. Then only the rows at C can be outliers.
        """
        free = self.free(alpha)
        if len(free):
            b = -float(E[free].sum()) / len(free)
        else:
            limits = [b for b in self.bias_limits(alpha, E) if math.isfinite(b)]
            b = sum(limits) / len(limits)
        return b if self.y.min() < 0 else max(b, self.bias_limits(alpha, E)[0])


def floor(k: Rows, dual: Dual, alpha: Array, E: Array) -> Array:
    """Return the least b that row k allows. If its αₖyₖ can go up, it needs b ≥ −Eₖ."""
    return where(alpha[k] * dual.y[k] < dual.highest[k], -E[k], -np.inf)


def ceiling(k: Rows, dual: Dual, alpha: Array, E: Array) -> Array:
    """Return the greatest b that row k allows. If its αₖyₖ can go down, it needs b ≤ −Eₖ."""
    return where(alpha[k] * dual.y[k] > dual.lowest[k], -E[k], np.inf)


class LinearDual(Dual):
    """A dual with Kᵢⱼ = xᵢ·xⱼ. Going through w is quicker than K, and keeps more digits."""

    def __init__(self, X: Array, K: Array, y: Array, C: Array, p: Array) -> None:
        self._store(K, y, C, p)
        self.X = X

    def scores(self, alpha: Array) -> Array:
        return self.X @ ((alpha * self.y) @ self.X)
