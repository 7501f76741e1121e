"""Courses: timed motions whose whole swept volume is certified. `certify` alone makes them."""

from __future__ import annotations

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from tampkit.robots.protocol import Array, Frame, Motion
from tampkit.tools import sweeping
from tampkit.tools.scene import Scene
from tampkit.tools.shapes import Prism
from tampkit.tools.sweeping import Balls
from tampkit.tools.voxels import FREE

_TICK = 0.05
_RAMP, _BASE_RAMP = 0.4, 0.7
"""Seconds to reach full speed."""
_SETTLE = 0.15
"""Seconds of stillness before and after the fingers move by themselves."""

Effect = Callable[[Scene, Sequence[Frame]], None]
"""Notes what a course changed, given the frames that it brought."""


@dataclass(frozen=True)
class Contact:
    """An intended contact: these `parts` of the robot (bits of `sweeping`) may enter a volume."""

    volume: Prism
    parts: int = -1
    unseen_only: bool = False
    """Whether what is known to be solid there still counts."""


@dataclass(frozen=True, eq=False)
class Hit:
    """Why a motion is not free."""

    verdict: int
    """`voxels.SOLID` or `UNSEEN`, or `sweeping.SELF` or `FLOOR`."""
    part: int
    point: Array


class Rules:
    """What a stretch of motion is checked with.

    `balls` are the robot's and its load's. `fences` are solids that are not yet in the map, such as
    a thing that the same course has just put down.
    """

    def __init__(
        self, balls: Balls, contacts: Sequence[Contact] = (), fences: Sequence[Prism] = ()
    ) -> None:
        self.balls = balls
        self._volumes = _rows(contacts)
        self._parts = np.array([contact.parts for contact in contacts], np.intp)
        self._fences = _rows([Contact(fence) for fence in fences])

    def check(self, scene: Scene, path: Array | Sequence[Array]) -> Hit | None:
        """What stops straight moves through the postures of `path`, if anything does."""
        where = np.zeros(3)
        verdict, part = sweeping.sweep(
            *(scene.space.grid, scene.body.skeleton, self.balls, np.array(path, ndmin=2)),
            *(self._volumes, self._parts, self._fences, where),
        )
        return None if verdict == FREE else Hit(verdict, part, where)


def room_for(scene: Scene, balls: Array, poses: Array, allowed: Sequence[Contact]) -> Hit | None:
    """What stops loose `balls`, (n, 4), being at `poses`, (m, 4, 4), but for `allowed` contacts."""
    where = np.zeros(3)
    verdict = sweeping.fits(scene.space.grid, balls, poses, _rows(allowed), where)
    return None if verdict == FREE else Hit(verdict, sweeping.HAND, where)


@dataclass(frozen=True, eq=False)
class Leg:
    """A move from rest to rest, from where the last leg ended through the postures of `path`."""

    path: Sequence[Array]
    rules: Rules
    squeeze: bool = False
    """Whether the fingers are told to close fully. The postures have the gap that is expected."""
    seconds: float = 0.0
    """The least time that it may take."""
    capture: bool = False
    """Whether to take a frame at its end."""


@dataclass(frozen=True, eq=False)
class Course:
    motion: Motion
    facts: dict[str, Any]
    effect: Effect | None

    def summary(self) -> dict[str, Any]:
        return {"seconds": round(float(self.motion.times[-1]), 1), **self.facts}


def certify(
    scene: Scene,
    legs: Sequence[Leg],
    facts: dict[str, Any],
    effect: Effect | None = None,
) -> Course | Hit:
    """Time `legs` from the robot's present posture, and check the very rows that it will follow."""
    posture, squeezing = scene.posture, scene.held is not None
    tables = [np.r_[0, 0 if squeezing else posture[-1], 0, posture[:-1]][None]]
    for leg in legs:
        times, rows = _timed(scene, np.array([posture, *leg.path]), leg, squeezing)
        if hit := leg.rules.check(scene, rows):
            return hit
        opening = rows[:, -1]
        if leg.squeeze or squeezing:
            ends = tables[-1][-1, 1], 0 if leg.squeeze else rows[-1, -1]
            opening = np.interp(times, [_SETTLE, max(times[-1] - _SETTLE, _SETTLE)], ends)
        capture = leg.capture & (times == times[-1])
        table = np.column_stack([tables[-1][-1, 0] + times, opening, capture, rows[:, :-1]])
        tables.append(table[1:])
        posture, squeezing = rows[-1], leg.squeeze
    table = np.vstack(tables)
    table[-1, 2] = 0  # The robot takes a last frame anyway.
    table.flags.writeable = False
    return Course(Motion.from_table(table), facts, effect)


def _timed(scene: Scene, path: Array, leg: Leg, squeezing: bool) -> tuple[Array, Array]:
    """Times and postures along `path`, at a steady speed between even ramps."""
    shares = np.abs(np.diff(path, axis=0)) / scene.body.speed
    shares[:, 0] = np.hypot(shares[:, 0], shares[:, 1])
    knots = np.r_[0, np.cumsum(shares.max(axis=1) + 1e-6)]
    length = max(knots[-1], leg.seconds)
    if leg.squeeze != squeezing:
        length = max(length, path[:, -1].max() / scene.body.speed[-1] + 2 * _SETTLE)
    ramp = _BASE_RAMP if shares[:, :3].sum() > 0.05 else _RAMP
    cruise = max(length, math.sqrt(length * ramp), _TICK)
    ramp = min(ramp, cruise)
    times = np.linspace(0, cruise + ramp, math.ceil((cruise + ramp) / _TICK) + 1)
    speeds = np.minimum(np.minimum(times, times[-1] - times), ramp)
    gone = np.r_[0, np.cumsum(speeds[1:] + speeds[:-1])]
    gone *= knots[-1] / gone[-1]
    return times, np.column_stack([np.interp(gone, knots, column) for column in path.T])


def _rows(contacts: Sequence[Contact]) -> Array:
    return np.array([[*each.volume.row(), each.unseen_only] for each in contacts]).reshape(-1, 10)
