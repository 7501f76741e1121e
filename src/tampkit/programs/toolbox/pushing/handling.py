"""What the two-fingered robot can do with a block on a table: push, carry and roll it.

See `blocks` for the meaning of a side.
"""

from collections.abc import Callable
from math import dist, inf, pi
from typing import NamedTuple

from ..planar.shapes import Pose, Rect
from ..program import Attempt
from .blocks import OFF_BALANCE, balance, clearance, edge, halves, pivot, pry_tilt, rolled, upright
from .grips import STANDOFF, Grip, to_grasp, to_lift, to_push, to_topple
from .servo import OVERSHOOT
from .shunting import squeezed
from .slider import Vector
from .tabletop import TableProgram

ARRIVED = 0.004  # Metres from the end of a push.
JAM = 0.03  # Metres of overlap that end a push. Blocks overlap less as they meet at speed.
SQUEEZE = 0.012  # Metres of overlap that end a roll.
TIPPED = 0.2  # Radians by which a block may tip in a push.

FEEL = 0.008  # Metres that a fingertip goes in a step, until a block follows it.
BITE = 0.002  # Metres a step by which it bears toward the pivot until then.
LOST = 0.03  # Metres from the fingertip at which a block has got away.
SLIPS = 20  # Steps in which the block does not follow, after which a roll is given up.
SECURE = 0.05  # Metres by which a lifted block's centre is brought past the edge of its support.
ASKEW = 0.25  # Radians between the fingers and a face's normal, so that one corner touches it.


class Style(NamedTuple):
    """How a block is rolled."""

    stride: float
    """Metres that the fingertip goes in a step, while the block follows it."""
    pinch: float
    """Metres that the finger goes toward the pivot for each metre round, so that friction holds."""
    climbs: bool
    """Whether the pivot passes from the table to whatever the block meets."""


FREE = Style(0.025, 0.04, climbs=False)
BRACED = Style(0.025, 0.022, climbs=True)  # With a harder pinch, the block squirts out.
LIFTED = Style(0.01, 0.02, climbs=True)  # In longer strides, it drops as each overshoot ends.


class Handler(TableProgram):
    """A program with skills for blocks. Each fails, without moving, if it has no way in."""

    def push(self, name: str, side: int, x: float) -> Attempt:
        """Push a block, and any that it meets, until its centre is at `x`."""
        grip = to_push(self.table, name, side)
        if grip is None or not (yield from self.reach(grip.config)):
            return False
        theta, slack = self.pose(name).theta, STANDOFF
        while (length := side * (x - self.pose(name).x)) > ARRIVED:
            start, step = self.config.x, min((length + slack) / OVERSHOOT, self.space.speed[0])
            yield side * step, 0.0, 0.0, 0.0, 0.0
            slack = (OVERSHOOT - 1) * step
            stopped = side * (self.config.x - start) < step / 2
            if stopped or self.jammed() or abs(self.pose(name).theta - theta) > TIPPED:
                return False
        return True

    def jammed(self) -> bool:
        """Whether blocks are being pressed into each other or into a wall."""
        table = self.table
        return squeezed(list(table.blocks.values()), table.walls, JAM)

    def carry(self, name: str, place: Vector) -> Attempt:
        """Grasp a block, and stand it with the middle of its base at `place`."""
        start = to_grasp(self.table, name)
        if not (start and (yield from self.reach(start)) and (yield from self.grasp(name))):
            return False
        block, here = upright(self.rect(name)), self.config
        there = Pose(place[0], place[1] + block.half_height + STANDOFF, 0.0)
        palm = there.compose(block.pose.inverse()).compose(here.palm)
        return (yield from self.reach(here.with_palm(palm)))

    def topple(self, name: str, side: int) -> Attempt:
        """Tip a block over its front edge."""
        tilt = balance(*halves(self.rect(name))) + OFF_BALANCE / 2
        return (yield from self.tip(name, side, tilt, FREE))

    def shove(self, name: str, side: int) -> Attempt:
        """Tip a block so that its top pushes the next away. It falls back, and leaves a gap."""
        return (yield from self.tip(name, side, pry_tilt(*halves(self.rect(name))), FREE))

    def pry(self, name: str, side: int) -> Attempt:
        """Tip a block against what cannot move, until its foot swings out. It falls back clear."""
        return (yield from self.tip(name, side, pry_tilt(*halves(self.rect(name))), BRACED))

    def tip(self, name: str, side: int, tilt: float, style: Style) -> Attempt:
        """Roll a standing block until it is tilted by `tilt` radians."""
        block, grip = self.rect(name), to_topple(self.table, name, side)
        end = block.theta - upright(block).theta - side * tilt
        return (yield from self.roll(name, side, grip, lambda b: side * (end - b.theta) > 0, style))

    def lift(self, name: str, side: int, support: str) -> Attempt:
        """Roll a block that leans on `support` up its side and onto its top."""
        table = self.table
        tilt = -side * table.blocks[name].theta % (pi / 2)

        def over(block: Rect) -> bool:
            return side * (block.x - edge(self.rect(support), -side)) > SECURE

        grip = to_lift(table, name, side)
        return (yield from self.roll(name, side, grip, over, LIFTED, pi - tilt - ASKEW))

    def roll(
        self,
        name: str,
        side: int,
        grip: Grip | None,
        until: Callable[[Rect], bool],
        style: Style,
        leeway: float = inf,
    ) -> Attempt:
        """Swing a block about its pivot with a fingertip, `until` it has gone far enough.

        The gripper's lean is kept under `leeway`, less the angle rolled so far.
        """
        if grip is None or not (yield from self.reach(grip.config)):
            return False
        tip, first, follows, slips = grip.tip, self.pose(name).theta, False, 0
        while slips < SLIPS:
            table = self.table
            block = table.blocks[name]
            if until(block):
                return True
            at = self.config.palm.point(*tip.offset(self.robot, side))
            gap = clearance(block, at)
            others = [*table.without(name).blocks.values(), *table.walls] if style.climbs else []
            (x, y), tightest = pivot(block, side, others, self.floor)
            if gap > LOST or min(gap, tightest) < -SQUEEZE:
                return False
            stride = style.stride if follows else FEEL
            inward = style.pinch * stride if follows else max(BITE, gap)
            radius = dist(at, (x, y))
            scale, angle = 1 - inward / radius, stride / radius
            at = rolled((x, y), side, angle).point(x + scale * (at[0] - x), y + scale * (at[1] - y))
            tip = tip._replace(lean=min(tip.lean, leeway - side * (first - block.theta)))
            yield self.toward(tip.touching(self.robot, side, at))
            follows = side * (block.theta - self.pose(name).theta) > angle / 2
            slips += not follows
        return False
