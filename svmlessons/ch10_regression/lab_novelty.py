"""The second lab of chapter 10: a boundary around points that have no labels."""

from functools import cache

import numpy as np
from numpy.typing import ArrayLike

from svmlib.data.toy import clouds
from svmlib.labs.base import State
from svmlib.labs.controls import Slider
from svmlib.labs.grid import scores_on_grid
from svmlib.labs.marks import BOUNDARY, field
from svmlib.labs.plane_lab import axis_names
from svmlib.labs.scene import Scene, Window, readout, tips
from svmlib.maths.arrays import Array, as_points
from svmlib.maths.margins import point_kinds
from svmlib.maths.model import Fit
from svmlib.maths.problems import Problem, novelty

from .shared import ProblemLab, certified_scene, kind_marks, unit_of

KINDS = ("inside: α = 0", "edge: 0 < α < 1", "outside: α = 1")


@cache
def held_out() -> Array:
    """Return fresh points from the same source, which no fit ever sees."""
    return clouds(500, seed=100)


def scores(fit: Fit, X: Array) -> Array:
    """Return f, but exactly 0 on the boundary, where rounding must not choose a side."""
    f = fit.decision(X)
    return np.where(np.abs(f) < 1e-9 * abs(fit.b), 0, f)


class Novelty(ProblemLab):
    """The one-class SVM on two clouds."""

    name = "novelty"
    title = "A fence round the data"
    caption = (
        "A one-class SVM on 100 points in two clouds, with ν = 0.1 and σ = 0.71. The shaded "
        "region counts as normal. At most 10 points lie outside it, and at least 10 are support "
        "vectors."
    )
    hint = "Slide ν and σ. Drag any point."
    max_points = 1000
    controls = (
        Slider("nu", "ν", 0.1, low=0.01, high=0.99, step=0.01),
        Slider("sigma", "σ", 0.71, low=0.1, high=10, log=True),
    )
    prefetch = ("nu", "sigma")

    def example(self) -> Array:
        """Return the points that the lab opens with."""
        return clouds()

    def begin(
        self, X: ArrayLike | None = None, y: object = None, axes: list[str] | None = None
    ) -> State:
        """Return the first state: on the example, or on the reader's own X."""
        if y is not None:
            raise ValueError("This lab takes no labels. Give it the normal points alone, as X.")
        axes = axis_names(X, axes)
        own, X = X is not None, self.example() if X is None else as_points(X)
        state = self.begin_with(X, axes, own)
        return self.with_units(state, sigma=unit_of(X)) if own else state

    def pose(self, state: State) -> tuple[Problem, Array]:
        return novelty(np.ones(len(state["X"])), state["controls"]["nu"]), np.array(state["X"])

    def draw(self, state: State, fit: Fit) -> Scene:
        n, nu, window = len(fit.X), state["controls"]["nu"], Window(*state["window"])
        f, kinds = scores(fit, fit.X), point_kinds(fit.alpha, 1)

        grid = scores_on_grid(fit, window)
        full_shade = max(grid.max(), 1e-9)  # Only the inside is shaded, and f may be tiny there.
        marks = [
            field(grid / full_shade, BOUNDARY, colours=("", "negative")),
            *kind_marks(fit.X, kinds, KINDS),
        ]
        readouts = [
            readout("outside", f"Outside, of {n}", int(np.sum(f < 0))),
            readout("total", "νn = Σα", f"{nu * n:.6g}"),
            readout("support", "Support vectors", len(fit.support)),
            readout("free", "… free", int(np.sum(kinds == "free"))),
        ]
        if not state["own"]:
            flagged = np.mean(scores(fit, held_out()) < 0)
            readouts.append(readout("alarms", "New points flagged", f"{flagged:.1%}"))
        columns = {"α": fit.alpha, "ξ": np.maximum(0, -f), "f(x)": f}
        plane = self.plane(state, marks, tips=tips(fit.X, columns))
        return certified_scene(fit, plane, readouts, notice(f, window))


def notice(f: Array, window: Window) -> str:
    """Explain anything that a reader might mistake for an error in the picture, or return ""."""
    if not window.is_square:
        return "The axes have different scales, but one σ serves both. Scale the features."
    if not (f > 0).any():
        return "No point is strictly inside, so the region may be too small to draw."
    return ""
