"""Seeded toy sets in the plane.

Each returns X, shape (n, 2), and y = ±1, shape (n,), except that `clouds` returns only X.
Every point lies within the disc ‖x‖ ≤ 2, where even a polynomial kernel of degree 8 leaves
float64 enough digits for an exact fit.
"""

import numpy as np

from ..maths.arrays import Array

RADIUS = 2.0


def into_disc(X: Array) -> Array:
    """Pull any point beyond the disc back to its rim."""
    lengths = np.linalg.norm(X, axis=1, keepdims=True)
    return X * (RADIUS / np.maximum(lengths * (1 + 1e-12), RADIUS))


def _begin(n: int, seed: int) -> "tuple[np.random.Generator, Array]":
    """Return a generator, and n labels: the first half −1 and the rest +1."""
    return np.random.default_rng(seed), np.where(np.arange(n) < n // 2, -1, 1)


def _polar(radius: Array | float, angle: Array) -> Array:
    return np.column_stack([radius * np.cos(angle), radius * np.sin(angle)])


def separable(n: int = 20, seed: int = 0) -> tuple[Array, Array]:
    """Two round clusters with a clear gap between them, whatever the seed."""
    rng, y = _begin(n, seed)
    spread = _polar(0.8 * np.sqrt(rng.random(n)), 2 * np.pi * rng.random(n))
    return y[:, None] * [0.9, 0.6] + spread, y


def blobs(n: int = 200, noise: float = 0.5, seed: int = 0) -> tuple[Array, Array]:
    """Two Gaussian clouds that overlap more as the noise grows."""
    rng, y = _begin(n, seed)
    return into_disc(y[:, None] * [0.6, 0.4] + rng.normal(0, noise, (n, 2))), y


def moons(n: int = 200, noise: float = 0.25, seed: int = 0) -> tuple[Array, Array]:
    """Two half circles, each reaching into the other."""
    rng, y = _begin(n, seed)
    X = y[:, None] * (_polar(1.0, np.pi * rng.random(n)) - [0.5, 0.25])
    return into_disc(X + rng.normal(0, noise, (n, 2))), y


def rings(n: int = 200, noise: float = 0.15, seed: int = 0) -> tuple[Array, Array]:
    """A small ring of +1 inside a large ring of −1."""
    rng, y = _begin(n, seed)
    X = _polar(np.where(y > 0, 0.6, 1.45), 2 * np.pi * rng.random(n))
    return into_disc(X + rng.normal(0, noise, (n, 2))), y


def checkerboard(n: int = 200, noise: float = 0.35, seed: int = 0) -> tuple[Array, Array]:
    """Four clouds with opposite corners in one class: a noisy XOR."""
    rng, y = _begin(n, seed)
    side = np.where(np.arange(n) % 2, 0.7, -0.7)
    return into_disc(np.column_stack([side, -y * side]) + rng.normal(0, noise, (n, 2))), y


def spirals(n: int = 200, noise: float = 0.08, seed: int = 0) -> tuple[Array, Array]:
    """Two arms that wind round each other."""
    rng, y = _begin(n, seed)
    along = np.sqrt(rng.uniform(0.02, 1, n))
    X = y[:, None] * _polar(1.8 * along, 2.5 * np.pi * along)
    return into_disc(X + rng.normal(0, noise, (n, 2))), y


def clouds(n: int = 100, seed: int = 4) -> Array:
    """Points with no labels: three fifths from a long cloud, and the rest from a round one."""
    z, long = np.random.default_rng(seed).normal(size=(n, 2)), np.arange(n) % 5 < 3
    first, second = z @ [[0.42, 0.22], [-0.1, 0.2]] + [-0.5, 0.75], 0.28 * z + [0.8, -0.85]
    return into_disc(np.where(long[:, None], first, second)).round(2)
