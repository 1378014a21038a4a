"""The one-class SVM, which learns where the data lie and flags what lies elsewhere."""

from typing import Any, Self

import numpy as np
from sklearn.base import OutlierMixin

from ..maths.arrays import Array
from ..maths.kernels import Kernel
from ..maths.problems import novelty
from .base import BaseSVM
from .weights import row_weights

ALLOWANCE = 1e-9  # for rounding errors, as a share of b


class OneClassSVM(OutlierMixin, BaseSVM):  # type: ignore[misc]
    """An outlier detector, with the parameters and attributes of `sklearn.svm.OneClassSVM`.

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
        nu: float = 0.5,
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
        self.nu = nu
        self.shrinking = shrinking
        self.cache_size = cache_size
        self.verbose = verbose
        self.max_iter = max_iter

    def fit(self, X: Any, y: Any = None, sample_weight: Any = None) -> Self:
        """Fit to points X, shape (n, m). y is ignored."""
        X = self._begin(X)
        weights = row_weights(sample_weight, X.shape[0])
        rows = np.flatnonzero(weights)
        (outcome,) = self._solve(X, weights, [(rows, novelty(weights[rows], float(self.nu)))])
        self._keep_one(X, outcome)
        # Free support vectors lie exactly on the boundary, where rounding would choose their side.
        self.intercept_ += ALLOWANCE * abs(outcome.fit.b)
        self.offset_ = -self.intercept_
        return self

    def decision_function(self, X: Any) -> Array:
        """Return f, shape (n,), which is negative for an outlier."""
        return self._score(X)

    def score_samples(self, X: Any) -> Array:
        """Return f without its intercept."""
        return self.decision_function(X) + self.offset_

    def predict(self, X: Any) -> Array:
        """Return −1 for an outlier, and +1 otherwise."""
        return np.where(self.decision_function(X) >= 0, 1, -1)
