"""The marks that a picture is made of, as plain data, so a browser and Matplotlib can draw them.

Colours are roles, which each display maps to its own theme: "negative", "positive", "ink",
"muted", "faint", "accent" and "extra". Sizes are in CSS pixels. A mark with a `label` appears in
the legend.
"""

import base64
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from ..maths.arrays import Array

Mark = dict[str, Any]


def pack(values: ArrayLike) -> str:
    """Return numbers as float32 in base64. Thousands of them would be slow as JSON."""
    return base64.b64encode(np.clip(values, -1e30, 1e30).astype("<f4").tobytes()).decode()


def unpack(packed: str) -> Array:
    """Return packed numbers as a flat array."""
    return np.frombuffer(base64.b64decode(packed), "<f4").astype(float)


def points(
    xy: ArrayLike,
    colour: str,
    shape: str = "circle",
    radius: ArrayLike = 5.0,
    fill: float = 1.0,
    label: str = "",
) -> Mark:
    """Markers: "circle", "square", "diamond" or "triangle". `fill` is the opacity inside."""
    xy = np.reshape(xy, (-1, 2))
    return {
        "mark": "points",
        "xy": xy.tolist(),
        "radius": np.full(len(xy), radius, dtype=float).tolist(),
        "colour": colour,
        "shape": shape,
        "fill": fill,
        "label": label,
    }


def segments(
    starts: ArrayLike,
    ends: ArrayLike,
    colour: str,
    width: float = 1.5,
    arrow: bool = False,
    label: str = "",
) -> Mark:
    """Straight lines, or arrows, from each start to its end."""
    return {
        "mark": "segments",
        "ends": np.hstack([np.reshape(starts, (-1, 2)), np.reshape(ends, (-1, 2))]).tolist(),
        "colour": colour,
        "width": width,
        "arrow": arrow,
        "label": label,
    }


def curve(
    xy: ArrayLike,
    colour: str,
    width: float = 2.0,
    dashed: bool = False,
    fill: float = 0.0,
    label: str = "",
) -> Mark:
    """A line through the points, in order. With `fill`, an opacity, it is a closed shape."""
    return {
        "mark": "curve",
        "xy": np.reshape(xy, (-1, 2)).tolist(),
        "colour": colour,
        "width": width,
        "dashed": dashed,
        "fill": fill,
        "label": label,
    }


def text(xy: ArrayLike, words: str, colour: str = "ink", offset: tuple[int, int] = (0, 24)) -> Mark:
    """Text, centred `offset` pixels to the right of a point and above it."""
    at = np.ravel(xy).tolist()
    return {"mark": "text", "xy": at, "text": words, "colour": colour, "offset": list(offset)}


def contour(
    levels: list[float], colour: str, width: float, dashed: bool = False, label: str = ""
) -> dict[str, Any]:
    """The curves along which a field takes these values."""
    return {"levels": levels, "colour": colour, "width": width, "dashed": dashed, "label": label}


BOUNDARY = contour([0], "ink", 2.0, label="boundary f = 0")
MARGIN_LINES = contour([-1, 1], "ink", 1.2, dashed=True, label="margin lines f = ±1")


def field(
    f: Array, *contours: dict[str, Any], colours: tuple[str, str] = ("negative", "positive")
) -> Mark:
    """Scores on an even, square grid over the window, bottom row first.

    They are shaded in one colour below 0 and another above; "" leaves that side clear. The
    contours are by default the boundary and the margin lines.
    """
    return {
        "mark": "field",
        "shape": list(f.shape),
        "values": pack(f),
        "colours": list(colours),
        # The shade is strongest from this |f| on. It is below 1 if f would be too faint to see.
        "full_shade": float(np.clip(np.abs(f).max(), 1e-6, 1)),
        "contours": list(contours or (BOUNDARY, MARGIN_LINES)),
    }


def field_values(mark: Mark) -> Array:
    """Unpack the grid of a field."""
    return unpack(mark["values"]).reshape(mark["shape"])
