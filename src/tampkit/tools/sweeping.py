"""The compiled check of the volume that a robot sweeps along a path."""

import math
from typing import NamedTuple

import numpy as np
from numba import njit

from tampkit.robots.protocol import Array
from tampkit.tools.kinematics import Indices, Skeleton, carry, displace
from tampkit.tools.voxels import FREE, SOLID, UNSEEN, Grid, probe

BASE, TRUNK, ARM, PALM, FINGERS, LOAD = (1 << n for n in range(6))
"""The parts of a robot, as bits. `LOAD` is whatever moves with the hand."""
HAND = PALM | FINGERS
SELF, FLOOR = 3, 4
"""Verdicts, after those of `voxels`."""

STEP = 0.01
"""No point of the robot moves farther than this between two postures that are checked."""
STRIDE = 1 / 3
"""A ball is looked up in the map again when it has moved this share of its radius."""


class Balls(NamedTuple):
    """The balls that cover a robot and its load, link by link, with every joint at zero."""

    centre: Array
    radius: Array
    padded: Array
    """With the margin, and enough more to close the gaps between one lookup and the next."""
    joint: Indices
    """The joint that carries each ball."""
    part: Indices
    start: Indices
    """The first ball of each link, and then the number of balls."""
    bound: Array
    """A ball around each link: x, y, z, radius."""
    pairs: Indices
    """The links that could strike each other, (n, 2)."""
    lever: Array
    """The most that any ball moves for one unit of each entry of a posture."""


@njit(cache=True)
def place(moves: Array, centre: Array, joint: Indices, at: Array) -> None:
    for n in range(len(joint)):
        at[n, 0], at[n, 1], at[n, 2] = carry(
            moves, joint[n], centre[n, 0], centre[n, 1], centre[n, 2], 1.0
        )


@njit(cache=True, inline="always")
def _apart(at: Array, n: int, other: tuple[float, float, float], distance: float) -> bool:
    x, y, z = at[n, 0] - other[0], at[n, 1] - other[1], at[n, 2] - other[2]
    return x * x + y * y + z * z > distance * distance


@njit(cache=True)
def _distance(prisms: Array, n: int, x: float, y: float, z: float) -> float:
    dx, dy = x - prisms[n, 0], y - prisms[n, 1]
    along, across = dx * prisms[n, 2] + dy * prisms[n, 3], dy * prisms[n, 2] - dx * prisms[n, 3]
    aside = math.hypot(max(abs(along) - prisms[n, 4], 0), max(abs(across) - prisms[n, 5], 0))
    if prisms[n, 8]:
        aside = max(math.hypot(dx, dy) - prisms[n, 4], 0)
    return math.hypot(aside, max(prisms[n, 6] - z, z - prisms[n, 7], 0))


@njit(cache=True)
def _strikes_itself(balls: Balls, moves: Array, at: Array) -> int:
    """A ball that touches a link it must not, or -1."""
    start, bound, radius, joint, pairs = (
        balls.start,
        balls.bound,
        balls.radius,
        balls.joint,
        balls.pairs,
    )
    for pair in range(len(pairs)):
        a, b = pairs[pair, 0], pairs[pair, 1]
        mine = carry(moves, joint[start[a]], bound[a, 0], bound[a, 1], bound[a, 2], 1.0)
        other = carry(moves, joint[start[b]], bound[b, 0], bound[b, 1], bound[b, 2], 1.0)
        gap = (mine[0] - other[0]) ** 2 + (mine[1] - other[1]) ** 2 + (mine[2] - other[2]) ** 2
        if gap > (bound[a, 3] + bound[b, 3]) ** 2:
            continue
        for n in range(start[a], start[a + 1]):
            if not _apart(at, n, other, radius[n] + bound[b, 3]):
                for m in range(start[b], start[b + 1]):
                    if not _apart(at, n, (at[m, 0], at[m, 1], at[m, 2]), radius[n] + radius[m]):
                        return n
    return -1


@njit(cache=True)
def sweep(
    grid: Grid,
    skeleton: Skeleton,
    balls: Balls,
    path: Array,
    prisms: Array,
    touching: Indices,
    fences: Array,
    where: Array,
) -> tuple[int, int]:
    """The verdict on straight moves through the postures of `path`, and the part at fault.

    The parts in `touching[n]` may enter `prisms[n]`. `fences` are further prisms that are solid.
    Unseen space is reported only if nothing solid
    is in the way. The point of trouble is put in `where`.
    """
    free, solid, origin = grid
    padded, part, lever = balls.padded, balls.part, balls.lever
    count, width = len(padded), path.shape[1]
    moves, posture = np.empty((len(skeleton.parent), 3, 4)), np.empty(width)
    at, looked_up = np.empty((count, 3)), np.full((count, 3), np.inf)
    exempt = np.zeros(count, np.int64)
    for n in range(count):
        for p in range(len(touching)):
            exempt[n] |= (touching[p] & part[n] != 0) << p
    verdict, culprit = FREE, 0
    for row in range(len(path)):
        before, travel, bends = max(row - 1, 0), 0.0, row == 0
        for i in range(width):
            change = abs(path[row, i] - path[before, i])
            travel += change * lever[i]
            bends = bends or (i >= 3 and change > 0)
        steps = int(travel / STEP) + 1
        for step in range(1, steps + 1):
            for i in range(width):
                posture[i] = path[before, i] + (path[row, i] - path[before, i]) * step / steps
            displace(skeleton, posture, moves)
            place(moves, balls.centre, balls.joint, at)
            striking = _strikes_itself(balls, moves, at) if bends else -1
            if striking >= 0:
                return SELF, part[striking]
            stride = 0.0 if row == len(path) - 1 and step == steps else STRIDE
            # The hand is last in the list, and the likeliest to strike something.
            for n in range(count - 1, -1, -1):
                x, y, z = at[n, 0], at[n, 1], at[n, 2]
                if not _apart(looked_up, n, (x, y, z), stride * padded[n]):
                    continue
                looked_up[n, 0], looked_up[n, 1], looked_up[n, 2] = x, y, z
                if z < padded[n] and part[n] & (ARM | HAND):
                    return FLOOR, part[n]
                ball = (x, y, z, padded[n])
                for f in range(len(fences)):
                    if _distance(fences, f, x, y, z) < padded[n]:
                        where[0], where[1], where[2] = fences[f, 0], fences[f, 1], fences[f, 7]
                        return SOLID, part[n]
                state = probe(free, solid, origin, ball, prisms, exempt[n], verdict == FREE, where)
                if state == SOLID:
                    return SOLID, part[n]
                if state == UNSEEN:
                    verdict, culprit = UNSEEN, part[n]
    return verdict, culprit


@njit(cache=True)
def fits(grid: Grid, balls: Array, poses: Array, prisms: Array, where: Array) -> int:
    """The verdict on loose `balls`, (n, 4), at each of `poses`. They may enter all the `prisms`."""
    free, solid, origin = grid
    verdict = FREE
    for pose in range(len(poses)):
        for n in range(len(balls)):
            x, y, z = carry(poses, pose, balls[n, 0], balls[n, 1], balls[n, 2], 1.0)
            ball = (x, y, z, balls[n, 3])
            verdict = max(
                verdict, probe(free, solid, origin, ball, prisms, -1, verdict == FREE, where)
            )
            if verdict == SOLID:
                return SOLID
    return verdict
