"""Chapter 1's checks accept other right answers, explain wrong ones, and agree with the lab."""

import numpy as np
import pytest
from answering import exercise, judge, mutated, numbers_in, settings

from svmlib import train
from svmlib.labs import LABS

OTHER_BIASES = [
    """
def best_bias(w, X, y):
    places = [sum(a * b for a, b in zip(w, x)) for x in X]
    def room(b):
        return min(label * (place + b) for label, place in zip(y, places))
    b = max((-(p + q) / 2 for p in places for q in places), key=room)
    return [b, room(b)]
""",
    """
def best_bias(w, X, y):
    low, high = -100, 100
    for _ in range(60):
        b = (low + high) / 2
        rooms = y * (X @ w + b)
        low, high = (b, high) if y[rooms.argmin()] > 0 else (low, b)
    return b, rooms.min()
""",
]


def lab_with(ends):
    """Return the share of the best, and the labels of the ringed points."""
    lab = LABS["best-line"]
    move = dict(zip(("first", "second"), np.array(ends).tolist(), strict=True))
    state, scene = lab.update(lab.begin(), {"move": move})
    share = next(r["text"] for r in scene["readouts"] if r["name"] == "share")
    rings = next(m for m in scene["panels"][0]["marks"] if m.get("label") == "touches the band")
    return float(share[:-1]), sorted(state["y"][state["X"].index(xy)] for xy in rings["xy"])


def test_numbers_may_come_in_any_form():
    assert judge("best-line-scores", scores="(2, −3, 0)", height="2/2", bias=4.0).share == 1
    assert judge("best-line-eye", width="√9", support={5, 1, 3}, after="1").share == 1


@pytest.mark.parametrize(
    ("answer", "reason"),
    [
        ({"width": "sqrt(10)"}, "at a slant"),
        ({"width": 1.5}, "whole band"),
        ({"support": [1, 5]}, "more than one point"),
        ({"support": [0, 2, 4]}, "Count the rows"),
        ({"after": 3}, "inside the old band"),
    ],
)
def test_a_wrong_band_is_explained(answer, reason):
    verdict = judge("best-line-eye", **exercise("best-line-eye").result | answer)
    assert verdict.share == pytest.approx(2 / 3) and reason in verdict.message


def test_every_band_can_be_found_by_eye():
    check = exercise("best-line-eye").check
    for given in settings("best-line-eye"):
        across, key = np.array(given["X"] + given["new"])[:, 0], check.key(given)
        edge, far = across[:3].max(), across[3:5].min()
        assert key["width"] == far - edge > key["after"] == across[3:].min() - edge
        assert key["support"] == [k + 1 for k in range(5) if across[k] in (edge, far)]


def test_the_bias_always_has_to_rise():
    check = exercise("best-line-scores").check
    assert all(check.key(given)["bias"] > given["b"] for given in settings("best-line-scores"))


def test_only_the_short_move_is_promised():
    for given in settings("best-line-promise"):
        options = exercise("best-line-promise").check.options(**given)
        far, near, both, _ = (numbers_in(o.text)[0] for o in options)
        assert near < given["width"] / 2 < min(far, np.hypot(both, both))


def test_points_on_the_correct_side_may_narrow_the_band():
    def width(extra):
        return train([0, 4, extra], [-1, 1, 1], np.inf).margin_width

    assert [width(5), width(3)] == pytest.approx([4, 3])


def test_the_lab_bears_out_the_three_other_pegs():
    ends = np.array([[-0.9, 1.5], [0.65, -1.5]])
    stated = numbers_in(exercise("best-line-pegs").statement)
    assert ends.ravel().tolist() in [stated[k : k + 4] for k in range(len(stated))]
    share, ringed = lab_with(ends)
    assert ringed == [-1, 1, 1] and share == pytest.approx(90, abs=2)
    for step in (0.05, 0.1):
        slide, clockwise = np.array([step, 0]), np.array([[step, 0], [-step, 0]])
        assert max(lab_with(ends + slide)[0], lab_with(ends - slide)[0]) < share
        assert lab_with(ends + clockwise)[0] > share


@pytest.mark.parametrize("code", OTHER_BIASES)
def test_other_ways_to_the_best_bias_pass(code):
    assert judge("best-line-slide", code).share == 1


@pytest.mark.parametrize(
    ("right", "wrong", "reason"),
    [
        ("-(low + high)", "(low + high)", "w·x is −b"),
        ("(low - high) / 2", "low - high", "margin width"),
        ("(low - high)", "abs(low - high)", "is negative"),
        ("(low - high)", "max(low - high, 0)", "is negative"),
        ("-(low + high)", "-(places[y > 0].mean() + places[y < 0].mean())", "the means"),
        ("X @ w", "X[:, 0] * w[0] + X[:, 1] * w[1]", "Given"),
    ],
)
def test_a_wrong_bias_is_explained(right, wrong, reason):
    verdict = mutated("best-line-slide", right, wrong)
    assert verdict.share == 0 and reason in verdict.message
