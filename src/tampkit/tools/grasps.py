"""The grasps of a thing that have room for the hand, and the maneuver of picking it up."""

from __future__ import annotations

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cache, partial
from itertools import product
from typing import Any

import numpy as np

from tampkit.robots.protocol import Array, Frame
from tampkit.tools.blame import Blame
from tampkit.tools.body import MARGIN, balls_around, bulge_around
from tampkit.tools.courses import Contact, Rules, room_for
from tampkit.tools.maneuvers import Maneuver, Stroke
from tampkit.tools.pinches import Grasp, opening_for, pinches
from tampkit.tools.protocol import Unsatisfied
from tampkit.tools.scene import Held, Scene
from tampkit.tools.shapes import Prism, backed, shifted, transform
from tampkit.tools.sweeping import HAND, LOAD, Balls
from tampkit.tools.things import Sighting
from tampkit.tools.voxels import FREE, UNSEEN

APPROACH = 0.09
"""The hand moves straight along its own axis for this far before and after a grasp."""
LIFT = 0.04
SKIN = 0.008
"""How far a thing's voxels may lie outside its fitted shape."""
_SHADOW = 0.045
_SEEN_FIRST = 8
"""So many grasps that lie wholly in seen space are tried before any that does not."""
_LOW_LIFT = 0.028
_THINNEST = 0.002
"""A smaller gap between closed fingers means that the hand is empty."""


@dataclass(frozen=True, eq=False)
class Grasps:
    name: str
    shape: Prism
    options: tuple[Grasp, ...]
    held: bool = False
    crowding: tuple[str, ...] = ()

    @property
    def names(self) -> tuple[str, ...]:
        return (self.name,)

    @property
    def purpose(self) -> str:
        return f"pick up the {self.name}"

    def summary(self) -> dict[str, Any]:
        return {"grasps": len(self.options), "width": round(self.options[0].width, 3)}

    def maneuvers(self, scene: Scene) -> Iterator[Maneuver]:
        scene.require_empty_hand()
        return (_pick(scene, self, *each) for each in product(self.options, (False, True)))


def grasps(scene: Scene, sighting: Sighting) -> Grasps:
    name, shape, gripper = sighting.name, sighting.shape, scene.body.model.gripper
    if scene.held and scene.held.thing.name == name:
        width = scene.frame.opening
        grasp = Grasp(scene.held.grip, width, opening_for(gripper, width))
        return Grasps(name, scene.held.shape, (grasp,), held=True)
    sighting.require_handling("picked up")
    blame, hand, candidates = Blame(scene, name), cache(scene.body.hand), []
    for grasp in pinches(sighting, gripper):
        pose = shape.pose @ grasp.grip
        bearing = pose[:2, 3] - scene.posture[:2]
        facing = np.cross(pose[:3, 1], [0, 0, 1])[:2] @ bearing / np.linalg.norm(bearing)
        way_in = np.array([backed(pose, share * APPROACH) for share in np.linspace(0, 1, 5)])
        cost = grasp.cost + 0.6 * math.acos(np.clip(facing, -1, 1))
        candidates.append((replace(grasp, cost=cost), way_in))
    if not candidates:
        size = " x ".join(f"{2 * half:.2f}" for half in shape.half)
        raise Unsatisfied(
            f"The {name} is {size} m, and offers no hold to a hand that opens to "
            f"{gripper.max_opening:.2f} m. It may be pushed instead."
        )
    options = []
    for grasp, way_in in sorted(candidates, key=lambda candidate: candidate[0].cost):
        for in_shadow in (False, True):
            hit = room_for(scene, hand(grasp.opening), way_in, resting(shape, in_shadow)[1:])
            if hit is None or hit.verdict != UNSEEN:
                break
        if blame.clears(hit):
            options.append(replace(grasp, in_shadow=in_shadow))
    if not options:
        raise blame.refusal(f"No grasp of the {name} has room for the hand.")
    first = [grasp for grasp in options if not grasp.in_shadow][:_SEEN_FIRST]
    options = first + [grasp for grasp in options if grasp not in first]
    return Grasps(name, shape, tuple(options), crowding=blame.blockers())


def resting(shape: Prism, in_shadow: bool = False) -> list[Contact]:
    """What handling a thing where it stands has to touch: the surface under it, and itself."""
    rim = bulge_around(shape) + MARGIN[LOAD] + 0.004
    # A fit to the near side of a round thing falls short of its flanks.
    flanks = shape.grown(2 * SKIN).between(shape.bottom - SKIN, shape.top + SKIN)
    contacts = [Contact(shape.grown(rim), LOAD), Contact(flanks, HAND)]
    return contacts + in_shadow * [shadow(shape)]


def shadow(shape: Prism) -> Contact:
    """The unseen space right by a thing, which it grazes, as does the finger behind it."""
    return Contact(shape.grown(_SHADOW), HAND | LOAD, unseen_only=True)


def in_grip(scene: Scene, balls: Array, grip: Array) -> Balls:
    """The robot's balls, with those of a thing that it holds, which are in the thing's frame."""
    centres = transform(np.linalg.inv(grip), balls[:, :3])
    return scene.body.loaded(np.column_stack([centres, balls[:, 3]]))


def is_empty(opening: float) -> bool:
    return opening < _THINNEST


def _pick(scene: Scene, found: Grasps, grasp: Grasp, low: bool) -> Maneuver:
    """If `low`, the thing is drawn out level, as from under a shelf."""
    shape, pose = found.shape, found.shape.pose @ grasp.grip
    laden = in_grip(scene, balls_around(shape), grasp.seated)
    touched = resting(shape, grasp.in_shadow or low)
    reaching, lifting = Rules(scene.body.balls, touched), Rules(laden, touched)
    lifted = shifted(pose, [0, 0, _LOW_LIFT if low else LIFT])
    # Drawing the thing towards the camera takes it away from the unseen space behind it.
    homeward = np.r_[scene.eye[:2] - pose[:2, 3], 0]
    clear = shifted(backed(lifted, APPROACH), 0.03 * homeward / np.linalg.norm(homeward))
    if low:
        clear = shifted(lifted, 1.5 * APPROACH * np.cross([0, 0, 1], pose[:3, 1]))
    strokes = [
        Stroke([pose], reaching, grasp.opening),
        Stroke([], reaching, grasp.width, squeeze=True),
        Stroke([lifted], lifting, grasp.width, squeeze=True, speed=0.1),
        Stroke([clear], lifting, grasp.width, squeeze=True),
    ]
    after = Rules(laden, [Contact(vacated(shape))])
    effect = partial(_note_pick, found, grasp, laden)
    facts = {"degrees_below_level": round(math.degrees(math.asin(min(-pose[2, 2], 1))))}
    start = backed(pose, APPROACH)
    return Maneuver(start, grasp.opening, strokes, after, shape.centre, effect, facts)


def vacated(shape: Prism) -> Prism:
    return shape.grown(SKIN).between(shape.bottom + SKIN, shape.top + SKIN)


def _note_pick(
    found: Grasps, grasp: Grasp, laden: Balls, scene: Scene, frames: Sequence[Frame]
) -> None:
    thing = scene.things.find(found.name)
    if thing and not is_empty(frames[-1].opening):
        shape = found.shape
        if grasp.skew:
            squared = shape.pose @ grasp.grip @ np.linalg.inv(shape.pose @ grasp.seated)
            thing.carry(squared)
            shape = shape.moved(squared)
        scene.held = Held(thing, shape, grasp.seated, laden)
        thing.origin = found.shape.centre
        scene.space.paint(vacated(found.shape), FREE)
