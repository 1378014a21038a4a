"""The lift lab: its numbers, its geometry, its events and its links."""

import itertools
import json

import numpy as np
import pytest
from sklearn.svm import SVC

from svmlessons.ch06_kernels.camera import Camera
from svmlessons.ch06_kernels.lab_lift import SETS, boundary, fit, lifted
from svmlib import Polynomial, train
from svmlib.labs import LABS
from svmlib.labs.grid import sample_grid
from svmlib.labs.links import write_link
from svmlib.labs.marks import field_values, unpack
from svmlib.labs.plane_lab import TOY_WINDOW

LAB = LABS["lift"]
EDGE_ON = {"press": "edge-on"}


def play(*events):
    """Run events through the lab as the page does: by way of JSON."""
    state = LAB.begin()
    for event in events or [{}]:
        before = json.dumps(state)
        frame = json.dumps(LAB.update(state, event), allow_nan=False)
        assert json.dumps(state) == before
        state, scene = json.loads(frame)
    return state, scene


def shown(scene):
    return {part["name"]: part["text"].replace("−", "-") for part in scene["readouts"]}


def labels(scene):
    return {mark.get("label") for panel in scene["panels"] for mark in panel["marks"]}


@pytest.mark.parametrize(("data", "t"), list(itertools.product(SETS, (0.8, 1))))
def test_the_readouts_and_tips_are_scikit_learns_fit_at_that_lift(data, t):
    (x1, x2), y = SETS[data][0].T, SETS[data][1]
    U = np.c_[x1 + t * (x1**2 - x1), t * 2**0.5 * x1 * x2, x2 + t * (x2**2 - x2)]
    theirs = SVC(kernel="linear", C=1e6, tol=1e-9).fit(U, y)
    scene = play({"set": {"data": data, "lift": t}})[1]
    numbers, w = shown(scene), theirs.coef_[0]
    assert json.loads(f"[{numbers['w'][1:-1]}]") == pytest.approx(w, abs=0.006)
    assert float(numbers["b"]) == pytest.approx(theirs.intercept_[0], abs=0.006)
    assert float(numbers["width"]) == pytest.approx(2 / np.linalg.norm(w), rel=5e-3)
    space, plane = (panel["tips"]["columns"] for panel in scene["panels"])
    assert unpack(space["feature 2"]) == pytest.approx(U[:, 1], abs=1e-6)
    assert unpack(plane["f(x)"]) == pytest.approx(theirs.decision_function(U), abs=1e-3)


@pytest.mark.parametrize(
    ("data", "t"), [("Rings", 0.68), ("Rings", 0.7), ("Rings", 1), ("Checkerboard", 0.02)]
)
def test_large_weights_lose_decimals_so_that_w_fits_its_line(data, t):
    text, w = shown(play({"set": {"data": data, "lift": t}})[1])["w"], fit(data, t).w
    assert len(text) <= len("(-0.00, -0.00, -0.00)")
    assert json.loads(f"[{text[1:-1]}]") == pytest.approx(w, abs=0.005 * abs(w).max())


@pytest.mark.parametrize("data", SETS)
def test_the_curve_at_full_lift_is_that_of_the_squared_dot_product(data):
    model = train(*SETS[data], np.inf, Polynomial(2, 0))
    f = field_values(play({"set": {"data": data}})[1]["panels"][1]["marks"][0])
    np.testing.assert_allclose(f, sample_grid(model.decision, TOY_WINDOW, len(f)), atol=1e-4)


@pytest.mark.parametrize("data", SETS)
def test_every_lift_shows_an_optimal_plane_or_says_that_there_is_none(data):
    for t in LAB.controls[1].stops():
        model, scene = fit(data, t), play({"set": {"data": data, "lift": t}})[1]
        assert (model is not None) == (t > {"Rings": 0.67, "Checkerboard": 0}[data])
        assert ("plane f = 0" in labels(scene)) == scene["buttons"][0]["enabled"] == bool(model)
        assert any(mark["mark"] == "field" for mark in scene["panels"][1]["marks"]) == bool(model)
        if model:
            assert model.certificate.optimal
            np.testing.assert_allclose(boundary(data, t)[1] @ model.w + model.b, 0, atol=1e-9)
        else:
            assert "no plane separates" in scene["message"]
            assert set(shown(scene).values()) == {"none"}


def test_the_cut_lies_on_the_cone():
    u1, u2, u3 = boundary("Rings", 1)[1].reshape(-1, 3).T
    np.testing.assert_allclose(u2**2, 2 * u1 * u3, atol=0.02)


def test_the_flat_sheet_from_above_is_the_original_picture():
    _, scene = play({"turn": [28 / 180, 0]}, {"set": {"lift": 0, "tilt": 90}})
    np.testing.assert_allclose(scene["panels"][0]["tips"]["xy"], SETS["Rings"][0], atol=1e-3)


@pytest.mark.parametrize(
    ("drag", "far", "near"), [(0, "negative", "positive"), (1, "positive", "negative")]
)
def test_the_plane_is_painted_between_the_classes(drag, far, near):
    marks = play({"turn": [drag, 0]})[1]["panels"][0]["marks"]
    order = [mark["colour"] for mark in marks if mark["colour"] in (far, near, "accent")]
    assert order == [far, "accent", near]


def test_without_a_plane_nearer_points_are_painted_later():
    marks = play({"set": {"lift": 0.4}})[1]["panels"][0]["marks"]
    radii = [r for mark in marks if mark["mark"] == "points" for r in mark["radius"]]
    assert len(radii) == 80
    assert radii == sorted(radii)


@pytest.mark.parametrize(
    ("data", "t", "tilt"), list(itertools.product(SETS, (0.7, 1), (0, 5, 30, 90)))
)
def test_edge_on_shows_the_true_margin_and_then_stays_put(data, t, tilt):
    events = [{"set": {"data": data, "lift": t, "tilt": tilt}}, EDGE_ON]
    state, scene = play(*events)
    assert shown(scene)["angle"] == "0°"
    one, other = (np.array(m["xy"]) for m in scene["panels"][0]["marks"] if m.get("dashed"))
    width = fit(data, t).margin_width
    assert np.linalg.norm(one - other, axis=1) == pytest.approx(width, abs=2e-3)
    assert play(*events, EDGE_ON)[0]["view"] == pytest.approx(state["view"], abs=0.02)


def test_the_camera_keeps_lengths_and_measures_angles():
    frame = Camera(33, 57).frame
    np.testing.assert_allclose(frame @ frame.T, np.eye(3), atol=1e-12)
    assert Camera(33, 57).angle_to(np.array([0, -3, 0])) == pytest.approx(57)


def test_the_near_side_follows_a_drag():
    X = SETS["Rings"][0]
    i = np.argmax(lifted(X, 0) @ Camera(*LAB.begin()["view"]).frame[2])
    before, after = (
        np.array(play({"set": {"lift": 0}, "turn": drag})[1]["panels"][0]["tips"]["xy"][i])
        for drag in ([0, 0], [0.03, 0.03])
    )
    assert (after > before).all()


def test_slow_drags_add_up_and_the_slider_follows_to_its_ends():
    state, _ = play(*10 * [{"turn": [0, -0.001]}])
    assert (state["view"][1], state["controls"]["tilt"]) == (23.8, 24)
    assert [play({"turn": [7, up]})[0]["controls"]["tilt"] for up in (3, -3)] == [0, 90]
    assert play({"set": {"tilt": 70}})[0]["view"] == [28, 70]


def test_a_late_press_does_nothing():
    flat = {"set": {"lift": 0}}
    assert play(flat, EDGE_ON) == play(flat | EDGE_ON) == play(flat)


def test_a_link_restores_everything():
    events = [{"set": {"data": "Checkerboard", "lift": 0.3}}, {"turn": [0.377, -0.123]}]
    link = play(*events, {"link": True})[1]["link"]
    assert play({"open": link}) == play(*events)


@pytest.mark.parametrize(
    "damage",
    [
        {"view": [0, 91]},
        {"view": [float("nan"), 0]},
        {"view": [1, 2, 3]},
        {"view": None},
        {"controls": {"lift": 2}},
        {"controls": {"data": "Moons"}},
    ],
)
def test_a_bad_link_gives_the_first_state(damage):
    first = LAB.begin()
    state, notice = LAB.open(first, write_link("lift", LAB.save(first) | damage))
    assert state == first
    assert "damaged" in notice


def test_it_takes_no_data():
    with pytest.raises(ValueError, match="no data of your own"):
        LAB.begin(*SETS["Rings"])
