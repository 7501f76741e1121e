"""How a door or drawer moves, and the maneuver of moving it by its handle."""

from __future__ import annotations

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import partial
from itertools import product
from typing import Any

import numpy as np

from tampkit.robots.protocol import Array, Frame
from tampkit.tools.courses import Contact, Rules
from tampkit.tools.floor import Floor
from tampkit.tools.fronts import THICKNESS, Front, measure, poor_view
from tampkit.tools.grasps import APPROACH, SKIN, is_empty, shadow
from tampkit.tools.maneuvers import Maneuver, Stroke
from tampkit.tools.pinches import aimed
from tampkit.tools.protocol import Unsatisfied
from tampkit.tools.scene import Scene
from tampkit.tools.shapes import Prism, backed, rigid, transform, turn, wrap
from tampkit.tools.sweeping import HAND, LOAD
from tampkit.tools.things import Sighting
from tampkit.tools.voxels import FREE, SOLID, UNSEEN

_SWINGS = np.radians([110, 95, 80, 65])
_SLANTS = np.radians([45, 25, 0])
"""The hand takes an upright bar from the side of the free edge, so it ends up less far round."""
_PITCHES = np.radians([20, 35, 5])
_PULLS = (0.78, 0.6, 0.45)
"""Shares of the furniture's depth. A drawer has to keep some of its length in its runners."""
_LONGEST_PULL = 0.5
_AJAR = 0.005
"""A drawer or door is left this far from shut, so that it is never forced."""
_OPENING = 0.06
_BITE = 0.008
"""How far the bar lies behind the tool frame, between the fingers."""
_FRAME = 0.05
"""The furniture this close to a shut panel is what the panel moves in."""
_BODY_TURN = 0.6
"""The share of a door's swing that the body follows. The wrist takes the rest."""
_BEFORE_THE_DOORWAY = 0.8
_SPEED = 0.2


@dataclass(frozen=True, eq=False)
class Handle:
    name: str
    to: str
    front: Front
    hinge: Array | None
    """A point of a door's upright axis in the world, (3,). A drawer slides along its front's x."""
    travels: tuple[float, ...]
    """How far it might be moved, the best first: radians about z, or metres outward."""
    shut: Prism
    """Its panel when it is closed."""
    crowding: tuple[str, ...] = ()

    @property
    def names(self) -> tuple[str, ...]:
        return (self.name,)

    @property
    def purpose(self) -> str:
        return f"{'open' if self.to == 'open' else 'close'} the {self.name}"

    def summary(self) -> dict[str, Any]:
        facts = {"handle": transform(self.front.pose, self.front.bar).round(2).tolist()}
        if self.hinge is None:
            axis = self.front.pose[:2, 0].round(2).tolist()
            return facts | {"slides_along": axis, "metres": round(self.travels[0], 2)}
        degrees = round(math.degrees(self.travels[0]))
        return facts | {"hinge": self.hinge[:2].round(2).tolist(), "degrees": degrees}

    def motion(self, travel: float) -> Array:
        """The rigid motion of the panel in the world, (4, 4)."""
        if self.hinge is None:
            return rigid(np.eye(3), travel * self.front.pose[:3, 0])
        return rigid(turn(travel), self.hinge - turn(travel) @ self.hinge)

    def maneuvers(self, scene: Scene) -> Iterator[Maneuver]:
        scene.require_empty_hand()
        return (_pull(scene, self, *each) for each in product(self.travels, _grips(self.front)))


def handle(scene: Scene, sighting: Sighting, to: str) -> Handle:
    thing = scene.glimpsed(sighting.name)
    if not thing.articulated:
        raise Unsatisfied(f"The {thing.name} is not a door or a drawer.")
    if thing.is_open == (to == "open"):
        raise Unsatisfied(f"The {thing.name} is {to} already.")
    front = measure(scene, thing)
    if thing.kind == "drawer":
        if (housing := front.housing()) is None:
            raise poor_view(thing)
        edge, back = housing
        if to == "open":
            pulls = tuple(min(share * (edge - back), _LONGEST_PULL) for share in _PULLS)
            return Handle(thing.name, to, front, None, pulls, front.slab())
        shut = front.slab(THICKNESS - edge, edge)
        return Handle(thing.name, to, front, None, (edge + _AJAR,), shut)
    # The hinge is on the edge that is farther from the handle.
    edge = max(front.span, key=abs)
    hinge, outward = transform(front.pose, np.array([0, edge, 0])), math.copysign(1, edge)
    if to == "open":
        return Handle(thing.name, to, front, hinge, tuple(outward * _SWINGS), front.slab())
    assert thing.shut
    swing = float(wrap(thing.shut.yaw - front.slab().yaw + outward * _AJAR / abs(edge)))
    return Handle(thing.name, to, front, hinge, (swing,), thing.shut)


def _grips(front: Front) -> Iterator[Array]:
    """Poses of the tool in the world with the fingers across the bar."""
    if front.upright:
        side = math.copysign(1, max(front.span, key=abs))
        aims = [aimed(math.pi - side * slant, 0, 0) for slant in _SLANTS]
    else:
        rolls = [rigid(turn(roll), np.zeros(3)) for roll in (math.pi / 2, -math.pi / 2)]
        aims = [aimed(math.pi, pitch, 0) @ roll for pitch, roll in product(_PITCHES, rolls)]
    return (backed(front.pose @ rigid(aim[:3, :3], front.bar), -_BITE) for aim in aims)


def _pull(scene: Scene, found: Handle, travel: float, grip: Array) -> Maneuver:
    front, body, motion = found.front, scene.body, found.motion(travel)
    panel, bar, width = front.slab(), front.handle(), 2 * float(front.bar_size[0])
    gone, arrived = panel, panel.moved(motion)
    if found.hinge is None:  # What sticks out of the furniture is all drawer.
        gone, arrived = (
            (front.slab(-travel), arrived) if travel < 0 else (gone, front.slab(0, travel))
        )
    left = [Contact(gone.grown(2 * SKIN)), Contact(bar.grown(2 * SKIN)), shadow(bar)]
    in_its_frame = [Contact(volume.grown(_FRAME), LOAD) for volume in (gone, found.shut)]
    laden = body.loaded(_balls(panel, grip))
    poses = [found.motion(share * travel) @ grip for share in np.linspace(0, 1, 41)[1:]]
    reaching = Rules(body.balls, [Contact(bar.grown(SKIN), HAND), shadow(bar)])
    pulling, leaving = Rules(laden, left + in_its_frame), Rules(body.balls, left, [arrived])
    strokes = [
        Stroke([grip], reaching, _OPENING),
        Stroke([], reaching, width, squeeze=True),
        Stroke(poses, pulling, width, squeeze=True, speed=_SPEED, follow=_BODY_TURN, capture=True),
        Stroke([], leaving, _OPENING),
        Stroke([backed(poses[-1], APPROACH)], leaving, _OPENING, follow=0.0),
    ]
    after = Rules(body.balls, left, [arrived, bar.moved(motion)])
    effect = partial(_note, found, motion, [gone, bar], [arrived, bar.moved(motion)])
    start = backed(grip, APPROACH)
    # The robot must not shut itself into a corner behind the door.
    floor = Floor(scene, added=arrived.grown(front.bar[0] / 2))
    doorway = transform(front.pose, np.array([_BEFORE_THE_DOORWAY, 0, 0]))[:2]
    may_end = partial(floor.joins, doorway)
    return Maneuver(start, _OPENING, strokes, after, arrived.centre, effect, {}, may_end)


def _balls(panel: Prism, grip: Array) -> Array:
    """Balls that cover a panel, in the frame of the tool that holds it, (n, 4)."""
    centres = transform(np.linalg.inv(grip), panel.lattice(THICKNESS + 1e-6))
    return np.column_stack([centres, np.full(len(centres), math.sqrt(3) * THICKNESS / 2)])


def _note(
    found: Handle,
    motion: Array,
    before: list[Prism],
    after: list[Prism],
    scene: Scene,
    frames: Sequence[Frame],
) -> None:
    """If the handle slipped from the fingers, the panel may be anywhere on its way."""
    held_on, thing = not is_empty(frames[0].opening), scene.glimpsed(found.name)
    for volume in before:
        scene.space.paint(volume.grown(SKIN), FREE if held_on else UNSEEN)
    for volume in after:
        scene.space.paint(volume, SOLID if held_on and volume.half_length < THICKNESS else UNSEEN)
    thing.shut = found.shut
    if held_on:
        thing.carry(motion)
