"""Ways to push a thing along what it stands on, and the maneuver of doing it."""

from __future__ import annotations

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import partial
from itertools import product
from typing import Any

import numpy as np
from scipy.spatial import KDTree

from tampkit.robots.protocol import Array, Frame
from tampkit.tools.blame import Blame
from tampkit.tools.courses import Contact, Rules, room_for
from tampkit.tools.grasps import APPROACH, SKIN, in_grip, resting, shadow, vacated
from tampkit.tools.maneuvers import Maneuver, Stroke
from tampkit.tools.pinches import aimed
from tampkit.tools.placements import bearing, borne, load_of
from tampkit.tools.protocol import Unsatisfied
from tampkit.tools.scene import Scene
from tampkit.tools.shapes import Prism, backed, rigid, shifted, turn
from tampkit.tools.things import Sighting
from tampkit.tools.voxels import FREE, SOLID

_DISTANCES = (0.25, 0.15)
_YAWS = 16
_PITCHES = np.radians([30, 50])
_OPENING = 0.05
"""Two fingertips apart keep a thing from turning away."""
_FRICTION = 0.7
"""Assumed. A thing tips if it is pushed higher up than its half width divided by this."""
_LOWEST = 0.03
_RUN_UP = 0.02
_SPEED = 0.08


@dataclass(frozen=True, eq=False)
class Push:
    grip: Array
    """The tool's pose in the frame of the thing's shape when the fingertips touch it, (4, 4)."""
    shift: Array
    """Of the thing, in the world, (3,)."""


@dataclass(frozen=True, eq=False)
class Pushes:
    name: str
    shape: Prism
    options: tuple[Push, ...]
    crowding: tuple[str, ...]

    @property
    def names(self) -> tuple[str, ...]:
        return (self.name,)

    @property
    def purpose(self) -> str:
        return f"push the {self.name}"

    def summary(self) -> dict[str, Any]:
        return {"pushes": len(self.options), "best": self.options[0].shift[:2].round(2).tolist()}

    def maneuvers(self, scene: Scene) -> Iterator[Maneuver]:
        scene.require_empty_hand()
        return (_push(scene, self, push) for push in self.options)


def pushes(scene: Scene, sighting: Sighting) -> Pushes:
    name, shape = sighting.name, sighting.shape
    sighting.require_handling("pushed")
    if not (support := scene.things.support(scene.glimpsed(name))):
        raise Unsatisfied(f"What the {name} stands on has not been seen; look at it.", unseen=True)
    blame, options = Blame(scene, name, support[0].name), []
    surface, load, hand = KDTree(support[0].points), load_of(shape), scene.body.hand(_OPENING)
    for push in _candidates(scene, shape):
        way = np.array([shifted(shape.pose, s * push.shift) for s in np.linspace(0, 1, 16)])
        if not len(borne(surface, shape, way[-1:, :3, 3])):
            continue
        touch = way[0] @ push.grip
        allowed = [*resting(shape), _track(shape, push)]
        hit = room_for(scene, hand, np.array([touch, backed(touch, APPROACH)]), allowed[1:2])
        if blame.clears(hit or room_for(scene, load, way, allowed)):
            options.append(push)
    if not options:
        raise blame.refusal(f"No push of the {name} has room.", "It would fall off.")
    return Pushes(name, shape, tuple(options), blame.blockers())


def _candidates(scene: Scene, shape: Prism) -> list[Push]:
    """Square-on pushes through the thing's middle, those across the robot's line to it first."""
    sight = shape.centre[:2] - scene.posture[:2]
    tip, found = scene.body.model.gripper.tip, []
    yaws = np.arange(0, _YAWS, 1 if shape.round else _YAWS // 4) * math.tau / _YAWS
    for yaw, pitch, distance in product(yaws, _PITCHES, _DISTANCES):
        half = shape.half_length if abs(math.cos(yaw)) > 0.5 else shape.half_width
        height = max(min(shape.height - 0.01, 0.8 * half / _FRICTION), _LOWEST)
        if height > shape.height or height > half / _FRICTION:
            continue
        if shape.round:
            half = math.sqrt(max(half**2 - (_OPENING / 2) ** 2, 0))
        grip = backed(shifted(aimed(yaw, pitch, height), -half * turn(yaw)[:, 0]), tip)
        heading = turn(shape.yaw + yaw)[:, 0]
        ahead = heading[:2] @ sight / np.linalg.norm(sight)
        found.append((abs(ahead - 0.2) - distance, Push(grip, distance * heading)))
    return [push for _, push in sorted(found, key=lambda entry: entry[0])]


def _track(shape: Prism, push: Push) -> Contact:
    """The surface that the thing slides over."""
    x, y, _ = (shape.centre + push.shift / 2).tolist()
    radius = shape.radius + math.hypot(*push.shift) / 2
    whole = Prism(x, y, 0, radius, radius, shape.bottom, shape.top, round=True)
    return bearing(whole)


def _push(scene: Scene, found: Pushes, push: Push) -> Maneuver:
    shape, motion = found.shape, rigid(np.eye(3), push.shift)
    touch, pushed = shape.pose @ push.grip, shape.moved(motion)
    run_up = _RUN_UP * push.shift / np.linalg.norm(push.shift)
    left = [Contact(shape.grown(2 * SKIN).between(shape.bottom + SKIN, shape.top + 2 * SKIN))]
    left.append(shadow(shape))
    reaching = Rules(scene.body.balls, resting(shape))
    sliding = Rules(in_grip(scene, shape, push.grip), [*resting(shape), _track(shape, push), *left])
    leaving, end = Rules(scene.body.balls, left), shifted(touch, push.shift)
    strokes = [
        Stroke([shifted(touch, -run_up), touch], reaching, _OPENING, speed=_SPEED),
        Stroke([end], sliding, _OPENING, speed=_SPEED),
        Stroke([shifted(end, -run_up), backed(shifted(end, -run_up), APPROACH)], leaving, _OPENING),
    ]
    after = Rules(scene.body.balls, left, [pushed])
    effect = partial(_note, found, motion)
    start = backed(shifted(touch, -run_up), APPROACH)
    facts = {"by": push.shift[:2].round(2).tolist()}
    return Maneuver(start, _OPENING, strokes, after, pushed.centre, effect, facts)


def _note(found: Pushes, motion: Array, scene: Scene, frames: Sequence[Frame]) -> None:
    thing = scene.glimpsed(found.name)
    thing.origin = found.shape.centre
    thing.carry(motion)
    scene.space.paint(vacated(found.shape), FREE)
    scene.space.paint(found.shape.moved(motion).grown(-SKIN / 2), SOLID)
