"""Classification, with any number of classes."""

from collections.abc import Mapping
from typing import Any, Self

import numpy as np
from sklearn.base import ClassifierMixin
from sklearn.utils import assert_all_finite
from sklearn.utils.multiclass import check_classification_targets

from ..maths.arrays import Array
from ..maths.kernels import Kernel
from ..maths.problems import classification
from ..maths.voting import class_scores, contests, pairs, pairs_of_each
from ..scale.fitting import Outcome
from .base import BaseSVM
from .parameters import FOR_PROBABILITIES
from .weights import class_weights, row_weights

FEW_CLASSES = 10  # up to here, one product with a column for every pair is the quicker


class SVC(ClassifierMixin, BaseSVM):  # type: ignore[misc]
    """A support vector classifier, with the parameters and attributes of `sklearn.svm.SVC`.

    It also has `certificate_`: the primal and dual objectives, between which the optimum lies.
    With more than two classes that is a list, with one for each pair. `shrinking`, `break_ties`
    and `random_state` change nothing. docs/estimators.md lists the other differences.
    """

    probability: bool | str = "deprecated"  # for pickles of version 0.3, which do not hold it

    def __init__(
        self,
        *,
        C: float = 1.0,
        kernel: str | Kernel = "rbf",
        degree: int = 3,
        gamma: float | str = "scale",
        coef0: float = 0.0,
        shrinking: bool = True,
        probability: bool | str = "deprecated",
        tol: float = 1e-3,
        cache_size: float = 200,
        class_weight: Mapping[Any, float] | str | None = None,
        verbose: int = False,
        max_iter: int = -1,
        decision_function_shape: str = "ovr",
        break_ties: bool = False,
        random_state: Any = None,
    ) -> None:
        self.C = C
        self.kernel = kernel
        self.degree = degree
        self.gamma = gamma
        self.coef0 = coef0
        self.shrinking = shrinking
        self.probability = probability
        self.tol = tol
        self.cache_size = cache_size
        self.class_weight = class_weight
        self.verbose = verbose
        self.max_iter = max_iter
        self.decision_function_shape = decision_function_shape
        self.break_ties = break_ties
        self.random_state = random_state

    def fit(self, X: Any, y: Any, sample_weight: Any = None) -> Self:
        """Fit to points X, shape (n, m), and labels y. A row's weight is a factor on its C."""
        X = self._begin(X)
        y, weights = self._targets(y, X.shape[0]), row_weights(sample_weight, X.shape[0])
        labels = self._number_classes(y, weights)
        weights, k = np.where(labels >= 0, weights, 0), len(self.classes_)
        factors = weights * self.class_weight_[labels]
        side = -1 if k == 2 else 1  # with just two classes, f is positive for the second
        jobs = (
            (rows, classification(side * signs, float(self.C) * factors[rows]))
            for rows, signs in contests(labels, k)
        )
        outcomes = self._solve(X, weights, jobs, k * (k - 1) // 2)
        support, beta = packed(labels, k, outcomes)
        self.n_support_ = np.bincount(labels[support], minlength=k).astype(np.int32)
        self.n_iter_ = np.array([o.steps for o in outcomes], np.int32)
        self._keep(X, support, beta, outcomes)
        return self

    def decision_function(self, X: Any) -> Array:
        """Return f, shape (n,). Many classes have a column each ("ovr"), or one a pair ("ovo")."""
        blocks = []
        for f in self._scores(X):
            if len(self.classes_) == 2:
                f = f[:, 0]
            elif self.decision_function_shape == "ovr":
                f = class_scores(f, len(self.classes_))
            blocks.append(f)
        return np.concatenate(blocks)

    def predict(self, X: Any) -> Array:
        """Return the class with the most votes. The scores settle a tie."""
        winners = [
            f[:, 0] > 0 if f.shape[1] == 1 else class_scores(f, len(self.classes_)).argmax(axis=1)
            for f in self._scores(X)
        ]
        return self.classes_[np.concatenate(winners, dtype=np.intp)]

    @property
    def predict_proba(self) -> Any:
        """An SVM gives scores, not probabilities, so this only says what to use."""
        raise AttributeError(f"SVC has no predict_proba. {FOR_PROBABILITIES}")

    def _number_classes(self, y: Array, weights: Array) -> Array:
        """Find the classes that have any weight. Return each row's class, or −1 if it has none."""
        if y.dtype.kind not in "biuU":
            assert_all_finite(y, input_name="y")
        try:
            classes, labels = np.unique(y, return_inverse=True)
        except TypeError:
            raise ValueError(
                "Unknown label type: y has missing labels, or mixes text and numbers."
            ) from None
        if y.dtype.kind not in "biuU" or 2 * len(classes) > len(y):  # else it has nothing to say
            check_classification_targets(y)
        if len(classes) < 2:
            raise ValueError("The number of classes has to be greater than one; got 1 class.")
        totals = np.bincount(labels, weights)
        factors = class_weights(self.class_weight, classes, totals)
        kept = totals * factors > 0
        if kept.sum() < 2:
            raise ValueError(
                "Invalid input - all samples with positive weights belong to the same class."
            )
        self.classes_, self.class_weight_ = classes[kept], factors[kept]
        return np.where(kept[labels] & (weights > 0), np.cumsum(kept)[labels] - 1, -1)

    def _sums(self, X: Any, beta: Array) -> Array:
        k = len(self.classes_)
        if k == 2:
            return super()._sums(X, beta)
        ends = np.cumsum(self.n_support_)
        groups = zip(map(slice, ends - self.n_support_, ends), pairs_of_each(k)[0], strict=True)
        if k <= FEW_CLASSES:
            by_pair = np.zeros((beta.shape[1], len(self.intercept_)))
            for members, its_pairs in groups:
                by_pair[members, its_pairs] = beta.T[members]
            return self._sum_over(slice(None), X, by_pair)
        f = np.zeros((len(self.intercept_), X.shape[0]))
        for members, its_pairs in groups:
            f[its_pairs] += self._sum_over(members, X, beta.T[members]).T
        return f.T


def packed(labels: Array, k: int, outcomes: list[Outcome]) -> tuple[Array, Array]:
    """Return the support rows, class by class, and their β against each of the k − 1 others."""
    beta = np.zeros((k - 1, len(labels)))
    for (i, j), outcome in zip(pairs(k), outcomes, strict=True):
        beta[np.where(labels[outcome.rows] == i, j - 1, i), outcome.rows] = outcome.fit.beta
    support = np.flatnonzero(beta.any(axis=0))
    support = support[np.argsort(labels[support], kind="stable")]
    return support, beta.take(support, axis=1)
