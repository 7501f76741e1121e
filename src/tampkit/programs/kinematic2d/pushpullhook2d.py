"""PushPullHook2D: take the hook, bring one of its faces behind the button, and push.

A touched button moves straight away from the face that touched it. So any face will do, pushing
or pulling, if it can be set square to the line from the button to its target.
"""

from collections.abc import Iterator, Sequence
from itertools import pairwise
from math import atan2, cos, dist, pi, sin
from typing import Any

from numpy.typing import NDArray

from ..toolbox.joints import JointSpace, Point
from ..toolbox.planar.motion import SuctionProgram
from ..toolbox.planar.robot import Config, Robot, hand, in_hand, reaching
from ..toolbox.planar.shapes import Pose, Rect
from ..toolbox.planar.world import World
from ..toolbox.program import Attempt, Steps
from ..toolbox.search import find_path

TABLE = Rect.from_corner(0.0, 1.25, 0.0, 3.5, 1.25)  # Not in the observation. It stops the base.
ROBOT, HOOK, BUTTON, TARGET = slice(0, 9), slice(9, 20), slice(20, 29), slice(29, 38)

GRASPS = (0.02, 0.1, 0.2, 0.3, 0.4, 0.5, 0.6)  # Fractions of the shaft, from its free end.
CONTACTS = (0.1, 0.3, 0.5, 0.7, 0.8, 0.9)  # Fractions of either bar, from its free end.
AIMS = (0.0, -0.2, 0.2)  # Radians off the line to the target. Up to 0.33 still meets it.
RUN_UP = 0.045  # Metres from the face to the button before a push. A nudge leaves less than this.
BERTH = 0.01  # Metres that the hook keeps from the button on the way there.
BITE = 0.005  # Metres by which each step of a push overlaps the button.
# A full step swings the hook farther than the button is wide. Paths are searched at these
# fractions of full speed, so that none jumps over the button.
CREEP = (1 / 2, 1 / 2, 1 / 8, 1)


class GeneratedApproach(SuctionProgram[NDArray[Any]]):
    """The observation is flat: the robot, the hook, the movable button and the target button."""

    size = (3.5, 2.5)

    def dimensions(self) -> Robot:
        _, _, _, radius, _, arm_length, _, height, width = self.state[ROBOT].tolist()
        return Robot(radius, arm_length, width, height)

    @property
    def config(self) -> Config:
        x, y, theta, _, arm = self.state[:5].tolist()
        return Config(x, y, theta, arm)

    @property
    def bars(self) -> list[Rect]:
        """The hook's shaft and its tooth, each with x pointing from its free end to the bend."""
        x, y, theta, *_, width, shaft, tooth = self.state[HOOK].tolist()
        bend, half = Pose(x, y, theta), width / 2
        return [
            Rect(-shaft / 2, -half, 0.0, shaft / 2, half).placed(bend),
            Rect(-half, -tooth / 2, pi / 2, tooth / 2, half).placed(bend),
        ]

    @property
    def button(self) -> tuple[float, float]:
        """The centre of the movable button."""
        x, y = self.state[BUTTON][:2].tolist()
        return x, y

    def begin(self) -> None:
        super().begin()
        self.target = self.state[TARGET][:2].tolist()
        self.radius = float(self.state[BUTTON][-1])
        low, high, speed = self.space.low, self.space.high, self.space.speed
        # The arm stays in, so that wherever the hook is let go it can be taken again.
        self.creeping = JointSpace(
            low,
            (high[0], TABLE.bounds()[1] - self.robot.radius, pi, self.robot.radius),
            [fraction * full for fraction, full in zip(CREEP, speed, strict=True)],
            self.space.circular,
        )

    def plan(self) -> Steps:
        """Grasp, line up and push. If no push can be made, lay the hook where it is handier."""
        if not (yield from self.take_hook()):
            return
        world = self.holding(self.config)
        if (yield from self.carry(world, list(self.run_ups(world)))):
            yield from self.push(world)
        else:
            samples = (self.creeping.sample(self.rng) for _ in range(100))
            yield from self.carry(world, [c for c in samples if self.clear(world, c, BERTH)][:3])
        yield from self.follow([], then=False)

    def take_hook(self) -> Attempt:
        """Grasp the shaft from either side, if possible where a push can then be made."""
        shaft = self.bars[0]
        disc = Rect(*self.button, 0.0, self.radius, self.radius)
        world = self.world([*self.bars, disc], low=[TABLE])
        inward = Pose(self.robot.standoff, 0.0, pi)
        grasps = [reaching(f.compose(inward), self.robot.radius) for f in faces(shaft, GRASPS)]
        free = [grasp for grasp in grasps if world.free(grasp)]
        useful = [grasp for grasp in free if any(self.run_ups(self.holding(grasp)))]
        for goals in (useful, free):
            if (path := self.route(world, goals)) is not None:
                return (yield from self.follow(path, then=True))
        return False

    def holding(self, config: Config) -> World:
        """The room, with the hook as it would be held from `config`."""
        return self.world([], held=[in_hand(config, bar) for bar in self.bars], low=[TABLE])

    def run_ups(self, world: World) -> Iterator[Config]:
        """Configurations from which a straight push takes the button to its target."""
        x, y = self.button
        bearing = atan2(self.target[1] - y, self.target[0] - x)
        length = dist((x, y), self.target) - self.radius
        for aim in AIMS:
            start = Pose(x, y, bearing + aim).compose(Pose(-self.radius - RUN_UP, 0.0, 0.0))
            end = start.compose(Pose(length, 0.0, 0.0))
            for bar in world.held:
                for face in faces(bar, CONTACTS):
                    first, last = (
                        reaching(pose.compose(face.inverse()), self.robot.radius)
                        for pose in (start, end)
                    )
                    # The other bar must be farther off, or it would be taken for the pusher.
                    if self.clear(world, first, RUN_UP - world.margin) and world.free(last):
                        yield first

    def carry(self, world: World, goals: Sequence[Point]) -> Attempt:
        """Take the hook to one of `goals` without disturbing the button."""
        here = self.config
        berth = min(BERTH, self.gap(world, here))
        path = find_path(
            self.creeping, lambda config: self.clear(world, config, berth), here, goals, self.rng
        )
        return path is not None and (yield from self.follow(self.hasten(path), vacuum=True))

    def hasten(self, path: list[Point]) -> list[Point]:
        """A creeping path at full speed: only the waypoints that are a whole step apart."""
        kept: list[Point] = [self.config]
        for waypoint, following in pairwise(path):
            if self.space.steps(kept[-1], following) > 1:
                kept.append(waypoint)
        return kept[1:] + path[-1:]

    def push(self, world: World) -> Steps:
        """Nudge the button on with the face that is behind it, while that brings it nearer."""
        before = float("inf")
        while (remaining := dist(self.button, self.target)) < before:
            before, here = remaining, self.config
            bar = min(self.bars, key=lambda bar: bar.distance(*self.button))
            side = bar.pose.inverse().point(*self.button)[1]
            normal = bar.theta + (pi / 2 if side > 0 else -pi / 2)
            length = self.gap(world, here) + BITE
            goal = here._replace(x=here.x + length * cos(normal), y=here.y + length * sin(normal))
            yield from self.move(goal, vacuum=True)

    def gap(self, world: World, config: Point) -> float:
        """Metres between the button and the held hook."""
        x, y = hand(config).inverse().point(*self.button)
        return min(bar.distance(x, y) for bar in world.held) - self.radius

    def clear(self, world: World, config: Point, berth: float) -> bool:
        """Whether the robot and the hook are free, and `berth` metres from the button."""
        return (
            self.gap(world, config) >= berth
            and world.free(config)
            and self.robot.gripper(config).distance(*self.button) > self.radius + berth
        )


def faces(bar: Rect, fractions: Sequence[float]) -> Iterator[Pose]:
    """Points on both long sides of a bar, each heading straight away from it."""
    for fraction in fractions:
        along = (2 * fraction - 1) * bar.half_width
        for side in (-1, 1):
            yield bar.pose.compose(Pose(along, side * bar.half_height, side * pi / 2))
