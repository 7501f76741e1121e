"""Where the two-fingered robot can get at a block on a table: to push, grasp, topple or lift it.

Each function gives the best configuration that is free, or None. See `blocks` for what a side is.
"""

from collections.abc import Iterable
from math import cos, sin
from typing import NamedTuple

import numpy as np

from ..planar.shapes import Pose
from .blocks import LOOSE, halves, rear_at, upright, width
from .gripper import Config, Robot
from .slider import Vector
from .tabletop import DOWN, SNUG, Table

STANDOFF = 2 * SNUG  # Metres between a finger and a block, before it moves in.
RUNG = 0.04  # Metres between the heights at which a push is tried.
STEADY = 0.85  # The highest push that slides a block without tipping it, over its width.
SQUAT = 0.93  # The same for a push on its corner, which also bears down.
TALL = 1.1  # The same again for a hook that leans back by more than `STEEP`.
STEEP = 1.0  # Radians.
WEDGE = 0.3  # How far below its top a block is pried, over its width.
GRIP = 0.07  # Metres from the palm's centre to the top of a block that it grasps.
# The `Tip.lean` and `Tip.back` of hooks for ever narrower gaps.
HOOKS = ((-0.25, 0.05), (-0.5, 0.04), (-0.8, 0.025), (-1.1, 0.025), (-1.17, 0.012))
LIFT_LEANS = (1.47, 1.35, 1.2)  # The flatter the fingers, the farther under a block they reach.


class Tip(NamedTuple):
    """A point on the side of a finger, and how the gripper is held to push with it."""

    gap: float
    across: float
    """Metres from the arm's axis, toward the front when the gripper points down."""
    lean: float
    """Radians by which the gripper is turned from pointing down, toward the front."""
    back: float = 0.0
    """Metres from the end of the finger."""

    @classmethod
    def of(cls, robot: Robot, shut: bool, lean: float, back: float = 0.0) -> "Tip":
        """A point on the front finger, with the fingers shut or wide open."""
        gap = 2 * robot.finger_width if shut else robot.palm_width
        return cls(gap, (gap + robot.finger_width) / 2, lean, back)

    def offset(self, robot: Robot, side: int) -> Vector:
        """The point in the palm's frame."""
        return robot.finger_length - self.back, side * self.across

    def touching(self, robot: Robot, side: int, at: Vector) -> Config:
        """The configuration that has this point at `at`."""
        x, y = self.offset(robot, side)
        palm = Pose(*at, DOWN + side * self.lean).compose(Pose(-x, -y, 0.0))
        return Config(0, 0, 0, robot.arm_length, self.gap).with_palm(palm)


class Grip(NamedTuple):
    """A configuration in which `tip` is about to touch a block."""

    config: Config
    tip: Tip


def first_grip(table: Table, side: int, options: Iterable[tuple[Tip, Vector]]) -> Grip | None:
    """The first of the tips that can be at its point."""
    grips = (Grip(tip.touching(table.robot, side, at), tip) for tip, at in options)
    return next((grip for grip in grips if table.free(grip.config)), None)


def on_rear(
    table: Table, name: str, side: int, heights: Iterable[float], tips: list[Tip]
) -> Grip | None:
    """A fingertip behind a block, at the first of `heights` where there is room."""
    block = table.blocks[name]
    points = ((rear_at(block, side, y) - side * STANDOFF, y) for y in heights)
    return first_grip(table, side, ((tip, at) for at in points for tip in tips))


def on_corner(table: Table, name: str, side: int) -> Grip | None:
    """A finger hooked over a block's rear top corner, which takes only a narrow gap behind it."""
    block = upright(table.blocks[name])
    x, y = block.pose.point(-side * block.half_width, block.half_height)
    options = (
        (tip, (x - side * STANDOFF * cos(tip.lean), y - STANDOFF * sin(tip.lean)))
        for tip in (Tip.of(table.robot, True, *hook) for hook in HOOKS)
    )
    return first_grip(table, side, options)


def is_squat(width: float, height: float) -> bool:
    """Whether a block slides, rather than tips, however it is hooked by its corner."""
    return height < SQUAT * width


def hook(table: Table, name: str, side: int, to_slide: bool) -> Grip | None:
    """A grip `on_corner`, if from there the block would slide, or tip, as it is meant to."""
    grip = on_corner(table, name, side)
    if grip is None:
        return None
    half_width, half_height = halves(table.blocks[name])
    slides = half_height < (TALL if -grip.tip.lean > STEEP else SQUAT) * half_width
    return grip if slides == to_slide else None


def below_top(table: Table, name: str, side: int, depth: float) -> Grip | None:
    """The shut fingers on a block's rear, `depth` metres below its top."""
    tips = [Tip.of(table.robot, True, lean) for lean in (0.35, 0.0)]
    return on_rear(table, name, side, [table.blocks[name].bounds()[3] - depth], tips)


def to_push(table: Table, name: str, side: int) -> Grip | None:
    """As low as there is room, and not so high that the block would tip."""
    robot, block = table.robot, upright(table.blocks[name])
    _, bottom, _, top = block.bounds()
    highest = min(top - RUNG / 2, bottom + STEADY * 2 * block.half_width)
    heights = bottom + RUNG / 2, highest - 2 * RUNG, highest - RUNG, highest
    tips = [Tip.of(robot, False, 0.0), *(Tip.of(robot, True, a) for a in (0.0, 0.35, 0.7))]
    grip = on_rear(table, name, side, heights, tips)
    return grip or hook(table, name, side, to_slide=True)


def to_topple(table: Table, name: str, side: int) -> Grip | None:
    """High on the rear, or else on the corner."""
    return below_top(table, name, side, RUNG) or hook(table, name, side, to_slide=False)


def to_pry(table: Table, name: str, side: int) -> Grip | None:
    """Somewhat down the rear, so that the block wedges against what is ahead; else as to topple."""
    grip = below_top(table, name, side, WEDGE * width(table.blocks[name]))
    return grip or to_topple(table, name, side)


def to_lift(table: Table, name: str, side: int) -> Grip | None:
    """The lower finger far under a block that leans toward `side`, and the upper one over it."""
    robot = table.robot
    _, heel = min(table.blocks[name].corners(), key=lambda corner: side * corner[0])
    inside = (robot.finger_width - robot.palm_width) / 2
    tips = [Tip(robot.palm_width, inside, lean) for lean in LIFT_LEANS]
    lowest = table.floor + robot.finger_width + LOOSE
    return on_rear(table, name, side, np.arange(lowest, heel, RUNG / 2).tolist(), tips)


def to_grasp(table: Table, name: str) -> Config | None:
    """Astride a block from above, if it fits between the fingers."""
    robot, block = table.robot, upright(table.blocks[name])
    spare = robot.palm_width - robot.finger_width - 2 * block.half_width
    if spare <= STANDOFF:
        return None
    narrow, aside = robot.palm_width - max(spare - 2 * STANDOFF, 0.0), spare / 2 - 1.1 * SNUG
    return table.first_free(
        Config(0, 0, 0, robot.arm_length, gap).with_palm(
            block.pose.compose(Pose(x, block.half_height + GRIP, DOWN))
        )
        for x, gap in ((0.0, narrow), (aside, robot.palm_width), (-aside, robot.palm_width))
    )
