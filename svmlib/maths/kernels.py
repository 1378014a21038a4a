"""Kernels: inner products in a feature space, K(x, z) = φ(x)·φ(z) (chapter 6).

A kernel is any function that takes points X, shape (n, m), and Z, shape (k, m), and returns
the matrix of K(xᵢ, zⱼ), shape (n, k).
"""

import itertools
import math
from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from .arrays import EPSILON, Array

Kernel = Callable[[Array, Array], Array]

BLOCK = 300  # points taken at a time, so that the temporary arrays fit in the processor's cache
LARGEST = 1e150  # of a kernel's values, since the solver multiplies two of them


@dataclass(frozen=True)
class Linear:
    """K(x, z) = x·z."""

    def __call__(self, X: Array, Z: Array) -> Array:
        return X @ Z.T


@dataclass(frozen=True)
class Polynomial:
    """K(x, z) = (x·z + R)ᵈ, where d is `degree` and R is `offset`."""

    degree: int = 3
    offset: float = 1.0

    def __post_init__(self) -> None:
        if not (self.degree >= 1 and float(self.degree).is_integer()):
            raise ValueError(f"The degree must be a whole number ≥ 1, not {self.degree}.")
        if not 0 <= self.offset < math.inf:
            raise ValueError(f"The offset R must be finite and ≥ 0, not {self.offset}.")

    def __call__(self, X: Array, Z: Array) -> Array:
        return (X @ Z.T + float(self.offset)) ** self.degree


@dataclass(frozen=True)
class Gaussian:
    """K(x, z) = exp(−‖x − z‖² / 2σ²). Other libraries take γ = 1/(2σ²) in place of σ."""

    sigma: float = 1.0

    def __post_init__(self) -> None:
        if not 0 < self.sigma < math.inf:
            raise ValueError(f"sigma (σ) must be finite and positive, not {self.sigma}.")

    def __call__(self, X: Array, Z: Array) -> Array:
        return np.exp(squared_distances(X, Z) / (-2 * self.sigma**2))


@dataclass(frozen=True)
class Sigmoid:
    """K(x, z) = tanh(slope·x·z + offset). In general no φ has these inner products."""

    slope: float = 1.0
    offset: float = 0.0

    def __post_init__(self) -> None:
        if not math.isfinite(self.slope + self.offset):
            raise ValueError(f"The slope and the offset must be finite: {self}.")

    def __call__(self, X: Array, Z: Array) -> Array:
        return np.tanh(self.slope * (X @ Z.T) + self.offset)


def squared_distances(X: Array, Z: Array) -> Array:
    """Return ‖xᵢ − zⱼ‖² = ‖xᵢ‖² + ‖zⱼ‖² − 2 xᵢ·zⱼ, shape (n, k)."""
    # Far from the origin the three terms are huge and cancel, so move the origin into the data.
    centre = Z.mean(axis=0)
    U, V = X - centre, Z - centre
    lengths = (U**2).sum(axis=1)[:, None] + (V**2).sum(axis=1)
    D = lengths - (2 * U) @ V.T
    # Close neighbours still cancel; subtract those few directly.
    i, j = np.divmod(np.flatnonzero(D < 1e-4 * lengths), len(Z))
    for few in blocks(len(i)):
        D[i[few], j[few]] = ((X[i[few]] - Z[j[few]]) ** 2).sum(axis=1)
    return D


def blocks(n: int, size: int = BLOCK) -> list[slice]:
    """Cut n rows into runs of this size."""
    return [slice(first, min(n, first + size)) for first in range(0, n, size)]


def kernel_matrix(kernel: Kernel, X: Array, Z: Array) -> Array:
    """Return the matrix of K(xᵢ, zⱼ), having checked that it has the right shape and is finite."""
    K = np.empty((len(X), len(Z)))
    for rows, columns in itertools.product(blocks(len(X)), blocks(len(Z))):
        with np.errstate(all="ignore"):
            block = np.asarray(kernel(X[rows], Z[columns]))
        require_shape(block, K[rows, columns].shape)
        if not -LARGEST < float(block.min()) <= float(block.max()) < LARGEST:
            raise overflow(kernel)
        K[rows, columns] = block
    return K


def require_shape(K: Array, shape: tuple[int, ...]) -> None:
    if K.shape != shape:
        raise ValueError(
            "A kernel (X, Z) must return a matrix with one row per point of X and one column "
            f"per point of Z: expected shape {shape}, got {K.shape}."
        )


def overflow(kernel: object) -> ValueError:
    return ValueError(
        f"{kernel} overflows or gives NaN on these points. Try scaling the features to about unit "
        "size, or a lower degree if the kernel has one."
    )


def is_valid(kernel: Kernel, K: Array, epsilon: float = EPSILON) -> bool:
    """Say whether the kernel acts as an inner product on the points that gave the matrix K."""
    if isinstance(kernel, Linear | Polynomial | Gaussian):
        return True  # chapter 6 builds their feature maps
    rounding = len(K) * epsilon * np.abs(K).max() * 10 + np.finfo(float).tiny
    if np.abs(K - K.T).max() > 1e-6 * np.abs(K).max():
        raise ValueError("A kernel must be symmetric, K(x, z) = K(z, x), and this one is not.")
    # Since Σαᵢyᵢ is fixed, the dual's curvature depends only on the differences
    # φ(xᵢ) − φ(x₀), with these products.
    G = K - K[0] - K[:, :1] + K[0, 0]
    G[np.diag_indices_from(G)] += rounding
    try:
        np.linalg.cholesky(G)  # exists only if no eigenvalue is negative
    except np.linalg.LinAlgError:
        return False
    return True
