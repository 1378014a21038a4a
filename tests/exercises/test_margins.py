"""Chapter 2's checks accept other right answers, explain wrong ones, and agree with the lab."""

import numpy as np
import pytest
from answering import exercise, judge, mutated
from scipy.optimize import minimize

from svmlib import train
from svmlib.labs import LABS

NEAREST = "np.flatnonzero(geometric <= geometric.min() + 1e-9)"
WITH_LOOPS = """
def margins(y, f, w_norm):
    functional = [score if label > 0 else -score for label, score in zip(y, f)]
    geometric = [margin / w_norm for margin in functional]
    nearest = {i for i, margin in enumerate(geometric) if margin - min(geometric) < 1e-9}
    return [functional, geometric, nearest]
"""


def variations(name, n=30):
    """Yield given numbers, each with their right answer."""
    check = exercise(name).check
    for given in [check.book, *(check.vary(np.random.default_rng(seed)) for seed in range(n))]:
        yield given, check.key(given)


def test_numbers_may_come_in_any_form():
    assert judge("margins-by-hand", w="0.667", b="−7/3", boundary="3½").share == 1
    assert judge("margins-lopsided", w=np.array([6, 8]), b="-3", geometric=0.1).share == 1


@pytest.mark.parametrize(
    ("name", "answer", "reason"),
    [
        ("margins-plane", {"functional": "9, -6, 6"}, "carry the label"),
        ("margins-plane", {"geometric": "-6/√18"}, "does not include b"),
        ("margins-plane", {"geometric": "-2/3"}, "square root"),
        ("margins-probe", {"geometric": -0.2}, "stayed put"),
        ("margins-by-hand", {"b": "7/3"}, "adds b"),
        ("margins-lopsided", {"b": -4}, "Shift the scores"),
    ],
)
def test_a_wrong_number_is_explained(name, answer, reason):
    verdict = judge(name, **exercise(name).result | answer)
    assert verdict.share == pytest.approx(2 / 3) and reason in verdict.message


def test_every_plane_has_whole_answers_and_one_mistake():
    for given, key in variations("margins-plane", 200):
        assert np.sign(key["functional"]).tolist() == [1, 1, -1]
        assert np.dot(key["foot"], given["w"]) + given["b"] == 0
        assert all(value.is_integer() for value in [key["geometric"], *key["foot"]])


def test_the_lab_bears_out_the_probe():
    lab = LABS["margins"]
    for given, key in variations("margins-probe"):
        assert set(given.values()) <= set(lab.controls[0].stops())
        place = (np.array([0.6, 0.8]) * (0.2 + 1 / given["first"])).tolist()
        steps = {"set": {"scale": given["first"]}}, {"move": {"probe": place}}
        state, scene = lab.update(lab.begin(), *steps)
        assert next(float(r["text"]) for r in scene["readouts"] if r["name"] == "functional") == 1
        _, scene = lab.update(state, {"set": {"label": "−1"}}, {"set": {"scale": given["second"]}})
        shown = {r["name"]: float(r["text"]) for r in scene["readouts"] if r["name"] in key}
        assert shown == pytest.approx(key, rel=1e-3)


def test_an_optimiser_finds_the_lopsided_answer():
    for given, key in variations("margins-lopsided", 8):
        best, y = np.array(given["best"]), np.array([1, -1])
        X = np.outer(y - given["bias"], best) / (best @ best)  # one on each margin line
        model = train(X, y, np.inf)
        assert [*model.w, model.b] == pytest.approx([*best, given["bias"]])
        rows, least = y[:, None] * np.c_[X, [1, 1]], [given["high"], 1]
        constraint = {"type": "ineq", "fun": lambda v, rows=rows, least=least: rows @ v - least}
        v = minimize(lambda v: v[:2] @ v[:2] / 2, np.zeros(3), constraints=constraint).x
        assert v == pytest.approx([*key["w"], key["b"]], abs=1e-3)
        assert (rows @ v).min() / np.hypot(*v[:2]) == pytest.approx(key["geometric"], rel=1e-3)


def test_the_formula_for_two_points():
    p, q = np.random.default_rng(0).normal(size=(2, 5))
    model, w = train([p, q], [1, -1], np.inf), 2 * (p - q) / ((p - q) @ (p - q))
    assert [*model.w, model.b] == pytest.approx([*w, -w @ (p + q) / 2])


def test_margins_with_loops_and_a_set_pass():
    assert judge("margins-code", WITH_LOOPS).share == 1


@pytest.mark.parametrize(
    "nearest", [f"{NEAREST}[::-1]", "np.where(geometric - geometric.min() < 1e-9)"]
)
def test_the_rows_may_come_in_any_order_or_container(nearest):
    assert mutated("margins-code", NEAREST, nearest).share == 1


@pytest.mark.parametrize(
    ("right", "wrong", "reason"),
    [
        ("y * f", "f", "carry the label"),
        ("y * f", "abs(f)", "hides mistakes"),
        ("/ w_norm", "/ w_norm**2", "no square"),
        (
            "return functional, geometric",
            "return geometric, functional",
            "functional margins first",
        ),
        (", geometric, nearest\n", ", geometric\n", "form of result"),
        (NEAREST, "geometric.argmin()", "only one row"),
        (NEAREST, "abs(geometric).argmin()", "Keep the sign"),
        (NEAREST, "geometric <= geometric.min() + 1e-9", "not a mask"),
        (NEAREST, "np.flatnonzero(np.isclose(geometric, geometric.min()))", "too loose"),
        (NEAREST, f"{NEAREST} + 1", "from 0"),
        (" + 1e-9", "", "Rounding"),
    ],
)
def test_wrong_margins_are_explained(right, wrong, reason):
    verdict = mutated("margins-code", right, wrong)
    assert verdict.share == 0 and reason in verdict.message


def test_the_least_unsigned_distance_is_explained_in_every_plane():
    check = exercise("margins-plane").check
    for given, key in variations("margins-plane"):
        unsigned = np.abs(key["functional"]).min() / np.linalg.norm(given["w"])
        assert "absolute value" in check.judge(key | {"geometric": unsigned}, given).message
