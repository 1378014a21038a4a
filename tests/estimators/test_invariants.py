"""What must hold on any data."""

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy import sparse

from svmlib import SVC, SVR, OneClassSVM
from svmlib.maths.voting import class_scores, pairs, votes

seeds = st.integers(0, 10**6)
kernels = st.sampled_from(["linear", "poly", "rbf"])
estimators = st.sampled_from([SVC, SVR, OneClassSVM])
briefly = settings(max_examples=60)


def sample(seed, Estimator=SVC):
    rng = np.random.default_rng(seed)
    n, k = rng.integers(10, 40), rng.integers(2, 6)
    y = rng.permutation(np.arange(n) % k)
    X = rng.normal(size=(n, rng.integers(1, 6))) + y[:, None] / 2
    X *= rng.random(X.shape) < 0.8
    if Estimator is OneClassSVM:  # which refuses points that surround the origin
        X[:, 0] = np.abs(X[:, 0]) + 0.1
    return rng, X, y


def f(model, X):
    if isinstance(model, SVC):  # a rounding error in a pair's score can move a whole vote
        model.set_params(decision_function_shape="ovo")
    return model.predict(X) if isinstance(model, SVR) else model.decision_function(X)


@briefly
@given(seeds, estimators, kernels)
def test_every_small_fit_is_optimal_whatever_tol_is(seed, Estimator, kernel):
    _, X, y = sample(seed, Estimator)
    model = Estimator(kernel=kernel, coef0=1, tol=0.5).fit(X, y)
    for certificate in np.ravel(model.certificate_):
        assert certificate.primal == pytest.approx(certificate.dual, rel=1e-8, abs=1e-9)


@briefly
@given(seeds, estimators, kernels)
def test_the_order_of_the_rows_changes_nothing(seed, Estimator, kernel):
    rng, X, y = sample(seed, Estimator)
    order = rng.permutation(len(X))
    shuffled = Estimator(kernel=kernel).fit(X[order], y[order])
    assert f(shuffled, X) == pytest.approx(f(Estimator(kernel=kernel).fit(X, y), X), abs=1e-6)


@briefly
@given(seeds, estimators, kernels, st.sampled_from([np.array, sparse.csr_array]))
def test_a_weight_is_that_many_copies_of_the_row(seed, Estimator, kernel, form):
    rng, X, y = sample(seed, Estimator)
    copies = rng.integers(0, 4, len(X))
    copies[[y.argmin(), y.argmax()]] = 1
    options = {"kernel": kernel} | ({"class_weight": "balanced"} if Estimator is SVC else {})
    weighted = Estimator(**options).fit(form(X), y, copies)
    repeated = Estimator(**options).fit(X.repeat(copies, axis=0), y.repeat(copies))
    assert f(weighted, form(X)) == pytest.approx(f(repeated, X), abs=1e-6)


@briefly
@given(seeds, estimators, kernels)
def test_float32_is_solved_as_exactly_as_float64(seed, Estimator, kernel):
    _, X, y = sample(seed, Estimator)
    single = X.astype(np.float32)
    found, expected = (
        f(Estimator(kernel=kernel).fit(A, y), A) for A in (single, single.astype(float))
    )
    assert found == pytest.approx(expected, abs=1e-9)


@briefly
@given(seeds, st.floats(0.01, 1))
def test_nu_lies_between_the_shares_of_outliers_and_of_support_vectors(seed, nu):
    _, X, _ = sample(seed)
    model = OneClassSVM(nu=nu).fit(X)
    assert np.sum(model.predict(X) == -1) <= nu * len(X) + 1e-9
    assert len(model.support_) >= nu * len(X) - 1e-9


@briefly
@given(seeds, st.integers(2, 7))
def test_scores_settle_ties_and_never_overturn_a_vote(seed, k):
    scores = np.random.default_rng(seed).choice([-1e300, -1, 0, 0.5, 1e9], (5, len(pairs(k))))
    expected = np.zeros((5, k))
    for row, column in np.ndindex(scores.shape):
        first, second = pairs(k)[column]
        expected[row, first if scores[row, column] >= 0 else second] += 1
    assert (votes(scores, k) == expected).all()
    assert (class_scores(scores, k).round() == expected).all()


def test_a_small_sparse_matrix_gives_the_very_model_of_its_dense_form():
    """Its many empty rows are equal, so α is not unique, and rounding could choose another."""
    rng = np.random.default_rng(0)
    X, y = sparse.random(90, 40, density=0.003, format="csr", rng=rng), rng.integers(3, size=90)
    ours, dense = (SVC(kernel="linear").fit(form, y) for form in (X, X.toarray()))
    assert np.array_equal(ours.dual_coef_.toarray(), dense.dual_coef_)
