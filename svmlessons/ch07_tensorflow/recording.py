"""Validate a run of gradient descent, and subsample it until it fits in a lab's state."""

import math
from dataclasses import asdict, replace
from typing import Any

import numpy as np

from svmlib.labs.grid import sample_grid, scores_on_grid
from svmlib.labs.marks import pack, unpack
from svmlib.labs.picture import AXES, class_names
from svmlib.labs.scene import Window, window_around
from svmlib.maths.arrays import Array
from svmlib.maths.certificate import Certificate
from svmlib.maths.kernels import Gaussian, Linear, Polynomial
from svmlib.maths.margins import slacks
from svmlib.maths.model import Model

Run = dict[str, Any]

KERNELS = {"Linear": Linear, "Polynomial": Polynomial, "Gaussian": Gaussian}
MAX_LOSSES = 500  # The loss is kept for at most this many steps of a run.
# The frames, which are the steps whose (w, b) is kept, hold at most this many numbers.
MAX_FRAME_NUMBERS = 4100
DIVERGED = 1e12  # A run has diverged once a coefficient is larger than this.


def record(path: Any, exact: Model, axes: Any = AXES) -> Run:
    """Record a path: (w, b) after each step, or (β, b) if SMO's model `exact` has a kernel."""
    check_model(exact, axes)
    rows = as_rows(path, exact)
    finite = (np.abs(rows) < DIVERGED).all(axis=1)  # NaN fails this test too.
    last = len(rows) if finite.all() else int(np.argmin(finite))
    if last == 0:
        raise ValueError("it diverged at its very first step. Lower the learning rate.")
    steps = subsample(range(1, last + 1), MAX_LOSSES)
    frames = subsample(steps, max(2, MAX_FRAME_NUMBERS // rows.shape[1]))
    lam = 1 / (2 * exact.C * len(exact.y))
    return {
        "steps": [steps.start, steps.stop, steps.step],
        "losses": pack(losses(rows[np.array(steps) - 1], exact, lam)),
        "frames": [frames.start, frames.stop, frames.step],
        "rows": pack(rows[np.array(frames) - 1]),
        "diverged": last < len(rows),
        "least": 2 * lam * exact.certificate.primal,
    }


def subsample(steps: range, most: int) -> range:
    """Keep at most `most` of the steps, evenly spaced and ending with the last."""
    return steps[:: -math.ceil(len(steps) / most)][::-1]


def losses(rows: Array, exact: Model, lam: float) -> Array:
    """Return J, the mean hinge loss plus λ‖w‖², for each row (w, b) or (β, b)."""
    v, b = rows[:, :-1], rows[:, -1:]
    if isinstance(exact.kernel, Linear):
        g, w_squared = v @ exact.X.T, (v**2).sum(axis=1)
    else:
        g = v @ exact.kernel(exact.X, exact.X)
        w_squared = (v * g).sum(axis=1)
    return slacks(np.broadcast_to(exact.y, g.shape), g + b).mean(axis=1) + lam * w_squared


def check_model(exact: Model, axes: Any) -> None:
    """Refuse a model that the lab cannot draw, or cannot use as the optimum."""
    if exact.X.shape[1] != 2 or np.shape(axes) != (2,):
        raise ValueError("a lab draws two features, so X needs two columns, and axes two names.")
    if type(exact.kernel) not in KERNELS.values():
        raise ValueError(f"the kernel must be one of {', '.join(KERNELS)}.")
    if exact.C == math.inf:
        raise ValueError("a hard margin has no loss J to descend. Train with C = 1/(2λn).")
    if not exact.certificate.optimal:
        raise ValueError("its model stopped short of the optimum, so it cannot judge a run.")


def as_rows(path: Any, exact: Model) -> Array:
    """Return the path as a table with one row for each step, and b in the last column."""
    name, size = ("w", 2) if isinstance(exact.kernel, Linear) else ("β", len(exact.y))
    try:
        rows = np.array([np.append(v, b) for v, b in path], dtype=float)
        if rows.shape[1:] == (size + 1,):
            return rows
    except (TypeError, ValueError):
        pass
    raise ValueError(f"its path must list one or more pairs ({name}, b), {name} of length {size}.")


def pack_model(exact: Model, axes: Any = AXES) -> dict[str, Any]:
    """Return SMO's model as JSON, with what it takes to draw its points."""
    kernel: Any = exact.kernel
    return {
        "table": pack(np.column_stack([exact.X, exact.y, exact.alpha])),
        "numbers": {"C": float(exact.C), "b": float(exact.b), "w_norm": float(exact.w_norm)},
        "w": exact.w.tolist() if isinstance(kernel, Linear) else None,
        "kernel": [type(kernel).__name__, {k: float(v) for k, v in asdict(kernel).items()}],
        "certificate": asdict(exact.certificate),
        "names": class_names(exact.classes),
        "axes": [str(name) for name in axes],
        "window": list(window_around(exact.X)),
    }


def unpack_model(packed: dict[str, Any]) -> Model:
    """Undo `pack_model`, to the few digits that a picture needs."""
    table, (kernel, settings) = unpack(packed["table"]).reshape(-1, 4), packed["kernel"]
    X, y, alpha = table[:, :2], table[:, 2], table[:, 3]
    return Model(
        X=X,
        y=y,
        linear_w=packed["w"] and np.array(packed["w"]),
        classes=np.array([-1, 1]),
        kernel=KERNELS[kernel](**settings),
        alpha=alpha,
        certificate=Certificate(**packed["certificate"]),
        **packed["numbers"],
    )


def scores_at(run: Run, step: int, exact: Model, window: Window) -> tuple[Array, Array, Array]:
    """Return a frame's scores at the training points and on a grid, and SMO's on a grid."""
    frames = range(*run["frames"])
    row = unpack(run["rows"]).reshape(len(frames), -1)[frames.index(step)]
    v, b = row[:-1], row[-1]
    if isinstance(exact.kernel, Linear):
        grid = sample_grid(lambda X: X @ v + b, window, 64)
        # The four corners determine a linear f.
        return exact.X @ v + b, grid, sample_grid(exact.decision, window, 2)
    # With α = βy, SMO's model computes this frame's scores.
    present = replace(exact, alpha=v * exact.y, b=b)
    return present.decision(exact.X), scores_on_grid(present, window), scores_on_grid(exact, window)
