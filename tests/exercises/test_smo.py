"""Chapter 5's checks accept other right answers, and explain wrong ones."""

import numpy as np
import pytest
from answering import defined_by, exercise, judge, mutated, settings

from svmlessons.ch05_smo.checks import after_step, linear_dual
from svmlib import Dual, most_violating, train
from svmlib.data import blobs
from svmlib.exercises.finding import find
from svmlib.labs import LABS

CHOOSE_BY_LOOPS = """
def choose_pair(alpha, y, E, C):
    best = [0, 0, 0]
    for i in range(len(y)):
        for j in range(len(y)):
            up = alpha[i] < C - 1e-9 if y[i] > 0 else alpha[i] > 1e-9
            down = alpha[j] > 1e-9 if y[j] > 0 else alpha[j] < C - 1e-9
            if up and down and E[j] - E[i] >= best[2]:  # the last of any ties
                best = [i, j, E[j] - E[i]]
    return best
"""

STEP_BY_CLIPPING = """
def pair_step(alpha, y, K, E, i, j, C):
    a1, a2 = alpha[i], alpha[j]
    if y[i] == y[j]:
        L, H = max(0, a1 + a2 - C), min(C, a1 + a2)
    else:
        L, H = max(0, a2 - a1), min(C, a2 - a1 + C)
    eta = max(K[i, i] + K[j, j] - 2 * K[i, j], 1e-12)
    new2 = min(max(a2 + y[j] * (E[i] - E[j]) / eta, L), H)
    new1 = a1 + y[i] * y[j] * (a2 - new2)
    return [0 if abs(a) < 1e-12 else C if abs(a - C) < 1e-12 else a for a in (new1, new2)]
"""


@pytest.mark.parametrize(
    ("name", "code"), [("smo-choose", CHOOSE_BY_LOOPS), ("smo-step", STEP_BY_CLIPPING)]
)
def test_other_algorithms_pass(name, code):
    for source in code, exercise(name).code:
        for seed in range(15):
            verdict = find(name).judge(defined_by(source), {"seed": seed})
            assert verdict.share == 1, verdict.message


@pytest.mark.parametrize(
    ("right", "wrong", "reason"),
    [
        ("return i, j,", "return j, i,", "up point first"),
        ("max(0.0, E[j] - E[i])", "E[j] - E[i]", "never negative"),
        ("up[E[up].argmin()], down[E[down].argmax()]", "E.argmin(), E.argmax()", "all the errors"),
        ("    up = ", "    y = abs(y)\n    up = ", "describe αy"),
        ("    up = ", "    C = 1e9\n    up = ", "wall at C"),
        ("up[E[up].argmin()]", "E[up].argmin()", "should return"),
        ("return i, j,", "return i + 0.0, j,", "row numbers"),
    ],
)
def test_a_wrong_choice_of_pair_is_explained(right, wrong, reason):
    verdict = mutated("smo-choose", right, wrong)
    assert verdict.share == 0 and reason in verdict.message


@pytest.mark.parametrize(
    ("right", "wrong", "reason"),
    [
        ("(new1, new2)]", "(new2, new1)]", "alpha[i] first"),
        ("y[i] * y[j] * (a2 - new2)", "(a2 - new2) * (1 if a1 else -1)", "y₁y₂"),
        ("L), H)", "H), L)", "L and H swapped"),
        ("E[i] - E[j]", "E[j] - E[i]", "downhill"),
        ("    new2 = ", "    if eta < 1e-9: return a1, a2\n    new2 = ", "straight line"),
        ("    return [", "    return new1, new2\n    return [", "just off the wall"),
        ("L), H)", "0), C)", "not to [0, C]"),
        ("L), H)", "-99), 99)", "outside the square"),
        ("max(0, a1 + a2 - C)", "0", "should return"),
        ("min(C, a2 - a1 + C)", "C", "should return"),
    ],
)
def test_a_wrong_step_is_explained(right, wrong, reason):
    assert right in STEP_BY_CLIPPING
    verdict = judge("smo-step", STEP_BY_CLIPPING.replace(right, wrong))
    assert verdict.share == 0 and reason in verdict.message


def test_clipping_each_multiplier_alone_is_explained():
    verdict = mutated("smo-step", "np.where(way > 0, C - old, old).min()", "1e9")
    assert verdict.share == 0 and "breaks the balance" in verdict.message


@pytest.mark.parametrize("C", [0.01, 0.7, 10])
def test_the_two_solutions_train_an_svm(C):
    my = defined_by(exercise("smo-choose").code + "\n" + exercise("smo-step").code)
    X, y = blobs(30)
    dual, alpha = Dual(X @ X.T, y, C), np.zeros(30)
    for _ in range(5000):
        E = dual.errors(alpha)
        i, j, violation = my["choose_pair"](alpha, y, E, C)
        if violation < 1e-7:
            break
        alpha[[i, j]] = my["pair_step"](alpha, y, dual.K, E, i, j, C)
    assert (alpha * y) @ X == pytest.approx(train(X, y, C).w, abs=1e-5)


def test_fractions_and_lists_pass():
    answer = {"errors": "1/5, 2/5, 7/5", "alpha": [0.2, 0, 0.2], "bias": "(−9/5, −7/5)"}
    assert judge("smo-finish", **answer).share == 1


def test_the_lab_bears_out_the_first_step():
    lab, check = LABS["smo"], find("smo-first")
    state = lab.begin()
    for given in settings("smo-first"):
        answer = {}
        for size, C in given.items():
            assert C in lab.controls[1].stops()
            _, view = lab.update(state, {"set": {"C": C}})
            answer[f"at_{size}"] = next(r["text"] for r in view["readouts"] if r["name"] == "dual")
            assert "unequal" in view["working"][0] and view["working"][1].endswith(str(check.ETA))
        assert check.judge(answer, given).share == 1


def test_a_wall_of_the_first_multiplier_sets_l():
    for given in settings("smo-limits"):
        right = find("smo-limits").right(**given)
        assert 0 < right["equal"][0] != right["unequal"][0] > 0


def test_the_three_points_finish_at_a_wall():
    for given in settings("smo-finish"):
        right, C = find("smo-finish").right(**given), given["C"]
        dual, start = linear_dual(given["X"], [1, 1, -1], C), given["start"] * np.array([1, 0, 1])
        assert most_violating(dual, start, right["errors"]) == (0, 2)
        assert list(right["alpha"]) == [C, 0, C]
        assert right["bias"][0] < right["bias"][1] - 0.1


def test_stale_errors_hide_an_optimum():
    for given in settings("smo-stale"):
        dual, alpha, stale = find("smo-stale").after(**given)
        assert dual.violation(alpha, dual.errors(alpha)) == 0 < dual.violation(alpha, stale)


def test_the_chain_is_stuck_short_of_the_optimum():
    for given in settings("smo-chain"):
        x, alpha = map(np.array, find("smo-chain").shown(**given).values())
        dual = linear_dual(x[:, None], [1, 1, -1, -1], 1)
        assert all(np.allclose(after_step(dual, alpha, k, k + 1), alpha) for k in range(3))
        for pair in (0, 2), (0, 3), (1, 3):  # those that the right option names
            assert dual.objective(after_step(dual, alpha, *pair)) > 1.001 * dual.objective(alpha)
        assert dual.objective(after_step(dual, alpha, 0, 3)) > 1.01 * dual.objective(alpha)
