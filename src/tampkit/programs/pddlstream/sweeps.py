"""Paths that are clear all along, not only where their steps end.

These environments test only the end of a step, and a step is longer than a wall is thick.
"""

from collections.abc import Callable, Sequence
from random import Random
from typing import Protocol

from ..toolbox.joints import JointSpace, Point
from ..toolbox.search import find_path

FINER = 4  # The search takes this many short steps for each real one.


class World(Protocol):
    """Where a robot can be."""

    space: JointSpace

    def free(self, point: Point) -> bool:
        """Whether the robot can be here."""

    def clear(self, start: Point, end: Point) -> bool:
        """Whether it can be everywhere on the straight line."""


def through(world: World, corners: Sequence[Point]) -> list[Point] | None:
    """The steps from the first corner to the last, leaving out every corner that can be cut."""
    path: list[Point] = []
    here, last = 0, len(corners) - 1
    while here < last:
        ahead = (i for i in range(last, here, -1) if world.clear(corners[here], corners[i]))
        if (there := next(ahead, None)) is None:
            return None
        path += world.space.line(corners[here], corners[there])
        here = there
    return path


def search(world: World, start: Point, end: Point, rng: Random, samples: int) -> list[Point] | None:
    """The steps of a path found by sampling, or None if `samples` do not find one."""
    space = world.space
    fine = JointSpace(space.low, space.high, [s / FINER for s in space.speed], space.circular)
    points = find_path(fine, world.free, start, [end], rng, samples)
    return None if points is None else through(world, _bends(fine.difference, [start, *points]))


def _bends(difference: Callable[[Point, Point], list[float]], points: list[Point]) -> list[Point]:
    """The two ends, and the points at which the motion changes."""
    bends = [
        b
        for a, b, c in zip(points, points[1:], points[2:], strict=False)
        if any(abs(u - v) > 1e-9 for u, v in zip(difference(a, b), difference(b, c), strict=True))
    ]
    return [points[0], *bends, points[-1]]
