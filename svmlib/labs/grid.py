"""Compute a model's scores for a picture, quickly enough to follow a slider.

Evaluating the model at every node costs (nodes × support vectors) kernel values, which is far
more than the fit itself. The usual kernels have structure that gives the same numbers for less.
"""

from collections.abc import Callable
from functools import lru_cache

import numpy as np
from numpy.polynomial.chebyshev import chebpts1, chebvander

from ..maths.arrays import Array
from ..maths.kernels import Gaussian, Linear, Polynomial
from ..maths.model import Fit
from .scene import Window


@lru_cache(maxsize=1)
def training_scores(model: Fit) -> Array:
    """Return f at the model's own points. One frame uses the result twice, so do not change it."""
    return model.decision(model.X)


def sample(f: Callable[[Array], Array], xs: Array, ys: Array) -> Array:
    """Return f at each node, shape (len(ys), len(xs))."""
    nodes = np.column_stack([np.tile(xs, len(ys)), np.repeat(ys, len(xs))])
    return np.reshape(f(nodes), (len(ys), len(xs)))


def grid_lines(window: Window, t: Array) -> tuple[Array, Array]:
    """Stretch positions t in [−1, 1] across each axis of the window."""
    return np.interp(t, (-1, 1), window[:2]), np.interp(t, (-1, 1), window[2:])


def sample_grid(f: Callable[[Array], Array], window: Window, size: int = 120) -> Array:
    """Return any function f on an even grid over the window, bottom row first."""
    return sample(f, *grid_lines(window, np.linspace(-1, 1, size)))


def scores_on_grid(model: Fit, window: Window) -> Array:
    """Return f on an even grid over the window, bottom row first."""
    kernel = model.kernel
    if isinstance(kernel, Gaussian):
        # exp(−(u² + v²)) = exp(−u²) exp(−v²), so rows and columns can be computed separately.
        # A narrow kernel needs a finer grid.
        size = int(np.clip(2.5 * window.span / kernel.sigma, 80, 220))
        xs, ys = grid_lines(window, np.linspace(-1, 1, size))
        Z, beta = model.X[model.support], model.beta[model.support]
        across, up = kernel(xs[:, None], Z[:, :1]), kernel(ys[:, None], Z[:, 1:])
        return (up * beta) @ across.T + model.b
    if isinstance(kernel, Linear | Polynomial):
        # f is a polynomial of degree d along each axis, so (d + 1)² values determine it.
        d = int(kernel.degree) if isinstance(kernel, Polynomial) else 1
        nodes = chebpts1(d + 1)  # Chebyshev nodes keep the interpolation well conditioned.
        interpolation = chebvander(np.linspace(-1, 1, 120), d) @ np.linalg.inv(chebvander(nodes, d))
        return interpolation @ sample(model.decision, *grid_lines(window, nodes)) @ interpolation.T
    return sample_grid(model.decision, window, 56)
