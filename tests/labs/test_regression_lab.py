"""The regression lab, against scikit-learn and against the KKT conditions."""

import itertools

import numpy as np
import pandas as pd
import pytest
from playing import marks, play, shown
from sklearn.svm import SVR

from svmlessons.ch10_regression.lab_regression import held_out
from svmlib import Gaussian, lab
from svmlib.labs import LABS
from svmlib.labs.links import write_link
from svmlib.labs.marks import unpack
from svmlib.maths.fit import fit_problem
from svmlib.maths.problems import novelty, regression

LAB = LABS["regression"]
X, t = LAB.example()


@pytest.mark.parametrize(("epsilon", "C", "sigma"), [(0.2, 1, 0.5), (0, 10, 0.2), (0.5, 0.1, 1)])
def test_what_is_shown_is_scikit_learns_fit(epsilon, C, sigma):
    _, scene = play("regression", {}, {"set": {"epsilon": epsilon, "C": C, "sigma": sigma}})
    theirs = SVR(epsilon=epsilon, C=C, gamma=0.5 / sigma**2, tol=1e-9).fit(X, t)
    r, numbers, (x_new, t_new) = t - theirs.predict(X), shown(scene), held_out()
    xi = np.maximum(0, np.abs(r) - epsilon)
    assert int(numbers["support"]) == len(theirs.support_)
    assert int(numbers["bound"]) == np.isclose(np.abs(theirs.dual_coef_), C).sum()
    expected = [xi.sum(), np.abs(r).mean(), np.abs(t_new - theirs.predict(x_new[:, None])).mean()]
    got = [float(numbers[name]) for name in ("slack", "training", "error")]
    assert got == pytest.approx(expected, rel=6e-3)

    for line, shift in zip(marks(scene, "curve")[1:], (0, epsilon, -epsilon), strict=True):
        xy = np.array(line["xy"])
        np.testing.assert_allclose(xy[:, 1], theirs.predict(xy[:, :1]) + shift, atol=1e-4)
    ends = np.array(marks(scene, "segments")[0]["ends"])
    np.testing.assert_allclose(abs(ends[:, 3] - theirs.predict(ends[:, 2:3])), epsilon, atol=1e-4)
    columns = scene["panels"][0]["tips"]["columns"]
    np.testing.assert_allclose(unpack(columns["ξ"]), xi, atol=1e-4)
    np.testing.assert_allclose(unpack(columns["β"])[theirs.support_], *theirs.dual_coef_, atol=1e-3)


def test_every_corner_is_the_optimum():
    state = None
    for ends in itertools.product(*((c.low, c.high) for c in LAB.controls)):
        values = {c.name: end for c, end in zip(LAB.controls, ends, strict=True)}
        state, scene = play("regression", {"set": values}, state=state)
        assert float(shown(scene)["gap"]) < 1e-9


@pytest.mark.parametrize("slider", LAB.controls, ids=lambda slider: slider.name)
def test_a_frame_does_not_depend_on_the_way_there(slider):
    state, stops = None, slider.stops()
    for value in stops + stops[::-1]:
        state, warm = play("regression", {"set": {slider.name: value}}, state=state)
        _, cold = play("regression", state=state | {"warm_start": None})
        for name in ("support", "bound", "error"):
            assert shown(warm)[name] == shown(cold)[name], (value, name)


def test_a_jump_leaves_no_crumbs_of_the_last_fit():
    rng, state = np.random.default_rng(0), play("regression")[0]
    for _ in range(300):
        slider = LAB.controls[rng.choice([0, 0, 1, 2])]
        value = float(rng.choice(slider.stops()))
        state, warm = play("regression", {"set": {slider.name: value}}, state=state)
        _, cold = play("regression", state=state | {"warm_start": None})
        for name in ("support", "bound", "error"):
            assert shown(warm)[name] == shown(cold)[name], state["controls"]


def test_a_wide_tube_is_level_and_says_why():
    _, scene = play("regression", {"set": {"epsilon": 2}})
    assert np.ptp(np.array(marks(scene, "curve")[1]["xy"])[:, 1]) == 0
    assert "no support vectors" in scene["message"]


def test_points_may_share_an_x_and_stay_in_the_window():
    places = {"0": [0, 9], "1": [0, -9], "2": [0, 9], "99": [0, 0]}
    state, scene = play("regression", {}, {"move": places, "set": {"C": 1000, "epsilon": 0}})
    assert state["X"][:3] == [[0, 2.2], [0, -2.2], [0, 2.2]]
    assert float(shown(scene)["gap"]) < 1e-9


def test_a_link_holds_the_sliders_and_the_points():
    events = {"set": {"epsilon": 0.4, "C": 10}}, {"move": {"3": [0.5, -1]}}, {"link": True}
    state, scene = play("regression", *events)
    opened, again = play("regression", {"open": scene["link"]})
    assert (opened["X"], opened["controls"]) == (state["X"], state["controls"])
    assert shown(again)["error"] == shown(scene)["error"]


@pytest.mark.parametrize(
    "damage", [{"X": [[0, 0]]}, {"X": [[9, 9]] * 30}, {"controls": {"epsilon": -1}}]
)
def test_a_damaged_link_starts_as_usual(damage):
    first = LAB.begin()
    state, notice = LAB.open(first, write_link("regression", LAB.save(first) | damage))
    assert state == first and "damaged" in notice


def test_the_sliders_follow_the_units_of_the_readers_data():
    mine = lab("regression", pd.Series(100 * X[:, 0], name="mm"), pd.Series(1000 * t, name="g"))
    assert mine.state["controls"] == {"epsilon": 200, "C": 1000, "sigma": 50}
    assert mine.scene["panels"][0]["axes"] == ["mm", "g"] and "error" not in shown(mine.scene)
    expected = 1000 * LAB.fit(LAB.begin()).decision(X)
    np.testing.assert_allclose(mine.model.decision(100 * X), expected, atol=1e-6)
    mine.controls["epsilon"].value = 2000
    assert not len(mine.model.support)


@pytest.mark.parametrize(
    ("x", "targets"), [([1], [2]), ([1, 1, 1], [0, 1, 5]), (X, 0 * t + 0.1), (X + 1e9, t + 1e6)]
)
def test_awkward_data_gives_a_picture_of_every_point(x, targets):
    _, scene = play("regression", state=LAB.begin(x, targets))
    assert len(scene["panels"][0]["handles"]) == len(x)
    assert float(shown(scene)["gap"]) < 1e-6


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ([X], "both a feature X and targets"),
        ([np.hstack([X, X]), t], "one feature, but X has 2"),
        ([X, t[:5]], "X has 30 rows"),
        ([[1, 2], [1, np.nan]], "t holds NaN"),
        ([[1, 2], ["a", "b"]], "real numbers"),
        ([[], []], "no rows"),
        ([range(501), range(501)], "up to 500 points"),
    ],
)
def test_bad_input_names_its_cause(arguments, cause):
    with pytest.raises(ValueError, match=cause):
        lab("regression", *arguments)


@pytest.mark.parametrize("problem", [regression(t, 2, 0.1), novelty(np.arange(30.0), 0.3)])
def test_any_multipliers_can_be_made_feasible_and_change_no_answer(problem):
    rng, cold = np.random.default_rng(0), fit_problem(problem, X, Gaussian(0.2))
    for scale in (0, 0.1, 1, 100):
        near = scale * rng.normal(size=len(problem.y))
        alpha = problem.feasible(near)
        assert ((alpha >= 0) & (alpha <= problem.C)).all()
        assert alpha @ problem.y == pytest.approx(problem.start @ problem.y)
        warm = fit_problem(problem, X, Gaussian(0.2), near)
        np.testing.assert_allclose(warm.decision(X), cold.decision(X), atol=1e-8)
