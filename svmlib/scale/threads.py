"""Share work among as many threads as NumPy's matrix products were allowed."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from functools import cache
from typing import Any

from threadpoolctl import ThreadpoolController

Map = Callable[[Callable[[Any], Any], Sequence[Any]], Iterable[Any]]  # works like `map`


@cache
def blas() -> Any:
    return ThreadpoolController().select(user_api="blas")


@contextmanager
def threads(wanted: bool) -> Iterator[tuple[Map, int]]:
    """Yield a `map` and its number of threads. They share exp too, so BLAS keeps to one thread."""
    count = max((lib.num_threads for lib in blas().lib_controllers), default=1) if wanted else 1
    if count == 1:
        yield map, 1
        return
    pool = ThreadPoolExecutor(count - 1)

    def shared_map(function: Callable[[Any], Any], items: Sequence[Any]) -> list[Any]:
        # Waking a thread takes as long as a small item does. So each is woken once, and takes
        # items until none is left, and the caller works too.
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

    try:
        with blas().limit(limits=1):
            yield shared_map, count
    finally:
        pool.shutdown(wait=False)
