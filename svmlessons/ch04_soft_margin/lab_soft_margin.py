"""The lab of chapter 4: C trades the width of the margin against slack."""

import numpy as np

from svmlib.labs.base import State
from svmlib.labs.controls import C_SLIDER
from svmlib.labs.marks import text
from svmlib.labs.model_lab import ModelLab
from svmlib.labs.scene import Scene, readout
from svmlib.maths.arrays import Array
from svmlib.maths.margins import point_kinds
from svmlib.maths.model import Model


class SoftMargin(ModelLab):
    """Two clusters and, in the last row, an outlier."""

    name = "soft-margin"
    title = "The price of slack"
    caption = (
        "The soft margin at C = 1, on two clusters and an outlier. A segment joins each point "
        "with slack to its own margin line."
    )
    hint = "Slide C. Drag the outlier, or any other point."
    controls = (C_SLIDER,)

    def example(self) -> tuple[Array, Array]:
        negative = [
            (-1.6, 0.3), (-1.1, 0.0), (-0.5, -0.5), (0.1, -1.1), (-1.7, -0.4),
            (-1.1, -0.7), (-0.6, -1.2), (-1.4, -1.2), (-0.1, -1.7), (-0.9, -1.7),
        ]  # fmt: skip
        positive = [
            (0.0, 1.2), (0.6, 0.5), (1.1, -0.2), (1.7, -0.3), (0.3, 1.7),
            (0.8, 1.1), (1.4, 0.5), (1.0, 1.6), (1.6, 1.1), (-1.1, 0.7),
        ]  # fmt: skip
        return np.array(negative + positive), np.repeat([-1, 1], 10)

    def draw(self, state: State, model: Model) -> Scene:
        scene, kinds = super().draw(state, model), point_kinds(model.alpha, model.C)
        if not state["own"]:
            scene["panels"][0]["marks"].append(text(model.X[-1], "outlier", offset=(-36, 0)))
        scene["readouts"][2:2] = [
            readout("free", "… free, 0 < α < C", int(np.sum(kinds == "free"))),
            readout("bound", "… bound, α = C", int(np.sum(kinds == "bound"))),
        ]
        return scene
