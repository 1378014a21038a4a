"""What the labs that fit an SVM to points in the plane have in common."""

import math
import warnings
from abc import abstractmethod

import numpy as np
from numpy.typing import ArrayLike

from ..maths.arrays import Array, as_labels, as_points, as_signs
from ..maths.diagnosis import NotOptimalWarning, NotSeparableError
from ..maths.kernels import Kernel, Linear
from ..maths.model import Model
from ..maths.training import train
from .base import State
from .picture import AXES, class_marks, class_names, marker_radius
from .plane_lab import DISC as DISC
from .plane_lab import PlaneLab
from .scene import Scene, Window


class ModelLab(PlaneLab):
    """A subclass gives its example points, and says how to draw a model."""

    @abstractmethod
    def example(self) -> tuple[Array, Array]:
        """Return the points and labels that the lab opens with."""

    @abstractmethod
    def draw(self, state: State, model: Model) -> Scene:
        """Picture a fitted model."""

    def settings(self, state: State) -> tuple[float, Kernel]:
        """Return the C and the kernel that the controls ask for."""
        return state["controls"].get("C", math.inf), Linear()

    def begin(
        self, X: ArrayLike | None = None, y: ArrayLike | None = None, axes: list[str] | None = None
    ) -> State:
        """Return the first state: on the example, or on the reader's own X and y."""
        if (X is None) != (y is None):
            raise ValueError("Give a lab both X and y, or neither.")
        axes = list(getattr(X, "columns", AXES) if axes is None else axes)
        own = X is not None
        X, y = self.example() if X is None or y is None else (as_points(X), y)
        self.check_plane(X, axes)
        classes, signs = as_signs(as_labels(y, len(X)))
        return self.begin_with(X, axes, own) | {
            "y": signs.astype(int).tolist(),
            "classes": classes.tolist(),
            "names": class_names(classes),
        }

    def fit(self, state: State) -> Model:
        """Return the model for this state."""
        C, kernel = self.settings(state)
        start, last = None, state["last"]
        if last and C < math.inf and len(last["alpha"]) == len(state["y"]):
            start = np.array(last["alpha"])
            if start.max() == last["C"]:  # multipliers held at the bound will follow it
                start = start / last["C"] * C
        labels = np.array(state["classes"])[np.greater(state["y"], 0).astype(int)]
        with warnings.catch_warnings(action="ignore", category=NotOptimalWarning):
            return train(state["X"], labels, C, kernel, start=start)  # the scene will say so

    def show(self, state: State) -> tuple[State, Scene]:
        last = None
        try:
            model = self.fit(state)
        except ValueError as error:
            scene = self.draw_refusal(state, error)
        else:
            last = {"alpha": model.alpha.tolist(), "C": model.C} if model.C < math.inf else None
            scene = self.draw(state, model)
        if not Window(*state["window"]).is_square:
            scene["message"] += (
                " The axes have different scales, which distorts lengths and angles."
            )
        return state | {"last": last}, scene

    def draw_refusal(self, state: State, error: ValueError) -> Scene:
        """With no model, still show the points, so that the reader can drag a way back."""
        X, y = np.reshape(state["X"], (-1, 2)), np.array(state["y"])
        message = str(error)
        if isinstance(error, NotSeparableError):
            way_back = "Drag them apart again, or see" if self.draggable else "See"
            message = (
                f"No line separates these points, so there is no hard margin. {way_back} "
                "chapter 4, where the soft margin copes with this."
            )
        marks = class_marks(X, y, state["names"], marker_radius(len(y)))
        return Scene([self.plane(state, marks)], message=message)
