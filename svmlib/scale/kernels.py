"""The kernels that only the estimators need, with scikit-learn's parameters."""

from abc import ABC, abstractmethod
from dataclasses import dataclass

import numpy as np

from ..maths.arrays import Array
from ..maths.kernels import Gaussian, Linear


class OfProducts(ABC):
    """A kernel that is a function of x·z, so that a sparse product can feed it too."""

    @abstractmethod
    def of_products(self, P: Array) -> Array:
        """Return the kernel's values. It may overwrite P."""

    def __call__(self, X: Array, Z: Array) -> Array:
        return self.of_products(X @ Z.T)


@dataclass(frozen=True)
class Power(OfProducts):
    """K(x, z) = (γ x·z + coef0)ᵈ. Unlike `Polynomial`, it allows an invalid coef0 < 0."""

    gamma: float
    degree: int
    coef0: float

    def of_products(self, P: Array) -> Array:
        P *= float(self.gamma)
        P += float(self.coef0)
        K = P if self.degree else np.ones_like(P)
        for bit in f"{self.degree:b}"[1:]:  # by squaring, which is many times quicker than **
            K = K * K
            if bit == "1":
                K *= P
        return K

    def __str__(self) -> str:
        return f"the polynomial kernel of degree {self.degree}"


@dataclass(frozen=True)
class Tanh(OfProducts):
    """K(x, z) = tanh(γ x·z + coef0)."""

    gamma: float
    coef0: float

    def of_products(self, P: Array) -> Array:
        P *= float(self.gamma)
        P += float(self.coef0)
        return np.tanh(P, out=P)

    def __str__(self) -> str:
        return "the sigmoid kernel"


@dataclass(frozen=True)
class Precomputed:
    """Says that X is the kernel matrix itself."""


@dataclass(frozen=True, eq=False, repr=False)
class Lookup:
    """Reads a precomputed matrix. Each point has one feature, which is its row's number."""

    K: Array

    def __call__(self, X: Array, Z: Array) -> Array:
        return self.K[Z, X.T].T  # K is symmetric, and this order reads along its rows

    def __repr__(self) -> str:
        return "the precomputed kernel"


def is_built_in(kernel: object) -> bool:
    """Say whether gram.py computes this kernel's values itself."""
    return isinstance(kernel, Linear | Gaussian | OfProducts)


def is_always_valid(kernel: object) -> bool:
    """Say whether the kernel is positive semi-definite on any points."""
    return isinstance(kernel, Linear | Gaussian) or (
        isinstance(kernel, Power) and kernel.coef0 >= 0
    )
