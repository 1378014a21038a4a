"""Share work among as many threads as NumPy's matrix products were allowed."""

import threading
from collections.abc import Callable, Iterable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from functools import cache, partial
from typing import Any

from threadpoolctl import ThreadpoolController

Map = Callable[[Callable[[Any], Any], Sequence[Any]], Iterable[Any]]  # works like `map`


@cache
def blas() -> Any:
    return ThreadpoolController().select(user_api="blas")


class BlasLimit:
    """Keeps BLAS to one thread while any fit is running, and restores it after the last."""

    def __init__(self) -> None:
        self.lock, self.users, self.usual = threading.Lock(), 0, 1

    def __enter__(self) -> int:
        """Return the number of threads that BLAS usually has."""
        with self.lock:
            if not self.users:
                self.usual = max((lib.num_threads for lib in blas().lib_controllers), default=1)
                self.limiter = blas().limit(limits=1)
            self.users += 1
            return self.usual

    def __exit__(self, *error: object) -> None:
        with self.lock:
            self.users -= 1
            if not self.users:
                self.limiter.restore_original_limits()


ONE_BLAS_THREAD = BlasLimit()


@contextmanager
def threads(wanted: bool) -> Iterator[tuple[Map, int]]:
    """Yield a `map` and its number of threads. These take the place of BLAS's own threads."""
    if not wanted:
        yield map, 1
        return
    with ONE_BLAS_THREAD as count:
        pool = ThreadPoolExecutor(count)
        try:
            yield partial(shared_map, pool, count), count
        finally:
            pool.shutdown(wait=False)


def shared_map(
    pool: ThreadPoolExecutor, count: int, function: Callable[[Any], Any], items: Sequence[Any]
) -> list[Any]:
    """Work like `map`, on this thread and on count − 1 others."""
    # Waking a thread takes as long as a small item does, so each is woken once, and then takes
    # items until none is left.
    results, waiting = [None] * len(items), iter(range(len(items)))

    def work() -> None:
        for index in waiting:
            results[index] = function(items[index])

    others = [pool.submit(work) for _ in range(min(count, len(items)) - 1)]
    try:
        work()
    finally:
        list(waiting)  # after an error or Ctrl-C, nothing more is begun
    for other in others:
        if not other.cancel():
            other.result()
    return results
