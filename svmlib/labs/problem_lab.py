"""What the labs of chapter 10 have in common: one dual, a Gaussian kernel, three kinds of point."""

import math
import warnings
from abc import abstractmethod
from dataclasses import replace
from typing import ClassVar

import numpy as np

from ..maths.arrays import Array
from ..maths.diagnosis import NotOptimalWarning
from ..maths.fit import fit_problem
from ..maths.kernels import Gaussian
from ..maths.model import Fit
from ..maths.problems import Problem
from .base import State
from .controls import Control, Slider
from .marks import Mark, points
from .picture import gap_readout, marker_radius
from .plane_lab import PlaneLab
from .scene import Scene


def unit_of(values: Array) -> float:
    """Return the power of ten nearest to the spread of the values, or of their widest column."""
    spread = float(values.std(axis=0).max()) if np.ptp(values, axis=0).any() else 1.0
    return 10.0 ** round(math.log10(spread))


def in_units(slider: Slider, unit: float) -> Slider:
    """Stretch a slider by a power of ten."""
    value, low, high = (float(f"{v * unit:.6g}") for v in (slider.value, slider.low, slider.high))
    step = slider.step if slider.log else slider.step * unit
    return replace(slider, value=value, low=low, high=high, step=step)


def kind_marks(xy: Array, kinds: Array, labels: tuple[str, str, str]) -> list[Mark]:
    """The points by kind, as in the other labs: pale, ringed while free, and solid at the cap."""
    radius, (zero, free, bound) = marker_radius(len(xy)), labels
    crowd = np.sum(kinds == "free") > 20  # whose rings would hide the curve that they lie on
    return [
        points(xy[kinds == "zero"], "muted", radius=radius, fill=0.15, label=zero),
        points(xy[kinds == "free"], "negative", radius=radius * (0.7 if crowd else 1), label=free),
        points([] if crowd else xy[kinds == "free"], "ink", radius=radius + 3, fill=0),
        points(xy[kinds == "bound"], "positive", "diamond", radius, label=bound),
    ]


class ProblemLab(PlaneLab):
    """A subclass poses a problem from problems.py, and says how to draw its solution."""

    controls: ClassVar[tuple[Slider, ...]]

    @abstractmethod
    def pose(self, state: State) -> tuple[Problem, Array]:
        """Return the problem that the controls ask for, and the points that the kernel sees."""

    @abstractmethod
    def draw(self, state: State, fit: Fit) -> Scene:
        """Picture a solution."""

    def with_units(self, state: State, **units: float) -> State:
        """Return a first state whose sliders, named here, suit the sizes of the reader's data."""
        state = state | {"units": units}
        return state | {"controls": {c.name: c.value for c in self.controls_for(state)}}

    def controls_for(self, state: State) -> tuple[Control, ...]:
        units = state.get("units", {})
        return tuple(in_units(c, units[c.name]) if c.name in units else c for c in self.controls)

    def fit(self, state: State) -> Fit:
        problem, X = self.pose(state)
        # "last" holds shares of the cap, so that multipliers which were at it follow it.
        near = None if state["last"] is None else problem.C * state["last"]
        with warnings.catch_warnings(action="ignore", category=NotOptimalWarning):
            return fit_problem(problem, X, Gaussian(state["controls"]["sigma"]), near)

    def show(self, state: State) -> tuple[State, Scene]:
        fit = self.fit(state)
        scene = self.draw(state, fit)
        scene["readouts"].append(gap_readout(fit.certificate))
        if not fit.certificate.optimal:
            scene["message"] = "Rounding keeps this fit from being proved optimal."
        shares = fit.alpha / state["controls"].get("C", 1)
        return state | {"last": shares.tolist()}, scene
