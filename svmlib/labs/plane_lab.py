"""The base class of labs that show points in the plane. It gives them dragging and links."""

import math
from abc import abstractmethod
from typing import Any, ClassVar

import numpy as np
from numpy.typing import ArrayLike

from ..maths.arrays import Array, as_labels, as_points, as_signs
from .base import Lab, State
from .links import Saved, check_numbers
from .marks import Mark
from .picture import AXES, class_names
from .scene import Part, Window, handle, panel, window_around

TOY_WINDOW = Window(-2.2, 2.2, -2.2, 2.2)  # contains every set in svmlib.data


def axis_names(X: object, axes: list[str] | None) -> list[str]:
    """Return the given names, or else the columns of a data frame, or else x₁ and x₂."""
    return list(getattr(X, "columns", AXES) if axes is None else axes)


class PlaneLab(Lab):
    """The state holds the points "X", their labels "y", the "window" and the names of the "axes".

    Its entry "own" is true if the points are the reader's, and false if they are the example.
    """

    draggable: ClassVar[bool] = True
    max_points: ClassVar[int] = 2000  # with more, a fit is too slow to follow a slider

    @abstractmethod
    def example(self) -> Any:
        """Return the points and labels that the lab opens with."""

    def begin(
        self, X: ArrayLike | None = None, y: ArrayLike | None = None, axes: list[str] | None = None
    ) -> State:
        """Return the first state, for the example or for the reader's own X and y."""
        if (X is None) != (y is None):
            raise ValueError("Give a lab both X and y, or neither.")
        axes, own = axis_names(X, axes), X is not None
        points, labels = self.example() if X is None or y is None else (as_points(X), y)
        return self.begin_with(points, axes, own) | self.encode(as_labels(labels, len(points)))

    def begin_with(self, X: Array, axes: list[str], own: bool) -> State:
        """Return a first state with points but no labels, or refuse points that cannot be drawn."""
        if not len(X):
            raise ValueError("X is empty: it has no rows.")
        if X.shape[1] != 2 or len(axes) != 2:
            raise ValueError(
                f"A lab draws two features, but X has {X.shape[1]} and there are {len(axes)} axis "
                "names. Choose two columns, as in X[:, [0, 1]]."
            )
        if len(X) > self.max_points:
            raise ValueError(f"This lab takes up to {self.max_points:,} points, not {len(X):,}.")
        return super().begin() | {
            "own": own,
            "X": X.tolist(),
            "axes": [str(name) for name in axes],
            "window": list(window_around(X) if own else TOY_WINDOW),
        }

    def encode(self, labels: Array) -> State:
        """Return the state's entries for two classes: "y" as ±1, "classes", and legend "names"."""
        classes, signs = as_signs(labels)
        y = signs.astype(int).tolist()
        return {"y": y, "classes": classes.tolist(), "names": class_names(classes)}

    def plane(self, state: State, marks: list[Mark], **options: Any) -> Part:
        """Return the panel that shows the points. The options are passed to `panel`."""
        options.setdefault("handles", self.handles(state))
        return panel(state["window"], marks, state["axes"], **options)

    def handles(self, state: State) -> list[Part]:
        """Return a handle for each thing that can be dragged."""
        rows = enumerate(state["X"] if self.draggable else [])
        return [handle(str(i), f"point {i + 1}", x) for i, x in rows]

    def on_move(self, state: State, places: dict[str, list[float]]) -> State:
        X = list(state["X"])
        for key, xy in places.items():
            if int(key) < len(X):  # The point may have been deleted since the drag began.
                X[int(key)] = self.clamp(state, xy)
        return state | {"X": X}

    def clamp(self, state: State, xy: list[float]) -> list[float]:
        """Return the nearest place in the window, rounded so that links stay short."""
        left, right, bottom, top = state["window"]
        digits = 4 - math.ceil(math.log10(min(right - left, top - bottom)))
        return np.clip(np.round(xy, digits), (left, bottom), (right, top)).tolist()

    def check_places(self, state: State, values: Any, shape: tuple[int, ...]) -> Any:
        """Return values from a link, after checking that they are places in the window."""
        left, right, bottom, top = state["window"]
        return check_numbers(values, shape, (left, bottom), (right, top)).tolist()

    def save(self, state: State) -> Saved:
        return super().save(state) | ({"X": state["X"]} if self.draggable else {})

    def restore(self, first: State, saved: Saved) -> State:
        state = super().restore(first, saved)
        if self.draggable:
            state["X"] = self.check_places(first, saved["X"], (len(first["X"]), 2))
        return state
