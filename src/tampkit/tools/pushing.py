"""The maneuver of pushing a thing in a straight line, with two fingertips."""

from __future__ import annotations

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import partial
from typing import Any

import numpy as np

from tampkit.robots.protocol import Array, Frame
from tampkit.tools.courses import Contact, Rules
from tampkit.tools.grasps import APPROACH, SKIN, in_grip, resting, shadow, vacated
from tampkit.tools.maneuvers import Maneuver, Stroke
from tampkit.tools.placements import bearing
from tampkit.tools.scene import Scene
from tampkit.tools.shapes import Prism, backed, rigid, shifted
from tampkit.tools.voxels import FREE, SOLID

_RUN_UP = 0.02
_SPEED = 0.08


@dataclass(frozen=True, eq=False)
class Push:
    grip: Array
    """The tool's pose in the frame of the thing's shape when the fingertips touch it, (4, 4)."""
    shift: Array
    """Of the thing, in the world, (3,)."""
    opening: float
    """Two fingertips apart keep a thing from turning away."""
    follow: float | None = None
    """As in `Stroke`."""
    within: float = 0.0
    """How deep in the thing's outline the pushed face lies, as a chair's back does."""
    lane: tuple[Prism, ...] = ()
    """Unseen space that the thing hides ahead of itself, and is trusted to be free."""
    blur: tuple[Prism, ...] = ()
    """Where what the map has is taken to be the thing."""

    def track(self, shape: Prism) -> list[Contact]:
        """What the thing may touch on its way: the surface that it slides over, lane and blur."""
        x, y, _ = (shape.centre + self.shift / 2).tolist()
        radius = shape.radius + math.hypot(*self.shift) / 2
        under = bearing(Prism(x, y, 0, radius, radius, shape.bottom, shape.top, round=True))
        ahead = (Contact(volume, unseen_only=True) for volume in self.lane)
        return [under, *ahead, *map(Contact, self.blur)]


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


def _push(scene: Scene, found: Pushes, push: Push) -> Maneuver:
    shape, opening, follow = found.shape, push.opening, push.follow
    touch, pushed = shape.pose @ push.grip, shape.moved(rigid(np.eye(3), push.shift))
    way_out = (_RUN_UP + push.within) * push.shift / np.linalg.norm(push.shift)
    left = [Contact(shape.grown(2 * SKIN).between(shape.bottom + SKIN, shape.top + 2 * SKIN))]
    left += [shadow(shape), *push.track(shape)]
    reaching, leaving = Rules(scene.body.balls, resting(shape)), Rules(scene.body.balls, left)
    sliding = Rules(in_grip(scene, found.balls, push.grip), [*resting(shape), *left])
    before, end = shifted(touch, -way_out), shifted(touch, push.shift)
    drawn = shifted(end, -way_out)
    strokes = [
        Stroke([before], reaching, opening),
        Stroke([touch], reaching, opening, speed=_SPEED, follow=follow),
        Stroke([end], sliding, opening, speed=_SPEED, follow=follow),
        Stroke([drawn], leaving, opening, follow=follow),
        Stroke([backed(drawn, APPROACH)], leaving, opening),
    ]
    after, effect = Rules(scene.body.balls, left, [pushed]), partial(_note, found, push)
    facts = {"by": push.shift[:2].round(2).tolist()}
    return Maneuver(backed(before, APPROACH), opening, strokes, after, pushed.centre, effect, facts)


def _note(found: Pushes, push: Push, scene: Scene, frames: Sequence[Frame]) -> None:
    thing, motion = scene.glimpsed(found.name), rigid(np.eye(3), push.shift)
    thing.origin = found.shape.centre
    thing.carry(motion)
    for volume in (vacated(found.shape), *push.lane):
        scene.space.paint(volume, FREE)
    scene.space.paint(found.shape.moved(motion).grown(-SKIN / 2), SOLID)
