"""Moving the suction robot.

The simulator drops a whole action, vacuum included, if it would end in a collision. It moves the
objects that were held *before* the action. So the vacuum can come on with the last step toward an
object, and go off with the last step of carrying it: neither costs a step of its own.
"""

from collections.abc import Iterable, Sequence
from math import pi

from ..joints import JointSpace, Point
from ..program import Attempt, Observation, Program, State
from ..search import find_path
from .robot import Config, Robot
from .scene import read_config, read_robot
from .shapes import Rect
from .world import World

ARRIVED = 1e-3  # Steps from a waypoint. Any farther, and the step toward it was refused.


class SuctionProgram(Program[Observation]):
    """A program for the suction robot, whatever the form of its observations."""

    size: tuple[float, float]
    """Width and height of the room, metres. Its walls are not in the observation."""
    robot: Robot
    space: JointSpace

    def dimensions(self) -> Robot:
        """Read the robot's dimensions from `self.state`."""
        raise NotImplementedError

    @property
    def config(self) -> Config:
        """Where the robot is now."""
        raise NotImplementedError

    def begin(self) -> None:
        """Measure the robot and its configuration space."""
        self.robot = self.dimensions()
        radius, (width, height) = self.robot.radius, self.size
        self.space = JointSpace(
            low=(radius, radius, -pi, radius),
            high=(width - radius, height - radius, pi, self.robot.arm_length),
            speed=self.action_space.high[:4].tolist(),
            circular=(2,),
        )

    def world(
        self, obstacles: Iterable[Rect], held: Iterable[Rect] = (), low: Iterable[Rect] = ()
    ) -> World:
        """This robot in this room; see `World`."""
        return World(self.robot, self.size, obstacles, held, low)

    def route(
        self, world: World, goals: Sequence[Point], start: Point | None = None, samples: int = 500
    ) -> list[Point] | None:
        """A free path to one of `goals`, which must be free, from `start` or else from here."""
        return find_path(self.space, world.free, start or self.config, goals, self.rng, samples)

    def follow(
        self, path: Sequence[Point], vacuum: bool = False, then: bool | None = None
    ) -> Attempt:
        """Take one step to each configuration in turn. False as soon as a step is refused.

        `then` is the vacuum on arrival, if it is to change: True grasps and False releases.
        """
        here = self.config
        if not path and then is not None:
            path = [here]
        for index, waypoint in enumerate(path, start=1):
            suck = then if then is not None and index == len(path) else vacuum
            yield (*self.space.difference(here, waypoint), float(suck))
            here = self.config
            if self.space.distance(here, waypoint) > ARRIVED:
                return False
        return True

    def move(self, goal: Point, vacuum: bool = False, then: bool | None = None) -> Attempt:
        """Go straight to `goal` with all axes at once, the slowest at full speed; see `follow`."""
        return self.follow(self.space.line(self.config, goal), vacuum, then)


class SceneProgram(SuctionProgram[State]):
    """A program for the suction robot that is given object-centric states."""

    def begin(self) -> None:
        self._robot_object = self.state.get_object_from_name("robot")
        super().begin()

    def dimensions(self) -> Robot:
        return read_robot(self.state)

    @property
    def config(self) -> Config:
        return read_config(self.state, self._robot_object)
