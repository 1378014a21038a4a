"""A reader's file in the playground."""

import base64

import numpy as np
import pytest
from playing import play

from svmlessons.playground import own_file
from svmlib.labs.links import read_link

RNG = np.random.default_rng(0)
X = (RNG.normal(size=(60, 3)) * [1, 1000, 1] + [0, 5000, 0]).round(2)
KINDS = np.array(["fig", "lime", "plum"] * 20)
FRUIT = "id,mass,price,sugar,ripe,species\n" + "".join(
    f"{i},{a},{b},{c},{i % 2},{KINDS[i]}\n" for i, (a, b, c) in enumerate(X)
)


def given(content, name="fruit.csv"):
    data = content if isinstance(content, bytes) else content.encode()
    return {"file": {"name": name, "base64": base64.b64encode(data).decode()}}


def chosen(scene):
    return {c["name"]: c["options"][c["value"]] for c in scene["choices"] if c["options"]}


def test_it_opens_scaled_on_the_likely_label_and_scaling_can_be_switched_off():
    state, scene = play("playground", given(FRUIT))
    assert list(chosen(scene).values()) == ["species", "fig", "lime", "mass", "price"]
    raw = X[KINDS != "plum", :2]
    np.testing.assert_allclose(state["X"], (raw - raw.mean(0)) / raw.std(0), atol=1e-4)
    assert state["y"] == [-1, 1] * 20 and state["controls"]["source"] == "file"
    assert "Not offered: id (a row number or id)." in scene["message"] and scene["readouts"]
    state, scene = play("playground", {"choose": {"scale": False}}, state=state)
    assert state["X"] == raw.tolist() and scene["panels"][0]["axes"] == ["mass", "price"]


def test_choosing_columns_and_classes():
    events = [given(FRUIT), *({"choose": c} for c in ({"scale": False}, {"across": 2}, {"up": 2}))]
    state, scene = play("playground", *events, {"choose": {"positive": 3}})
    assert list(chosen(scene).values()) == ["species", "fig", "all the rest", "price", "sugar"]
    assert (state["X"], state["y"]) == (X[:, 1:].tolist(), [-1, 1, 1] * 20)
    state, scene = play("playground", {"choose": {"label": 0}}, state=state)
    assert (state["names"], state["y"]) == (["ripe 0", "ripe 1"], [-1, 1] * 30)
    late = play("playground", {"choose": {"up": 9}}, {"set": {"noise": 0}}, state=state)[0]
    assert late["X"] == state["X"]


def test_it_opens_on_the_largest_classes_and_on_clean_measurements():
    text = FRUIT.replace(str(X[3, 0]), "O.5", 1).replace("fig", "plum", 5)
    state, scene = play("playground", given(text))
    assert list(chosen(scene).values()) == ["species", "lime", "plum", "price", "sugar"]
    scene = play("playground", {"choose": {"up": 0}}, state=state)[1]
    assert "line 5, in mass" in scene["message"] and chosen(scene)["up"] == "sugar"


def test_only_the_chosen_columns_cost_rows():
    text = FRUIT.replace(f",{X[0, 2]},0,", ",NA,0,", 1)
    state, scene = play("playground", given(text))
    assert len(state["y"]) == 40
    state, scene = play("playground", {"choose": {"up": 2}}, state=state)
    assert len(state["y"]) == 39 and "Left out: 1 row with a missing value" in scene["message"]


@pytest.mark.parametrize(("rare", "kept"), [(3, 3), (50, 20), (500, 75)])
def test_a_large_file_is_sampled_by_class_and_the_lab_says_so(rare, kept):
    rows = (f"{a:.3f};{b:.3f};{int(i < rare)}\n" for i, (a, b) in enumerate(RNG.random((2000, 2))))
    state, scene = play("playground", given("".join(rows)))
    assert (len(state["y"]), state["y"].count(1)) == (300, kept)
    assert f"by class: {300 - kept} of {2000 - rare:,} and {kept} of {rare}." in scene["message"]


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ("", "It is empty"),
        (b"\x89PNG\r\n\x1a\n" + bytes(99), "binary"),
        (b"PK\x03\x04", "Paste cells"),
        ("1 1:2 2:3\n0 1:4\n", "LIBSVM"),
        ("a,b\n1.5,2.5\n3.5,4.5\n", "no label"),
        ("a,class\n1.5,x\n2.5,y\n", "fewer than two"),
        ("a,b,class\n1.5,2,x\nO.5,3,y\n2.5,4,y\n", "line 3, in a"),
    ],
    ids=lambda value: str(value)[:12],
)
def test_a_bad_file_names_its_cause_and_leaves_the_points(content, cause):
    state, scene = play("playground", {"click": [0, 0]}, given(content))
    assert "Cannot read fruit.csv" in scene["message"] and cause in scene["message"]
    assert len(state["X"]) == 81 and not scene["choices"]


def test_undo_brings_back_the_points_that_a_file_replaced():
    before, picture = play("playground", {"click": [0, 0]}, {"tap": "80"})
    state, scene = play("playground", given(FRUIT), {"press": "undo"}, state=before)
    assert (state["X"], state["controls"]) == (before["X"], before["controls"])
    assert scene["panels"][0]["window"] == picture["panels"][0]["window"] and not scene["choices"]


def test_a_link_holds_nothing_of_the_file():
    settings, link = {"set": {"C": 10.0}}, {"link": True}
    scene, plain = (play("playground", *e, settings, link)[1] for e in ([given(FRUIT)], []))
    assert read_link("playground", scene["link"]) == read_link("playground", plain["link"])
    assert "nothing of your file" in scene["message"]


def test_few_files_are_kept_and_a_forgotten_one_still_shows():
    state, _ = play("playground", given(FRUIT))
    play("playground", *(given(FRUIT, f"{k}.csv") for k in range(6)))
    assert len(own_file.OPENED) == own_file.MAX_OPEN_FILES
    after, scene = play("playground", {"choose": {"up": 2}}, state=state)
    assert after["X"] == state["X"] and "open it again" in scene["message"]
