"""Share work among as many threads as NumPy's matrix products were allowed."""

from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from functools import cache
from typing import Any

from threadpoolctl import ThreadpoolController

Each = Callable[[Callable[[Any], Any], Iterable[Any]], Iterable[Any]]  # works like `map`


@cache
def blas() -> Any:
    return ThreadpoolController().select(user_api="blas")


@contextmanager
def threads(wanted: bool) -> Iterator[tuple[Each, int]]:
    """Yield a `map` and its number of threads. They share out exp too, so BLAS's own stand down."""
    count = max((lib.num_threads for lib in blas().lib_controllers), default=1) if wanted else 1
    if count == 1:
        yield map, 1
        return
    pool = ThreadPoolExecutor(count)
    try:
        with blas().limit(limits=1):
            yield pool.map, count
    finally:
        pool.shutdown(wait=False, cancel_futures=True)  # after Ctrl-C, drop what has not begun
