"""The checks of chapter 8's code exercises."""

from collections.abc import Callable, Iterator
from typing import ClassVar

import numpy as np

from svmlib.data.preparing import folds, standardise
from svmlib.exercises.code import Case, Code, CodeSlips, arrays
from svmlib.maths.arrays import Array
from svmlib.maths.kernels import Gaussian
from svmlib.maths.training import train


def cumulative_share(counts: Array) -> Array:
    """Return the cumulative sum of the counts as a share of their total, starting from 0."""
    return np.append(0, np.cumsum(counts)) / counts.sum()


class Roc(Code):
    name = "practice-roc"
    asks: ClassVar = {"roc": "your function"}

    def cases(self, rng: np.random.Generator) -> Iterator[Case]:
        yield arrays(f=[2, 1, -1], y=[1, -1, -1])
        yield arrays(f=[-1, 3, 0.5, 2], y=[-1, 1, 1, -1])
        yield arrays(f=[1, 1, 0], y=[1, -1, -1])
        yield arrays(f=[0, 0], y=[1, -1])
        for digits in (0, 0, 1, 6) * 3:
            y = rng.permutation(np.repeat([-1, 1], rng.integers(1, 12, 2)))
            yield arrays(f=(y / 2 + rng.normal(size=len(y))).round(digits), y=y)

    def right(self, f: Array, y: Array) -> tuple[Array, Array]:
        rank = np.unique(-f, return_inverse=True)[1]
        return cumulative_share(np.bincount(rank, y < 0)), cumulative_share(
            np.bincount(rank, y > 0)
        )

    def slips(self, f: Array, y: Array) -> CodeSlips:
        across, up = self.right(f, y)
        yield (up, across), "Return the false positive rates first."
        yield (across[1:], up[1:]), "Start at (0, 0), where no alarm is raised."
        yield (across[:-1], up[:-1]), "Raise the alarm at f ≥ t, so that the curve ends at (1, 1)."
        yield (across[::-1], up[::-1]), "Go from the highest threshold to the lowest."
        shares = across * np.mean(y < 0), up * np.mean(y > 0)
        yield shares, "Each rate is a share of one class, not of all the points."
        for order in (np.argsort(-f, kind="stable"), np.argsort(f, kind="stable")[::-1]):
            singly = cumulative_share(y[order] < 0), cumulative_share(y[order] > 0)
            yield singly, "Points with equal scores cross the threshold together."


Scaling = Callable[[Array, Array], tuple[Array, Array]]  # of the rows kept, and those held out


def scale_without_leak(kept: Array, held: Array) -> tuple[Array, Array]:
    return standardise(kept), standardise(held, by=kept)


def out_of_fold(X: Array, y: Array, fold: Array, C: float, sigma: float, scale: Scaling) -> Array:
    f = np.empty(len(y))
    for held in np.unique(fold)[:, None] == fold:
        seen, unseen = scale(X[~held], X[held])
        f[held] = train(seen, y[~held], C, Gaussian(sigma)).decision(unseen)
    return f


class Folds(Code):
    name = "practice-folds"
    asks: ClassVar = {"honest_scores": "your function"}

    def cases(self, rng: np.random.Generator) -> Iterator[Case]:
        y, fold = np.array([-1.0, -1, 1, 1]), np.array([0, 1, 0, 1])
        for X in ([[0.0], [10], [40], [30]], [[0.0, 0], [1, 0], [4, 0], [3, 1]]):
            yield {"X": np.array(X), "y": y, "fold": fold, "C": 0.5, "sigma": 1.0}
        for k in (2, 3, 4, 3):
            y = rng.permutation(np.repeat([-1.0, 1], rng.integers(4, 7, 2)))
            X = (y[:, None] / 2 + rng.normal(size=(len(y), 3))) * [1, 30, 500]
            if k == 3:  # This is a category that only one row has.
                X[:, 0] = np.arange(len(y)) == rng.integers(len(y))
            C, sigma = rng.choice([0.5, 2, 5], 2).tolist()
            yield {"X": X, "y": y, "fold": folds(y, k), "C": C, "sigma": sigma}

    def right(self, X: Array, y: Array, fold: Array, C: float, sigma: float) -> Array:
        return out_of_fold(X, y, fold, C, sigma, scale_without_leak)

    def slips(self, X: Array, y: Array, fold: Array, C: float, sigma: float) -> CodeSlips:
        scalings: dict[str, Scaling] = {
            "The fold left out has leaked into the scaler.": (
                lambda kept, held: (standardise(kept, by=X), standardise(held, by=X))
            ),
            "Scale the fold left out by the training rows' numbers, not by its own.": (
                lambda kept, held: (standardise(kept), standardise(held))
            ),
            "Standardise the features.": lambda kept, held: (kept, held),
        }
        for reason, scale in scalings.items():
            yield out_of_fold(X, y, fold, C, sigma, scale), reason
        f = self.right(X, y, fold, C, sigma)
        yield f[np.argsort(fold, kind="stable")], "Put each score back in its own row."
        yield np.where(f > 0, 1, -1), "Return the scores, not the predicted labels."
