"""Poses and rectangles in the plane. Lengths are in metres; angles in radians, anticlockwise.

Plain floats are used throughout: on a handful of numbers they are many times faster than NumPy.
"""

from math import cos, hypot, sin
from typing import NamedTuple

from ..joints import wrap


class Pose(NamedTuple):
    """A frame in the plane."""

    x: float
    y: float
    theta: float

    def point(self, x: float, y: float) -> tuple[float, float]:
        """A point of this frame, in the outer frame."""
        c, s = cos(self.theta), sin(self.theta)
        return self.x + c * x - s * y, self.y + s * x + c * y

    def compose(self, inner: "Pose") -> "Pose":
        """A pose given in this frame, in the outer frame."""
        return Pose(*self.point(inner.x, inner.y), wrap(self.theta + inner.theta))

    def inverse(self) -> "Pose":
        """The outer frame, seen from this one."""
        c, s = cos(self.theta), sin(self.theta)
        return Pose(-c * self.x - s * self.y, s * self.x - c * self.y, -self.theta)


class Rect:
    """A rectangle by its centre, with `half_width` along its own x axis. Never changed in place."""

    __slots__ = ("cos", "half_height", "half_width", "radius", "sin", "theta", "x", "y")

    def __init__(
        self, x: float, y: float, theta: float, half_width: float, half_height: float
    ) -> None:
        self.x, self.y, self.theta = x, y, theta
        self.half_width, self.half_height = half_width, half_height
        self.cos, self.sin = cos(theta), sin(theta)
        self.radius = hypot(half_width, half_height)

    def __repr__(self) -> str:
        return f"Rect{(*self.pose, self.half_width, self.half_height)}"

    @classmethod
    def from_corner(cls, x: float, y: float, theta: float, width: float, height: float) -> "Rect":
        """The rectangle that reaches along both axes of the frame (x, y, theta), as KinDER's do."""
        centre = Pose(x, y, theta).point(width / 2, height / 2)
        return cls(*centre, theta, width / 2, height / 2)

    @property
    def pose(self) -> Pose:
        """The frame at the centre."""
        return Pose(self.x, self.y, self.theta)

    def at(self, pose: Pose) -> "Rect":
        """The same shape, centred on `pose`."""
        return Rect(*pose, self.half_width, self.half_height)

    def placed(self, frame: Pose) -> "Rect":
        """This rectangle, given in `frame`, in the outer frame."""
        return self.at(frame.compose(self.pose))

    def grown(self, margin: float) -> "Rect":
        """The rectangle with every side moved out by `margin`."""
        return Rect(*self.pose, self.half_width + margin, self.half_height + margin)

    def corners(self) -> list[tuple[float, float]]:
        """The four corners, anticlockwise."""
        pose, w, h = self.pose, self.half_width, self.half_height
        return [pose.point(-w, -h), pose.point(w, -h), pose.point(w, h), pose.point(-w, h)]

    def bounds(self) -> tuple[float, float, float, float]:
        """The axis-aligned box around it: (left, bottom, right, top)."""
        c, s = abs(self.cos), abs(self.sin)
        dx = c * self.half_width + s * self.half_height
        dy = s * self.half_width + c * self.half_height
        return self.x - dx, self.y - dy, self.x + dx, self.y + dy

    def distance(self, x: float, y: float) -> float:
        """How far a point is from the rectangle; zero inside it."""
        dx, dy = x - self.x, y - self.y
        along = abs(self.cos * dx + self.sin * dy) - self.half_width
        across = abs(self.cos * dy - self.sin * dx) - self.half_height
        return hypot(along if along > 0 else 0.0, across if across > 0 else 0.0)

    def contains(self, other: "Rect") -> bool:
        """Whether all of `other` is inside."""
        return all(self.distance(x, y) == 0 for x, y in other.corners())

    def overlaps(self, other: "Rect", margin: float = 0.0) -> bool:
        """Whether no side of either rectangle keeps the two more than `margin` apart."""
        dx, dy = other.x - self.x, other.y - self.y
        c = abs(self.cos * other.cos + self.sin * other.sin)
        s = abs(self.cos * other.sin - self.sin * other.cos)
        w, h, ow, oh = self.half_width, self.half_height, other.half_width, other.half_height
        return (
            abs(dx * self.cos + dy * self.sin) <= w + c * ow + s * oh + margin
            and abs(dy * self.cos - dx * self.sin) <= h + s * ow + c * oh + margin
            and abs(dx * other.cos + dy * other.sin) <= ow + c * w + s * h + margin
            and abs(dy * other.cos - dx * other.sin) <= oh + s * w + c * h + margin
        )
