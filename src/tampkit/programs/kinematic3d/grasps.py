"""Ways to take hold of a thing from above."""

from collections.abc import Iterator
from math import cos, pi, sin
from typing import NamedTuple

import numpy as np

from ..toolbox.joints import wrap
from ..toolbox.spatial.poses import Pose, downward, translation, yaw_of
from ..toolbox.spatial.solids import Obstacles
from .body import AIM, OPENING, ZONE, closure, hand_fits
from .things import Thing, obstacles

# The tool's height over a handle. The pads of closed fingers end about 0.04 below the tool.
FIRM, SHALLOW = 0.02, 0.033
SQUARE, ASKEW = (0.0, pi / 2), (pi / 4, -pi / 4, pi / 8, -pi / 8, 3 * pi / 8, -3 * pi / 8)


class Grasp(NamedTuple):
    """The tool's pose in the world, and the `finger_state` once closed."""

    tool: Pose
    finger: float


def grasps(thing: Thing, others: Obstacles, hand: Pose) -> Iterator[Grasp]:
    """Grasps that touch nothing else: the firm and central ones first, and those near `hand`."""
    own = obstacles([thing])
    for tool in _tools(thing, hand):
        if hand_fits(tool, [0.0], others) and (grasp := try_grasp(tool, own, others)):
            yield grasp


def try_grasp(tool: Pose, own: Obstacles, others: Obstacles) -> Grasp | None:
    """The grasp at `tool`, if closing there takes `own` and touches none of `others`."""
    if others.hit_box(ZONE.placed(tool), AIM) or not hand_fits(tool, [0.0], own):
        return None
    finger = closure(tool, own)
    sweep = np.arange(finger, 0.0, -0.05)
    return Grasp(tool, finger) if hand_fits(tool, sweep, others) else None


def _tools(thing: Thing, hand: Pose) -> Iterator[Pose]:
    for angles in (SQUARE, ASKEW):
        for tool, _, _ in _centred(thing, hand, angles):
            yield tool
    # In a tight spot, pinch the handle near one end, or with one finger close beside it.
    for tool, across, along in _centred(thing, hand, SQUARE):
        aside = min(OPENING / 2 - across, across)
        for x, y in ((0, along), (0, -along), (aside, 0), (-aside, 0)):
            yield tool @ translation(x, y, 0.0)


def _centred(
    thing: Thing, hand: Pose, angles: tuple[float, ...]
) -> Iterator[tuple[Pose, float, float]]:
    """Tools over each handle, with its half sizes between and along the fingers."""
    options = []
    for handle in thing.handles:
        pose, (a, b, c) = handle.placed(thing.pose)
        x, y, z = pose[:3, 3].tolist()
        for angle in angles:
            across = a * abs(cos(angle)) + b * abs(sin(angle))
            along = a * abs(sin(angle)) + b * abs(cos(angle))
            for yaw in (yaw_of(pose) + angle, yaw_of(pose) + angle + pi):
                turn = round(abs(wrap(yaw - yaw_of(hand))), 2)
                far = (x - hand[0, 3]) ** 2 + (y - hand[1, 3]) ** 2
                if 2 * across < OPENING:
                    options.append((turn, far, x, y, z + c, yaw, across, along))
    for _, _, x, y, top, yaw, across, along in sorted(options):
        for height in (FIRM, SHALLOW):
            yield downward((x, y, top + height), yaw), across, along
