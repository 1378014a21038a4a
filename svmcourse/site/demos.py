"""The `demo` directive: a link that opens a lab in a state which the page's source describes.

    :::{demo} smo
    set = { rule = "fixed" }
    press = { restart = 1, step = 60 }
    :::

The body is TOML. Its entries are applied in order, from the lab's first picture: `set` gives
controls their values, `move` drags handles to places, and `press` presses buttons so many times.
The descent lab replays recordings, so it takes a `run` and a `step` instead.
"""

import json
import tomllib
from collections.abc import Iterator
from typing import Any

from docutils import nodes
from sphinx.application import Sphinx
from sphinx.errors import SphinxError
from sphinx.util.docutils import SphinxDirective

from svmlib.display.static import LAB_MIME_TYPE
from svmlib.labs import LABS
from svmlib.labs.base import Event, Lab, State
from svmlib.labs.controls import Slider
from svmlib.labs.links import write_link
from svmlib.labs.scene import Scene

from ..notebooks.export import executed


class Demo(SphinxDirective):
    """Makes a link whose address is set later, since the lab's chapter may not have run yet."""

    required_arguments = 1
    has_content = True

    def run(self) -> list[nodes.Node]:
        link = nodes.reference(refuri="", target="_blank", classes=["svm-demo"])
        link["demo"] = self.arguments[0], "\n".join(self.content), self.get_location()
        return [nodes.paragraph("", "", link)]


def demo_link(lab: Lab, first: State, settings: dict[str, Any]) -> str:
    """Return the link for these settings. A lab ignores a bad event, so each is checked here."""
    if lab.name == "descent":
        if lab.save(lab.restore(first, settings)) != settings:
            raise ValueError(f"no recorded frame is exactly {settings}")
        return write_link(lab.name, settings)
    state, scene = lab.update(first)
    for event in events(settings):
        check_event(lab, event, scene)
        state, scene = lab.update(state, event)
    return lab.update(state, {"link": True})[1]["link"]


def events(settings: dict[str, Any]) -> Iterator[Event]:
    for kind, entries in settings.items():
        if kind not in ("set", "move", "press") or not isinstance(entries, dict):
            raise ValueError(f"{kind!r} is not a table named set, move or press")
        for name, value in entries.items():
            if kind != "press":
                yield {kind: {name: value}}
            elif isinstance(value, int) and value > 0:
                yield from [{kind: name}] * value
            else:
                raise ValueError(f"{name!r} cannot be pressed {value!r} times")


def check_event(lab: Lab, event: Event, scene: Scene) -> None:
    """Raise a ValueError if a reader who saw this scene could not have caused this event."""
    offered = {c.name: c.stops() if isinstance(c, Slider) else c.options for c in lab.controls}
    for name, value in event.get("set", {}).items():
        if value not in offered.get(name, ()):
            raise ValueError(f"no control {name!r} offers {value!r}")
    windows = {h["key"]: p["window"] for p in scene["panels"] for h in p["handles"] if h["movable"]}
    for key, (x, y) in event.get("move", {}).items():
        if key not in windows:
            raise ValueError(f"there is no handle {key!r} to move")
        left, right, bottom, top = windows[key]
        if not (left <= x <= right and bottom <= y <= top):
            raise ValueError(f"({x}, {y}) is outside the picture")
    enabled = [button["name"] for button in scene["buttons"] if button["enabled"]]
    if "press" in event and event["press"] not in enabled:
        raise ValueError(f"there is no button {event['press']!r} to press")


def find_labs(app: Sphinx) -> dict[str, tuple[str, State]]:
    """Return the first page that holds each lab, and the state in which the lab begins there."""
    labs: dict[str, tuple[str, State]] = {}
    for page in sorted(app.env.found_docs):
        if "kernelspec" in app.env.metadata[page]:
            for cell in executed(app, page).cells:
                for output in cell.get("outputs", []):
                    if lab := output.get("data", {}).get(LAB_MIME_TYPE):
                        labs.setdefault(lab["name"], (page, json.loads(lab["state"])))
    return labs


def resolve_demo_links(app: Sphinx, doctree: nodes.document, here: str) -> None:
    """Give each demonstration's link on a page its address and its text."""
    links = [link for link in doctree.findall(nodes.reference) if "demo" in link]
    labs = find_labs(app) if links else {}
    for link in links:
        name, source, location = link["demo"]
        try:
            if name not in labs:
                raise ValueError("no page holds that lab")
            page, first = labs[name]
            state = demo_link(LABS[name], first, tomllib.loads(source))
        except (ValueError, TypeError, KeyError) as error:
            raise SphinxError(f"{location}: cannot link to the {name} lab: {error}") from None
        link["refuri"] = f"{app.builder.get_relative_uri(here, page)}#lab-{name}:{state}"
        link += nodes.strong(text=f"Open “{LABS[name].title}” in a new tab")


def setup(app: Sphinx) -> None:
    app.add_directive("demo", Demo)
    app.connect("doctree-resolved", resolve_demo_links)
