"""What the two-fingered robot can do with a block on a table: push, carry and roll it.

See `blocks` for the meaning of a side.
"""

from collections.abc import Callable
from math import dist, inf, pi
from typing import NamedTuple

from ..planar.shapes import Pose, Rect
from ..program import Attempt
from .blocks import (
    LOOSE,
    OFF_BALANCE,
    balance,
    clearance,
    edge,
    halves,
    pivot,
    pry_tilt,
    rolled,
    upright,
)
from .grips import STANDOFF, Grip, to_grasp, to_lift, to_pry, to_push, to_topple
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
STRIDE = 0.025  # Metres that it goes in a step after that.
PINCH = 0.04  # Metres that it goes toward the pivot for each metre round, so that friction holds.
WEDGED = 0.018  # Metres a step while a block is pinched against something.
CLIMB = 0.012  # Metres a step while only friction holds a lifted block on its support's side.
EASE = 0.7  # The share of the way to lying flat against its support that it goes in a step.
INCH = 0.001  # Metres. The shortest such step.
HOLD = 0.00005  # Metres a step toward the pivot that keep a lifted block pinched.
LOST = 0.03  # Metres from the fingertip at which a block has got away.
SLIPS = 20  # Steps in which the block does not follow, after which a roll is given up.
SECURE = 0.025  # Metres by which a lifted block's centre is brought past its pivot.
LEVEL = 0.05  # Radians of tilt within which it lies on its support.
ASKEW = 0.25  # Radians between the fingers and a face's normal, so that one corner touches it.


class Touch(NamedTuple):
    """How a fingertip meets the block that it rolls. Lengths are in metres."""

    block: Rect
    pivot: Vector
    radius: float
    """From the pivot to the fingertip."""
    gap: float
    """From the fingertip to the block; negative if they overlap."""
    grounded: bool
    """Whether the block still touches the table."""
    follows: bool
    """Whether the block kept up with the last step."""


Stroke = Callable[[Touch], Vector]
"""How far a fingertip goes in the next step: round the pivot, and toward it."""


def nudge(touch: Touch) -> Vector:
    """From behind, where the block's weight keeps it against the finger."""
    return (STRIDE, PINCH * STRIDE) if touch.follows else (FEEL, max(BITE, touch.gap))


def wedge(touch: Touch, stride: float = WEDGED) -> Vector:
    """For a block pinched against something. The least easing of the pinch would drop it.

    So the step ends along a tangent, where its overshoot leaves the radius as it is.
    """
    if touch.grounded and not touch.follows:
        return nudge(touch)
    return stride, OVERSHOOT / 2 * stride**2 / touch.radius + HOLD


def hoist(touch: Touch, side: int, support: Rect) -> Vector:
    """Slowly up the side of `support`, and inching to where the pivot passes to another corner."""
    to_flat = touch.radius * (side * (touch.block.theta - support.theta) % (pi / 2))
    climbing = touch.pivot[1] < support.bounds()[3] - SQUEEZE
    return wedge(touch, min(CLIMB if climbing else WEDGED, max(EASE * to_flat, INCH)))


def tilted(block: Rect, side: int, tilt: float) -> Callable[[Rect], bool]:
    """A test of whether a block that now stands has been rolled by `tilt` radians."""
    end = block.theta - upright(block).theta - side * tilt
    return lambda later: side * (end - later.theta) > 0


class Handler(TableProgram):
    """A program with skills for blocks. Each fails, without moving, if it has no way in."""

    def push(self, name: str, side: int, x: float, tilt: float = TIPPED) -> Attempt:
        """Push a block, and any that it meets, until its centre is at `x` or it tips by `tilt`."""
        grip = to_push(self.table, name, side)
        if grip is None or not (yield from self.reach(grip.config)):
            return False
        theta, slack = self.pose(name).theta, STANDOFF
        while (length := side * (x - self.pose(name).x)) > ARRIVED:
            start, step = self.config.x, min((length + slack) / OVERSHOOT, self.space.speed[0])
            yield side * step, 0.0, 0.0, 0.0, 0.0
            slack = (OVERSHOOT - 1) * step
            stopped = side * (self.config.x - start) < step / 2
            if stopped or self.jammed() or abs(self.pose(name).theta - theta) > tilt:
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
        return (yield from self.tip(name, side, tilt))

    def shove(self, name: str, side: int) -> Attempt:
        """Tip a block so that its top pushes the next away. It falls back, and leaves a gap."""
        return (yield from self.tip(name, side, pry_tilt(*halves(self.rect(name)))))

    def pry(self, name: str, side: int) -> Attempt:
        """Tip a block against what is ahead, until its foot swings out. It falls back clear."""
        table, block = self.table, self.rect(name)
        until = tilted(block, side, pry_tilt(*halves(block)))
        return (yield from self.roll(name, side, to_pry(table, name, side), wedge, until))

    def tip(self, name: str, side: int, tilt: float) -> Attempt:
        """Roll a standing block on the table, until it is tilted by `tilt` radians."""
        grip, until = to_topple(self.table, name, side), tilted(self.rect(name), side, tilt)
        return (yield from self.roll(name, side, grip, nudge, until, climbs=False))

    def lift(self, name: str, side: int, support: str) -> Attempt:
        """Roll a block that leans on `support` up its side and onto its top."""
        tilt = -side * self.pose(name).theta % (pi / 2)

        def stroke(touch: Touch) -> Vector:
            return hoist(touch, side, self.rect(support))

        def over(block: Rect) -> bool:
            under = self.rect(support)
            (x, _), _ = pivot(block, side, [under], self.floor)
            stays = side * (block.x - x) > SECURE or abs(upright(block).theta) < LEVEL
            return stays and side * (block.x - edge(under, -side)) > STANDOFF

        grip = to_lift(self.table, name, side)
        return (yield from self.roll(name, side, grip, stroke, over, leeway=pi - tilt - ASKEW))

    def roll(
        self,
        name: str,
        side: int,
        grip: Grip | None,
        stroke: Stroke,
        until: Callable[[Rect], bool],
        climbs: bool = True,
        leeway: float = inf,
    ) -> Attempt:
        """Swing a block with a fingertip about its pivot, `until` it has gone far enough.

        If it `climbs`, the pivot passes from the table to whatever it meets.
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
            others = [*table.without(name).blocks.values(), *table.walls] if climbs else []
            (x, y), tightest = pivot(block, side, others, self.floor)
            grounded = block.bounds()[1] < self.floor + LOOSE
            touch = Touch(block, (x, y), dist(at, (x, y)), clearance(block, at), grounded, follows)
            if touch.gap > LOST or min(touch.gap, tightest) < -SQUEEZE:
                return False
            stride, inward = stroke(touch)
            scale, angle = 1 - inward / touch.radius, stride / touch.radius
            at = rolled((x, y), side, angle).point(x + scale * (at[0] - x), y + scale * (at[1] - y))
            tip = tip._replace(lean=min(tip.lean, leeway - side * (first - block.theta)))
            yield self.toward(tip.touching(self.robot, side, at))
            follows = side * (block.theta - self.pose(name).theta) > angle / 2
            slips += not follows
        return False
