"""Fits at the edges: degenerate optima, wild values, tiny scales and limits on the steps."""

import numpy as np
import pytest
from scipy import sparse
from sklearn import svm

from svmlib import (
    SVC,
    SVR,
    Gaussian,
    Linear,
    NotSeparableError,
    OneClassSVM,
    Polynomial,
    Sigmoid,
    data,
    train,
)
from svmlib.maths.fit import fit_problem
from svmlib.maths.problems import classification, novelty, regression

pytestmark = pytest.mark.filterwarnings("error::sklearn.exceptions.ConvergenceWarning")
sizes = pytest.mark.parametrize("n", [60, 300, 900, 1500])


def normal(n, m=3, seed=0):
    return np.random.default_rng(seed).normal(size=(n, m))


def noisy_labels(X, seed=1):
    return X[:, 0] + X[:, 1] + normal(len(X), 1, seed)[:, 0] > 0


@sizes
@pytest.mark.parametrize("kernel", ["linear", "rbf"])
def test_a_tube_that_holds_every_point_has_no_support_vectors(n, kernel):
    for seed in range(5):
        X = normal(n, seed=seed)
        t = 0.01 * X[:, 0]
        model = SVR(kernel=kernel).fit(X, t)
        assert len(model.support_) == 0 and model.certificate_.optimal
        assert model.intercept_ == pytest.approx((t.min() + t.max()) / 2)


@pytest.mark.parametrize("n", [500, 2000])
@pytest.mark.parametrize("nu", [1e-6, 1e-3, 0.01, 0.3])
@pytest.mark.parametrize("gamma", ["scale", 0.01, 30])
def test_at_most_a_share_nu_of_the_training_rows_is_flagged(n, nu, gamma):
    X = np.random.default_rng(0).uniform(size=(n, 4))
    model = OneClassSVM(nu=nu, gamma=gamma).fit(X)
    assert np.sum(model.predict(X) == -1) <= nu * n <= len(model.support_)


@pytest.mark.parametrize("n", [600, 1500])
@pytest.mark.parametrize("zeros", [1 / 600, 0.45, 0.7])
def test_a_sparse_column_of_huge_values_and_zeros_gives_the_dense_model(n, zeros):
    rng, X = np.random.default_rng(0), normal(n, 2)
    stamps = np.where(np.arange(n) < zeros * n, 0, 1.7e9 + X[:, 1])
    words = sparse.random(n, 500, density=0.004, rng=rng)
    X, y = sparse.hstack([words, np.c_[X[:, 0], stamps]], format="csr"), noisy_labels(X)
    f = SVC(gamma=0.5, tol=1e-7).fit(X, y).decision_function(X)
    expected = train(X.toarray(), y, kernel=Gaussian(1)).decision(X.toarray())
    np.testing.assert_allclose(f, expected, atol=1e-5)


@sizes
@pytest.mark.parametrize("kernel", ["linear", "poly"])
def test_a_one_class_svm_whose_w_is_zero_is_refused(n, kernel):
    X = normal(n // 2, 2)
    with pytest.raises(ValueError, match=r"w = 0.*rbf"):
        OneClassSVM(kernel=kernel, nu=0.05).fit(np.vstack([X, -X]))
    with pytest.raises(ValueError, match="w = 0"):
        fit_problem(novelty(np.ones(len(X)), 0.05), X - X.mean(axis=0), Linear())


@sizes
@pytest.mark.parametrize("kernel", ["linear", "rbf"])
@pytest.mark.parametrize("slope", [0.01, 1])
def test_a_hard_tube_is_certified(n, kernel, slope):
    X = normal(n, 2)
    t = slope * X[:, 0]
    model = SVR(kernel=kernel, C=np.inf).fit(X, t)
    assert abs(model.certificate_.gap) <= (1e-6 if n <= 1000 else 1e-3)
    assert np.abs(model.predict(X) - t).max() <= 0.1 + 1e-5


def test_fit_problem_says_why_there_is_no_hard_tube_or_margin():
    with pytest.raises(NotSeparableError, match="larger epsilon"):
        fit_problem(regression(np.array([0, 1, 0]), np.inf, 0.1), [0, 1, 2], Linear())
    with pytest.raises(NotSeparableError, match="finite C"):
        fit_problem(classification(np.array([-1, 1, -1]), np.inf), [0, 1, 2], Linear())


@pytest.mark.parametrize("shift", [1e6, 1e7, 1e9])
def test_points_or_targets_far_from_zero_change_only_b(shift):
    X = normal(200)
    t = X[:, 0] + normal(200, 1, seed=1)[:, 0]
    expected = SVR(kernel="linear").fit(X, t).predict(X)
    for dx, dt in [(shift, 0), (0, shift)]:
        fit = fit_problem(regression(t + dt, 1, 0.1), X + dx, Linear())
        model = SVR(kernel="linear").fit(X + dx, t + dt)
        assert fit.certificate.optimal and model.certificate_.optimal
        for f in (fit.decision(X + dx), model.predict(X + dx)):
            np.testing.assert_allclose(f - dt, expected, atol=1e-5)


@sizes
@pytest.mark.parametrize("kernel", ["linear", "rbf"])
@pytest.mark.parametrize("Estimator", [SVC, SVR, OneClassSVM])
def test_a_limit_that_is_not_reached_changes_nothing(n, kernel, Estimator):
    X, y = data.moons(n)
    free = Estimator(kernel=kernel).fit(X + 3, y)
    limited = Estimator(kernel=kernel, max_iter=int(np.max(free.n_iter_)) + 1).fit(X + 3, y)
    assert np.array_equal(limited.dual_coef_, free.dual_coef_)
    assert limited.n_iter_ == free.n_iter_


@sizes
@pytest.mark.parametrize("wild", [999_999_999, -999_999_999])
@pytest.mark.parametrize("column", [0, 2])
def test_one_wild_cell_is_fitted(n, wild, column):
    X = normal(n)
    y = noisy_labels(X)
    X[7, column] = wild
    model = SVC(kernel="linear").fit(X, y)
    # Either the row is far on its own side, or it costs little to ignore its column.
    rest = np.arange(n) != 7
    choices = [
        svm.SVC(kernel="linear", tol=1e-6).fit(A[rest], y[rest])
        for A in (X, X * (np.arange(3) != column))
    ]
    assert min(np.abs(model.coef_ - peer.coef_).max() for peer in choices) < 0.02
    assert model.certificate_.gap <= 1e-3
    if n <= 300:
        np.testing.assert_allclose(train(X, y).w, model.coef_[0], atol=1e-4)


@pytest.mark.parametrize("n", [300, 1000, 1500])
def test_small_targets_take_the_steps_of_the_same_problem_rescaled(n):
    X, unit = normal(n), 2.0**-13
    t = np.sin(X[:, 0]) + 0.05 * normal(n, 1, seed=1)[:, 0]
    small, usual = SVR(C=100 * unit, epsilon=0.1 * unit).fit(X, unit * t), SVR(C=100).fit(X, t)
    np.testing.assert_allclose(small.predict(X) / unit, usual.predict(X), atol=2e-3)
    assert small.n_iter_ <= 1.5 * usual.n_iter_


@sizes
@pytest.mark.parametrize("kernel", ["linear", "rbf"])
@pytest.mark.parametrize("wild", [999_999_999, -1e20, 9.97e36])
def test_a_wild_target_counts_as_any_other_that_is_outside_the_tube(n, kernel, wild):
    X = normal(n)
    t = np.sin(X[:, 0]) + X[:, 1] + 0.1 * normal(n, 1, seed=1)[:, 0]
    models = [
        SVR(kernel=kernel, tol=1e-6).fit(X, np.append(far, t[1:]))
        for far in (wild, 50 * np.sign(wild))
    ]
    np.testing.assert_allclose(models[0].predict(X), models[1].predict(X), atol=1e-4)
    assert models[0].certificate_.dual == pytest.approx(abs(wild), rel=1e-5)


def test_a_far_target_that_the_model_can_reach_is_not_clipped():
    x = np.append(np.linspace(0, 1, 50), 1e5)
    fit = fit_problem(regression(2 * x, 10, 0.01), x, Linear())
    assert fit.decision([1e5]) == pytest.approx(2e5 - 0.01) and fit.certificate.optimal


def test_an_exact_fit_on_a_nearly_singular_kernel_matrix_ends_soon():
    X = normal(900, 1)
    model = SVR(epsilon=0, max_iter=1_000_000).fit(X, np.sin(X[:, 0]))
    assert model.certificate_.optimal


@pytest.mark.parametrize("n", [300, 1500])
def test_a_constant_added_to_a_one_class_kernel_changes_nothing(n):
    K = Gaussian(1)(normal(n), normal(n))
    f, g = (
        OneClassSVM(kernel="precomputed", tol=1e-6).fit(A).decision_function(A) for A in (K, K - 1)
    )
    np.testing.assert_allclose(f, g, atol=1e-4)


@pytest.mark.parametrize("kernel", [Polynomial(2), Sigmoid(0.1), Gaussian(1), Linear()], ids=str)
def test_the_books_kernels_take_a_sparse_matrix(kernel):
    X = sparse.random(300, 200, density=0.02, format="csr", rng=np.random.default_rng(0))
    y = np.ravel(X[:, :100].sum(axis=1) > X[:, 100:].sum(axis=1))
    f, g = (SVC(kernel=kernel).fit(A, y).decision_function(A) for A in (X, X.toarray()))
    np.testing.assert_allclose(f, g, atol=1e-6)
