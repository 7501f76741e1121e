"""Choosing where to stand: to see more of the room, to see more of a thing, or to handle it."""

import math
from dataclasses import replace

import numpy as np

from tampkit.robots.protocol import Array
from tampkit.tools import voxels
from tampkit.tools.driving import Goal
from tampkit.tools.floor import Floor, walled_in_by
from tampkit.tools.protocol import ROOM, Unsatisfied
from tampkit.tools.scene import Scene
from tampkit.tools.shapes import Prism, rigid, transform, wrap
from tampkit.tools.spots import free_spots
from tampkit.tools.things import CLOSE_RANGE, Sighting, Thing
from tampkit.tools.voxels import FREE, UNSEEN

_SIGHT = 3.0
"""About how far off a small thing still fills enough pixels to be recognised."""
_SHELL = 3
"""This many unseen cells may lie before a far surface merely because its depth is uncertain."""
_WORTH_A_TRIP = 60
_NEW_VIEW, _NEW_ROOM_VIEW = 0.25, 0.7
_AROUND = 0.18
_UNCOVERED = 0.25
"""For a thing that was moved, how far around its old place to look."""
_CUPBOARD = 0.6
"""About how deep the space behind a door is."""
_MOST_TARGETS, _MOST_PLACES = 200, 120
_FRONT_OFF = 0.9
_STAND_OFF = 0.75, 1.6
"""The best and the farthest distance to stand from a thing, in units of the robot's `reach`."""


def explore(scene: Scene) -> Goal:
    """Places from which much of the unseen room should show."""
    floor = Floor(scene)
    places = _fresh(scene, floor, floor.places(every=7), ROOM, _NEW_ROOM_VIEW)
    here = scene.posture[None, :2]
    if not scene.viewpoints and np.isfinite(floor.cost(here)).all():
        places = here
    pans, dips = np.meshgrid(np.linspace(0, math.tau, 48, endpoint=False), np.linspace(0, 0.9, 7))
    rays = np.stack([np.cos(pans) * np.cos(dips), np.sin(pans) * np.cos(dips), -np.sin(dips)], -1)
    rays = rays.reshape(-1, 3)
    depths = voxels.unseen_along(scene.space.grid, _eyes(scene, places), rays, _SIGHT)
    gains = np.clip(depths - _SHELL, 0, 12)
    useful = gains.sum(axis=1) >= _WORTH_A_TRIP
    if not useful.any():
        raise Unsatisfied("No place within reach would show more of the room.", walled_in_by(scene))
    places, gains = places[useful], gains[useful]
    targets = _eyes(scene, places) + rays[gains.argmax(axis=1)]
    totals = gains.sum(axis=1)
    return Goal(ROOM, places, targets, 6 * np.log(totals.max() / totals), looking=True)


def inspect(scene: Scene, thing: Thing) -> Goal:
    """Places that show the unseen space by a thing: first of all, any that was in the way."""
    floor = Floor(scene)
    wanted = scene.wanted.get(thing.name, np.empty((0, 3)))
    for targets, depth, least in (
        (wanted[scene.space.states(wanted) == UNSEEN], 0.25, 1),
        (_unseen_around(scene, thing), 0.06, 4),
    ):
        targets = _some(targets, _MOST_TARGETS)
        places = _fresh(scene, floor, floor.places(every=3), thing.name, _NEW_VIEW)
        distances = np.linalg.norm(places[:, None] - targets[:, :2], axis=2)
        nearest = distances.min(axis=1, initial=np.inf)
        chosen = _some(
            np.flatnonzero(nearest < max(1.3, nearest.min(initial=9) + 0.3)), _MOST_PLACES
        )
        places, distances = places[chosen], distances[chosen]
        shown = voxels.visible(scene.space.grid, _eyes(scene, places), targets, depth)
        gains = shown * np.clip((2.2 - distances) / 1.3, 0.05, 1) * (distances > 0.3)
        totals = gains.sum(axis=1)
        useful = (gains > 0).sum(axis=1) >= least
        if useful.any():
            aims = (gains @ targets)[useful] / totals[useful, None]
            costs = 8 * np.log(totals.max() / totals[useful])
            return Goal(thing.name, places[useful], aims, costs, looking=True)
    raise Unsatisfied(f"No place within reach would show more of the {thing.name}.")


def stance(scene: Scene, sighting: Sighting) -> Goal:
    """Places near a thing that show it well. For a large one, near the part that would be used."""
    if sighting.facts.get("held"):
        raise Unsatisfied(f"The {sighting.name} is in the hand; there is nowhere to drive to.")
    floor, shape = Floor(scene), sighting.shape
    places = floor.places(every=2)
    if not len(places):
        raise Unsatisfied(f"No floor is known to be free; look around the {ROOM}.", unseen=True)
    best, farthest = scene.body.model.reach * np.array(_STAND_OFF)
    if "open" in sighting.facts and not scene.held:
        return _before_the_front(scene, sighting, places)
    if shape.radius < 0.3:
        foci = shape.centre[None]
    elif not (scene.held and len(foci := free_spots(scene, scene.held.shape, sighting)[:1])):
        foci = _some(sighting.points[sighting.points[:, 2] > shape.centre[2]], _MOST_TARGETS)
    distances = np.linalg.norm(places[:, None] - foci[:, :2], axis=2)
    targets, distances = foci[distances.argmin(axis=1)], distances.min(axis=1)
    if distances.min() > 2 * farthest:
        message = f"No floor near the {sighting.name} is known to be free; look around the {ROOM}."
        raise Unsatisfied(message, unseen=True)
    near = _some(np.flatnonzero(distances < max(farthest, distances.min() + 0.2)), 2 * _MOST_PLACES)
    places, targets = places[near], targets[near]
    costs = 15 * np.abs(distances[near] - best)
    if shape.radius < 0.3:
        # Where it is hidden from all sides, the side that has shown most of it is the best.
        shown = scene.glimpsed(sighting.name).eye[:2] - shape.centre[:2]
        turns = wrap(np.arctan2(*(places - shape.centre[:2]).T) - np.arctan2(*shown))
        costs += (20 + 10 * np.abs(turns)) * _hidden_share(scene, sighting, places) ** 3
    return Goal(sighting.name, places, targets, costs - costs.min())


def _before_the_front(scene: Scene, sighting: Sighting, places: Array) -> Goal:
    """Places that show the whole front of a door or drawer squarely."""
    shape, thing = sighting.shape, scene.glimpsed(sighting.name)
    target = np.r_[shape.x, shape.y, min(shape.top, max(shape.centre[2], 1.1))]
    along, out = np.abs(transform(np.linalg.inv(shape.pose), _eyes(scene, places))[:, :2].T)
    best = shape.half_width + max(_FRONT_OFF, 1.25 * shape.half_length)
    costs = 15 * np.hypot(out - best, 0.7 * along)
    if thing.shut and thing.is_open and thing.kind != "drawer":
        # The handle is on the side away from the doorway.
        away = (places - shape.centre[:2]) @ (shape.centre - thing.shut.centre)[:2]
        costs += 20 * (away < 0)
    near = np.argsort(costs)[: 2 * _MOST_PLACES]
    targets = np.tile(target, (len(near), 1))
    return Goal(sighting.name, places[near], targets, costs[near] - costs.min())


def _hidden_share(scene: Scene, sighting: Sighting, places: Array) -> Array:
    """For each place, the share of a small thing that something else would hide."""
    shape, shares = sighting.shape, []
    points = _some(shape.between(shape.centre[2], shape.top).lattice(shape.radius / 3), 24)
    steps = np.arange(0, 2 * shape.radius + shape.height, 0.005)[:, None, None]
    for eye in _eyes(scene, places):
        rays = points + steps * (eye - shape.centre) / np.linalg.norm(eye - shape.centre)
        outside = rays[(shape.distance(rays) > 0.005).argmax(axis=0), np.arange(len(points))]
        shares.append(1 - voxels.visible(scene.space.grid, eye[None], outside, 0.03).mean())
    return np.array(shares)


def _unseen_around(scene: Scene, thing: Thing) -> Array:
    """The edge of the unseen space in and around a thing, and its parts only seen from afar."""
    shape = scene.things.shape(thing)
    around = shape.grown(_AROUND).between(shape.bottom + 0.02, shape.top + _AROUND)
    if not thing.small and shape.top < scene.eye[2] - 0.3:
        # Things are kept on top of low furniture.
        around = shape.between(shape.top - _AROUND, shape.top + _AROUND)
    if thing.origin is not None:
        x, y, _ = thing.origin
        around = replace(around, x=x, y=y, half_length=_UNCOVERED, half_width=_UNCOVERED)
        around = around.between(thing.origin[2] - shape.height / 2 + 0.02, thing.origin[2] + 0.05)
    for door in scene.things:
        mine = door is thing or (door.shut and shape.distance(door.shut.centre) < 0.1)
        if door.shut and door.is_open and mine:
            around = _inside(door, door.shut)
    spacing = max(0.02, float(np.prod(2 * around.half) / 40_000) ** (1 / 3))
    points = around.lattice(spacing)
    points = points[scene.space.states(points) == UNSEEN]
    steps = 0.04 * np.vstack([np.eye(3), -np.eye(3)])
    beside = np.array([scene.space.states(points + step) for step in steps])
    edge = points[(beside == FREE).any(axis=0) & ((beside == UNSEEN).sum(axis=0) >= 3)]
    far = thing.points[(thing.ranges > CLOSE_RANGE) & (around.distance(thing.points) < 0.03)]
    far = far + 0.05 * (thing.eye - far) / np.linalg.norm(thing.eye - far, axis=1, keepdims=True)
    return np.vstack([_some(edge, _MOST_TARGETS), _some(far, _MOST_TARGETS)])


def _inside(door: Thing, shut: Prism) -> Prism:
    """The space that an open door or drawer has laid bare."""
    if door.kind == "drawer":
        return door.outline
    behind = rigid(np.eye(3), -_CUPBOARD / 2 * shut.pose[:3, 0])
    return replace(shut, half_length=_CUPBOARD / 2).grown(-0.05).moved(behind)


def _fresh(scene: Scene, floor: Floor, places: Array, name: str, apart: float) -> Array:
    """Those `places` that can be reached, and have not been tried for looking at `name`."""
    keep = np.isfinite(floor.cost(places))
    for subject, position in scene.viewpoints:
        keep &= (subject != name) | (np.linalg.norm(places - position, axis=1) > apart)
    return places[keep]


def _eyes(scene: Scene, places: Array) -> Array:
    return np.column_stack([places, np.full(len(places), scene.eye[2])])


def _some(rows: np.ndarray, most: int) -> np.ndarray:
    """At most so many of `rows`, picked alike every time."""
    if len(rows) <= most:
        return rows
    return rows[np.random.default_rng(0).choice(len(rows), most, replace=False)]
