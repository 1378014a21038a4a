"""A dual whose kernel matrix is not stored. Its entries and its products are computed as needed."""

from typing import Any

import numpy as np

from ..maths.arrays import Array
from ..maths.dual import Dual
from ..maths.kernels import LARGEST, Linear, overflow
from ..maths.problems import Problem
from .cache import RowCache
from .gram import Gram, StoredGram, gram_of
from .points import Points
from .scoring import row_sum
from .threads import Map


class ImplicitMatrix:
    """Stands in for K in `solve`, with a row and a column for each multiplier."""

    def __init__(self, gram: Gram, point: Array) -> None:
        self.gram, self.point = gram, point

    def diagonal(self) -> Array:
        with np.errstate(all="ignore"):
            return self.gram.diagonal()[self.point]

    def __getitem__(self, key: Any) -> Array:
        """Return a row K[i], an entry K[i, j], or a block K[rows[:, None], columns]."""
        if not isinstance(key, tuple):
            return self.gram.block(self.point[[key]], slice(None))[0, self.point]
        block = self.gram.block(*(np.ravel(self.point[rows]) for rows in key))
        return block if np.ndim(key[0]) else block[0, 0]


class ImplicitDual(Dual):
    """A dual that takes its kernel values from a Gram. It is called rough if they are float32."""

    def __init__(
        self,
        problem: Problem,
        X: Points,
        kernel: Any,
        gram: Gram,
        cache_bytes: int,
        parallel_map: Map,
    ) -> None:
        self.problem, self.X, self.kernel = problem, X, kernel
        self.cache_bytes, self.parallel_map = cache_bytes, parallel_map
        self.use(gram)

    def use(self, gram: Gram) -> None:
        """Take the kernel's values from this matrix from now on."""
        K: Any = ImplicitMatrix(gram, self.problem.point)
        self.gram = gram
        self._store(K, self.problem.y, self.problem.C, self.problem.p)
        if not np.abs(self.diagonal).max() < LARGEST:
            raise overflow(self.kernel)
        room = 0 if isinstance(self.kernel, Linear) else self.cache_bytes
        self.cache = RowCache(gram, room, self.parallel_map)

    @property
    def is_rough(self) -> bool:
        return self.gram.dtype is np.float32

    def scores(self, alpha: Array, free: Array | None = None) -> Array:
        """Return g. The `free` multipliers are likely to move again, so their rows are cached."""
        beta, X = self.problem.coefficients(alpha), self.X
        rows = (beta != 0).nonzero()[0]
        if isinstance(self.kernel, Linear):  # go through w, which needs no row of K
            g = X @ (beta[rows] @ X[rows] if 4 * len(rows) < len(beta) else beta @ X)
        elif isinstance(self.gram, StoredGram):
            g = self.gram.K @ beta
        else:
            wanted = np.zeros(len(beta), bool)
            wanted[self.problem.point[self.free(alpha) if free is None else free]] = True
            g = self.cache.row_sum(rows, beta[rows], wanted[rows])
        if not np.isfinite(g).all():
            raise overflow(self.kernel)
        return g[self.problem.point]

    def precise_errors(self, alpha: Array, chosen: Array) -> Array:
        """Return some of the errors, computed in float64."""
        if not self.is_rough:
            return self.errors(alpha)[chosen]
        beta = self.problem.coefficients(alpha)
        support = (beta != 0).nonzero()[0]
        gram = gram_of(self.kernel, self.X, self.X[self.problem.point[chosen]])
        return row_sum(gram, support, beta[support], self.parallel_map) - (self.y * self.p)[chosen]

    def stored_part(self, chosen: Array) -> "StoredDual":
        """Return the dual's rows and columns for these multipliers, with their K stored."""
        K = self.cache.square(self.problem.point[chosen])
        return StoredDual(K, self.y[chosen], self.C[chosen], self.p[chosen])


class StoredDual(Dual):
    """A Dual that takes its arrays as they are, with no check and no copy. K may be float32."""

    def __init__(self, K: Array, y: Array, C: Array, p: Array) -> None:
        self._store(K, y, C, p)
