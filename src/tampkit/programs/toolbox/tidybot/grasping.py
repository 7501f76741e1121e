"""Picking and placing. A program for the TidyBot subclasses `TidyBotProgram`:

def plan(self) -> Steps:
    cube = self.body("cube")
    if (yield from self.pick(cube.name, box_grasps(cube.box, pitch=DOWN, reach=0.45))):
        yield from self.place(self.carrying(self.aim, to=(1.0, 0.0, 0.02)))
"""

from collections.abc import Sequence
from math import atan2, cos, sin
from typing import NamedTuple

import numpy as np

from ..joints import wrap
from ..program import Attempt, Steps
from ..spatial.poses import Vector, apply, inverse
from ..spatial.solids import Box, Obstacles
from .kinematics import TIP, Aim, config_of
from .motion import WIDEST, MotionProgram

PAD_HALF_WIDTH = 0.011
DEPTH = 0.025  # The grip point is at most this far below the top of a cuboid.
SKIM = 0.004  # Kept between the pads and what an object rests on.
SLACK = 0.024  # The open pads are this much further apart than the object is wide.
SNUG = 0.004  # A grasp with this much room around the hand is as good as any.
HOVER = 0.06  # How far above a grasp the hand comes down from, and lifts to.
LOOSE = 0.012  # A tolerance for passing through a configuration on the way to another.
IN_HAND = 0.012  # An object further than this from the grip point is not held.
SLIP = 0.015  # Nor is one that moved this far in the hand while it was being lifted.


class Grasp(NamedTuple):
    """Where the hand closes, and on how many metres."""

    aim: Aim
    width: float


def box_grasps(
    box: Box, pitch: float, reach: float, offset: float = 0.0, heading: float | None = None
) -> list[Grasp]:
    """Grasps across each level side of a resting cuboid that fits the hand, from both ends.

    They are `offset` from its centre toward the robot. The base lines up with the cuboid, unless a
    `heading` is given for the arm: then the wrist does, which needs the hand to point down.
    """
    *level, upright = np.argsort(np.abs(box.pose[2, :3])).tolist()
    half_height = float(box.half[upright])
    lowest = SKIM + TIP * sin(pitch) + PAD_HALF_WIDTH * cos(pitch) - half_height
    centre = box.pose[:3, 3] + (0.0, 0.0, max(0.0, half_height - DEPTH, lowest))
    grasps = []
    for across, along in (level, level[::-1]):
        width = 2 * float(box.half[across])
        for ahead in (box.pose[:3, along], -box.pose[:3, along]) if width < WIDEST else ():
            x, y, z = (centre - offset * ahead).tolist()
            aim = Aim(x, y, z, atan2(ahead[1], ahead[0]), pitch, reach)
            if heading is not None:
                aim = aim._replace(heading=heading, roll=wrap(heading - aim.heading))
            grasps.append(Grasp(aim, width))
    return grasps


class TidyBotProgram(MotionProgram):
    """Adds picking and placing, each of which says whether it worked."""

    def steps_to(self, aim: Aim) -> float:
        """How long the way to `aim` would take with nothing in it."""
        return self.space.distance(self.config, config_of(aim))

    def best_grasp(self, name: str, grasps: Sequence[Grasp]) -> tuple[Grasp, float]:
        """The quickest of the grasps with the most room, up to `SNUG`, and that room.

        After a plan has failed, chance has a say, so that the same mistake is not made for ever.
        """
        gap, self.gap = self.gap, min(max(grasp.width for grasp in grasps) + SLACK, WIDEST)
        configs = [config_of(grasp.aim) for grasp in grasps]
        rooms = [min(room, SNUG) for room in self.world(ignoring=name).clearances(configs)]
        self.gap = gap

        def cost(index: int) -> float:
            steps = np.abs(self.space.difference(self.config, configs[index])) / self.space.speed
            chance = self.rng.uniform(0, 20 * min(self.attempt, 5))
            # The sum breaks ties, which are common while one slow joint sets the time.
            return float(steps.max() + 0.1 * steps.sum() - 10_000 * rooms[index] + chance)

        best = min(range(len(grasps)), key=cost)
        return grasps[best], rooms[best]

    def pick(self, name: str, grasps: Sequence[Grasp], hover: float = HOVER) -> Attempt:
        """Come down from `hover` above the best of the grasps, close, and lift as far again.

        On failure the hand is left open, above the object.
        """
        self.held = None
        (aim, width), _ = self.best_grasp(name, grasps)
        self.gap = min(width + SLACK, WIDEST)
        above, opening = aim.moved(z=hover), self.gap
        yield from self.travel(above, LOOSE)
        yield from self.glide(aim)
        yield from self.close()
        before = self.in_hand(name)
        yield from self.glide(above, tolerance=np.inf)
        if np.linalg.norm(np.subtract(self.in_hand(name), before)) < SLIP and self.holding(name):
            self.held = name
            return True
        self.gap = opening
        yield from self.wait(2)
        return False

    def close(self) -> Steps:
        """Grip. The pads cover about two thirds of their travel in a step."""
        self.gap = 0.0
        yield from self.wait(2)

    def release(self, slack: float = SLACK) -> Steps:
        """Open to `slack` more than the width of what is held, or fully if that is unknown."""
        box = self.clutter().get(self.held or "")
        width = (
            WIDEST if box is None else 2 * np.abs(self.hand[:3, 0] @ box.pose[:3, :3]) @ box.half
        )
        self.gap, self.held = min(float(width) + slack, WIDEST), None
        yield from self.wait(2)

    def in_hand(self, name: str) -> Vector:
        """An object's position in the tool's frame."""
        return apply(inverse(self.hand), self.body(name).position)

    def holding(self, name: str) -> bool:
        """Whether the hand is closed with the object's box at its grip point."""
        box = self.clutter().get(name) or self.body(name).box
        return self.gap == 0 and Obstacles([box]).hit_spheres(self.hand[:3, 3], IN_HAND)

    def dropped(self) -> bool:
        """Whether the held object has left the hand. If so, it no longer counts as held."""
        if self.held is not None and not self.holding(self.held):
            self.held = None
        return self.held is None

    def carrying(self, aim: Aim, to: Vector) -> Aim:
        """`aim`, shifted to put the position of the held object, as it is gripped now, at `to`."""
        assert self.held is not None
        return aim.moved(*(to - apply(aim.pose, self.in_hand(self.held))).tolist())

    def place(self, aim: Aim, hover: float = HOVER) -> Attempt:
        """Lower the held object from `hover` above `aim`, let go, and rise. Fails if it fell."""
        name = self.held
        assert name is not None
        position = apply(aim.pose, self.in_hand(name))
        yield from self.travel(aim.moved(z=hover), LOOSE)
        if self.dropped():
            return False
        aim = self.carrying(aim, position)  # It may have shifted in the hand on the way.
        yield from self.glide(aim)
        yield from self.release()
        yield from self.glide(aim.moved(z=hover), tolerance=np.inf)
        return True
