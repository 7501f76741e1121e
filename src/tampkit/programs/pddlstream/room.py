"""Where the PR2 can be among tables and blocks, and where it stands to reach something."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import product
from math import cos, dist, inf, pi, sin
from typing import NamedTuple

import numpy as np

from ..toolbox.joints import Point
from ..toolbox.spatial.poses import Array, Pose, apply, shifted, translation
from ..toolbox.spatial.pr2 import HAND, PALM, PR2, REACH, SHOULDER, Clearance, aimed
from ..toolbox.spatial.solids import Box

SPEED, FLOOR = 0.2, 5.0  # Of every axis in a step; and how far the base may go, in x and in y.
SLAB, LEG = 0.03, 0.03  # The thickness of a table's top, and of its legs.
MARGIN = 0.003  # Kept from everything.
TOUCH = 0.0005  # Except that a held block may be this deep in what it was standing on.
ROAM = 1.2  # How far from the table a search takes the base.
# A motion is sampled COARSE times a step, and FINE times as often where it is NEAR something.
COARSE, FINE, NEAR = 4, 8, 0.05
STANDOFF = 0.21  # From a table's edge to the shoulder's axis: the turret is 0.19 deep there.
MOBILITY = (1.0, 1.0, 0.0, *[1.0] * 7)  # The base slides, but keeps its heading.
# The first four joints of arms to start inverse kinematics from, with the elbow out or up.
ARMS = (
    (1.9, 0.0, 1.6, -0.9),
    (1.5, -0.2, 2.9, -0.8),
    (0.7, 0.0, 2.2, -0.8),
    (2.2, -0.1, 3.6, -0.6),
)


def table_parts(table: Box) -> list[Box]:
    """The top and the legs of the table that fills a box."""
    (x, y, z), leg = table.half, LEG / 2
    legs = [translation(i * (x - leg), j * (y - leg), 0) for i, j in product((-1, 1), repeat=2)]
    parts = [Box.between((-x, -y, z - SLAB), (x, y, z)), *(Box(at, (leg, leg, z)) for at in legs)]
    return [part.placed(table.pose) for part in parts]


class Room:
    """A `sweeps.World` for the PR2. `load` is the block that it holds, in the tool's frame."""

    def __init__(self, table: Box, others: Iterable[Box], load: Box | None = None) -> None:
        self.table = table
        low, high = table.bounds()
        around = np.clip([*(low[:2] - ROAM), *(high[:2] + ROAM)], -FLOOR, FLOOR)
        self.space = PR2.space([SPEED] * 10, around.tolist())
        if load:
            load = Box(load.pose, np.subtract(load.half, (0, 0, MARGIN + TOUCH)))
        self._gaps = Clearance([*table_parts(table), *others], load)

    def free(self, point: Point) -> bool:
        """Whether the robot can be here."""
        return bool(self._gaps(np.array([point]), MARGIN)[0] >= MARGIN)

    def clear(self, start: Point, end: Point) -> bool:
        """Whether it can be everywhere on the straight line."""
        change = np.array(self.space.difference(start, end))
        count = COARSE * max(self.space.steps(start, end), 1)
        gaps = self._gaps(start + np.linspace(0, 1, count + 1)[:, None] * change, NEAR)
        if gaps[1:].min() < MARGIN:
            return False
        (close,) = np.nonzero(np.minimum(gaps[:-1], gaps[1:]) < NEAR)
        between = (close[:, None] + np.arange(1, FINE) / FINE).reshape(-1, 1) / count
        return not len(close) or bool(self._gaps(start + between * change, MARGIN).min() >= MARGIN)


class Rail(NamedTuple):
    """One side of a table, worked with the robot's left side toward it.

    Side-on, the base clears the legs and can slide along the whole side, and the shoulder comes
    closest. `low` and `high` bound the configurations on it.
    """

    heading: float
    low: Array
    high: Array

    def nearest(self, x: float, y: float) -> Point:
        """The base's position on this side that is nearest to a point."""
        return tuple(np.clip((x, y), self.low[:2], self.high[:2]).tolist())

    def solutions(self, target: Pose, near: Point) -> Iterator[Point]:
        """Configurations with the tool at `target`, trying to stay like `near` first."""
        wrist = apply(target, (-HAND, 0, 0))[:2]
        c, s = cos(self.heading), sin(self.heading)
        base = wrist - (c * SHOULDER[0] - s * SHOULDER[1], s * SHOULDER[0] + c * SHOULDER[1])
        if dist(base, self.nearest(*base)) > REACH:
            return
        same_side = abs(cos(near[2] - self.heading) - 1) < 1e-3
        for arm in [near[3:7], *ARMS] if same_side else ARMS:
            seed = aimed((0.0, 0.0, self.heading, *arm, 0.0, 0.0, 0.0), target)
            base = wrist - PR2.frames(seed)[PALM, :2, 3]
            if config := self.solve(target, (*self.nearest(*base), *seed[2:])):
                yield config

    def solve(self, target: Pose, seed: Point) -> Point | None:
        """A configuration near `seed` with the tool at `target`."""
        return PR2.solve(target, seed, MOBILITY, (self.low, self.high), iterations=15)


def rails(table: Box, near: Point) -> list[Rail]:
    """The sides of an axis-aligned table that there is room to stand at, the nearest first."""
    edges, found = table.bounds(), []
    for axis, side, heading in ((0, 0, -pi / 2), (0, 1, pi / 2), (1, 0, 0.0), (1, 1, pi)):
        low, high = np.array([-FLOOR, -FLOOR, *[-inf] * 8]), np.array([FLOOR, FLOOR, *[inf] * 8])
        away = (STANDOFF + SHOULDER[1]) * (1 if side else -1)
        (low if side else high)[axis] = edges[side][axis] + away
        if low[axis] <= high[axis]:
            found.append(Rail(heading, low, high))
    return sorted(found, key=lambda rail: dist(rail.nearest(*near[:2]), near[:2]))


class Reach(NamedTuple):
    """A configuration with the tool at a target, and one with the tool straight above that."""

    at: Point
    above: Point


def reaches(room: Room, targets: Sequence[Pose], rise: float, near: Point) -> Iterator[Reach]:
    """Ways to come down by `rise` onto one of `targets`, preferring the earlier ones."""
    for rail in rails(room.table, near):
        for target in targets:
            for at in filter(room.free, rail.solutions(target, near)):
                above = rail.solve(shifted(target, z=rise), at) if rise else at
                if above and (not rise or room.clear(at, above)):
                    yield Reach(at, above)
