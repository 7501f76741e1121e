"""The shape of a thing: an upright box or cylinder, fitted to the part of it that was seen."""

from __future__ import annotations

import math
from dataclasses import dataclass, replace

import numpy as np
from scipy.spatial import ConvexHull

from tampkit.robots.protocol import Array

_ROUND_UP_TO = 0.4
"""Wider things are furniture, and are boxed."""
_ON_CIRCLE = 0.003
_LEAST_ARC = math.radians(130)


def turn(yaw: float) -> Array:
    """The rotation about the vertical, (3, 3)."""
    cos, sin = math.cos(yaw), math.sin(yaw)
    return np.array([[cos, -sin, 0.0], [sin, cos, 0.0], [0.0, 0.0, 1.0]])


def transform(pose: Array, points: Array) -> Array:
    """`points`, (..., 3), carried by the rigid motion `pose`, (4, 4)."""
    return points @ pose[:3, :3].T + pose[:3, 3]


def rigid(rotation: Array, position: Array) -> Array:
    pose = np.eye(4)
    pose[:3, :3], pose[:3, 3] = rotation, position
    return pose


def backed(pose: Array, distance: float) -> Array:
    """The tool's `pose` drawn back along its approach."""
    return shifted(pose, -distance * pose[:3, 2])


def shifted(pose: Array, by: Array | list[float]) -> Array:
    return rigid(pose[:3, :3], pose[:3, 3] + by)


def wrap(angle: Array | float) -> Array:
    """The same angle between -pi and pi."""
    return np.asarray((angle + math.pi) % math.tau - math.pi)


@dataclass(frozen=True)
class Prism:
    """An upright box, or a cylinder if `round`, in the world frame."""

    x: float
    y: float
    yaw: float
    half_length: float
    half_width: float
    bottom: float
    top: float
    round: bool = False

    @property
    def centre(self) -> Array:
        return np.array([self.x, self.y, (self.bottom + self.top) / 2])

    @property
    def half(self) -> Array:
        return np.array([self.half_length, self.half_width, (self.top - self.bottom) / 2])

    @property
    def height(self) -> float:
        return self.top - self.bottom

    @property
    def radius(self) -> float:
        """Of the circle around the footprint."""
        return self.half_length if self.round else math.hypot(self.half_length, self.half_width)

    @property
    def pose(self) -> Array:
        """The frame at the middle of the footprint's underside, (4, 4)."""
        return rigid(turn(self.yaw), np.array([self.x, self.y, self.bottom]))

    def grown(self, by: float) -> Prism:
        return replace(
            self,
            half_length=self.half_length + by,
            half_width=self.half_width + by,
            bottom=self.bottom - by,
            top=self.top + by,
        )

    def between(self, bottom: float, top: float) -> Prism:
        return replace(self, bottom=bottom, top=top)

    def moved(self, motion: Array) -> Prism:
        """Carried by a rigid `motion`, (4, 4), that keeps it upright."""
        pose = motion @ self.pose
        x, y, bottom = pose[:3, 3].tolist()
        yaw = math.atan2(pose[1, 0], pose[0, 0])
        return replace(self, x=x, y=y, yaw=yaw, bottom=bottom, top=bottom + self.height)

    def outside(self, points: Array) -> Array:
        """How far each of `points`, (n, 2 or 3), is from the footprint. Negative within it."""
        local = (points[..., :2] - (self.x, self.y)) @ turn(self.yaw)[:2, :2]
        if self.round:
            return np.linalg.norm(local, axis=-1) - self.half_length
        past = np.abs(local) - self.half[:2]
        return np.linalg.norm(np.maximum(past, 0), axis=-1) + np.minimum(past.max(axis=-1), 0)

    def distance(self, points: Array) -> Array:
        """How far each of `points`, (n, 3), is from the solid. Zero within it."""
        above = np.maximum(np.abs(points[..., 2] - self.centre[2]) - self.half[2], 0)
        return np.hypot(np.maximum(self.outside(points), 0), above)

    def lattice(self, spacing: float) -> Array:
        """Points that fill the solid evenly, at most `spacing` apart, (n, 3)."""
        counts = np.maximum(np.ceil(2 * self.half / spacing), 1).astype(int)
        axes = [
            h * ((2 * np.arange(n) + 1) / n - 1) for h, n in zip(self.half, counts, strict=True)
        ]
        local = np.stack(np.meshgrid(*axes), axis=-1).reshape(-1, 3)
        if self.round:
            reach = np.maximum(np.linalg.norm(local[:, :2], axis=1, keepdims=True), 1e-9)
            local[:, :2] *= np.minimum(1, max(self.half_length - spacing / 2, 0) / reach)
        return local @ turn(self.yaw).T + self.centre

    def row(self) -> list[float]:
        """As the compiled code reads it: see `voxels.within`."""
        heading = [math.cos(self.yaw), math.sin(self.yaw)]
        size = [self.half_length, self.half_width, self.bottom, self.top]
        return [self.x, self.y, *heading, *size, float(self.round)]


def fit(points: Array) -> Prism:
    """The prism around a partial cloud, (n, 3). An arc in its outline is completed to a circle."""
    bottom, top = float(points[:, 2].min()), float(points[:, 2].max())
    # The nudged copies keep the hull well defined when the points are few or in a line.
    nudged = np.vstack([points[:, :2], points[0, :2] + 1e-4 * np.eye(2)])
    outline = nudged[ConvexHull(nudged, qhull_options="QJ").vertices]
    box = _rectangle(outline, bottom, top)
    circle = _circle(outline) if 2 * box.half_length < _ROUND_UP_TO else None
    if circle is None or circle[2] > 1.15 * box.half_length:
        return box
    x, y, radius = circle
    return Prism(x, y, 0.0, radius, radius, bottom, top, round=True)


def _rectangle(outline: Array, bottom: float, top: float) -> Prism:
    """The rectangle that `outline` hugs most closely, with its length the longer side."""
    yaws = np.radians(np.arange(0, 90, 1.0))
    along = outline @ np.array([np.cos(yaws), np.sin(yaws)])
    across = outline @ np.array([-np.sin(yaws), np.cos(yaws)])
    best = int(np.argmin(np.ptp(along, axis=0) * np.ptp(across, axis=0)))
    local = np.column_stack([along[:, best], across[:, best]])
    yaw = float(yaws[best])
    x, y = (turn(yaw)[:2, :2] @ (local.max(axis=0) + local.min(axis=0)) / 2).tolist()
    length, width = (np.ptp(local, axis=0) / 2).tolist()
    if width > length:
        length, width, yaw = width, length, yaw + math.pi / 2
    return Prism(x, y, yaw, length, width, bottom, top)


def _circle(outline: Array) -> tuple[float, float, float] | None:
    """The circle that a long arc of the convex `outline` follows, if there is one."""
    closed = np.vstack([outline, outline[:1]])
    travelled = np.r_[0, np.cumsum(np.linalg.norm(np.diff(closed, axis=0), axis=1))]
    count = 48
    stations = np.linspace(0, travelled[-1], count, endpoint=False)
    rim = np.column_stack([np.interp(stations, travelled, closed[:, i]) for i in range(2)])
    best, most = None, 0
    for start in range(0, count, 3):
        arc = rim[(start + np.arange(count // 2)) % count]
        centre, radius = _least_squares(arc)
        off = np.linalg.norm(rim - centre, axis=1) - radius
        on = np.abs(off) < min(_ON_CIRCLE, 0.05 * radius)
        if on.sum() > most and np.mean(off > 2 * _ON_CIRCLE) < 0.1:
            best, most = on, int(on.sum())
    if best is None or most < count / 2:
        return None
    centre, radius = _least_squares(rim[best])
    if most * travelled[-1] / count < _LEAST_ARC * radius:
        return None
    return float(centre[0]), float(centre[1]), radius


def _least_squares(arc: Array) -> tuple[Array, float]:
    mean = arc.mean(axis=0)
    local = arc - mean
    squares = (local**2).sum(axis=1)
    shift = np.linalg.solve(2 * local.T @ local + 1e-12 * np.eye(2), local.T @ squares)
    return mean + shift, math.sqrt(squares.mean() + shift @ shift)
