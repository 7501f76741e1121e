"""Moving the two-fingered robot of the dynamic 2D environments.

Nothing loose can stop it, so it is up to the program not to crush things: see `Program.plan`.
"""

from collections.abc import Callable, Iterable, Sequence
from math import cos, pi, sin
from typing import NamedTuple

from ..joints import JointSpace, Point
from ..planar.shapes import Pose, Rect
from ..program import Action, Attempt, Program, State, Steps, features
from ..search import find_path
from .servo import OVERSHOOT

ARRIVED = 0.02  # Steps from a goal.
STALLED = 3  # Steps more than a motion should take, after which a wall must be in its way.


class Config(NamedTuple):
    """The base's pose, the palm's distance from the base's centre, and the fingers' distance."""

    x: float
    y: float
    theta: float
    arm: float
    gap: float

    @property
    def palm(self) -> Pose:
        """The frame at the palm's centre, with x pointing along the fingers."""
        x, y, theta, arm, _ = self
        return Pose(x + arm * cos(theta), y + arm * sin(theta), theta)

    def with_palm(self, palm: Pose) -> "Config":
        """The same arm and fingers, with the base where it puts the palm at `palm`."""
        return Config(*palm.point(-self.arm, 0.0), palm.theta, self.arm, self.gap)


class Robot(NamedTuple):
    """The robot's dimensions, metres. The arm is at its shortest when it is `radius` long."""

    radius: float
    arm_length: float
    palm_depth: float
    palm_width: float
    finger_length: float
    finger_width: float

    def parts(self, config: Point) -> list[Rect]:
        """The left finger, the right finger, the palm and the arm."""
        _, _, _, arm, gap = config
        palm = Config(*config).palm
        length, width, depth = self.finger_length / 2, self.finger_width / 2, self.palm_depth / 2
        return [
            Rect(*palm.point(length, gap / 2), palm.theta, length, width),
            Rect(*palm.point(length, -gap / 2), palm.theta, length, width),
            Rect(*palm, depth, self.palm_width / 2),
            Rect(*palm.point(-arm / 2, 0.0), palm.theta, arm / 2, depth),
        ]

    def touches(self, config: Point, obstacles: Iterable[Rect], margin: float) -> bool:
        """Whether any of the robot is within `margin` of an obstacle."""
        x, y, _, arm, _ = config
        reach = arm + self.finger_length + self.finger_width + margin
        parts: list[Rect] = []
        for rect in obstacles:
            distance = rect.distance(x, y)
            if distance < self.radius + margin:
                return True
            if distance < reach:
                parts = parts or self.parts(config)
                if any(part.overlaps(rect, margin) for part in parts):
                    return True
        return False


class GripperProgram(Program[State]):
    """A program for the two-fingered robot."""

    size: tuple[float, float]
    """Width and height of the room, metres. Its walls are not in the observation."""

    def begin(self) -> None:
        """Measure the robot and its configuration space."""
        self._robot = self.state.get_object_from_name("robot")
        order = list(self.state.type_features[self._robot.type])
        self._axes = [order.index(f) for f in ("x", "y", "theta", "arm_joint", "finger_gap")]
        values = features(self.state, self._robot)
        sizes = "base_radius arm_length gripper_base_width gripper_base_height"
        self.robot = robot = Robot(
            *(values[size] for size in [*sizes.split(), "finger_width", "finger_height"])
        )
        # The heading is not circular: the simulator's grasp test fails beyond half a turn.
        self.space = JointSpace(
            low=(0.0, 0.0, -pi, robot.radius, 2 * robot.finger_width),
            high=(*self.size, pi, robot.arm_length, robot.palm_width),
            speed=self.action_space.high.tolist(),
        )

    @property
    def config(self) -> Config:
        """Where the robot is now."""
        values = self.state[self._robot].tolist()
        return Config(*(values[axis] for axis in self._axes))

    def pose(self, name: str) -> Pose:
        """Where an object is now."""
        return Pose(*self.state[self.state.get_object_from_name(name)][:3].tolist())

    def rect(self, name: str) -> Rect:
        """A rectangular object, as it is now."""
        values = features(self.state, name)
        return Rect(*self.pose(name), values["width"] / 2, values["height"] / 2)

    def bars(self, name: str) -> list[Rect]:
        """The two legs of an L in its own frame, each with x pointing from free end to bend."""
        values = features(self.state, name)
        half, first, second = (values[f] / 2 for f in ("width", "length_side1", "length_side2"))
        return [Rect(-first, -half, 0.0, first, half), Rect(-half, -second, pi / 2, second, half)]

    def holds(self, name: str) -> bool:
        """Whether an object is in the gripper."""
        return bool(self.state.get(self.state.get_object_from_name(name), "held") > 0.5)

    def toward(self, goal: Point, pace: float = 1.0, gently: bool = False) -> Action:
        """One step of the straight line to `goal`, at `pace` times full speed.

        A gentle step is cut short so that not even its overshoot passes the goal.
        """
        here = self.config
        steps = max(self.space.distance(here, goal) / pace, OVERSHOOT if gently else 1.0)
        return [change / steps for change in self.space.difference(here, goal)]

    def move(self, goal: Point, gently: bool = False, unless: Callable[[], bool] = bool) -> Attempt:
        """Go straight to `goal`. False if a wall is in the way, or as soon as `unless` holds."""
        for _ in range(self.space.steps(self.config, goal) + STALLED):
            distance = self.space.distance(self.config, goal)
            if distance < ARRIVED:
                return True
            yield self.toward(goal, gently=gently and distance > 0.25)
            if unless():
                return False
        return self.space.distance(self.config, goal) < ARRIVED

    def travel(self, goals: Sequence[Point], free: Callable[[Point], bool]) -> Attempt:
        """Go to one of `goals` through `free` configurations. False if no way is found."""
        path = find_path(self.space, free, self.config, list(filter(free, goals)), self.rng, 150)
        if path is None:
            return False
        for waypoint in path[:-1]:
            yield self.toward(waypoint)
        return not path or (yield from self.move(path[-1], gently=True))

    def grasp(self, name: str) -> Attempt:
        """Close the fingers until they hold the object, or meet."""
        shut = self.config._replace(gap=2 * self.robot.finger_width)
        yield from self.move(shut, unless=lambda: self.holds(name))
        return self.holds(name)

    def release(self) -> Steps:
        """Open the fingers by one step."""
        yield 0.0, 0.0, 0.0, 0.0, self.space.speed[4]
