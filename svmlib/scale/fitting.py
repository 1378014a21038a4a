"""Fit several problems on one table of points, such as one for each pair of classes."""

import itertools
import os
import threading
from collections.abc import Iterable
from dataclasses import replace
from functools import partial
from typing import Any, NamedTuple

import numpy as np

from ..maths.arrays import Array
from ..maths.fit import optimise
from ..maths.model import Fit
from ..maths.problems import Problem
from .kernels import Lookup, Precomputed, is_built_in
from .loading import compiled
from .points import Points, dense_if_quicker, is_sparse
from .solver import ScalableSolver, Settings
from .threads import Map, threads

Job = tuple[Array, Problem]  # some rows of X, and the problem to solve on them

SMALL = 1000  # a fit with no more rows than this does not wait for numba, and may be exact


class Outcome(NamedTuple):
    """A fit on some rows of X, the steps that it took, and whether it came within tol."""

    rows: Array
    fit: Fit
    steps: int
    converged: bool


def fit_each(kernel: Any, X: Points, jobs: Iterable[Job], settings: Settings) -> list[Outcome]:
    """Solve each problem on its rows of X."""
    if isinstance(kernel, Precomputed):
        kernel, X = Lookup(X), np.arange(X.shape[0])[:, None]
    if X.shape[0] > SMALL:
        if is_built_in(kernel):
            require_memory(X, settings)
        compiled()
    if is_built_in(kernel):
        X = dense_if_quicker(X, int(settings.cache_bytes))
    jobs, cancelled = iter(jobs), threading.Event()
    outcomes: list[Outcome] = []
    with threads(X.shape[0] > 200) as (parallel_map, count):
        # A kernel that the user wrote may not be safe to call from two threads.
        parallel_map = parallel_map if is_built_in(kernel) else map
        shared = replace(settings, cache_bytes=settings.cache_bytes // count)
        try:
            while batch := list(itertools.islice(jobs, 64)):
                # Many problems go one to a thread, unless they are so small that the threads would
                # only wait for each other. Otherwise each problem's kernel values are shared out.
                if len(batch) > count and len(batch[0][0]) ** 2 * (X.shape[1] + 50) > 1e7:
                    outcomes += parallel_map(partial(fit, kernel, X, shared, map, cancelled), batch)
                else:
                    outcomes += map(
                        partial(fit, kernel, X, settings, parallel_map, cancelled), batch
                    )
        finally:
            cancelled.set()
    return outcomes


def fit(
    kernel: Any,
    X: Points,
    settings: Settings,
    parallel_map: Map,
    cancelled: threading.Event,
    job: Job,
) -> Outcome:
    (rows, problem), solver = job, ScalableSolver(settings, parallel_map, cancelled)
    found = optimise(problem, X if len(rows) == X.shape[0] else X[rows], kernel, solver)
    proof, tol = found.certificate, settings.tol
    converged = proof.optimal or (
        solver.violation <= tol and (proof.gap <= tol or not proof.convex)
    )
    # If each pair of classes kept its copy of the points, many classes would fill the memory.
    return Outcome(rows, replace(found, X=np.empty((len(rows), 0))), solver.steps.taken, converged)


def require_memory(X: Points, settings: Settings) -> None:
    """Refuse at once what would only be found too large after filling the memory."""
    if not hasattr(os, "sysconf"):  # Windows refuses such arrays by itself
        return
    n, m = X.shape
    copies = 36 * X.nnz + 16 * m if is_sparse(X) else 16 * n * (m + 2)
    need = copies + 400 * n + min(settings.cache_bytes, 8 * n * n)
    have = os.sysconf("SC_PAGE_SIZE") * os.sysconf("SC_PHYS_PAGES")
    if need > have:
        raise MemoryError(
            f"Fitting {n:,} rows of {m:,} features needs about {need / 1e9:,.1f} GB beside the "
            f"data, and this computer has {have / 1e9:,.1f} GB. Try a smaller cache_size, a random "
            "sample of the rows, fewer features, or a sparse matrix if most entries are 0."
        )
