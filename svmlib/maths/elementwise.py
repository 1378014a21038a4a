"""Operations on every row at once, from which SMO's steps are made (chapter 5).

A formula such as `floor` in dual.py is written for one row k. NumPy computes it for all the rows
when k is the slice `ALL`. The estimators have a compiler put the same formula in a loop instead.
"""

from collections.abc import Callable
from typing import Any

import numpy as np

from .arrays import Array

Rows = int | slice

ALL = slice(None)


def largest(formula: Callable[..., Array], *arguments: Any) -> tuple[int, float]:
    """Return the first row k at which formula(k, *arguments) is largest, and its value there."""
    values = formula(ALL, *arguments)
    k = int(values.argmax())
    return k, values.item(k)


def smallest(formula: Callable[..., Array], *arguments: Any) -> tuple[int, float]:
    """Return the first row k at which formula(k, *arguments) is smallest, and its value there."""
    values = formula(ALL, *arguments)
    k = int(values.argmin())
    return k, values.item(k)


def where(condition: Array, value: Array, otherwise: float) -> Array:
    """Return the value where the condition holds, and `otherwise` elsewhere."""
    return np.where(condition, value, otherwise)


def add_multiple(total: Array, factor: float, row: Array) -> None:
    """Add factor × row to the total, in place."""
    total += factor * row
