"""What the three estimators share: each fits, and then evaluates, f(x) = Σᵢ βᵢ K(xᵢ, x) + b."""

import warnings
from collections.abc import Iterable, Iterator
from typing import Any

import numpy as np
from scipy.sparse import issparse
from sklearn.base import BaseEstimator
from sklearn.exceptions import ConvergenceWarning
from sklearn.utils.validation import check_is_fitted, column_or_1d, validate_data

from ..maths.arrays import Array
from ..maths.kernels import Linear
from ..maths.problems import Problem
from ..scale.fitting import SMALL, Outcome, fit_each
from ..scale.kernels import Precomputed
from ..scale.scoring import scores
from ..scale.solver import Settings
from .inputs import as_csr, as_table, is_table, takes_floats, whole_matrix
from .kernels import gamma_of, kernel_of
from .parameters import check_parameters

AT_ONCE = 2**22  # numbers in any temporary array, when predicting
FEW_PAIRS = 10  # with more pairs of classes than this, even a small fit stops at tol


class BaseSVM(BaseEstimator):  # type: ignore[misc]
    """A subclass's `fit` calls `_begin`, poses its problems to `_solve`, and ends with `_keep`."""

    dual_coef_: Any  # sparse if X was
    n_iter_: Any  # for a classifier, an array with one count for each pair

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.input_tags.pairwise = self.kernel == "precomputed"
        tags.input_tags.sparse = self.kernel != "precomputed"
        return tags

    def __sklearn_is_fitted__(self) -> bool:
        return hasattr(self, "intercept_")

    @property
    def coef_(self) -> Any:
        """The w of the linear kernel, with a row for each intercept. It is read-only."""
        if self.kernel != "linear":
            raise AttributeError("coef_ is only available when using a linear kernel")
        check_is_fitted(self)
        coef: Any = as_csr(self._w.T) if self._sparse else self._w.T
        (coef.data if self._sparse else coef).flags.writeable = False
        return coef

    def _begin(self, X: Any) -> Any:
        """Check the parameters and X. Return the table, or the kernel matrix, to train on."""
        for name in ("intercept_", "n_features_in_", "feature_names_in_"):
            self.__dict__.pop(name, None)  # a fit that fails must not leave half of two models
        check_parameters(self)
        self._objects = None if takes_floats(self.kernel) or is_table(X) else X
        if self._objects is None:
            X = as_table(self, X, reset=True)
            self.shape_fit_ = X.shape
        else:
            self.shape_fit_ = X.shape if hasattr(X, "shape") else (len(X),)
            X = whole_matrix(self.kernel, X, X)
        if self.kernel == "precomputed" and X.shape[0] != X.shape[1]:
            raise ValueError(
                "Precomputed matrix must be a square matrix. "
                f"Input is a {X.shape[0]}x{X.shape[1]} matrix."
            )
        self._sparse = issparse(X) and not callable(self.kernel)
        return X

    def _targets(self, y: Any, n: int) -> Array:
        """Return y with shape (n,)."""
        if y is None:
            validate_data(self, y=None, reset=False)  # refuses, in scikit-learn's words
        if not (type(y) is np.ndarray and y.ndim == 1 and y.dtype.kind in "biuf"):
            y = column_or_1d(y, warn=True)
        if len(y) != n:
            raise ValueError(f"X and y have inconsistent numbers of samples: {n} and {len(y)}.")
        return y

    def _solve(
        self, X: Any, weights: Array, jobs: Iterable[tuple[Array, Problem]], count: int = 1
    ) -> list[Outcome]:
        """Choose the kernel, and solve each of the `count` problems on its rows of X."""
        uses_gamma = self.kernel in ("poly", "rbf", "sigmoid")
        self._gamma = gamma_of(self.gamma, X, weights) if uses_gamma else 0.0
        kernel = self.kernel if self._objects is None else "precomputed"
        self._kernel = kernel_of(kernel, self._gamma, self.degree, self.coef0)
        settings = Settings(
            tol=float(self.tol),
            exact=int(np.count_nonzero(weights)) <= SMALL and count <= FEW_PAIRS,
            max_steps=None if self.max_iter == -1 else int(self.max_iter),
            cache_bytes=int(self.cache_size * 2**20),
            report=show_progress if self.verbose else None,
        )
        outcomes = fit_each(self._kernel, X, jobs, settings)
        steps, gap = sum(o.steps for o in outcomes), max(o.fit.certificate.gap for o in outcomes)
        if self.verbose:
            print(f"[svmlib] ended after {steps:,} steps, at a duality gap of {gap:.1e}")
        self.fit_status_ = int(not all(o.converged for o in outcomes))
        if self.fit_status_:
            spent = any(0 <= self.max_iter <= o.steps for o in outcomes)
            why = f"max_iter={self.max_iter}" if spent else "it was making no progress"
            warnings.warn(
                f"Solver terminated early ({why}).  Consider pre-processing your data with "
                f"StandardScaler or MinMaxScaler. The duality gap is {gap:.1e}.",
                ConvergenceWarning,
                stacklevel=3,
            )
        return outcomes

    def _keep(self, X: Any, support: Array, beta: Array, outcomes: list[Outcome]) -> None:
        """Store the model. β has a column for each of the rows in `support`."""
        self.support_ = support.astype(np.int32)
        self._points = None if isinstance(self._kernel, Precomputed) else X[support]
        if self._points is None or callable(self.kernel):
            self.support_vectors_ = np.empty((0, 0))
        else:
            points = self._points.astype(float, copy=False)
            self.support_vectors_ = self._points = as_csr(points) if self._sparse else points
        self.dual_coef_ = as_csr(beta) if self._sparse else beta
        if isinstance(self._kernel, Linear):
            self._w = np.stack([o.fit.w for o in outcomes], axis=1)
        certificates = [o.fit.certificate for o in outcomes]
        self.certificate_ = certificates if len(outcomes) > 1 else certificates[0]
        self.intercept_ = np.array([o.fit.b for o in outcomes])

    def _keep_one(self, X: Any, outcome: Outcome) -> None:
        """Store a model that has no classes."""
        used = np.flatnonzero(outcome.fit.beta)
        self.n_support_, self.n_iter_ = np.array([len(used)], np.int32), int(outcome.steps)
        self._keep(X, outcome.rows[used], outcome.fit.beta[None, used], [outcome])

    def _scores(self, X: Any) -> Iterator[Array]:
        """Yield f for a block of rows at a time, with a column for each intercept."""
        check_is_fitted(self)
        if self._objects is not None:
            X = whole_matrix(self.kernel, X, self._objects)
        else:
            X = as_table(self, X, reset=False)
        if issparse(X) and not self._sparse and not callable(self.kernel):
            name = type(self).__name__
            raise ValueError(f"cannot use sparse input in {name!r} trained on dense data")
        beta = self.dual_coef_.toarray() if self._sparse else self.dual_coef_
        # `scores` cuts X up for itself, but a product may copy all the rows that it is given.
        copied = isinstance(self._kernel, Linear | Precomputed) and not issparse(X)
        size = 1 + AT_ONCE // max(len(self.intercept_), X.shape[1] if copied else 1)
        for first in range(0, X.shape[0], size):
            block = X if size >= X.shape[0] else X[first : first + size]
            linear = isinstance(self._kernel, Linear)
            yield (block @ self._w if linear else self._sums(block, beta)) + self.intercept_

    def _score(self, X: Any) -> Array:
        """Return f, shape (n,), for a model with one intercept."""
        return np.concatenate([f[:, 0] for f in self._scores(X)])

    def _sums(self, X: Any, beta: Array) -> Array:
        """Return f without b, from β as `dual_coef_` holds it."""
        return self._sum_over(slice(None), X, beta.T)

    def _sum_over(self, some: slice, X: Any, beta: Array) -> Array:
        """Return Σᵢ βᵢ K(xᵢ, x) over some of the support vectors, for each column of β."""
        if self._points is None:
            return X[:, self.support_[some]] @ beta
        points = self._points if some == slice(None) else self._points[some]
        return scores(self._kernel, X, points, beta)


def show_progress(steps: int, violation: float, gap: float) -> None:
    print(f"[svmlib] {steps:,} steps: violation {violation:.1e}, duality gap {gap:.1e}", flush=True)
