"""Travel over things that stand on a table, seen from the side, with y up.

While its heading and arm stay fixed, the robot and its load are a few upright boxes. Each pair of
one such box and one obstacle forbids the base a hump, and a path need only clear the humps.
"""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

from ..joints import Point
from .robot import Config, Robot

CLEARANCE = 1e-4  # Metres, well above the rounding of single-precision actions.


class Box(NamedTuple):
    """An upright rectangle, metres."""

    left: float
    bottom: float
    right: float
    top: float

    def moved(self, dx: float, dy: float) -> "Box":
        """The same box, shifted."""
        return Box(self.left + dx, self.bottom + dy, self.right + dx, self.top + dy)


class Hump(NamedTuple):
    """Between `left` and `right`, the base's centre must stay above `height`."""

    left: float
    right: float
    height: float


def outline(robot: Robot, theta: float, arm: float) -> list[Box]:
    """Boxes around the base, the arm, the gripper and the suction patch, from the base's centre."""
    config, radius = Config(0.0, 0.0, theta, arm), robot.radius
    parts = robot.arm(config), robot.gripper(config), robot.suction(config)
    return [Box(-radius, -radius, radius, radius), *(Box(*part.bounds()) for part in parts)]


def humps(parts: Sequence[Box], obstacles: Iterable[Box], above: float) -> list[Hump]:
    """Where `parts`, given from the base's centre, keep the base from coming down to `above`."""
    return [
        Hump(left - part.right - CLEARANCE, right - part.left + CLEARANCE, height)
        for left, _, right, top in obstacles
        for part in parts
        if (height := top - part.bottom + CLEARANCE) > above
    ]


def obstructs(obstacle: Box, parts: Sequence[Box], config: Point) -> bool:
    """Whether an obstacle keeps `parts` from coming straight down to `config`."""
    x, y = config[:2]
    left, right = obstacle.left - x - CLEARANCE, obstacle.right - x + CLEARANCE
    top = obstacle.top - y + CLEARANCE
    return any(p.bottom < top and p.left < right and left < p.right for p in parts)


def fly_over(terrain: Sequence[Hump], start: Point, goal: Point, speed: float) -> list[Point]:
    """The configuration after each step to `goal`, cutting no corner of `terrain`.

    Heading and arm are the goal's throughout. The last steps go straight down, whatever is there.
    """
    (x, y, *_), (goal_x, goal_y, theta, arm) = start, goal

    def toward(value: float, target: float) -> float:
        if abs(target - value) <= speed:
            return target
        return value + speed if target > value else value - speed

    def highest(a: float, b: float, floor: float) -> float:
        low, high = (a, b) if a < b else (b, a)
        for left, right, height in terrain:
            if height > floor and left < high and low < right:
                floor = height
        return floor

    path: list[Point] = []
    while x != goal_x or y != goal_y:
        next_x = toward(x, goal_x)
        next_y = toward(y, goal_y if x == goal_x else highest(x, goal_x, goal_y))
        if next_y <= y or highest(x, next_x, y) == y:
            x = next_x
        y = next_y
        path.append((x, y, theta, arm))
    return path
