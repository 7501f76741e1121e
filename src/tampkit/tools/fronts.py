"""Measuring the front of a door or drawer, and its handle, in the present frame."""

from __future__ import annotations

import math
from dataclasses import dataclass

import numpy as np

from tampkit.robots.protocol import Array
from tampkit.tools.protocol import Unsatisfied
from tampkit.tools.scene import Scene
from tampkit.tools.shapes import Prism, rigid, transform, turn
from tampkit.tools.space import unproject
from tampkit.tools.things import CLOSE_RANGE, Thing

THICKNESS = 0.06
"""What a panel is taken to be, since its back is not seen."""
_FLAT = 0.007
_FEWEST_POINTS = 30
_LEDGE = 0.05
"""How far above a drawer to look for the furniture that it runs in."""


@dataclass(frozen=True, eq=False)
class Front:
    """In the frame `pose`: on the floor below the face, with x outward and the handle at y = 0."""

    pose: Array
    span: tuple[float, float]
    """The y of the panel's edges."""
    heights: tuple[float, float]
    bar: Array
    """The middle of the handle's bar, (3,)."""
    bar_size: Array
    """Its half extents, (3,)."""
    around: Array
    """All else that the frame shows, (n, 3)."""

    @property
    def upright(self) -> bool:
        return bool(self.bar_size[2] > self.bar_size[1])

    def slab(self, back: float = THICKNESS, ahead: float = 0.0) -> Prism:
        """The panel, or the volume from `back` behind its face to `ahead` of it, in the world."""
        low, high = self.span
        size = (back + ahead) / 2, (high - low) / 2
        return Prism((ahead - back) / 2, (low + high) / 2, 0, *size, *self.heights).moved(self.pose)

    def handle(self) -> Prism:
        """The handle and the gap behind it, in the world."""
        (x, y, z), (radius, across, up) = self.bar.tolist(), self.bar_size.tolist()
        half = (x + radius) / 2
        return Prism(half, y, 0, half, across, z - up, z + up).moved(self.pose)

    def housing(self) -> tuple[float, float] | None:
        """The x of the front and back of the furniture right above a drawer, if that is in view."""
        x, y, z = self.around.T
        above = (self.heights[1] + _FLAT < z) & (z < self.heights[1] + _LEDGE)
        x = x[above & (self.span[0] < y) & (y < self.span[1]) & (x < _LEDGE) & (x > -1.5)]
        if len(x) < _FEWEST_POINTS:
            return None
        return float(np.quantile(x, 0.97)), float(np.quantile(x, 0.03))


def measure(scene: Scene, thing: Thing) -> Front:
    """The front of a thing that is in view."""
    panel, handle = _pixels(scene, thing)
    frame = scene.frame
    face, bar = unproject(frame, np.setdiff1d(panel, handle)), unproject(frame, handle)
    middle = bar.mean(axis=0)
    level = np.abs(face[:, 2] - middle[2]) < max(np.ptp(bar[:, 2]) / 2, 0.05)
    beside = face[level & (np.linalg.norm(face[:, :2] - middle[:2], axis=1) < 0.3)]
    if len(beside) < _FEWEST_POINTS or math.dist(middle, scene.eye) > CLOSE_RANGE:
        raise poor_view(thing)
    pose = _plane(beside, middle)
    for slack in (3 * _FLAT, _FLAT):
        flat = face[np.abs(transform(np.linalg.inv(pose), face)[:, 0]) < slack]
        if len(flat) < _FEWEST_POINTS:
            raise poor_view(thing)
        pose = _plane(flat, middle)
    inverse = np.linalg.inv(pose)
    seen, known = transform(inverse, flat), transform(inverse, thing.points)
    known = np.vstack([seen, known[np.abs(known[:, 0]) < 2 * _FLAT]])
    span = np.quantile(seen[:, 1], [0.002, 0.998])
    if np.ptp(np.quantile(known[:, 1], [0.002, 0.998])) > np.ptp(span) + 0.05:
        raise poor_view(thing)
    others = np.setdiff1d(np.arange(0, frame.depth.size, 3), panel, assume_unique=True)
    return Front(
        pose,
        (float(span[0]), float(span[1])),
        (float(known[:, 2].min()), float(np.quantile(known[:, 2], 0.998))),
        *_bar(transform(inverse, bar), transform(inverse, scene.eye)),
        transform(inverse, unproject(frame, others)),
    )


def poor_view(thing: Thing) -> Unsatisfied:
    message = f"The front and handle of the {thing.name} are not all in view; move to it."
    return Unsatisfied(message, unseen=True)


def _pixels(scene: Scene, thing: Thing) -> tuple[np.ndarray, np.ndarray]:
    """Of the thing and of its handle. Takes more frames before giving up."""
    for _ in scene.frames():
        panel, handle = (
            scene.things.pixels_of(scene.frame, kind, thing) for kind in (thing.kind, "handle")
        )
        if len(handle) >= _FEWEST_POINTS and len(panel) >= _FEWEST_POINTS:
            return panel, handle
    raise poor_view(thing)


def _plane(points: Array, handle: Array) -> Array:
    """The frame of the upright plane through `points` that faces a point of its `handle`."""
    middle = points[:, :2].mean(axis=0)
    normal = np.linalg.eigh(np.cov(points[:, :2].T))[1][:, 0]
    out = (handle[:2] - middle) @ normal
    origin = np.r_[handle[:2] - out * normal, 0]
    return rigid(turn(math.atan2(*(np.sign(out) * normal)[::-1])), origin)


def _bar(points: Array, eye: Array) -> tuple[Array, Array]:
    """The middle and half extents of a round bar, from its near side."""
    points = points[points[:, 0] > np.quantile(points[:, 0], 0.9) - 0.02]  # Without its posts.
    along = 1 + int(np.ptp(points[:, 2]) > np.ptp(points[:, 1]))
    middle, axis = points.mean(axis=0), np.eye(3)[along]
    towards = (eye - middle) * (1 - axis)
    towards /= np.linalg.norm(towards)
    # Pixels spread evenly across a bar, and lie pi/4 of its radius before its axis on average.
    radius = math.sqrt(3) * float(np.std(points @ np.cross(axis, towards)))
    middle -= math.pi / 4 * radius * towards
    size = np.full(3, radius)
    middle[along] = (points[:, along].min() + points[:, along].max()) / 2
    size[along] = np.ptp(points[:, along]) / 2
    return middle, size
