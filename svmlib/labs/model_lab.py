"""The base class of labs that fit a model to points in the plane on every frame."""

import math
import warnings
from typing import Any, ClassVar

import numpy as np

from ..maths.diagnosis import NotOptimalWarning, NotSeparableError
from ..maths.kernels import Kernel, Linear
from ..maths.training import train
from .base import State
from .grid import training_scores
from .marks import Mark
from .picture import class_marks, fit_notice, marker_radius, model_marks, model_readouts, model_tips
from .plane_lab import PlaneLab
from .scene import Scene, Window
from .warm_start import has_unique_solution, pack_start, unpack_start


class ModelLab(PlaneLab):
    """A subclass needs only `example`. By default it fits and draws a linear classifier.

    Override `settings` to choose C and the kernel, and `draw` to change the picture. For a model
    that is not one classifier, also override `fit` and `next_start`.
    """

    inseparable_advice: ClassVar[str] = ""  # shown when a hard margin does not exist
    unequal_axes_notice: ClassVar[str] = (
        "The axes have different scales, which distorts lengths and angles."
    )

    def settings(self, state: State) -> tuple[float, Kernel]:
        """Return the C and the kernel that the controls ask for."""
        return state["controls"].get("C", math.inf), Linear()

    def fit(self, state: State) -> Any:
        """Return the model for this state, starting from its "warm_start" if it has one."""
        C, kernel = self.settings(state)
        start = unpack_start(state.get("warm_start"), C, len(state["y"]))
        labels = np.array(state["classes"])[np.greater(state["y"], 0).astype(int)]
        with warnings.catch_warnings(action="ignore", category=NotOptimalWarning):
            return train(state["X"], labels, C, kernel, start=start)  # The scene gives the warning.

    def next_start(self, state: State, model: Any) -> Any:
        """Return the next frame's "warm_start", or None if a start could change this result."""
        if model.C < math.inf and has_unique_solution(model, lambda f: model.y * f - 1):
            return pack_start(model.alpha, model.C)
        return None

    def on_set(self, state: State, values: dict[str, Any]) -> State:
        # After a large change, the old multipliers are a slower start than zeros.
        old = state["controls"]
        if any(not 1 / 4 < values[k] / old[k] < 4 for k in ("C", "sigma") if k in values):
            state = state | {"warm_start": None}
        return super().on_set(state, values)

    def show(self, state: State) -> tuple[State, Scene]:
        try:
            model = self.fit(state)
            start = self.next_start(state, model)
            if start is None and state.get("warm_start") is not None:
                # The warm start may have chosen among several solutions. A link holds no warm
                # start, and it must give the same picture, so fit again without one.
                model = self.fit(state | {"warm_start": None})
        except ValueError as error:
            scene, start = self.draw_error(state, error), None
        else:
            scene = self.draw(state, model)
        if not Window(*state["window"]).is_square:
            scene["message"] = f"{scene['message']} {self.unequal_axes_notice}".strip()
        return state | {"warm_start": start}, scene

    def draw(self, state: State, model: Any) -> Scene:
        """Return the scene for a fitted model."""
        f, window = training_scores(model), Window(*state["window"])
        marks = model_marks(model, window, state["names"])
        plane = self.plane(state, marks, tips=model_tips(model, f))
        return Scene([plane], model_readouts(model, f), fit_notice(model, f, window))

    def draw_error(self, state: State, error: ValueError) -> Scene:
        """Show why there is no model. Keep the points, so that the reader can move them back."""
        message = str(error)
        if isinstance(error, NotSeparableError):
            message = "No line separates these points, so there is no hard margin."
            message = f"{message} {self.inseparable_advice}".strip()
        return Scene([self.plane(state, self.point_marks(state))], message=message)

    def point_marks(self, state: State) -> list[Mark]:
        """Return marks for the points alone."""
        X, y = np.reshape(state["X"], (-1, 2)), np.array(state["y"])
        return class_marks(X, y, state["names"], marker_radius(len(y)))
