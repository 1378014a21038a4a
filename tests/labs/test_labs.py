"""The labs' logic, with no browser."""

import itertools
import json
import math

import numpy as np
import pytest
from oracle import gap
from playing import SELF_CONTAINED, invited_events, marks, play, shown

from svmlessons.ch06_kernels.kernel_choice import SETS
from svmlib import Gaussian, Linear, NotSeparableError, Polynomial, Sigmoid, data, lab, train
from svmlib.display.static import render_png
from svmlib.labs import LABS
from svmlib.labs.controls import Slider
from svmlib.labs.grid import grid_lines, sample, scores_on_grid
from svmlib.labs.marks import field_values, unpack
from svmlib.labs.scene import Window, window_around

OWN_DATA = ["margins", "support-vectors", "soft-margin", "kernels", "playground"]


@pytest.mark.parametrize("name", SELF_CONTAINED)
def test_every_control_goes_to_both_ends_and_leaves_the_old_state_alone(name):
    first, scene = play(name)
    before = json.dumps(first)
    for control in LABS[name].controls:
        options = control.stops() if isinstance(control, Slider) else control.options
        assert control.value in options
        context = dict([control.when]) if control.when else {}
        ends = [
            play(name, {"set": context | {control.name: end}}, {"click": [0, 0]}, state=first)[1]
            for end in (options[0], options[-1])
        ]
        assert ends[0] != ends[1]
    for event in invited_events(scene):
        play(name, event, state=first)
    assert json.dumps(first) == before
    assert render_png(scene)


def test_tips_give_each_points_alpha_slack_and_score():
    state, scene = play("soft-margin")
    model, tips = LABS["soft-margin"].fit(state), scene["panels"][0]["tips"]
    f = model.decision(tips["xy"])
    expected = {"α": model.alpha, "ξ": np.maximum(0, 1 - model.y * f), "f(x)": f}
    for name, values in expected.items():
        np.testing.assert_allclose(unpack(tips["columns"][name]), values, atol=1e-6)


def test_C_and_sigma_are_logarithmic():
    sliders = {c.name: c.stops() for c in LABS["kernels"].controls if isinstance(c, Slider)}
    assert sliders["C"][::20] == [0.01, 0.1, 1, 10, 100, 1000, 10_000]
    assert sliders["sigma"][::20] == [0.05, 0.5, 5]
    assert sliders["sigma"][-1] == 10
    assert sliders["degree"] == [1, 2, 3, 4, 5, 6, 7, 8]


@pytest.mark.parametrize("name", SETS)
def test_every_corner_of_the_kernels_lab_is_the_optimum(name):
    state, _ = play("kernels", {"set": {"data": name}})
    assert np.linalg.norm(state["X"], axis=1).max() <= 2
    kernels = [
        {"kernel": "Linear"},
        *({"kernel": "Gaussian", "sigma": sigma} for sigma in (0.05, 10)),
        *({"kernel": "Polynomial", "degree": d, "offset": R} for d in (1, 8) for R in (0, 2)),
    ]
    for kernel, C in itertools.product(kernels, (0.01, 1e4)):
        state, scene = play("kernels", {"set": kernel | {"C": C}}, state=state)
        assert float(shown(scene)["gap"]) <= 1e-6
        assert gap(LABS["kernels"].fit(state)) <= 1e-6


def test_readouts_are_those_of_a_fresh_fit():
    _, scene = play("kernels", {"set": {"C": 1000}}, {"set": {"C": 10, "sigma": 0.2}})
    (X, y), (fresh, truth) = data.moons(), data.moons(500, seed=1)
    model, numbers = train(X, y, 10, Gaussian(0.2)), shown(scene)
    assert float(numbers["width"]) == pytest.approx(model.margin_width, rel=5e-3)
    assert int(numbers["support"]) == len(model.support)
    assert int(numbers["errors"]) == np.sum(model.predict(X) != y)
    assert numbers["accuracy"] == f"{np.mean(model.predict(fresh) == truth):.1%}"


@pytest.mark.filterwarnings("ignore::svmlib.NotOptimalWarning")
@pytest.mark.parametrize(
    "kernel", [Linear(), Polynomial(8, 2), Gaussian(0.05), Gaussian(3), Sigmoid()], ids=str
)
def test_the_quick_grid_holds_the_models_own_scores(kernel):
    model, window = train(*data.moons(60), 10, kernel), Window(-2.2, 2.0, -1.5, 2.2)
    f = scores_on_grid(model, window)
    slow = sample(model.decision, *grid_lines(window, np.linspace(-1, 1, len(f))))
    np.testing.assert_allclose(f, slow, rtol=1e-6, atol=1e-6)


def test_rescaling_moves_the_functional_margin_and_not_the_geometric():
    one, two = (shown(play("margins", {"set": {"scale": c}})[1]) for c in (1, 2))
    assert (one["functional"], two["functional"]) == ("1.10", "2.20")
    assert one["geometric"] == two["geometric"] == "1.10"
    assert two["least"] == "1.00"


def test_only_support_vectors_move_the_line():
    first = shown(play("support-vectors")[1])["width"]
    assert shown(play("support-vectors", {"move": {"11": [2, 1]}})[1])["width"] == first
    assert shown(play("support-vectors", {"move": {"0": [0, -0.3]}})[1])["width"] != first


def test_points_that_no_line_separates_say_so_and_can_be_dragged_back():
    state, scene = play("support-vectors", {"move": {"0": [1, 1]}})
    assert "No line separates" in scene["message"]
    assert "chapter 4" in scene["message"]
    assert (
        len(scene["panels"][0]["handles"])
        == sum(len(m["xy"]) for m in marks(scene, "points"))
        == 12
    )
    with pytest.raises(NotSeparableError):
        LABS["support-vectors"].fit(state)
    assert play("support-vectors", {"move": {"0": [-1, -1]}}, state=state)[1]["message"] == ""


def test_slack_segments_end_on_the_points_own_margin_line():
    state, scene = play("soft-margin", {"set": {"C": 0.1}})
    model = LABS["soft-margin"].fit(state)
    ends = np.array(marks(scene, "segments")[0]["ends"])
    short = model.y * model.decision(model.X) < 1 - 1e-6
    np.testing.assert_allclose(ends[:, :2], model.X[short])
    np.testing.assert_allclose(model.decision(ends[:, 2:]), model.y[short])


def test_at_small_C_the_scores_are_shaded_and_the_lab_says_why_no_margin_shows():
    _, scene = play("soft-margin", {"set": {"C": 0.01}})
    f = field_values(marks(scene, "field")[0])
    assert -1 < f.min() < 0 < f.max() < 1
    assert "Every point is inside the margin" in scene["message"]


def test_tiny_scores_still_reach_the_full_shade():
    (tiny,) = marks(play("kernels", {"set": {"C": 0.01, "sigma": 0.05}})[1], "field")
    assert tiny["full_shade"] == pytest.approx(np.abs(field_values(tiny)).max())
    assert tiny["full_shade"] < 0.1
    assert marks(play("kernels")[1], "field")[0]["full_shade"] == 1


def test_the_sigmoid_claims_no_optimum():
    _, scene = play("kernels", {"set": {"kernel": "Sigmoid"}})
    assert shown(scene)["gap"] == shown(scene)["width"] == "none"
    assert "not a valid kernel" in scene["message"]


@pytest.mark.parametrize("name", OWN_DATA)
def test_the_window_follows_each_features_range(name):
    X = [[0.01, 15_000], [0.03, 150_000]]
    _, scene = play(name, state=LABS[name].begin(X, ["no", "yes"]))
    left, right, bottom, top = scene["panels"][0]["window"]
    assert 0 < left < 0.01 < 0.03 < right < 0.04
    assert 0 < bottom < 15_000 < 150_000 < top < 170_000
    if name in ("kernels", "playground"):  # at σ = 0.5, f really is 0 at every node of the grid
        assert "too spiky to draw" in scene["message"]
    else:
        assert np.ptp(field_values(marks(scene, "field")[0])) > 0.5
    assert "different scales" in scene["message"]


@pytest.mark.parametrize("X", [[[0, 0], [3, 1]], [[5, 5], [5, 5]], [[1e9, 0], [1e9, 2]]])
def test_axes_are_equal_whenever_the_features_allow(X):
    assert window_around(np.array(X, dtype=float)).is_square


@pytest.mark.parametrize("name", OWN_DATA)
@pytest.mark.parametrize(
    ("X", "y"),
    [
        data.blobs(50),
        ([[1, 1], [1, 1]], [True, False]),
        ([[0, 0], [2, 0], [3, 0]], ["a", "b", "a"]),
        (data.separable()[0] + 1e9, data.separable()[1]),
    ],
)
def test_awkward_data_gives_a_picture_of_every_point(name, X, y):
    _, scene = play(name, state=LABS[name].begin(X, y))
    drawn = {tuple(xy) for mark in marks(scene, "points") for xy in mark["xy"]}
    assert drawn >= {tuple(x) for x in X}
    assert scene["readouts"] or scene["message"]


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["soft"], "The labs are: .*soft-margin"),
        (["kernels", [[0, 0], [1, 1]]], "both X and y"),
        (["kernels", [[0, 0, 0], [1, 1, 1]], [0, 1]], "two features, but X has 3"),
        (["kernels", [[0, 0], [1, math.nan]], [0, 1]], "NaN"),
        (["kernels", [[0, 0], [1, 1]], [1, 1]], "only one class"),
        (["kernels", *data.moons(2001)], "up to 2,000 points"),
        (["playground", *data.moons(301)], "up to 300 points"),
        (["duality", *data.moons(10)], "takes no data"),
    ],
)
def test_bad_input_names_its_cause(arguments, cause):
    with pytest.raises(ValueError, match=cause):
        lab(*arguments)
