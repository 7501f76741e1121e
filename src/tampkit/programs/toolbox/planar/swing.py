"""Swinging a long load about an empty room.

The far end of a stick moves several times as fast when the robot turns as when it drives, so it
pays to do both at once. At any one heading the walls leave the base a plain rectangle.
"""

from collections.abc import Iterator, Sequence
from math import cos, pi, sin

import numpy as np
from numpy.typing import NDArray

from ..joints import JointSpace, Point, wrap
from .overhead import CLEARANCE, Box
from .robot import Config

TURNS = 32  # Headings tried in half a circle.
HALVINGS = 6  # Of a turn that would hit a wall. The last is too slow to outrun the base.


class Swing:
    """The robot and its load, with the arm fixed. A stance is the base's (x, y, turn).

    `corners` are those of the gripper and the load from the base's centre, in world axes, at the
    heading of `start`; `turn` is measured from that heading, and is never wrapped. The base's
    centre must stay in `floor`, and the corners in a room that reaches from the origin to `size`.
    """

    def __init__(
        self,
        start: Config,
        corners: Sequence[tuple[float, float]],
        floor: Box,
        size: tuple[float, float],
        space: JointSpace,
    ) -> None:
        self.start, self.corners, self.floor, self.size = start, corners, floor, size
        self.speed, self.turn_speed = space.speed[0], space.speed[2]

    def stance(self, config: Config) -> Point:
        """The stance of a configuration."""
        return config.x, config.y, wrap(config.theta - self.start.theta)

    def room(self, turn: float) -> Box:
        """Where the base's centre may be, at one heading. It may be empty."""
        c, s = cos(turn), sin(turn)
        xs = [c * x - s * y for x, y in self.corners]
        ys = [s * x + c * y for x, y in self.corners]
        return Box(
            max(self.floor.left, CLEARANCE - min(xs)),
            max(self.floor.bottom, CLEARANCE - min(ys)),
            min(self.floor.right, self.size[0] - CLEARANCE - max(xs)),
            min(self.floor.top, self.size[1] - CLEARANCE - max(ys)),
        )

    def stances(
        self, probes: Sequence[complex], targets: Sequence[complex]
    ) -> Iterator[NDArray[np.float64]]:
        """For each target, the free stances that put one of `probes` on it, (3, n).

        Points are x + iy. Probes are given as the corners are.
        """
        turns = np.arange(1 - TURNS, TURNS) * (pi / TURNS)
        left, bottom, right, top = np.array([self.room(turn) for turn in turns.tolist()]).T
        offsets = np.array(probes)[:, None] * np.exp(1j * turns)
        turns = np.broadcast_to(turns, offsets.shape)
        for target in targets:
            x, y = target.real - offsets.real, target.imag - offsets.imag
            free = (left <= x) & (x <= right) & (bottom <= y) & (y <= top)
            yield np.array([x[free], y[free], turns[free]])

    def path(self, start: Point, goal: Point) -> list[Point]:
        """The configuration after each step between stances, giving way to the walls."""
        stance, path = start, []
        while stance != goal and (step := self._step(stance, goal)) not in (None, stance):
            stance = step
            path.append((*stance[:2], wrap(self.start.theta + stance[2]), self.start.arm))
        return path

    def _step(self, stance: Point, goal: Point) -> Point | None:
        """Turn as far as the base can make room for, and otherwise drive toward the goal."""
        x, y, turn = stance
        limit, speed = self.turn_speed, self.speed
        for _ in range(HALVINGS):
            new_turn = min(max(goal[2], turn - limit), turn + limit)
            room = self.room(new_turn)
            left, right = max(room.left, x - speed), min(room.right, x + speed)
            bottom, top = max(room.bottom, y - speed), min(room.top, y + speed)
            if left <= right and bottom <= top:
                return min(max(goal[0], left), right), min(max(goal[1], bottom), top), new_turn
            limit /= 2
        return None
