"""Chapter 10's checks accept other right answers, and explain wrong ones."""

import numpy as np
import pytest
from answering import defined_by, exercise, judge, mutated, settings
from playing import play, shown

from svmlib import Gaussian
from svmlib.labs import LABS
from svmlib.maths.fit import fit_problem
from svmlib.maths.problems import regression

X, t = LABS["regression"].example()


@pytest.mark.parametrize("order", [1, -1])
def test_any_b_with_the_least_slack_passes(order):
    def tube_bias(beta, t, g, epsilon, C):
        corners = sorted([*(t - g - epsilon), *(t - g + epsilon)])[::order]
        return min(corners, key=lambda b: np.maximum(0, abs(t - g - b) - epsilon).sum().round(9))

    assert judge("regression-bias", tube_bias=tube_bias).share == 1


@pytest.mark.parametrize(("C", "epsilon"), [(0.01, 0.2), (1, 0.2), (1, 0), (1, 2)])
def test_the_solution_agrees_with_a_real_fit(C, epsilon):
    fit = fit_problem(regression(t, C, epsilon), X, Gaussian(0.5))
    tube_bias = defined_by(exercise("regression-bias").code)["tube_bias"]
    assert tube_bias(fit.beta, t, fit.decision(X) - fit.b, epsilon, C) == pytest.approx(fit.b)


@pytest.mark.parametrize(
    ("right", "wrong", "reason"),
    [
        ("floors[free]", "(t - g)[free]", "not on f"),
        ("beta < 0, epsilon", "beta > 0, epsilon", "upper edge"),
        (" & (np.abs(beta) < C)", "", "slack has leaked"),
        ("if free.any():", "if True:", "No point is free"),
        ("return (floors", "return (t - g).mean(); (floors", "The mean does not"),
    ],
)
@pytest.mark.filterwarnings("ignore::RuntimeWarning")  # the mean of no free points
def test_a_bug_is_named(right, wrong, reason):
    verdict = mutated("regression-bias", right, wrong)
    assert verdict.share == 0 and reason in verdict.message


def test_the_lab_loses_its_last_support_vectors_where_the_answer_says():
    check, top = exercise("regression-level").check, t.argmax()
    stops = LABS["regression"].controls[0].stops()
    for given in settings("regression-level"):
        epsilon, level = check.key(given).values()
        moved, k = {"move": {str(top): [X[top, 0], given["top"]]}}, stops.index(epsilon)
        state, scene = play("regression", moved, {"set": {"epsilon": stops[k - 1]}})
        assert int(shown(scene)["support"]) > 0
        state, scene = play("regression", {"set": {"epsilon": epsilon}}, state=state)
        assert shown(scene)["support"] == "0"
        np.testing.assert_allclose(LABS["regression"].fit(state).decision(X), level)


def test_a_weak_pull_with_no_tube_finds_the_median():
    for given in settings("regression-constant"):
        fit = fit_problem(regression(np.array(given["t"]), 1e-6, 0), range(5), Gaussian(1))
        np.testing.assert_allclose(fit.decision(range(5)), given["t"][2], atol=1e-4)


def test_every_setting_is_the_same_case_of_the_theory():
    for given in settings("regression-two"):
        w, (floor, ceiling), _ = exercise("regression-two").check.right(**given).values()
        assert w == pytest.approx(given["C"] * np.ptp(given["x"])) and floor < ceiling
    for given in settings("regression-read"):
        off_edge = np.abs(np.subtract(given["t"], given["f"])) - given["epsilon"]
        assert np.abs(off_edge).min() > 0.05 and (off_edge < 0).sum() == 1
    for given in settings("regression-count"):
        assert given["nu"] * given["n"] % 1 == pytest.approx(0.5) and given["bound"] > 0


def test_fractions_and_either_order_pass():
    assert judge("regression-two", w="1", limits="9/2, 3/2", P=2).share == 1
    assert judge("regression-count", outside=12, support=13, free="7/2").share == 1
