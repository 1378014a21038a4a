"""What a lab leaves behind for a reader who has no kernel: a picture, and the data to go on."""

import base64
import io
import json
from dataclasses import asdict
from typing import Any

import matplotlib as mpl
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from ..labs.base import Lab, State
from ..labs.controls import Slider
from ..labs.scene import Part, Scene, Window
from .marks import draw_marks
from .style import style

LAB_MIME_TYPE = "application/vnd.svmlib.lab+json"
WIDTH = 660  # of the picture, in CSS pixels


def draw_panel(ax: Axes, panel: Part) -> None:
    window = Window(*panel["window"])
    draw_marks(ax, panel["marks"], window)
    ax.set(xlim=window[:2], ylim=window[2:], box_aspect=panel["height"], title=panel["title"])
    if not panel["axes"]:
        ax.set_axis_off()
        return
    for axis, name, ticks in zip((ax.xaxis, ax.yaxis), panel["axes"], panel["ticks"], strict=True):
        axis.set_label_text(name)
        if ticks is not None:
            axis.set_ticks([place for place, _ in ticks], [words for _, words in ticks])
    ax.set(xlim=window[:2], ylim=window[2:])  # ticks beyond the window would have widened it


def picture(scene: Scene) -> str:
    """Return the scene as a PNG, in base64."""
    png, panels = io.BytesIO(), scene["panels"]
    rows = (len(panels) + 1) // 2
    with mpl.rc_context(style() | {"text.parse_math": False}):  # a class may be called "$5 to $10"
        height = 4.2 if len(panels) == 1 else 3.3 * rows + 1.2
        figure = Figure(figsize=(WIDTH / 100, height))  # not pyplot's, which a notebook would show
        keys: dict[str, Any] = {}
        for number, panel in enumerate(panels, 1):
            ax = figure.add_subplot(rows, min(2, len(panels)), number)
            draw_panel(ax, panel)
            keys |= dict(zip(*ax.get_legend_handles_labels()[::-1], strict=True))
        if len(panels) == 1:
            ax.legend(keys.values(), list(keys), loc="center left", bbox_to_anchor=(1.02, 0.5))
        else:
            figure.legend(keys.values(), list(keys), loc="outside lower center", ncols=3)
        figure.savefig(png, format="png", dpi=200)
    return base64.b64encode(png.getvalue()).decode()


def still(scene: Scene) -> tuple[str, dict[str, int]]:
    """Return the picture and its size, as IPython wants them."""
    return picture(scene), {"width": WIDTH}


def page_data(lab: Lab, state: State, scene: Scene) -> dict[str, Any]:
    """Return all that the built page needs to show this frame at once, and to carry on from it."""
    return {
        "name": lab.name,
        "title": lab.title,
        "caption": lab.caption,
        "hint": lab.hint,
        "controls": [
            asdict(control) | ({"options": control.stops()} if isinstance(control, Slider) else {})
            for control in lab.controls_for(state)
        ],
        "prefetch": lab.prefetch,
        "values": state["controls"],
        "state": json.dumps(state),
        "scene": scene,
        "picture": picture(scene),
    }
