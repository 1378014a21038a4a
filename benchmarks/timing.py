"""Time a call."""

import time
from collections.abc import Callable
from typing import Any


def best_time(job: Callable[..., object], *arguments: Any) -> float:
    """Return the least milliseconds in up to 20 runs: at least two, and more if they are quick."""
    times: list[float] = []
    while len(times) < 2 or (sum(times) < 0.7 and len(times) < 20):
        start = time.perf_counter()
        job(*arguments)
        times.append(time.perf_counter() - start)
    return 1000 * min(times)
