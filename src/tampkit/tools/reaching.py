"""Inverse kinematics for a whole maneuver: where to step up to, and the postures along it."""

from __future__ import annotations

import math
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import islice
from typing import Any

import numpy as np
from scipy.spatial.transform import Rotation

from tampkit.robots.protocol import Array
from tampkit.tools.blame import Blame
from tampkit.tools.body import Body
from tampkit.tools.courses import Leg, Rules, room_for
from tampkit.tools.maneuvers import Maneuver, Stroke, Target
from tampkit.tools.scene import Scene
from tampkit.tools.shapes import rigid, turn, wrap

LONGEST_STEP = 0.75
"""How far the robot may step up within an action. Farther is a move of its own."""
_DISTANCES = (0.85, 0.97, 0.73, 1.09, 1.21, 1.33)
"""From the base to the hand's work, in units of the robot's `reach`."""
_SWINGS = np.radians([0, 12, -12, 25, -25, 45, -45])
_TWISTS = np.radians([20, 45, -5])
"""How far the body is turned from the work, away from the working arm's side."""
_CHOICES = [
    (_DISTANCES[d], _SWINGS[s], _TWISTS[t])
    for d, s, t in sorted(np.ndindex(6, 7, 3), key=lambda ranks: np.dot(ranks, [1, 1, 1.5]))
]
_GIVE = np.array([0, 0.03, 0.06, 0.09])
"""A stance with no room backs off by these, as a short arm may reach from just there alone."""
_WAYPOINT = 0.02
_JUMP = 0.35
"""Radians between waypoints past which the arm would be flipping over."""
_ENOUGH, _MOST_MANEUVERS = 5, 40
_MOST_BLOCKED = 30
"""A maneuver that is blocked on its way from so many stances is given up. Sweeps are dear."""


@dataclass(frozen=True, eq=False)
class Solution:
    maneuver: Maneuver
    start: Array
    """The posture in which the maneuver begins."""
    legs: tuple[Leg, ...]


@dataclass(frozen=True, eq=False)
class Reach:
    target: Target
    solutions: tuple[Solution, ...]

    def summary(self) -> dict[str, Any]:
        best = self.solutions[0]
        stance = best.start[:3].round(2).tolist()
        return {"solutions": len(self.solutions), "stance": stance, **best.maneuver.facts}


def ik(scene: Scene, target: Target) -> Reach:
    blame = Blame(scene, *target.names)
    solutions: list[Solution] = []
    for tried, maneuver in enumerate(islice(target.maneuvers(scene), _MOST_MANEUVERS)):
        solutions += islice(_solve(scene, maneuver, blame), 2)
        if len(solutions) >= _ENOUGH or (len(solutions) >= 2 and tried >= 10):
            break
    if not solutions:
        far = f"It is out of reach from here; move to the {target.names[0]}."
        refusal = blame.refusal(f"No stance lets the arm {target.purpose}.", far)
        refusal.blockers = refusal.blockers or target.crowding[:1]
        raise refusal
    return Reach(target, tuple(solutions))


def _solve(scene: Scene, maneuver: Maneuver, blame: Blame) -> Iterator[Solution]:
    body = scene.body
    work = next((s.poses[-1] for s in maneuver.strokes if s.poses), maneuver.start)
    arriving, blocked = Rules(scene.balls), 0
    for stance in _stances(scene, work[:3, 3], blame):
        seed = np.r_[stance, body.travel[3:-1], maneuver.opening]
        deepest = body.reach(work, seed)
        start = None if deepest is None else body.reach(maneuver.start, deepest)
        if deepest is None or start is None:
            continue
        hit = maneuver.strokes[0].rules.check(scene, deepest) or arriving.check(scene, start)
        legs = _follow(body, start, maneuver) if blame.clears(hit) else None
        if legs is None or not maneuver.may_end(legs[-1].path[-1][:2]):
            continue
        ends = [start, *(leg.path[-1] for leg in legs)]
        hits = (leg.rules.check(scene, [a, *leg.path]) for a, leg in zip(ends, legs, strict=False))
        if blame.clears(next(filter(None, hits), None) or maneuver.after.check(scene, ends[-1])):
            yield Solution(maneuver, start, legs)
        elif (blocked := blocked + 1) == _MOST_BLOCKED:
            return


def _stances(scene: Scene, work: Array, blame: Blame) -> Iterator[Array]:
    """Poses with room for the base, within a step of where it is, the most natural first."""
    body, here = scene.body, scene.posture[:3]
    bearing = math.atan2(work[1] - here[1], work[0] - here[0])
    side = -np.sign(body.tool(body.travel)[1, 3])
    for distance, swing, twist in _CHOICES:
        heading = bearing + swing
        yaw, back = here[2] + wrap(heading + side * twist - here[2]), -turn(heading)[:2, 0]
        places = work[:2] + np.outer(distance + _GIVE, body.model.reach * back)
        if math.dist(places[0], here[:2]) > LONGEST_STEP:
            continue
        for place in places:
            if not (
                hit := room_for(scene, body.chassis, rigid(turn(yaw), np.r_[place, 0])[None], ())
            ):
                yield np.r_[place, yaw]
                break
        blame.clears(hit)


def _follow(body: Body, posture: Array, maneuver: Maneuver) -> tuple[Leg, ...] | None:
    """The postures along each stroke, if the arm can make them all without flipping over."""
    legs, pose = [], maneuver.start
    for stroke in maneuver.strokes:
        waypoints, length = _waypoints(pose, stroke)
        openings = np.linspace(posture[-1], stroke.opening, len(waypoints) + 1)[1:]
        path = []
        for pose, opening in zip(waypoints, openings, strict=True):
            seed = posture if stroke.follow is None else _towed(body, posture, pose, stroke.follow)
            reached = body.reach(pose, seed)
            if reached is None or np.abs(reached - posture).max() > _JUMP:
                return None
            posture = np.r_[reached[:-1], opening]
            path.append(posture)
        legs.append(Leg(path, stroke.rules, stroke.squeeze, length / stroke.speed, stroke.capture))
    return tuple(legs)


def _towed(body: Body, posture: Array, pose: Array, share: float) -> Array:
    """`posture` with its base moved as the tool must move to `pose`, and a `share` of its turn."""
    tool = body.tool(posture)
    spin = pose[:3, :3] @ tool[:3, :3].T
    yaw = share * math.atan2(spin[1, 0], spin[0, 0])
    place = pose[:2, 3] + turn(yaw)[:2, :2] @ (posture[:2] - tool[:2, 3])
    return np.r_[place, posture[2] + yaw, posture[3:]]


def _waypoints(pose: Array, stroke: Stroke) -> tuple[list[Array], float]:
    """Poses along a stroke that begins at `pose`, and its length."""
    waypoints, length = [], 0.0
    for goal in stroke.poses:
        shift, spin = goal[:3, 3] - pose[:3, 3], goal[:3, :3] @ pose[:3, :3].T
        twist = Rotation.from_matrix(spin).as_rotvec() if spin.trace() < 3 - 1e-9 else np.zeros(3)
        distance = max(math.hypot(*shift), 0.15 * math.hypot(*twist))
        count = max(math.ceil(distance / _WAYPOINT), 1)
        for share in np.arange(1, count + 1) / count:
            spin = Rotation.from_rotvec(share * twist).as_matrix() if twist.any() else np.eye(3)
            waypoints.append(rigid(spin @ pose[:3, :3], pose[:3, 3] + share * shift))
        pose, length = goal, length + distance
    return waypoints or [pose], length
