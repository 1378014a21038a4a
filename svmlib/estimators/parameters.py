"""The values that each parameter may take."""

from collections.abc import Callable, Mapping
from math import inf
from numbers import Integral, Real
from typing import Any

import numpy as np

Test = Callable[[Any], bool]

FOR_PROBABILITIES = (
    "For probabilities, use sklearn.calibration.CalibratedClassifierCV(SVC(), ensemble=False)."
)


def number(test: Test, kind: type = Real) -> Test:
    return lambda value: isinstance(value, kind) and test(value)


def word(*words: str) -> Test:
    return lambda value: isinstance(value, str) and value in words


def instance(*kinds: type) -> Test:
    return lambda value: isinstance(value, kinds)


# For each parameter: what it must be, in words, and then tests, of which it must pass one.
RULES: dict[str, tuple[str, *tuple[Test, ...]]] = {
    "C": ("a positive number, or np.inf for a hard margin", number(lambda C: C > 0)),
    "nu": ("a number above 0 and at most 1", number(lambda nu: 0 < nu <= 1)),
    "epsilon": ("a finite number ≥ 0", number(lambda epsilon: 0 <= epsilon < inf)),
    "kernel": (
        "'linear', 'poly', 'rbf', 'sigmoid', 'precomputed' or a function (X, Z) -> matrix",
        word("linear", "poly", "rbf", "sigmoid", "precomputed"),
        lambda kernel: callable(kernel) and not isinstance(kernel, type),
    ),
    "degree": ("an integer ≥ 0", number(lambda degree: degree >= 0, Integral)),
    "gamma": (
        "'scale', 'auto' or a finite number ≥ 0",
        word("scale", "auto"),
        number(lambda gamma: 0 <= gamma < inf),
    ),
    "coef0": ("a finite number", number(lambda coef0: -inf < coef0 < inf)),
    "tol": ("a finite, positive number", number(lambda tol: 0 < tol < inf)),
    "cache_size": ("a finite, positive number of MB", number(lambda size: 0 < size < inf)),
    "max_iter": ("an integer ≥ 0, or -1 for no limit", number(lambda most: most >= -1, Integral)),
    "class_weight": ("a dict, 'balanced' or None", word("balanced"), instance(Mapping, type(None))),
    "decision_function_shape": ("'ovr' or 'ovo'", word("ovr", "ovo")),
    "break_ties": ("True or False", instance(bool, np.bool_)),
    "shrinking": ("True or False", instance(bool, np.bool_)),
    "verbose": (
        "True, False or an integer ≥ 0",
        instance(np.bool_),
        number(lambda level: level >= 0, Integral),
    ),
    "random_state": (
        "an integer ≥ 0, a RandomState or None",
        instance(np.random.RandomState, type(None)),
        number(lambda seed: seed >= 0, Integral),
    ),
}


def check_parameters(estimator: object) -> None:
    """Refuse a parameter that makes no sense, and say what would."""
    if getattr(estimator, "probability", False) not in (False, "deprecated"):
        raise ValueError(f"The 'probability' parameter of SVC must be False. {FOR_PROBABILITIES}")
    for name, value in vars(estimator).items():
        if name in RULES:
            wanted, *tests = RULES[name]
            if not any(test(value) for test in tests):
                owner = type(estimator).__name__
                raise ValueError(
                    f"The {name!r} parameter of {owner} must be {wanted}, not {value!r}."
                )
