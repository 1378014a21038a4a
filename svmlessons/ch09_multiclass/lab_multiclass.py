"""The lab of chapter 9: two ways to tell several classes apart with SVMs that each know two."""

import warnings
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from svmlib.labs.base import State
from svmlib.labs.controls import Control, Picker, Slider
from svmlib.labs.grid import grid_lines
from svmlib.labs.links import Saved, check_controls
from svmlib.labs.marks import points
from svmlib.labs.picture import AXES, class_names
from svmlib.labs.plane_lab import PlaneLab
from svmlib.labs.scene import Part, Scene, Window, handle
from svmlib.maths.arrays import Array, as_labels, as_points
from svmlib.maths.diagnosis import NotOptimalWarning
from svmlib.maths.model import Model
from svmlib.maths.training import train
from svmlib.maths.voting import against_rest, contests

from .panels import LOOKS, class_points, one_against_one, one_against_rest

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


def numbered(labels: Array) -> State:
    """Number the classes from 0, and name them for the legend."""
    try:
        classes, y = np.unique(labels, return_inverse=True)
    except TypeError:
        raise ValueError("y mixes labels that cannot be sorted, as text and numbers.") from None
    if not 3 <= len(classes) <= len(LOOKS):
        raise ValueError(f"This lab takes three or four classes, but y has {len(classes)}.")
    names = class_names(classes)
    if classes.tolist() != list(range(len(classes))):
        names = [f"{p}: {label}" for p, label in enumerate(classes.tolist())]
    return {"y": y.tolist(), "classes": classes.tolist(), "names": names}


class Multiclass(PlaneLab):
    """Linear SVMs under both schemes, on the same points, and a probe to ask them about."""

    name = "multiclass"
    title = "Sharing out the plane"
    caption = (
        "Three classes. On the left each has an SVM against the rest, which leaves a region that "
        "no class claims and three that two claim. On the right each pair has an SVM, and their "
        "votes tie in a triangle. The probe is in dispute under both schemes."
    )
    hint = "Drag the probe, or any point, in either panel. Then settle the disputes."
    max_points = 300  # a frame may fit ten SVMs
    controls = (
        DATA,
        Picker("disputes", "disputes", "Left open", ("Left open", "Settled")),
        Slider("C", "C", 10.0, low=0.01, high=100, log=True),
    )

    def example(self, name: str = DATA.value) -> tuple[Array, Array]:
        """Return the points of one of the sets, and their labels."""
        k, each, _ = np.shape(SETS[name])
        return np.reshape(SETS[name], (-1, 2)), np.repeat(range(k), each)

    def begin(
        self, X: ArrayLike | None = None, y: ArrayLike | None = None, axes: list[str] | None = None
    ) -> State:
        """Return the first state: on the example, or on the reader's three or four classes."""
        if (X is None) != (y is None):
            raise ValueError("Give a lab both X and y, or neither.")
        axes, own = list(getattr(X, "columns", AXES) if axes is None else axes), X is not None
        X, y = self.example() if X is None or y is None else (as_points(X), y)
        self.check_plane(X, axes)
        state = self.begin_with(X, axes, own) | numbered(as_labels(y, len(X)))
        xs, ys = grid_lines(Window(*state["window"]), np.array([-0.1, -0.15]) / 2.2)
        return state | {"probe": self.within(state, [xs[0], ys[1]])}

    def controls_for(self, state: State) -> tuple[Control, ...]:
        return self.controls[1:] if state["own"] else self.controls

    def handles(self, state: State) -> list[Part]:
        return [*super().handles(state), handle("probe", "the probe", state["probe"])]

    def on_set(self, state: State, values: dict[str, Any]) -> State:
        if "data" in values:
            X, y = self.example(values["data"])
            state = state | {"X": X.tolist(), "last": None} | numbered(y)
        return super().on_set(state, values)

    def on_move(self, state: State, places: dict[str, list[float]]) -> State:
        if "probe" in places:
            state = state | {"probe": self.within(state, places["probe"])}
        return super().on_move(state, {key: xy for key, xy in places.items() if key != "probe"})

    def save(self, state: State) -> Saved:
        controls = {c.name: state["controls"][c.name] for c in self.controls_for(state)}
        return super().save(state) | {"controls": controls, "probe": state["probe"]}

    def restore(self, first: State, saved: Saved) -> State:
        chosen = self.on_set(first, check_controls(saved["controls"], self.controls_for(first)))
        probe = self.check_places(first, saved["probe"], (2,))
        return super().restore(chosen, saved) | {"probe": probe}

    def fit(self, state: State) -> Schemes:
        """Return all the SVMs on show."""
        X, y, k = np.array(state["X"]), np.array(state["y"]), len(state["classes"])
        C, last = state["controls"]["C"], state["last"]
        jobs = [(X, signs) for signs in against_rest(y, k)]
        jobs += [(X[rows], signs) for rows, signs in contests(y, k)]
        starts: list[Array | None] = [None] * len(jobs)
        if last:  # multipliers held at the bound will follow it
            starts = [np.array(a) / last["C"] * C if last["C"] in a else a for a in last["alpha"]]
        with warnings.catch_warnings(action="ignore", category=NotOptimalWarning):
            fits = [train(*job, C, start=start) for job, start in zip(jobs, starts, strict=True)]
        return Schemes(np.array(state["classes"]), fits[:k], fits[k:])

    def show(self, state: State) -> tuple[State, Scene]:
        on_top = [
            *class_points(state),
            points([state["probe"]] * 2, "ink", radius=[1.5, 7], fill=0, label="the probe"),
        ]
        try:
            _, rest, pairs = self.fit(state)
        except ValueError as error:  # still show the points, so that there is a way back
            return state, Scene([self.plane(state, on_top)], message=str(error))
        sides = one_against_rest(state, rest), one_against_one(state, pairs)
        remarks = [side.remark for side in sides]
        if not all(model.certificate.optimal for model in rest + pairs):
            remarks.append("A fit stopped short of its optimum. Scale the features, or lower C.")
        if not Window(*state["window"]).is_square:
            remarks.append("The axes have different scales, which distorts lengths and angles.")
        last = {"alpha": [model.alpha.tolist() for model in rest + pairs], "C": rest[0].C}
        return state | {"last": last}, Scene(
            [self.plane(state, s.marks + on_top, title=s.title, tips=s.tips) for s in sides],
            [readout for side in sides for readout in side.readouts],
            " ".join(filter(None, remarks)),
            working=[line for side in sides for line in side.working],
        )
