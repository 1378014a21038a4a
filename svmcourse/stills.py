"""Show a cell that uses `interact` as a still picture on the built page."""

from collections.abc import Callable
from typing import Any

import ipywidgets


def freeze_interact() -> None:
    """Make `@interact(x=widget)` call its function once, with each widget's starting value.

    The real `interact` draws into an Output widget, which a static page cannot show and which
    sometimes deadlocks nbclient. The notebooks leave this call out, so their sliders work.
    """

    def interact(**sliders: Any) -> Callable[[Callable[..., Any]], Any]:
        return lambda draw: draw(**{name: slider.value for name, slider in sliders.items()})

    ipywidgets.interact = interact
