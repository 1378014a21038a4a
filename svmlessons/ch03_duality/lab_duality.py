"""The lab of chapter 3: each multiplier gives a lower bound, and the best one reaches the optimum.

The problem is to minimise P(w) = ½w² subject to h(w) = w − wall ≥ 0, where w is a single number.
"""

import numpy as np
from numpy.typing import ArrayLike

from svmlib.labs.base import Lab, State
from svmlib.labs.controls import Slider
from svmlib.labs.marks import Mark, curve, points, segments, text
from svmlib.labs.scene import Part, Scene, Window, panel, readout, tips
from svmlib.maths.arrays import Array

# Both panels have one window, so that their heights can be compared.
LEFT, RIGHT, TOP = -4.0, 7.0, 12.0


def lagrangian(w: ArrayLike, alpha: ArrayLike, wall: float) -> Array:
    """Return L(w, α) = P(w) − α h(w). At α = 0 it is the objective P itself."""
    return np.square(w) / 2 - np.multiply(alpha, np.subtract(w, wall))


def bound(alpha: ArrayLike, wall: float) -> Array:
    """Return W(α), the least value of the Lagrangian. Its slope w − α vanishes at w = α."""
    return lagrangian(alpha, alpha, wall)


class Duality(Lab):
    """The Lagrangian at one α, beside the height of its lowest point at every α."""

    name = "duality"
    title = "A fine in place of a wall"
    caption = (
        "Left: the Lagrangian for α = 1 and the wall w ≥ 3. It passes through the optimum, so "
        "its lowest point cannot be higher than that. Right: the height W of that lowest point. "
        "As α grows it rises, touches P* = 4.5 at α = 3, and falls."
    )
    hint = "Slide the fine α, and follow the lowest point in both panels. Then move the wall."
    controls = (
        Slider("alpha", "fine α", 1.0, low=0, high=6, step=0.1),
        Slider("wall", "wall", 3.0, low=-3, high=4, step=0.5),
    )

    def show(self, state: State) -> tuple[State, Scene]:
        alpha, wall = float(state["controls"]["alpha"]), float(state["controls"]["wall"])
        w_star = max(wall, 0.0)  # The minimum is at the constraint, or at 0 if that is feasible.
        P_star, W = float(lagrangian(w_star, 0, wall)), float(bound(alpha, wall))
        # The window extends downwards as W falls.
        window = Window(LEFT, RIGHT, min(-4.0, 1.2 * W - 1), TOP)
        panels = [
            primal_panel(window, alpha, wall, w_star, P_star, W),
            dual_panel(window, alpha, wall, P_star, W),
        ]
        readouts = [
            readout("w", "Cheapest w", format_exact(alpha)),
            readout("room", "Its room h(w)", format_exact(alpha - wall)),
            readout("bound", "Bound W(α)", format_exact(W)),
            readout("optimum", "Optimum P*", format_exact(P_star)),
            readout("gap", "Gap P* − W(α)", format_exact(P_star - W)),
        ]
        return state, Scene(panels, readouts, alpha_message(alpha, wall))


def primal_panel(
    window: Window, alpha: float, wall: float, w_star: float, P_star: float, W: float
) -> Part:
    """Plot the objective, the constraint and the Lagrangian against w."""
    ws = np.linspace(LEFT, RIGHT, 111)
    marks = [
        *infeasible_region(window, wall, label="not feasible"),
        text((wall, TOP), "wall", "muted", offset=(18, -10)),
        curve(np.c_[ws, lagrangian(ws, 0, wall)], "muted", 1.2, label="bowl P(w)"),
        curve(np.c_[ws, lagrangian(ws, alpha, wall)], "accent", 2.8, label="Lagrangian"),
        *level_lines(P_star, W),
        points((w_star, P_star), "ink", "diamond", 8, fill=0, label="optimum"),
        points((alpha, W), "accent", radius=5, label="lowest point"),
    ]
    w = np.array([alpha, w_star])
    numbers = {"w": w, "P(w)": lagrangian(w, 0, wall), "L(w, α)": lagrangian(w, alpha, wall)}
    return panel(
        window,
        marks,
        ("w", "cost"),
        title="The Lagrangian L(w, α)",
        height=0.9,
        tips=tips([(alpha, W), (w_star, P_star)], numbers),
    )


def dual_panel(window: Window, alpha: float, wall: float, P_star: float, W: float) -> Part:
    """Plot W against α. The formula continues below α = 0, but there it is not a bound."""
    allowed, negative = np.linspace(0, RIGHT, 71), np.linspace(LEFT, 0, 41)
    marks = [
        *infeasible_region(window, 0),
        text((LEFT / 2, TOP), "α < 0", "muted", offset=(0, -10)),
        curve(np.c_[negative, bound(negative, wall)], "muted", 1.2),
        curve(np.c_[allowed, bound(allowed, wall)], "ink", 2),
        *level_lines(P_star, W),
        text((RIGHT, P_star), "P*", offset=(-12, 10)),
        segments((alpha, W), (alpha, P_star), "extra", 4, label="gap"),
        points((alpha, W), "accent", radius=5),
    ]
    return panel(
        window,
        marks,
        ("α", "cost"),
        title="Its least value W(α)",
        height=0.9,
        tips=tips((alpha, W), {"α": np.array([alpha]), "W(α)": np.array([W])}),
    )


def infeasible_region(window: Window, edge: float, label: str = "") -> list[Mark]:
    """Shade all that lies to the left of the edge."""
    left, low, high = window.left - 1, window.bottom - 1, window.top + 1
    corners = [(left, low), (edge, low), (edge, high), (left, high)]
    return [curve(corners, "faint", 1.5, fill=0.2, label=label)]


def level_lines(P_star: float, W: float) -> list[Mark]:
    """Draw the two horizontal lines that run through both panels."""
    return [
        curve([(LEFT, P_star), (RIGHT, P_star)], "ink", 1, dashed=True),
        curve([(LEFT, W), (RIGHT, W)], "accent", 1, dashed=True),
    ]


def format_exact(value: float) -> str:
    """Write a value in full: at the sliders' stops, three decimals are exact."""
    return f"{round(value, 3):zg}".replace("-", "−")


def alpha_message(alpha: float, wall: float) -> str:
    """Say how this α compares with the optimal one, which is α* = max(wall, 0)."""
    if alpha < wall:
        return "The fine is too light: it is cheapest to break the constraint and pay."
    if alpha > max(wall, 0):
        return "The fine is too heavy: it pays to stand clear of the optimum and collect a reward."
    if wall > 0:
        return f"The bound touches the optimum. The wall is active, and α* = {format_exact(alpha)}."
    if wall < 0:
        return "The bound touches the optimum. The wall is inactive, and α* = 0."
    return "The bound touches the optimum. The wall touches the ball but does not push: α* = 0."
