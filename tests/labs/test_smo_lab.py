"""The smo lab: its numbers, its events and its links."""

import itertools
import json
import re

import numpy as np
import pytest
from playing import enabled, shown

from svmlessons.ch05_smo.lab_smo import MAX_STEPS, RULES
from svmlib import Dual, data, fixed_pairs, most_violating, second_order, smo_steps, train
from svmlib.labs import LABS
from svmlib.labs.links import write_link

pytestmark = pytest.mark.filterwarnings("error")

LAB = LABS["smo"]
FIRST = LAB.begin()
X, y = np.array(FIRST["X"]), np.array(FIRST["y"])
STEP, BACK, RESTART = ({"press": name} for name in ("step", "back", "restart"))


def play(*events, state=FIRST):
    """Run events as the page does, by way of JSON, and see that the old state is left alone."""
    before = json.dumps(state)
    sent = json.dumps(LAB.update(state, *events), allow_nan=False)
    result = json.loads(sent)
    assert json.dumps(state) == before
    return result


def taps(*rows):
    return [{"tap": str(row)} for row in rows]


def dual_value(alpha):
    return alpha.sum() - np.sum(((alpha * y) @ X) ** 2) / 2


@pytest.mark.parametrize(
    ("name", "rule", "count"),  # each up to its first tie
    [("fixed", fixed_pairs(), 35), (RULES[2], most_violating, 11), (RULES[3], second_order, 3)],
)
def test_the_steps_are_the_librarys(name, rule, count):
    state, _ = play({"set": {"rule": name}}, RESTART)
    for step, alpha, _ in itertools.islice(smo_steps(Dual(X @ X.T, y, 1), choose=rule), count):
        assert shown(play(state=state)[1])["next"] == f"{step.i + 1} and {step.j + 1}"
        state, _ = play(STEP, state=state)
        np.testing.assert_allclose(state["alpha"], alpha, atol=1e-12)


def test_the_readouts_are_the_two_objectives():
    state, scene = play()
    alpha, b = np.array(state["alpha"]), LAB.fit(state).b
    w = (alpha * y) @ X
    primal = w @ w / 2 + np.maximum(0, 1 - y * (X @ w + b)).sum()
    assert state["bounds"][-1] == pytest.approx([dual_value(alpha), primal])
    assert float(shown(scene)["dual"]) == pytest.approx(dual_value(alpha), rel=1e-4)
    assert float(shown(scene)["primal"]) == pytest.approx(primal, rel=1e-4)


@pytest.mark.parametrize("count", range(1, 11))
def test_the_working_adds_up_and_the_square_shows_the_best_move(count):
    state, scene = play(RESTART, *[STEP] * count)
    results = {}
    for line in scene["working"][1:]:
        name, _, numbers, result = re.sub(r"\s", " ", line).replace("−", "-").split(" = ")
        results[name] = float(result)
        assert eval(numbers.replace("·", "*")) == pytest.approx(float(result), rel=0.02, abs=0.01)
    (i, j), alpha = state["pairs"][-1], np.array(state["alpha"])
    assert results["η"] == pytest.approx(np.sum((X[i] - X[j]) ** 2), rel=5e-3)
    assert [results["new α₁"], results["new α₂"]] == pytest.approx(alpha[[i, j]], rel=5e-3)

    drawn = {mark.get("label"): mark.get("xy") for mark in scene["panels"][1]["marks"]}
    assert drawn["α after"] == [pytest.approx(alpha[[i, j]])]
    ends = np.array(drawn["the line from L to H"])
    assert np.isclose(np.abs(ends - 0.5).max(axis=1), 0.5).all()  # both lie on a wall
    for place in np.linspace(*ends, 30):
        other = alpha.copy()
        other[[i, j]] = place
        assert other @ y == pytest.approx(0, abs=1e-12)
        assert dual_value(other) <= dual_value(alpha) + 1e-12


@pytest.mark.parametrize("rule", RULES)
def test_back_undoes_a_step_exactly_and_step_repeats_it(rule):
    state, scene = play({"set": {"rule": rule}})
    assert state["alpha"] == FIRST["alpha"]
    assert play(STEP, STEP, BACK, BACK, state=state) == [state, scene]
    assert play(STEP, BACK, {"press": "play"}, state=state) == play(STEP, state=state)


def test_back_stops_at_the_start():
    state, scene = play(*[BACK] * 20)
    assert [state, scene] == play(RESTART)
    assert not any(state["alpha"])
    assert enabled(scene) == {"step", "play"}


@pytest.mark.parametrize("rule", RULES[2:])
def test_a_good_rule_converges_says_so_and_ignores_late_presses(rule):
    state, scene = play({"set": {"rule": rule}}, *[STEP] * MAX_STEPS)
    assert "SMO has converged" in scene["message"]
    assert enabled(scene) == {"restart", "back"}
    np.testing.assert_allclose(LAB.fit(state).w, train(X, y, 1).w, atol=0.01)
    assert play(STEP, {"press": "play"}, state=state) == [state, scene]


def test_the_steps_are_bounded_and_the_picture_does_not_grow():
    state, scene = play({"set": {"rule": "fixed"}}, *[STEP] * MAX_STEPS, *taps(0, 1))
    assert len(state["pairs"]) == MAX_STEPS
    assert f"stops at {MAX_STEPS} steps" in scene["message"]
    assert enabled(scene) == {"restart", "back"}
    assert len(json.dumps(scene)) < 1.15 * len(json.dumps(play()[1]))


def test_only_a_new_C_restarts():
    assert play({"set": {"C": 1}})[0]["alpha"] == FIRST["alpha"]
    state, _ = play({"set": {"C": 0.1}})
    assert len(state["pairs"]) == 1
    assert max(state["alpha"]) == 0.1


def test_two_taps_take_a_step_and_a_second_tap_on_one_point_lets_go():
    state, scene = play(*taps(4))
    assert "Point 5" in scene["message"]
    assert not any(handle["movable"] for handle in scene["panels"][0]["handles"])
    assert play(*taps(4), state=state) == play()
    assert play(*taps(12), state=state)[0]["pairs"] == [*FIRST["pairs"], [4, 12]]
    assert play(STEP, state=state) == play(STEP)


@pytest.mark.parametrize(
    ("rows", "cause"),
    [((0, 2), "corner"), ((7, 12, 7, 12), "E₁ = E₂"), ((1, 0, 1, 0), "already at H")],
)
def test_a_step_that_cannot_move_says_why(rows, cause):
    state, scene = play(RESTART, *taps(*rows))
    assert cause in scene["message"]
    assert state["alpha"] == pytest.approx(play(BACK, state=state)[0]["alpha"])


def test_two_points_in_one_place_have_no_peak():
    state, scene = play(state=LAB.begin([[1, 1], [1, 1]], ["no", "yes"]))
    assert state["alpha"] == [1, 1]
    assert any("no peak" in line for line in scene["working"])


def test_own_points_far_from_the_origin_give_the_same_classifier():
    points, labels = data.separable()
    state, scene = play(*[STEP] * MAX_STEPS, state=LAB.begin(points + 1e9, labels))
    assert "SMO has converged" in scene["message"]
    f = train(points, labels, 1).decision(points)
    np.testing.assert_allclose(LAB.fit(state).decision(points + 1e9), f, atol=0.01)


@pytest.mark.parametrize(
    "events",
    [
        [RESTART],
        [{"set": {"C": 10, "rule": "random"}}, STEP, STEP, *taps(3, 8, 0)],
        [{"set": {"rule": "fixed"}}, *[STEP] * MAX_STEPS],
    ],
)
def test_a_link_restores_the_run_and_the_way_back(events):
    state, scene = play(*events, {"link": True})
    assert play({"open": scene.pop("link")}) == [state, scene]


@pytest.mark.parametrize(
    "damage",
    [
        *({"pairs": pairs} for pairs in ([[0, 0]], [[0, 20]], [[-1, 2]], [[0.5, 2]], [0, 1], None)),
        {"pairs": [[0, 1]] * (MAX_STEPS + 1)},
        *({"held": held} for held in (20, [1], "one")),
        {"controls": {"rule": "best"}},
        {"controls": {"C": 0}},
    ],
)
def test_a_damaged_link_gives_the_first_state(damage):
    state, notice = LAB.open(FIRST, write_link("smo", LAB.save(FIRST) | damage))
    assert state == FIRST
    assert "damaged" in notice
