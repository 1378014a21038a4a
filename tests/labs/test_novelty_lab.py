"""The novelty lab, against scikit-learn and against what ν promises."""

import numpy as np
import pytest
from playing import marks, play, shown
from sklearn.svm import OneClassSVM

from svmlessons.ch10_regression.lab_novelty import held_out
from svmlib import lab
from svmlib.labs import LABS
from svmlib.labs.grid import sample_grid
from svmlib.labs.links import write_link
from svmlib.labs.marks import field_values, unpack
from svmlib.labs.plane_lab import TOY_WINDOW

LAB = LABS["novelty"]
X = LAB.example()


@pytest.mark.parametrize(("nu", "sigma"), [(0.1, 0.71), (0.35, 0.2), (0.2, 2)])
def test_what_is_shown_is_scikit_learns_fit(nu, sigma):
    _, scene = play("novelty", {}, {"set": {"nu": nu, "sigma": sigma}})
    theirs = OneClassSVM(nu=nu, gamma=0.5 / sigma**2, tol=1e-9).fit(X)
    f, numbers = theirs.decision_function(X), shown(scene)
    assert int(numbers["support"]) == len(theirs.support_)
    assert int(numbers["outside"]) == np.sum(f < -1e-5)
    assert numbers["alarms"] == f"{np.mean(theirs.decision_function(held_out()) < -1e-5):.1%}"
    np.testing.assert_allclose(unpack(scene["panels"][0]["tips"]["columns"]["f(x)"]), f, atol=1e-5)
    drawn = field_values(marks(scene, "field")[0])
    expected = sample_grid(theirs.decision_function, TOY_WINDOW, len(drawn))
    np.testing.assert_allclose(drawn * expected.max(), expected, rtol=1e-3, atol=1e-4)


@pytest.mark.parametrize("sigma", [0.1, 0.71, 10])
def test_nu_lies_between_the_two_counts_whatever_the_way_there(sigma):
    state, stops = play("novelty", {"set": {"sigma": sigma}})[0], LAB.controls[0].stops()
    for nu in stops + stops[::-3]:
        state, scene = play("novelty", {"set": {"nu": nu}}, state=state)
        warm, cold = shown(scene), shown(play("novelty", state=state | {"warm_start": None})[1])
        assert int(warm["outside"]) <= float(warm["total"]) <= int(warm["support"])
        assert float(warm.pop("gap")) < 1e-9 and float(cold.pop("gap")) < 1e-9
        assert warm == cold, nu


def test_a_stray_point_is_flagged_unless_nu_is_too_small_to_give_up_on_it():
    state, _ = play("novelty", {"move": {"0": [-2, -2], "100": [0, 0]}})
    assert LAB.fit(state).decision([[-2, -2]]) < -0.1
    state, _ = play("novelty", {"set": {"nu": 0.01}}, state=state)
    assert LAB.fit(state).decision([[-2, -2]]) == pytest.approx(0, abs=1e-9)


def test_a_link_holds_the_sliders_and_the_points():
    state, scene = play("novelty", {"set": {"nu": 0.3}, "move": {"3": [0.5, -1]}}, {"link": True})
    opened, again = play("novelty", {"open": scene["link"]})
    assert (opened["X"], opened["controls"]) == (state["X"], state["controls"])
    assert shown(again)["alarms"] == shown(scene)["alarms"]


@pytest.mark.parametrize("damage", [{"X": []}, {"controls": {"nu": 2}}, {"controls": {"C": 1}}])
def test_a_damaged_link_starts_as_usual(damage):
    first = LAB.begin()
    state, notice = LAB.open(first, write_link("novelty", LAB.save(first) | damage))
    assert state == first and "damaged" in notice


def test_sigma_follows_the_units_of_the_readers_data():
    mine = lab("novelty", 100 * X, axes=["a", "b"])
    assert mine.state["controls"]["sigma"] == 71 and "alarms" not in shown(mine.scene)
    expected = LAB.fit(LAB.begin()).decision(X)
    np.testing.assert_allclose(mine.model.decision(100 * X), expected, atol=1e-9)
    assert "Scale the features" in lab("novelty", X * [1, 1000]).scene["message"]


@pytest.mark.parametrize("points", [[[1, 2]], [[5, 5]] * 4, X + 1e9, X * [1, 0]])
def test_awkward_data_gives_a_picture_of_every_point(points):
    _, scene = play("novelty", state=LAB.begin(points))
    assert len(scene["panels"][0]["handles"]) == len(points)
    assert float(shown(scene)["gap"]) < 1e-6


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ([X, np.ones(100)], "takes no labels"),
        ([X[:, 0]], "two features, but X has 1"),
        ([[[0, np.nan]]], "NaN"),
        ([X[:0]], "no rows"),
        ([np.zeros((1001, 2))], "up to 1,000 points"),
    ],
)
def test_bad_input_names_its_cause(arguments, cause):
    with pytest.raises(ValueError, match=cause):
        lab("novelty", *arguments)
