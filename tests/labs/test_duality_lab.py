"""The duality lab, against a search that uses no calculus."""

import json

import numpy as np
import pytest
from answering import numbers_in

from svmlib.labs import LABS
from svmlib.labs.links import write_link

LAB = LABS["duality"]
ALPHAS, WALLS = (control.stops() for control in LAB.controls)
WS = np.arange(-800, 801) / 100


def play(alpha, wall, *events):
    first = LAB.begin()
    result = LAB.update(first, {"set": {"alpha": alpha, "wall": wall}}, *events)
    assert first == LAB.begin()
    return json.loads(json.dumps(result, allow_nan=False))


def shown(scene):
    return {r["name"]: float(r["text"].replace("−", "-")) for r in scene["readouts"]}


@pytest.mark.parametrize("wall", WALLS)
def test_every_stop_shows_the_least_cost_and_only_one_closes_the_gap(wall):
    P_star, closing = min(WS[wall <= WS] ** 2 / 2), []
    for alpha in ALPHAS:
        scene, costs = play(alpha, wall)[1], WS**2 / 2 - alpha * (WS - wall)
        w, W = WS[costs.argmin()], costs.min()
        expected = {"w": w, "room": w - wall, "bound": W, "optimum": P_star, "gap": P_star - W}
        assert shown(scene) == pytest.approx(expected, abs=1e-9)
        assert ("touches the optimum" in scene["message"]) == (shown(scene)["gap"] == 0)
        closing += [alpha] * (shown(scene)["gap"] <= 0)
        for part in scene["panels"]:  # the dot is in view, at one height in both
            left, right, bottom, top = part["window"]
            assert part["window"] == scene["panels"][0]["window"]
            assert part["marks"][-1]["xy"][0] == pytest.approx([alpha, W])
            assert left < alpha < right
            assert bottom < W <= P_star + 1e-9 < top
    assert closing == [max(wall, 0)]


def test_the_curves_are_the_lagrangian_and_its_least_values():
    primal, dual = (part["marks"] for part in play(2.0, 3.5)[1]["panels"])
    w, L = np.array(next(m["xy"] for m in primal if m.get("label") == "Lagrangian")).T
    np.testing.assert_allclose(L, w**2 / 2 - 2 * w + 7)
    alpha, W = np.vstack([m["xy"] for m in dual if len(m.get("xy", [])) > 4]).T
    least = (WS**2 / 2 - np.outer(alpha, WS - 3.5)).min(axis=1)
    np.testing.assert_allclose(W, least, atol=1e-9)


def test_each_case_has_its_own_message_and_an_optimum_gives_its_multiplier():
    def message(alpha, wall):
        return play(alpha, wall)[1]["message"]

    too_small, too_large, optima = message(1, 3), message(5, 3), [(3, 3), (0, -2), (0, 0)]
    assert too_small == message(0.5, 4) and too_large == message(0.1, -2)
    assert len({too_small, too_large, *(message(*optimum) for optimum in optima)}) == 5
    assert "light" in too_small and "heavy" in too_large and "inactive" in message(0, -2)
    for alpha, wall in optima:
        assert numbers_in(message(alpha, wall)) == [alpha]


def test_stray_events_are_harmless():
    assert play(2, 1, {"press": "play"}, {"move": {"0": [1, 1]}}, {"click": [0, 0]}) == play(2, 1)


def test_it_takes_no_data():
    with pytest.raises(ValueError, match="no data of your own"):
        LAB.begin([[0, 0], [1, 1]], [0, 1])


def test_a_link_restores_both_sliders():
    state, scene = play(4.3, -1.5, {"link": True})
    assert LAB.open(LAB.begin(), scene["link"]) == (state, "")


@pytest.mark.parametrize(
    "controls", [{"alpha": -1}, {"alpha": "x"}, {"wall": 99}, {"wall": None}, {"C": 1}, 7], ids=str
)
def test_a_bad_link_gives_the_first_state_and_a_notice(controls):
    state, notice = LAB.open(LAB.begin(), write_link(LAB.name, {"controls": controls}))
    assert state == LAB.begin()
    assert "damaged" in notice
