"""The multiclass lab, against scikit-learn's two schemes and against its own verdicts."""

import itertools
import math

import numpy as np
import pytest
import sklearn.svm
from matplotlib.path import Path
from playing import marks, play, shown
from sklearn.datasets import load_iris
from sklearn.multiclass import OneVsRestClassifier

from svmlessons.ch09_multiclass.lab_multiclass import SETS
from svmlessons.ch09_multiclass.panels import CLASS_STYLES
from svmlessons.ch09_multiclass.regions import area, corners, pair_regions, rest_regions
from svmlib import SVC, lab
from svmlib.labs import LABS
from svmlib.labs.links import read_link, write_link
from svmlib.labs.marks import unpack
from svmlib.labs.scene import Window

LAB = LABS["multiclass"]
DISPUTES = ("Left open", "Settled")


def use(*events, state=None):
    return play("multiclass", *events, state=state)


def painted(panel, places):
    """The class whose colour covers each place, or −1 for blank and −2 for grey."""
    codes = {colour: p for p, (colour, _) in enumerate(CLASS_STYLES)} | {"muted": -2}
    found, layers = np.full(len(places), -1), np.zeros(len(places))
    for mark in panel["marks"]:
        if mark["mark"] == "curve" and mark["fill"] and mark["xy"]:
            inside = Path(mark["xy"]).contains_points(places)
            found[inside], layers = codes[mark["colour"]], layers + inside
    assert layers.max() <= 1
    return found


def expected(state, places):
    """The same codes for both panels, from estimators that share no code with the picture."""
    svc = SVC(kernel="linear", C=state["controls"]["C"], decision_function_shape="ovo")
    f = OneVsRestClassifier(svc).fit(state["X"], state["y"]).decision_function(places)
    svc.fit(state["X"], state["y"])
    if state["controls"]["disputes"] == "Settled":
        return f.argmax(axis=1), svc.predict(places)
    count = svc.set_params(decision_function_shape="ovr").decision_function(places).round()
    return [
        np.select([claims.sum(axis=1) == 0, claims.sum(axis=1) > 1], [-1, -2], claims.argmax(1))
        for claims in (f > 0, count == count.max(axis=1, keepdims=True))
    ]


@pytest.mark.parametrize(("data", "disputes"), list(itertools.product(SETS, DISPUTES)))
def test_the_regions_are_those_of_the_two_schemes(data, disputes):
    rng = np.random.default_rng(0)
    places = rng.uniform(-2.2, 2.2, (4000, 2))
    state, _ = use({"set": {"data": data, "disputes": disputes}})
    for C in (10, 100, 0.01, 0.32, 1):
        state, scene = use({"set": {"C": C}}, state=state)
        pairs = zip(("rest", "pairs"), scene["panels"], expected(state, places), strict=True)
        for name, panel, codes in pairs:
            np.testing.assert_array_equal(painted(panel, places), codes)
            disputed = float(shown(scene)[f"{name}-disputed"].rstrip("%")) / 100
            assert disputed == pytest.approx(np.mean(codes < 0), abs=0.025)
        moves = {str(i): rng.uniform(-2, 2, 2).tolist() for i in rng.choice(15, 2)}
        state, _ = use({"move": moves}, state=state)


@pytest.mark.parametrize("data", ["Three clusters", "Four clusters"])
def test_the_probe_and_the_tips_give_scikit_learns_scores(data):
    state, scene = use({"set": {"data": data, "disputes": "Settled"}})
    X, y, probe = state["X"], state["y"], [state["probe"]]
    svc = sklearn.svm.SVC(kernel="linear", C=10, tol=1e-9, decision_function_shape="ovo")
    models = OneVsRestClassifier(svc).fit(X, y), svc.fit(X, y)
    for model, panel, line in zip(models, scene["panels"], scene["working"], strict=False):
        columns = panel["tips"]["columns"]
        f = np.transpose([unpack(column) for column in columns.values()])
        np.testing.assert_allclose(f, model.decision_function(X), atol=1e-4)
        for name, value in zip(columns, model.decision_function(probe)[0], strict=True):
            written = line.split(f"{name}\u00a0=\u00a0")[1][:5].replace("−", "-")
            assert float(written) == pytest.approx(value, abs=0.006)
    svc.set_params(decision_function_shape="ovr", break_ties=True)
    assert f"The tie goes to class {svc.predict(probe)[0]}." in scene["working"][-1]
    assert shown(scene)["pairs-probe"] == str(svc.predict(probe)[0])


def test_the_first_picture_has_every_kind_of_dispute():
    _, scene = use()
    grey = [
        sum(mark["colour"] == "muted" and bool(mark["xy"]) for mark in panel["marks"])
        for panel in scene["panels"]
    ]
    assert grey == [3, 1]
    assert (shown(scene)["rest-probe"], shown(scene)["pairs-probe"]) == ("none", "0, 1, 2")
    assert shown(scene)["rest-right"] == shown(scene)["pairs-right"] == "15"


def test_the_class_in_the_middle_has_no_line_and_the_lab_says_so():
    _, scene = use({"set": {"data": "Three in a row"}})
    assert "class 1 has w = 0" in scene["message"]
    assert [mark["text"] for mark in marks(scene, "text")] == ["f₀", "f₂", "f₀₁", "f₀₂", "f₁₂"]
    assert (shown(scene)["rest-right"], shown(scene)["pairs-right"]) == ("10", "15")


def test_points_on_a_tie_are_counted_alike_by_any_route():
    row = {"set": {"data": "Three in a row", "disputes": "Settled"}}
    direct = shown(use(row)[1])
    for C in (3.2, 5, 20, 32):
        assert shown(use(row, {"set": {"C": C}}, {"set": {"C": 10}})[1]) == direct


@pytest.mark.parametrize("k", [3, 4])
@pytest.mark.parametrize("settle", [False, True])
def test_regions_tile_the_plane_even_when_scores_are_zero_flat_or_equal(k, settle):
    rng, plane = np.random.default_rng(k), corners(Window(-2.1, 1.9, -1.7, 2.3))
    for _ in range(200):
        scores = rng.integers(-1, 2, (k * (k + 1) // 2, 3)) * rng.integers(0, 2, 3) * 1.0
        for regions in (
            rest_regions(plane, scores[:k], settle),
            pair_regions(plane, scores[k:], k, settle),
        ):
            assert sum(area(piece) for piece, _ in regions if piece) == pytest.approx(16)


def test_a_late_drag_of_a_point_that_has_gone_is_harmless():
    late = {"set": {"data": "Three clusters"}, "move": {"15": [0, 0], "probe": [9, 0]}}
    state, _ = use({"set": {"data": "Four clusters"}}, late)
    assert state["X"] == LAB.begin()["X"] and state["probe"] == [2.2, 0]


def test_a_link_holds_the_points_of_its_own_set():
    moves = {"move": {"15": [0.5, 0.5], "probe": [1, -1]}}
    state, scene = use({"set": {"data": "Four clusters"}}, moves, {"link": True})
    opened, again = use({"open": scene["link"]})
    assert all(opened[key] == state[key] for key in ("X", "y", "probe"))
    assert again["working"] == scene["working"]
    saved = read_link("multiclass", scene["link"])
    for bad in ({"controls": {"data": "Three clusters"}}, {"probe": [3, 0]}):
        assert "is damaged" in use({"open": write_link("multiclass", saved | bad)})[1]["message"]


@pytest.mark.parametrize("shift", [0, 1e6])
def test_a_readers_own_classes(shift):
    iris = load_iris()
    X, y = iris.data[:, 2:] + shift, iris.target_names[iris.target]
    first = LAB.begin(X, y)
    state, scene = use({"set": {"disputes": "Settled", "C": 1}}, {"link": True}, state=first)
    assert [control.name for control in LAB.controls_for(state)] == ["disputes", "C"]
    assert "1: versicolor" in [mark["label"] for mark in marks(scene, "points")]
    right = (SVC(kernel="linear").fit(X, y).predict(X) == y).sum()
    assert int(shown(scene)["pairs-right"]) == right
    assert LAB.fit(state).classes.tolist() == iris.target_names.tolist()
    assert shown(use({"open": scene["link"]}, state=first)[1]) == shown(scene)


@pytest.mark.parametrize(
    "X",
    [
        [[1, 1]] * 3,
        [[0, 0], [1, 0], [2, 0]],
        [[0.01, 15_000], [0.03, 150_000], [0.02, 40_000]],
        [[1e-9, 0], [0, 1e-9], [0, 0]],
        [[1e150, 0], [0, 1e150], [0, 0]],
    ],
)
@pytest.mark.parametrize("disputes", DISPUTES)
def test_awkward_data_gives_a_picture_of_every_point(X, disputes):
    _, scene = use({"set": {"disputes": disputes}}, state=LAB.begin(X, ["a", "b", "c"]))
    drawn = {tuple(xy) for mark in marks(scene, "points") for xy in mark["xy"]}
    assert drawn >= {tuple(x) for x in X}
    assert scene["readouts"] or scene["message"]


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ([np.eye(3, 2)], "both X and y"),
        ([np.eye(3), [0, 1, 2]], "two features"),
        ([np.eye(3, 2), [0, 1, 1]], "three or four classes, but y has 2"),
        ([np.eye(5, 2), range(5)], "three or four classes, but y has 5"),
        ([np.eye(3, 2), [0, 1]], "needs 3 labels"),
        ([np.eye(3, 2), [0, 1, math.nan]], "missing label"),
        ([np.eye(3, 2), np.array([0, 1, "a"], dtype=object)], "cannot be sorted"),
        ([np.eye(303, 2), [0, 1, 2] * 101], "up to 300 points"),
    ],
)
def test_bad_input_names_its_cause(arguments, cause):
    with pytest.raises(ValueError, match=cause):
        lab("multiclass", *arguments)


def test_a_score_that_rounds_to_zero_keeps_the_sign_of_its_vote():
    _, scene = play("multiclass", {"set": {"C": 0.01}})
    assert "−0.00 (a vote for 1)" in " ".join(scene["working"])
