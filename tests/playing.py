"""Use a lab as the page does, without a browser."""

import json
import re

from svmcourse.project import ROOT
from svmlib.labs import LABS

SELF_CONTAINED = [name for name in LABS if name != "descent"]  # which needs training runs

LAB_CELL = re.compile(r'(?m)^```\{code-cell\} ipython3\n(?:(?!```).*\n)*?lab\("([\w-]+)"')
# The labs that each page opens, in order. The front page comes first, and then the chapters.
LABS_ON_PAGE = {
    path.stem: names
    for path in sorted((ROOT / "chapters").glob("*.md"), key=lambda p: (p.stem != "index", p.stem))
    if (names := LAB_CELL.findall(path.read_text("utf-8")))
}
PAGE_OF = {name: page for page, names in reversed(LABS_ON_PAGE.items()) for name in names}


def play(name, *events, state=None):
    """Run events through a lab one at a time, by way of JSON."""
    state = state or LABS[name].begin()
    for event in events or [{}]:
        state, scene = json.loads(json.dumps(LABS[name].update(state, event), allow_nan=False))
    return state, scene


def shown(scene):
    return {readout["name"]: readout["text"] for readout in scene["readouts"]}


def enabled(scene):
    return {button["name"] for button in scene["buttons"] if button["enabled"]}


def marks(scene, kind):
    return [mark for panel in scene["panels"] for mark in panel["marks"] if mark["mark"] == kind]


def invited_events(scene):
    """One of each event that a scene's buttons, first handles and surfaces can send."""
    events = [{"press": button["name"]} for button in scene["buttons"]]
    for panel in scene["panels"]:
        for k, handle in enumerate(panel["handles"][:3]):
            events.append({"tap": handle["key"]})
            if handle["movable"]:
                place = [0.31 - 0.53 * k, -0.47 + 0.19 * k**2]
                events.append({"grab": handle["key"], "move": {handle["key"]: place}})
        if panel["surface"]:
            events.append({panel["surface"]: [0.23, 0.11]})
    return events
