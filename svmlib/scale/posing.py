"""Choose the form in which a dual's kernel matrix is quickest to work with."""

import math
from typing import Any

import numpy as np

from ..maths.dual import Dual, LinearDual
from ..maths.kernels import Linear, is_valid
from ..maths.problems import Problem
from .gram import Gram, StoredGram, gram_of, rough_gram_of
from .implicit_dual import ImplicitDual, StoredDual
from .kernels import Lookup, is_always_valid
from .points import Points, is_sparse
from .threads import Map

MAX_STORED = 1000  # the most points whose whole kernel matrix is computed at once
MAX_DOUBLED = 250  # regression has four copies of that matrix, which are stored up to this size


def dual_of(problem: Problem, X: Points, kernel: Any, cache_bytes: int, parallel_map: Map) -> Dual:
    """Return the dual: with its K stored if it is small, and otherwise an implicit one."""
    (point, y, C, p, _), (n, m), linear = problem, X.shape, isinstance(kernel, Linear)
    dual: Dual
    if n <= (MAX_DOUBLED if problem.is_regression else MAX_STORED):
        K = StoredGram(kernel, X).K
        K = np.tile(K, (2, 2)) if problem.is_regression else K
        narrow = linear and not is_sparse(X) and m < n
        dual = LinearDual(X[point], K, y, C, p) if narrow else StoredDual(K, y, C, p)
    else:
        gram: Gram
        if n <= MAX_STORED and not linear:
            gram = StoredGram(kernel, X)
        elif math.isinf(C.max()):  # rounding in float32 could make a hard margin seem impossible
            gram = gram_of(kernel, X, X)
        else:
            gram = rough_gram_of(kernel, X)
        dual = ImplicitDual(problem, X, kernel, gram, cache_bytes, parallel_map)
    dual.convex = is_always_valid(kernel) or is_valid_on(kernel, X)
    return dual


def is_valid_on(kernel: Any, X: Points) -> bool:
    """Say whether the kernel is valid on these points or, if they are many, on about 500."""
    n, numbers = X.shape[0], kernel.K if isinstance(kernel, Lookup) else X
    K = StoredGram(kernel, X if n <= MAX_STORED else X[:: 1 + n // 500]).K
    return is_valid(kernel, K, float(np.finfo(np.result_type(numbers.dtype, np.float32)).eps))
