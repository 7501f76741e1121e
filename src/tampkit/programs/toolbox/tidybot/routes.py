"""Collision checks of the whole robot, and routes on which the base and the arm move at once.

The base takes its own path around the furniture, and the arm a straight line between postures.
They are then timed against each other, so that one waits where the hand would hit something.
The arm is not checked against the base or the floor: a reach of 0.35 m or more clears the base.
"""

from collections.abc import Iterator, Sequence
from itertools import product
from math import cos, inf, pi, sin
from random import Random

import numpy as np
from numpy.typing import NDArray

from ..joints import JointSpace, Point
from ..planar.shapes import Rect
from ..search import find_path
from ..spatial.chain import BASE
from ..spatial.poses import Array, Vector
from ..spatial.solids import Box, Obstacles
from .kinematics import CHAIN, TIP, aim_of, config_of

BASE_HALF = (0.274, 0.254)
UNDERSIDE, DECK = 0.085, 0.395  # The base drives over anything lower than its underside.
MARGIN = 0.02
ROOM = 1.2  # How far a detour of the base may stray from its ends.
BACKINGS = (0.2, 0.5)  # If the hand is blocked, the base may keep this much further back,
RAISES = (0.04, 0.15, 0.4)  # or the hand go this much higher.
FOLDED = (0.0, -0.35, pi, -2.55, 0.0, -0.87)  # Joints 1 to 6 with the hand above the base.
TOOL_FRAME = -1


def robot_parts(gap: float) -> list[tuple[int, Box]]:
    """Boxes that cover the robot with its pads `gap` apart, each in a frame of the chain."""

    def part(frame: int, x: float, y: Vector, z: Vector) -> tuple[int, Box]:
        return frame, Box.between((-x, y[0], z[0]), (x, y[1], z[1]))

    return [
        part(2, BASE_HALF[0], (-BASE_HALF[1], BASE_HALF[1]), (UNDERSIDE, DECK)),
        part(5, 0.046, (-0.055, 0.055), (-0.256, 0.256)),  # Upper arm.
        part(7, 0.04, (-0.05, 0.05), (-0.145, 0.25)),  # Forearm.
        part(TOOL_FRAME, 0.046, (-0.038, 0.075), (-0.32, -0.145)),  # Wrist and camera.
        part(TOOL_FRAME, 0.043, (-0.038, 0.038), (-0.145, -0.058)),  # Palm.
        part(TOOL_FRAME, 0.062 + gap / 7, (-0.014, 0.014), (-0.103, -0.03)),  # Knuckles.
        part(TOOL_FRAME, 0.018 + gap / 2, (-0.011, 0.011), (-0.03, TIP)),  # Fingers.
    ]


class World:
    """The robot among `obstacles`, with its pads `gap` apart and a `load` in the tool's frame."""

    def __init__(self, obstacles: Sequence[Box], gap: float, load: Box | None = None) -> None:
        self.obstacles = Obstacles(obstacles)
        parts = robot_parts(gap) + ([] if load is None else [(TOOL_FRAME, load)])
        self._frames = [frame for frame, _ in parts]
        self._poses = np.array([box.pose for _, box in parts])
        self._halves = np.array([box.half for _, box in parts])

    def gaps(self, configs: Sequence[Point]) -> Array:
        """From each part to each obstacle, exact up to the margin: (configs, parts, obstacles)."""
        poses = CHAIN.frames(configs)[self._frames].swapaxes(0, 1) @ self._poses
        return self.obstacles.gaps(poses, self._halves, MARGIN)

    def clearances(self, configs: Sequence[Point]) -> list[float]:
        """For each configuration the least gap, at most the margin; negative in a collision."""
        least: list[float] = self.gaps(configs).min(axis=(1, 2), initial=MARGIN).tolist()
        return least

    def route(self, space: JointSpace, start: Point, goal: Point, rng: Random) -> list[Point]:
        """The configuration after each step. Failing a free route, only the base keeps clear."""
        # A part that is near an obstacle at either end may stay about as near on the way.
        allowed = np.minimum(self.gaps([start, goal]).min(axis=0) - 0.003, MARGIN)

        def free(configs: Sequence[Point]) -> NDArray[np.bool_]:
            return np.asarray((self.gaps(configs) >= allowed).all(axis=(1, 2)))

        direct = space.line(start, goal)
        if not direct or free(direct).all():
            return direct
        around = [start[:BASE], *self.base_path(space, start[:BASE], goal[:BASE], rng)]
        arm_paths = list(_arm_paths(space, start, goal))
        pairs = product([around, *_backing_paths(space, start, goal)], arm_paths)
        for bases, arms in sorted(pairs, key=lambda pair: max(map(len, pair))):
            cells = free([base + arm for base in bases for arm in arms]).reshape(len(bases), -1)
            if path := _interleave(bases, arms, cells):
                return path
        return _interleave(around, arm_paths[0], np.ones((len(around), len(arm_paths[0])), bool))

    def base_path(self, space: JointSpace, start: Point, goal: Point, rng: Random) -> list[Point]:
        """The base's (x, y, heading) after each step; empty if it is walled off from the goal."""
        walls = []
        for box in self.obstacles.boxes:
            (left, bottom, low), (right, top, high) = (end.tolist() for end in box.bounds())
            if high > UNDERSIDE and low < DECK:
                wall = Rect.from_corner(left, bottom, 0.0, right - left, top - bottom)
                for margin in (MARGIN, MARGIN / 4, 0.0, -MARGIN):
                    if not any(_footprint(end).overlaps(wall, margin) for end in (start, goal)):
                        walls.append(wall.grown(margin))
                        break

        def valid(base: Point) -> bool:
            return not any(map(_footprint(base).overlaps, walls))

        low = [min(start[axis], goal[axis]) - ROOM for axis in (0, 1)]
        high = [max(start[axis], goal[axis]) + ROOM for axis in (0, 1)]
        floor = JointSpace([*low, -pi], [*high, pi], space.speed[:BASE], circular=[2])
        return find_path(floor, valid, start, [goal], rng) or []


def _footprint(base: Point) -> Rect:
    return Rect(base[0], base[1], base[2], *BASE_HALF)


def _through(space: JointSpace, start: Point, *stops: Point) -> list[Point]:
    path = [start]
    for stop in stops:
        path += space.line(path[-1], stop)
    return path


def _backing_paths(space: JointSpace, start: Point, goal: Point) -> Iterator[list[Point]]:
    """The base step by step, from the start on, bowed away from where the arm points."""
    x, y, turn, *_ = (change / 2 for change in space.difference(start, goal))
    x, y, facing = start[0] + x, start[1] + y, start[2] + turn
    heading, arm = facing - start[BASE], start[BASE:]
    for back in BACKINGS:
        halfway = (x - back * cos(heading), y - back * sin(heading), facing, *arm)
        yield [config[:BASE] for config in _through(space, start, halfway, goal[:BASE] + arm)]


def _arm_paths(space: JointSpace, start: Point, goal: Point) -> Iterator[list[Point]]:
    """The arm's joints step by step, from the start on: straight, then higher, then folded."""
    base, ends = start[:BASE], (aim_of(start), aim_of(goal))
    top = max(end.z for end in ends)
    raised = ([config_of(end._replace(z=top + rise)) for end in ends] for rise in RAISES)
    for stops in ([], *raised, [base + FOLDED + start[-1:]]):
        path = _through(space, start, *(base + stop[BASE:] for stop in (*stops, goal)))
        yield [config[BASE:] for config in path]


def _interleave(bases: list[Point], arms: list[Point], free: NDArray[np.bool_]) -> list[Point]:
    """The quickest way along both paths, if any, by pairs that are `free`: (bases, arms)."""
    to_go = [[inf] * (len(arms) + 1) for _ in range(len(bases) + 1)]
    to_go[-1][-1] = 0
    for i in reversed(range(len(bases))):
        here, below = to_go[i], to_go[i + 1]
        for j in reversed(np.flatnonzero(free[i]).tolist()):
            here[j] = 1 + min(below[j + 1], below[j], here[j + 1])
    path, i, j = [], 0, 0
    while 1 < to_go[i][j] < inf:
        i, j = min((i + 1, j + 1), (i + 1, j), (i, j + 1), key=lambda at: to_go[at[0]][at[1]])
        path.append(bases[i] + arms[j])
    return path
