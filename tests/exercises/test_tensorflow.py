"""Chapter 7's checks accept other right answers, and explain wrong ones.

Its lab replays runs that the chapter trains, so the chapter itself asserts the lab exercise.
"""

import subprocess
import sys

import numpy as np
import pytest
from answering import judge, mutated, settings

from svmlib import train
from svmlib.exercises.finding import find

LOSS_BY_LOOPS = """
def safe_loss(y, f, w, lam):
    hinges = [max(0, 1 - (s if t == 1 else -s)) for t, s in zip(y.flat, f.flat)]
    return sum(hinges) / len(hinges) + lam * (w.T @ w)
"""

# At a corner, central differences give s = ½.
SLOPES_BY_DIFFERENCES = """
import numpy as np

def kernel_subgradient(K, y, beta, b, lam):
    def J(v):
        g = K @ v[:-1]
        return np.maximum(0, 1 - y * (g + v[-1])).mean() + lam * v[:-1] @ g

    v = np.append(beta, b)
    slopes = [(J(v + h) - J(v - h)) / 2e-4 for h in 1e-4 * np.eye(len(v))]
    return slopes[:-1], slopes[-1]
"""


def test_the_checks_do_not_import_tensorflow():
    code = "import sys, svmlessons.ch07_tensorflow.checks; sys.exit('tensorflow' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", code]).returncode == 0


def test_other_algorithms_pass():
    assert judge("tensorflow-loss", LOSS_BY_LOOPS).share == 1
    assert judge("tensorflow-subgradient", SLOPES_BY_DIFFERENCES).share == 1
    assert mutated("tensorflow-subgradient", "< 1,", "<= 1,").share == 1


@pytest.mark.parametrize(
    ("name", "right", "wrong", "reason"),
    [
        ("loss", "hinges.mean()", "hinges.sum()", "not their sum"),
        ("loss", "np.sum(w**2)", "np.linalg.norm(w)", "with the square"),
        ("loss", "np.where(np.ravel(y) > 0, 1, -1)", "np.ravel(y)", "whatever the score"),
        ("loss", "np.where(np.ravel(y) > 0, 1, -1)", "2 * np.ravel(y) - 1", "spoils"),
        ("loss", "np.ravel(f)", "f", "broadcast"),
        ("loss", "np.ravel(y)", "y", "broadcast"),
        ("loss", "> 0", "> y.min()", "should return"),
        ("subgradient", " / len(y)", "", "divide by n"),
        ("subgradient", "2 * lam", "lam", "a 2 is missing"),
        ("subgradient", "< 1,", "< 0,", "below 1"),
        ("subgradient", "beta + b)", "beta)", "include b"),
        ("subgradient", "K @ (2 * lam * beta - pull)", "2 * lam * K @ beta - pull", "column of K"),
        ("subgradient", "K @ (2 * lam * beta - pull)", "2 * lam * beta - K @ pull", "not λβ·β"),
        ("subgradient", "-pull.sum()", "pull.sum()", "should return"),
        ("subgradient", "y, 0)", "y, 2 * y * (y * (K @ beta + b) == 1))", "should return"),
    ],
)
def test_a_bug_is_explained(name, right, wrong, reason):
    verdict = mutated(f"tensorflow-{name}", right, wrong)
    assert verdict.share == 0 and reason in verdict.message


@pytest.mark.parametrize(
    ("beta", "share"),
    [
        ("1/6, 0, 0", 1),
        ([1.25, 0, -3.25], 1),
        ("0.167 0 0", 1),
        ("1/4, 0, -1/4", 0.5),
        ("0,1,0", 0.5),
    ],
)
def test_any_other_beta_with_the_same_w_passes(beta, share):
    assert judge("tensorflow-beta", beta=beta, penalty="1/2").share == share


def test_the_stated_beta_is_smos():
    for given in settings("tensorflow-beta"):
        model = train(given["X"], [1, 1, -1], C=np.inf)
        assert find("tensorflow-beta").shown(**given)["beta"] == pytest.approx(
            model.alpha * model.y
        )


def test_the_stated_optimum_and_its_s_are_smos():
    check = find("tensorflow-corner")
    for given in settings("tensorflow-corner"):
        model, shown = train(given["X"], [1, 1, -1], C=1 / (6 * given["lam"])), check.shown(**given)
        assert [*shown["w"], shown["b"]] == pytest.approx([*model.w, model.b])
        assert check.right(**given)["s"] == pytest.approx(model.alpha / model.C)


@pytest.mark.parametrize(
    ("b", "share"), [(0.1 - 0.3 * 0.333, 1), (0.1 - 0.3 * 0.33, 1), (0.01, 0.5)]
)
def test_a_rounded_third_still_brings_b_back_to_zero(b, share):
    assert judge("tensorflow-steps", first=[0.6, 0.5, 0.1], second=[0.464, 0.37, b]).share == share


def test_the_second_step_meets_no_corner():
    for given in settings("tensorflow-steps"):
        *w, b = find("tensorflow-steps").right(**given)["first"]
        u = np.array([1, 1, -1]) * (np.dot(given["X"], w) + b)
        assert u[:2].min() > 1.01 and u[2] < 0
