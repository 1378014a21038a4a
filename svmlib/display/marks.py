"""Draw a scene's marks on Matplotlib axes. js/marks.js does the same on a canvas."""

from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.collections import LineCollection
from matplotlib.colors import to_rgba
from matplotlib.patheffects import withStroke

from ..labs.grid import grid_lines
from ..labs.marks import Mark, field_values
from ..labs.scene import Window
from .style import COLOURS

POINTS_PER_PIXEL = 0.72
MARKERS = {  # Each marker is scaled to about the area of the circle.
    "circle": ("o", 1.0),
    "square": ("s", 0.88),
    "diamond": ("D", 0.85),
    "triangle": ("^", 1.1),
}


def draw_marks(ax: Axes, marks: list[Mark], window: Window | None = None) -> None:
    """Draw the marks in order. A field needs the window that it was computed for."""
    plain = {
        "points": draw_points,
        "segments": draw_segments,
        "curve": draw_curve,
        "text": draw_text,
    }
    for mark in marks:
        if mark["mark"] != "field":
            plain[mark["mark"]](ax, mark)
        elif window:
            draw_field(ax, mark, window)


def draw_points(ax: Axes, mark: Mark) -> None:
    marker, shrink = MARKERS[mark["shape"]]
    colour, xy = COLOURS[mark["colour"]], np.reshape(mark["xy"], (-1, 2))
    inside = to_rgba(colour, mark["fill"])
    options: dict[str, Any] = {"marker": marker, "facecolor": inside, "edgecolor": colour}
    size = (2 * POINTS_PER_PIXEL * shrink * np.array(mark["radius"])) ** 2
    ax.scatter(xy[:, 0], xy[:, 1], s=size, linewidths=0.9, zorder=3, **options)
    if mark["label"]:  # The legend uses one size, whatever the sizes in the picture.
        ax.scatter([], [], s=45 * shrink**2, linewidths=0.9, label=mark["label"], **options)


def draw_segments(ax: Axes, mark: Mark) -> None:
    ends = np.reshape(mark["ends"], (-1, 2, 2))
    colour, width = COLOURS[mark["colour"]], mark["width"] * POINTS_PER_PIXEL
    if mark["arrow"]:
        options = {"arrowstyle": "-|>", "color": colour, "lw": width, "shrinkA": 0, "shrinkB": 0}
        for start, end in ends:
            ax.annotate("", end, start, arrowprops=options)
    else:
        lines = LineCollection(list(ends), colors=colour, linewidths=width, label=mark["label"])
        ax.add_collection(lines, autolim=False)


def draw_curve(ax: Axes, mark: Mark) -> None:
    x, y = np.reshape(mark["xy"], (-1, 2)).T
    colour, dashes = COLOURS[mark["colour"]], "--" if mark["dashed"] else "-"
    options = {"lw": mark["width"] * POINTS_PER_PIXEL, "ls": dashes, "label": mark["label"]}
    if mark["fill"]:
        ax.fill(x, y, facecolor=to_rgba(colour, mark["fill"]), edgecolor=colour, **options)
    else:
        ax.plot(x, y, color=colour, **options)


def draw_text(ax: Axes, mark: Mark) -> None:
    # A white outline keeps text legible over lines.
    outline = withStroke(linewidth=3, foreground="white")
    ax.annotate(
        mark["text"],
        mark["xy"],
        [POINTS_PER_PIXEL * pixels for pixels in mark["offset"]],  # type: ignore[arg-type]
        textcoords="offset points",
        ha="center",
        va="center",
        color=COLOURS[mark["colour"]],
        path_effects=[outline],
    )


def draw_field(ax: Axes, mark: Mark, window: Window) -> None:
    f = field_values(mark)
    if any(roles := mark["colours"]):
        # A transparent side takes the other's colour, or interpolation would darken their edge.
        below, above = (to_rgba(COLOURS[role or max(roles)], float(bool(role))) for role in roles)
        image = np.where(f[..., None] > 0, above, below)
        image[..., 3] *= 0.2 * np.sqrt(np.minimum(np.abs(f) / mark["full_shade"], 1))
        ax.imshow(image, origin="lower", extent=window, aspect="auto", interpolation="bilinear")
    xs, ys = grid_lines(window, np.linspace(-1, 1, len(f)))
    for contour in mark["contours"]:
        width, dashes = contour["width"] * POINTS_PER_PIXEL, "--" if contour["dashed"] else "-"
        colour = COLOURS[contour["colour"]]
        if levels := [level for level in contour["levels"] if f.min() < level < f.max()]:
            ax.contour(xs, ys, f, levels, colors=colour, linewidths=width, linestyles=dashes)
            ax.plot([], [], dashes, color=colour, lw=width, label=contour["label"])
