"""A lab of chapter 6: a plane in feature space is a curve in the space of the data."""

import itertools
import math
from collections.abc import Iterator
from functools import cache, lru_cache
from typing import Any

import numpy as np

from svmlib.data.toy import checkerboard, rings
from svmlib.labs.base import Lab, State
from svmlib.labs.controls import Picker, Slider
from svmlib.labs.grid import sample_grid
from svmlib.labs.links import Saved, check_numbers
from svmlib.labs.marks import Mark, curve, field, points, segments, text
from svmlib.labs.picture import AXES, CLASS_STYLES, class_marks, model_tips
from svmlib.labs.plane_lab import TOY_WINDOW
from svmlib.labs.scene import Part, Scene, Window, button, number, panel, readout, tips
from svmlib.maths.arrays import Array
from svmlib.maths.diagnosis import NotSeparableError
from svmlib.maths.model import Model
from svmlib.maths.training import train

from .camera import Camera, path_segments, plane_patch, zero_contour

SETS = {"Rings": rings(n=80, noise=0.1), "Checkerboard": checkerboard(n=80, noise=0.2)}
NAMES = ("class −1", "class +1")
FEATURES = ("x₁²", "√2 x₁x₂", "x₂²")
VIEW = Window(-2.2, 2.2, -2.2, 2.2)

# The sheet is the plane of the data, as a polar grid: SHEET[i, j] is at angle i and radius j.
ANGLES, RADII = np.linspace(0, 2 * np.pi, 73), np.linspace(0, 1.6, 17)
SHEET = np.stack([np.outer(np.cos(ANGLES), RADII), np.outer(np.sin(ANGLES), RADII)], axis=-1)


def lifted(X: Array, t: float) -> Array:
    """Move each point a share t of the way from (x₁, 0, x₂) to φ(x)."""
    x1, x2 = X[..., 0], X[..., 1]
    flat = np.stack([x1, 0 * x1, x2], axis=-1)
    phi = np.stack([x1**2, np.sqrt(2) * x1 * x2, x2**2], axis=-1)
    return (1 - t) * flat + t * phi


@cache
def fit(data: str, t: float) -> Model | None:
    """Return the hard-margin SVM for the points lifted by t, or None if they are not separable."""
    X, y = SETS[data]
    try:
        return train(lifted(X, t), y, C=math.inf)
    except NotSeparableError:
        return None


@lru_cache(maxsize=4)  # Neither result changes while the reader turns the view.
def boundary(data: str, t: float) -> tuple[Mark, Array]:
    """Return the fit's scores over the original points, and the curve it cuts in the sheet."""
    model, sheet = fit(data, t), lifted(SHEET, t)
    assert model is not None
    scores = sample_grid(lambda Z: model.decision(lifted(Z, t)), TOY_WINDOW, 64)
    return field(scores), zero_contour(sheet, sheet @ model.w + model.b)


class Lift(Lab):
    """Every t gives a different feature map, and the plane shown is always that map's SVM."""

    name = "lift"
    title = "Lifting the points"
    caption = (
        "One classifier, seen twice. φ rolls the grey sheet of original points into a cone, and a "
        "plane cuts off the tip, where the inner ring lands. Unrolled, the cut is a closed curve."
    )
    hint = "Slide the lift from 0, the flat sheet, to 1, the map φ. Drag feature space to turn it."
    controls = (
        Picker("data", "data", "Rings", tuple(SETS)),
        Slider("lift", "lift", 1.0, low=0, high=1, step=0.02),
        Slider("tilt", "tilt (°)", 22, low=0, high=90, step=1),
    )

    def begin(self, *args: Any, **kwargs: Any) -> State:
        return self.set_view(super().begin(*args, **kwargs), turn=28.0, tilt=22.0)

    def set_view(self, state: State, turn: float, tilt: float) -> State:
        """Move the camera. It keeps fractions of a degree, or a slow drag would not move it."""
        tilt = min(max(tilt, 0), 90)
        controls = state["controls"] | {"tilt": round(tilt)}
        return state | {"controls": controls, "view": [round(turn % 360, 3), round(tilt, 3)]}

    def on_set(self, state: State, values: dict[str, Any]) -> State:
        state = super().on_set(state, values)
        if "tilt" in values:
            return self.set_view(state, state["view"][0], state["controls"]["tilt"])
        return state

    def on_turn(self, state: State, drag: list[float]) -> State:
        (turn, tilt), (right, up) = state["view"], drag
        return self.set_view(state, turn - 180 * right, tilt - 180 * up)

    def on_press(self, state: State, name: str) -> State:
        model = fit(state["controls"]["data"], state["controls"]["lift"])
        if name == "edge-on" and model:
            return self.set_view(state, *Camera(*state["view"]).edge_on(model.w))
        return state

    def save(self, state: State) -> Saved:
        return super().save(state) | {"view": state["view"]}

    def restore(self, first: State, saved: Saved) -> State:
        view = check_numbers(saved["view"], (2,), 0, (360, 90)).tolist()
        return self.set_view(super().restore(first, saved), *view)

    def show(self, state: State) -> tuple[State, Scene]:
        data, t = state["controls"]["data"], state["controls"]["lift"]
        model, camera = fit(data, t), Camera(*state["view"])
        w = b = width = angle = "none"
        message = f"At a lift of {t:g}, no plane separates the classes."
        if model:
            # Large weights get fewer decimals, so that w fits on one line.
            places = 2 - sum(np.abs(model.w).max() >= size for size in (10, 100))
            *weights, b = (f"{v:z.{places}f}".replace("-", "−") for v in (*model.w, model.b))
            w, width = f"({', '.join(weights)})", number(model.margin_width)
            angle = f"{camera.angle_to(model.w):.0f}°"
            message = "" if t == 1 else "Part of the way to φ, with the best plane for this lift."
        panels = [feature_space(data, t, camera), original_points(data, t)]
        readouts = [
            readout("w", "w", w),
            readout("b", "b", b),
            readout("width", "Margin width in feature space", width),
            readout("angle", "Your angle to the plane", angle),
        ]
        buttons = [button("edge-on", "See the plane edge-on", model is not None)]
        return state, Scene(panels, readouts, message, buttons)


def feature_space(data: str, t: float, camera: Camera) -> Part:
    """Draw what lies beyond the plane, then the plane, and then what lies on our side of it."""
    (X, y), model, frame = SETS[data], fit(data, t), camera.frame
    U, sheet, middle = lifted(X, t), lifted(SHEET, t), t * np.array([1.0, 0.1, 1.0])
    depth = (U - middle) @ frame[2]

    def project(places: Array) -> Array:
        return ((places - middle) @ frame[:2].T).round(3)

    def lines(ends: Array, colour: str, width: float) -> Mark:
        return segments(project(ends[:, 0]), project(ends[:, 1]), colour, width)

    def beyond(places: Array) -> Array:
        facing = model.decision(places) * (model.w @ frame[2]) if model else np.zeros(len(places))
        return facing < 0

    wires = np.vstack(
        [path_segments(path) for path in (*sheet[:-1:6, ::2], sheet[:, 8], sheet[:, -1])]
    )
    low, high = np.diag([1.8 * (t - 1), -1.6 * t, 1.8 * (t - 1)]), np.diag([2 + t, 1.8, 2 + t])
    axes = np.vstack([path_segments(path) for path in np.linspace(low, high, 20, axis=1)])

    def one_side(far: bool) -> Iterator[Mark]:
        yield lines(wires[beyond(wires.mean(axis=1)) == far], "faint", 0.9)
        yield lines(axes[beyond(axes.mean(axis=1)) == far], "muted", 1.4)
        rows = np.flatnonzero(beyond(U) == far)
        for sign, run in itertools.groupby(rows[np.argsort(depth[rows])], key=y.__getitem__):
            (_, colour, shape), these = CLASS_STYLES[int(sign > 0)], list(run)
            # Nearer points are drawn larger.
            yield points(project(U[these]), colour, shape, 3.3 + 0.4 * depth[these])
        if model:
            yield points(project(U[np.intersect1d(rows, model.support)]), "ink", radius=7, fill=0)

    plane = []
    if model:
        w, b, intersection = model.w, model.b, boundary(data, t)[1]
        plane.append(
            curve(
                project(plane_patch(w, b, intersection)),
                "accent",
                1.2,
                fill=0.3,
                label="plane f = 0",
            )
        )
        plane.append(lines(intersection, "ink", 2.0))
        # From any other angle, the two margin planes would hide the points.
        if camera.angle_to(w) < 0.5:
            along = np.outer([-5, 5], np.cross(w / model.w_norm, frame[2]))
            feet = np.outer([-1 - b, 1 - b], w / model.w_norm**2)
            plane += [curve(project(foot + along), "ink", 1.2, dashed=True) for foot in feet]

    marks = [*one_side(far=True), *plane, *one_side(far=False)]
    for end, flat, full in zip(high, ("x₁", "", "x₂"), FEATURES, strict=True):
        name = flat if t == 0 else full if t == 1 else f"{flat or 0} → {full}"
        marks.append(text(project(end), name, offset=(0, 11)))
    numbers = tips(project(U), coordinates(U))
    return panel(VIEW, marks, None, title="Feature space", tips=numbers, surface="turn")


def original_points(data: str, t: float) -> Part:
    """Draw the original points, over the score that each place gets once it is lifted."""
    (X, y), model = SETS[data], fit(data, t)
    marks, numbers = class_marks(X, y, NAMES, 3.5), tips(X, coordinates(lifted(X, t)))
    if model:
        ringed = points(X[model.support], "ink", radius=7, fill=0, label="support vector")
        marks = [boundary(data, t)[0], *marks, ringed]
        numbers = model_tips(model, model.decision(model.X)) | {"xy": X.tolist()}
    return panel(TOY_WINDOW, marks, AXES, title="Original points", tips=numbers)


def coordinates(U: Array) -> dict[str, Array]:
    return {f"feature {k + 1}": U[:, k] for k in range(3)}
