"""The lab of chapter 1: look for the widest margin by hand, and then see the SVM's answer."""

from typing import Any

import numpy as np

from svmlib.data.toy import separable
from svmlib.labs.base import State
from svmlib.labs.grid import sample_grid
from svmlib.labs.links import DamagedLinkError, Saved, check_choices
from svmlib.labs.marks import Mark, contour, curve, field, points
from svmlib.labs.model_lab import ModelLab
from svmlib.labs.picture import class_marks, marker_radius
from svmlib.labs.scene import Scene, Window, button, handle, readout, tips
from svmlib.maths.arrays import Array
from svmlib.maths.margins import geometric_margins
from svmlib.maths.model import Model

FRAME = Window(-1.8, 1.8, -1.8, 1.8)  # This frames the chapter's twenty points.
START = np.array([[-1.5, 0.65], [1.5, -0.85]])  # These lie on the chapter's line C.
HANDLES = ("first", "second")


class BestLine(ModelLab):
    """A line through two handles, inside the widest empty band that it allows."""

    name = "best-line"
    title = "Find the best line"
    caption = (
        "A line that separates the classes, thickened into a band until it touches the ringed "
        "point. The band is thin, so there is much room for a better line."
    )
    hint = "Drag the two diamonds, and make the empty band as wide as you can."
    inseparable_advice = "See chapter 4, where the soft margin copes with this."
    draggable = False
    fitted: tuple[list[Any], Model] | None = None

    def example(self) -> tuple[Array, Array]:
        return separable(n=20, seed=10)

    def begin(self, *args: Any, **kwargs: Any) -> State:
        state = super().begin(*args, **kwargs)
        window = Window(*state["window"]) if state["own"] else FRAME
        state |= {"window": list(window), "revealed": False}
        corner, size = np.array(window[::2]), np.subtract(window[1::2], window[::2])
        # The line starts at the same place in any window.
        shares = (START - FRAME.left) / FRAME.span
        return state | {"ends": [self.clamp(state, xy) for xy in corner + shares * size]}

    def fit(self, state: State) -> Model:
        """Return the best line. The points never move, so one fit serves every frame."""
        data = [state["X"], state["y"], state["classes"]]
        if self.fitted is None or self.fitted[0] != data:
            self.fitted = data, super().fit(state)
        return self.fitted[1]

    def on_move(self, state: State, places: dict[str, list[float]]) -> State:
        ends = [
            self.clamp(state, places[key]) if key in places else end
            for key, end in zip(HANDLES, state["ends"], strict=True)
        ]
        # Two equal points define no line.
        return state if ends[0] == ends[1] else state | {"ends": ends}

    def on_press(self, state: State, name: str) -> State:
        return state | {"revealed": not state["revealed"]} if name == "best" else state

    def save(self, state: State) -> Saved:
        return super().save(state) | {"ends": state["ends"], "revealed": int(state["revealed"])}

    def restore(self, first: State, saved: Saved) -> State:
        ends = [self.clamp(first, xy) for xy in self.check_places(first, saved["ends"], (2, 2))]
        if ends[0] == ends[1]:
            raise DamagedLinkError
        revealed = bool(check_choices(saved["revealed"], (), (0, 1)))
        return super().restore(first, saved) | {"ends": ends, "revealed": revealed}

    def draw(self, state: State, model: Model) -> Scene:
        X, y, window = model.X, model.y, Window(*state["window"])
        w, b = line_through(np.array(state["ends"]), X, y)
        distances = geometric_margins(y, X @ w + b, w)
        margin, best, wrong = float(distances.min()), model.margin_width / 2, distances <= 0
        touching = distances < margin + best / 50  # Nobody can drag a line more exactly than this.
        ringed, why = (touching, "touches the band") if margin > 0 else (wrong, "misclassified")

        sides = sample_grid(lambda x: (x @ w + b) / (8 * best), window, 60)
        marks = [field(sides, contour([0], "ink", 2.0, label="your line"))]
        if margin > 0:
            edges = [*line_ends(window, w, b + margin), *line_ends(window, w, b - margin)[::-1]]
            marks.append(curve(edges, "accent", 1, fill=0.2, label="its empty band"))
        if state["revealed"]:
            marks += best_marks(window, model)
        radius = marker_radius(len(y))
        marks += [
            *class_marks(X, y, state["names"], radius),
            points(X[ringed], "ink", radius=radius + 4, fill=0, label=why),
            points(state["ends"], "accent", "diamond", 8, label="handles"),
        ]
        plane = self.plane(
            state,
            marks,
            handles=[
                handle(key, f"the {key} handle of your line", xy)
                for key, xy in zip(HANDLES, state["ends"], strict=True)
            ],
            tips=tips(X, {"f(x)": X @ w + b, "distance": distances}),
        )
        readouts = [
            readout("margin", "Geometric margin", margin),
            readout("share", "Share of the best", f"{margin / best:.1%}" if margin > 0 else "none"),
            readout("errors", "Misclassified", int(wrong.sum())),
            readout("best", "Best geometric margin", best if state["revealed"] else "hidden"),
        ]
        reveal = button("best", f"{'Hide' if state['revealed'] else 'Reveal'} the best line")
        return Scene([plane], readouts, line_message(int(wrong.sum()), margin / best), [reveal])


def line_through(ends: Array, X: Array, y: Array) -> tuple[Array, float]:
    """Return w, of length 1, and b. Choose the sign of w that misclassifies fewer points."""
    along = ends[1] - ends[0]
    w = np.array([-along[1], along[0]]) / np.hypot(*along)
    if np.sign(geometric_margins(y, (X - ends[0]) @ w, w)).sum() < 0:
        w = -w
    return w, float(-w @ ends[0])


def line_ends(window: Window, w: Array, b: float) -> Array:
    """Return two points of the line w·x + b = 0, beyond the window on either side."""
    limits = np.reshape(window, (2, 2))
    middle, size = limits.mean(axis=1), np.ptp(limits, axis=1)
    v = w * size  # This is w when the window is scaled to a unit square.
    foot = -(w @ middle + b) * v / (v @ v)
    along = np.array([-v[1], v[0]]) / np.hypot(*v)
    return middle + size * np.array([foot - along, foot + along])


def best_marks(window: Window, model: Model) -> list[Mark]:
    """Draw the SVM's line, the edges of its band, and its support vectors."""
    w, b, radius = model.w, model.b, marker_radius(len(model.y)) + 7
    return [
        curve(line_ends(window, w, b), "extra", 3, dashed=True, label="best line"),
        curve(line_ends(window, w, b - 1), "extra", 1.3, dashed=True, label="edges of its band"),
        curve(line_ends(window, w, b + 1), "extra", 1.3, dashed=True),
        points(model.X[model.support], "extra", radius=radius, fill=0, label="holds the best band"),
    ]


def line_message(mistakes: int, share: float) -> str:
    """Return the message about the reader's line."""
    if mistakes:
        count = "1 point" if mistakes == 1 else f"{mistakes} points"
        return f"Your line misclassifies {count}, so it has no empty band."
    return "That is within 2% of the best that any line can do." if share >= 0.98 else ""
