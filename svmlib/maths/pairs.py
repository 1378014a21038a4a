"""Rules that choose SMO's next pair (chapter 5). A rule is a function (dual, α, E) -> (i, j)."""

import itertools
from collections.abc import Callable

import numpy as np

from .arrays import EPSILON, Array
from .dual import Dual, ceiling, floor
from .elementwise import Rows, largest, smallest

PairRule = Callable[[Dual, Array, Array], tuple[int, int]]


def fixed_pairs() -> PairRule:
    """Make a rule that sweeps rows (0, 1), (2, 3), … again and again. It misses the optimum."""
    turns = itertools.count()

    def choose(dual: Dual, alpha: Array, E: Array) -> tuple[int, int]:
        i = 2 * (next(turns) % (len(alpha) // 2))
        return i, i + 1

    return choose


def random_pairs(seed: int = 0) -> PairRule:
    """Make a rule that draws two different rows at random."""
    rng = np.random.default_rng(seed)

    def choose(dual: Dual, alpha: Array, E: Array) -> tuple[int, int]:
        i, j = rng.choice(len(alpha), size=2, replace=False)
        return int(i), int(j)

    return choose


def most_violating(dual: Dual, alpha: Array, E: Array) -> tuple[int, int]:
    """Choose the pair along which W rises most steeply: the highest floor and lowest ceiling."""
    return largest(floor, dual, alpha, E)[0], smallest(ceiling, dual, alpha, E)[0]


def second_order(dual: Dual, alpha: Array, E: Array) -> tuple[int, int]:
    """Keep the most violating i, and choose the j whose step gains most."""
    i, _ = largest(floor, dual, alpha, E)
    j, _ = largest(gain, dual, alpha, E, i, dual.K[i])
    return i, j


def gain(j: Rows, dual: Dual, alpha: Array, E: Array, i: int, K_i: Array) -> Array:
    """Return slope²/η, which is twice the rise in W from an unclipped step on rows i and j."""
    slope = np.maximum(-E[i] - ceiling(j, dual, alpha, E), 0.0)
    eta = dual.diagonal[i] + dual.diagonal[j] - 2 * K_i[j]
    return slope * slope / np.maximum(eta, EPSILON * abs(dual.diagonal[i]) + 1e-100)  # η may be 0
