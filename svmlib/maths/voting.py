"""Many classes, from SVMs that each know two (chapter 9). The k classes are numbered from 0.

One against the rest trains an SVM for each class, and the highest score wins. One against one
trains an SVM for each pair, and they vote: a pair's f is positive where it prefers its first class.
"""

import itertools
from collections.abc import Iterator
from functools import cache

import numpy as np

from .arrays import Array


def against_rest(labels: Array, k: int) -> Array:
    """Return each class's y, shape (k, n): +1 for its own rows, and −1 for all the rest."""
    return np.where(labels == np.arange(k)[:, None], 1.0, -1.0)


def pairs(k: int) -> list[tuple[int, int]]:
    """Return the k(k − 1)/2 pairs: (0, 1), (0, 2), …, (1, 2), …"""
    return list(itertools.combinations(range(k), 2))


def contests(labels: Array, k: int) -> Iterator[tuple[Array, Array]]:
    """Yield each pair's training set: its rows, and their y, which is +1 for its first class."""
    members = [np.flatnonzero(labels == c) for c in range(k)]
    for first, second in pairs(k):
        rows = np.sort(np.concatenate([members[first], members[second]]), kind="stable")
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


def leads(f: Array, k: int) -> Array:
    """Add up each class's scores, shape (n, k), counting a win as positive and a loss negative."""
    pair, is_first = pairs_of_each(k)
    return np.einsum("cpn,cp->nc", f.T[pair], np.where(is_first, 1.0, -1.0))


def class_scores(f: Array, k: int) -> Array:
    """Return one score for each class ("ovr"), shape (n, k). The highest is the prediction.

    It is the class's votes, plus its total lead squeezed into (−⅓, ⅓): enough to settle a tie,
    and too little to overturn a vote.
    """
    lead = leads(f, k)
    return votes(f, k) + lead / (3 * (np.abs(lead) + 1))
