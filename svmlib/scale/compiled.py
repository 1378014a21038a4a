"""Have numba compile SMO's steps, from the very source that chapter 5 shows.

This file teaches numba what a Dual is, and writes the operations of maths/elementwise.py as loops.
Importing it takes about half a second. Compiling takes some seconds, once for each version.
"""

import hashlib
from collections.abc import Callable
from functools import wraps
from pathlib import Path
from typing import Any, NamedTuple

import numba
import numpy as np
from numba.extending import overload, overload_method, register_jitable

from ..maths import dual, elementwise, pairs, smo
from ..maths.arrays import Array
from ..maths.dual import Dual
from ..maths.pairs import second_order
from ..maths.smo import run_smo


class PlainDual(NamedTuple):
    """What the steps read of a Dual, and room for one integer for each row."""

    K: Array
    diagonal: Array
    y: Array
    C: Array
    lowest: Array
    highest: Array
    keys: Array


# A loop can use the processor's vector instructions only if it holds no call, no test for
# division by zero and no counting of references.
OPTIONS: dict[str, Any] = {"error_model": "numpy", "forceinline": True, "_nrt": False}
INTEGER_LIMIT = 2**63 - 1


@register_jitable(**OPTIONS)
def sort_key(value: float) -> Any:
    """Return an integer that sorts as the float does. Only a search of integers is vectorised."""
    bits = np.float64(value + 0.0).view(np.int64)  # adding 0 turns −0 into 0
    return bits ^ ((bits >> 63) & INTEGER_LIMIT)


def search_loop(sign: float) -> Callable[..., Any]:
    """Return `largest`, for a sign of 1, or `smallest`, for −1. Its first argument is a Dual."""

    def search(formula: Any, *arguments: Any) -> Any:
        keys, best = arguments[0].keys, -INTEGER_LIMIT - 1
        for k in range(len(keys)):
            keys[k] = sort_key(sign * formula(k, *arguments))
            best = max(best, keys[k])
        first = len(keys)
        for k in range(len(keys)):
            first = min(first, k if keys[k] == best else len(keys))
        return first, formula(first, *arguments)

    return search


def where(condition: Any, value: Any, otherwise: Any) -> Any:
    return value if condition else otherwise


def add_multiple(total: Any, factor: Any, row: Any) -> None:
    for k in range(len(total)):
        total[k] += factor * row[k]


def implement(declare: Callable[..., Any], function: Callable[..., Any]) -> None:
    """Give numba this function as the body of what `declare` names."""
    declare(wraps(function)(lambda *_: function))  # numba reads the signature


def compile_smo() -> Callable[..., int]:
    options: dict[str, Any] = {"strict": False, "jit_options": OPTIONS}
    implement(overload(elementwise.largest, **options), search_loop(1.0))
    implement(overload(elementwise.smallest, **options), search_loop(-1.0))
    implement(overload(elementwise.where, **options), where)
    implement(overload(elementwise.add_multiple, **options), add_multiple)
    for method in (Dual.bias_limits, Dual.violation):
        implement(overload_method(numba.types.BaseNamedTuple, method.__name__, **options), method)
    formulas = dual.floor, dual.ceiling, pairs.gain
    for function in (*formulas, second_order, smo.snap, smo.update_pair, smo.take_step, run_smo):
        register_jitable(**OPTIONS)(function)
    # numba's cache watches only this file, and the values that a function closes over.
    sources = b"".join(Path(str(module.__file__)).read_bytes() for module in (dual, pairs, smo))
    version = hashlib.sha256(sources).hexdigest()

    def steps(terms: Any, alpha: Array, E: Array, most: int, tol: float) -> int:
        assert version
        plain: Any = PlainDual(*terms)
        return run_smo(plain, alpha, E, second_order, most, tol)

    try:
        return numba.njit(steps, cache=True, nogil=True, error_model="numpy")
    except RuntimeError:  # there is nowhere to write a cache
        return numba.njit(steps, nogil=True, error_model="numpy")


STEPS = compile_smo()


def run_compiled_smo(dual: Dual, alpha: Array, E: Array, most: int, tol: float) -> int:
    """Do what `run_smo` does with the second-order rule, and give the same bits."""
    keys = np.empty(len(alpha), np.int64)
    terms = dual.K, dual.diagonal, dual.y, dual.C, dual.lowest, dual.highest, keys
    return STEPS(terms, alpha, E, int(most), float(tol))
