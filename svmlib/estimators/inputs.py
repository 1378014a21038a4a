"""Check X once, and put it in the form that its kernel needs."""

from typing import Any

import numpy as np
from scipy import sparse
from sklearn import get_config
from sklearn.utils.validation import validate_data

from ..maths.arrays import Array
from ..maths.kernels import Gaussian, Linear, Polynomial, Sigmoid, require_shape


def takes_floats(kernel: Any) -> bool:
    """Whether the kernel is ours. The user's own may want integers, NaN, or no numbers at all."""
    return isinstance(kernel, str | Linear | Polynomial | Gaussian | Sigmoid)


def is_table(X: Any) -> bool:
    """Whether X is a matrix of numbers, whose rows can be handed to a kernel a few at a time."""
    return sparse.issparse(X) or (
        isinstance(X, np.ndarray) and X.ndim == 2 and X.dtype.kind in "biuf"
    )


def is_clean(X: Any) -> bool:
    """Whether scikit-learn's checks would pass X as it is. They take much of a small job's time."""
    plain = type(X) is np.ndarray and X.dtype == float and X.flags.c_contiguous
    return plain and X.ndim == 2 and X.size > 0 and bool(np.isfinite(X).all())


def as_table(estimator: Any, X: Any, reset: bool) -> Any:
    """Return X as a C-ordered array or a CSR matrix, and note or check its columns."""
    if is_clean(X) and not hasattr(estimator, "feature_names_in_"):
        if reset:
            estimator.n_features_in_ = X.shape[1]
        if X.shape[1] == estimator.n_features_in_:
            return X
    if sparse.issparse(X) and estimator.kernel == "precomputed":
        raise TypeError("Sparse precomputed kernels are not supported.")
    if isinstance(X, list) and len({len(x) for x in X if isinstance(x, list | tuple)}) > 1:
        raise ValueError("X is ragged: its rows must be of equal length.")
    ours = takes_floats(estimator.kernel)
    X = validate_data(
        estimator,
        X,
        reset=reset,
        accept_sparse="csr",
        order="C",
        dtype=[np.float64, np.float32] if ours else None,
        ensure_all_finite=ours,
    )
    if sparse.issparse(X) and not X.has_canonical_format:
        X = X.copy()
        X.sum_duplicates()
    return X


def whole_matrix(kernel: Any, X: Any, Z: Any) -> Array:
    """Call the user's kernel once, on objects that only it understands, such as strings."""
    K = kernel(X, Z)
    K = np.ascontiguousarray(K.toarray() if sparse.issparse(K) else K, dtype=float)
    require_shape(K, tuple(A.shape[0] if hasattr(A, "shape") else len(A) for A in (X, Z)))
    if not K.size:
        raise ValueError("X is empty: it has no rows.")
    if not np.isfinite(K).all():
        raise ValueError(f"The kernel {kernel} gives NaN or infinity on these points.")
    return K


def as_csr(A: Any) -> Any:
    """Return the kind of CSR matrix that scikit-learn is configured to give."""
    arrays = get_config().get("sparse_interface") == "sparray"
    return sparse.csr_array(A) if arrays else sparse.csr_matrix(A)
