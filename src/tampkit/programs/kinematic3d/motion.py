"""Where to stand with the hand pointing down, and paths that go up, across and down again.

The arm stays in a vertical plane. Three of its joints then set the hand's height and reach, while
the base and the other two swing it about, so the two motions can be timed apart.
"""

from collections.abc import Iterator, Sequence
from itertools import product
from math import ceil, cos, sin
from typing import NamedTuple

import numpy as np

from ..toolbox.spatial.kinova import TIDYBOT_MOUNT
from ..toolbox.spatial.poses import Array, Pose, shifted
from .body import ARM
from .driving import whole_steps

SWING, ROLL = [3, 9], 7  # Joints 1 and 7, and joint 5, as axes of a configuration.
FOOT = np.array(TIDYBOT_MOUNT[:2])
REACHES = np.linspace(0.24, 0.64, 9).tolist()  # Metres from the foot of the arm to the hand.
TURNS = np.arange(-31, 32) * 0.0999  # Radians. Just under half a step apart.
CHORD = 0.09  # Metres of a climb that may be one straight line in joint space.
GENTLE = (0.05, 4)  # A height, and the steps to climb it in, that stray under 0.1 mm sideways.


class Climb(NamedTuple):
    """One end of a path: the hand moving straight up, or the same in reverse."""

    rungs: Array
    """The configuration at the bottom, and after each step."""
    alone: int
    """The steps at the bottom during which nothing else moves."""


def posture(tool: Pose, near: Array) -> Array | None:
    """The arm as straight in its plane as at `near`, with the hand within 0.5 mm of `tool`."""
    found = (q for q in ARM.postures(tool, near.tolist()) if cos(q[ROLL] - near[ROLL]) > 0)
    return next(map(np.array, found), None)


def stances(tool: Pose, near: Array) -> Array:
    """Configurations (n, 10) from all round that put the hand at a downward `tool`."""
    x, y = tool[:2, 3]
    fans = [np.empty((0, len(near)))]
    for reach in REACHES:
        base = (x - reach * cos(near[SWING[0]]), y + reach * sin(near[SWING[0]])) - FOOT
        if (config := posture(tool, np.concatenate([base, near[2:]]))) is not None:
            # Walking round the hand changes only the first and last joints, and by as much.
            fan, bearings = np.tile(config, (len(TURNS), 1)), TURNS - near[SWING[0]]
            fan[:, 0] = x - reach * np.cos(bearings) - FOOT[0]
            fan[:, 1] = y - reach * np.sin(bearings) - FOOT[1]
            fan[:, SWING] -= TURNS[:, None]
            fans.append(fan)
    configs = np.concatenate(fans)
    configs[:, SWING] = near[SWING] + changes(near, configs)[:, SWING]
    return configs


def changes(start: Array, end: Array) -> Array:
    """The motion between configurations (..., 10), swinging the short way round."""
    change = end - start
    change[..., SWING] -= 2 * np.pi * np.rint(change[..., SWING] / (2 * np.pi))
    return change


def ladder(config: Array, height: float, speed: float, least: int = 1) -> Array | None:
    """`config` and then each of `least` or more steps that lift the hand straight up."""
    tool = ARM.pose(config)
    line = []
    for z in np.linspace(0.0, height, max(least, ceil(height / CHORD)) + 1)[::-1]:
        if (rung := posture(shifted(tool, z=z), config)) is None:
            return None
        line.append(rung)
    rungs = np.array(line[::-1]) - line[-1] + config  # The closed form's small error cancels.
    times = np.cumsum([0.0, *np.abs(np.diff(rungs, axis=0)).max(axis=1) / speed])
    return _sample(np.linspace(0.0, times[-1], max(least, ceil(times[-1])) + 1), times, rungs)


def climbs(config: Array, heights: Sequence[float], speed: float) -> list[Climb]:
    """The ways to leave or arrive at `config`, from the most direct to the most careful."""
    found = [Climb(config[None], 0)]
    for height, least in [*((height, 1) for height in heights), GENTLE]:
        if (rungs := ladder(config, height, speed, least)) is not None:
            steps = len(rungs) - 1
            waits = {0, 1, steps} if least == 1 else {steps}
            found += [Climb(rungs, alone) for alone in sorted(waits)]
    return found


def paths(ups: list[Climb], way: Array, downs: list[Climb], speed: float) -> Iterator[Array]:
    """Each climb, with the base along `way`, and each descent: (steps + 1, 10), quickest first."""
    legs = np.maximum(whole_steps(np.diff(way, axis=0), speed), 1)
    swing = downs[0].rungs[0, SWING] - ups[0].rungs[0, SWING]
    across = max(legs.sum(), whole_steps(swing, speed))
    legs[-1] += across - legs.sum()
    tops = [np.array([climb.rungs[-1, 4:9] for climb in end]) for end in (ups, downs)]
    between = np.maximum(whole_steps(tops[0][:, None] - tops[1], speed), 1).tolist()
    timed = [
        (max(up.alone + across + down.alone, len(up.rungs) + between[i][j] + len(down.rungs) - 2),
         i + j, i, j)
        for (i, up), (j, down) in product(enumerate(ups), enumerate(downs))
    ]  # fmt: skip
    for steps, _, i, j in sorted(timed):
        yield _merge(ups[i], way, legs, downs[j], int(steps))


def _merge(up: Climb, way: Array, legs: Array, down: Climb, steps: int) -> Array:
    """The path that does it all in `steps`, stretching whichever motion has time to spare."""
    times = np.arange(steps + 1.0)
    rung_times = np.concatenate([times[: len(up.rungs)], times[-len(down.rungs) :]])
    path = _sample(times, rung_times, np.concatenate([up.rungs, down.rungs[::-1]]))
    window = up.alone, steps - down.alone
    path[:, SWING] = _sample(times, np.array(window), path[[0, -1]][:, SWING])
    corner_times = np.cumsum([up.alone, *legs])
    corner_times[-1] = window[1]
    path[:, :2] = _sample(times, corner_times, way)
    return path


def _sample(times: Array, knots: Array, values: Array) -> Array:
    return np.array([np.interp(times, knots, column) for column in values.T]).T
