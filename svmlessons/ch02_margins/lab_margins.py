"""The lab of chapter 2: rescaling (w, b) moves one kind of margin and not the other."""

import math

import numpy as np

from svmlib.labs.base import State
from svmlib.labs.controls import Picker, Slider
from svmlib.labs.grid import grid_lines, sample_grid
from svmlib.labs.links import Saved
from svmlib.labs.marks import field, points, segments, text
from svmlib.labs.model_lab import ModelLab
from svmlib.labs.picture import SIGNS, class_marks
from svmlib.labs.scene import Scene, Window, handle, readout, tips
from svmlib.maths.arrays import Array
from svmlib.maths.margins import functional_margins, geometric_margins
from svmlib.maths.model import Model


class Margins(ModelLab):
    """One fixed boundary, written as c·(w, b) with ‖w‖ = 1, and a probe point to measure."""

    name = "margins"
    title = "Two kinds of margin"
    caption = (
        "A boundary, its normal vector w and the margin lines f = ±1. The probe's geometric "
        "margin is its distance to the boundary; its functional margin is ‖w‖ times that."
    )
    hint = "Slide the scale c, which multiplies both w and b. Drag the probe."
    inseparable_advice = "See chapter 4, where the soft margin copes with this."
    draggable = False
    controls = (
        Slider("scale", "scale c", 1.0, low=0.25, high=10, log=True),
        Picker("label", "probe's y", SIGNS[1], SIGNS),
    )

    def example(self) -> tuple[Array, Array]:
        # The points are placed along and across the line 0.6x₁ + 0.8x₂ − 0.2 = 0, so that its
        # margin is ½.
        along = [-1.2, 1.0, -1.3, 0.6, -0.8, 0.1, -0.1, 1.3, -1.3, 0.6, -0.6, 0.2]
        across = np.array([0.5, 0.5, 1.2, 1.4, 1.5, 1.8, -0.5, -0.8, -0.9, -1.3, -1.4, -1.9])
        X = np.outer(along, [0.8, -0.6]) + np.outer(across + 0.2, [0.6, 0.8])
        return X, np.sign(across).astype(int)

    def probe(self, state: State) -> list[float]:
        """Return where the probe is. It starts to the right of the middle."""
        xs, ys = grid_lines(Window(*state["window"]), np.array([1.7, 0.35]) / 2.2)
        return list(state.get("probe", [float(xs[0]), float(ys[1])]))

    def on_move(self, state: State, places: dict[str, list[float]]) -> State:
        return state | {"probe": self.clamp(state, places["probe"])}

    def save(self, state: State) -> Saved:
        return super().save(state) | {"probe": self.probe(state)}

    def restore(self, first: State, saved: Saved) -> State:
        probe = self.check_places(first, saved["probe"], (2,))
        return super().restore(first, saved) | {"probe": probe}

    def draw(self, state: State, model: Model) -> Scene:
        c, window = state["controls"]["scale"], Window(*state["window"])
        normal = model.w / model.w_norm
        w, b = c * normal, c * model.b / model.w_norm

        def f(X: Array) -> Array:
            return X @ w + b

        def foot(x: Array) -> Array:
            return x - f(x) * w / (w @ w)

        probe = np.array(self.probe(state))
        label = 1 if state["controls"]["label"] == SIGNS[1] else -1
        root = foot(np.array([window.left + window.right, window.bottom + window.top]) / 2)
        # This keeps the label in view when w is too long to fit.
        reach = (window.right - window.left) / 4.4
        marks = [
            field(sample_grid(f, window)),
            *class_marks(model.X, model.y, state["names"]),
            segments(root, root + w, "ink", width=2, arrow=True),
            text(root + normal * min(c, 1.5 * reach), "w", offset=(-16, 0)),
            segments(probe, foot(probe), "accent", width=2.5, label="the probe's distance"),
            points(probe, "positive" if label > 0 else "negative", "diamond", 8),
            points(probe, "accent", radius=13, fill=0),
            text(probe, "probe", "accent"),
        ]
        least = float(functional_margins(model.y, f(model.X)).min())
        functional = float(functional_margins(label, f(probe)))
        geometric = float(geometric_margins(label, f(probe), w))
        readouts = [
            readout("w", "w", f"({w[0]:.3g}, {w[1]:.3g})"),
            readout("b", "b", b),
            readout("norm", "‖w‖", float(c)),
            readout("functional", "Probe's functional margin", functional),
            readout("geometric", "Probe's geometric margin", geometric),
            readout("least", "Data's least functional margin", least),
            readout("width", "Margin width 2/‖w‖", 2 / c),
        ]
        message = ""
        if functional < 0:
            message = "The probe is on the wrong side for its label, so both margins are negative."
        elif math.isclose(least, 1, rel_tol=0.01):
            message = "At this scale the margin lines touch the nearest points: there y f(x) = 1."
        scores = f(model.X)
        plane = self.plane(
            state,
            marks,
            handles=[handle("probe", "the probe", probe.tolist())],
            tips=tips(model.X, {"f(x)": scores, "y f(x)": model.y * scores}),
        )
        return Scene([plane], readouts, message)
