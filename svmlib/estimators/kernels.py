"""From scikit-learn's `kernel`, `gamma`, `degree` and `coef0` to one of our kernels."""

import math
from typing import Any

import numpy as np
from scipy.sparse import issparse
from sklearn.utils import gen_batches

from ..maths.arrays import Array
from ..maths.kernels import Gaussian, Linear, Polynomial, Sigmoid
from ..scale.kernels import Power, Precomputed, Tanh

AT_ONCE = 2**16  # of the numbers in X, so that it is never copied whole


def kernel_of(kernel: Any, gamma: float, degree: int, coef0: float) -> Any:
    """Return the kernel in the form that svmlib/scale computes most quickly."""
    match kernel:
        case Polynomial():
            return Power(1, int(kernel.degree), kernel.offset)
        case Sigmoid():
            return Tanh(kernel.slope, kernel.offset)
        case "linear":
            return Linear()
        case "poly":
            return Power(gamma, int(degree), float(coef0))
        case "rbf":
            return Gaussian(math.sqrt(0.5) / math.sqrt(gamma)) if gamma else Power(0, 0, 1)
        case "sigmoid":
            return Tanh(gamma, float(coef0))
        case "precomputed":
            return Precomputed()
    return kernel


def gamma_of(gamma: float | str, X: Any, weights: Array) -> float:
    """Return γ as a number."""
    if not isinstance(gamma, str):
        return float(gamma)
    if gamma == "auto":
        return 1 / X.shape[1]
    with np.errstate(all="ignore"):
        value = 1 / (X.shape[1] * variance(X, weights) or 1)
    if not 0 < value < math.inf:
        raise ValueError(
            "The variance of X is beyond the range of float64, so gamma='scale' has no value. "
            "Try scaling the features to about unit size."
        )
    return value


def variance(X: Any, weights: Array) -> float:
    """Return the variance of all the numbers in X, with each row counted by its weight."""
    rows, m = np.flatnonzero(weights), X.shape[1]
    shares = weights[rows] / weights.sum() / m
    per_row = 1 + (X.nnz // X.shape[0] if issparse(X) else m)
    parts = [slice(None)]
    if len(rows) * per_row > AT_ONCE:
        parts = list(gen_batches(len(rows), 1 + AT_ONCE // per_row))

    def moment(centre: np.float64, power: int) -> np.float64:
        total = np.float64(0)
        for part in parts:
            block, share = X[rows[part]], shares[part]
            if issparse(block):
                stored = np.diff(block.indptr)
                total += np.repeat(share, stored) @ (block.data - centre) ** power
                total += share @ (m - stored) * (-centre) ** power
            else:
                total += (share @ (block - centre) ** power).sum()
        return total

    # Measured from one of its own numbers, a constant X has a variance of exactly 0.
    first = np.float64(X[rows[0], 0])
    return float(moment(first + moment(first, 1), 2))
