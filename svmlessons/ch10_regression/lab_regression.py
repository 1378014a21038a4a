"""The first lab of chapter 10: a curve whose tube holds most of the points."""

from functools import cache

import numpy as np
from numpy.typing import ArrayLike

from svmlib.labs.base import State
from svmlib.labs.controls import Slider
from svmlib.labs.marks import curve, segments
from svmlib.labs.scene import Scene, readout, tips
from svmlib.maths.arrays import Array, as_numbers, as_points
from svmlib.maths.margins import point_kinds
from svmlib.maths.model import Fit
from svmlib.maths.problems import Problem, regression

from .shared import ProblemLab, certified_scene, kind_marks, unit_of

KINDS = ("inside: β = 0", "edge: 0 < |β| < C", "outside: |β| = C")


def wave(n: int = 30, seed: int = 4) -> tuple[Array, Array]:
    """Return x, in order, and targets t = sin 2x + x/4 + noise. Both have shape (n,)."""
    rng = np.random.default_rng(seed)
    x = (np.arange(n) + rng.uniform(0.2, 0.8, n)) * 4 / n - 2
    return x.round(2), (np.sin(2 * x) + x / 4 + rng.normal(0, 0.25, n)).round(2)


@cache
def held_out() -> tuple[Array, Array]:
    """Return fresh points from the same source, which no fit ever sees."""
    return wave(300, seed=100)


class Regression(ProblemLab):
    """The state's "X" holds the points as they are drawn: each row is (x, t)."""

    name = "regression"
    title = "A tube round the data"
    caption = (
        "Support vector regression on 30 points, with ε = 0.2, C = 1 and σ = 0.5. The points "
        "inside the tube have no say. Those on its edge or outside it hold the curve."
    )
    hint = "Slide ε, C and σ. Drag any point."
    max_points = 500
    controls = (
        Slider("epsilon", "ε", 0.2, low=0, high=2, step=0.02),
        Slider("C", "C", 1.0, low=0.01, high=1000, log=True),
        Slider("sigma", "σ", 0.5, low=0.05, high=5, log=True),
    )
    prefetch = ("epsilon", "C", "sigma")

    def example(self) -> tuple[Array, Array]:
        """Return the points, shape (n, 1), and the targets that the lab opens with."""
        x, t = wave()
        return x[:, None], t

    def begin(
        self, X: ArrayLike | None = None, t: ArrayLike | None = None, axes: list[str] | None = None
    ) -> State:
        """Return the first state: on the example, or on the reader's one feature and targets."""
        if X is None and t is None:
            return self.begin_with(np.column_stack(self.example()), axes or ["x", "t"], own=False)
        if X is None or t is None:
            raise ValueError("Give this lab both a feature X and targets t, or neither.")
        names = [*getattr(X, "columns", [getattr(X, "name", None) or "x"])]
        names = list(axes or [*names, getattr(t, "name", None) or "t"])
        X, t = as_points(X), as_numbers(t, "t")
        if X.shape[1] != 1:
            raise ValueError(
                f"This lab draws t against one feature, but X has {X.shape[1]}. Choose one "
                "column, as in X[:, 0]."
            )
        if t.shape not in ((len(X),), (len(X), 1)):
            raise ValueError(f"X has {len(X)} rows, but the shape of t is {t.shape}.")
        state = self.begin_with(np.column_stack([X, t]), names, own=True)
        return self.with_units(state, epsilon=unit_of(t), C=unit_of(t), sigma=unit_of(X))

    def pose(self, state: State) -> tuple[Problem, Array]:
        xy, values = np.array(state["X"]), state["controls"]
        return regression(xy[:, 1], values["C"], values["epsilon"]), xy[:, :1]

    def draw(self, state: State, fit: Fit) -> Scene:
        xy, epsilon, C = np.array(state["X"]), state["controls"]["epsilon"], state["controls"]["C"]
        f, kinds = fit.decision(fit.X), point_kinds(np.abs(fit.beta), C)
        # A free point is exactly on an edge of the tube, so remove the rounding error there.
        r = np.where(kinds == "free", epsilon * np.sign(fit.beta), xy[:, 1] - f)
        xi = np.where(kinds == "bound", np.maximum(0, np.abs(r) - epsilon), 0)

        left, right = state["window"][:2]
        nodes = np.clip(5 * (right - left) / state["controls"]["sigma"], 80, 400)
        xs = np.linspace(left, right, int(nodes))
        middle, up = np.column_stack([xs, fit.decision(xs)]), np.array([0, epsilon])
        edges = xy - np.outer(np.sign(r) * xi, [0, 1])
        marks = [
            curve(np.vstack([middle + up, (middle - up)[::-1]]), "negative", 0, fill=0.1),
            curve(middle, "ink", label="f(x)"),
            curve(middle + up, "ink", 1.2, dashed=True, label="tube f ± ε"),
            curve(middle - up, "ink", 1.2, dashed=True),
            segments(xy[xi > 0], edges[xi > 0], "accent", label="slack ξ"),
            *kind_marks(xy, kinds, KINDS),
        ]
        readouts = [
            readout("support", f"Support vectors, of {len(xy)}", len(fit.support)),
            readout("free", "… free", int(np.sum(kinds == "free"))),
            readout("bound", "… bound", int(np.sum(kinds == "bound"))),
            readout("slack", "Total slack Σξ", float(xi.sum())),
            readout("training", "Mean error, these points", float(np.abs(r).mean())),
        ]
        if not state["own"]:
            x, t = held_out()
            error = float(np.abs(t - fit.decision(x)).mean())
            readouts.append(readout("error", "Mean error, new points", error))
        plane = self.plane(state, marks, tips=tips(xy, {"β": fit.beta, "ξ": xi, "f(x)": f}))
        return certified_scene(fit, plane, readouts, notice(fit, epsilon))


def notice(fit: Fit, epsilon: float) -> str:
    """Explain anything that a reader might mistake for an error in the picture, or return ""."""
    if not len(fit.support):
        return "A level tube holds every point, so w = 0 and there are no support vectors."
    return "" if epsilon else "With ε = 0 the tube has no inside: every miss is charged."
