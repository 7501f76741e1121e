"""Where the robot can stand and drive, taking it as an upright cylinder."""

from __future__ import annotations

import heapq
import math
from functools import cached_property

import numpy as np
from numba import njit
from numpy.typing import NDArray
from scipy.ndimage import distance_transform_edt, label

from tampkit.robots.protocol import Array
from tampkit.tools.courses import Rules
from tampkit.tools.kinematics import Indices
from tampkit.tools.scene import Scene
from tampkit.tools.shapes import Prism
from tampkit.tools.voxels import CELL

_BERTH = 0.15
"""Routes keep this much further from things where they can."""
_LONGEST_EXIT = 0.8
_A_ROOM = 2.5
"""Square metres to stand on."""


class Floor:
    """The floor as the map has it now, or as it would be with a thing `gone` or `added`."""

    def __init__(self, scene: Scene, gone: Prism | None = None, added: Prism | None = None) -> None:
        self._scene = scene
        self._origin = scene.space.grid.origin[:2]
        self.spare = self._spare(scene.space.open_floor(scene.body.height), gone, added)
        """For each column, the room to spare when the robot stands there."""

    def points(self, cells: Indices) -> Array:
        return self._origin + CELL * (cells + 0.5)

    def cells(self, points: Array) -> tuple[Indices, ...]:
        """An index into the floor's arrays for `points`, (..., 2)."""
        cells = np.floor((points - self._origin) / CELL).astype(np.intp)
        return tuple(np.moveaxis(np.clip(cells, 0, np.array(self.spare.shape) - 1), -1, 0))

    def places(self, every: int = 1) -> Array:
        """Where there is room to stand and turn, at `every` so many cells, (n, 2)."""
        return self.points(every * np.argwhere(self.spare[::every, ::every] > 0))

    def cost(self, points: Array) -> Array:
        """About the length of the route to each of `points`. Infinite where there is none."""
        return self._search[0][self.cells(points)]

    def joins(self, first: Array, second: Array) -> bool:
        """Whether a route leads between the places to stand that are nearest to two points."""
        regions, (rows, columns) = self._regions
        ends = [regions[rows[cell], columns[cell]] for cell in map(self.cells, (first, second))]
        return bool(ends[0] == ends[1])

    def route(self, goal: Array) -> list[Array]:
        """The corners of a route to a point of finite cost, without the robot's own position."""
        parents, cell = (
            self._search[1],
            int(np.ravel_multi_index(self.cells(goal), self.spare.shape)),
        )
        trail = [cell]
        while (cell := int(parents[cell])) >= 0:
            trail.append(cell)
        points = self.points(np.column_stack(np.unravel_index(trail[::-1], self.spare.shape)))
        spare = self.spare[self.cells(points)]
        corners, at = [points[0]], 0
        while at < len(points) - 1:
            ahead = range(len(points) - 1, at, -1)
            at = next(
                (n for n in ahead if self._open(points[at], points[n], spare[at : n + 1].min())),
                at + 1,
            )
            corners.append(points[at])
        here = self._scene.posture[:2]
        return corners[1:] if len(corners) > 1 and math.dist(here, corners[0]) < CELL else corners

    def hoped_for(self, gone: Prism | None = None, added: Prism | None = None) -> float:
        """The square metres that the robot could reach, if all unseen floor were free."""
        space, start = self._scene.space, self._exit()
        regions = label(self._spare(~space.built_on(self._scene.body.height), gone, added) > 0)[0]
        own = regions[self.cells(self._scene.posture[:2] if start is None else start)]
        return CELL**2 * float((regions == own).sum()) if own else 0.0

    def _spare(self, free: NDArray[np.bool_], gone: Prism | None, added: Prism | None) -> Array:
        for prism, state in ((gone, True), (added, False)):
            if prism:
                columns = self.points(np.moveaxis(np.indices(free.shape), 0, -1))
                free[prism.outside(columns) < CELL] = state
        radius = self._scene.body.radius(self._scene.posture, self._scene.balls) + 0.8 * CELL
        return CELL * distance_transform_edt(free) - radius

    def _open(self, start: Array, end: Array, spare: float) -> bool:
        """Whether a straight line has about as much room as the route that it would replace."""
        line = np.linspace(start, end, int(2 * math.dist(start, end) / CELL) + 2)
        return bool(self.spare[self.cells(line)].min() > max(min(spare, _BERTH) - CELL, 0))

    @cached_property
    def _regions(self) -> tuple[Indices, Indices]:
        nearest = distance_transform_edt(self.spare <= 0, None, False, return_indices=True)
        return label(self.spare > 0)[0], nearest

    @cached_property
    def _search(self) -> tuple[Array, Indices]:
        start = self._exit()
        if start is None:
            return np.full(self.spare.shape, np.inf), np.empty(0, np.intp)
        return _spread(self.spare, *map(int, self.cells(start)))

    def _exit(self) -> Array | None:
        """Where routes start: here, or a place that the robot can slide to without turning."""
        posture = self._scene.posture
        if self.spare[self.cells(posture[:2])] > 0:
            return posture[:2]
        places, rules = self.places(), Rules(self._scene.balls)
        distances = np.linalg.norm(places - posture[:2], axis=1)
        order = np.argsort(distances)[: (distances < _LONGEST_EXIT).sum()]
        for place in places[order[np.arange(int(math.sqrt(len(order)))) ** 2]]:
            if not rules.check(self._scene, [posture, np.r_[place, posture[2:]]]):
                return place
        return None


def walled_in_by(scene: Scene) -> list[str]:
    """The large movable things whose removal may open up a room, taking unseen floor to be free."""
    floor = Floor(scene)
    enough = floor.hoped_for() + _A_ROOM
    large = (thing for thing in scene.things if thing.movable and not thing.small)
    return [thing.name for thing in large if floor.hoped_for(thing.outline.grown(0.1)) > enough]


@njit(cache=True)
def _spread(spare: Array, row: int, column: int) -> tuple[Array, Indices]:
    """Dijkstra's costs from one cell, and each cell's predecessor as a flat index."""
    height, width = spare.shape
    costs, parents = np.full(spare.shape, np.inf), np.full(spare.size, -1)
    costs[row, column] = 0.0
    queue = [(0.0, row * width + column)]
    while queue:
        cost, cell = heapq.heappop(queue)
        i, j = cell // width, cell % width
        if cost > costs[i, j]:
            continue
        for a in range(max(i - 1, 0), min(i + 2, height)):
            for b in range(max(j - 1, 0), min(j + 2, width)):
                tightness = max(1 - spare[a, b] / _BERTH, 0.0)
                total = cost + CELL * math.hypot(a - i, b - j) * (1 + tightness)
                if spare[a, b] > 0 and total < costs[a, b]:
                    costs[a, b], parents[a * width + b] = total, cell
                    heapq.heappush(queue, (total, a * width + b))
    return costs, parents
