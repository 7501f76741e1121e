"""The geometry of blocks on a table, seen from the side, with y up.

A `side` is 1 for the right and -1 for the left. A block's front is toward the side that it is
moved to, and its rear is the face that is pushed.
"""

from collections.abc import Iterable
from itertools import pairwise
from math import atan2, pi

from ..planar.shapes import Pose, Rect
from .slider import Vector

TOUCH = 0.001  # Metres. Contacts this much wider than the tightest also bear weight.
LOOSE = 0.01  # Metres. A wider gap is no contact at all.
PRY = 0.55  # Radians. At a greater tilt a fingertip loses its hold.
OFF_BALANCE = 0.12  # Radians from its balance, at which a block surely falls one way.


def upright(rect: Rect) -> Rect:
    """The same rectangle, described so that it is turned by at most an eighth of a turn."""
    quarters = round(rect.theta / (pi / 2))
    sizes = (rect.half_width, rect.half_height)[:: -1 if quarters % 2 else 1]
    return Rect(rect.x, rect.y, rect.theta - quarters * pi / 2, *sizes)


def halves(rect: Rect) -> tuple[float, float]:
    """Half the width and half the height of a block, as it stands."""
    block = upright(rect)
    return block.half_width, block.half_height


def edge(rect: Rect, side: int) -> float:
    """The farthest that a block reaches toward a side, along x."""
    return rect.bounds()[1 + side]


def width(rect: Rect) -> float:
    """The length of table that a block takes up."""
    return edge(rect, 1) - edge(rect, -1)


def rear_at(rect: Rect, side: int, y: float) -> float:
    """Where the rear of a block is at a height between its bottom and its top, along x."""
    corners = rect.corners()
    crossings = (
        ax + (bx - ax) * (y - ay) / (by - ay)
        for (ax, ay), (bx, by) in pairwise([*corners, corners[0]])
        if min(ay, by) <= y < max(ay, by)
    )
    return min(crossings, key=lambda x: side * x, default=edge(rect, -side))


def clearance(rect: Rect, point: Vector) -> float:
    """How far a point is from a rectangle; negative inside it."""
    x, y = rect.pose.inverse().point(*point)
    return rect.distance(*point) or max(abs(x) - rect.half_width, abs(y) - rect.half_height)


def pivot(block: Rect, side: int, others: Iterable[Rect], floor: float) -> tuple[Vector, float]:
    """The point that a block would roll about, toward a side, and its tightest `clearance`.

    That is the foremost of its contacts, on a way that leads along the floor and over the others.
    Once the block is off the floor, only its tightest contact bears weight.
    """
    corners = block.corners()
    contacts = [(y - floor, (x, y)) for x, y in corners]
    for other in others:
        if block.overlaps(other, LOOSE):
            contacts += [(clearance(other, corner), corner) for corner in corners]
            contacts += [(clearance(block, corner), corner) for corner in other.corners()]
    tightest = min(contacts)[0]
    aloft = block.bounds()[1] > floor + LOOSE
    widest = tightest if aloft else max(tightest, 0.0) + TOUCH
    bearing = (point for gap, point in contacts if gap <= widest)
    return max(bearing, key=lambda point: side * point[0] + point[1]), tightest


def rolled(about: Vector, side: int, angle: float) -> Pose:
    """The motion of rolling by `angle` radians toward a side."""
    x, y = about
    return Pose(x, y, -side * angle).compose(Pose(-x, -y, 0.0))


def balance(width: float, height: float) -> float:
    """The radians of tilt at which a block balances on its edge."""
    return atan2(width, height)


def pry_tilt(width: float, height: float) -> float:
    """The radians by which to tip a block that is to fall back."""
    return min(balance(width, height) - OFF_BALANCE, PRY)
