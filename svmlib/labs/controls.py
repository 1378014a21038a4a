"""A lab's controls, as data. The ipywidgets and the page's form are both made from these."""

import math
from dataclasses import dataclass

import numpy as np

# With (picker, option), a control is shown only while that option is chosen.
When = tuple[str, str] | None


@dataclass(frozen=True)
class Slider:
    """A number from low to high. On a logarithmic slider, `step` is in powers of ten."""

    name: str
    label: str
    value: float
    low: float
    high: float
    step: float = 0.05
    log: bool = False
    when: When = None

    def stops(self) -> list[float]:
        """Return the values that the slider can take, rounded so that they are easy to read."""
        low, high = map(math.log10, (self.low, self.high)) if self.log else (self.low, self.high)
        marks = np.linspace(low, high, round((high - low) / self.step) + 1)
        values = [float(f"{10**m:.2g}" if self.log else f"{round(m, 9):.6g}") for m in marks]
        return [round(value) for value in values] if isinstance(self.step, int) else values


@dataclass(frozen=True)
class Picker:
    """One of a few named options."""

    name: str
    label: str
    value: str
    options: tuple[str, ...]
    when: When = None


Control = Slider | Picker

C_SLIDER = Slider("C", "C", 1.0, low=0.01, high=10_000, log=True)
