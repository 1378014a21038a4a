"""Rules that choose SMO's next pair (chapter 5). A rule is a function (dual, α, E) -> (i, j)."""

import itertools
from collections.abc import Callable

import numpy as np

from .arrays import EPSILON, Array
from .dual import Dual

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
    """Choose the pair along which W rises most steeply: the two that disagree most about b."""
    up, down = dual.movable(alpha)
    return int(np.where(up, E, np.inf).argmin()), int(np.where(down, E, -np.inf).argmax())


def second_order(dual: Dual, alpha: Array, E: Array) -> tuple[int, int]:
    """Keep the most violating i, and choose the j whose unclipped step gains most, slope²/2η."""
    up, down = dual.movable(alpha)
    i = int(np.where(up, E, np.inf).argmin())
    slope = np.maximum(E - E[i], 0)
    eta = dual.K[i, i] + dual.diagonal - 2 * dual.K[i]
    gain = slope**2 / np.maximum(eta, EPSILON * abs(dual.K[i, i]) + 1e-100)  # η may be 0
    return i, int(np.where(down, gain, -1).argmax())
