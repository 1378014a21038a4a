"""The Matplotlib plots that many chapters use.

Each function draws on `ax`, or on the current axes, and returns the axes. Each labels what it
draws, so `ax.legend()` explains it. A `window` is (left, right, bottom, top).
"""

from collections.abc import Sequence

import matplotlib.pyplot as plt
import numpy as np
from matplotlib.axes import Axes
from numpy.typing import ArrayLike

from ..labs.picture import class_names, labelled_marks, model_marks, window_for
from ..labs.scene import Window
from ..maths.arrays import as_points
from ..maths.model import Model
from .marks import draw_marks
from .style import COLOURS

Limits = tuple[float, float, float, float]


def set_window(ax: Axes, window: Window, axes: Sequence[str] = ("$x_1$", "$x_2$")) -> Axes:
    """Set the axes' limits and names. The scales are equal unless the ranges differ greatly."""
    spans = window.right - window.left, window.top - window.bottom
    aspect = "equal" if max(spans) <= 5 * min(spans) else "auto"
    ax.set(xlim=window[:2], ylim=window[2:], xlabel=axes[0], ylabel=axes[1], aspect=aspect)
    return ax


def plot_points(
    X: ArrayLike,
    y: ArrayLike,
    ax: Axes | None = None,
    window: Limits | None = None,
    names: Sequence[str] | None = None,
    fill: float = 1.0,
) -> Axes:
    """Plot points of two classes. `names` renames the classes; `fill=0` hollows the markers."""
    X, ax = as_points(X), ax or plt.gca()
    limits = window_for(X, window)
    draw_marks(ax, labelled_marks(X, y, names, fill))
    return set_window(ax, limits)


def plot_model(model: Model, ax: Axes | None = None, window: Limits | None = None) -> Axes:
    """Plot a model as the labs do: scores, boundary, margin lines, slacks and kinds of point."""
    ax, limits = ax or plt.gca(), window_for(model.X, window)
    draw_marks(ax, model_marks(model, limits, class_names(model.classes)), limits)
    return set_window(ax, limits)


def plot_line(
    w: ArrayLike,
    b: float,
    ax: Axes | None = None,
    margins: bool = False,
    colour: str = "ink",
    label: str | None = None,
) -> Axes:
    """Draw the line w·x + b = 0 across the axes and, if asked, the lines w·x + b = ±1."""
    ax, w = ax or plt.gca(), np.asarray(w, dtype=float)
    limits = {"xlim": ax.get_xlim(), "ylim": ax.get_ylim()}
    for level in (0, -1, 1) if margins else (0,):
        x1, x2 = (level - b) * w / (w @ w)
        options = {"ls": "--", "lw": 0.9} if level else {"lw": 1.5, "label": label}
        ax.axline((x1, x2), (x1 - w[1], x2 + w[0]), color=COLOURS[colour], **options)
    ax.set(**limits)
    return ax
