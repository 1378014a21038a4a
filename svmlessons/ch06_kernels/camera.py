"""Three dimensions seen on a flat panel. A place (u₁, u₂, u₃) has u₂ as its height."""

import math
from typing import NamedTuple

import numpy as np

from svmlib.maths.arrays import Array


class Camera(NamedTuple):
    """A view from far away, so that parallel lines stay parallel. Its angles are in degrees."""

    turn: float  # round the upright axis
    tilt: float  # from 0, level with the floor, to 90, straight above it

    @property
    def frame(self) -> Array:
        """Three unit vectors, as rows: rightwards, upwards, and towards the viewer."""
        angles = np.radians(self)
        (cos_turn, cos_tilt), (sin_turn, sin_tilt) = np.cos(angles), np.sin(angles)
        right, near = np.array([[cos_turn, 0, sin_turn], [sin_turn, 0, -cos_turn]])
        up = np.array([0, 1, 0])
        return np.array([right, cos_tilt * up - sin_tilt * near, sin_tilt * up + cos_tilt * near])

    def angle_to(self, w: Array) -> float:
        """Return the angle from the line of sight to a plane with normal w: 0 if it is edge-on."""
        right, up, towards = self.frame @ w
        return math.degrees(math.atan2(abs(towards), math.hypot(right, up)))

    def edge_on(self, w: Array) -> "Camera":
        """Return a view along a plane with normal w. It keeps its tilt if turning is enough."""
        # The line of sight is normal to w when level · sin(turn − heading) = −w₂ tan(tilt).
        level, heading = math.hypot(w[0], w[2]), math.atan2(w[2], w[0])
        rise = -w[1] * math.tan(math.radians(self.tilt))
        tilt, swing = (self.tilt, math.asin(rise / level)) if abs(rise) < level else (0.0, 0.0)
        turns = np.degrees([heading + swing, heading + math.pi - swing]).tolist()
        return Camera(min(turns, key=lambda turn: abs(math.remainder(turn - self.turn, 360))), tilt)


def pieces(path: Array) -> Array:
    """Break a path into straight pieces, shape (k, 2, 3), so that each can have its own depth."""
    return np.stack([path[:-1], path[1:]], axis=1)


def cut(surface: Array, f: Array) -> Array:
    """Return the pieces of the curve f = 0 on a grid of places, shape (rows, columns, 3)."""
    nodes = np.dstack([surface, f])
    a, b, c, d = nodes[:-1, :-1], nodes[:-1, 1:], nodes[1:, 1:], nodes[1:, :-1]
    # Halve each cell. In a triangle, f changes sign along two edges or along none.
    starts = np.stack([a, b, c, a, c, d], axis=2)
    ends = np.stack([b, c, a, c, d, a], axis=2)
    crossed = (starts[..., 3] > 0) != (ends[..., 3] > 0)
    starts, ends = starts[crossed], ends[crossed]
    share = starts[:, 3:] / (starts[:, 3:] - ends[:, 3:])
    return (starts + share * (ends - starts))[:, :3].reshape(-1, 2, 3)


def pane(w: Array, b: float, places: Array) -> Array:
    """Return the corners of a rectangle in the plane w·u + b = 0, with room round the places."""
    across = np.cross(w, [1, 0, 0])  # w must not lie along the first axis
    sides = np.array([across, np.cross(w, across)])
    sides /= np.linalg.norm(sides, axis=1, keepdims=True)
    shadows = places.reshape(-1, 3) @ sides.T
    (left, bottom), (right, top) = shadows.min(axis=0) - 0.3, shadows.max(axis=0) + 0.3
    corners = np.array([[left, bottom], [right, bottom], [right, top], [left, top]])
    return corners @ sides - b * w / (w @ w)
