"""Project three dimensions onto a panel. The height of a point (u₁, u₂, u₃) is u₂."""

import math
from typing import NamedTuple

import numpy as np

from svmlib.maths.arrays import Array


class Camera(NamedTuple):
    """An orthographic view, in which parallel lines stay parallel. Its angles are in degrees."""

    turn: float  # about the vertical axis
    tilt: float  # from 0, a horizontal view, to 90, a view from straight above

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


def path_segments(path: Array) -> Array:
    """Break a path into segments, shape (k, 2, 3), so that each can have its own depth."""
    return np.stack([path[:-1], path[1:]], axis=1)


def zero_contour(surface: Array, f: Array) -> Array:
    """Return the segments of the curve f = 0 on a grid of points, shape (rows, columns, 3)."""
    nodes = np.dstack([surface, f])
    a, b, c, d = nodes[:-1, :-1], nodes[:-1, 1:], nodes[1:, 1:], nodes[1:, :-1]
    # Split each cell into two triangles. In a triangle, f changes sign along two edges or none.
    starts = np.stack([a, b, c, a, c, d], axis=2)
    ends = np.stack([b, c, a, c, d, a], axis=2)
    crossed = (starts[..., 3] > 0) != (ends[..., 3] > 0)
    starts, ends = starts[crossed], ends[crossed]
    share = starts[:, 3:] / (starts[:, 3:] - ends[:, 3:])
    return (starts + share * (ends - starts))[:, :3].reshape(-1, 2, 3)


def plane_patch(w: Array, b: float, places: Array) -> Array:
    """Return the corners of a rectangle in the plane w·u + b = 0 that surrounds these places."""
    across = np.cross(w, [1, 0, 0])  # This needs a w that is not along the first axis.
    sides = np.array([across, np.cross(w, across)])
    sides /= np.linalg.norm(sides, axis=1, keepdims=True)
    projected = places.reshape(-1, 3) @ sides.T
    (left, bottom), (right, top) = projected.min(axis=0) - 0.3, projected.max(axis=0) + 0.3
    corners = np.array([[left, bottom], [right, bottom], [right, top], [left, top]])
    return corners @ sides - b * w / (w @ w)
