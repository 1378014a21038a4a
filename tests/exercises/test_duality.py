"""Chapter 3's checks accept other right answers, and explain wrong ones."""

import numpy as np
import pytest
from answering import exercise, judge, mutated, numbers_in, settings

from svmlib import train
from svmlib.labs import LABS


def test_loops_and_lists_pass():
    def scores(alpha, y, K):
        return [sum(a * s * k for a, s, k in zip(alpha, y, row, strict=True)) for row in K]

    def dual_objective(alpha, y, K):
        pairs = np.ndindex(K.shape)
        return sum(alpha) - sum(alpha[i] * alpha[j] * y[i] * y[j] * K[i, j] for i, j in pairs) / 2

    assert judge("duality-scores", scores=scores).share == 1
    assert judge("duality-objective", dual_objective=dual_objective).share == 1


@pytest.mark.parametrize(
    ("name", "right", "wrong", "reason"),
    [
        ("scores", "(alpha * y)", "alpha", "labels are missing"),
        ("scores", "(alpha * y)", "y", "multipliers are missing"),
        ("scores", "K @ (alpha * y)", "(alpha * y) @ K", "not a column"),
        ("scores", "K @ (alpha * y)", "K @ alpha * y", "inside the sum"),
        ("scores", "(alpha * y)", "(alpha * y)[:, None]", "shape should be"),
        ("scores", "K @", "K *", "still to be added"),
        ("objective", "(alpha * y)", "alpha", "lost its labels"),
        ("objective", " / 2", "", "lost its ½"),
        ("objective", "alpha.sum() -", "alpha.sum() +", "is subtracted"),
        ("objective", "alpha.sum() -", "alpha @ y -", "no labels"),
        ("objective", "alpha.sum() - ", "", "not the optimum"),
        ("objective", "K @", "K.diagonal() *", "every pair"),
        ("objective", "K @", "np.triu(K) @", "both count"),
    ],
)
def test_a_bug_is_named(name, right, wrong, reason):
    verdict = mutated(f"duality-{name}", right, wrong)
    assert verdict.share == 0 and reason in verdict.message


def test_decimals_and_fractions_pass():
    assert judge("duality-line", alpha=[0.125, "1/8", 0], w="½", b="−1.5").share == 1
    assert judge("duality-guess", w="(1, .5)", alpha=np.array([5, 4, 1, 0]) / 8).share == 1


def test_the_lab_bears_out_both_fines():
    lab, check = LABS["duality"], exercise("duality-twin").check
    fines, walls = (slider.stops() for slider in lab.controls)
    for given in settings("duality-twin"):
        gap, twin = check.key(given).values()
        for alpha in (given["alpha"], twin):
            assert alpha in fines and given["wall"] in walls
            scene = lab.update(lab.begin(), {"set": given | {"alpha": alpha}})[1]
            shown = {r["name"]: float(r["text"].replace("−", "-")) for r in scene["readouts"]}
            assert shown["gap"] == pytest.approx(gap)
            assert (shown["room"] > 0) == (alpha == twin)


def test_the_claimed_width_is_that_of_an_optimum_with_this_floor():
    check = exercise("duality-claims").check
    for given in settings("duality-claims"):
        claim = check.lettered(given)[check.key(given)["choice"]].text
        (width,) = numbers_in(claim)
        assert train([0, width], [-1, 1], np.inf).certificate.dual == pytest.approx(given["W"])


def test_a_guess_always_needs_three_support_vectors():
    check = exercise("duality-guess").check
    for given in settings("duality-guess"):
        assert np.count_nonzero(check.key(given)["alpha"]) == 3


def test_every_optimal_alpha_passes_even_when_rounded():
    check = exercise("duality-many").check
    for given in settings("duality-many"):
        (across, _), (_, top), (_, low), (_, high) = given["X"]
        model = train(given["X"], check.y, np.inf)
        assert np.allclose([*model.w, model.b], [*check.shown(**given)["w"], -1])
        total = 2 / across**2
        most = total * (1 - low / top)
        for t in (0, 1 / 3, 0.5, 1):
            up = (low + t * (high - low)) / top
            alpha = [f"{total * share:.3g}" for share in (1 - up, up, 1 - t, t)]
            assert check.judge({"alpha": alpha, "most": most}, given).share == 1
        assert check.judge({"alpha": [total / 2] * 4, "most": most}, given).share == 0.5


@pytest.mark.parametrize(
    ("alpha", "reason"),
    [
        ("1/4, 1/4, 1/4, 1/4", "second coordinate"),
        ("3/4, 1/4, 1, 0", "first coordinate"),
        ("0, 0, 0, 0", "first coordinate"),
        ("3/8, 1/8, 0, 1/4", "same sum"),
        ("1/8, 3/8, -1/2, 1", "never negative"),
        ("inf, 1, 1, 1", "finite"),
    ],
)
def test_a_wrong_alpha_is_told_which_condition_it_breaks(alpha, reason):
    verdict = judge("duality-many", alpha=alpha, most="3/8")
    assert verdict.share == 0.5 and reason in verdict.message
