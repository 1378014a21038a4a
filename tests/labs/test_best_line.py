"""The best-line lab, against plane geometry done another way."""

import json

import numpy as np
import pytest
from playing import shown
from sklearn.svm import SVC

from svmlib import data
from svmlib.labs import LABS, model_lab
from svmlib.labs.links import write_link
from svmlib.labs.marks import unpack

LAB = LABS["best-line"]
X, Y = data.separable(n=20, seed=10)
SVM = SVC(kernel="linear", C=1e6, tol=1e-9).fit(X, Y)
BEST = 1 / np.linalg.norm(SVM.coef_)
REVEAL = {"press": "best"}


def play(*events, state=None):
    """Run events by way of JSON, and check that the old state is left alone."""
    state = state or LAB.begin()
    before = json.dumps(state)
    result = json.loads(json.dumps(LAB.update(state, *events), allow_nan=False))
    assert json.dumps(state) == before
    return result


def through(p, q):
    return {"move": {"first": list(p), "second": list(q)}}


def marks(scene):
    return {mark.get("label"): mark for mark in scene["panels"][0]["marks"]}


def heights(points, p, q):
    """The signed height of each triangle (p, q, point), from its area."""
    areas = [np.linalg.det([[*p, 1], [*q, 1], [*x, 1]]) for x in points]
    return np.array(areas) / np.hypot(*np.subtract(p, q))


@pytest.mark.parametrize("seed", range(40))
def test_the_numbers_and_the_band_are_those_of_the_line_through_the_handles(seed):
    p, q = np.random.default_rng(seed).uniform((-1, 0.5), (0.5, 1.8), (2, 2)).round(2) * [[1], [-1]]
    scene = play(through(p, q))[1]
    distances = min(Y * heights(X, p, q), -Y * heights(X, p, q), key=lambda d: (d <= 0).sum())
    margin, numbers = distances.min(), shown(scene)
    assert float(numbers["margin"]) == pytest.approx(margin, rel=5e-3)
    assert int(numbers["errors"]) == (distances <= 0).sum()
    tips = unpack(scene["panels"][0]["tips"]["columns"]["distance"])
    np.testing.assert_allclose(tips, distances, atol=1e-6)
    assert shown(play(through(q, p))[1]) == numbers
    if margin > 0:
        assert float(numbers["share"][:-1]) == pytest.approx(100 * margin / BEST, abs=0.06)
        np.testing.assert_allclose(abs(heights(marks(scene)["its empty band"]["xy"], p, q)), margin)
    else:
        assert marks(scene)["misclassified"]["xy"] == X[distances <= 0].tolist()


def test_a_line_with_mistakes_says_so_and_has_no_band():
    scene = play(through((0.4, 1), (0.4, -1)))[1]
    assert "misclassifies 1 point," in scene["message"]
    assert shown(scene)["share"] == "none"
    assert "its empty band" not in marks(scene)


def test_the_best_line_is_hidden_until_asked_for_and_can_be_matched():
    first = play()[1]
    assert shown(first)["best"] == "hidden"
    assert "best line" not in marks(first)
    assert play(REVEAL, REVEAL)[1] == first
    scene = play(REVEAL)[1]
    assert scene["buttons"][0]["label"].startswith("Hide")
    assert float(shown(scene)["best"]) == pytest.approx(BEST, abs=5e-4)
    assert marks(scene)["holds the best band"]["xy"] == X[sorted(SVM.support_)].tolist()
    p, q = np.array(marks(scene)["best line"]["xy"])
    np.testing.assert_allclose(SVM.decision_function([p, q]), 0, atol=1e-4)
    scene = play(through(0.7 * p + 0.3 * q, 0.3 * p + 0.7 * q))[1]
    assert float(shown(scene)["share"][:-1]) > 99.8
    assert "within 2%" in scene["message"]
    assert marks(scene)["touches the band"]["xy"] == X[sorted(SVM.support_)].tolist()


def test_the_handles_stay_in_the_window_and_apart():
    state, _ = play(through((9, 9), (0, 0)))
    assert state["ends"] == [[1.8, 1.8], [0, 0]]
    assert play({"move": {"second": [5, 7]}}, state=state)[0] == state


def test_stray_events_are_harmless():
    events = {"press": "undo"}, {"move": {"3": [0, 0]}}, {"tap": "first"}, {"grab": "first"}
    assert play(*events) == play()


def test_dragging_refits_nothing(monkeypatch):
    play()
    monkeypatch.setattr(model_lab, "train", None)
    play(through((0, 1), (0, -1)), REVEAL)


@pytest.mark.parametrize(("scale", "shift"), [(1e-4, 0), (1e5, 0), (1, 1e9), ((0.01, 1e5), 0)])
def test_the_readers_own_points_work_at_any_scale(scale, shift):
    first = LAB.begin(X * scale + shift, np.where(Y > 0, "yes", "no"))
    ends = np.array([(-0.1, 1), (-0.1, -1)]) * scale + shift
    scene = play(through(*ends), REVEAL, state=first)[1]
    expected = (X[Y > 0, 0].min() + 0.1) * np.ravel(scale)[0]
    assert float(shown(scene)["margin"]) == pytest.approx(expected, rel=5e-3)
    assert {"yes", "no", "best line"} <= set(marks(scene))
    assert shown(play(REVEAL)[1])["best"] == f"{BEST:.3f}"  # and the example is not mixed up


def test_points_that_no_line_separates_are_shown_with_the_reason():
    assert "No line separates" in play(REVEAL, state=LAB.begin(*data.rings(40)))[1]["message"]


def test_a_link_restores_the_line_and_the_reveal():
    state, scene = play(through((0.12345, 1.8), (-0.3, -1)), REVEAL, {"link": True})
    assert LAB.open(LAB.begin(), scene["link"]) == (state, "")


@pytest.mark.parametrize(
    "damage",
    [
        {"ends": [[0, 0], [0, 0]]},
        {"ends": [[0, 0], [0, 1e-300]]},
        {"ends": [[0, 0], [9, 0]]},
        {"ends": [[0, 0], [float("nan"), 1]]},
        {"ends": [[0, 0]]},
        {"ends": "line"},
        {"revealed": 2},
        {"revealed": [1]},
        {"controls": {"C": 1}},
    ],
    ids=str,
)
def test_a_bad_link_gives_the_first_state_and_a_notice(damage):
    first = LAB.begin()
    state, notice = LAB.open(first, write_link(LAB.name, LAB.save(first) | damage))
    assert state == first
    assert "damaged" in notice
