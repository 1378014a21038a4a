"""Encode a lab's state as text for a web address, and validate what is decoded from one.

A link is "1." and then zlib-compressed JSON in URL-safe base64. The 1 is the format's version. It
holds numbers and the names of options, and never code.
"""

import base64
import json
import zlib
from collections.abc import Sequence
from typing import Any

import numpy as np

from ..maths.arrays import Array
from .controls import Control, Slider

VERSION = 1
# This limits the decompressed JSON. The largest playground needs a tenth of it.
MAX_BYTES = 200_000

Saved = dict[str, Any]


class DamagedLinkError(ValueError):
    """The message completes a sentence that begins "The link"."""

    def __init__(self, cause: str = "is damaged") -> None:
        super().__init__(cause)


def write_link(lab: str, saved: Saved) -> str:
    packed = zlib.compress(json.dumps(saved | {"lab": lab}, separators=(",", ":")).encode())
    return f"{VERSION}.{base64.urlsafe_b64encode(packed).decode().rstrip('=')}"


def read_link(lab: str, link: str) -> Saved:
    version, _, body = link.partition(".")
    if version.isdecimal() and len(version) < 4 and int(version) > VERSION:
        raise DamagedLinkError("was made by a newer edition of the book")
    try:
        unzip = zlib.decompressobj()
        saved = json.loads(unzip.decompress(base64.urlsafe_b64decode(body + "=="), MAX_BYTES))
        # At the end of the stream, zlib has verified its checksum.
        if version == str(VERSION) and unzip.eof and saved["lab"] == lab:
            return saved
    except (ValueError, TypeError, KeyError, RecursionError, zlib.error):
        pass
    raise DamagedLinkError


def check_controls(values: Any, controls: Sequence[Control]) -> dict[str, Any]:
    """Validate values for these controls. A slider's value is moved to its nearest stop."""
    named = {control.name: control for control in controls}
    checked: dict[str, Any] = {}
    for name, value in dict(values).items():
        control = named[name]
        if isinstance(control, Slider):
            number, stops = check_numbers(value, (), control.low, control.high), control.stops()
            checked[name] = stops[np.abs(stops - number).argmin()]
        else:
            checked[name] = control.options[control.options.index(value)]
    return checked


def check_numbers(values: Any, shape: tuple[int, ...], low: Any, high: Any) -> Array:
    """Return the values as an array of this shape (−1 for any length), all from low to high."""
    numbers = np.array(values, dtype=float)
    numbers = numbers if numbers.size else numbers.reshape(shape)
    if numbers.shape != numbers.reshape(shape).shape or not np.all(
        (numbers >= low) & (numbers <= high)
    ):
        raise DamagedLinkError
    return numbers


def check_choices(values: Any, shape: tuple[int, ...], choices: Sequence[int]) -> Any:
    """Return a whole number or nested lists of them, each one of the choices."""
    numbers = check_numbers(values, shape, -np.inf, np.inf)
    if not np.isin(numbers, choices).all():
        raise DamagedLinkError
    return numbers.astype(int).tolist()
