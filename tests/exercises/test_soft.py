"""Chapter 4's checks accept other right answers, and explain wrong ones."""

import numpy as np
import pytest
from answering import defined_by, exercise, judge, mutated, numbers_in, settings

from svmlib import slacks, train
from svmlib.data import blobs
from svmlib.labs import LABS


@pytest.mark.parametrize("order", [1, -1])
def test_any_b_with_the_least_slack_passes(order):
    def bias(alpha, y, g, C):
        return min(sorted(y - g)[::order], key=lambda b: round(slacks(y, g + b).sum(), 9))

    assert judge("soft-bias", bias=bias).share == 1


def test_a_primal_that_recovers_the_points_passes():
    def primal_objective(alpha, y, K, b, C):
        values, vectors = np.linalg.eigh(K)
        X = vectors * np.sqrt(values.clip(0))
        w = (alpha * y) @ X
        return w @ w / 2 + C * sum(max(0, 1 - s * (w @ x + b)) for x, s in zip(X, y, strict=True))

    assert judge("soft-primal", primal_objective=primal_objective).share == 1


@pytest.mark.parametrize("C", [0.001, 1, 100])
def test_the_solutions_agree_with_a_real_fit(C):
    own = defined_by(exercise("soft-bias").code + "\n" + exercise("soft-primal").code)
    model = train(*blobs(40), C)
    b = own["bias"](model.alpha, model.y, model.X @ model.w, C)
    P = own["primal_objective"](model.alpha, model.y, model.X @ model.X.T, b, C)
    assert (b, P) == pytest.approx((model.b, model.certificate.dual))


@pytest.mark.parametrize(
    ("name", "right", "wrong", "reason"),
    [
        ("bias", "y - g,", "g - y,", "Check the sign"),
        ("bias", "y - g,", "1 - g,", "not always +1"),
        ("bias", "above_0 & below_C", "above_0", "slack leaks"),
        ("bias", "limits[free]", "limits", "Only free points"),
        ("bias", "alpha > 1e-9", "alpha > 0", "rounding error"),
        ("bias", "C - 1e-9", "C", "rounding error"),
        ("bias", "floors = np", "return 0; np", "No point is free"),
        ("bias", "if free.any():", "if True:", "No point is free"),
        ("bias", "limits[floors]", "limits[floors & above_0]", "α = 0 set floors"),
        ("primal", " / 2", "", "lost its ½"),
        ("primal", "(g + b)", "g", "whole score"),
        ("primal", "np.maximum(0, ", "(", "never negative"),
        ("primal", "y * (g + b)", "(g + b)", "lost their labels"),
        ("primal", "C * xi", "xi", "costs C"),
        ("primal", "xi.sum()", "xi.mean()", "not their mean"),
        ("primal", "xi.sum()", "xi[alpha > 0].sum()", "α = 0 can have slack"),
    ],
)
@pytest.mark.filterwarnings("ignore::RuntimeWarning")  # the mean of no free points
def test_a_bug_is_named(name, right, wrong, reason):
    verdict = mutated(f"soft-{name}", right, wrong)
    assert verdict.share == 0 and reason in verdict.message


def test_sets_in_any_order_and_fractions_pass():
    assert judge("soft-read", xi="3/5 7/5 .3 0 0 0", errors=[2], impossible={5, 3}).share == 1
    assert judge("soft-three", w="1/5, 1/5", limits="[-1/5, -2/5]", P="4/25").share == 1


def test_every_report_has_one_error_and_two_faults():
    check = exercise("soft-read").check
    for given in settings("soft-read"):
        answer = check.key(given)
        assert (len(answer["errors"]), len(answer["impossible"])) == (1, 2)


def test_the_new_prices_keep_the_scores():
    check = exercise("soft-units").check
    for given in settings("soft-units"):
        n, C, factor, copies = given.values()
        scaled, repeated, penalty = check.key(given).values()
        X, y = blobs(n, noise=0.6)
        f, longer = train(X, y, C).decision(X), (np.tile(X, (copies, 1)), np.tile(y, copies))
        assert np.allclose(train(factor * X, y, scaled).decision(factor * X), f)
        assert np.allclose(train(*longer, repeated).decision(X), f)
        assert repeated == pytest.approx(1 / (2 * penalty * n * copies))


def test_cheap_slack_gives_every_point_to_the_larger_class():
    check, rng = exercise("soft-minority").check, np.random.default_rng(0)
    for given in settings("soft-minority"):
        y = np.repeat([-1, 1], list(given.values()))
        X = rng.normal(y, 0.2)
        f = train(X, y, 1e-5).decision(X)
        claim = check.lettered(given)[check.key(given)["choice"]].text
        assert {round(score) for score in f} == set(numbers_in(claim))


def test_the_lab_bears_out_the_stretch():
    lab, check = LABS["soft-margin"], exercise("soft-stretch").check
    width, slack = check.right(0.01).values()
    stated = numbers_in(exercise(check.name).statement)
    assert stated.index(round(width, 2)) < stated.index(round(slack, 2))
    for given in settings("soft-stretch"):
        assert given["C"] in lab.controls[0].stops()
        scene = lab.update(lab.begin(), {"set": {"C": 0.01}}, {"set": given})[1]
        shown = {readout["name"]: readout["text"] for readout in scene["readouts"]}
        assert shown["bound"] == "20" and check.judge(shown, given).share == 1
        ratio = given["C"] / 0.01
        assert check.judge({"width": 8.73 / ratio, "slack": 20 - 5.25 * ratio}, given).share == 1


def test_the_limits_enclose_exactly_the_optimal_b():
    check = exercise("soft-three").check
    for given in settings("soft-three"):
        w, (low, high), P = check.key(given).values()
        for b in (low - 0.01, low, high, high + 0.01):
            cost = np.dot(w, w) / 2 + given["C"] * slacks(check.y, np.dot(given["X"], w) + b).sum()
            assert np.isclose(cost, P) == (low <= b <= high)


def test_the_classifier_always_gives_up():
    check = exercise("soft-flat").check
    for given in settings("soft-flat"):
        alpha, b, P = check.key(given).values()
        assert np.multiply(alpha, [1, -1, 1]) @ given["x"] == pytest.approx(0, abs=1e-9)
        assert (b, P) == pytest.approx((given["outer"], 2 * given["C"]))
