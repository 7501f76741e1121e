"""Moving the two-fingered robot among blocks on a table, seen from the side, with y up."""

from collections.abc import Callable, Iterable
from functools import partial
from math import cos, pi, sin
from typing import NamedTuple

from ..joints import JointSpace, Point
from ..planar.shapes import Rect
from ..program import Action, Attempt, Steps
from .gripper import Config, GripperProgram, Robot

DOWN = -pi / 2
SNUG = 0.003  # Metres of clearance on a slow, straight way in or out.
ROOMY = 0.025  # Metres of clearance at full speed, where every step overshoots.
TURN = 0.1  # Radians a step. In faster turns the fingers creep along the arm, unobserved.
CREEP = 0.03  # Metres of that creep in a step, over the square of the step's radians.
WAY_OUT = 0.5  # Metres, at most, of the straight way between a tight spot and the open.
SLANTS = [(x, y) for y in (0.7, 0.0, -0.2) for x in (-0.7, 0.7)]  # If up and back are shut.
SEARCHES = 3  # Tries at finding a path.
PATIENCE = 10  # Tries at getting into the open, or at waiting for the blocks to rest.
STILL = 0.002  # Metres that a block at rest may move in a step.


class Table(NamedTuple):
    """A scene, real or imagined, in which to test where the robot fits."""

    robot: Robot
    size: tuple[float, float]
    floor: float
    blocks: dict[str, Rect]
    load: Rect | None = None
    """The block in the gripper, in the palm's frame."""

    @property
    def walls(self) -> list[Rect]:
        """The walls at the table's two ends."""
        width, height = self.size
        return [Rect(x, 0.0, 0.0, 1.0, height) for x in (-1.0, width + 1.0)]

    def without(self, name: str) -> "Table":
        """The same scene, less one block."""
        return self._replace(blocks={n: rect for n, rect in self.blocks.items() if n != name})

    def free(self, config: Point, margin: float = SNUG) -> bool:
        """Whether the robot and its load are `margin` clear of the blocks, table and walls.

        The base may come nearer to a wall, which stops it without harm.
        """
        robot, (width, height), (x, y, _, arm, _) = self.robot, self.size, config
        walls = min(x, width - x, y - self.floor, height - y)
        if walls < robot.radius + min(margin, SNUG) or robot.touches(
            config, self.blocks.values(), margin
        ):
            return False
        parts = robot.parts(config)[:3] if walls < arm + robot.palm_width else []
        if self.load:
            parts.append(load := self.load.placed(Config(*config).palm))
            if any(load.overlaps(block, margin) for block in self.blocks.values()):
                return False
        return all(
            min(left, width - right, bottom - self.floor, height - top) >= margin
            for left, bottom, right, top in map(Rect.bounds, parts)
        )

    def doorstep(self, config: Config, margin: float = SNUG) -> Config | None:
        """A configuration in the open that a straight line from `config` leads to."""
        back = -cos(config.theta), -sin(config.theta)
        ways = [(0.0, 1.0), back, *SLANTS, (0.0, -1.0)]
        for step in range(1, int(WAY_OUT / ROOMY)):
            for way in list(ways):
                x, y = config.x + step * ROOMY * way[0], config.y + step * ROOMY * way[1]
                there = config._replace(x=x, y=y)
                if not self.free(there, margin):
                    ways.remove(way)
                elif self.free(there, ROOMY):
                    return there
        return None

    def first_free(self, configs: Iterable[Config]) -> Config | None:
        """The first of the configurations that is free."""
        return next(filter(self.free, configs), None)


class TableProgram(GripperProgram):
    """A program for a robot that keeps its arm out, over the blocks named in `names`."""

    floor: float
    """The height of the table's top."""
    names: list[str]

    def begin(self) -> None:
        super().begin()
        radius, arm, (width, height) = self.robot.radius, self.robot.arm_length, self.size
        speed = self.space.speed
        self.space = JointSpace(
            low=(radius, self.floor + radius, -pi, arm, self.space.low[4]),
            high=(width - radius, height - radius, 0.0, arm, self.space.high[4]),
            speed=(*speed[:2], TURN, *speed[3:]),
        )

    @property
    def table(self) -> Table:
        """The scene as it is now."""
        blocks = {name: self.rect(name) for name in self.names}
        held = next(filter(self.holds, self.names), "")
        load = blocks.pop(held).placed(self.config.palm.inverse()) if held else None
        return Table(self.robot, self.size, self.floor, blocks, load)

    def keeping_hold(self, goal: Point) -> Point:
        """The goal, with the fingers as they are if they hold a block: any opening drops it."""
        holding = any(map(self.holds, self.names))
        return Config(*goal)._replace(gap=self.config.gap) if holding else goal

    def move(self, goal: Point, gently: bool = False, unless: Callable[[], bool] = bool) -> Attempt:
        return super().move(self.keeping_hold(goal), gently, unless)

    def toward(self, goal: Point, pace: float = 1.0, gently: bool = False) -> Action:
        action = super().toward(self.keeping_hold(goal), pace, gently)
        length = self.robot.finger_length + CREEP * action[2] ** 2
        self.robot = self.robot._replace(finger_length=length)
        return action

    def reach(self, goal: Config) -> Attempt:
        """Withdraw from where the robot is, and go to `goal` without touching anything."""
        yield from self.withdraw()
        table = self.table
        door = table.doorstep(goal)
        if door is None:
            return False
        for _ in range(SEARCHES):
            if (yield from self.travel([door], partial(table.free, margin=ROOMY))):
                return (yield from self.move(goal, gently=True))
        return False

    def withdraw(self) -> Steps:
        """Back off into the open; if no way is clear, straight up."""
        for _ in range(PATIENCE):
            table, here = self.table, self.config
            if table.free(here, ROOMY):
                break
            door = table.doorstep(here, -SNUG) or here._replace(y=here.y + 2 * ROOMY)
            yield from self.move(door._replace(y=door.y + SNUG), gently=True)

    def settle(self) -> Steps:
        """Let go, back off, and wait until the blocks are at rest."""
        for _ in range(PATIENCE):
            if self.table.load:
                yield from self.release()
            yield from self.withdraw()
            objects = map(self.state.get_object_from_name, self.names)
            if all(abs(self.state.get(obj, v)) < STILL for obj in objects for v in ("vx", "vy")):
                break
            yield self.idle()

    def stretch(self) -> Steps:
        """Put the arm out. It never moves in a turn, as that would push the palm off its axis."""
        while (here := self.config).arm < self.robot.arm_length - ROOMY:
            table, out = self.table, here._replace(arm=self.robot.arm_length)
            if all(table.free(config, ROOMY) for config in self.space.line(here, out)):
                yield from self.move(out)
            elif not table.free(here, ROOMY):
                yield from self.withdraw()
            elif here.y < self.size[1] / 2:
                yield from self.move(here._replace(y=here.y + 2 * ROOMY))
            else:
                yield from self.move(here._replace(theta=here.theta - TURN))
