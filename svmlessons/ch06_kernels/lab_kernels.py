"""The lab of chapter 6: each kernel bends the boundary in its own way."""

from functools import cache
from typing import Any

import numpy as np

from svmlib.labs.base import State
from svmlib.labs.controls import Control
from svmlib.labs.grid import training_scores
from svmlib.labs.links import Saved, check_controls
from svmlib.labs.model_lab import ModelLab
from svmlib.labs.picture import fit_notice, model_marks, model_readouts, model_tips
from svmlib.labs.scene import Scene, Window, readout
from svmlib.maths.arrays import Array
from svmlib.maths.kernels import Kernel
from svmlib.maths.model import Model

from .kernel_choice import DATA, KERNEL_CONTROLS, KERNEL_SLIDERS, SETS, chosen_kernel


@cache
def held_out(name: str) -> tuple[Array, Array]:
    """Return fresh points from the same source, which no fit ever sees."""
    return SETS[name](n=500, seed=1)


class Kernels(ModelLab):
    """Any of the four kernels, on 200 points."""

    name = "kernels"
    title = "Bending the boundary"
    caption = (
        "A Gaussian kernel with σ = 0.5 and C = 1 on two moons. The boundary and both margin "
        "lines curve to follow the classes."
    )
    hint = "Pick a kernel and slide its settings. Watch the accuracy on held-out points."
    draggable = False
    controls = (DATA, *KERNEL_CONTROLS)
    prefetch = KERNEL_SLIDERS

    def example(self) -> tuple[Array, Array]:
        return SETS[DATA.value]()

    def controls_for(self, state: State) -> tuple[Control, ...]:
        return KERNEL_CONTROLS if state["own"] else self.controls

    def on_set(self, state: State, values: dict[str, Any]) -> State:
        if "data" in values:
            X, y = SETS[values["data"]]()
            state = state | {"X": X.tolist(), "y": y.tolist(), "warm_start": None}
        return super().on_set(state, values)

    def restore(self, first: State, saved: Saved) -> State:
        return self.on_set(first, check_controls(saved["controls"], self.controls_for(first)))

    def settings(self, state: State) -> tuple[float, Kernel]:
        return state["controls"]["C"], chosen_kernel(state["controls"])

    def draw(self, state: State, model: Model) -> Scene:
        f, window = training_scores(model), Window(*state["window"])
        right = np.mean((f > 0) == (model.y > 0))
        readouts = [readout("training", "Training accuracy", f"{right:.1%}")]
        if not state["own"]:
            X, y = held_out(state["controls"]["data"])
            right = np.mean(model.predict(X) == y)
            readouts.append(readout("accuracy", "Held-out accuracy", f"{right:.1%}"))
        marks = model_marks(model, window, state["names"])
        plane = self.plane(state, marks, tips=model_tips(model, f))
        return Scene([plane], readouts + model_readouts(model, f), fit_notice(model, f, window))
