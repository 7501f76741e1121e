"""Where the hand is, in terms that the robot reaches in closed form. Metres and radians.

The base moves 0.087 m a step, and an arm joint only 0.025 rad. So the arm stays in one vertical
plane, where it sets the hand's height and pitch, and the base does as much of the rest as it can.
A configuration is (x, y, heading, joint 1, ..., joint 7).
"""

from math import acos, atan2, cos, pi, sin
from typing import NamedTuple

from ..joints import Point
from ..spatial import kinova
from ..spatial.kinova import FOREARM, MUJOCO_LIMITS, UPPER_ARM
from ..spatial.poses import ORIGIN, Pose, Vector, from_rpy, upright

TOOL = kinova.PINCH + 0.028  # From the flange to the point between the pads that grips.
TIP = 0.012  # How far the pads reach beyond that point, half closed.
HAND = kinova.HAND + TOOL
SHOULDER_AHEAD = kinova.TIDYBOT_MOUNT[0]
SHOULDER_HEIGHT = kinova.TIDYBOT_MOUNT[2] + kinova.SHOULDER
ASIDE = 0.00135  # The links' sideways offsets leave the hand this far left of the arm's plane.
DOWN = pi / 2  # The pitch of a hand that points at the floor.

CHAIN = kinova.Kinova(reach=TOOL, limits=MUJOCO_LIMITS)


class Aim(NamedTuple):
    """The grip point in the world, the hand's direction, and where the base stands behind it."""

    x: float
    y: float
    z: float
    heading: float
    """The direction of the arm's plane, seen from above."""
    pitch: float
    """How far the hand points below level."""
    reach: float
    """The level distance from the shoulder to the grip point."""
    roll: float = 0.0
    """The turn about the hand's own axis. At 0 the fingers close across the arm's plane."""
    swing: float = 0.0
    """`heading` less the base's heading."""

    @property
    def pose(self) -> Pose:
        """The tool in the world: z out between the fingers, which close along x."""
        pointing = from_rpy(self[:3], 0.0, DOWN + self.pitch, self.heading)
        return pointing @ upright(ORIGIN, pi / 2 + self.roll)

    def moved(self, x: float = 0.0, y: float = 0.0, z: float = 0.0) -> "Aim":
        """Shifted along the world's axes. The base follows in x and y."""
        return self._replace(x=self.x + x, y=self.y + y, z=self.z + z)

    def advanced(self, distance: float) -> "Aim":
        """Shifted the way the hand points."""
        level = distance * cos(self.pitch)
        down = distance * sin(self.pitch)
        return self.moved(level * cos(self.heading), level * sin(self.heading), -down)

    def reachable(self) -> bool:
        """Whether the arm can take this height, pitch and reach."""
        reached = aim_of(config_of(self))
        return abs(reached.z - self.z) + abs(reached.reach - self.reach) < 1e-6


def config_of(aim: Aim) -> Point:
    """The configuration for `aim`, elbow up. Out of reach, the arm goes as far as it can."""
    x, y, z, heading, pitch, reach, roll, swing = aim
    ahead, above = reach - HAND * cos(pitch), z + HAND * sin(pitch) - SHOULDER_HEIGHT
    bend = (ahead**2 + above**2 - UPPER_ARM**2 - FOREARM**2) / (2 * UPPER_ARM * FOREARM)
    elbow = min(acos(_within(bend, 1.0)), MUJOCO_LIMITS[1])
    shoulder = atan2(ahead, above) - atan2(FOREARM * sin(elbow), UPPER_ARM + FOREARM * cos(elbow))
    shoulder = _within(shoulder, MUJOCO_LIMITS[0])
    wrist = _within(DOWN + pitch - shoulder - elbow, MUJOCO_LIMITS[2])
    c, s, facing = cos(heading), sin(heading), heading - swing
    base_x = x - reach * c + ASIDE * s - SHOULDER_AHEAD * cos(facing)
    base_y = y - reach * s - ASIDE * c - SHOULDER_AHEAD * sin(facing)
    return base_x, base_y, facing, -swing, shoulder, pi, -elbow, 0.0, -wrist, pi / 2 - roll


def aim_of(config: Vector) -> Aim:
    """The inverse of `config_of`. Joints 3 and 5 are taken to be where that puts them."""
    x, y, facing, q1, upper, _, q4, _, q6, q7 = config
    fore, hand, heading = upper - q4, upper - q4 - q6, facing - q1
    reach = UPPER_ARM * sin(upper) + FOREARM * sin(fore) + HAND * sin(hand)
    z = SHOULDER_HEIGHT + UPPER_ARM * cos(upper) + FOREARM * cos(fore) + HAND * cos(hand)
    c, s = cos(heading), sin(heading)
    x += SHOULDER_AHEAD * cos(facing) + reach * c - ASIDE * s
    y += SHOULDER_AHEAD * sin(facing) + reach * s + ASIDE * c
    return Aim(x, y, z, heading, hand - DOWN, reach, pi / 2 - q7, -q1)


def _within(value: float, limit: float) -> float:
    return min(max(value, -limit), limit)
