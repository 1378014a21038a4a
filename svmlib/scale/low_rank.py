"""When to give up waiting for SMO, and start again from an interior point.

SMO is slow where C is large and K has low rank, or nearly so. Then K ≈ ΦΦᵀ for a Φ with few
columns, and the interior-point method can treat Φ as the points of a linear SVM. It is tried once
SMO has cost as much as it would. All costs here are rough counts of multiplications.
"""

import math
from typing import Any

import numpy as np

from ..maths.arrays import Array, median_row
from ..maths.kernels import Linear
from ..maths.problems import Problem
from .gram import Gram, gram_of
from .interior import interior_point
from .points import Points, is_sparse
from .steps import Steps
from .threads import Map

MAX_RANK = 2000  # beyond this, one step of the interior point takes too long to interrupt
NEWTON_STEPS = 15  # about as many as an interior point takes
FIRST_BUDGET = 2e8  # with a kernel, whose rank is unknown


class LowRankStart:
    """Weighs the work that one fit has spent on SMO against the cost of an interior point."""

    def __init__(
        self, problem: Problem, X: Points, kernel: Any, steps: Steps, stored: bool
    ) -> None:
        self.problem, self.X, self.kernel, self.steps = problem, X, kernel, steps
        self.budget, self.round_cost, self.rounds = FIRST_BUDGET, 0.0, 0
        if isinstance(kernel, Linear):
            n, m = X.shape
            self.budget = NEWTON_STEPS * (n + m) * m**2 if m <= MAX_RANK else math.inf
            self.round_cost = 5e7 + 1e5 * m + 12 * (X.nnz if is_sparse(X) else n * m)
            if not stored and self.budget < self.round_cost * n / 100:
                self.budget = 0  # no fit of this size ends in so few rounds

    @property
    def is_due(self) -> bool:
        return self.steps.slow_work + self.rounds * self.round_cost >= self.budget

    def rule_out(self) -> None:
        self.budget = math.inf

    def attempt(self, room: int, parallel_map: Map) -> Array | None:
        """Return a nearly optimal α, or None if the rank is too high to be worth it as yet."""
        features = self.X
        if not isinstance(self.kernel, Linear):
            n, work = self.X.shape[0], self.steps.slow_work
            limit = min(n, MAX_RANK, room // (8 * n))
            rank = min(limit, int(math.sqrt(2 * work / (NEWTON_STEPS * n))))
            # An error in K is multiplied by up to C, and should still be small beside p.
            error = 0.01 * (median_row(np.abs(self.problem.p)) or 1) / self.problem.C.max()
            features = incomplete_cholesky(gram_of(self.kernel, self.X, self.X), rank, error)
            if features is None:
                self.budget = 4 * work if rank < limit else math.inf
                return None
        self.rule_out()
        return interior_point(features, self.problem, parallel_map, self.steps)


def incomplete_cholesky(gram: Gram, most: int, error: float) -> Array | None:
    """Return a Φ with at most so many columns, and ΦΦᵀ within `error` of K, if there is one."""
    residual = gram.diagonal().astype(float)  # the diagonal of K − ΦΦᵀ, which bounds its entries
    first, rounding = residual.mean(), 1e-14 * residual.max()
    error, columns, rank = max(error, rounding), np.empty((most, len(residual))), 0
    while rank < most and residual.max() > rounding:  # finer than was asked, if there is room
        pivot = residual.argmax(axis=0, keepdims=True)
        column = gram.block(pivot, slice(None))[0] - columns[:rank, pivot[0]] @ columns[:rank]
        columns[rank] = column / math.sqrt(residual[pivot[0]])
        residual -= columns[rank] ** 2
        rank += 1
        # The residual falls ever more slowly, so once it is behind this schedule it stays behind.
        if rank > most / 4 and residual.mean() > first * (error / first) ** (rank / most):
            return None
    return np.ascontiguousarray(columns[:rank].T) if residual.max() <= error else None
