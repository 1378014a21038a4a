"""Every estimator, on each side of each change of method, against a gap that is worked out here.

The gap uses only a model's public attributes. scikit-learn's dual must be no higher than ours.
"""

import itertools
import warnings

import numpy as np
import pytest
from scipy import sparse
from scipy.optimize import linprog
from scipy.spatial.distance import cdist
from sklearn import svm
from sklearn.base import is_regressor
from sklearn.exceptions import ConvergenceWarning

import svmlib
from svmlib.estimators.base import FEW_PAIRS
from svmlib.scale.fitting import SMALL
from svmlib.scale.posing import MAX_DOUBLED, MAX_STORED

ROWS = [4, 40, *sorted(n + more for n in {MAX_DOUBLED, MAX_STORED, SMALL} for more in (0, 1)), 1500]
MOST_EXACT_CLASSES = max(k for k in range(2, 99) if k * (k - 1) // 2 <= FEW_PAIRS)
SHAPES = ["plain", "grid", "noise", "far", "constant", "wide", "uneven"]


def kernel_matrix(kernel, gamma, X):
    if kernel == "rbf":
        return np.exp(-gamma * cdist(X, X, "sqeuclidean"))
    return X @ X.T if kernel == "linear" else (gamma * X @ X.T + 1) ** 2


def draw(seed, name, n):
    """Return a random problem. Grids, tiny C and wide tubes make its optimum degenerate."""
    rng = np.random.default_rng([seed, n, len(name)])
    shape, kernel = rng.choice(SHAPES), str(rng.choice(["linear", "poly", "rbf"]))
    X = rng.normal(size=(n, 120 if shape == "wide" else rng.integers(1, 7)))
    X = {
        "grid": X.round(),
        "constant": np.ones_like(X),
        "wide": X * (rng.random(X.shape) < 0.03),
        "uneven": X * np.geomspace(0.01, 5, X.shape[1]),
    }.get(shape, X)
    t = rng.normal(size=n) * rng.choice([0.01, 0.5]) + (shape != "noise") * np.sin(X.sum(axis=1))
    options = {
        "kernel": kernel,
        "gamma": rng.choice([0.1, 1]) / X.shape[1],
        "degree": 2,
        "coef0": 1,
    }
    if name == "OneClassSVM":
        X[:, 0] += rng.choice([0, 4])
        options["nu"] = rng.choice([1e-4, 0.05, 0.5, 0.999])
    else:
        options["C"] = rng.choice([1e-4, 0.1, 1, 30])
    if name == "SVC":
        k = min(n, rng.choice([2, 2, MOST_EXACT_CLASSES, MOST_EXACT_CLASSES + 1]))
        t = t.argsort().argsort() * k // n
    if name == "SVR":
        unit = rng.choice([1e-4, 1, 1e3])
        t = unit * (t + rng.choice([0, 100]))
        options |= {"C": unit * options["C"], "epsilon": unit * rng.choice([0, 0.1, 5])}
    weights = rng.uniform(0.2, 3, n) if rng.random() < 0.3 else np.ones(n)
    # A shift changes neither of these kernels' models, so the peer is spared it.
    shift = 2.0**20 * (shape == "far" and kernel != "poly" and name != "OneClassSVM")
    return X + shift - shift, shift, t, weights, options, rng.choice(["dense", "sparse", "stored"])


def problems(model, t):
    """Yield each binary problem's rows, its β, and the sign that each row wants of f."""
    n, coefficients = len(t), sparse.csr_array(model.dual_coef_).toarray()
    beta = np.zeros((len(coefficients), n))
    beta[:, model.support_] = coefficients
    if not hasattr(model, "classes_"):
        yield np.arange(n), beta[0], None
        return
    for i, j in itertools.combinations(model.classes_, 2):
        rows = np.flatnonzero((t == i) | (t == j))
        signs = np.where(t[rows] == i, 1, -1) * (-1 if len(model.classes_) == 2 else 1)
        yield rows, beta[np.where(t[rows] == i, j - 1, i), rows], signs


def dual_of(model, K, t, rows, beta, signs):
    """Return W, from either library's β."""
    gain = 0 if signs is None else beta @ signs
    if is_regressor(model):
        gain = beta @ (t - t.mean()) - model.epsilon * np.abs(beta).sum()
    return gain - beta @ K[np.ix_(rows, rows)] @ beta / 2


def primal_of(model, K, t, rows, beta, signs, weights, f):
    """Return the primal, having checked that β is feasible and that it describes the scores f."""
    C, f, g = getattr(model, "C", 1) * weights[rows], f[rows], K[np.ix_(rows, rows)] @ beta
    mass = np.abs(beta).sum()
    assert (np.abs(beta) <= C * (1 + 1e-12)).all()
    assert abs(beta.sum() - getattr(model, "nu", 0) * C.sum()) <= 1e-10 * mass
    assert np.ptp(f - g) <= 1e-7 * max(np.abs(f).max(), np.abs(g).max(), np.abs(t).max())
    if is_regressor(model):
        return beta @ g / 2 + C @ np.maximum(0, np.abs(t - f) - model.epsilon)
    if signs is None:
        return beta @ g / 2 + C @ np.maximum(0, -f) + mass * np.mean(f - g)
    assert (beta * signs >= 0).all()
    return beta @ g / 2 + C @ np.maximum(0, 1 - signs * f)


def scores_of(model, X):
    """Return f, with a column for each binary problem."""
    if hasattr(model, "classes_"):
        model.set_params(decision_function_shape="ovo")
    f = model.predict(X) if is_regressor(model) else model.decision_function(X)
    return f.reshape(X.shape[0], -1)


def check(seed, name, n):
    X, shift, t, weights, options, form = draw(seed, name, n)
    K = kernel_matrix(options["kernel"], options["gamma"], X)
    with warnings.catch_warnings(action="ignore", category=ConvergenceWarning):
        peer = getattr(svm, name)(max_iter=3000, **options).fit(X, t, weights)
    given = {"dense": X + shift, "sparse": sparse.csr_array(X + shift), "stored": K}[form]
    model = getattr(svmlib, name)(
        **options | ({"kernel": "precomputed"} if form == "stored" else {})
    )
    try:
        with warnings.catch_warnings(action="error"):
            model.fit(given, t, weights)
    except ValueError as error:
        # Then the origin must be a weighted mean of the points, within the box.
        assert "w = 0" in str(error) and options["kernel"] == "linear"
        bounds, total = (
            np.c_[0 * weights, weights / options["nu"] / weights.sum()],
            [0] * X.shape[1],
        )
        assert linprog(0 * weights, None, None, np.c_[X, np.ones(n)].T, [*total, 1], bounds).success
        return
    scores = scores_of(model, given)
    exact = n <= SMALL and scores.shape[1] <= FEW_PAIRS
    proofs = np.ravel(model.certificate_)
    for ours, theirs, f, proof in zip(
        problems(model, t), problems(peer, t), scores.T, proofs, strict=True
    ):
        primal, dual = primal_of(model, K, t, *ours, weights, f), dual_of(model, K, t, *ours)
        allowed = (1e-6 if exact else 1e-3) * max(abs(primal), abs(dual))
        assert abs(primal - dual) <= allowed
        assert abs(proof.dual - dual) <= allowed and abs(proof.primal - primal) <= allowed
        assert dual_of(peer, K, t, *theirs) <= dual + allowed
    if name == "OneClassSVM":
        assert weights @ (model.predict(given) == -1) <= options["nu"] * weights.sum() * (1 + 1e-12)


@pytest.mark.parametrize("n", ROWS)
@pytest.mark.parametrize("name", ["SVC", "SVR", "OneClassSVM"])
def test_a_fit_is_as_near_to_the_optimum_as_it_says(name, n):
    for seed in range(12 if n < 100 else 5):
        check(seed, name, n)
