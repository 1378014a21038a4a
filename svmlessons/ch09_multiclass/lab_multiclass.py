"""The lab of chapter 9: two ways to classify into several classes with binary SVMs."""

import warnings
from typing import Any, NamedTuple

import numpy as np

from svmlib.labs.base import State
from svmlib.labs.controls import Control, Picker, Slider
from svmlib.labs.grid import grid_lines
from svmlib.labs.links import Saved, check_controls
from svmlib.labs.marks import Mark, points
from svmlib.labs.model_lab import ModelLab
from svmlib.labs.picture import class_names
from svmlib.labs.scene import Part, Scene, Window, handle
from svmlib.labs.warm_start import WarmStart, pack_start, unpack_start
from svmlib.maths.arrays import Array
from svmlib.maths.diagnosis import NotOptimalWarning
from svmlib.maths.model import Model
from svmlib.maths.training import train
from svmlib.maths.voting import against_rest, contests

from .panels import CLASS_STYLES, class_points, one_against_one, one_against_rest

# Each set lists its classes in turn. Links hold the points' places, so their number must stay.
SETS = {
    "Three clusters": [
        [(-1.6, -0.9), (-1.2, -1.4), (-0.8, -0.9), (-0.4, -1.4), (0.2, -0.9)],
        [(1.6, -0.9), (1.8, -0.3), (1.2, -0.2), (1.4, 0.4), (0.7, 0.6)],
        [(0.0, 1.8), (-0.6, 1.7), (-0.4, 1.1), (-1.0, 1.0), (-0.9, 0.3)],
    ],
    "Three in a row": [
        [(-1.9, -0.1), (-1.6, -0.9), (-1.5, 0.4), (-1.1, -0.3), (-1.0, -1.1)],
        [(-0.5, 0.8), (-0.3, 0.0), (0.0, -0.8), (0.2, 0.6), (0.5, -0.4)],
        [(1.0, 1.1), (1.2, 0.3), (1.5, -0.4), (1.6, 0.9), (1.9, 0.1)],
    ],
    "Four clusters": [
        [(-1.7, -1.2), (-1.3, -1.7), (-0.8, -1.2), (-0.2, -1.3)],
        [(1.2, -1.7), (1.7, -1.3), (1.1, -0.8), (1.3, -0.2)],
        [(1.7, 1.2), (1.3, 1.8), (0.8, 1.1), (0.2, 1.3)],
        [(-1.2, 1.7), (-1.8, 1.3), (-1.2, 0.8), (-1.3, 0.2)],
    ],
}
DATA = Picker("data", "data", "Three clusters", tuple(SETS))


class Schemes(NamedTuple):
    """The SVMs of both schemes. Class p is `classes[p]`."""

    classes: Array
    rest: list[Model]  # one for each class, positive on its side
    pairs: list[Model]  # in the order of `voting.pairs`, positive for the first of the two

    @property
    def optimal(self) -> bool:
        return all(model.certificate.optimal for model in self.rest + self.pairs)


class Multiclass(ModelLab):
    """Linear SVMs under both schemes, on the same points, and a probe to ask them about."""

    name = "multiclass"
    title = "Sharing out the plane"
    caption = (
        "Three classes. On the left each has an SVM against the rest, which leaves a region that "
        "no class claims and three that two claim. On the right each pair has an SVM, and their "
        "votes tie in a triangle. The probe is in dispute under both schemes."
    )
    hint = "Drag the probe, or any point, in either panel. Then settle the disputes."
    max_points = 300  # One frame may need ten fits.
    controls = (
        DATA,
        Picker("disputes", "disputes", "Left open", ("Left open", "Settled")),
        Slider("C", "C", 10.0, low=0.01, high=100, log=True),
    )

    def example(self, name: str = DATA.value) -> tuple[Array, Array]:
        """Return the points of one of the sets, and their labels."""
        k, each, _ = np.shape(SETS[name])
        return np.reshape(SETS[name], (-1, 2)), np.repeat(range(k), each)

    def begin(self, *args: Any, **kwargs: Any) -> State:
        state = super().begin(*args, **kwargs)
        xs, ys = grid_lines(Window(*state["window"]), np.array([-0.1, -0.15]) / 2.2)
        return state | {"probe": self.clamp(state, [xs[0], ys[1]])}

    def encode(self, labels: Array) -> State:
        """Number the classes from 0, and name them for the legend."""
        try:
            classes, y = np.unique(labels, return_inverse=True)
        except TypeError:
            raise ValueError("y mixes labels that cannot be sorted, as text and numbers.") from None
        if not 3 <= len(classes) <= len(CLASS_STYLES):
            raise ValueError(f"This lab takes three or four classes, but y has {len(classes)}.")
        names = class_names(classes)
        if classes.tolist() != list(range(len(classes))):
            names = [f"{p}: {label}" for p, label in enumerate(classes.tolist())]
        return {"y": y.tolist(), "classes": classes.tolist(), "names": names}

    def controls_for(self, state: State) -> tuple[Control, ...]:
        return self.controls[1:] if state["own"] else self.controls

    def handles(self, state: State) -> list[Part]:
        return [*super().handles(state), handle("probe", "the probe", state["probe"])]

    def on_set(self, state: State, values: dict[str, Any]) -> State:
        if "data" in values:
            X, y = self.example(values["data"])
            state = state | {"X": X.tolist(), "warm_start": None} | self.encode(y)
        return super().on_set(state, values)

    def on_move(self, state: State, places: dict[str, list[float]]) -> State:
        if "probe" in places:
            state = state | {"probe": self.clamp(state, places["probe"])}
        return super().on_move(state, {key: xy for key, xy in places.items() if key != "probe"})

    def save(self, state: State) -> Saved:
        return super().save(state) | {"probe": state["probe"]}

    def restore(self, first: State, saved: Saved) -> State:
        chosen = self.on_set(first, check_controls(saved["controls"], self.controls_for(first)))
        probe = self.check_places(first, saved["probe"], (2,))
        return super().restore(chosen, saved) | {"probe": probe}

    def fit(self, state: State) -> Schemes:
        """Return all the SVMs on show."""
        X, y, k = np.array(state["X"]), np.array(state["y"]), len(state["classes"])
        C = state["controls"]["C"]
        problems = [(X, signs) for signs in against_rest(y, k)]
        problems += [(X[rows], signs) for rows, signs in contests(y, k)]
        starts = state.get("warm_start") or [None] * len(problems)
        with warnings.catch_warnings(action="ignore", category=NotOptimalWarning):
            fits = [
                train(rows, signs, C, start=unpack_start(start, C, len(signs)))
                for (rows, signs), start in zip(problems, starts, strict=True)
            ]
        return Schemes(np.array(state["classes"]), fits[:k], fits[k:])

    def next_start(self, state: State, model: Schemes) -> list[WarmStart] | None:
        """This lab shows w and b but never α, so it does not matter whether α is unique."""
        fits = model.rest + model.pairs
        return [pack_start(fit.alpha, fit.C) for fit in fits] if model.optimal else None

    def point_marks(self, state: State) -> list[Mark]:
        probe = points([state["probe"]] * 2, "ink", radius=[1.5, 7], fill=0, label="the probe")
        return [*class_points(state), probe]

    def draw(self, state: State, model: Schemes) -> Scene:
        sides = one_against_rest(state, model.rest), one_against_one(state, model.pairs)
        notices = [side.notice for side in sides]
        if not model.optimal:
            notices.append("A fit stopped short of its optimum. Scale the features, or lower C.")
        on_top = self.point_marks(state)
        return Scene(
            [self.plane(state, s.marks + on_top, title=s.title, tips=s.tips) for s in sides],
            [readout for side in sides for readout in side.readouts],
            " ".join(filter(None, notices)),
            working=[line for side in sides for line in side.working],
        )
