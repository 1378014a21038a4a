"""Turn what a caller passes into clean arrays, or say what is wrong with it."""

from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

Array = NDArray[Any]

EPSILON = float(np.finfo(float).eps)  # the relative spacing of float64 numbers, about 2e-16


def as_numbers(values: ArrayLike, name: str) -> Array:
    """Return a finite float64 copy of `values`."""
    if hasattr(values, "toarray"):
        raise ValueError(f"{name} is sparse. Pass {name}.toarray(), or use svmlib.SVC or SVR.")
    try:
        if np.iscomplexobj(values):
            raise TypeError("it holds complex numbers")
        numbers = np.array(values, dtype=float)
    except (TypeError, ValueError) as error:
        raise ValueError(
            f"{name} must hold real numbers, in rows of equal length (not ragged): {error}"
        ) from None
    if not np.isfinite(numbers).all():
        where = np.argwhere(~np.isfinite(np.atleast_1d(numbers)))[0]
        what = "NaN (a missing value)" if np.isnan(np.atleast_1d(numbers)[*where]) else "infinity"
        raise ValueError(f"{name} holds {what} in row {where[0]}.")
    return numbers


def as_points(X: ArrayLike) -> Array:
    """Return X with shape (n, m): n points of m features. A flat list is one feature per row."""
    X = as_numbers(X, "X")
    if X.ndim not in (1, 2):
        raise ValueError(f"X must be a table with one row per point, but its shape is {X.shape}.")
    return X[:, None] if X.ndim == 1 else X


def median_row(X: Array) -> Array:
    """Return a typical value for each column. Unlike the mean, one wild value does not move it."""
    sample = np.sort(X[:: 1 + len(X) // 32], axis=0)
    return sample[len(sample) // 2]


def as_labels(y: ArrayLike, n: int) -> Array:
    """Return y with shape (n,). A column is flattened, since (n, 1) would broadcast wrongly."""
    labels = np.array(y)
    if labels.shape not in ((n,), (n, 1)):
        raise ValueError(f"X has {n} rows, so y needs {n} labels, but its shape is {labels.shape}.")
    if labels.dtype.kind in "biu":
        return labels.ravel()
    # Look at the caller's own objects: among strings, NumPy would turn NaN into the text "nan".
    for row, label in enumerate(np.array(y, dtype=object).ravel()):
        if label is None or (isinstance(label, float | np.floating) and not np.isfinite(label)):
            raise ValueError(f"y has a missing label (None, NaN or infinity) in row {row}.")
    return labels.ravel()


def as_signs(labels: Array) -> tuple[Array, Array]:
    """Return the two classes in sort order, and the labels as −1 (first) and +1 (second)."""
    try:
        classes, which = np.unique(labels, return_inverse=True)
    except TypeError:
        raise ValueError(
            "y mixes labels that cannot be sorted, such as text and numbers."
        ) from None
    if len(classes) != 2:
        found = "only one class" if len(classes) == 1 else f"{len(classes)} classes"
        advice = " svmlib.SVC takes more, as in chapter 9." * (len(classes) > 2)
        raise ValueError(
            f"An SVM separates two classes, but y has {found}: {classes[:5].tolist()}.{advice}"
        )
    return classes, 2.0 * which - 1


def per_row(values: ArrayLike, n: int, name: str) -> Array:
    """Return one number ≥ 0 for each of n rows."""
    numbers = as_numbers(values, name)
    if numbers.shape != (n,) or (numbers < 0).any():
        raise ValueError(f"{name} must hold one number ≥ 0 for each of the {n} rows of X.")
    return numbers
