"""Grasps of an upright thing by a parallel gripper, and the maneuver of picking it up."""

from __future__ import annotations

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cache, partial
from itertools import product
from typing import Any

import numpy as np

from tampkit.robots.model import Gripper
from tampkit.robots.protocol import Array, Frame
from tampkit.tools.blame import Blame
from tampkit.tools.body import MARGIN, balls_around, bulge_around
from tampkit.tools.courses import Contact, Rules, room_for
from tampkit.tools.maneuvers import Maneuver, Stroke
from tampkit.tools.protocol import Unsatisfied
from tampkit.tools.scene import Held, Scene
from tampkit.tools.shapes import Prism, rigid, transform, turn
from tampkit.tools.sweeping import HAND, LOAD, Balls
from tampkit.tools.things import Sighting
from tampkit.tools.voxels import FREE

APPROACH = 0.09
"""The hand moves straight along its own axis for this far before and after a grasp."""
LIFT = 0.04
SKIN = 0.008
"""How far a thing's voxels may lie outside its fitted shape."""
_SHADOW = 0.045
_LOW_LIFT = 0.028
_PITCHES = {40: 0.0, 28: 0.08, 60: 0.1, 18: 0.15, 90: 0.3, 0: 0.3}
"""Degrees below level, and what each costs: a slanted hand reaches farthest over a table."""
_YAWS = 16
_FINGER_ROOM = 0.012, 0.036
"""The least and the most by which the hand opens wider than the thing."""
_PALM_GAP = 0.007
_BITE = 0.025
"""The least depth to which the fingers must overlap a box."""
_THINNEST = 0.004
"""A smaller gap between closed fingers means that the hand is empty."""


@dataclass(frozen=True, eq=False)
class Grasp:
    grip: Array
    """The tool's pose in the frame of the thing's shape, (4, 4)."""
    width: float
    opening: float
    cost: float = 0.0
    in_shadow: bool = False
    """Whether a finger goes where the thing itself hides every view."""


@dataclass(frozen=True, eq=False)
class Grasps:
    name: str
    shape: Prism
    options: tuple[Grasp, ...]
    held: bool = False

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
        grasp = Grasp(scene.held.grip, width, _opening(gripper, width))
        return Grasps(name, scene.held.shape, (grasp,), held=True)
    sighting.require_handling("picked up")
    if 2 * shape.half_width > gripper.max_opening - _FINGER_ROOM[0]:
        raise Unsatisfied(
            f"The {name} is {2 * shape.half_width:.2f} m across, and the hand opens to "
            f"{gripper.max_opening:.2f} m. It may be pushed instead."
        )
    blame, hand, candidates = Blame(scene, name), cache(scene.body.hand), []
    for grasp in _candidates(sighting, gripper):
        pose = shape.pose @ grasp.grip
        bearing = pose[:2, 3] - scene.posture[:2]
        facing = np.cross(pose[:3, 1], [0, 0, 1])[:2] @ bearing / np.linalg.norm(bearing)
        way_in = np.array([backed(pose, share * APPROACH) for share in np.linspace(0, 1, 5)])
        cost = grasp.cost + 0.6 * math.acos(np.clip(facing, -1, 1))
        candidates.append((replace(grasp, cost=cost), way_in))
    for in_shadow in (False, True):
        touched = resting(shape, in_shadow)[1:]
        options = [
            replace(grasp, in_shadow=in_shadow)
            for grasp, way_in in candidates
            if blame.clears(room_for(scene, hand(grasp.opening), way_in, touched))
        ]
        if options:
            return Grasps(name, shape, tuple(sorted(options, key=lambda grasp: grasp.cost)))
    raise blame.refusal(f"No grasp of the {name} has room for the hand.", "It is too flat.")


def backed(pose: Array, distance: float) -> Array:
    """The tool's `pose` drawn back along its approach."""
    return shifted(pose, -distance * pose[:3, 2])


def shifted(pose: Array, by: Array | list[float]) -> Array:
    return rigid(pose[:3, :3], pose[:3, 3] + by)


def resting(shape: Prism, in_shadow: bool = False) -> list[Contact]:
    """What handling a thing where it stands has to touch: the surface under it, and itself."""
    rim = bulge_around(shape) + MARGIN[LOAD] + 0.004
    contacts = [Contact(shape.grown(rim), LOAD), Contact(shape.grown(SKIN), HAND)]
    return contacts + in_shadow * [shadow(shape)]


def shadow(shape: Prism) -> Contact:
    """The unseen space right by a thing, which the finger that goes behind it has to enter."""
    return Contact(shape.grown(_SHADOW), HAND, unseen_only=True)


def in_grip(scene: Scene, shape: Prism, grip: Array) -> Balls:
    """The robot's balls, with those of a thing that it holds."""
    balls = balls_around(shape)
    centres = transform(np.linalg.inv(grip), balls[:, :3])
    return scene.body.loaded(np.column_stack([centres, balls[:, 3]]))


def is_empty(opening: float) -> bool:
    return opening < _THINNEST


def _opening(gripper: Gripper, width: float) -> float:
    return min(round(width + _FINGER_ROOM[1], 2), gripper.max_opening)


def _candidates(sighting: Sighting, gripper: Gripper) -> Iterator[Grasp]:
    """Grasps that suit the thing itself. The fingers always close level."""
    shape = sighting.shape
    seen = transform(np.linalg.inv(shape.pose), sighting.points[:: 1 + len(sighting.points) // 500])
    # The far side is taken to be like the near one.
    copies = 6 if shape.round else 2
    cloud = np.vstack([seen @ turn(math.tau * n / copies) for n in range(copies)])
    yaws = np.arange(_YAWS) * math.tau / _YAWS
    if not shape.round:
        yaws = yaws[:: _YAWS // 4]
    heights = [shape.height / 2]
    if shape.height > 0.09:
        heights.append(0.72 * shape.height)
    for (pitch, cost), height in product(_PITCHES.items(), heights[:]):
        for yaw in yaws[:1] if shape.round else yaws:
            width = 2 * (shape.half_width if abs(math.cos(yaw)) > 0.5 else shape.half_length)
            grip = _fitted(cloud, shape, gripper, aimed(yaw, math.radians(pitch), height), width)
            if grip is None or (pitch == 90 and height != heights[0]):
                continue
            strain = cost + 4 * math.hypot(*grip[:2, 3]) + abs(grip[2, 3] - heights[0])
            for spin in yaws if shape.round else [0.0]:
                turned = rigid(turn(spin), np.zeros(3)) @ grip
                yield Grasp(turned, width, _opening(gripper, width), strain)


def aimed(yaw: float, pitch: float, height: float) -> Array:
    """The tool on the thing's axis, heading along `yaw` and tipped down by `pitch`."""
    cos, sin = math.cos(pitch), math.sin(pitch)
    tipped = np.array([[-sin, 0, cos], [0, 1, 0], [-cos, 0, -sin]])
    return rigid(turn(yaw) @ tipped, np.array([0, 0, height]))


def _fitted(
    cloud: Array, shape: Prism, gripper: Gripper, grip: Array, width: float
) -> Array | None:
    """`grip` drawn back until the palm is clear, if the pads then still meet the full width."""
    if width > gripper.max_opening - _FINGER_ROOM[0]:
        return None
    across, closing, along = transform(np.linalg.inv(grip), cloud).T
    by_palm = np.abs(across) < gripper.palm_size[0] / 2 + _PALM_GAP
    back = max(gripper.palm + _PALM_GAP - along[by_palm].min(initial=np.inf), 0)
    by_pads = (np.abs(across) < gripper.finger_width / 2) & (along + back < gripper.tip - 0.004)
    if by_pads.sum() < 4 or gripper.tip - back - along[by_pads].min() < min(_BITE, width / 2):
        return None
    grip = backed(grip, back)
    if shape.round:
        # A round thing squirts out unless the pads reach past its middle.
        ahead = gripper.tip * math.hypot(*grip[:2, 2]) + gripper.finger_width / 2 * abs(grip[2, 2])
        if math.hypot(*grip[:2, 3]) > ahead - 0.006:
            return None
    return grip if 2 * np.abs(closing[by_pads]).max() > 0.75 * width else None


def _pick(scene: Scene, found: Grasps, grasp: Grasp, low: bool) -> Maneuver:
    """If `low`, the thing is drawn out level, as from under a shelf."""
    shape, pose = found.shape, found.shape.pose @ grasp.grip
    laden = in_grip(scene, shape, grasp.grip)
    touched = resting(shape, grasp.in_shadow)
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
        scene.held = Held(thing, found.shape, grasp.grip, laden)
        thing.origin = found.shape.centre
        scene.space.paint(vacated(found.shape), FREE)
