"""All that the tools believe: the map, the things, and the robot's own state."""

from __future__ import annotations

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from tampkit.errors import UsageError
from tampkit.robots.protocol import Array, Frame, Segmenter, Sensors
from tampkit.tools.body import body_of
from tampkit.tools.masks import Pixels
from tampkit.tools.protocol import Unsatisfied
from tampkit.tools.shapes import Prism
from tampkit.tools.space import Space
from tampkit.tools.sweeping import LOAD, Balls
from tampkit.tools.things import ENOUGH_PIXELS, Sighting, Thing
from tampkit.tools.tracking import Tracker
from tampkit.tools.voxels import FREE, UNSEEN

_TRIES = 3
"""Frames to take before concluding that a thing is not in view, since segmenters miss."""
_UNDERSIZED = 0.015
"""A held thing may be this much larger than it looked. Mapped as solid, it would trap the robot."""
_SHADOW = 0.14
"""How far behind an object counts as right behind it."""


@dataclass(frozen=True, eq=False)
class Held:
    """A thing in the hand. Its views stay where it was picked up until it is put down."""

    thing: Thing
    shape: Prism
    """As it stood when it was picked up."""
    grip: Array
    """The tool's pose in the shape's frame, (4, 4)."""
    balls: Balls
    """The robot's and its own."""


class Scene:
    def __init__(self, sensors: Sensors, segmenter: Segmenter) -> None:
        self.body = body_of(sensors.model)
        self.things = Tracker(segmenter)
        self.held: Held | None = None
        self.wanted: dict[str, Array] = {}
        """For a thing's name, the unseen points that last stood in the way of handling it."""
        self.viewpoints: list[tuple[str, Array]] = []
        """What the robot has gone to look at, and from where."""
        self._sensors = sensors
        self._sightings: dict[str, Sighting] = {}
        self._present = 0
        """The number of frames before the robot came to where it is."""
        self.frame = sensors.capture()
        """The latest."""
        self.space = Space(self.frame.joints)
        (x, y), radius = self.frame.joints[:2], sensors.model.clear_radius
        self.space.paint(Prism(x, y, 0, radius, radius, 0, self.body.height + 0.05, True), FREE)
        self.observe([self.frame])

    @property
    def posture(self) -> Array:
        return np.r_[self.frame.joints, self.frame.opening]

    @property
    def balls(self) -> Balls:
        return self.held.balls if self.held else self.body.balls

    @property
    def eye(self) -> Array:
        return self.frame.pose[:3, 3]

    def observe(self, frames: Sequence[Frame]) -> None:
        for frame in frames:
            if not np.allclose(frame.joints, self.frame.joints, atol=0.02):
                self._present = self.things.frames
            self.frame = frame
            own = self.body.centres(self.posture, self.balls), self.balls.padded
            self.space.observe(frame, np.column_stack(own), _UNDERSIZED * (self.balls.part == LOAD))
            self.things.observe(frame, self._load())
        for thing in list(self.things):
            if not self.holding(thing):
                thing.forget_what_is_gone(self.space)
        self._sightings.clear()

    def declare(self, name: str, pixels: Pixels) -> str:
        """Take it that `pixels` of the latest frame show a `name`. Returns what it goes by."""
        if len(pixels) < ENOUGH_PIXELS:
            raise UsageError(
                f"The polygon has {len(pixels)} of the camera's pixels on one thing, and "
                f"{ENOUGH_PIXELS} are needed. Draw it around the {name}, from closer if need be."
            )
        thing = self.things.declare(self.frame, name, pixels, self._load())
        assert thing
        self._sightings.clear()
        return thing.name

    def frames(self) -> Iterator[Frame]:
        """The latest frame, and then a few new ones for as long as they are asked for."""
        yield self.frame
        for _ in range(_TRIES):
            self.observe([self._sensors.capture()])
            yield self.frame

    def require_empty_hand(self) -> None:
        if self.held:
            raise Unsatisfied(f"The hand is not empty; put down the {self.held.thing.name} first.")

    def holding(self, thing: Thing | None) -> bool:
        return self.held is not None and self.held.thing is thing

    def in_view(self, thing: Thing | None) -> bool:
        return thing is not None and thing.last_frame > self._present

    def spot(self, name: str) -> Thing | None:
        """The thing, if it is in view. Takes more frames before giving up."""
        self.things.ask(name)
        for _ in self.frames():
            if self.in_view(self.things.find(name)):
                break
        thing = self.things.find(name)
        return thing if self.in_view(thing) else None

    def glimpsed(self, name: str) -> Thing:
        """The thing, however little of it was seen."""
        if self.things.ask(name):
            self.spot(name)
        thing = self.things.find(name)
        if thing is None:
            known = ", ".join(other.name for other in self.known()) or "nothing"
            raise Unsatisfied(f"No {name} has been seen. Seen so far: {known}.", unseen=True)
        return thing

    def known(self) -> list[Thing]:
        return [
            thing for thing in self.things if thing.pixels >= ENOUGH_PIXELS and thing.kind != "wall"
        ]

    def sighting(self, thing: Thing) -> Sighting:
        if thing.name not in self._sightings:
            shape = self._in_hand() if self.holding(thing) else self.things.shape(thing)
            facts = self._facts(thing, shape)
            seen = Sighting(thing.name, shape, thing.points, thing.ranges, thing.movable, facts)
            self._sightings[thing.name] = seen
        return self._sightings[thing.name]

    def unseen_by(self, thing: Thing, shape: Prism) -> float:
        """The litres of unseen space right behind an object, or within anything larger."""
        spacing = 0.02 if thing.movable and thing.small else 0.08
        if spacing > 0.02:
            points = shape.lattice(spacing)
        else:
            points = shape.grown(_SHADOW).between(shape.bottom + 0.015, shape.top).lattice(spacing)
            points = points[shape.outside(points) > 0.01]
            if support := self.things.support(thing):
                points = points[support[0].outline.outside(points) < -0.02]
        return 1000 * spacing**3 * float((self.space.states(points) == UNSEEN).sum())

    def _load(self) -> tuple[Thing, Prism] | None:
        return (self.held.thing, self._in_hand()) if self.held else None

    def _in_hand(self) -> Prism:
        assert self.held
        pose = self.body.tool(self.posture) @ np.linalg.inv(self.held.shape.pose @ self.held.grip)
        return self.held.shape.moved(pose)

    def _facts(self, thing: Thing, shape: Prism) -> dict[str, Any]:
        facts = {
            "position": shape.centre.round(2).tolist(),
            "size": (2 * shape.half).round(2).tolist(),
            "distance": round(max(float(shape.outside(self.posture[:2])), 0), 1),
            "in_view": self.in_view(thing),
            "movable": thing.movable,
        }
        if self.holding(thing):
            return facts | {"held": True}
        if thing.movable and (support := self.things.support(thing)):
            facts["on"] = support[0].name
        if thing.articulated:
            facts["open"] = thing.is_open
        if not shape.round:
            facts["yaw"] = round(shape.yaw % math.pi, 2)
        return facts | {"unseen_litres": round(self.unseen_by(thing, shape), 1)}
