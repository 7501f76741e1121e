"""Quickest ways for the base, which never turns, around the rectangles that things take up."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from ..toolbox.joints import ROUNDING
from ..toolbox.packing import Bounds
from ..toolbox.spatial.poses import Array
from .body import BASE

GRAZE = 1e-5  # Metres. A way may run along the edge of a rectangle.
TIE_BREAK = 1e-3  # Steps a metre: of two ways that take as long, the shorter is better.
SIGNS = np.array([(-1, -1), (-1, 1), (1, -1), (1, 1)])


def whole_steps(change: Array, speed: float) -> Array:
    """The steps that each change of configuration (..., axes) takes."""
    return np.ceil(np.abs(change).max(axis=-1) / speed - ROUNDING)


class Roadmap:
    """The visibility graph from `start`, for a base that moves `speed` a step on each axis."""

    def __init__(self, start: Array, blocks: Sequence[Bounds], speed: float) -> None:
        edges = np.array(blocks) + np.outer((-1, 1), BASE.half[:2]).reshape(-1)
        for edge in edges:  # The base may start overlapping a table. It then goes no deeper.
            depths = np.concatenate([start - edge[:2], edge[2:] - start])
            if depths.min() > 0:
                edge[depths.argmin()] = start[depths.argmin() % 2]
        self._centres = (edges[:, 2:] + edges[:, :2]) / 2
        halves = (edges[:, 2:] - edges[:, :2]) / 2
        self._halves, self._speed = halves - GRAZE, speed
        corners = (self._centres[:, None] + SIGNS * halves[:, None]).reshape(-1, 2)
        self._nodes = np.concatenate([start[None], corners[self.free(corners)]])
        self._legs = self._legs_to(self._nodes)
        np.fill_diagonal(self._legs, np.inf)
        self._steps = np.full(len(self._nodes), np.inf)
        self._steps[0] = 0.0
        while ((better := (self._steps[:, None] + self._legs).min(axis=0)) < self._steps).any():
            self._steps = np.minimum(self._steps, better)

    def free(self, points: Array) -> NDArray[np.bool_]:
        """Whether the base can stand at each of `points` (n, 2)."""
        inside = np.abs(points[:, None] - self._centres) < self._halves
        return ~(inside[..., 0] & inside[..., 1]).any(axis=1)

    def steps(self, points: Array) -> Array:
        """The steps to each of `points` (n, 2), which are infinite if there is no way."""
        return np.floor((self._steps[:, None] + self._legs_to(points)).min(axis=0))

    def way(self, point: Array) -> Array:
        """The corners (n, 2) of the way to a reachable point, with both of its ends."""
        way, legs = [point], self._legs_to(point[None])[:, 0]
        while node := (self._steps + legs).argmin():
            way.append(self._nodes[node])
            legs = self._legs[:, node]
        return np.array([self._nodes[0], *reversed(way)])

    def _legs_to(self, points: Array) -> Array:
        """Steps from each node straight to each point, or infinity past a block."""
        change = points - self._nodes[:, None]
        dx, dy = change[..., :1] / 2, change[..., 1:] / 2
        x = self._nodes[:, None, :1] + dx - self._centres[:, 0]
        y = self._nodes[:, None, 1:] + dy - self._centres[:, 1]
        w, h = self._halves.T
        crossed = (abs(x) < w + abs(dx)) & (abs(y) < h + abs(dy))
        crossed &= abs(x * dy - y * dx) <= w * abs(dy) + h * abs(dx)
        steps = whole_steps(change, self._speed) + TIE_BREAK * 2 * np.hypot(dx, dy)[..., 0]
        return np.where(crossed.any(axis=2), np.inf, steps)
