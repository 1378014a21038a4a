"""A lab of chapter 3: only the points with α > 0 determine the boundary."""

import numpy as np

from svmlib.labs.base import State
from svmlib.labs.grid import scores_on_grid
from svmlib.labs.marks import field, text
from svmlib.labs.model_lab import ModelLab
from svmlib.labs.picture import fit_notice, kind_marks, model_readouts, model_tips
from svmlib.labs.scene import Scene, Window, readout
from svmlib.maths.arrays import Array
from svmlib.maths.model import Model


class SupportVectors(ModelLab):
    """A hard margin on points that can all be dragged."""

    name = "support-vectors"
    title = "Which points hold the line?"
    caption = (
        "The widest margin for twelve points. Three support vectors touch the margin lines, and "
        "their markers grow with their multipliers α. Every other point has α = 0."
    )
    hint = "Drag any point. A marker grows with its share of the multipliers α."
    inseparable_advice = (
        "Drag them apart again, or see chapter 4, where the soft margin copes with this."
    )

    def example(self) -> tuple[Array, Array]:
        negative = [
            (-0.2, -0.6),
            (-1.5, 0.0),
            (-1.1, -0.8),
            (-1.6, -1.3),
            (-0.4, -1.6),
            (0.6, -1.8),
        ]
        positive = [(-0.4, 1.1), (1.2, -0.1), (0.3, 1.6), (0.9, 0.9), (1.7, 0.6), (1.5, 1.6)]
        return np.array(negative + positive), np.repeat([-1, 1], 6)

    def draw(self, state: State, model: Model) -> Scene:
        alpha, f, window = model.alpha, model.decision(model.X), Window(*state["window"])
        marks = [
            field(scores_on_grid(model, window)),
            *kind_marks(model, state["names"], radius=np.sqrt(25 + 170 * alpha / alpha.sum())),
            *(text(model.X[i], f"α = {alpha[i]:.3g}") for i in model.support),
        ]
        sums = [
            readout(name, f"Σα over {label}", float(alpha[model.y == sign].sum()))
            for name, label, sign in zip(("minus", "plus"), state["names"], (-1, 1), strict=True)
        ]
        plane = self.plane(state, marks, tips=model_tips(model, f))
        return Scene([plane], model_readouts(model, f) + sums, fit_notice(model, f, window))
