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
from tampkit.tools.body import balls_around, bulge_around
from tampkit.tools.courses import Contact, Rules, room_for
from tampkit.tools.floor import Floor
from tampkit.tools.grasps import APPROACH, SKIN, in_grip, resting, shadow, vacated
from tampkit.tools.maneuvers import Maneuver, Stroke
from tampkit.tools.pinches import aimed
from tampkit.tools.placements import bearing, borne, load_of
from tampkit.tools.protocol import Unsatisfied
from tampkit.tools.scene import Scene
from tampkit.tools.shapes import Prism, backed, rigid, shifted, transform, turn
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
_SHOVES = (1.7, 1.4, 1.0, 0.5)
"""How far furniture is pushed, with the base following."""
_WIDE, _FLAT = 0.08, 0.025
_CUBE = 0.1
_BLUR = 0.08
"""How far past its outline the map may have a large thing, from noisy views from afar."""
_GLIDING = 0.2
"""The assumed friction of furniture on the floor."""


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
    balls: Array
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
    if standing := shape.bottom == 0:
        blame, candidates = Blame(scene, name), _along_the_floor(scene, sighting)
    elif support := scene.things.support(scene.glimpsed(name)):
        blame, surface = Blame(scene, name, support[0].name), KDTree(support[0].points)
        candidates = [
            push
            for push in _along_a_surface(scene, shape)
            if len(borne(surface, shape, (shape.pose[:3, 3] + push.shift)[None]))
        ]
    else:
        raise Unsatisfied(f"What the {name} stands on has not been seen; look at it.", unseen=True)
    load, hand, options = load_of(shape), scene.body.hand(_opening(shape)), []
    for push in candidates:
        way = np.array([shifted(shape.pose, s * push.shift) for s in np.linspace(0, 1, 16)])
        touch = way[0] @ push.grip
        allowed = [*resting(shape), *_track(shape, push.shift)]
        hit = room_for(scene, hand, np.array([touch, backed(touch, APPROACH)]), allowed[1:2])
        if blame.clears(hit or room_for(scene, load, way, allowed)):
            options.append(push)
    if not options:
        otherwise = "No side that faces the robot is flat." if standing else "It would fall off."
        raise blame.refusal(f"No push of the {name} has room.", otherwise)
    return Pushes(name, shape, _filled(sighting), tuple(options), blame.blockers())


def _filled(sighting: Sighting) -> Array:
    """Balls that cover the thing. The robot may lean over an empty part, such as a chair's seat."""
    if (shape := sighting.shape).bottom != 0:
        return balls_around(shape)
    counts = np.ceil(2 * shape.half / _CUBE).astype(int)
    cube = 2 * shape.half / counts
    centres = (np.indices(counts.tolist()).reshape(3, -1).T + 0.5) * cube - [*shape.half[:2], 0]
    radius = float(np.linalg.norm(cube)) / 2
    seen = KDTree(sighting.points).query(transform(shape.pose, centres))[0] < radius
    # Its legs may be hidden, so all the lowest layer counts.
    centres = centres[seen | (centres[:, 2] < cube[2])]
    return np.column_stack([centres, np.full(len(centres), radius)])


def _along_a_surface(scene: Scene, shape: Prism) -> list[Push]:
    """Square-on pushes through the thing's middle, those across the robot's line to it first."""
    sight, found = shape.centre[:2] - scene.posture[:2], []
    yaws = np.arange(0, _YAWS, 1 if shape.round else _YAWS // 4) * math.tau / _YAWS
    for yaw, pitch, distance in product(yaws, _PITCHES, _DISTANCES):
        half = _half_along(shape, yaw)
        height = max(min(shape.height - 0.01, 0.8 * half / _FRICTION), _LOWEST)
        if height <= min(shape.height, half / _FRICTION):
            depth = math.sqrt(max(half**2 - (_OPENING / 2) ** 2, 0)) if shape.round else half
            push = _square_on(scene, shape, (yaw, pitch, height), depth, distance)
            ahead = push.shift[:2] @ sight / np.linalg.norm(sight) / distance
            found.append((abs(ahead - 0.2) - distance, push))
    return [push for _, push in sorted(found, key=lambda entry: entry[0])]


def _along_the_floor(scene: Scene, sighting: Sighting) -> list[Push]:
    """Long pushes on a high, flat part of furniture, those that open up most floor first."""
    shape, floor, found = sighting.shape, Floor(scene), list[tuple[int, float, int, Push]]()
    points = transform(np.linalg.inv(shape.pose), sighting.points)
    for yaw in np.arange(4) * math.pi / 2:
        along, across, heights = (points @ turn(yaw)).T
        half, away = _half_along(shape, yaw), shape.centre[:2] - scene.posture[:2]
        lane = (np.abs(across) < _WIDE) & (heights > 0.7 * shape.height)
        lane &= heights < half / _GLIDING
        if lane.sum() < 4 or turn(shape.yaw + yaw)[:2, 0] @ away < 0:
            continue
        depth = -float(np.quantile(along[lane], 0.2))
        face = lane & (along < _FLAT - depth)
        if np.ptp(across[face]) < _WIDE:
            continue
        height = float(heights[face].min() + heights[face].max()) / 2
        for distance in _SHOVES:
            push = _square_on(scene, shape, (yaw, 0, height), depth, distance)
            room = floor.hoped_for(shape.grown(0.1), shape.moved(rigid(np.eye(3), push.shift)))
            found.append((-round(room / 2), -distance, len(found), push))
    return [entry[-1] for entry in sorted(found)]


def _square_on(
    scene: Scene, shape: Prism, aim: tuple[float, float, float], depth: float, distance: float
) -> Push:
    """`aim` is the hand's yaw, pitch and height. It touches `depth` short of the thing's axis."""
    grip = shifted(aimed(*aim), -depth * turn(yaw := aim[0])[:, 0])
    return Push(backed(grip, scene.body.model.gripper.tip), distance * turn(shape.yaw + yaw)[:, 0])


def _half_along(shape: Prism, yaw: float) -> float:
    return shape.half_length if abs(math.cos(yaw)) > 0.5 else shape.half_width


def _opening(shape: Prism) -> float:
    return _WIDE if shape.bottom == 0 else _OPENING


def _track(shape: Prism, shift: Array) -> list[Contact]:
    """The surface that the thing slides over. Furniture also hides the way ahead of itself."""
    x, y, _ = (shape.centre + shift / 2).tolist()
    radius = shape.radius + (half := math.hypot(*shift) / 2)
    under = bearing(Prism(x, y, 0, radius, radius, shape.bottom, shape.top, round=True))
    heading = math.atan2(shift[1], shift[0])
    lane = Prism(x, y, heading, half + shape.half_length, shape.half_length, 0, shape.top)
    ahead = Contact(lane.grown(bulge_around(shape) + 0.02), unseen_only=True)
    return [under, ahead] if shape.bottom == 0 else [under]


def _push(scene: Scene, found: Pushes, push: Push) -> Maneuver:
    shape, motion = found.shape, rigid(np.eye(3), push.shift)
    touch, pushed = shape.pose @ push.grip, shape.moved(motion)
    heading, end = push.shift / np.linalg.norm(push.shift), shifted(touch, push.shift)
    left = [Contact(shape.grown(2 * SKIN).between(shape.bottom + SKIN, shape.top + 2 * SKIN))]
    left.append(shadow(shape))
    opening, follow, way_out = _opening(shape), None, _RUN_UP * heading
    if shape.bottom == 0:
        # The face that is pushed may lie deep within the thing's outline, as a chair's back does.
        within = shape.half_length + (touch[:3, 3] - shape.centre) @ heading
        follow, way_out = 1.0, way_out + max(within, 0) * heading
        left += [Contact(shape.grown(_BLUR)), *_track(shape, push.shift)]
    laden = in_grip(scene, found.balls, push.grip)
    reaching, leaving = Rules(scene.body.balls, resting(shape)), Rules(scene.body.balls, left)
    sliding = Rules(laden, [*resting(shape), *_track(shape, push.shift), *left])
    drawn = shifted(end, -way_out)
    strokes = [
        Stroke([shifted(touch, -way_out)], reaching, opening),
        Stroke([touch], reaching, opening, speed=_SPEED, follow=follow),
        Stroke([end], sliding, opening, speed=_SPEED, follow=follow),
        Stroke([drawn], leaving, opening, follow=follow),
        Stroke([backed(drawn, APPROACH)], leaving, opening),
    ]
    after = Rules(scene.body.balls, left, [pushed])
    effect = partial(_note, found, motion)
    start = backed(shifted(touch, -way_out), APPROACH)
    facts = {"by": push.shift[:2].round(2).tolist()}
    return Maneuver(start, opening, strokes, after, pushed.centre, effect, facts)


def _note(found: Pushes, motion: Array, scene: Scene, frames: Sequence[Frame]) -> None:
    thing = scene.glimpsed(found.name)
    thing.origin = found.shape.centre
    thing.carry(motion)
    scene.space.paint(vacated(found.shape), FREE)
    for lane in _track(found.shape, motion[:3, 3])[1:]:
        scene.space.paint(lane.volume, FREE)
    scene.space.paint(found.shape.moved(motion).grown(-SKIN / 2), SOLID)
