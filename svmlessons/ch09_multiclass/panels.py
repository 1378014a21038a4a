"""The two halves of the multiclass lab: each scheme's picture, read-outs and arithmetic."""

from collections.abc import Iterable
from typing import NamedTuple

import numpy as np

from svmlib.labs.base import State
from svmlib.labs.marks import Mark, curve, points, text
from svmlib.labs.picture import marker_radius
from svmlib.labs.scene import Part, Window, readout, tips
from svmlib.maths.arrays import Array
from svmlib.maths.model import Model
from svmlib.maths.voting import class_scores, leads, pairs, votes

from .regions import Polygon, Region, area, corners, pair_regions, rest_regions, split

CLASS_STYLES = (
    ("negative", "circle"),
    ("positive", "square"),
    ("accent", "triangle"),
    ("extra", "diamond"),
)
SUBSCRIPTS = "₀₁₂₃"  # the classes' numbers, as subscripts
DIGITS = 9  # Scores are rounded to this many, so that rounding error never picks a class.


class Side(NamedTuple):
    """What one scheme adds to the scene."""

    title: str
    marks: list[Mark]
    tips: Part
    readouts: list[Part]
    working: list[str]
    notice: str = ""


def class_points(state: State) -> list[Mark]:
    X, y = np.array(state["X"]), np.array(state["y"])
    return [
        points(X[y == p], *CLASS_STYLES[p], marker_radius(len(y)), label=name)
        for p, name in enumerate(state["names"])
    ]


def linear_scores(state: State, models: list[Model]) -> tuple[Array, Array]:
    """Return a row (w₁, w₂, b) for each SVM, and their scores at the points and then the probe."""
    scores = np.array([[*model.w, model.b] for model in models])
    X = np.array([*state["X"], state["probe"]])
    f = X @ scores[:, :2].T + scores[:, 2]
    flat = np.ptp(f, axis=0) < 0.1**DIGITS
    scores[flat] = np.outer(f[0, flat].round(DIGITS), [0, 0, 1])
    return scores, f.round(DIGITS)


def listed(classes: Iterable[int]) -> str:
    *others, last = map(str, classes)
    return f"classes {', '.join(others)} and {last}" if others else f"class {last}"


def signed(value: float) -> str:
    """Even a score that rounds to 0.00 keeps its sign, which decides its vote."""
    return f"{value:+.2f}".replace("-", "−")


def equation(name: str, value: float) -> str:
    return f"{name}\u00a0=\u00a0{signed(value)}"  # A line cannot break at these spaces.


def shaded(plane: Polygon, regions: Iterable[Region]) -> tuple[list[Mark], float]:
    """Return the regions as marks, and the share of the picture that is in dispute."""
    marks, disputed, whole = [], 0.0, area(plane)
    for polygon, claims in regions:
        if not polygon or (share := area(polygon) / whole) < 1e-9:
            continue
        disputed += share * (len(claims) != 1)
        if len(claims) == 1:
            marks.append(curve(polygon, CLASS_STYLES[claims[0]][0], 1.2, fill=0.14))
        elif claims:
            marks.append(curve(polygon, "muted", 0, fill=0.5))
    keys = [  # Marks with no points appear only in the legend.
        curve([], "faint", 1, fill=0.01, label="blank: no class claims it"),
        curve([], "muted", 0, fill=0.5, label="grey: several do"),
        curve([], "ink", 1, dashed=True, label="one SVM's boundary"),
    ]
    return marks + keys, disputed


def boundaries(plane: Polygon, scores: Array, names: list[str]) -> list[Mark]:
    """Draw each SVM's own line, with the name of its score near one end."""
    lines, words = [], []
    for i, (score, name) in enumerate(zip(scores.tolist(), names, strict=True)):
        if len(cut := split(plane, score)[2]) == 2:
            lines.append(curve(cut, "ink", 1, dashed=True))
            # Take the end that has the positive side on its left, so that the names spread out.
            ((x0, y0), (x1, y1)), inset = cut, 0.14 if i % 2 else 0.06
            t = 1 - inset if score[1] * (x1 - x0) > score[0] * (y1 - y0) else inset
            words.append(text([x0 + t * (x1 - x0), y0 + t * (y1 - y0)], name, offset=(0, 0)))
    return lines + words


def scheme_readouts(
    state: State, name: str, title: str, claims: Array, disputed: float
) -> list[Part]:
    """Summarise a scheme, given the classes that claim each point and, last, the probe."""
    alone = claims[:-1].sum(axis=1) == 1
    right = alone & claims[range(len(state["y"])), state["y"]]
    asked = np.flatnonzero(claims[-1]).tolist()
    return [
        readout(f"{name}-probe", f"{title}: probe's class", ", ".join(map(str, asked)) or "none"),
        readout(f"{name}-disputed", "… share of picture in dispute", f"{disputed:.1%}"),
        readout(f"{name}-right", f"… points right, of {len(right)}", int(right.sum())),
    ]


def best(scores: Array) -> Array:
    """Mark the highest score in each row."""
    return scores.argmax(axis=1)[:, None] == np.arange(scores.shape[1])


def one_against_rest(state: State, models: list[Model]) -> Side:
    title, settle = "One against the rest", state["controls"]["disputes"] == "Settled"
    plane, names = (
        corners(Window(*state["window"])),
        [f"f{low}" for low in SUBSCRIPTS[: len(models)]],
    )
    scores, f = linear_scores(state, models)
    marks, disputed = shaded(plane, rest_regions(plane, scores, settle))
    claims = best(f) if settle else f > 0
    asked = np.flatnonzero(claims[-1]).tolist()
    verdict = f"Claimed by {listed(asked) if asked else 'no class'}."
    if settle:
        verdict = f"The highest is that of {listed(asked)}."
    terms = ", ".join(map(equation, names, f[-1]))
    flat = np.flatnonzero(~scores[:, :2].any(axis=1)).tolist()
    return Side(
        title,
        marks + boundaries(plane, scores, names),
        tips(state["X"], dict(zip(names, f[:-1].T, strict=True))),
        scheme_readouts(state, "rest", "Against the rest", claims, disputed),
        [f"At the probe, against the rest: {terms}. {verdict}"],
        f"Against the rest, the best fit for {listed(flat)} has w = 0: no line." if flat else "",
    )


def one_against_one(state: State, models: list[Model]) -> Side:
    title, settle = "One against one", state["controls"]["disputes"] == "Settled"
    plane, k = corners(Window(*state["window"])), len(state["classes"])
    names = [f"f{SUBSCRIPTS[p]}{SUBSCRIPTS[q]}" for p, q in pairs(k)]
    scores, f = linear_scores(state, models)
    marks, disputed = shaded(plane, pair_regions(plane, scores, k, settle))
    count = votes(f, k)
    most = count == count.max(axis=1, keepdims=True)
    claims = best(class_scores(f, k)) if settle else most
    terms = ", ".join(
        f"{equation(name, value)} (a vote for {p if value >= 0 else q})"
        for name, value, (p, q) in zip(names, f[-1], pairs(k), strict=True)
    )
    tied, winner = np.flatnonzero(most[-1]).tolist(), listed([claims[-1].argmax()])
    verdict = f"A tie between {listed(tied)}." if len(tied) > 1 else f"The winner is {winner}."
    if settle and len(tied) > 1:
        verdict = f"Leads: {', '.join(map(signed, leads(f[-1:], k)[0]))}. The tie goes to {winner}."
    return Side(
        title,
        marks + boundaries(plane, scores, names),
        tips(state["X"], dict(zip(names, f[:-1].T, strict=True))),
        scheme_readouts(state, "pairs", title, claims, disputed),
        [
            f"One against one: {terms}.",
            f"Votes, from class 0 on: {', '.join(map(str, count[-1]))}. {verdict}",
        ],
    )
