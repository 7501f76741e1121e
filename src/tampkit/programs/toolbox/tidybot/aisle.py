"""The kitchen's aisle, for a robot that works on its floor with the hand pointing down.

The aisle runs north, along y, with the island to its west. The robot always faces up it, and leans
west or east to reach the sides. A lean is the heading less a quarter turn, in radians.
"""

from functools import lru_cache
from math import cos, pi, sin

import numpy as np

from ..joints import Point, wrap
from ..spatial.poses import Array, Vector
from ..spatial.solids import Box
from .kinematics import DOWN, SHOULDER_AHEAD, Aim, aim_of, config_of
from .kitchen import BACK, FRONT, HALF_LENGTH, TOP
from .routes import BASE_HALF

WEST, EAST, NORTH = FRONT + 0.06, 2.185, 2.19  # The tips of the drawers' handles.
SIDES = [
    Box.between((BACK, -HALF_LENGTH, 0.0), (WEST, HALF_LENGTH, TOP)),
    Box.between((EAST, -HALF_LENGTH, 0.0), (3.0, 3.0, TOP)),
    Box.between((BACK, NORTH, 0.0), (3.0, 3.0, TOP)),
]
MOUTH, MOUTH_EAST = -1.1, 1.98  # South of the aisle, a wiper may stand east of this.
REACH = 0.55
ARM = SHOULDER_AHEAD + REACH
LEANS = np.linspace(-0.8, pi / 2, 48)
EASY_LEAN = 1.0  # Any more is slow to undo, and is used only where nothing less fits.
CLEARANCE = 0.015
STRETCH = 0.045  # How much further back the base stands when the hand is raised.
HAND_WIDE, HAND_THICK = 0.075, 0.03  # Halves, along the fingers' closing and across it.
ROLL_COST = 2.0  # Steps a radian, which keeps the wrist's camera from turning to the furniture.
NOTCH = 0.0225  # Radians: what a joint turns in a step from rest.
SHOULDER, ELBOW, WRIST = 4, 6, 8


@lru_cache(maxsize=64)
def leans(x: float, y: float) -> Array:
    """Those at which the robot fits with its hand here, or else those that come nearest to it."""
    c, s = np.abs(np.cos(LEANS)), np.sin(LEANS)
    base_x, base_y = x + ARM * s, y - ARM * c
    wide = BASE_HALF[1] * c + BASE_HALF[0] * np.abs(s) + CLEARANCE
    long = BASE_HALF[0] * c + BASE_HALF[1] * np.abs(s) + CLEARANCE
    hand = WEST - x + np.hypot(HAND_WIDE * c, HAND_THICK * s)
    stretch = STRETCH * s
    misfits = [
        np.where(base_y - long < HALF_LENGTH, WEST + wide - base_x - np.minimum(stretch, 0), 0.0),
        base_x + np.maximum(stretch, 0) + wide - np.where(base_y < MOUTH, MOUTH_EAST, EAST),
        hand * (y < HALF_LENGTH + HAND_WIDE),
    ]
    misfit = np.maximum(misfits, 0.0).sum(axis=0)
    fitting = LEANS[misfit <= misfit.min() + CLEARANCE / 3]
    return np.asarray(fitting[fitting <= max(EASY_LEAN, fitting[0])])


def hugged(config: Point) -> Point:
    """`config`, with the base moved west if it would touch the counter.

    The base bows out that way as it turns on its way between two stances that both fit.
    """
    x, _, heading = config[:3]
    wide = BASE_HALF[0] * abs(cos(heading)) + BASE_HALF[1] * abs(sin(heading))
    return min(x, EAST - wide - CLEARANCE / 3), *config[1:]


def stance(point: Vector, lean: float, roll: float = 0.0) -> Aim:
    """The hand at `point`. Its fingers close along the direction `lean - roll`."""
    x, y, z = map(float, point)
    return Aim(x, y, z, pi / 2 + lean, DOWN, REACH, roll)


def quickest(start: Aim, point: Vector, yaw: float, speed: Vector) -> tuple[Aim, float]:
    """The stance that fits at `point`, closes along `yaw` and is soonest reached, and its steps.

    `speed` is that of each axis of a configuration.
    """
    lean, before = leans(point[0], point[1]), wrap(start.heading - pi / 2)
    roll = (lean - yaw + pi / 2) % pi - pi / 2  # The hand is the same after a half turn.
    x = point[0] - start.x + ARM * (np.sin(lean) - sin(before))
    y = point[1] - start.y - ARM * (np.cos(lean) - cos(before))
    moves = np.abs([x / speed[0], y / speed[1], (lean - before) / speed[2]])
    steps = np.maximum(moves.max(axis=0), np.abs(roll - start.roll) / speed[-1])
    steps += ROLL_COST * np.abs(roll)
    best = steps.argmin()
    return stance(point, float(lean[best]), float(roll[best])), float(steps[best])


def raised(aim: Aim, notches: float) -> Aim:
    """`aim`, as much higher as the arm can rise in this many steps: about 0.02 m in each.

    Shoulder and elbow both lift, which stretches the arm, so the base backs off to make up for it.
    That is half as fast again as keeping the reach.
    """
    config = list(config_of(aim))
    for joint, sign in ((SHOULDER, -1), (ELBOW, 1), (WRIST, -1)):
        config[joint] += sign * NOTCH * notches
    return aim_of(config)._replace(x=aim.x, y=aim.y)
