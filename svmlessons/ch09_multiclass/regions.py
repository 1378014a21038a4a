"""Divide the plane among the classes, given several linear SVMs.

A linear score is a row (w₁, w₂, b). Each region is where some such scores are all positive, so it
is a convex polygon, and a few cuts give it exactly: there is no need for a grid.
"""

from collections.abc import Iterator

import numpy as np

from svmlib.labs.scene import Window
from svmlib.maths.arrays import Array
from svmlib.maths.voting import leads, pairs_of_each, votes

Polygon = list[tuple[float, float]]  # its corners, anticlockwise
Region = tuple[Polygon, list[int]]  # and the classes that claim it


def corners(window: Window) -> Polygon:
    left, right, bottom, top = window
    return [(left, bottom), (right, bottom), (right, top), (left, top)]


def edges(polygon: Polygon) -> Iterator[tuple[tuple[float, float], tuple[float, float]]]:
    return zip(polygon, polygon[1:] + polygon[:1], strict=True)


def area(polygon: Polygon) -> float:
    """Use the shoelace formula. Heights are taken from a corner, to keep digits far from 0."""
    base = polygon[0][1]
    return sum((u[0] - v[0]) * (u[1] - base + v[1] - base) for u, v in edges(polygon)) / 2


def split(polygon: Polygon, score: list[float]) -> tuple[Polygon, Polygon, Polygon]:
    """Return the part where a score is positive, the other part, and the two ends of the cut."""
    w1, w2, b = score
    above: Polygon = []
    below: Polygon = []
    cut: Polygon = []
    for u, v in edges(polygon):
        here, there = w1 * u[0] + w2 * u[1] + b, w1 * v[0] + w2 * v[1] + b
        (above if here > 0 else below).append(u)
        if (here > 0) != (there > 0):
            t = here / (here - there)
            for part in (above, below, cut):
                part.append((u[0] + t * (v[0] - u[0]), u[1] + t * (v[1] - u[1])))
    return above, below, cut


def where_positive(polygon: Polygon, scores: Array) -> Polygon:
    """Return the part of a polygon in which all of these scores are positive."""
    for score in scores.tolist():
        polygon = split(polygon, score)[0]
    return polygon


def cells(polygon: Polygon, scores: Array) -> tuple[list[Polygon], Array]:
    """Cut along every boundary. Return the pieces, and the sign of each score in each piece."""
    pieces: list[tuple[Polygon, list[int]]] = [(polygon, [])]
    for score in scores.tolist():
        pieces = [
            (part, [*signs, sign])
            for piece, signs in pieces
            for part, sign in zip(split(piece, score)[:2], (1, -1), strict=True)
            if part
        ]
    return [piece for piece, _ in pieces], np.array([signs for _, signs in pieces])


def highest(polygon: Polygon, scores: Array, rivals: list[int]) -> Iterator[Region]:
    """Divide a polygon: each class in `rivals` gets the part where its score is the highest."""
    for p in rivals:
        # If two scores are equal everywhere, the first class need not beat the second.
        others = [q for q in rivals if q < p or (scores[q] != scores[p]).any()]
        yield where_positive(polygon, scores[p] - scores[others]), [p]


def rest_regions(plane: Polygon, scores: Array, settle: bool) -> Iterator[Region]:
    """One against the rest: a class claims wherever its score is positive."""
    if settle:
        yield from highest(plane, scores, list(range(len(scores))))
        return
    for piece, signs in zip(*cells(plane, scores), strict=True):
        yield piece, np.flatnonzero(signs > 0).tolist()


def pair_regions(plane: Polygon, scores: Array, k: int, settle: bool) -> Iterator[Region]:
    """One against one. With up to four classes, either one wins all its contests, or some tie."""
    # Where f = 0 everywhere, the first class of the pair wins.
    scores = np.where(scores.any(axis=1, keepdims=True), scores, [0, 0, 1])
    for p, (its_pairs, is_first) in enumerate(zip(*pairs_of_each(k), strict=True)):
        yield where_positive(plane, scores[its_pairs] * np.where(is_first, 1, -1)[:, None]), [p]
    pieces, signs = cells(plane, scores)
    lead = leads(scores.T, k).T  # A sum of linear scores is a linear score.
    for piece, count in zip(pieces, votes(signs, k).tolist(), strict=True):
        tied = [p for p in range(k) if count[p] == max(count)]
        if len(tied) > 1:
            yield from highest(piece, lead, tied) if settle else [(piece, tied)]
