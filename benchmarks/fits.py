"""The estimators beside scikit-learn's and Intel's: python -m benchmarks.fits

It needs `pip install scikit-learn-intelex`, which nothing else in the project does.
"""

import math
import time
from collections.abc import Callable
from statistics import geometric_mean
from typing import Any

import numpy as np
import sklearn.svm
import sklearnex.svm
from sklearn.datasets import make_classification
from sklearn.model_selection import GridSearchCV

import svmlib
from svmlib import Certificate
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


def compare(case: Case) -> tuple[float, float, float]:
    """Print a row. Return scikit-learn's time, and our speed-ups in fit and in predict."""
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
    return plain, min(plain, intel) / ours, predict


def main() -> None:
    # The small ones come first, since a large fit loads numba and later ones would use it.
    for cases in (datasets.small, datasets.tuned, datasets.set_aside):
        print(f"\n{cases.__name__}")
        print("| Data | Model | ms | Over scikit-learn | Over Intel | Predict | Gaps |")
        print("|---" * 7 + "|")
        sizeable = [row for row in map(compare, cases()) if row[0] > 100]
        _, fits, predictions = zip(*sizeable, strict=True)
        print(
            f"Of {len(fits)} sizeable: {geometric_mean(fits):.1f} times the faster peer's speed, "
            f"and {geometric_mean(predictions):.1f} times scikit-learn's in predict."
        )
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
