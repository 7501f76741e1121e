"""Collision checks for the suction robot and what it holds."""

from collections.abc import Iterable
from math import hypot

from ..joints import Point
from .robot import Robot, hand
from .shapes import Rect

MARGIN = 1e-4  # Metres of clearance, well above the rounding of single-precision actions.


class World:
    """A room that reaches from the origin to `size`, with obstacles that stay where they are.

    `obstacles` stop everything. `low` ones stop the base, and let the arm and its load pass over.
    `held` are the rectangles of the load, in the frame of the hand (see `in_hand`).
    """

    def __init__(
        self,
        robot: Robot,
        size: tuple[float, float],
        obstacles: Iterable[Rect],
        held: Iterable[Rect] = (),
        low: Iterable[Rect] = (),
        margin: float = MARGIN,
    ) -> None:
        self.robot, self.size, self.margin = robot, size, margin
        self.obstacles, self.held, self.low = list(obstacles), list(held), list(low)
        gripper = hypot(robot.gripper_width, robot.gripper_height) / 2
        self._span = max([gripper, *(hypot(r.x, r.y) + r.radius for r in self.held)]) + margin

    def free(self, config: Point) -> bool:
        """Whether the robot and its load touch nothing in this configuration."""
        x, y, _, arm = config
        width, height = self.size
        radius = self.robot.radius + self.margin
        walls = min(x, y, width - x, height - y)
        if walls < radius or (self.low and any(r.distance(x, y) < radius for r in self.low)):
            return False
        reach = arm + self._span
        near = []
        for rect in self.obstacles:
            if hypot(rect.x - x, rect.y - y) < reach + rect.radius:
                distance = rect.distance(x, y)
                if distance < radius:
                    return False
                if distance < reach:
                    near.append(rect)
        if not near and walls > reach:
            return True
        for part in self._parts(config):
            if walls <= reach and not self.encloses(part):
                return False
            for rect in near:
                if part.overlaps(rect, self.margin):
                    return False
        return True

    def encloses(self, rect: Rect) -> bool:
        """Whether a rectangle is clear of the room's walls."""
        left, bottom, right, top = rect.bounds()
        return min(left, bottom, self.size[0] - right, self.size[1] - top) >= self.margin

    def _parts(self, config: Point) -> list[Rect]:
        frame = hand(config)
        parts = [rect.placed(frame) for rect in self.held]
        parts.append(self.robot.gripper(config))
        if config[3] > self.robot.radius:  # Otherwise the arm lies within the base.
            parts.append(self.robot.arm(config))
        return parts
