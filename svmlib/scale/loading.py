"""Decide when the compiled steps are worth the time that it takes to load them."""

import time
from collections.abc import Callable
from functools import cache

from ..maths.arrays import Array
from ..maths.dual import Dual
from ..maths.pairs import second_order
from ..maths.smo import run_smo

LOADING_SECONDS = 0.5  # about how long it takes to load numba and the compiled steps

uncompiled_seconds = 0.0  # the time that this process has spent in uncompiled steps


@cache
def compiled() -> Callable[..., int] | None:
    """Load the compiled steps. Without numba, or if it does not support this NumPy, give None."""
    try:
        from .compiled import run_compiled_smo
    except ImportError:
        return None
    return run_compiled_smo


def run_uncompiled_smo(dual: Dual, alpha: Array, E: Array, most: int, tol: float) -> int:
    global uncompiled_seconds
    began = time.perf_counter()
    steps = run_smo(dual, alpha, E, second_order, most, tol)
    uncompiled_seconds += time.perf_counter() - began
    return steps


def choose_runner() -> tuple[Callable[..., int], int]:
    """Return the function that takes steps, and how many it can take in a few milliseconds.

    Both give the same bits, so the choice changes only the time. Small fits wait for numba only
    once they have lost as much time as that will take.
    """
    is_due = compiled.cache_info().currsize or uncompiled_seconds > LOADING_SECONDS
    if is_due and (run := compiled()):
        return run, 16_000
    return run_uncompiled_smo, 400
