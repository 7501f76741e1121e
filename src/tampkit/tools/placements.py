"""Where a thing can be set down, and the maneuver of doing it."""

from __future__ import annotations

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import partial
from itertools import islice
from typing import Any

import numpy as np

from tampkit.robots.protocol import Array, Frame
from tampkit.tools import vocabulary
from tampkit.tools.blame import Blame
from tampkit.tools.body import balls_around, padded
from tampkit.tools.courses import Contact, Rules, room_for
from tampkit.tools.grasps import APPROACH, LIFT, SKIN, Grasps, resting
from tampkit.tools.maneuvers import Maneuver, Stroke
from tampkit.tools.pinches import Grasp
from tampkit.tools.protocol import Unsatisfied
from tampkit.tools.scene import Scene
from tampkit.tools.shapes import Prism, backed, rigid, shifted, turn, wrap
from tampkit.tools.spots import OVER_BIN, SMALL_SUPPORT, free_spots
from tampkit.tools.sweeping import LOAD
from tampkit.tools.things import CLOSE_RANGE, Sighting
from tampkit.tools.voxels import SOLID

_DROP = 0.003
"""A thing is let go this far above where it should rest, so that it is not pressed down."""
_YAWS = 16


@dataclass(frozen=True, eq=False)
class Placements:
    grasps: Grasps
    """Those that allow some placement."""
    support: str
    poses: tuple[Array, ...]
    """Resting poses of the thing's shape, (4, 4), which the first grasp allows. The best first."""

    @property
    def names(self) -> tuple[str, ...]:
        return (self.support, self.grasps.name) if self.grasps.held else self.grasps.names

    @property
    def purpose(self) -> str:
        putting = f"put the {self.grasps.name} on the {self.support}"
        return putting if self.grasps.held else self.grasps.purpose

    @property
    def crowding(self) -> tuple[str, ...]:
        return self.grasps.crowding

    def summary(self) -> dict[str, Any]:
        best = self.poses[0][:3, 3].round(2).tolist()
        return {"placements": len(self.poses), "grasps": len(self.grasps.options), "best": best}

    def maneuvers(self, scene: Scene) -> Iterator[Maneuver]:
        if not self.grasps.held:
            return self.grasps.maneuvers(scene)
        if not scene.held or scene.held.thing.name != self.grasps.name:
            raise Unsatisfied(f"The {self.grasps.name} is no longer in the hand.")
        return (_place(scene, self, pose) for pose in self.poses)


def placements(scene: Scene, grasps: Grasps, support: Sighting) -> Placements:
    name, shape = grasps.name, grasps.shape
    if support.name == name or support.facts.get("held"):
        raise Unsatisfied(f"The {name} cannot be put on the {support.name}, which moves with it.")
    spots = free_spots(scene, shape, support)
    reach = 0.1 + support.shape.radius * vocabulary.is_bin(support.name)
    nearby = (
        np.linalg.norm(support.points - spots[0], axis=1) < reach if len(spots) else slice(None)
    )
    if support.ranges[nearby].min(initial=np.inf) > CLOSE_RANGE:
        message = f"The {support.name} has only been seen from afar; move to it."
        raise Unsatisfied(message, unseen=True)
    if not len(spots):
        message = f"No level part of the {support.name} was seen that would hold the {name}."
        # From afar, a bowl's rim hides its floor.
        wide_dish = shape.radius < support.shape.half_width and support.shape.radius < SMALL_SUPPORT
        raise Unsatisfied(message, unseen=wide_dish)
    blame = Blame(scene, support.name, name)
    allowed: dict[bytes, list[Array]] = {}
    usable = []
    for grasp in grasps.options:
        # The thing may be set down turned any way, so grasps that differ only by a turn are alike.
        alike = (np.r_[grasp.grip[2], grasp.opening].round(3) + 0.0).tobytes()
        if alike not in allowed:
            poses = _resting_poses(scene, grasps, grasp, support, spots, blame)
            allowed[alike] = list(islice(poses, None if grasps.held else 1))
        if allowed[alike]:
            usable.append((grasp, allowed[alike]))
    if not usable:
        raise blame.refusal(f"No spot on the {support.name} has room for the {name} and the hand.")
    narrowed = replace(grasps, options=tuple(grasp for grasp, _ in usable))
    return Placements(narrowed, support.name, tuple(usable[0][1]))


def load_of(shape: Prism) -> Array:
    """Balls that cover a thing in its own frame, margins included, (n, 4)."""
    balls = balls_around(shape)
    return np.column_stack([balls[:, :3], padded(balls[:, 3], LOAD)])


def bearing(placed: Prism) -> Contact:
    """The surface under a thing."""
    around = resting(placed)[0].volume
    return Contact(around.between(around.bottom, placed.bottom + 0.015), LOAD)


def _resting_poses(
    scene: Scene, grasps: Grasps, grasp: Grasp, support: Sighting, spots: Array, blame: Blame
) -> Iterator[Array]:
    """Poses with room for the thing and the hand, those that face the robot most squarely first."""
    shape, hand = grasps.shape, scene.body.hand(grasp.opening)
    load = load_of(shape)
    heading = math.atan2(-grasp.grip[0, 1], grasp.grip[1, 1])
    turns = wrap(np.arange(_YAWS) * math.tau / _YAWS)
    order = np.add.outer(0.25 * np.arange(len(spots)), np.abs(turns))
    for index, step in zip(*np.unravel_index(np.argsort(order, None), order.shape), strict=True):
        x, y = spots[index, :2] - scene.posture[:2]
        pose = rigid(turn(math.atan2(y, x) + turns[step] - heading), spots[index])
        placed = shape.moved(pose @ np.linalg.inv(shape.pose))
        touched = _touched(placed, support.shape)
        tool = shifted(pose @ grasp.grip, [0, 0, _DROP])
        way_out = np.array([backed(tool, share * APPROACH) for share in (0, 0.5, 1)])
        way_out = np.vstack([way_out, [shifted(each, [0, 0, LIFT]) for each in way_out]])
        # A thing that is not yet picked up will have left its own place by then.
        gone = [] if grasps.held else [Contact(shape.grown(SKIN))]
        way_down = np.array([pose, shifted(pose, [0, 0, LIFT])])
        hits = room_for(scene, load, way_down, touched + gone), room_for(scene, hand, way_out, gone)
        if blame.clears(max(filter(None, hits), key=lambda hit: hit.verdict, default=None)):
            yield pose


def _touched(placed: Prism, support: Prism) -> list[Contact]:
    """What a thing that is set down may touch: the surface under it, or the dish around it."""
    under = bearing(placed)
    if support.radius >= SMALL_SUPPORT:
        return [under]
    return [under, Contact(under.volume.between(placed.bottom, support.top + SKIN), LOAD)]


def _place(scene: Scene, found: Placements, pose: Array) -> Maneuver:
    shape, grasp = found.grasps.shape, found.grasps.options[0]
    motion = pose @ np.linalg.inv(shape.pose)
    placed, tool = shape.moved(motion), shifted(pose @ grasp.grip, [0, 0, _DROP])
    support = scene.glimpsed(found.support)
    lowering = Rules(scene.balls, _touched(placed, support.outline))
    leaving = Rules(scene.body.balls)
    above = shifted(tool, [0, 0, LIFT])
    strokes = [
        Stroke([above], lowering, grasp.width, squeeze=True),
        Stroke([tool], lowering, grasp.width, squeeze=True, speed=0.06),
        Stroke([], leaving, grasp.opening),
        Stroke([backed(tool, APPROACH + 0.02)], leaving, grasp.opening),
    ]
    if vocabulary.is_bin(support.kind):
        motion = shifted(motion, [0, 0, support.outline.bottom + OVER_BIN - placed.bottom])
        placed = shape.moved(motion)
    after = Rules(scene.body.balls, fences=[placed])
    effect = partial(_note_place, placed, motion)
    facts = {"at": pose[:3, 3].round(2).tolist()}
    start = backed(above, APPROACH)
    return Maneuver(start, grasp.width, strokes, after, placed.centre, effect, facts)


def _note_place(placed: Prism, motion: Array, scene: Scene, frames: Sequence[Frame]) -> None:
    if scene.held:
        scene.held.thing.carry(motion)
        scene.held = None
        scene.space.paint(placed, SOLID)
