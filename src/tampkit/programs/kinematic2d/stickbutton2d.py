"""StickButton2D: press the handy buttons with the robot itself, and the rest with the stick.

The stick is held by its lower end, and swung as well as carried: a turn moves its tip five times
as fast as driving does.
"""

from cmath import rect as polar
from collections.abc import Iterable, Iterator
from itertools import pairwise
from math import pi, tau

import numpy as np
from numpy.typing import NDArray

from ..toolbox.joints import Point
from ..toolbox.planar.motion import SceneProgram
from ..toolbox.planar.overhead import CLEARANCE, Box
from ..toolbox.planar.robot import Config, reaching
from ..toolbox.planar.scene import read_rect
from ..toolbox.planar.shapes import Pose, Rect
from ..toolbox.planar.swing import Swing
from ..toolbox.planar.world import World
from ..toolbox.program import Attempt, Steps, features, names
from ..toolbox.search import direct_path

TABLE = Rect.from_corner(0.0, 1.25, 0.0, 3.5, 1.25)  # Not in the observation. It stops the base.
DEPTH = 0.005  # Metres by which to overlap a button.
HEADINGS = [tau * i / 12 - pi for i in range(12)]  # From which the robot may press a button.
# Between the arm and the stick. Held square to the arm, the stick falls short of the far corners.
SLANTS = (pi / 8, pi / 4, 3 * pi / 8)
PROBES = 12  # Points along the stick that may press a button.
SWING_COST = 0.3  # Metres of driving that take as long as a typical swing to a low button.
SWING_REACH = 1.0  # Metres to either side that the stick covers without driving.


class GeneratedApproach(SceneProgram):
    """Points of the plane are complex numbers here, so that a product turns them."""

    size = (3.5, 2.5)

    def begin(self) -> None:
        super().begin()
        self.buttons = {}
        for name in names(self.state, "button"):
            values = features(self.state, name)
            self.buttons[name] = complex(values["x"], values["y"])
            self.touch = values["radius"] - DEPTH
        self.reach = self.robot.arm_length + self.robot.gripper_width / 2 + self.touch
        self.edge = TABLE.bounds()[1] - self.robot.radius - CLEARANCE

    def plan(self) -> Steps:
        """Press the buttons that are on the way to the stick, take it, and press the others."""
        stick = read_rect(self.state, "stick")
        world = self.world([stick], low=[TABLE])
        for name, following in self.errands(stick):
            if not self.pressed(name):
                yield from self.go(world, self.presses(self.buttons[name], following))
        if (yield from self.go(world, self.grasps(stick), grasp=True)):
            yield from self.sweep()
            yield from self.follow([], then=False)

    def errands(self, stick: Rect) -> list[tuple[str, complex | None]]:
        """The buttons to press without the stick, in order, each with the stop that follows it."""
        here, handle = complex(*self.config[:2]), complex(*stick.corners()[0])
        left = {name: at for name, at in self.buttons.items() if not self.pressed(name)}
        low = [name for name, at in left.items() if at.imag < self.edge + self.reach]
        # The x of every place that the stick must go to, whatever is pressed without it.
        visited = [at.real for name, at in left.items() if name not in low]
        stops: list[complex | None] = [here, handle if visited else None]  # None: no stick needed.
        visited.append(handle.real)
        order: list[str] = []
        for name in sorted(low, key=lambda name: -abs(left[name] - handle)):
            at = left[name]
            extra, slot = min(  # The cheapest place in the tour for this button.
                (drive(a, at) + drive(at, b) - drive(a, b), slot)
                for slot, (a, b) in enumerate(pairwise(stops))
            )
            beyond = max(min(visited) - at.real, at.real - max(visited)) - SWING_REACH
            if stops[-1] is None or extra - 2 * self.reach < SWING_COST + max(beyond, 0.0):
                order.insert(slot, name)
                stops.insert(slot + 1, at)
        return list(zip(order, stops[2:], strict=True))

    def presses(self, button: complex, following: complex | None) -> list[Config]:
        """Ways for the gripper or the base to touch a button, the least out of the way first."""
        here, options = self.config, []
        for heading in HEADINGS:
            for distance, theta, arm in (
                (self.reach, heading, self.robot.arm_length),
                (self.robot.radius + self.touch, here.theta, self.robot.radius),
            ):
                base = button - polar(distance, heading)
                config = Config(base.real, base.imag, theta, arm)
                onward = drive(base, following) / self.space.speed[0]
                options.append((self.space.distance(here, config) + onward, config))
        return [config for _, config in sorted(options)]

    def grasps(self, stick: Rect) -> list[Config]:
        """Ways to take the stick by a lower corner, the quickest first."""
        here, options = self.config, []
        for corner, side in zip(stick.corners()[:2], (-1, 1), strict=True):
            for slant in SLANTS:
                facing = Pose(*corner, stick.theta + pi / 2 + side * slant)
                pose = facing.compose(Pose(-self.robot.standoff, 0.0, 0.0))
                options.append(reaching(pose, self.robot.arm_length))
        return sorted(options, key=lambda config: self.space.distance(here, config))

    def go(self, world: World, options: Iterable[Config], grasp: bool = False) -> Attempt:
        """Go to the first of `options` that is in a straight line, or else to any that is free."""
        here, goals = self.config, []
        path = None
        for goal in filter(world.free, options):
            goals.append(goal)
            if (path := direct_path(self.space, world.free, here, goal)) is not None:
                break
        else:
            path = self.route(world, goals)
        return path is not None and (yield from self.follow(path, then=grasp))

    def sweep(self) -> Steps:
        """With the stick in hand, press the cheapest button until none is left."""
        here, stick = self.config, read_rect(self.state, "stick")
        corners = [*stick.corners(), *self.robot.gripper(here).corners()]
        margin = self.robot.radius + CLEARANCE
        floor = Box(margin, margin, self.size[0] - margin, self.edge)
        corners = [(x - here.x, y - here.y) for x, y in corners]
        swing = Swing(here, corners, floor, self.size, self.space)
        left = [name for name in self.buttons if not self.pressed(name)]
        found = swing.stances(list(self.probes(stick)), [self.buttons[name] for name in left])
        stances = {name: each for name, each in zip(left, found, strict=True) if each.size}
        while stances:
            stance = swing.stance(self.config)
            name, goal = cheapest(swing, stance, stances)
            if not (yield from self.follow(swing.path(stance, goal), vacuum=True)):
                break
            del stances[name]
            stances = {name: each for name, each in stances.items() if not self.pressed(name)}

    def probes(self, stick: Rect) -> Iterator[complex]:
        """Where a button would be pressed by the stick or the base, from the base's centre."""
        base = complex(*self.config[:2])
        for i in range(PROBES):
            along = stick.half_height * (1 - 2 * i / PROBES) + self.touch
            yield complex(*stick.pose.point(0.0, along)) - base
        for heading in HEADINGS[::3]:
            yield polar(self.robot.radius + self.touch, heading)

    def pressed(self, name: str) -> bool:
        """Whether a button has turned from red to green."""
        button = features(self.state, name)
        return button["color_g"] > button["color_r"]


def drive(start: complex | None, end: complex | None) -> float:
    """Metres along the slower axis. The end of the task, None, is no distance from anywhere."""
    if start is None or end is None:
        return 0.0
    return max(abs(end.real - start.real), abs(end.imag - start.imag))


def cheapest(
    swing: Swing, stance: Point, stances: dict[str, NDArray[np.float64]]
) -> tuple[str, Point]:
    """The button and stance to go for next: steps to get there, plus steps still to drive."""
    extents = {name: (each[0].min(), each[0].max()) for name, each in stances.items()}
    options = []
    for name, (x, y, turn) in stances.items():
        driving = np.maximum(abs(x - stance[0]), abs(y - stance[1])) / swing.speed
        cost = np.maximum(driving, abs(turn - stance[2]) / swing.turn_speed)
        if others := [extent for other, extent in extents.items() if other != name]:
            # The base must yet go as far west as `west`, and as far east as `east`.
            west = np.minimum(x, min(high for _, high in others))
            east = np.maximum(x, max(low for low, _ in others))
            cost += (east - west + np.minimum(x - west, east - x)) / swing.speed
        best = cost.argmin()
        options.append((cost[best], name, tuple(stances[name][:, best].tolist())))
    return min(options)[1:]
