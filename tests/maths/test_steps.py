"""Plain SMO step by step, the general dual, and the small functions that the chapters call."""

from itertools import islice

import numpy as np
import pytest
from sklearn.svm import SVR, OneClassSVM

import svmlib as svm
from svmlib import Dual, Gaussian, data

X, y = data.blobs(30)
RULES = [svm.most_violating, svm.second_order, svm.random_pairs(0)]


def test_the_first_step_on_three_points_by_hand():
    points = np.array([[3.0, 3], [4, 3], [1, 1]])
    dual = Dual(points @ points.T, [1, 1, -1], C=0.1)
    step, alpha, _ = next(svm.smo_steps(dual))
    assert step == (0, 2, 8, 0, 0.1, (0, 0), 0.25, (0.1, 0.1))
    assert alpha.tolist() == [0.1, 0, 0.1]


@pytest.mark.parametrize("rule", RULES)
def test_each_step_is_feasible_and_uphill_and_they_reach_the_optimum(rule):
    C = np.linspace(0.2, 2, len(y))
    dual, W = Dual(X @ X.T, y, C), 0.0
    for step, alpha, E in svm.smo_steps(dual, choose=rule, tol=1e-7):
        assert step.after[1] == pytest.approx(np.clip(step.unclipped, step.L, step.H))
        assert ((alpha >= 0) & (alpha <= C)).all()
        assert abs(alpha @ y) < 1e-12
        np.testing.assert_allclose(E, dual.errors(alpha), atol=1e-12)
        assert dual.objective(alpha) >= W - 1e-12
        W = dual.objective(alpha)
    assert pytest.approx(svm.train(X, y, weights=C).certificate.primal) == W


def test_fixed_pairs_stall_short_of_the_optimum():
    order = np.random.default_rng(0).permutation(len(y))
    dual = Dual((X @ X.T)[order][:, order], y[order], 1)
    *_, (_, alpha, _) = islice(svm.smo_steps(dual, choose=svm.fixed_pairs()), 3000)
    assert dual.objective(alpha) < 0.99 * svm.train(X, y).certificate.dual


def test_a_warm_start_at_the_optimum_takes_no_step():
    model = svm.train(X, y, 10)
    assert list(svm.smo_steps(Dual(X @ X.T, y, 10), model.alpha)) == []


def test_regression_is_the_same_dual():
    K, target, epsilon = Gaussian(1)(X, X), X[:, 0] ** 2, 0.1
    signs = np.repeat([1, -1], len(X))
    dual = Dual(np.tile(K, (2, 2)), signs, C=3, p=signs * np.tile(target, 2) - epsilon)
    alpha = svm.solve(dual)
    f = dual.scores(alpha)[: len(X)] + dual.bias(alpha, dual.errors(alpha))
    peer = SVR(C=3, gamma=0.5, epsilon=epsilon, tol=1e-9).fit(X, target)
    np.testing.assert_allclose(f, peer.predict(X), atol=1e-5)


def test_the_one_class_machine_is_the_same_dual():
    nu = 0.25
    dual = Dual(Gaussian(1)(X, X), np.ones(len(X)), C=1, p=0)
    alpha = svm.solve(dual, start=np.full(len(X), nu))
    f = dual.scores(alpha) + dual.bias(alpha, dual.errors(alpha))
    peer = OneClassSVM(nu=nu, gamma=0.5, tol=1e-9).fit(X)
    np.testing.assert_allclose(f, peer.decision_function(X), atol=1e-5)


def test_margins_slacks_kinds_and_residuals():
    signs, f, alpha = [1, -1, 1, -1], [2.0, -1, 0.25, 0.5], [0.5, 0.5, 0, 1]
    assert svm.functional_margins(signs, f).tolist() == [2, 1, 0.25, -0.5]
    assert svm.geometric_margins(signs, f, [3, 4]).tolist() == [0.4, 0.2, 0.05, -0.1]
    assert svm.slacks(signs, f).tolist() == [0, 0, 0.75, 1.5]
    assert svm.point_kinds(alpha, 1).tolist() == ["free", "free", "zero", "bound"]
    assert svm.kkt_residuals(signs, f, alpha, 1).tolist() == [1, 0, 0.75, 0]


def test_margins_refuse_the_two_silent_mistakes():
    with pytest.raises(ValueError, match="−1 and \\+1"):
        svm.slacks([0, 1], [0.5, 0.5])
    with pytest.raises(ValueError, match="same shape"):
        svm.slacks([-1, 1], [[0.5], [0.5]])


def test_solve_stops_early_at_a_loose_tol():
    points, signs = data.moons(200)
    dual = Dual(Gaussian(0.5)(points, points), signs, C=10)
    rough, exact = svm.solve(dual, tol=0.5), svm.solve(dual)
    assert dual.violation(exact, dual.errors(exact)) < 1e-9
    assert 1e-9 < dual.violation(rough, dual.errors(rough)) <= 0.5
