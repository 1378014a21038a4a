"""A kernel matrix that is never held whole: its blocks are computed when they are asked for."""

import itertools
import math
from abc import ABC, abstractmethod
from typing import Any

import numpy as np

from ..maths.arrays import EPSILON, Array
from ..maths.elementwise import ALL
from ..maths.kernels import LARGEST, Gaussian, Linear, blocks, overflow, require_shape
from .kernels import OfProducts, is_always_valid
from .points import DENSE_SHARE, Points, centre_of, dense, is_sparse, shifted, squared_norms
from .threads import Map

Selection = Array | slice


def even_blocks(n: int, size: int) -> list[slice]:
    """Cut n rows into equal runs, none longer than this size."""
    return blocks(n, math.ceil(n / math.ceil(n / size)))


class Gram(ABC):
    """K(zᵢ, xⱼ), with a row for each point of Z and a column for each point of X."""

    dtype: type = np.float64
    rounding = EPSILON  # the rounding error of an entry, as a share of ‖φ(z)‖ ‖φ(x)‖
    cost = 1000  # of an entry, in multiplications
    whole_rows = False  # if so, the only slice of the columns that it takes is all of them
    shape: tuple[int, int]

    @abstractmethod
    def block(self, rows: Selection, columns: Selection) -> Array:
        """Return these rows and columns of the matrix."""

    def diagonal(self) -> Array:
        """Return each K(xᵢ, xᵢ). Z must be X."""
        return np.concatenate([self.block(b, b).diagonal() for b in blocks(self.shape[0], 100)])

    def square(self, points: Array, parallel_map: Map = map) -> Array:
        """Return the block of these points with themselves. Z must be X."""
        runs = even_blocks(len(points), 600 if self.whole_rows else 300)
        K: Array = np.empty((len(points), len(points)), self.dtype)

        def fill(tile: tuple[slice, slice]) -> None:
            rows, columns = tile
            with np.errstate(all="ignore"):
                K[rows, columns] = block = self.block(points[rows], points[columns])
            if rows != columns:  # K is symmetric, so half of the tiles are copies
                K[columns, rows] = block.T

        list(parallel_map(fill, list(itertools.combinations_with_replacement(runs, 2))))
        return K


class CallableGram(Gram):
    """The matrix of any kernel at all."""

    def __init__(self, kernel: Any, Z: Points, X: Points) -> None:
        self.kernel, self.Z, self.X, self.shape = kernel, Z, X, (Z.shape[0], X.shape[0])

    def block(self, rows: Selection, columns: Selection) -> Array:
        Z, X = self.Z[rows], self.X[columns]
        K = dense(self.kernel(X, Z)).astype(float, copy=False)
        require_shape(K, (X.shape[0], Z.shape[0]))
        return K.T


class StoredGram(Gram):
    """The whole matrix of X with itself, for points that are few enough."""

    cost = 0

    def __init__(self, kernel: Any, X: Points) -> None:
        with np.errstate(all="ignore"):
            self.K = np.ascontiguousarray(gram_of(kernel, X, X).block(ALL, ALL))
        # The largest value of a valid kernel is on the diagonal.
        if not np.abs(self.K.diagonal() if is_always_valid(kernel) else self.K).max() < LARGEST:
            raise overflow(kernel)
        self.shape = len(self.K), len(self.K)

    def block(self, rows: Selection, columns: Selection) -> Array:
        band = self.K[rows]
        return band[:, columns] if isinstance(columns, slice) else band.take(columns, axis=1)

    def diagonal(self) -> Array:
        return self.K.diagonal()

    def square(self, points: Array, parallel_map: Map = map) -> Array:
        return self.block(points, points)


class ProductGram(Gram):
    """The matrix of a kernel that is some function of the points' inner products."""

    def __init__(self, kernel: Any, Z: Points, X: Points, dtype: type) -> None:
        self.kernel, self.dtype, self.shape = kernel, dtype, (Z.shape[0], X.shape[0])
        self.X = X.astype(dtype, copy=False)
        self.Z = self.X if Z is X else Z.astype(dtype, copy=False)
        self.rounding = float(np.finfo(dtype).eps) * max(1, getattr(kernel, "degree", 1))
        self.whole_rows = is_sparse(X)
        self.cost = 1000 if self.whole_rows else X.shape[1]
        if self.whole_rows:
            # A few columns, such as common words, cause most of the work. Make those dense.
            counts = sum(np.bincount(side.indices, minlength=X.shape[1]) for side in (Z, X))
            common = np.greater(counts, 2 * DENSE_SHARE * sum(self.shape))
            self.common = dense(self.Z[:, common]), dense(self.X[:, common])
            self.rare = self.Z[:, ~common], self.X[:, ~common]
            self.transposed = self.rare[1].T.tocsr()

    def products(self, rows: Selection, columns: Selection) -> Array:
        if not self.whole_rows:
            return self.Z[rows] @ self.X[columns].T
        right = self.transposed if isinstance(columns, slice) else self.rare[1][columns].T
        P = dense(self.rare[0][rows] @ right)
        P += self.common[0][rows] @ self.common[1][columns].T
        return P

    def of_products(self, P: Array) -> Array:
        return P if isinstance(self.kernel, Linear) else self.kernel.of_products(P)

    def block(self, rows: Selection, columns: Selection) -> Array:
        return self.of_products(self.products(rows, columns))

    def diagonal(self) -> Array:
        return self.of_products(squared_norms(self.X))


class GaussianGram(ProductGram):
    """The Gaussian, as exp(z·x − ½‖z‖² − ½‖x‖²) once the points are measured in units of σ.

    For two points that are near each other and far from the centre, those three terms are large
    and cancel. Where that would cost more than `accuracy`, the points are subtracted instead.
    """

    def __init__(
        self, kernel: Gaussian, Z: Points, X: Points, dtype: type, accuracy: float
    ) -> None:
        centre = centre_of(Z)
        U, self.u = in_sigmas(Z, centre, kernel.sigma, dtype)
        V, self.v = (U, self.u) if Z is X else in_sigmas(X, centre, kernel.sigma, dtype)
        super().__init__(kernel, U, V, dtype)
        self.originals = Z, X
        self.largest_term = -float(self.u.min() + self.v.min())
        self.safe_term = accuracy / self.rounding
        self.rounding *= 1 + min(self.largest_term, self.safe_term)

    def block(self, rows: Selection, columns: Selection) -> Array:
        if self.whole_rows:
            P = self.products(rows, columns)
            P += self.u[rows, None]
            P += self.v[columns]
        else:  # with the two spare columns swapped on one side, the product has all three terms
            Z = self.Z[rows].copy()
            Z[:, -2], Z[:, -1] = 1, self.u[rows]
            P = Z @ self.X[columns].T
        if not self.largest_term <= self.safe_term:
            self.subtract_neighbours(P, rows, columns)
        least = -60 if self.dtype is np.float32 else -600  # tinier numbers are slow to work with
        if 2 * self.largest_term > -least:
            np.clip(P, least, 0, out=P)
        return np.exp(P, out=P)

    def subtract_neighbours(self, P: Array, rows: Selection, columns: Selection) -> None:
        """Compute again each exponent that has large terms, and may yet be near enough to 0."""
        terms = -self.u[rows, None] - self.v[columns]
        i, j = np.nonzero((terms > self.safe_term) & ~(P < -40 - 1e-12 * terms))
        Z, X = self.originals[0][rows], self.originals[1][columns]
        for few in blocks(len(i), 4096):
            differences = (Z[i[few]].astype(float) - X[j[few]]) / self.kernel.sigma
            P[i[few], j[few]] = squared_norms(differences) / -2

    def diagonal(self) -> Array:
        return np.ones(self.shape[0])


def in_sigmas(X: Points, centre: Array, sigma: float, dtype: type) -> tuple[Points, Array]:
    """Return x/σ and −½‖x/σ‖² for each point. A dense x/σ also ends with that number and a 1."""
    if is_sparse(X):
        U = shifted(X, centre).astype(dtype) * dtype(1 / sigma)
        return U, squared_norms(U) / -2
    U = np.ones((len(X), X.shape[1] + 2), dtype)
    np.subtract(X, centre, out=U[:, :-2], casting="same_kind")
    U[:, :-2] *= 1 / sigma
    U[:, -2] = halves = squared_norms(U[:, :-2]) / -2
    return U, halves


def gram_of(kernel: Any, Z: Points, X: Points) -> Gram:
    """Return the quickest form of this kernel's matrix in float64."""
    with np.errstate(all="ignore"):
        if isinstance(kernel, Gaussian):  # only a few points can afford the last digits
            return GaussianGram(kernel, Z, X, np.float64, 1e-10 if X.shape[0] > 1000 else 2e-13)
        if isinstance(kernel, Linear | OfProducts):
            return ProductGram(kernel, Z, X, np.float64)
    return CallableGram(kernel, Z, X)


def rough_gram_of(kernel: Any, X: Points) -> Gram:
    """Return the matrix of X with itself in float32, which is twice as quick, if that is safe."""
    with np.errstate(all="ignore"):
        if isinstance(kernel, Gaussian) and 1e-15 < kernel.sigma < 1e15:
            gaussian = GaussianGram(kernel, X, X, np.float32, np.inf)
            if gaussian.rounding < 1e-4:
                return gaussian
        if isinstance(kernel, OfProducts):
            product = np.array([max(X.max(), -X.min())], float) ** 2 * X.shape[1]
            sizes = np.abs([product, kernel.of_products(product.copy())])
            if ((sizes > 1e-20) & (sizes < 1e20)).all():
                return ProductGram(kernel, X, X, np.float32)
    return gram_of(kernel, X, X)
