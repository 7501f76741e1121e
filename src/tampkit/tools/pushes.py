"""Ways to push a thing that leave it standing: across a surface, or across the floor."""

import math
from itertools import product

import numpy as np
from scipy.spatial import KDTree

from tampkit.robots.protocol import Array
from tampkit.tools.blame import Blame
from tampkit.tools.body import balls_around, bulge_around
from tampkit.tools.courses import room_for
from tampkit.tools.floor import Floor
from tampkit.tools.grasps import APPROACH, resting
from tampkit.tools.pinches import aimed
from tampkit.tools.placements import load_of
from tampkit.tools.protocol import Unsatisfied
from tampkit.tools.pushing import Push, Pushes
from tampkit.tools.scene import Scene
from tampkit.tools.shapes import Prism, backed, rigid, shifted, transform, turn
from tampkit.tools.spots import borne
from tampkit.tools.things import Sighting

_DISTANCES = (0.25, 0.15)
_YAWS = 16
_PITCHES = np.radians([30, 50])
_OPENING = 0.05
_FRICTION = 0.7
"""Assumed. A thing tips if it is pushed higher up than its half width divided by this."""
_LOWEST = 0.03
_SHOVES = (1.7, 1.4, 1.0, 0.5)
"""How far furniture is pushed, with the base following."""
_WIDE, _FLAT = 0.08, 0.025
_CUBE = 0.1
_BLUR = 0.12
"""How far past its outline the map may have a large thing, from noisy views from afar."""
_GLIDING = 0.2
"""The assumed friction of furniture on the floor."""


def pushes(scene: Scene, sighting: Sighting) -> Pushes:
    name, shape = sighting.name, sighting.shape
    sighting.require_handling("pushed")
    if shape.bottom == 0:
        blame, otherwise = Blame(scene, name), "No side that faces the robot is flat."
        balls, candidates = _filled(sighting), _along_the_floor(scene, sighting)
    elif support := scene.things.support(scene.glimpsed(name)):
        blame, otherwise = Blame(scene, name, support[0].name), "It would fall off."
        balls, candidates = balls_around(shape), _along_a_surface(scene, shape, support[0].points)
    else:
        raise Unsatisfied(f"What the {name} stands on has not been seen; look at it.", unseen=True)
    load, options = load_of(shape), []
    for push in candidates:
        way = np.array([shifted(shape.pose, s * push.shift) for s in np.linspace(0, 1, 16)])
        touch, hand = way[0] @ push.grip, scene.body.hand(push.opening)
        allowed = [*resting(shape), *push.track(shape)]
        hit = room_for(scene, hand, np.array([touch, backed(touch, APPROACH)]), allowed[1:2])
        if blame.clears(hit or room_for(scene, load, way, allowed)):
            options.append(push)
    if not options:
        raise blame.refusal(f"No push of the {name} has room.", otherwise)
    return Pushes(name, shape, balls, tuple(options), blame.blockers())


def _along_a_surface(scene: Scene, shape: Prism, surface: Array) -> list[Push]:
    """Square-on pushes through the thing's middle, those across the robot's line to it first."""
    sight, tree, found = shape.centre[:2] - scene.posture[:2], KDTree(surface), []
    yaws = np.arange(0, _YAWS, 1 if shape.round else _YAWS // 4) * math.tau / _YAWS
    for yaw, pitch, distance in product(yaws, _PITCHES, _DISTANCES):
        half, shift = _half_along(shape, yaw), distance * turn(shape.yaw + yaw)[:, 0]
        height = max(min(shape.height - 0.01, 0.8 * half / _FRICTION), _LOWEST)
        steady = height <= min(shape.height, half / _FRICTION)
        if steady and len(borne(tree, shape, (shape.pose[:3, 3] + shift)[None])):
            depth = math.sqrt(max(half**2 - (_OPENING / 2) ** 2, 0)) if shape.round else half
            push = Push(_square_on(scene, yaw, pitch, height, depth), shift, _OPENING)
            ahead = shift[:2] @ sight / np.linalg.norm(sight) / distance
            found.append((abs(ahead - 0.2) - distance, push))
    return [push for _, push in sorted(found, key=lambda entry: entry[0])]


def _along_the_floor(scene: Scene, sighting: Sighting) -> list[Push]:
    """Long pushes on a high, flat part of furniture, those that open up most floor first."""
    shape, floor, found = sighting.shape, Floor(scene), list[tuple[int, float, int, Push]]()
    points = transform(np.linalg.inv(shape.pose), sighting.points)
    for yaw in np.arange(4) * math.pi / 2:
        along, across, heights = (points @ turn(yaw)).T
        half, heading = _half_along(shape, yaw), turn(shape.yaw + yaw)[:, 0]
        middle = (np.abs(across) < _WIDE) & (heights > 0.7 * shape.height)
        middle &= heights < half / _GLIDING
        if middle.sum() < 4 or heading[:2] @ (shape.centre[:2] - scene.posture[:2]) < 0:
            continue
        depth = -float(np.quantile(along[middle], 0.2))
        face = middle & (along < _FLAT - depth)
        if np.ptp(across[face]) < _WIDE:
            continue
        grip = _square_on(scene, yaw, 0, (heights[face].min() + heights[face].max()) / 2, depth)
        within = max(shape.half_length - depth - scene.body.model.gripper.tip, 0)
        for distance in _SHOVES:
            shift, blur = distance * heading, shape.grown(_BLUR)
            push = Push(grip, shift, _WIDE, 1.0, within, (_lane(shape, shift),), (blur,))
            room = floor.hoped_for(shape.grown(0.1), shape.moved(rigid(np.eye(3), shift)))
            found.append((-round(room / 2), -distance, len(found), push))
    return [entry[-1] for entry in sorted(found)]


def _lane(shape: Prism, shift: Array) -> Prism:
    x, y, _ = (shape.centre + shift / 2).tolist()
    length, heading = math.hypot(*shift) / 2 + shape.half_length, math.atan2(shift[1], shift[0])
    lane = Prism(x, y, heading, length, shape.half_length, 0, shape.top)
    return lane.grown(bulge_around(shape) + 0.02)


def _filled(sighting: Sighting) -> Array:
    """Balls that cover furniture. The robot may lean over an empty part, such as a chair's seat."""
    shape = sighting.shape
    counts = np.ceil(2 * shape.half / _CUBE).astype(int)
    cube = 2 * shape.half / counts
    centres = (np.indices(counts.tolist()).reshape(3, -1).T + 0.5) * cube - [*shape.half[:2], 0]
    radius = float(np.linalg.norm(cube)) / 2
    seen = KDTree(sighting.points).query(transform(shape.pose, centres))[0] < radius
    # Its legs may be hidden, so all the lowest layer counts.
    centres = centres[seen | (centres[:, 2] < cube[2])]
    return np.column_stack([centres, np.full(len(centres), radius)])


def _square_on(scene: Scene, yaw: float, pitch: float, height: float, depth: float) -> Array:
    """The tool, in the thing's frame, with its fingertips `depth` short of the thing's axis."""
    grip = shifted(aimed(yaw, pitch, height), -depth * turn(yaw)[:, 0])
    return backed(grip, scene.body.model.gripper.tip)


def _half_along(shape: Prism, yaw: float) -> float:
    return shape.half_length if abs(math.cos(yaw)) > 0.5 else shape.half_width
