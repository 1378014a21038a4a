"""What each part of svmlib/scale is worth: python -m benchmarks.accelerators

It times the fits that were set aside, with one part switched off at a time.
"""

import math
from collections import defaultdict
from collections.abc import Callable
from contextlib import AbstractContextManager, nullcontext
from statistics import geometric_mean
from timeit import timeit
from typing import Any
from unittest.mock import patch

from threadpoolctl import threadpool_limits

import svmlib
from svmlib.scale import cache, gram, low_rank, posing, steps, working_set

from . import datasets
from .datasets import Case


def worst_only(rows: Any, excess: Any, k: int) -> Any:
    return rows[(-excess[rows]).argpartition(k)[:k]] if len(rows) > k else rows


def in_float64(kernel: Any, X: Any) -> gram.Gram:
    return gram.gram_of(kernel, X, X)


def no_newton(steps: Any, dual: Any, alpha: Any, E: Any) -> Any:
    return alpha


# Each makes a context in which that part is switched off.
SWITCHES: dict[str, Callable[[], AbstractContextManager[Any]]] = {
    "Nothing": nullcontext,
    "Threads": lambda: threadpool_limits(1),
    "float32": lambda: patch.object(posing, "rough_gram_of", in_float64),
    "The row cache": lambda: patch.object(cache, "CHEAP", math.inf),
    "Blocks from the cache": lambda: patch.object(cache, "DEAR", math.inf),
    "Sampling the violators": lambda: patch.object(working_set, "violators", worst_only),
    "Newton steps": lambda: patch.object(steps.Steps, "run_newton", no_newton),
    "The interior point": lambda: patch.object(low_rank.LowRankStart, "is_due", False),
    "… for kernels alone": lambda: patch.object(low_rank, "FIRST_BUDGET", math.inf),
    "Dense common columns": lambda: patch.object(gram, "DENSE_SHARE", 1),
}


def slowdowns(case: Case) -> dict[str, float]:
    """Time each variant twice, in turn, so that a change in the machine's speed affects all."""
    model, times = getattr(svmlib, case.estimator)(**case.options), defaultdict(list)
    for _ in range(2):
        for part, switch in SWITCHES.items():
            with switch():
                times[part].append(timeit(lambda: model.fit(*case.data), number=1))
    return {part: min(seconds) / min(times["Nothing"]) for part, seconds in times.items()}


def main() -> None:
    svmlib.SVC().fit(*datasets.clusters(2000, 8, 2, seed=0))  # to load numba
    cases = list(datasets.set_aside())
    results = [slowdowns(case) for case in cases]
    print("| Switched off | Mean slowdown | Least | Most | Where |\n" + "|---" * 5 + "|")
    for part in list(SWITCHES)[1:]:
        ratios = [result[part] for result in results]
        worst = cases[ratios.index(max(ratios))]
        figures = f"{geometric_mean(ratios):.2f} | {min(ratios):.2f} | {max(ratios):.1f}"
        print(f"| {part} | {figures} | {worst.name}, {worst.options} |")


if __name__ == "__main__":
    main()
