"""A scene is all that one frame of a lab shows: panels of marks, read-outs, buttons and words."""

from collections.abc import Sequence
from typing import Any, Literal, NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from ..maths.arrays import Array
from .marks import Mark, pack

Part = dict[str, Any]  # a panel, handle, read-out, button or choice
Ticks = Sequence[tuple[float, str]] | None


class Window(NamedTuple):
    """The part of the plane that a panel shows."""

    left: float
    right: float
    bottom: float
    top: float

    @property
    def span(self) -> float:
        """The length of the longer axis."""
        return max(self.right - self.left, self.top - self.bottom)

    @property
    def is_square(self) -> bool:
        """Whether both axes span the same length, so that a square panel keeps its angles."""
        return min(self.right - self.left, self.top - self.bottom) > 0.999 * self.span


def window_around(X: Array) -> Window:
    """Return a window around the points, with equal scales unless their ranges differ greatly."""
    low, high = X.min(axis=0), X.max(axis=0)
    middle, half = (low + high) / 2, 0.58 * (high - low)
    if half.max() <= 5 * half.min() or half.min() == 0:
        half[:] = half.max() or 1
    (left, bottom), (right, top) = (middle - half).tolist(), (middle + half).tolist()
    return Window(left, right, bottom, top)


class Scene(dict[str, Any]):
    """One frame. It is a plain dictionary, with a type of its own so that a notebook draws it.

    `working` holds lines of arithmetic to show. `copy` is text for the reader's clipboard.
    With `more`, the lab has work left, and the view asks for it when no event is waiting.
    `choices` are controls whose options depend on the state. With `takes_files`, the reader can
    open a table.
    """

    def __init__(
        self,
        panels: Sequence[Part] = (),
        readouts: Sequence[Part] = (),
        message: str = "",
        buttons: Sequence[Part] = (),
        working: Sequence[str] = (),
        copy: str = "",
        more: bool = False,
        choices: Sequence[Part] = (),
        takes_files: bool = False,
    ) -> None:
        super().__init__(
            panels=list(panels),
            readouts=list(readouts),
            message=message,
            buttons=list(buttons),
            working=list(working),
            copy=copy,
            more=more,
            choices=list(choices),
            takes_files=takes_files,
        )

    def __repr__(self) -> str:
        return f"<Scene of {sum(len(part['marks']) for part in self['panels'])} marks>"


def panel(
    window: Sequence[float],
    marks: Sequence[Mark],
    axes: Sequence[str] | None,
    *,
    title: str = "",
    height: float = 1.0,
    ticks: tuple[Ticks, Ticks] = (None, None),
    handles: Sequence[Part] = (),
    tips: Part | None = None,
    surface: Literal["", "click", "turn"] = "",
) -> Part:
    """One plot, with its marks drawn in order.

    Args:
        window: Its (left, right, bottom, top).
        marks: What it shows.
        axes: The names of the two axes, or None to draw no axes.
        title: Written above it.
        height: Its height as a share of its width.
        ticks: For each axis, (place, words) pairs in place of round numbers.
        handles: What the reader can drag or tap.
        tips: What to say about the point under the pointer.
        surface: Whether a "click" on it, or a drag that would "turn" it, is an event.
    """
    return {
        "window": list(window),
        "marks": list(marks),
        "axes": axes and list(axes),
        "title": title,
        "height": height,
        "ticks": [chosen and [list(tick) for tick in chosen] for chosen in ticks],
        "handles": list(handles),
        "tips": tips,
        "surface": surface,
    }


def handle(key: str, name: str, xy: Sequence[float], movable: bool = True) -> Part:
    """Something to drag or tap. Its events carry the `key`, and a screen reader says the `name`."""
    return {"key": key, "name": name, "xy": [float(xy[0]), float(xy[1])], "movable": movable}


def tips(xy: ArrayLike, columns: dict[str, Array]) -> Part:
    """Numbers to show for each point, on hover, tap or focus."""
    return {
        "xy": np.reshape(xy, (-1, 2)).tolist(),
        "columns": {name: pack(values) for name, values in columns.items()},
    }


def button(name: str, label: str, enabled: bool = True, repeats: bool = False) -> Part:
    """A button. One that `repeats` is a Play button: it presses itself until it is disabled."""
    return {"name": name, "label": label, "enabled": bool(enabled), "repeats": repeats}


def choice(name: str, label: str, value: int, options: Sequence[str]) -> Part:
    """A picker. Its value is a place among the options."""
    return {"name": name, "label": label, "value": value, "options": list(options)}


def switch(name: str, label: str, value: bool) -> Part:
    """A choice of on or off."""
    return {"name": name, "label": label, "value": value, "options": None}


def number(value: float) -> str:
    """Write a number to three significant digits."""
    words = f"{value:.0f}" if 1e2 <= abs(value) < 1e6 else f"{value + 0.0:#.3g}"
    return words.replace("inf", "∞")


def readout(name: str, label: str, value: float | str) -> Part:
    """A computed value, shown beside the picture."""
    words = number(value) if isinstance(value, float) else str(value)
    return {"name": name, "label": label, "text": words}
