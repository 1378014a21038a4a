"""The lab of chapter 7: recorded runs of gradient descent, replayed beside SMO's exact answer."""

import math
from collections.abc import Mapping
from typing import Any

import numpy as np

from svmlib.labs.base import Lab, State
from svmlib.labs.controls import Control, Picker, Slider
from svmlib.labs.links import DamagedLinkError, Saved, check_numbers
from svmlib.labs.marks import contour, curve, field, points, unpack
from svmlib.labs.picture import class_marks, marker_radius
from svmlib.labs.scene import Part, Scene, Window, button, panel, readout, tips
from svmlib.maths.arrays import Array
from svmlib.maths.margins import slacks
from svmlib.maths.model import Model

from .recording import Run, pack_model, record, scores_at, unpack_model

USAGE = """The descent lab replays runs of your own. Name each one, and pair it with SMO's model:

    path = minimise(J, [0, 0], 0, optimiser, 500)  # (w, b) or (β, b) after each step
    exact = train(X, y, C=1 / (2 * lam * n))
    lab("descent", {"my run": (path, exact)})

A third entry may name the axes, as in (path, exact, ["length", "width"])."""

SMO = contour([0], "accent", 5.0, label="SMO's boundary")
LOWEST, HIGHEST = -5, 5  # The excess is drawn from 10⁻⁵ to 10⁵ at the most.
TICKS = ("0.001%", "0.01%", "0.1%", "1%", "10%", "100%", "10³%", "10⁴%", "10⁵%", "10⁶%", "10⁷%")
PLAY_FRAMES = 25  # Play goes through a run in about this many frames.


class Descent(Lab):
    """Runs differ in length, so each has a step slider of its own, shown while it is chosen."""

    name = "descent"
    title = "Descent beside the optimum"
    caption = (
        "The end of a run of gradient descent. One plot has its boundary and margin lines, over "
        "SMO's boundary. The other has its excess loss at each step, on a logarithmic scale."
    )
    hint = "Choose a run. Then slide through its steps, or press Play."

    def begin(self, runs: Any = None, *args: Any, **kwargs: Any) -> State:
        """Record the runs, given as {name: (path, SMO's model)}, and open at the last one's end."""
        if args or kwargs or not (isinstance(runs, Mapping) and runs):
            raise ValueError(USAGE)
        recorded: list[Run] = []
        models: list[dict[str, Any]] = []
        for name, entry in runs.items():
            match entry:
                case (path, Model() as exact, *axes) if len(axes) <= 1:
                    try:
                        run, model = record(path, exact, *axes), pack_model(exact, *axes)
                    except ValueError as error:
                        raise ValueError(f"The run {name!r} cannot be shown: {error}") from None
                case _:
                    raise ValueError(USAGE)
            if model not in models:  # Runs on the same problem share one copy.
                models.append(model)
            slider = f"step{len(recorded)}"
            recorded.append(
                run | {"name": str(name), "slider": slider, "model": models.index(model)}
            )
        heights = np.concatenate([log_excess(run) for run in recorded])
        state = {
            "runs": recorded,
            "models": models,
            "decades": [min(math.floor(heights.min()), -2), max(math.ceil(heights.max()), 0)],
            "played": False,  # whether Play has just reached the end
        }
        return state | {"controls": {c.name: c.value for c in self.controls_for(state)}}

    def controls_for(self, state: State) -> tuple[Control, ...]:
        names = tuple(run["name"] for run in state["runs"])
        return (Picker("run", "run", names[-1], names), *map(step_slider, state["runs"]))

    def place(self, state: State) -> tuple[Run, range, int]:
        """Return the chosen run, the steps that it can show, and the nearest to its slider."""
        run = next(run for run in state["runs"] if run["name"] == state["controls"]["run"])
        frames, wanted = range(*run["frames"]), state["controls"][run["slider"]]
        return run, frames, min(frames, key=lambda step: abs(step - wanted))

    def on_set(self, state: State, values: dict[str, Any]) -> State:
        return super().on_set(state, values) | {"played": False}

    def on_press(self, state: State, name: str) -> State:
        run, frames, step = self.place(state)
        if name == "play" and step < frames[-1]:
            step = min(step + frames.step * math.ceil(len(frames) / PLAY_FRAMES), frames[-1])
        elif name == "rewind" or (name == "play" and not state["played"]):
            step = frames[0]
        else:
            return state
        return self.on_set(state, {run["slider"]: step}) | {"played": step == frames[-1]}

    def save(self, state: State) -> Saved:
        run, _, step = self.place(state)
        return {"run": run["name"], "step": step}

    def restore(self, first: State, saved: Saved) -> State:
        sliders = {run["name"]: run["slider"] for run in first["runs"]}
        if saved["run"] not in sliders:
            raise DamagedLinkError("names a run that is not here")
        slider, wanted = sliders[saved["run"]], float(check_numbers(saved["step"], (), 1, 1e9))
        state = self.on_set(first, {"run": saved["run"], slider: wanted})
        # Another release may have kept different steps of the run.
        return self.on_set(state, {slider: self.place(state)[2]})

    def show(self, state: State) -> tuple[State, Scene]:
        run, frames, step = self.place(state)
        packed = state["models"][run["model"]]
        exact, window = unpack_model(packed), Window(*packed["window"])
        f, grid, exact_grid = scores_at(run, step, exact, window)
        marks = [
            field(exact_grid, SMO, colours=("", "")),
            field(grid),
            *class_marks(exact.X, exact.y, packed["names"], marker_radius(len(f)), fill=0.5),
        ]
        columns = {"f(x)": f, "ξ": slacks(exact.y, f), "SMO's α": exact.alpha}
        plane = panel(window, marks, packed["axes"], title=run["name"], tips=tips(exact.X, columns))

        J = float(unpack(run["losses"])[range(*run["steps"]).index(step)])
        readouts = [
            readout("step", "Step", f"{step:,} of {frames[-1]:,}"),
            readout("accuracy", "Training accuracy", f"{np.mean((f > 0) == (exact.y > 0)):.1%}"),
            readout("loss", "Loss J", f"{J:#.4g}".rstrip(".")),
            readout("least", "Optimum J*", f"{run['least']:#.4g}"),
            readout("excess", "Excess J/J* − 1", percent(J / run["least"] - 1)),
        ]
        buttons = [
            button("play", "Play", len(frames) > 1 and not state["played"], repeats=True),
            button("rewind", "Rewind", step > frames[0]),
        ]
        message = ""
        if run["diverged"]:
            message = f"This run diverged at step {frames[-1] + 1:,}. Try a lower learning rate."
        panels = [plane, history(run, step, state["decades"])]
        return state, Scene(panels, readouts, message, buttons)


def step_slider(run: Run) -> Slider:
    """Return a slider that stops at the run's frames, and starts at the last."""
    frames, when = range(*run["frames"]), ("run", run["name"])
    return Slider(run["slider"], "step", frames[-1], frames[0], frames[-1], frames.step, when=when)


def log_excess(run: Run) -> Array:
    """Return log₁₀(J/J* − 1) along the run, kept within what the plot can show."""
    excess = unpack(run["losses"]) / run["least"] - 1
    return np.log10(np.clip(excess, 10.0**LOWEST, 10.0**HIGHEST))


def percent(share: float) -> str:
    """Write a share as a percentage, with fewer decimals as it grows."""
    if share >= 1e5:
        return f"{100 * share:.1e}%"
    return f"{share:z,.{3 if share < 0.001 else 2 if share < 0.1 else 1 if share < 10 else 0}%}"


def history(run: Run, step: int, decades: list[int]) -> Part:
    """Plot the excess against the step. All runs share one scale, so that they can be compared."""
    steps, bottom, top = range(*run["steps"]), decades[0] - 0.2, decades[1] + 0.2
    xy, now = np.column_stack([steps, log_excess(run).round(3)]), steps.index(step)
    marks = [
        curve(xy[now:], "faint", 1.2),
        curve(xy[: now + 1], "ink", 1.2),
        curve([[step, bottom], [step, top]], "extra", 1.2),
        points(xy[now], "extra", "diamond"),
    ]
    return panel(
        (0, 1.04 * steps[-1], bottom, top),
        marks,
        ("step", "excess (log scale)"),
        title="Loss above the optimum",
        height=1.12,  # Wide tick labels narrow this panel, so a square one would be too short.
        ticks=(None, list(enumerate(TICKS, LOWEST))),
    )
