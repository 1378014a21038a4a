"""What the checks of several chapters share."""

import json
from functools import lru_cache

import numpy as np
from numpy.typing import ArrayLike

from svmlib.maths.arrays import Array
from svmlib.maths.dual import Dual
from svmlib.maths.model import Model
from svmlib.maths.training import train

Points = list[list[int]]

NONE_FREE = "No point is free here, but each sets a floor or a ceiling on b."


def cached_train(X: ArrayLike, y: ArrayLike, C: float = np.inf, **options: ArrayLike) -> Model:
    """Train once for each problem, since marking one answer needs the same fit many times."""
    problem = {"X": X, "y": y, "C": C} | options
    return train_from_json(json.dumps(problem, default=np.ndarray.tolist))


@lru_cache
def train_from_json(problem: str) -> Model:
    return train(**json.loads(problem))


def random_feasible(rng: np.random.Generator, C: float = 1.0) -> tuple[Array, Array, Array]:
    """Return α, y and X, where α is feasible but far from the optimum."""
    n, m = rng.integers(4, 13), rng.integers(1, 5)
    y = np.append([1.0, -1.0], rng.choice([-1.0, 1.0], n - 2))
    alpha = rng.uniform(0.1, C + 0.1, n).clip(max=C)
    alpha[2:] *= rng.random(n - 2) < 0.7
    totals = np.where(y > 0, alpha[y > 0].sum(), alpha[y < 0].sum())
    order = rng.permutation(n)
    return (alpha * (totals.min() / totals))[order], y[order], rng.normal(size=(n, m))


def dual_without_kernel(y: Array, C: ArrayLike, p: ArrayLike = 1.0) -> Dual:
    """Return a dual for finding b or choosing a pair, which read the errors but never K."""
    return Dual(np.broadcast_to(0.0, (len(y), len(y))), y, C, p)
