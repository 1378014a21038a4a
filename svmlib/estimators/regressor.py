"""Regression."""

from typing import Any, Self

import numpy as np
from sklearn.base import RegressorMixin

from ..maths.arrays import Array, as_numbers
from ..maths.kernels import Kernel
from ..maths.problems import regression
from .base import BaseSVM
from .weights import row_weights


class SVR(RegressorMixin, BaseSVM):  # type: ignore[misc]
    """Support vector regression, with the parameters and attributes of `sklearn.svm.SVR`.

    It also has `certificate_`: the primal and dual objectives, between which the optimum lies.
    `shrinking` changes nothing. docs/estimators.md lists the other differences.
    """

    def __init__(
        self,
        *,
        kernel: str | Kernel = "rbf",
        degree: int = 3,
        gamma: float | str = "scale",
        coef0: float = 0.0,
        tol: float = 1e-3,
        C: float = 1.0,
        epsilon: float = 0.1,
        shrinking: bool = True,
        cache_size: float = 200,
        verbose: int = False,
        max_iter: int = -1,
    ) -> None:
        self.kernel = kernel
        self.degree = degree
        self.gamma = gamma
        self.coef0 = coef0
        self.tol = tol
        self.C = C
        self.epsilon = epsilon
        self.shrinking = shrinking
        self.cache_size = cache_size
        self.verbose = verbose
        self.max_iter = max_iter

    def fit(self, X: Any, y: Any, sample_weight: Any = None) -> Self:
        """Fit to points X, shape (n, m), and targets y. A row's weight is a factor on its C."""
        X = self._begin(X)
        targets = as_numbers(self._targets(y, X.shape[0]), "y")
        weights = row_weights(sample_weight, X.shape[0])
        rows = np.flatnonzero(weights)
        problem = regression(targets[rows], float(self.C) * weights[rows], float(self.epsilon))
        (outcome,) = self._solve(X, weights, [(rows, problem)])
        self._keep_one(X, outcome)
        return self

    def predict(self, X: Any) -> Array:
        """Return f, shape (n,)."""
        return self._score(X)
