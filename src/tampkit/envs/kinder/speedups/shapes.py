"""Cheaper 2D shapes and poses.

Matrix products and trigonometry stay with NumPy, on operands of the same shape and layout, since
its kernels round differently from Python's arithmetic. Single precision, which arises only from a
state set by the user, takes the stock path.
"""

from functools import cache
from typing import Any

import numpy as np

from tampkit.envs.kinder.speedups.patching import assign, remember, replace, without_drawing

with without_drawing():
    from kinder.envs.kinematic2d.structs import SE2Pose
    from prpl_utils.utils import wrap_angle
    from tomsgeoms2d.structs import Rectangle

_stock_from_center = Rectangle.from_center
_stock_vertices = Rectangle.vertices.func
_stock_center = Rectangle.center.func
_stock_wrap_angle = wrap_angle


def _doubles(*values: Any) -> bool:
    return {float, np.float64}.issuperset(map(type, values))


def _wrap_angle(angle: Any) -> Any:
    """In double precision `arctan2` is within [-pi, pi] already, so the clip does nothing."""
    if not isinstance(angle, float):
        return _stock_wrap_angle(angle)
    return np.arctan2(np.sin(angle), np.cos(angle))


def rotation(theta: Any) -> Any:
    """The same (2, 2) matrix, from one sine and one cosine."""
    cos, sin = np.cos(theta), np.sin(theta)
    return np.array((cos, -sin, sin, cos)).reshape(2, 2)


def _turn(left: float, bottom: float, right: float, top: float, matrix: Any) -> Any:
    """An upright box's corners, clockwise from the bottom left, turned about the origin."""
    corners = np.array((left, bottom, left, top, right, top, right, bottom)).reshape(4, 2)
    return (corners @ matrix.T).tolist()


def _vertices(rect: Any) -> Any:
    """Scaling the unit square is exact, so only the rotation needs a matrix product."""
    if not _doubles(rect.x, rect.y, rect.width, rect.height, rect.theta):
        return _stock_vertices(rect)
    x, y = float(rect.x), float(rect.y)
    corners = _turn(0.0, 0.0, rect.width, rect.height, rect.rotation_matrix)
    return [(x + dx, y + dy) for dx, dy in corners]


def _center(rect: Any) -> Any:
    """NumPy sums four rows from first to last, as here."""
    (ax, ay), (bx, by), (cx, cy), (dx, dy) = rect.vertices
    if not isinstance(ax, float):
        return _stock_center(rect)
    return (ax + bx + cx + dx) / 4, (ay + by + cy + dy) / 4


def _from_center(
    center_x: Any, center_y: Any, width: Any, height: Any, rotation_about_center: Any
) -> Any:
    """The same arithmetic, less three assertions that check it and the shapes built for them."""
    if not _doubles(center_x, center_y, width, height, rotation_about_center):
        return _stock_from_center(center_x, center_y, width, height, rotation_about_center)
    x, y = float(center_x), float(center_y)
    left, bottom = x - width / 2, y - height / 2
    matrix = rotation(rotation_about_center)
    first, _, _, last = _turn(left - x, bottom - y, left + width - x, bottom + height - y, matrix)
    x0, y0 = first[0] + x, first[1] + y
    return Rectangle(x0, y0, width, height, np.arctan2(last[1] + y - y0, last[0] + x - x0))


@cache
def install() -> None:
    """Patch `tomsgeoms2d` and KinDER's poses."""
    replace(wrap_angle, _wrap_angle)
    assign(Rectangle, from_center=staticmethod(_from_center))
    remember(Rectangle, "vertices", _vertices)
    remember(Rectangle, "center", _center)
    for owner in (Rectangle, SE2Pose):
        remember(owner, "rotation_matrix", lambda shape: rotation(shape.theta))
    remember(SE2Pose, "inverse", SE2Pose.inverse.func)
