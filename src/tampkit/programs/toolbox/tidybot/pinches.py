"""Where a hand that points down fits among small cubes. Metres and radians.

The model of the hand is finer than that of `routes`, as millimetres count in a heap.
"""

from collections.abc import Iterator, Mapping, Sequence
from math import atan2, cos, sin, tau
from typing import NamedTuple

import numpy as np

from ..spatial.poses import Array, Vector, upright
from ..spatial.solids import Box, Obstacles
from .grasping import SNUG
from .scene import Body

# The hand as columns that rise from a height above the grip point, measured from its meshes:
# (that height, half the width across the fingers, its growth with their gap, half the thickness).
TIERS = np.array(
    [
        (-0.014, 0.009, 0.5, 0.011),  # Pads.
        (-0.006, 0.015, 0.5, 0.008),
        (0.002, 0.025, 0.5, 0.011),
        (0.02, 0.045, 0.3, 0.017),  # Knuckles.
        (0.05, 0.062, 0.12, 0.02),
        (0.058, 0.042, 0.0, 0.038),  # Palm.
    ]
)
COLUMN = 0.1  # Half the height of each.

GRIP = 0.009  # From a cube's centre up to the grip point. The pads then clear what it rests on.
PLAY = 0.009  # The open pads are this much further apart than the cube is wide.
SHIFTS = (0.0, -0.005, 0.005)  # Along the pads, to miss a neighbour that touches the cube.
RUN_UP, FOLLOW_THROUGH = 0.04, 0.02  # A shove starts before a cube's centre and ends beyond it.
DIRECTIONS = 12


class Pinch(NamedTuple):
    """Where the hand comes down for a cube, and how far apart its pads are."""

    name: str
    point: Vector
    yaw: float
    """The direction in which the fingers close, seen from above."""
    gap: float
    off_centre: bool = False


def pinches(cube: Body, yaw: float) -> list[Pinch]:
    """Across each pair of a cube's sides, and along `yaw`: closing fingers turn it square."""
    axes = sorted(cube.pose[:3, :3].T.tolist(), key=lambda axis: abs(axis[2]))
    x, y, z = cube.position
    found = []
    for across in (yaw, *(atan2(axis[1], axis[0]) for axis in axes[:2])):
        c, s = cos(across), sin(across)
        gap = PLAY + 2 * cube.half[0] * sum(abs(c * axis[0] + s * axis[1]) for axis in axes)
        for shift in SHIFTS:
            point = (x - shift * s, y + shift * c, z + GRIP)
            found.append(Pinch(cube.name, point, across, gap, off_centre=shift != 0))
    return found


def rooms(options: Sequence[Pinch], boxes: Mapping[str, Box]) -> Array:
    """For each pinch, the hand's least gap on its way down to any box but the cube's own.

    It is at most `SNUG`, and negative where the hand would hit one.
    """
    poses = np.array([upright(pinch.point, pinch.yaw) for pinch in options])
    poses = poses[:, None].repeat(len(TIERS), axis=1)
    poses[..., 2, 3] += TIERS[:, 0] + COLUMN
    halves = np.full((len(options), len(TIERS), 3), COLUMN)
    halves[..., 0] = TIERS[:, 1] + np.outer([pinch.gap for pinch in options], TIERS[:, 2])
    halves[..., 1] = TIERS[:, 3]
    gaps = Obstacles(boxes.values()).gaps(poses, halves, SNUG).min(axis=1)
    gaps[np.array([pinch.name for pinch in options])[:, None] == np.array(list(boxes), str)] = SNUG
    return np.asarray(gaps.min(axis=1, initial=SNUG))


def shoves(
    cube: Body, yaw: float, boxes: Mapping[str, Box]
) -> Iterator[tuple[Pinch, Pinch, float]]:
    """Closed fingers at the start and end of each push, and the clear space where the cube ends."""
    others = Obstacles(box for name, box in boxes.items() if name != cube.name)
    point = np.add(cube.position, (0.0, 0.0, GRIP))
    angles = np.arange(DIRECTIONS) * tau / DIRECTIONS
    ways = np.column_stack([np.cos(angles), np.sin(angles), np.zeros(DIRECTIONS)])
    spots = point + (FOLLOW_THROUGH + 2 * cube.half[0]) * ways
    for way, clear in zip(ways, others.distances(spots).min(axis=1, initial=RUN_UP), strict=True):
        start, end = (Pinch("", point + d * way, yaw, 0.0) for d in (-RUN_UP, FOLLOW_THROUGH))
        yield start, end, float(clear)
