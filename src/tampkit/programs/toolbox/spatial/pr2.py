"""The PR2 with its left arm, its torso at 0.2 and its right arm hanging. Sizes are from its URDF.

A configuration is (x, y, heading, joint 1, ..., joint 7). The tool's x axis points out between the
fingers, which part along its y axis.
"""

from collections.abc import Iterable
from math import acos, atan2, pi

import numpy as np

from ..joints import Point, wrap
from .chain import Chain, Joint, X, Y, Z
from .poses import Array, Pose, Vector, from_rpy, translation, upright
from .solids import Box, Obstacles

SHOULDER = (-0.05, 0.188, 0.990675)
SHOULDER_OFFSET, UPPER_ARM, FOREARM, HAND = 0.1, 0.4, 0.321, 0.18
REACH = SHOULDER_OFFSET + UPPER_ARM + FOREARM  # From the shoulder to the wrist.
PR2 = Chain(
    [
        Joint(translation(*SHOULDER), Z, -0.7146, 2.2853),
        Joint(translation(SHOULDER_OFFSET, 0, 0), Y, -0.5235, 1.3962),
        Joint(np.eye(4), X, -0.7999, 3.8999),
        Joint(translation(UPPER_ARM, 0, 0), Y, -2.3212, 0.0),
        Joint(np.eye(4), X),
        Joint(translation(FOREARM, 0, 0), Y, -2.0939, 0.0),
        Joint(np.eye(4), X),
    ],
    translation(HAND, 0, 0),
)
# Indices into `PR2.frames`.
BASE_LINK, PAN, UPPER, ELBOW, FORE, PALM, TOOL = 2, 3, 5, 6, 7, 9, 10

_KNUCKLE = upright((0.07691, 0.01, 0), 0.548)  # With the gripper open.
_TIP = _KNUCKLE @ upright((0.09137, 0.00495, 0), -0.548)
_FINGER = (
    Box.between((-0.009, -0.009, -0.028), (0.096, 0.046, 0.028)).placed(_KNUCKLE),
    Box.between((-0.026, -0.016, -0.012), (0.012, 0.029, 0.012)).placed(_TIP),
    Box.between((0.012, -0.016, -0.012), (0.031, 0.014, 0.012)).placed(_TIP),
)
BODY = (
    (BASE_LINK, Box.between((-0.335, -0.335, 0.05), (0.335, 0.335, 0.71))),
    # The torso, the head and the right arm.
    (BASE_LINK, Box.between((-0.34, -0.472, 0.08), (0.128, 0.266, 1.53))),
    # The shoulder's turret, which widens toward the top.
    (PAN, Box.between((-0.127, -0.127, -0.492), (0.149, 0.127, -0.25))),
    (PAN, Box.between((-0.127, -0.127, -0.25), (0.194, 0.127, -0.12))),
    (PAN, Box.between((-0.127, -0.127, -0.12), (0.229, 0.127, 0.142))),
    (UPPER, Box.between((-0.053, -0.077, -0.086), (0.484, 0.076, 0.083))),
    (FORE, Box.between((0.0, -0.06, -0.054), (0.358, 0.06, 0.066))),
    (PALM, Box.between((0.029, -0.051, -0.025), (0.126, 0.051, 0.025))),
    *((PALM, box.placed(from_rpy((0, 0, 0), roll, 0, 0))) for roll in (0, pi) for box in _FINGER),
)
"""Boxes around the links, each in its link's frame. Closed fingers stay between the open ones."""


def aimed(config: Vector, target: Pose) -> Point:
    """`config` with the wrist's three joints set to turn the tool as `target` is turned."""
    turn = PR2.frames(config)[ELBOW, :3, :3].T @ target[:3, :3]
    roll, spin = atan2(-turn[1, 0], turn[2, 0]), atan2(-turn[0, 1], -turn[0, 2])
    return (*config[:7], wrap(roll), -acos(min(max(turn[0, 0], -1), 1)), wrap(spin))


class Clearance:
    """How far the robot is from `obstacles`. `load` is what it holds, in the tool's frame."""

    def __init__(self, obstacles: Iterable[Box], load: Box | None = None) -> None:
        self._obstacles = Obstacles(obstacles)
        parts = [*BODY, (TOOL, load)] if load else BODY
        self._links = [link for link, _ in parts]
        self._poses = np.array([box.pose for _, box in parts])[:, None]
        self._halves = np.array([box.half for _, box in parts])[:, None]

    def __call__(self, configs: Array, within: float) -> Array:
        """For configurations (n, 10), the least gap of each, (n,), as in `Obstacles.gaps`."""
        poses = PR2.frames(configs)[self._links] @ self._poses
        return self._obstacles.gaps(poses, self._halves, within).min(axis=(0, 2))
