"""The estimators beside scikit-learn's and Intel's: python -m benchmarks.fits

It needs `pip install scikit-learn-intelex`, which nothing else in the project does.
"""

import math
import time
from collections.abc import Callable, Iterator
from statistics import geometric_mean
from typing import Any, NamedTuple
from unittest import mock

import numpy as np
import sklearn.svm
import sklearnex.svm
from sklearn.datasets import make_classification, make_friedman1
from sklearn.model_selection import GridSearchCV

import svmlib
from svmlib import Certificate
from svmlib.scale import loading
from svmlib.scale.points import dense

from . import datasets
from .datasets import Case

LIBRARIES = (svmlib, sklearn.svm, sklearnex.svm)


def best_time(job: Callable[..., object], *arguments: Any) -> float:
    """Return the least milliseconds in up to 20 runs: at least two, and more if they are quick."""
    times: list[float] = []
    while len(times) < 2 or (sum(times) < 0.7 and len(times) < 20):
        start = time.perf_counter()
        job(*arguments)
        times.append(time.perf_counter() - start)
    return 1000 * min(times)


def gap(model: Any, case: Case) -> float:
    """Work out any library's duality gap from its own scores. It is NaN for many classes."""
    (X, y), beta, b = case.data, dense(model.dual_coef_), np.ravel(model.intercept_)[0]
    if len(beta) > 1:
        return math.nan
    f = model.predict(X) if case.estimator == "SVR" else model.decision_function(X)
    half, mass = beta[0] @ (f[model.support_] - b) / 2, np.abs(beta).sum()
    if case.estimator == "SVR":
        loss, gain = (
            np.abs(y - f) - model.epsilon,
            beta[0] @ y[model.support_] - model.epsilon * mass,
        )
    elif case.estimator == "SVC":
        loss, gain = 1 - np.where(y == y.max(), f, -f), mass
    else:
        return Certificate(half + np.maximum(0, -f).sum() + b * mass, -half).gap
    return Certificate(half + model.C * np.maximum(0, loss).sum(), gain - half).gap


class Result(NamedTuple):
    linear: bool
    milliseconds: float  # that scikit-learn takes
    over_scikit_learn: float
    over_faster_peer: float
    predict: float


def compare(case: Case) -> Result:
    """Print a row of the table, and return how many times faster we are."""
    X, y = case.data
    # Intel has no one-class SVM, and leaves it to scikit-learn.
    kinds = [getattr(library, case.estimator, sklearn.svm.OneClassSVM) for library in LIBRARIES]
    models = [kind(**case.options) for kind in kinds]
    ours, plain, intel = (best_time(model.fit, X, y) for model in models)
    predict = best_time(models[1].predict, X[:2000]) / best_time(models[0].predict, X[:2000])
    gaps = " / ".join(f"{abs(gap(m, case)):.0e}".replace("nan", "–") for m in models)
    options = ", ".join(f"{name}={value}" for name, value in case.options.items())
    data, model = f"{case.name}, {X.shape[0]:,} × {X.shape[1]:,}", f"{case.estimator}({options})"
    speeds = f"{ours:,.{int(ours < 20)}f} | {plain / ours:.2f} | {intel / ours:.2f} | {predict:.1f}"
    print(f"| {data} | {model} | {speeds} | {gaps} |", flush=True)
    linear = case.options.get("kernel") == "linear"
    return Result(linear, plain, plain / ours, min(plain, intel) / ours, predict)


def summarise(label: str, ratios: list[float]) -> None:
    print(f"{label}: mean {geometric_mean(ratios):.2f} of {len(ratios)}, least {min(ratios):.2f}")


def table(cases: Callable[[], Iterator[Case]]) -> None:
    print(f"\n{cases.__name__}")
    print("| Data | Model | ms | Over scikit-learn | Over Intel | Predict | Gaps |")
    print("|---" * 7 + "|")
    results = [compare(case) for case in cases()]
    for linear, kind in ((False, "Kernel"), (True, "Linear")):
        some = [result for result in results if result.linear == linear]
        if cases is datasets.small:
            summarise(f"{kind} fits, over scikit-learn", [r.over_scikit_learn for r in some])
        else:
            some = [result for result in some if result.milliseconds > 100]
            summarise(f"{kind} fits, over the faster peer", [r.over_faster_peer for r in some])
        summarise(f"{kind} predictions, over scikit-learn", [r.predict for r in some])


def before_numba() -> None:
    """Time each small fit as the first of a process would run, with its steps not compiled."""
    ratios = []
    with mock.patch.object(loading, "LOADING_SECONDS", math.inf):
        for case in datasets.small():
            ours, plain = (getattr(m, case.estimator)(**case.options) for m in LIBRARIES[:2])
            ratios.append(best_time(plain.fit, *case.data) / best_time(ours.fit, *case.data))
    summarise("Small fits before numba has loaded, over scikit-learn", ratios)


def across_the_threshold() -> None:
    """Up to 1,000 rows a fit is exact. That should not make it much slower than a larger one."""
    X, t = make_friedman1(1100, noise=1, random_state=6)
    for C in (1, 10, 100):
        fewer, more = (best_time(svmlib.SVR(C=C).fit, X[:n], t[:n]) for n in (1000, 1100))
        print(f"SVR(C={C}): 1,000 rows take {fewer / more:.2f} times as long as 1,100")


def main() -> None:
    before_numba()
    loading.compiled()
    for cases in (datasets.small, datasets.set_aside, datasets.tuned):
        table(cases)
    across_the_threshold()
    data = make_classification(4000, n_informative=8, random_state=2)
    grid = {"C": [0.1, 1, 10, 100], "gamma": [0.003, 0.03, 0.3]}
    for library in LIBRARIES:
        search = GridSearchCV(library.SVC(), grid, cv=3)
        seconds = best_time(search.fit, *data) / 1000
        print(
            f"Grid search, {library.__name__}: {seconds:.1f} s, accuracy {search.best_score_:.4f}"
        )


if __name__ == "__main__":
    main()
