"""What is remembered of one thing: the points of it that were seen, and its shape."""

from __future__ import annotations

from dataclasses import dataclass, field
from typing import Any

import numpy as np

from tampkit.robots.protocol import Array
from tampkit.tools import vocabulary
from tampkit.tools.protocol import Unsatisfied
from tampkit.tools.shapes import Prism, fit, transform
from tampkit.tools.space import Space
from tampkit.tools.voxels import FREE

ENOUGH_PIXELS = 40
CLOSE_RANGE = 2.0
"""Only points seen from nearer than this are sure enough to put the hand by."""
LARGEST_OBJECT = 0.5
_COARSE = 0.02
"""The spacing of the points that are kept of large things."""
_BEHIND = 0.008
_HANDLE = 0.12
"""No handle stands farther from its panel."""


@dataclass(frozen=True, eq=False)
class Sighting:
    """A thing as it was known at one moment."""

    name: str
    shape: Prism
    points: Array
    """(n, 3)."""
    ranges: Array
    """How far off each point was when it was seen."""
    movable: bool
    facts: dict[str, Any]

    def summary(self) -> dict[str, Any]:
        return dict(self.facts)

    def require_handling(self, way: str) -> None:
        """Refuse a thing that is fixed, or not known well enough to put the hand by."""
        if not self.movable:
            raise Unsatisfied(f"The {self.name} is furniture, and cannot be {way}.")
        if np.quantile(self.ranges, 0.2) > CLOSE_RANGE:
            message = f"The {self.name} has only been seen from afar; move to it."
            raise Unsatisfied(message, unseen=True)


@dataclass(eq=False)
class Thing:
    name: str
    kind: str
    views: list[Array] = field(default_factory=list)
    """Rows of a point, a point just behind it on the line of sight, and its range: (n, 7)."""
    low: Array = field(default_factory=lambda: np.full(3, np.inf))
    """With `high`, a box along the world's axes around the views."""
    high: Array = field(default_factory=lambda: np.full(3, -np.inf))
    pixels: int = 0
    """The most that any frame had of it."""
    last_frame: int = -1
    """The last frame with enough of it."""
    eye: Array = field(default_factory=lambda: np.zeros(3))
    """Where that many pixels were seen from."""
    origin: Array | None = None
    """Where it was before the robot last moved it."""
    expected: bool = False
    """Whether its views are only where the robot meant to leave it."""
    shut: Prism | None = None
    """For a door or drawer that the robot has moved, its panel when it is closed."""
    apart_from: set[Thing] = field(default_factory=set)
    """The others of its kind that have been in one frame with it."""
    _fitted: tuple[Array, Prism] | None = None

    @property
    def small(self) -> bool:
        return bool((self.high - self.low).max() < LARGEST_OBJECT)

    @property
    def fixed(self) -> bool:
        return self.kind in vocabulary.PARTS or self.kind in vocabulary.FURNITURE

    @property
    def movable(self) -> bool:
        return not self.fixed and (self.small or self.kind in vocabulary.OBJECTS)

    @property
    def articulated(self) -> bool:
        return self.kind in vocabulary.ARTICULATED

    @property
    def is_open(self) -> bool:
        """A door is taken to be closed until the robot has opened it."""
        if self.shut:
            return bool(np.mean(self.shut.distance(self.points) > _HANDLE) > 0.3)
        return self.kind == "drawer" and self.outline.half_width > _HANDLE

    @property
    def points(self) -> Array:
        return self._fit()[0][:, :3]

    @property
    def ranges(self) -> Array:
        return self._fit()[0][:, 6]

    @property
    def outline(self) -> Prism:
        """The prism around what was seen of it, which may not reach down to its support."""
        return self._fit()[1]

    def add(self, points: Array, eye: Array) -> None:
        ranges = np.linalg.norm(points - eye, axis=1, keepdims=True)
        view = np.hstack([points, points + _BEHIND * (points - eye) / ranges, ranges])
        if self.expected and len(points) >= ENOUGH_PIXELS:
            self.expected = False
            self.replace([])
        self.views.append(view)
        self.low = np.minimum(self.low, points.min(axis=0))
        self.high = np.maximum(self.high, points.max(axis=0))
        self._fitted = None

    def replace(self, views: list[Array]) -> None:
        self.views, self._fitted = [view for view in views if len(view)], None
        self.low = np.min([np.full(3, np.inf), *(v[:, :3].min(axis=0) for v in self.views)], axis=0)
        self.high = np.max([np.full(3, -np.inf), *(v[:, :3].max(axis=0) for v in self.views)], 0)

    def absorb(self, other: Thing) -> None:
        """Take in what was remembered under a second name."""
        self.replace(self.views + other.views)
        self.pixels, self.eye = max((t.pixels, n, t.eye) for n, t in enumerate((self, other)))[::2]
        self.last_frame = max(self.last_frame, other.last_frame)
        self.apart_from |= other.apart_from

    def carry(self, motion: Array) -> None:
        """Take it that the thing has undergone the rigid `motion`, (4, 4)."""
        rows, outline = self._fit()
        ends = [transform(motion, rows[:, :3]), transform(motion, rows[:, 3:6])]
        self.replace([np.hstack([*ends, rows[:, 6:]])])
        self._fitted, self.expected = (self.views[0], outline.moved(motion)), True

    def forget_what_is_gone(self, space: Space) -> None:
        """Drop the points that later frames have seen through."""
        if not self.views:
            return
        whole = self.small and not self.fixed
        views = self.views if whole else [self._fit()[0]]
        there = [
            (space.states(v[:, :3]) != FREE) | (space.states(v[:, 3:6]) != FREE) for v in views
        ]
        if whole:
            if any(still.mean() < 0.3 for still in there):
                self.replace([v for v, s in zip(views, there, strict=True) if s.mean() >= 0.3])
        elif there[0].mean() < 0.99:
            self.replace([views[0][there[0]]])

    def _fit(self) -> tuple[Array, Prism]:
        if self._fitted is None:
            if self.small and not self.fixed:
                rows = _best_views(self.views)
            else:
                rows = _nearest_in_each_cube(np.vstack(self.views))
                self.views = [rows]
            self._fitted = rows, fit(rows[:: 1 + len(rows) // 3000, :3])
        return self._fitted


def _best_views(views: list[Array]) -> Array:
    """The views about as near as the nearest that shows much of the thing. Noise grows fast."""
    ranges = np.array([view[:, 6].mean() for view in views])
    areas = np.array([len(view) for view in views]) * ranges**2
    areas[ranges > max(CLOSE_RANGE, 1.4 * ranges.min())] = 0
    limit = 1.3 * ranges[areas >= 0.75 * areas.max()].min()
    return np.vstack([view for view, far in zip(views, ranges, strict=True) if far <= limit])


def _nearest_in_each_cube(rows: Array) -> Array:
    cubes = np.floor(rows[:, :3] / _COARSE).astype(np.int64) @ [1 << 40, 1 << 24, 1 << 12]
    order = np.argsort(cubes + (rows[:, 6] * 100).astype(np.int64), kind="stable")
    return rows[order[np.r_[True, np.diff(cubes[order]) != 0]]]
