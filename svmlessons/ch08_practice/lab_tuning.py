"""The lab of chapter 8: choose C and σ on a map of cross-validation scores."""

import math
from functools import cache, lru_cache
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from svmlib.data import toy
from svmlib.labs.base import State
from svmlib.labs.controls import Control, Picker, Slider
from svmlib.labs.grid import scores_on_grid
from svmlib.labs.links import Saved
from svmlib.labs.marks import BOUNDARY, field
from svmlib.labs.model_lab import ModelLab
from svmlib.labs.picture import class_marks
from svmlib.labs.scene import Scene, Window, readout
from svmlib.maths.arrays import Array
from svmlib.maths.kernels import Gaussian, Kernel
from svmlib.maths.model import Model

from .tuning_map import (
    C_SLIDER,
    FOLDS,
    PLACES,
    SETTINGS,
    SIGMA_SLIDER,
    FoldCounts,
    Rows,
    accuracies,
    map_panel,
    nearest_cell,
    next_slice,
    unfinished,
    with_next_folds,
)

SOURCES = {  # Each source has enough noise that no setting is perfect.
    "Moons": (toy.moons, 0.3),
    "Rings": (toy.rings, 0.3),
    "Checkerboard": (toy.checkerboard, 0.45),
    "Spirals": (toy.spirals, 0.15),
    "Blobs": (toy.blobs, 0.6),
}
DATA = Picker("data", "data", "Moons", tuple(SOURCES))
SAMPLE = Slider("sample", "sample", 1, low=1, high=10, step=1)
TEST_SIZE = 2000  # The test set has this many points from the same source.


@cache
def sample_points(data: str, sample: int, n: int = 100) -> tuple[Array, Array]:
    """Return a sample from a source. With 100 points, each is one per cent of a score."""
    source, noise = SOURCES[data]
    return source(n, noise, seed=sample)


@lru_cache(maxsize=1)
def whole_map(rows: Rows) -> FoldCounts:
    """Do every fit at once. Only the first picture needs this."""
    empty: FoldCounts = [[] for _ in PLACES]
    return with_next_folds(empty, rows, unfinished(empty))


def rows_of(state: State) -> Rows:
    return tuple((x1, x2, y) for (x1, x2), y in zip(state["X"], state["y"], strict=True))


def chosen_cell(state: State) -> int:
    return nearest_cell(state["controls"]["C"], state["controls"]["sigma"])


def map_message(scores: dict[int, float], n: int) -> str:
    """Say how many cells are within one standard error of the best."""
    if len(scores) < len(PLACES):
        return "The map is filling in. You need not wait for it."
    best = max(scores.values())
    error = math.sqrt(best * (1 - best) / n)
    near = sum(score >= best - error - 1e-9 for score in scores.values())
    return (
        f"The best accuracy is {best:.0%}, with a standard error of about {100 * error:.1f} "
        f"percentage points. Cells within one standard error of it: {near} of {len(scores)}."
    )


class Tuning(ModelLab):
    """Five-fold cross-validation of a Gaussian kernel, at 49 settings."""

    name = "tuning"
    title = "Choosing C and σ"
    caption = (
        "A table of cross-validated accuracy for seven values each of C and σ, on 100 points of "
        "two moons. The best cells form a ridge that climbs towards large C and large σ. Beside "
        "it is the boundary for C = 1 and σ = 1."
    )
    hint = "Pick a cell of the map, or slide C and σ, to see its boundary."
    draggable = False
    max_points = 300
    controls = (DATA, SAMPLE, C_SLIDER, SIGMA_SLIDER)

    def __init__(self) -> None:
        # The map changes on every frame while it fills in. The second panel does not, so it is
        # cached.
        self.shown: tuple[Any, Scene] = (None, Scene())

    def example(self) -> tuple[Array, Array]:
        return sample_points(DATA.value, int(SAMPLE.value))

    def begin(
        self, X: ArrayLike | None = None, y: ArrayLike | None = None, axes: list[str] | None = None
    ) -> State:
        """The example's map is complete from the start. With a reader's data, it fills in later."""
        state = super().begin(X, y, axes)
        fewest = min(state["y"].count(sign) for sign in (-1, 1))
        if fewest < FOLDS:
            raise ValueError(
                f"{FOLDS} folds need at least {FOLDS} points of each class, but one has {fewest}."
            )
        counts = [[] for _ in PLACES] if state["own"] else whole_map(rows_of(state))
        return state | {"counts": [list(right) for right in counts]}

    def controls_for(self, state: State) -> tuple[Control, ...]:
        return (C_SLIDER, SIGMA_SLIDER) if state["own"] else self.controls

    def settings(self, state: State) -> tuple[float, Kernel]:
        C, sigma = SETTINGS[chosen_cell(state)]
        return C, Gaussian(sigma)

    def on_set(self, state: State, values: dict[str, Any]) -> State:
        old, new = state["controls"], state["controls"] | values
        if (new["data"], new["sample"]) != (old["data"], old["sample"]):
            X, y = sample_points(new["data"], int(new["sample"]))
            state = state | {"X": X.tolist(), "y": y.tolist(), "counts": [[] for _ in PLACES]}
        C, sigma = SETTINGS[nearest_cell(new["C"], new["sigma"])]
        return state | {"controls": new | {"C": C, "sigma": sigma}}

    def on_tap(self, state: State, key: str) -> State:
        C, sigma = SETTINGS[int(key)]
        return self.on_set(state, {"C": C, "sigma": sigma})

    def on_click(self, state: State, xy: list[float]) -> State:
        place = round(xy[0]), round(xy[1])
        return self.on_tap(state, str(PLACES.index(place))) if place in PLACES else state

    def on_more(self, state: State, _: bool) -> State:
        return self.fill(state, next_slice(state["counts"]))

    def fill(self, state: State, cells: list[int]) -> State:
        return state | {"counts": with_next_folds(state["counts"], rows_of(state), cells)}

    def restore(self, first: State, saved: Saved) -> State:
        return self.on_set(first, super().restore(first, saved)["controls"])

    def show(self, state: State) -> tuple[State, Scene]:
        cell, n = chosen_cell(state), len(state["y"])
        # The chosen cell is computed before any other.
        state = self.fill(state, [cell] * (FOLDS - len(state["counts"][cell])))
        scores = accuracies(state["counts"], n)
        subject = rows_of(state), cell, state["axes"], state["names"], state["own"]
        if self.shown[0] != subject:
            self.shown = subject, super().show(state)[1]
        drawing = self.shown[1]
        return state, Scene(
            [map_panel(scores, cell), *drawing["panels"]],
            [readout("validation", "Cross-validated", f"{scores[cell]:.0%}"), *drawing["readouts"]],
            f"{map_message(scores, n)} {drawing['message']}",
            more=len(scores) < len(PLACES),
        )

    def draw(self, state: State, model: Model) -> Scene:
        """Draw the chosen cell's model, trained on all the points."""
        right = np.mean((model.decision(model.X) > 0) == (model.y > 0))
        readouts = [readout("training", "On the training points", f"{right:.0%}")]
        if not state["own"]:
            X, y = sample_points(state["controls"]["data"], 0, TEST_SIZE)
            right = np.mean(model.predict(X) == y)
            readouts.append(readout("fresh", f"On {TEST_SIZE:,} fresh points", f"{right:.1%}"))
        readouts.append(
            readout("support", f"Support vectors, of {len(model.y)}", len(model.support))
        )
        marks = [
            field(scores_on_grid(model, Window(*state["window"])), BOUNDARY),
            *class_marks(model.X, model.y, state["names"], radius=3.5),
        ]
        title = "C = {C:g}, σ = {sigma:g}".format(**state["controls"])
        suited = all(0.1 < spread < 10 for spread in model.X.std(axis=0))
        advice = "" if suited else "These widths suit features of about unit spread. Scale yours."
        return Scene([self.plane(state, marks, title=title)], readouts, advice)
