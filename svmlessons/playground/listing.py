"""A lab's points and settings as a program, for the playground's "Copy as Python"."""

import textwrap
from typing import Any

from svmlib.labs.base import State
from svmlib.maths.kernels import Kernel


def as_python(state: State, C: float, kernel: Kernel) -> str:
    """Return a program that draws the same picture in a notebook."""

    def listing(values: list[Any]) -> str:
        # A line never breaks at \0.
        items = " ".join(f"{value!r},".replace(" ", "\0") for value in values)
        lines = textwrap.wrap(items, 75, break_long_words=False, break_on_hyphens=False)
        return "".join(f"\n    {line}" for line in lines).replace("\0", " ")

    labels = [state["classes"][sign > 0] for sign in state["y"]]
    return (
        f"from svmlib import {type(kernel).__name__}, scene, train\n\n"
        f"X = [{listing(state['X'])}\n]\ny = [{listing(labels)}\n]\n"
        f"model = train(X, y, C={C!r}, kernel={kernel!r})\n"
        f"scene(model, window={tuple(state['window'])}, axes={tuple(state['axes'])})\n"
    )
