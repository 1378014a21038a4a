"""What the two labs of chapter 10 share: sliders in the data's units, the fit, and the marks."""

import math
import warnings
from abc import abstractmethod
from dataclasses import replace
from typing import ClassVar

import numpy as np

from svmlib.labs.base import State
from svmlib.labs.controls import Control, Slider
from svmlib.labs.marks import Mark, points
from svmlib.labs.model_lab import ModelLab
from svmlib.labs.picture import gap_readout, marker_radius
from svmlib.labs.scene import Part, Scene
from svmlib.labs.warm_start import has_unique_solution
from svmlib.maths.arrays import Array
from svmlib.maths.diagnosis import NotOptimalWarning
from svmlib.maths.fit import fit_problem
from svmlib.maths.kernels import Gaussian
from svmlib.maths.model import Fit
from svmlib.maths.problems import Problem


def unit_of(values: Array) -> float:
    """Return the power of ten nearest to the spread of the values, or of their widest column."""
    spread = float(values.std(axis=0).max()) if np.ptp(values, axis=0).any() else 1.0
    return 10.0 ** round(math.log10(spread))


def in_units(slider: Slider, unit: float) -> Slider:
    """Scale a slider's range by a power of ten."""
    value, low, high = (float(f"{v * unit:.6g}") for v in (slider.value, slider.low, slider.high))
    step = slider.step if slider.log else slider.step * unit
    return replace(slider, value=value, low=low, high=high, step=step)


def kind_marks(xy: Array, kinds: Array, labels: tuple[str, str, str]) -> list[Mark]:
    """Draw the points: pale if α = 0, with a ring if α is free, and solid if it is bound."""
    radius, (zero, free, bound) = marker_radius(len(xy)), labels
    many_free = np.sum(kinds == "free") > 20  # So many rings would hide the curve that they lie on.
    return [
        points(xy[kinds == "zero"], "muted", radius=radius, fill=0.15, label=zero),
        points(
            xy[kinds == "free"], "negative", radius=radius * (0.7 if many_free else 1), label=free
        ),
        points([] if many_free else xy[kinds == "free"], "ink", radius=radius + 3, fill=0),
        points(xy[kinds == "bound"], "positive", "diamond", radius, label=bound),
    ]


class ProblemLab(ModelLab):
    """Solves the problem that a subclass poses, with a Gaussian kernel."""

    controls: ClassVar[tuple[Slider, ...]]
    unequal_axes_notice = ""  # Neither picture shows a length or an angle.

    @abstractmethod
    def pose(self, state: State) -> tuple[Problem, Array]:
        """Return the problem that the controls ask for, and the points that the kernel sees."""

    def with_units(self, state: State, **units: float) -> State:
        """Return a first state whose sliders, named here, suit the sizes of the reader's data."""
        state = state | {"units": units}
        return state | {"controls": {c.name: c.value for c in self.controls_for(state)}}

    def controls_for(self, state: State) -> tuple[Control, ...]:
        units = state.get("units", {})
        return tuple(in_units(c, units[c.name]) if c.name in units else c for c in self.controls)

    def fit(self, state: State) -> Fit:
        problem, X = self.pose(state)
        # The start holds α/C, so that multipliers which were at the bound stay at it.
        start = state.get("warm_start")
        near = None if start is None else problem.C * start
        with warnings.catch_warnings(action="ignore", category=NotOptimalWarning):
            return fit_problem(problem, X, Gaussian(state["controls"]["sigma"]), near)

    def next_start(self, state: State, model: Fit) -> list[float] | None:
        problem, X = self.pose(state)

        def residuals(f: Array) -> Array:
            """Regression has two constraints for each point, and the nearer one counts."""
            distances = np.abs(problem.y * f[problem.point] - problem.p)
            return distances.reshape(-1, len(X)).min(axis=0)

        unique = has_unique_solution(model, residuals)
        return (model.alpha / problem.C).tolist() if unique else None

    def point_marks(self, state: State) -> list[Mark]:
        return [points(state["X"], "muted", radius=marker_radius(len(state["X"])))]


def certified_scene(fit: Fit, plane: Part, readouts: list[Part], notice: str) -> Scene:
    """Return a scene that also gives the duality gap, and says so if the fit is not optimal."""
    if not fit.certificate.optimal:
        notice = "Rounding keeps this fit from being proved optimal."
    return Scene([plane], [*readouts, gap_readout(fit.certificate)], notice)
