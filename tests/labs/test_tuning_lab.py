"""The tuning lab: its map against scikit-learn, and how it fills in."""

import numpy as np
import pytest
from playing import marks, play, shown
from sklearn.model_selection import PredefinedSplit, cross_val_predict
from sklearn.svm import SVC

from svmlessons.ch08_practice import tuning_map
from svmlessons.ch08_practice.tuning_map import PLACES, SETTINGS
from svmlib import Gaussian, train
from svmlib.data import blobs, moons
from svmlib.data.preparing import folds
from svmlib.labs import LABS
from svmlib.labs.links import read_link, write_link

LAB = LABS["tuning"]


def figures(scene):
    """The numbers written on the map, by place."""
    return {tuple(mark["xy"]): int(mark["text"]) for mark in marks(scene, "text")}


def finished(state):
    while tuning_map.unfinished(state["counts"]):
        state = LAB.apply(state, {"more": True})
    return play("tuning", state=state)


@pytest.fixture
def fits(monkeypatch):
    """The fits for the map that are made from now on."""
    LAB.begin()
    made, real = [], tuning_map.right_in_fold
    monkeypatch.setattr(tuning_map, "right_in_fold", lambda *a: made.append(a[1:]) or real(*a))
    return made


def test_the_first_map_is_whole_and_is_scikit_learns():
    _, scene = play("tuning")
    X, y = moons(100, 0.3, seed=1)
    assert not scene["more"] and len(figures(scene)) == 49
    for place, (C, sigma) in zip(PLACES, SETTINGS, strict=True):
        svm, cv = SVC(C=C, gamma=0.5 / sigma**2, tol=1e-9), PredefinedSplit(folds(y, 5))
        margins = y * cross_val_predict(svm, X, y, cv=cv, method="decision_function")
        assert np.sum(margins > 1e-6) <= figures(scene)[place] <= np.sum(margins > -1e-6)


def test_the_outlines_and_the_message_agree_with_the_figures():
    _, scene = play("tuning", {"set": {"C": 100, "sigma": 0.22}})
    outlined = {"best cell": set(), "your cell": set(), "": set()}
    for mark in marks(scene, "curve"):
        outlined[mark["label"]].add(tuple(np.mean(mark["xy"][:4], axis=0).round()))
    scores = figures(scene)
    best = max(scores.values())
    assert outlined["best cell"] == {place for place in scores if scores[place] == best}
    assert outlined["your cell"] == {(5, 2)}
    near = sum(score >= best - np.sqrt(best * (100 - best) / 100) for score in scores.values())
    assert f"is {best}%" in scene["message"] and f"{near} of 49" in scene["message"]


def test_a_click_a_key_and_the_sliders_pick_the_same_cell():
    handles = play("tuning")[1]["panels"][0]["handles"]
    (key,) = (h["key"] for h in handles if h["name"].startswith("C = 1000, σ = 2.2, "))
    slid = play("tuning", {"set": {"C": 1000, "sigma": 2.2}})
    assert play("tuning", {"click": [6.4, 4.6]}) == play("tuning", {"tap": key}) == slid
    assert play("tuning", {"set": {"C": 700, "sigma": 2}}) == slid
    assert play("tuning", {"click": [7.6, 3]}) == play("tuning")


def test_the_readouts_are_those_of_a_fresh_fit():
    state, scene = play("tuning", {"set": {"data": "Blobs", "sample": 3, "C": 10, "sigma": 0.46}})
    (X, y), (fresh, truth) = blobs(100, 0.6, seed=3), blobs(2000, 0.6, seed=0)
    model = train(X, y, 10, Gaussian(0.46))
    np.testing.assert_allclose(LAB.fit(state).decision(X), model.decision(X))
    assert shown(scene) == {
        "validation": f"{figures(scene)[4, 3]}%",
        "training": f"{np.mean(model.predict(X) == y):.0%}",
        "fresh": f"{np.mean(model.predict(fresh) == truth):.1%}",
        "support": str(len(model.support)),
    }


def test_new_data_fills_in_by_small_slices_and_coarse_cells_first(fits):
    state, scene = play("tuning", {"set": {"data": "Rings"}})
    assert scene["more"] and list(figures(scene)) == [(3, 4)] and len(fits) == 5
    while len(figures(scene)) < 17:
        before = len(fits)
        state, scene = play("tuning", {"more": True}, state=state)
        assert 1 <= len(fits) - before <= 3
    assert set(figures(scene)) == {(i, j) for i in (1, 3, 5, 7) for j in (1, 3, 5, 7)} | {(3, 4)}
    state, scene = finished(state)
    assert not scene["more"] and len(fits) == len(set(fits)) == 5 * 49
    assert play("tuning", {"more": True}, state=state) == (state, scene)  # a late request


def test_the_map_does_not_depend_on_what_the_reader_did_meanwhile():
    other = {"set": {"data": "Checkerboard"}}
    more = [{"more": True}] * 4
    busy = play("tuning", {"set": {"sample": 2}}, *more, {"set": {"sample": 1}}, other, *more)[0]
    busy = play("tuning", {"tap": "2"}, *more, {"tap": "48"}, state=busy)[0]
    assert finished(busy)[0]["counts"] == finished(play("tuning", other)[0])[0]["counts"]


def test_only_new_data_costs_fits_and_a_link_costs_one_cell(fits):
    link = write_link("tuning", {"controls": {"C": 100.0, "sigma": 0.1}})
    assert not play("tuning", {"set": {"data": "Moons"}}, {"open": link})[1]["more"]
    assert not fits
    link = play("tuning", {"set": {"data": "Spirals", "sample": 4}}, {"link": True})[1]["link"]
    assert set(read_link("tuning", link)) == {"lab", "controls"}
    fits.clear()
    assert play("tuning", {"open": link})[1]["more"] and len(fits) == 5


def test_a_readers_own_points_fill_in_and_keep_their_labels():
    X, y = blobs(30)
    first = LAB.begin(X, np.where(y > 0, "是", "否"))
    assert [control.name for control in LAB.controls_for(first)] == ["C", "sigma"]
    state, scene = finished(first)
    assert len(figures(scene)) == 49 and "fresh" not in shown(scene)
    assert set(LAB.fit(state).predict(X)) == {"是", "否"}
    assert "Scale" not in scene["message"]
    assert "Scale yours" in play("tuning", state=LAB.begin(X * [1, 1000], y))[1]["message"]


@pytest.mark.parametrize(("n", "cause"), [(9, "but one has 4"), (301, "up to 300 points")])
def test_too_few_or_too_many_points_are_refused(n, cause):
    with pytest.raises(ValueError, match=cause):
        LAB.begin(*blobs(n))
