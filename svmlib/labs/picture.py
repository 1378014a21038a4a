"""The marks and read-outs with which labs and figures show a classifier."""

from collections.abc import Callable, Sequence

import numpy as np
from numpy.typing import ArrayLike

from ..maths.arrays import Array, as_labels, as_points, as_signs
from ..maths.certificate import Certificate
from ..maths.kernels import Gaussian, Linear
from ..maths.margins import point_kinds, slacks
from ..maths.model import Model
from .grid import sample_grid, scores_on_grid
from .marks import Mark, field, points, segments
from .scene import Part, Scene, Window, panel, readout, tips, window_around

AXES = ("x₁", "x₂")
SIGNS = ("−1", "+1")
# The shapes differ too, for readers who cannot tell the colours apart.
CLASS_STYLES = ((-1, "negative", "circle"), (1, "positive", "square"))


def class_names(classes: Array) -> list[str]:
    """Name the two classes for a legend."""
    labels = SIGNS if classes.tolist() == [-1, 1] else classes.tolist()
    return (
        [f"class {label}" for label in labels]
        if classes.dtype.kind in "iuf"
        else [*map(str, labels)]
    )


def marker_radius(n: int) -> float:
    """Return the radius of the markers, which is smaller when there are many."""
    return 5.0 if n <= 60 else 3.5


def class_marks(
    X: Array,
    y: Array,
    names: Sequence[str] | None,
    radius: ArrayLike = 5.0,
    fill: float = 1.0,
) -> list[Mark]:
    """Draw each class in its own colour and shape. Without names, they are not in the legend."""
    radii = np.full(len(y), radius)
    return [
        points(X[y == sign], colour, shape, radii[y == sign], fill, label)
        for (sign, colour, shape), label in zip(CLASS_STYLES, names or ("", ""), strict=True)
    ]


def kind_marks(model: Model, names: Sequence[str], radius: ArrayLike | None = None) -> list[Mark]:
    """Draw the training points: pale if α = 0, solid if α > 0, and with a ring if α is free."""
    X, y, kinds = model.X, model.y, point_kinds(model.alpha, model.C)
    radii = np.full(len(y), marker_radius(len(y)) if radius is None else radius)
    zero, free, soft = kinds == "zero", kinds == "free", np.isfinite(model.C)
    ring = "0 < α < C" if soft else "α > 0"
    # Many strong rings would hide the boundary.
    ring_colour, gap = ("ink", 3) if free.sum() <= 50 else ("faint", 1.2)
    return [
        *class_marks(X[zero], y[zero], None, radii[zero], fill=0.15),
        *class_marks(X[~zero], y[~zero], names, radii[~zero]),
        # A mark with no points appears only in the legend.
        points([], "muted", fill=0.15, label="pale: α = 0"),
        points(
            X[free], ring_colour, radius=radii[free] * 1.25 + gap, fill=0, label=f"ringed: {ring}"
        ),
        *([points([], "muted", label="solid, no ring: α = C")] if soft else []),
    ]


def slack_marks(model: Model) -> list[Mark]:
    """For a linear model, join each point with slack to its own margin line, ξ/‖w‖ away."""
    if not (isinstance(model.kernel, Linear) and np.isfinite(model.C) and model.w_norm > 1e-9):
        return []
    xi = slacks(model.y, model.decision(model.X))
    ends = model.X + (xi * model.y)[:, None] * model.w / model.w_norm**2
    short = xi > 1e-6
    return [segments(model.X[short], ends[short], "accent", label="slack, of length ξ/‖w‖")]


def model_marks(model: Model, window: Window, names: Sequence[str]) -> list[Mark]:
    """Draw the shaded scores, the boundary and margin lines, the slacks, and the points."""
    return [field(scores_on_grid(model, window)), *slack_marks(model), *kind_marks(model, names)]


def gap_readout(certificate: Certificate) -> Part:
    gap = f"{abs(certificate.gap):.0e}".replace("0e+00", "0")
    return readout("gap", "Duality gap", gap if certificate.convex else "none")


def model_readouts(model: Model, f: Array) -> list[Part]:
    """Return the read-outs that summarise a fit whose scores on its training points are f."""
    n, convex = len(f), model.certificate.convex
    where = "" if isinstance(model.kernel, Linear) else " in feature space"
    readouts = [
        readout("width", f"Margin width{where}", model.margin_width if convex else "none"),
        readout("support", f"Support vectors, of {n}", len(model.support)),
        readout("errors", "Training errors", int(((f > 0) != (model.y > 0)).sum())),
        readout("slack", "Total slack Σξ", round(float(slacks(model.y, f).sum()), 6)),
        gap_readout(model.certificate),
    ]
    return [r for r in readouts if r["name"] != "slack" or np.isfinite(model.C)]


def model_tips(model: Model, f: Array) -> Part:
    """Return each training point's α, ξ and score, to show under the pointer."""
    return tips(model.X, {"α": model.alpha, "ξ": slacks(model.y, f).round(6), "f(x)": f})


def fit_notice(model: Model, f: Array, window: Window) -> str:
    """Explain anything that a reader might mistake for an error in the picture, or return ""."""
    if isinstance(model.kernel, Gaussian) and model.kernel.sigma < window.span / 200:
        return "σ is tiny beside these features, so f is too spiky to draw. Scale them."
    if not model.certificate.convex:
        return (
            "This is not a valid kernel, so there is no feature space and no proof of an optimum."
        )
    if not model.certificate.optimal:
        return "This fit stopped short of the optimum. Scale the features, or lower C."
    if (np.abs(f) < 1 - 1e-6).all():
        return (
            "Every point is inside the margin: |f| < 1 at all of them, so the margin lines lie "
            "beyond the data, if they exist at all. The shading still shows f."
        )
    if np.ptp(f) < 1e-6:
        return "The best fit has w = 0: f is the same everywhere, so there is no boundary."
    return ""


def window_for(X: Array, window: Sequence[float] | None) -> Window:
    """Return the given window, or one around the points."""
    if X.shape[1] != 2:
        raise ValueError(f"A picture needs two features, but these points have {X.shape[1]}.")
    return window_around(X) if window is None else Window(*window)


def labelled_marks(
    X: Array, y: ArrayLike, names: Sequence[str] | None = None, fill: float = 1.0
) -> list[Mark]:
    """Draw points that have any two labels, or only one of the labels −1 and +1."""
    labels = as_labels(y, len(X))
    classes, signs = (np.array([-1, 1]), labels) if set(labels) <= {-1, 1} else as_signs(labels)
    return class_marks(X, signs, names or class_names(classes), marker_radius(len(X)), fill)


def model_scene(model: Model, window: Sequence[float] | None) -> Scene:
    """Return a scene that shows a model as the labs do."""
    limits, f = window_for(model.X, window), model.decision(model.X)
    marks = model_marks(model, limits, class_names(model.classes))
    return Scene([panel(limits, marks, AXES, tips=model_tips(model, f))])


def points_scene(
    X: ArrayLike,
    y: ArrayLike | None,
    f: Callable[[Array], Array] | None,
    window: Sequence[float] | None,
) -> Scene:
    """Return a scene of labelled points, over the scores that any function gives."""
    if y is None:
        raise ValueError("A scene needs a model, or points X with their labels y.")
    X = as_points(X)
    limits = window_for(X, window)
    marks = [*([field(sample_grid(f, limits))] if f else []), *labelled_marks(X, y)]
    return Scene([panel(limits, marks, AXES)])
