"""The descent lab, on small runs made with NumPy."""

import json
import math

import numpy as np
import pytest
from playing import enabled, shown

from svmlib import Gaussian, Linear, Polynomial, Sigmoid, data, lab, train
from svmlib.labs import LABS
from svmlib.labs.links import read_link, write_link
from svmlib.labs.marks import field_values

LAB = LABS["descent"]
X, y = data.moons(40)
LAMBDA = 1 / (2 * len(y))  # C = 1
KERNELS = {"line": Linear(), "cubic": Polynomial(3), "bumps": Gaussian(0.5)}
MODELS = {name: train(X, y, 1, kernel) for name, kernel in KERNELS.items()}
LINE = MODELS["line"]


def features(name, Z):
    return Z if name == "line" else KERNELS[name](Z, X)


def penalty(name):
    return np.eye(2) if name == "line" else features(name, X)


def loss(name, v, b):
    hinge = np.maximum(0, 1 - y * (features(name, X) @ v + b))
    return hinge.mean() + LAMBDA * v @ penalty(name) @ v


def descend(name, steps, rate):
    A, P = features(name, X), penalty(name)
    v, b, path = np.zeros(len(P)), 0.0, []
    with np.errstate(all="ignore"):
        for _ in range(steps):
            pull = y * (y * (A @ v + b) < 1) / len(y)
            v, b = v - rate * (2 * LAMBDA * P @ v - pull @ A), b + rate * pull.sum()
            path.append((v, b))
    return path


PATHS = {
    "line": descend("line", 60, 0.1),
    "cubic": descend("cubic", 30, 0.001),
    "bumps": descend("bumps", 1001, 0.1),
}
FIRST = LAB.begin({name: (path, MODELS[name]) for name, path in PATHS.items()})
SLIDERS = dict(zip(PATHS, LAB.controls_for(FIRST)[1:], strict=True))
PLAY, REWIND = {"press": "play"}, {"press": "rewind"}


def play(*events, state=FIRST):
    """Run events through the lab as the page does: by way of JSON."""
    for event in events or [{}]:
        state, scene = json.loads(json.dumps(LAB.update(state, event), allow_nan=False))
    return state, scene


def go(name, step):
    return {"set": {"run": name, SLIDERS[name].name: step}}


def test_it_opens_at_the_end_of_the_last_run():
    _, scene = play()
    assert scene["panels"][0]["title"] == "bumps"
    assert shown(scene)["step"] == "1,001 of 1,001"
    assert enabled(scene) == {"play", "rewind"}


@pytest.mark.parametrize("name", PATHS)
@pytest.mark.parametrize("stop", [0, 7, -1])
def test_a_frame_shows_the_runs_own_numbers(name, stop):
    step, exact = SLIDERS[name].stops()[stop], MODELS[name]
    v, b = PATHS[name][step - 1]
    J = loss(name, v, b)
    least = loss(name, exact.w if name == "line" else exact.alpha * y, exact.b)
    _, scene = play(go(name, step))
    numbers, (plane, history) = shown(scene), scene["panels"]
    assert numbers["step"] == f"{step:,} of {len(PATHS[name]):,}"
    assert float(numbers["loss"]) == pytest.approx(J, rel=1e-3)
    assert float(numbers["least"]) == pytest.approx(least, rel=1e-3)
    assert float(numbers["excess"][:-1]) / 100 == pytest.approx(J / least - 1, rel=0.01)
    assert numbers["accuracy"] == f"{np.mean(np.sign(features(name, X) @ v + b) == y):.1%}"
    assert history["marks"][-1]["xy"][0] == pytest.approx(
        [step, math.log10(J / least - 1)], abs=1e-3
    )
    scores = (exact.decision, lambda Z: features(name, Z) @ v + b)
    for mark, f in zip(plane["marks"][:2], scores, strict=True):
        grid, edges = field_values(mark), np.reshape(plane["window"], (2, 2))
        nodes = np.meshgrid(*(np.linspace(*edge, len(grid)) for edge in edges))
        np.testing.assert_allclose(grid.ravel(), f(np.reshape(nodes, (2, -1)).T), atol=1e-3)


def test_the_ticks_name_the_excess():
    ticks = dict(play()[1]["panels"][1]["ticks"][1])
    assert (ticks[-5], ticks[-2], ticks[0], ticks[5]) == ("0.001%", "1%", "100%", "10⁷%")


@pytest.mark.parametrize("name", PATHS)
def test_play_starts_over_runs_to_the_end_and_ignores_a_late_press(name):
    stops, seen = SLIDERS[name].stops(), []
    state, scene = play({"set": {"run": name}})
    while "play" in enabled(scene):
        state, scene = play(PLAY, state=state)
        seen.append(state["controls"][SLIDERS[name].name])
        assert len(seen) <= 27
    assert seen == sorted(set(seen) & set(stops))
    assert (seen[0], seen[-1]) == (stops[0], stops[-1])
    assert play(PLAY, {"press": "unknown"}, state=state)[0] == state
    state, scene = play(REWIND, REWIND, state=state)
    assert state["controls"][SLIDERS[name].name] == stops[0]
    assert enabled(scene) == {"play"}


def test_each_run_keeps_its_place_and_no_state_is_changed():
    before = json.dumps(FIRST)
    _, scene = play(go("line", 5), go("cubic", 9), PLAY, {"set": {"run": "line"}})
    assert shown(scene)["step"] == "5 of 60"
    LAB.update(FIRST, PLAY, REWIND, go("line", 1), {"link": True})
    assert json.dumps(FIRST) == before


@pytest.mark.parametrize("name", ["line", "bumps"])
@pytest.mark.parametrize("steps", [1, 2, 499, 501, 20_011])
def test_a_run_may_have_any_length(name, steps):
    path = (PATHS[name] * 400)[:steps]
    state = LAB.begin({"mine": (path, MODELS[name])})
    slider = LAB.controls_for(state)[1]
    assert len(json.dumps(state)) < 30_000
    assert slider.stops() == list(range(slider.low, steps + 1, slider.step))
    assert slider.value == slider.high == steps
    J = float(shown(play(state=state)[1])["loss"])
    assert J == pytest.approx(loss(name, *path[-1]), rel=1e-3)
    play(PLAY, PLAY, REWIND, state=state)


@pytest.mark.parametrize("name", PATHS)
def test_a_run_that_diverges_is_shown_until_it_does(name):
    path = descend(name, 600, 1000)
    assert np.isnan(path[-1][0]).all()
    state, scene = play(state=LAB.begin({"wild": (path, MODELS[name])}))
    last = state["controls"]["step0"]
    assert f"diverged at step {last + 1}." in scene["message"]
    assert np.abs(path[last - 1][0]).max() < 1e12 <= np.abs(path[last][0]).max()
    history = scene["panels"][1]
    assert history["window"][2] < history["marks"][-1]["xy"][0][1] < history["window"][3]


def test_a_run_at_the_optimum_stays_on_the_plot():
    _, scene = play(state=LAB.begin({"exact": ([(LINE.w, LINE.b)], LINE)}))
    assert shown(scene)["excess"] == "0.000%"
    assert scene["panels"][1]["window"][2] < scene["panels"][1]["marks"][-1]["xy"][0][1]


def test_a_readers_own_labels_and_axes_are_shown():
    exact = train(X, np.where(y > 0, "yes", "no"))
    plane = play(state=LAB.begin({0.1: (PATHS["line"], exact, ["a", "b"])}))[1]["panels"][0]
    assert (plane["title"], plane["axes"]) == ("0.1", ["a", "b"])
    assert [mark["label"] for mark in plane["marks"][2:]] == ["no", "yes"]


def test_a_link_names_the_run_and_the_step():
    _, scene = play(go("line", 17) | {"link": True})
    assert read_link("descent", scene["link"]) == {"lab": "descent", "run": "line", "step": 17}
    assert play({"open": scene["link"]})[1]["panels"] == scene["panels"]
    other = LAB.begin({name: (PATHS[name], MODELS[name]) for name in ("bumps", "line", "cubic")})
    assert shown(play({"open": scene["link"]}, state=other)[1]) == shown(scene)


@pytest.mark.parametrize("step", [1, 333, 5000])
def test_a_link_to_a_step_that_was_not_kept_opens_at_the_nearest(step):
    state, notice = LAB.open(FIRST, write_link("descent", {"run": "bumps", "step": step}))
    nearest = min(SLIDERS["bumps"].stops(), key=lambda stop: abs(stop - step))
    assert (state["controls"][SLIDERS["bumps"].name], notice) == (nearest, "")


@pytest.mark.parametrize(
    "saved",
    [
        {},
        {"run": "line"},
        *({"run": run, "step": 1} for run in ("other", 0, None, ["line"])),
        *({"run": "line", "step": step} for step in (0, 1e99, math.nan, "x", None, [1], [], {})),
    ],
    ids=str,
)
def test_a_bad_link_gives_the_first_state(saved):
    state, notice = LAB.open(FIRST, write_link("descent", saved))
    assert state == FIRST
    assert "starts as usual" in notice


@pytest.mark.parametrize(
    "arguments", [[], [{}], [X, y], [PATHS["line"]], [{"a": PATHS["line"]}], [{"a": (LINE, [])}]]
)
def test_a_wrong_call_is_shown_the_right_one(arguments):
    with pytest.raises(ValueError, match=r'lab\("descent", \{"my run": \(path, exact\)\}\)'):
        lab("descent", *arguments)


@pytest.mark.filterwarnings("ignore::svmlib.NotOptimalWarning")
@pytest.mark.parametrize(
    ("path", "model", "cause"),
    [
        ([], lambda: LINE, "one or more pairs"),
        (None, lambda: LINE, "one or more pairs"),
        (PATHS["bumps"], lambda: LINE, "w of length 2"),
        (PATHS["line"], lambda: MODELS["bumps"], "β of length 40"),
        ([([math.nan, 0], 0)], lambda: LINE, "very first step"),
        (PATHS["line"], lambda: train(X[:, :1], y), "two features"),
        (PATHS["line"], lambda: train(*data.separable(), math.inf), "hard margin"),
        (PATHS["bumps"], lambda: train(X, y, kernel=Sigmoid()), "kernel must be one of"),
        (PATHS["line"], lambda: train(X, y, max_steps=1), "stopped short"),
    ],
)
def test_a_bad_run_is_named_with_its_cause(path, model, cause):
    with pytest.raises(ValueError, match=f"'mine'.*{cause}"):
        lab("descent", {"mine": (path, model())})


def test_in_a_notebook_only_the_chosen_runs_slider_shows_and_it_follows_the_buttons():
    widget = lab("descent", {name: (path, MODELS[name]) for name, path in PATHS.items()})
    widget.controls["run"].value = "line"
    sliders = [widget.controls[slider.name] for slider in SLIDERS.values()]
    assert [slider.layout.display for slider in sliders] == ["flex", "none", "none"]
    widget.step(REWIND)
    assert sliders[0].value == 1
