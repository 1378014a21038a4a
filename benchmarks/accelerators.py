"""What each part of svmlib/scale is worth: python -m benchmarks.accelerators

It times the fits that were set aside, with one part switched off at a time.
"""

import math
from contextlib import AbstractContextManager
from statistics import geometric_mean
from typing import Any
from unittest.mock import patch

from threadpoolctl import threadpool_limits

import svmlib
from svmlib.scale import cache, gram, loading, low_rank, posing, steps, working_set

from . import datasets
from .datasets import Case
from .timing import best_time


def worst_only(rows: Any, excess: Any, k: int) -> Any:
    return rows[(-excess[rows]).argpartition(k)[:k]] if len(rows) > k else rows


def switches() -> dict[str, AbstractContextManager[Any]]:
    """Return, for each part, a context in which it is switched off."""
    return {
        "float32": patch.object(posing, "rough_gram_of", lambda k, X: gram.gram_of(k, X, X)),
        "The row cache": patch.object(cache, "CHEAP", math.inf),
        "Sampling the violators": patch.object(working_set, "violators", worst_only),
        "Newton steps": patch.object(steps.Steps, "run_newton", lambda _, dual, alpha, E: alpha),
        "The interior point": patch.object(low_rank.LowRankStart, "is_due", False),
        "… for kernels alone": patch.object(low_rank, "FIRST_BUDGET", math.inf),
        "Dense common columns": patch.object(gram, "DENSE_SHARE", 1),
    }


def milliseconds(case: Case) -> float:
    return best_time(getattr(svmlib, case.estimator)(**case.options).fit, *case.data)


def report(part: str, cases: list[Case], usual: list[float]) -> None:
    ratios = [milliseconds(case) / time for case, time in zip(cases, usual, strict=True)]
    case = cases[ratios.index(max(ratios))]
    figures = f"{geometric_mean(ratios):.2f} | {min(ratios):.2f} | {max(ratios):.1f}"
    print(f"| {part} | {figures} | {case.name}, {case.options} |", flush=True)


def main() -> None:
    loading.compiled()
    cases = list(datasets.set_aside())
    usual = [milliseconds(case) for case in cases]
    print("| Switched off | Mean slowdown | Least | Most | Where |\n" + "|---" * 5 + "|")
    with threadpool_limits(1):
        report("Threads", cases, usual)
    for part, switched_off in switches().items():
        with switched_off:
            report(part, cases, usual)


if __name__ == "__main__":
    main()
