"""Operations on a table of points that may be a dense array or a sparse matrix."""

from typing import Any

import numpy as np

from ..maths.arrays import Array, median_row

Points = Any  # an array, or one of SciPy's CSR matrices

DENSE_SHARE = 0.04  # with more non-zeros than this, dense products are the quicker


def is_sparse(X: Points) -> bool:
    return hasattr(X, "toarray")


def dense(X: Points) -> Array:
    return X.toarray() if is_sparse(X) else np.asarray(X)


def dense_if_quicker(X: Points, room: int) -> Points:
    """Unpack a sparse matrix that is small or fairly full, if it then fits in `room` bytes."""
    size = X.shape[0] * X.shape[1]
    quicker = is_sparse(X) and (size < 2**14 or X.nnz > DENSE_SHARE * size)
    return dense(X) if quicker and 8 * size <= room else X


def centre_of(X: Points) -> Array:
    """Return a typical row. It is 0 in a column that is mostly zeros, which so stays sparse."""
    if not is_sparse(X):
        return median_row(X).astype(float)
    centre = np.zeros(X.shape[1])
    full = 2 * np.bincount(X.indices, minlength=X.shape[1]) >= X.shape[0]
    if full.any():
        centre[full] = median_row(dense(X[:, full]))
    return centre


def shifted(X: Points, centre: Array) -> Points:
    """Return X − centre, which is sparse if X is."""
    if not is_sparse(X):
        return X - centre
    return X - type(X)(np.ones((X.shape[0], 1))) @ type(X)(centre[None]) if centre.any() else X


def squared_norms(X: Points) -> Array:
    """Return ‖x‖² for each row."""
    return np.ravel(X.multiply(X).sum(axis=1)) if is_sparse(X) else np.einsum("ij,ij->i", X, X)
