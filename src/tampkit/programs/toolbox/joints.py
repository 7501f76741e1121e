"""Configuration spaces in which every axis moves independently, each at its own top speed."""

from collections.abc import Sequence
from math import ceil, pi, tau
from random import Random
from typing import TypeAlias

Point: TypeAlias = tuple[float, ...]

ROUNDING = 1e-5  # Of a step. Actions are single precision, so positions drift by less than this.


def wrap(angle: float) -> float:
    """The same angle in [-pi, pi), radians."""
    return (angle + pi) % tau - pi


class JointSpace:
    """A box of configurations, with distance measured in steps.

    `speed` is the most that each axis moves in one step. The axes numbered in `circular` are angles
    without end stops, and turn the short way round.
    """

    def __init__(
        self,
        low: Sequence[float],
        high: Sequence[float],
        speed: Sequence[float],
        circular: Sequence[int] = (),
    ) -> None:
        self.low, self.high, self.speed, self.circular = low, high, speed, circular

    def sample(self, rng: Random) -> Point:
        """A configuration drawn uniformly from the box."""
        return tuple(map(rng.uniform, self.low, self.high))

    def difference(self, start: Point, end: Point) -> list[float]:
        """The motion of each axis from `start` to `end`."""
        change = [b - a for a, b in zip(start, end, strict=True)]
        for axis in self.circular:
            change[axis] = wrap(change[axis])
        return change

    def distance(self, start: Point, end: Point) -> float:
        """The steps, not rounded, that the slowest axis needs."""
        change = self.difference(start, end)
        return max([abs(d) / speed for d, speed in zip(change, self.speed, strict=True)])

    def steps(self, start: Point, end: Point) -> int:
        """The whole steps that the straight line takes at full speed."""
        return ceil(self.distance(start, end) - ROUNDING)

    def line(self, start: Point, end: Point) -> list[Point]:
        """The configuration after each step of the straight line, `end` being the last."""
        count = self.steps(start, end)
        if count == 0:
            return []
        axes = [
            [a + d * step / count for step in range(1, count)]
            for a, d in zip(start, self.difference(start, end), strict=True)
        ]
        return [*zip(*axes, strict=True), end]
