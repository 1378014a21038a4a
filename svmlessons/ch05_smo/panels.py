"""Draw a step of the smo lab: the points, the square of the pair, P and W, and the arithmetic."""

import numpy as np

from svmlib.labs.grid import sample_grid
from svmlib.labs.marks import Mark, contour, curve, field, points, segments, text
from svmlib.labs.picture import class_marks, marker_radius
from svmlib.labs.scene import Part, Window, panel
from svmlib.maths.arrays import Array
from svmlib.maths.dual import Dual
from svmlib.maths.model import Model
from svmlib.maths.smo import Step

# This is in units of C, with room for a peak outside the square.
BOX = Window(-0.25, 2.0, -0.55, 1.7)
RECENT_STEPS = 30  # The panel of P and W shows this many steps.


def data_marks(
    model: Model,
    earlier: Model,
    step: Step | None,
    held: int | None,
    window: Window,
    names: list[str],
) -> list[Mark]:
    """Draw the boundary before and after the step, and its pair or the reader's chosen point."""
    X, y, zero, radius = model.X, model.y, model.alpha == 0, marker_radius(len(model.y))
    before = contour([0], "muted", 1.3, dashed=True, label="boundary before")
    after = contour([0], "ink", 2.0, label="boundary after")
    pair = X[[held] if held is not None else [step.i, step.j] if step else []]
    marks = [
        field(sample_grid(earlier.decision, window, 2), before, colours=("", "")),
        field(sample_grid(model.decision, window, 48), after),
        *class_marks(X[zero], y[zero], None, radius, fill=0.15),
        *class_marks(X[~zero], y[~zero], names, radius),
        points([], "muted", fill=0.15, label="pale: α = 0"),
        points(pair, "accent", radius=10, fill=0),
        points(pair, "accent", radius=11, fill=0),
    ]
    # Each name is placed on the side away from the other point.
    for x, name in zip(pair, ("α₁", "α₂"), strict=False):
        upper = x[1] > pair[:, 1].mean() or (name == "α₁" and x[1] == pair[-1, 1])
        marks.append(text(x, name, "accent", (0, 21 if upper else -20)))
    return marks


def box_panel(dual: Dual, step: Step | None) -> Part:
    """Draw the square [0, C]², crossed by the pair's line."""
    C = float(dual.C[0])
    marks = [curve(C * np.array([[0, 0], [1, 0], [1, 1], [0, 1]]), "muted", 1.2, fill=0.1)]
    if step:
        marks += step_marks(step, dual.y[step.i] * dual.y[step.j], C)
    ticks = [(0.0, "0"), (C, "C")]
    window = [C * edge for edge in BOX]
    return panel(window, marks, ("α₁", "α₂"), title="The pair's line", ticks=(ticks, ticks))


def step_marks(step: Step, sign: float, C: float) -> list[Mark]:
    """Draw the line, of slope −sign = −y₁y₂, its part from L to H, the peak, and α's two places."""
    before, direction = np.array(step.before), np.array([-sign, 1])

    def on_line(*alpha2: float) -> Array:
        return before + np.outer(np.subtract(alpha2, before[1]), direction)

    marks = [
        curve(on_line(-C, 2 * C), "muted", 1),
        *(curve([[-C, h], [2 * C, h]], "faint", 1, dashed=True) for h in (step.L, step.H)),
        text([1.2 * C, step.L], "L", offset=(0, -9)),
        text([1.2 * C, step.H], "H", offset=(0, 9)),
        curve(on_line(step.L, step.H), "accent", 4, label="the line from L to H"),
    ]
    # The line leaves the picture at these two values of α₂.
    sides = before[1] - sign * (C * np.array([BOX.left + 0.06, BOX.right - 0.06]) - before[0])
    low, high = max(sides.min(), C * (BOX.bottom + 0.06)), min(sides.max(), C * (BOX.top - 0.06))
    if low <= step.unclipped <= high:
        marks.append(points(on_line(step.unclipped), "extra", "diamond", 8))
    else:
        ends = (high - 0.15 * C, high) if step.unclipped > high else (low + 0.15 * C, low)
        marks.append(segments(on_line(ends[0]), on_line(ends[1]), "extra", 2.5, arrow=True))
    return [
        *marks,
        points([], "extra", "diamond", label="peak of W (an arrow, if far off)"),
        points(before, "ink", radius=6.5, fill=0, label="α before"),
        points(step.after, "ink", radius=3.5, label="α after"),
    ]


def bounds_panel(bounds: list[list[float]]) -> Part:
    """Plot W and P over the latest steps only, so that the picture zooms in as they meet."""
    k = np.arange(max(0, len(bounds) - 1 - RECENT_STEPS), len(bounds))
    W, P = np.transpose(bounds[k[0] :])
    first, last, low, high = int(k[0]), max(int(k[-1]), 10), float(W.min()), float(P.max())
    room, side = 0.12 * max(high - low, 1e-4 * high), 0.04 * (last - first)
    marks = [
        segments([k[-1], W[-1]], [k[-1], P[-1]], "faint", 3),
        curve(np.column_stack([k, P]), "ink", 1.5, dashed=True),
        curve(np.column_stack([k, W]), "accent"),
        points([k[-1], P[-1]], "ink", "square", 3),
        points([k[-1], W[-1]], "accent", radius=3),
        text([k[-1], P[-1]], "P", "ink", (11, 8)),
        text([k[-1], W[-1]], "W", "accent", (12, -8)),
    ]
    window = (first - side, last + 2.5 * side, low - room, high + room)
    title = "Primal P and dual W" + (f", last {RECENT_STEPS} steps" if first else "")
    return panel(window, marks, ("step", "objective"), title=title, height=0.6)


def format_number(value: float) -> str:
    """Write a number for a formula."""
    return f"{value + 0.0:.3g}".replace("-", "−").replace("inf", "∞")


def unbroken(words: str) -> str:
    """Keep the words on one line, if a phone has room for them."""
    return words.replace(" ", "\N{NO-BREAK SPACE}") if len(words) <= 42 else words


def working(dual: Dual, E: Array, step: Step) -> list[str]:
    """Return the formulas of chapter 5 with this step's numbers. E holds the errors before it."""
    i, j, K, y = step.i, step.j, dual.K, dual.y
    values = {"K₁₁": K[i, i], "K₂₂": K[j, j], "K₁₂": K[i, j], "E₁": E[i], "E₂": E[j], "η": step.eta}
    values |= {"α₁": step.before[0], "α₂": step.before[1], "y₂": y[j], "C": dual.C[i]}
    values |= {"peak": step.unclipped, "L": step.L, "H": step.H, "new α₂": step.after[1]}
    symbols = {name: name for name in values}
    numbers = {
        name: f"({format_number(v)})" if v < 0 else format_number(v) for name, v in values.items()
    }

    def line(name: str, formula: str, result: float) -> str:
        parts = formula.format(**symbols), formula.format(**numbers), format_number(result)
        return " ".join([name, *(unbroken(f"= {part}") for part in parts)])

    if y[i] == y[j]:
        labels, L, H, follow = "equal", "{α₁} + {α₂} − {C}", "{α₁} + {α₂}", "+ {α₂} − {new α₂}"
    else:
        labels, L, H, follow = "unequal", "{α₂} − {α₁}", "{α₂} − {α₁} + {C}", "− {α₂} + {new α₂}"
    return [
        f"The pair: points {i + 1} and {j + 1}, {labels} labels.",
        line("η", "{K₁₁} + {K₂₂} − 2·{K₁₂}", step.eta),
        line("peak", "{α₂} + {y₂}·({E₁} − {E₂})/{η}", step.unclipped)
        if step.eta > 0
        else "W is straight along the line, with no peak: go uphill as far as the square allows.",
        line("L", f"max(0, {L})", step.L),
        line("H", f"min({{C}}, {H})", step.H),
        line("new α₂", "min(max({peak}, {L}), {H})", step.after[1]),
        line("new α₁", f"{{α₁}} {follow}", step.after[0]),
    ]


def step_message(step: Step) -> str:
    """Say where the step ended or, if it could not move, why."""
    rounding = 1e-12 * max(step.before)
    end = "H" if step.unclipped > step.H else "L"
    if step.H - step.L <= rounding:
        return "This pair could not move: its line touches the square only at a corner, so L = H."
    if abs(step.unclipped - step.before[1]) <= rounding:
        return "This pair did not move: E₁ = E₂, so W is already as high as it gets on their line."
    if abs(step.after[1] - step.before[1]) <= rounding:
        return f"This pair could not move: α₂ is already at {end}, so a wall blocks the way uphill."
    if step.L <= step.unclipped <= step.H:
        return "The peak lies in the square, so the step went all the way to it."
    return f"W goes on rising beyond the wall, so the step was clipped at α₂ = {end}."
