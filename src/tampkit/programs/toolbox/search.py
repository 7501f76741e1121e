"""Path search for any robot: RRT-Connect and shortcutting, over a validity callback.

A path lists the configuration after each step, so it leaves out its start and its length is its
duration. Every configuration on it has passed the callback.
"""

from collections.abc import Callable, Iterator, Sequence
from math import pi, tau
from random import Random
from typing import TypeAlias

import numpy as np

from .joints import JointSpace, Point

Valid: TypeAlias = Callable[[Point], bool]

REACH = 8  # Steps that a tree grows toward one sample.
STILL = 0.3  # The chance that a motion of `explore` leaves a given axis alone.
STRIDE = 4  # Spacing of the first pass over a line; collisions come in runs, so it finds most.


def direct_path(space: JointSpace, valid: Valid, start: Point, end: Point) -> list[Point] | None:
    """The straight line, if all of it is valid."""
    line = space.line(start, end)
    clear = all(all(map(valid, line[offset::STRIDE])) for offset in reversed(range(STRIDE)))
    return line if clear else None


def find_path(
    space: JointSpace,
    valid: Valid,
    start: Point,
    goals: Sequence[Point],
    rng: Random,
    samples: int = 500,
) -> list[Point] | None:
    """A short path to one of `goals`, which must be valid, or None if `samples` do not find one."""
    if not goals:
        return None
    path = direct_path(space, valid, start, min(goals, key=lambda g: space.distance(start, g)))
    if path is not None:
        return path
    forward, backward = _Tree(space, valid, [start]), _Tree(space, valid, goals)
    for _ in range(samples):
        # The tree that is hemmed in needs the samples, and it is the smaller one.
        grower, other = sorted((forward, backward), key=lambda tree: tree.grown + rng.random() * 50)
        tip, _ = grower.grow(space.sample(rng), REACH)
        if tip is None:
            continue
        joint, arrived = other.grow(grower.points[tip], None)
        if arrived and joint is not None:
            head, tail = (tip, joint) if grower is forward else (joint, tip)
            path = forward.branch(head)[::-1] + backward.branch(tail)[1:]
            return shorten(space, valid, start, path[1:], rng)
    return None


def explore(
    space: JointSpace, valid: Valid, start: Point, goal: Valid, rng: Random, samples: int = 500
) -> Iterator[list[Point]]:
    """Short paths to configurations that pass `goal`, found by spreading out from `start`."""
    tree = _Tree(space, valid, [start])
    for _ in range(samples):
        # Sliding out of a tight spot takes a motion that leaves some axes alone.
        still = [axis for axis in range(len(start)) if rng.random() < STILL]
        tip, _ = tree.grow(space.sample(rng), REACH, still)
        if tip is not None and goal(tree.points[tip]):
            yield shorten(space, valid, start, tree.branch(tip)[-2::-1], rng)


def shorten(
    space: JointSpace, valid: Valid, start: Point, path: list[Point], rng: Random, tries: int = 20
) -> list[Point]:
    """The path with random stretches replaced by straight lines, where those are quicker."""
    points = [start, *path]
    for _ in range(tries):
        if len(points) < 3:
            break
        # Drawing past the ends makes the first and last points likely choices.
        ends = (round(rng.uniform(-0.15, 1.15) * len(points)) for _ in range(2))
        i, j = sorted(min(max(end, 0), len(points) - 1) for end in ends)
        if space.steps(points[i], points[j]) < j - i:
            line = direct_path(space, valid, points[i], points[j])
            if line is not None:
                points[i + 1 : j + 1] = line
    return points[1:]


class _Tree:
    """Valid configurations, each one step from its parent."""

    def __init__(self, space: JointSpace, valid: Valid, roots: Sequence[Point]) -> None:
        self.space, self.valid = space, valid
        self.points = list(roots)
        self.parents = [-1] * len(roots)
        self.grown = 0
        self._table = np.array(roots).T
        self._speed = np.array(space.speed)[:, None]

    def grow(
        self, target: Point, reach: int | None, still: Sequence[int] = ()
    ) -> tuple[int | None, bool]:
        """Step toward `target` on all axes but `still`, for at most `reach` steps.

        Gives the last node added, if any, and whether it arrived.
        """
        node = self._nearest(target)
        if still:
            target = tuple(
                (self.points[node] if i in still else target)[i] for i in range(len(target))
            )
        line = self.space.line(self.points[node], target)
        before = len(self.points)
        for point in line[:reach]:
            if not self.valid(point):
                break
            self.parents.append(node)
            node = len(self.points)
            self.points.append(point)
        added = self.points[before:]
        if not added:
            return None, False
        self.grown += len(added)
        self._table = np.concatenate([self._table, np.array(added).T], axis=1)
        return node, len(added) == len(line)

    def branch(self, node: int) -> list[Point]:
        """The points from `node` back to its root."""
        points = []
        while node >= 0:
            points.append(self.points[node])
            node = self.parents[node]
        return points

    def _nearest(self, target: Point) -> int:
        gaps = self._table - np.array(target)[:, None]
        for axis in self.space.circular:
            gaps[axis] = (gaps[axis] + pi) % tau - pi
        gaps /= self._speed
        return int((gaps * gaps).sum(axis=0).argmin())
