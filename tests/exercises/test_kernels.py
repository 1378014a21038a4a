"""Chapter 6's checks, and the labs' word on its predictions."""

import math

import numpy as np
import pytest
from answering import exercise, judge, mutated, numbers_in

from svmlib import Gaussian, Polynomial, train
from svmlib.data import moons
from svmlib.labs import LABS


def settings(name):
    check = exercise(name).check
    drawn = [check.book, *(check.vary(np.random.default_rng(seed)) for seed in range(12))]
    return list({str(given): given for given in drawn}.values())


def in_lab(**values):
    lab = LABS["kernels"]
    for control in lab.controls[2:]:
        assert values.get(control.name, control.value) in control.stops()
    state, frame = lab.update(lab.begin(), {"set": {"kernel": "Polynomial"} | values})
    return lab.fit(state), {part["name"]: part["text"] for part in frame["readouts"]}


def test_the_offset_moves_nothing_in_the_lab():
    for given in settings("kernels-offset"):
        (first, shown), *others = (in_lab(**given, degree=1, offset=R) for R in (0, 0.5, 2))
        for model, readouts in others:
            assert np.allclose(model.decision(first.X), first.decision(first.X), atol=1e-6)
            assert readouts["width"] == shown["width"]


def test_only_even_degrees_do_well_in_the_lab_until_there_is_an_offset():
    def accuracy(**values):
        return float(in_lab(**values)[1]["accuracy"].rstrip("%"))

    for given in settings("kernels-degrees"):
        for degree in (2, 3, 4, 5):
            without = accuracy(**given, degree=degree, offset=0)
            assert without < 75 if degree % 2 else without > 85
            assert accuracy(**given, degree=degree, offset=1) > 85


def test_only_the_right_option_has_a_negative_eigenvalue():
    for option in exercise("kernels-impossible").check.options():
        xx, zz, xz = numbers_in(option.text)
        assert (np.linalg.eigvalsh([[xx, xz], [xz, zz]]).min() < -1e-9) == option.right


def test_translated_settings_give_the_papers_scores():
    X, y = moons(12)
    for given in settings("kernels-translate")[:5]:
        narrowness, gamma, r, d, price = given.values()
        sigma, R, C = exercise("kernels-translate").check.key(given).values()
        squared = ((X[:, None] - X) ** 2).sum(axis=2)
        assert np.allclose(Gaussian(sigma)(X, X), np.exp(-narrowness * squared))
        theirs = train(X, y, price, lambda X, Z, g=gamma, r=r, d=d: (g * X @ Z.T + r) ** d)
        assert np.allclose(train(X, y, C, Polynomial(d, R)).decision(X), theirs.decision(X))


def test_the_point_between_works_out_by_hand():
    for given in settings("kernels-between"):
        a, outer, _, z = given.values()
        by_hand = {
            "alpha": f"1/{a**4}, 2/{a**4}, 1/{a**4}",
            "b": -outer,
            "score": outer * (2 * z**2 / a**2 - 1),
        }
        assert exercise("kernels-between").check.judge(by_hand, given).share == 1


def test_a_narrow_gaussian_bears_out_the_limit():
    for given in settings("kernels-narrow"):
        y = np.repeat([1, -1], [given["plus"], given["minus"]])
        model = train(np.arange(len(y)), y, np.inf, Gaussian(0.01))
        found = [model.alpha[0], model.alpha[-1], model.decision([0.5])[0]]
        assert np.allclose(found, list(exercise("kernels-narrow").check.key(given).values()))


def test_numbers_pass_in_other_forms():
    assert judge("kernels-translate", sigma="√4", R="3/0.5", C="40/2^3").share == 1
    assert judge("kernels-narrow", alpha_plus="8/5", alpha_minus="2/5", score="−3/5").share == 1


def test_a_gaussian_of_loops_and_lists_passes():
    def gaussian(X, Z, sigma):
        return [[math.exp(-((math.dist(x, z) / sigma) ** 2) / 2) for z in Z] for x in X]

    assert judge("kernels-gaussian", gaussian=gaussian).share == 1


DIRECT = "squared = ((X[:, None] - Z) ** 2).sum(axis=2)"
EXPANDED = "squared = (X**2).sum(1)[:, None] - 2 * X @ Z.T + (Z**2).sum(1)"


def test_the_expanded_distance_passes_once_it_is_centred():
    centred = f"X, Z = X - Z[0], Z - Z[0]; {EXPANDED}"
    assert mutated("kernels-gaussian", DIRECT, centred).share == 1


@pytest.mark.parametrize(
    ("right", "wrong", "reason"),
    [
        ("/ (2 * sigma**2)", "* sigma", "as if it were γ"),
        ("(2 * sigma**2)", "sigma**2", "2 is missing"),
        ("(2 * sigma**2)", "(2 * sigma)", "σ has not been squared"),
        ("(2 * sigma**2)", "(2 * sigma) ** 2", "not (2σ)²"),
        ("(2 * sigma**2)", "2 * sigma**2", "brackets"),
        (".sum(axis=2)", ".sum(axis=2) ** 0.5", "distance must be squared"),
        ("X[:, None] - Z", "Z[:, None] - X", "transpose"),
        (DIRECT, EXPANDED, "subtract before you square"),
        (DIRECT, EXPANDED, "X is 1,700,000,000 plus [["),
    ],
)
def test_a_wrong_gaussian_is_told_why(right, wrong, reason):
    verdict = mutated("kernels-gaussian", right, wrong)
    assert verdict.share == 0 and reason in verdict.message
