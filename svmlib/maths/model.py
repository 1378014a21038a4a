"""A fitted model, f(x) = Σᵢ βᵢ K(xᵢ, x) + b, and the classifier made from it (chapters 3 and 6)."""

import math
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from .arrays import Array, as_points
from .certificate import Certificate
from .kernels import Kernel, Linear, blocks, kernel_matrix


@dataclass(frozen=True, eq=False, repr=False, kw_only=True)
class Fit:
    """The solution of any problem in problems.py. It is what `fit_problem` returns."""

    X: Array
    """The training points, shape (n, m)."""
    y: Array
    """The sign, −1 or +1, of each multiplier. In a classifier these are the points' labels."""
    kernel: Kernel
    """The kernel."""
    alpha: Array
    """The multipliers, all ≥ 0. There is one for each row, or two in regression."""
    b: float
    """The bias."""
    certificate: Certificate
    """The proof of how near this fit is to the optimum."""
    linear_w: Array | None = None  # w, if the kernel is linear

    @cached_property
    def beta(self) -> Array:
        """The coefficients in f, shape (n,). In a classifier, βᵢ = αᵢyᵢ."""
        return (self.alpha * self.y).reshape(-1, self.X.shape[0]).sum(axis=0)

    @property
    def support(self) -> Array:
        """The rows of the support vectors, which are those with βᵢ ≠ 0."""
        return np.flatnonzero(self.beta)

    @property
    def w(self) -> Array:
        """w = Σᵢ αᵢyᵢxᵢ, shape (m,). Only the linear kernel has its w in the space of the data."""
        if self.linear_w is None:
            raise AttributeError(f"With {self.kernel}, w lies in feature space: use decision(X).")
        return self.linear_w.copy()

    def decision(self, X: ArrayLike) -> Array:
        """Return the score f(x) for each row of X."""
        X = as_points(X)
        if X.shape[1] != self.X.shape[1]:
            raise ValueError(
                f"The model was trained on {self.X.shape[1]} features, but X has {X.shape[1]} "
                "per row. Give one row for each point, such as [[1.0, 2.0]]."
            )
        if self.linear_w is not None:
            return X @ self.linear_w + self.b
        Z, beta = self.X[self.support], self.beta[self.support]
        f = np.full(len(X), self.b)
        for rows in blocks(len(X)):
            f[rows] += kernel_matrix(self.kernel, X[rows], Z) @ beta
        return f

    def __repr__(self) -> str:
        return (
            f"<Fit: {self.kernel}, {len(self.support)} support vectors of {len(self.X)} points, "
            f"gap {self.certificate.gap:.0e}>"
        )


@dataclass(frozen=True, eq=False, repr=False, kw_only=True)
class Model(Fit):
    """A fit that separates two classes. It is what `train` returns."""

    classes: Array
    """The two labels as they were given, first the one that became −1."""
    C: float
    """The price of slack."""
    w_norm: float
    """‖w‖, in feature space. It is NaN for an invalid kernel, which has no feature space."""

    @property
    def margin_width(self) -> float:
        """2/‖w‖, the distance between the margin lines f = ±1, in feature space."""
        return 2 / self.w_norm if self.w_norm else math.inf

    def predict(self, X: ArrayLike) -> Array:
        """Return the label of each row of X: the later class where f(x) > 0, else the earlier."""
        return self.classes[(self.decision(X) > 0).astype(int)]

    def __repr__(self) -> str:
        return (
            f"<Model: {self.kernel}, C = {self.C:g}, {len(self.support)} support vectors of "
            f"{len(self.y)} points, gap {self.certificate.gap:.0e}>"
        )

    def __setstate__(self, stored: dict[str, Any]) -> None:
        """Load a pickle. One from version 0.3 or earlier does not hold w, so compute it."""
        vars(self).update(stored)
        if isinstance(self.kernel, Linear) and self.linear_w is None:
            rows, origin = self.support, self.X[self.alpha.argmax()]
            vars(self)["linear_w"] = self.beta[rows] @ (self.X[rows] - origin)
