"""A flat body that is pushed by a disc and stops as soon as the push does.

Such a body moves along the force on it, and turns by the force's moment over the square of its
radius of gyration. So a steady push carries it along an arc, and the arc between two poses tells
the line of the force that it takes. Everything is in the frame of the centre of mass, in metres.
"""

from collections.abc import Sequence
from heapq import heappop, heappush
from math import cos, dist, hypot, inf, sin, tan
from typing import NamedTuple, TypeAlias

from ..planar.overhead import Box
from ..planar.shapes import Pose

Vector: TypeAlias = tuple[float, float]


class Twist(NamedTuple):
    """A motion at a steady rate in the moving frame: metres along its axes, and radians."""

    x: float
    y: float
    theta: float

    @classmethod
    def between(cls, start: Pose, end: Pose) -> "Twist":
        """The arc from one pose to another, turning the short way round."""
        x, y, theta = start.inverse().compose(end)
        half = theta / 2
        scale = half / tan(half) if half else 1.0
        return cls(scale * x + half * y, scale * y - half * x, theta)

    def pose(self, fraction: float) -> Pose:
        """Where a part of the motion leads, from where it starts."""
        half = fraction * self.theta / 2
        scale = fraction * (sin(half) / half if half else 1.0)
        c, s = scale * cos(half), scale * sin(half)
        return Pose(c * self.x - s * self.y, s * self.x + c * self.y, 2 * half)

    def at(self, x: float, y: float) -> Vector:
        """The motion of a point of the body."""
        return self.x - self.theta * y, self.y + self.theta * x


class Face(NamedTuple):
    """A stretch of the outline: its middle, its inward unit normal and half its length."""

    x: float
    y: float
    nx: float
    ny: float
    half: float

    def offset(self, x: float, y: float) -> Vector:
        """How far a point is along the face from its middle, and how far outside it."""
        dx, dy = x - self.x, y - self.y
        return dy * self.nx - dx * self.ny, -dx * self.nx - dy * self.ny

    def point(self, along: float, outside: float = 0.0) -> Vector:
        """The point with that `offset`."""
        return (
            self.x - along * self.ny - outside * self.nx,
            self.y + along * self.nx - outside * self.ny,
        )

    def contact(self, twist: Twist, gyration: float, friction: float) -> float | None:
        """Where along the face a push gives `twist`, if that is on it and would not slip.

        `gyration` is the square of the radius of gyration.
        """
        normal = twist.x * self.nx + twist.y * self.ny
        if abs(twist.y * self.nx - twist.x * self.ny) >= friction * normal:
            return None
        along = (self.x * twist.y - self.y * twist.x - gyration * twist.theta) / normal
        return along if abs(along) <= self.half else None


def centroid(boxes: Sequence[Box]) -> tuple[float, float, float]:
    """The centre of mass (x, y) of boxes of one density, and their squared radius of gyration."""
    area = x = y = inertia = 0.0
    for left, bottom, right, top in boxes:
        width, height = right - left, top - bottom
        part, middle = width * height, ((left + right) / 2, (bottom + top) / 2)
        area, x, y = area + part, x + part * middle[0], y + part * middle[1]
        inertia += part * ((width**2 + height**2) / 12 + hypot(*middle) ** 2)
    x, y = x / area, y / area
    return x, y, inertia / area - x**2 - y**2


def crosses(box: Box, start: Vector, end: Vector) -> bool:
    """Whether a segment passes through a box."""
    enter, leave = 0.0, 1.0
    for low, high, a, b in zip(box[:2], box[2:], start, end, strict=True):
        if max(a, b) <= low or min(a, b) >= high:
            return False
        if a != b:
            first, second = sorted(((low - a) / (b - a), (high - a) / (b - a)))
            enter, leave = max(enter, first), min(leave, second)
    return enter < leave


def way_round(
    boxes: Sequence[Box], corners: Sequence[Vector], start: Vector, end: Vector
) -> tuple[float, list[Vector]]:
    """The shortest way through `corners` that crosses no box: its length, and the stops after
    `start`. The length is infinite if there is none."""
    queue: list[tuple[float, float, list[Vector]]] = [(0.0, 0.0, [start])]
    unvisited = [*corners, end]
    while queue:
        _, length, path = heappop(queue)
        here = path[-1]
        if len(path) > 1:
            if here not in unvisited or any(crosses(box, path[-2], here) for box in boxes):
                continue
            if here == end:
                return length, path[1:]
            unvisited.remove(here)
        for there in unvisited:
            total = length + dist(here, there)
            heappush(queue, (total + dist(there, end), total, [*path, there]))
    return inf, []
