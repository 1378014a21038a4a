"""A lab's picture depends on its controls and points, and not on how the reader got there."""

import numpy as np
import pytest
from playing import play, shown

from svmlib.labs import LABS
from svmlib.labs.controls import Slider
from svmlib.labs.marks import unpack


def on_a_grid(seed, n=40, classes=2):
    """Points with whole coordinates. Many coincide or are collinear, so α is seldom unique."""
    rng = np.random.default_rng(seed)
    X = rng.integers(0, 5, (n, 2))
    score = X.sum(axis=1) + rng.normal(0, 1.5, n)
    return X, np.argsort(np.argsort(score)) * classes // n


def numbers(scene):
    """Yield the numbers that a scene draws or shows in its tips."""
    for panel in scene["panels"]:
        yield from map(unpack, (panel["tips"] or {"columns": {}})["columns"].values())
        for mark in panel["marks"]:
            if mark["mark"] == "field":
                yield unpack(mark["values"])
            elif mark["mark"] == "points":
                yield np.array(mark["xy"])


def assert_same_picture(scene, other):
    def readouts(scene):
        """The gap, and anything below 1e-9, is only rounding error."""
        texts = shown(scene).items()
        return {k: "0.00" if "e-1" in text else text for k, text in texts if k != "gap"}

    assert scene["message"] == other["message"]
    assert readouts(scene) == readouts(other)
    for ours, theirs in zip(numbers(scene), numbers(other), strict=True):
        tolerance = 1e-4 * np.abs(theirs).max(initial=0) + 1e-6
        np.testing.assert_allclose(ours, theirs, rtol=0, atol=tolerance)


def slide(name, slider, settings, data=(), every=5):
    """Move a slider from end to end, and compare each frame with its own link, opened afresh."""
    first = LABS[name].begin(*data)
    state, _ = play(name, {"set": settings}, state=first)
    (control,) = (c for c in LABS[name].controls_for(first) if c.name == slider)
    warm_starts = 0
    for value in control.stops()[::every]:
        state, scene = play(name, {"set": {slider: value}, "link": True}, state=state)
        assert_same_picture(scene, play(name, {"open": scene["link"]}, state=first)[1])
        warm_starts += state["warm_start"] is not None
    return warm_starts


@pytest.mark.parametrize("name", ["kernels", "playground"])
def test_a_dual_that_is_not_convex_gets_no_warm_start(name):
    assert slide(name, "C", {"data": "Rings", "kernel": "Sigmoid"}) == 0


@pytest.mark.parametrize("name", ["kernels", "playground"])
def test_the_kernel_before_the_sigmoid_leaves_no_trace(name):
    for before in ("Gaussian", "Linear", "Polynomial"):
        events = {"set": {"data": "Rings", "kernel": before}}, {"set": {"kernel": "Sigmoid"}}
        _, scene = play(name, events[0], events[1] | {"link": True})
        assert_same_picture(scene, play(name, {"open": scene["link"]})[1])


def test_points_that_coincide_or_are_collinear_share_their_multipliers_in_one_way():
    slide("playground", "C", {"data": "Checkerboard", "noise": 0})
    slide("soft-margin", "C", {}, every=2)


@pytest.mark.parametrize("seed", range(3))
@pytest.mark.parametrize(
    ("name", "slider", "settings"),
    [
        ("soft-margin", "C", {}),
        ("kernels", "C", {"kernel": "Polynomial", "degree": 2}),
        ("kernels", "C", {}),
        ("kernels", "sigma", {}),
        ("multiclass", "C", {}),
        ("regression", "epsilon", {}),
        ("regression", "C", {"epsilon": 0.5}),
        ("novelty", "nu", {}),
        ("novelty", "sigma", {}),
    ],
)
def test_degenerate_data_gives_the_same_picture_by_any_route(name, slider, settings, seed):
    X, y = on_a_grid(seed, classes=3 if name == "multiclass" else 2)
    data = {"regression": (X[:, 0], X[:, 1]), "novelty": (X,)}.get(name, (X, y))
    slide(name, slider, settings, data)


@pytest.mark.parametrize(
    "name", ["playground", "soft-margin", "kernels", "multiclass", "regression", "novelty"]
)
def test_the_books_own_examples_keep_their_warm_starts(name):
    """Without them, a frame takes up to five times as long."""
    for control in LABS[name].controls:
        if isinstance(control, Slider) and control.name in ("C", "sigma", "nu", "epsilon"):
            assert slide(name, control.name, {}, every=10) >= 0.8 * len(control.stops()[::10])
