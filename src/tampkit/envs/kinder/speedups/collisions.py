"""A broad phase for 2D collisions, and bodies that are built once for each pose.

A pair of shapes is dismissed only when a gap far wider than rounding separates them. Every other
pair goes to KinDER's own test. The two can disagree only where that test is wrong: rounding can
make it see a crossing in distant, slanted edges that lie on one line to the last bit.
"""

import math
from collections.abc import Callable
from functools import cache
from typing import Any

from tampkit.envs.kinder.speedups.patching import remember, replace, without_drawing

with without_drawing():
    from kinder.envs import utils
    from kinder.envs.kinematic2d.structs import MultiBody2D
    from tomsgeoms2d.structs import Circle, Geom2D, Lobject, Rectangle
    from tomsgeoms2d.utils import geom2ds_intersect

GAP = 1e-5
"""Metres. Ten times the widest tolerance in the exact tests, that of a point on a segment."""
_MOST_BODIES = 512

Piece = tuple[float, float, float, float, float, float, float]
"""A box with a rim: centre x and y, cosine and sine, half width and height, rim radius."""

_stock_body = utils.object_to_multibody2d
_stock_robot_body = utils.crv_robot_to_multibody2d
_stock_has_collision = utils.state_2d_has_collision
_stock_intersect = geom2ds_intersect
_bodies: dict[tuple[str, bytes], tuple[Any, bool]] = {}


def _box(shape: Any, width: float, height: float) -> Piece:
    """The box from a shape's origin to the point (width, height) of its frame."""
    cos, sin = math.cos(shape.theta), math.sin(shape.theta)
    u, v = float(width) / 2, float(height) / 2
    x, y = float(shape.x) + cos * u - sin * v, float(shape.y) + sin * u + cos * v
    return x, y, cos, sin, abs(u), abs(v), 0.0


def _pieces(shape: Any) -> tuple[Piece, ...]:
    """Pieces that cover a shape. An unknown shape covers the plane."""
    if type(shape) is Rectangle:
        return (_box(shape, shape.width, shape.height),)
    if type(shape) is Circle:
        return ((float(shape.x), float(shape.y), 1.0, 0.0, 0.0, 0.0, abs(float(shape.radius))),)
    if type(shape) is Lobject:
        first, second = shape.lengths
        return _box(shape, -first, -shape.width), _box(shape, -shape.width, -second)
    return ((0.0, 0.0, 1.0, 0.0, 0.0, 0.0, math.inf),)


def _bounds(multibody: Any) -> tuple[float, float, float, float]:
    """Left, bottom, right and top of an upright box that clears every body by the gap."""
    xs: list[float] = []
    ys: list[float] = []
    for body in multibody.bodies:
        for x, y, cos, sin, u, v, rim in body.geom._pieces:
            dx = abs(cos) * u + abs(sin) * v + rim + GAP
            dy = abs(sin) * u + abs(cos) * v + rim + GAP
            xs += x - dx, x + dx
            ys += y - dy, y + dy
    return min(xs), min(ys), max(xs), max(ys)


def _clears(piece: Piece, other: Piece) -> bool:
    """Whether `piece` is clear of the box that bounds `other` in the frame of `piece`."""
    x, y, cos, sin, u, v, rim = piece
    x2, y2, cos2, sin2, u2, v2, rim2 = other
    dx, dy = x2 - x, y2 - y
    along, across = abs(cos * cos2 + sin * sin2), abs(cos * sin2 - sin * cos2)
    gap_u = abs(dx * cos + dy * sin) - u - along * u2 - across * v2
    gap_v = abs(dy * cos - dx * sin) - v - across * u2 - along * v2
    return math.hypot(max(gap_u, 0.0), max(gap_v, 0.0)) > rim + rim2 + GAP


def _intersect(first: Any, second: Any) -> bool:
    """Shapes whose covers are apart do not meet."""
    for a in first._pieces:
        for b in second._pieces:
            if not (_clears(a, b) or _clears(b, a)):
                return _stock_intersect(first, second)
    return False


def _built(obj: Any, state: Any, build: Callable[..., Any]) -> tuple[Any, bool]:
    """An object's body and whether it is static, both functions of its name and features."""
    key = (obj._str, state.data[obj].tobytes())
    found = _bodies.get(key)
    if found is None:
        if len(_bodies) >= _MOST_BODIES:
            _bodies.clear()
        static: dict[Any, Any] = {}
        found = _bodies[key] = build(obj, state, static), bool(static)
    return found


def _body(obj: Any, state: Any, static_object_cache: dict[Any, Any]) -> Any:
    """Bodies are frozen, so they can be shared. The caller's cache is used and filled as before."""
    body, static = _built(obj, state, _stock_body)
    return static_object_cache.setdefault(obj, body) if static else body


def _robot_body(obj: Any, state: Any) -> Any:
    """The vacuum robot, which a step asks for up to four times, shares that memory."""
    return _built(obj, state, lambda *_: _stock_robot_body(obj, state))[0]


def _has_collision(
    state: Any, group1: Any, group2: Any, static_object_cache: Any, ignore_z_orders: bool = False
) -> bool:
    """The answer is an "any" over pairs, and pairs whose bounds are apart add nothing to it.

    A body outside both groups is built only to fill the cache, so one that is in it is skipped.
    """
    needed = set(state.data).difference(static_object_cache).union(group1, group2)
    bounds = {obj._str: _body(obj, state, static_object_cache)._bounds for obj in needed}
    for first in group1:
        left, bottom, right, top = bounds[first._str]
        for second in group2:
            x0, y0, x1, y1 = bounds[second._str]
            if x0 > right or x1 < left or y0 > top or y1 < bottom or first is second:
                continue
            pair = object.__new__(type(state))
            pair.data = {first: state.data[first], second: state.data[second]}
            pair.type_features = state.type_features
            if _stock_has_collision(pair, [first], [second], static_object_cache, ignore_z_orders):
                return True
    return False


@cache
def install() -> None:
    """Patch the collision checks of both 2D families."""
    remember(Geom2D, "_pieces", _pieces)
    remember(MultiBody2D, "_bounds", _bounds)
    replace(_stock_intersect, _intersect)
    replace(_stock_body, _body)
    replace(_stock_robot_body, _robot_body)
    replace(_stock_has_collision, _has_collision)
