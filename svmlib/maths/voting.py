"""Many classes, one against one: train an SVM for each pair of classes, and let them vote.

The k classes are numbered from 0. A pair's score f is positive where it prefers its first class.
"""

import itertools
from collections.abc import Iterator
from functools import cache

import numpy as np

from .arrays import Array


def pairs(k: int) -> list[tuple[int, int]]:
    """Return the k(k − 1)/2 pairs: (0, 1), (0, 2), …, (1, 2), …"""
    return list(itertools.combinations(range(k), 2))


def contests(labels: Array, k: int) -> Iterator[tuple[Array, Array]]:
    """Yield each pair's training set: its rows, and their y, which is +1 for its first class."""
    for first, second in pairs(k):
        rows = np.flatnonzero((labels == first) | (labels == second))
        yield rows, np.where(labels[rows] == first, 1.0, -1.0)


@cache
def pairs_of_each(k: int) -> tuple[Array, Array]:
    """Return the pairs that each class is in, and whether it is their first. Shapes (k, k − 1)."""
    pair, side = np.divmod(np.argsort(np.ravel(pairs(k)), kind="stable").reshape(k, k - 1), 2)
    return pair, side == 0


def votes(f: Array, k: int) -> Array:
    """Count each class's wins, shape (n, k), from f, shape (n, pairs). The first wins at f = 0."""
    pair, is_first = pairs_of_each(k)
    return ((f.T >= 0)[pair] == is_first[:, :, None]).sum(axis=1).T


def class_scores(f: Array, k: int) -> Array:
    """Return one score for each class ("ovr"), shape (n, k). The highest is the prediction.

    It is the class's votes, plus its total lead squeezed into (−⅓, ⅓): enough to settle a tie,
    and too little to overturn a vote.
    """
    pair, is_first = pairs_of_each(k)
    lead = np.einsum("cpn,cp->nc", f.T[pair], np.where(is_first, 1.0, -1.0))
    return votes(f, k) + lead / (3 * (np.abs(lead) + 1))
