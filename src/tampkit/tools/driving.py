"""Driving to a goal, and looking around on arrival."""

from __future__ import annotations

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from tampkit.robots.protocol import Array, Frame
from tampkit.tools.blame import Blame
from tampkit.tools.courses import Course, Leg, Rules, certify
from tampkit.tools.floor import Floor, walled_in_by
from tampkit.tools.protocol import ROOM, Unsatisfied
from tampkit.tools.scene import Scene

_SIDESTEP = 0.8
"""The robot turns to face along any stretch longer than this."""
_DRIVING_DIP = 0.45
_HIGH, _LOW = 0.15, 0.85
"""Dips of the camera that together show a wall, from the ceiling down to the robot's feet."""
_ALL_ROUND = 5
_ASIDE = 1.0
_TRIES = 6


@dataclass(frozen=True, eq=False)
class Goal:
    """Places to stand, each with a point to look at."""

    name: str
    places: Array
    """(n, 2)."""
    targets: Array
    """(n, 3)."""
    costs: Array
    """How much worse each place is than the best, in metres of driving."""
    looking: bool = False
    """Whether the point of going is the view."""

    def summary(self) -> dict[str, Any]:
        best = int(np.argmin(self.costs))
        return {
            "places": len(self.places),
            "best": self.places[best].round(2).tolist(),
            "looking_at": self.targets[best].round(2).tolist(),
        }


def base_path(scene: Scene, goal: Goal) -> Course:
    floor, blame = Floor(scene), Blame(scene, goal.name)
    costs = goal.costs + floor.cost(goal.places)
    if not np.isfinite(costs).any():
        raise _no_route(scene, goal)
    for _ in range(_TRIES):
        best = int(np.argmin(costs))
        if not np.isfinite(costs[best]):
            break
        place, target = goal.places[best], goal.targets[best]
        legs = _drive(scene, floor, place, target)
        legs += _survey(scene, legs[-1].path[-1], target, goal.name == ROOM)
        legs = [replace(leg, squeeze=scene.held is not None) for leg in legs]

        def note(scene: Scene, frames: Sequence[Frame]) -> None:
            if goal.looking:
                scene.viewpoints.append((goal.name, frames[-1].joints[:2]))

        course = certify(scene, legs, {"to": place.round(2).tolist()}, note)
        if isinstance(course, Course):
            return course
        blame.clears(course)
        costs[np.linalg.norm(goal.places - place, axis=1) < 0.1] = np.inf
    raise blame.refusal(f"No drive to the {goal.name} is free.")


def _drive(scene: Scene, floor: Floor, place: Array, target: Array) -> list[Leg]:
    """To `place`, ending with the body turned to `target`."""
    rules, legs = Rules(scene.balls), []
    posture = scene.posture
    for corner in floor.route(place):
        stretch = corner - posture[:2]
        far = np.linalg.norm(stretch) > _SIDESTEP
        if far:
            posture = scene.body.facing(_turned(posture, corner), 0, _DRIVING_DIP)
            legs.append(Leg([posture], rules))
        posture = np.r_[corner, posture[2:]]
        legs.append(Leg([posture], rules, capture=bool(far)))
    legs.append(Leg([_turned(posture, target)], rules))
    return legs


def _survey(scene: Scene, posture: Array, target: Array, all_round: bool) -> list[Leg]:
    """Frames all round, or to either side, where the arm will swing. It ends on `target`."""
    body, stops = scene.body, []
    if all_round:
        for turn in range(_ALL_ROUND):
            turned = np.r_[posture[:2], posture[2] + turn * math.tau / _ALL_ROUND, posture[3:]]
            dips = (_LOW, _HIGH) if turn % 2 == 0 else (_HIGH, _LOW)
            stops += [body.facing(turned, 0, dip) for dip in dips]
    else:
        glances = (_ASIDE, 0.55), (0, _HIGH), (-_ASIDE, 0.55), (0, _LOW)
        stops = [
            *(body.facing(posture, *glance) for glance in glances),
            body.looking(posture, target),
        ]
    rules = Rules(scene.balls)
    return [Leg([stop], rules, capture=True) for stop in stops]


def _turned(posture: Array, towards: Array) -> Array:
    heading = math.atan2(towards[1] - posture[1], towards[0] - posture[0])
    return np.r_[
        posture[:2], posture[2] + math.remainder(heading - posture[2], math.tau), posture[3:]
    ]


def _no_route(scene: Scene, goal: Goal) -> Unsatisfied:
    """Why no place can be reached: a thing whose removal would open a way, or else unseen floor."""
    for thing in scene.things:
        if (thing.movable and not thing.small) or thing.is_open:
            without = Floor(scene, gone=thing.outline.grown(0.1))
            if np.isfinite(without.cost(goal.places)).any():
                return Unsatisfied(f"No route leads to the {goal.name}.", [thing.name])
    message = f"No route to the {goal.name} is known to be free; look around the {ROOM}."
    return Unsatisfied(message, walled_in_by(scene), unseen=True)
