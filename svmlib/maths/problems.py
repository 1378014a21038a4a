"""Classification, regression and the one-class SVM are one dual, with different terms.

Chapter 10 derives them. Multiplier i asks that yᵢ f(xᵢ) ≥ pᵢ, at a price Cᵢ for each unit short.
"""

from typing import NamedTuple

import numpy as np

from .arrays import Array, as_numbers, per_row


class Problem(NamedTuple):
    """The terms of the dual in dual.py. Each holds one entry for each multiplier."""

    point: Array  # the row of the data that the multiplier belongs to
    y: Array
    C: Array
    p: Array
    start: Array  # feasible, and so it fixes Σαᵢyᵢ

    @property
    def is_one_class(self) -> bool:
        """Whether Σαᵢyᵢ is positive. In the other two problems it is 0."""
        return bool(np.count_nonzero(self.start))

    @property
    def is_regression(self) -> bool:
        """Whether each point has two multipliers."""
        return bool(np.count_nonzero(self.point == 0) > 1)

    def coefficients(self, alpha: Array) -> Array:
        """Return the β in f(x) = Σᵢ βᵢ K(xᵢ, x) + b, one for each point."""
        return np.bincount(self.point, alpha * self.y)

    def centred(self) -> tuple["Problem", float]:
        """Return the problem with its targets measured from their median, and that median."""
        if not self.is_regression:
            return self, 0.0
        level = float(np.sort(self.y * self.p)[len(self.p) // 2])
        return self._replace(p=self.p - self.y * level), level

    def clipped(self) -> "Problem":
        """Return the problem with no target over 1,000 times as far out as nine tenths are."""
        if not self.is_regression:
            return self
        sizes = np.sort(np.abs(self.p))
        limit = 1000 * sizes[len(sizes) * 9 // 10 - 1]
        is_wild = 0 < limit < sizes[-1] and np.isfinite(self.C).all()
        return self._replace(p=np.clip(self.p, -limit, limit)) if is_wild else self

    def feasible(self, alpha: Array) -> Array:
        """Clip α into the box, then bring Σαᵢyᵢ to the value that it has at the start."""
        alpha = np.minimum(np.maximum(alpha, 0), self.C)
        lack = float((self.start - alpha) @ self.y)
        rising = self.y * lack > 0
        room = np.where(rising, self.C - alpha, alpha)
        order = np.argsort(room, kind="stable")  # free multipliers first, so that the rest stay
        moves = fill(np.minimum(room[order], abs(lack)), abs(lack))
        alpha[order] += np.where(rising[order], moves, -moves)
        return np.minimum(alpha, self.C)


def fill(room: Array, total: float) -> Array:
    """Share out a total, giving each row in turn as much as it has room for."""
    return np.minimum(np.maximum(total - (room.cumsum() - room), 0), room)


def classification(y: Array, C: Array | float) -> Problem:
    """Each point wants yᵢ f(xᵢ) ≥ 1, and pays Cᵢ for each unit that it falls short."""
    n = len(y)
    return Problem(
        np.arange(n), np.asarray(y, float), np.full(n, C, float), np.ones(n), np.zeros(n)
    )


def regression(t: Array, C: Array | float, epsilon: float) -> Problem:
    """Each point wants two things: f(xᵢ) ≥ tᵢ − ε, and −f(xᵢ) ≥ −tᵢ − ε."""
    t, n = as_numbers(t, "t").ravel(), np.size(t)
    if not 0 <= epsilon < np.inf:
        raise ValueError(f"epsilon (ε) must be finite and ≥ 0, not {epsilon}.")
    point, y = np.tile(np.arange(n), 2), np.repeat([1.0, -1.0], n)
    return Problem(point, y, np.full(n, C, float)[point], y * t[point] - epsilon, np.zeros(2 * n))


def novelty(weights: Array, nu: float) -> Problem:
    """Each point wants f(xᵢ) ≥ 0. With Σαᵢ = ν Σ weights, at most a share ν can fail to get it."""
    n, C = len(weights), per_row(weights, len(weights), "weights")
    if not 0 < nu <= 1:
        raise ValueError(f"nu (ν) must be above 0 and at most 1, not {nu}.")
    return Problem(np.arange(n), np.ones(n), C, np.zeros(n), fill(C, nu * C.sum()))
