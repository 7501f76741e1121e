"""What the sensors say of a fact. None means that they cannot tell."""

import math
from collections.abc import Callable

import numpy as np

from tampkit.tools import vocabulary
from tampkit.tools.scene import Scene
from tampkit.tools.shapes import transform

_MOVED = 0.05
_NEAR = 2.0
_HALF_VIEW = math.radians(40)


def holding(scene: Scene, name: str) -> bool | None:
    return scene.holding(scene.things.find(name))


def on(scene: Scene, name: str, support: str) -> bool | None:
    """Whether a thing rests on or in another, judged by the last that was seen of each."""
    thing, under = scene.things.find(name), scene.things.find(support)
    if scene.holding(thing):
        return False
    if thing and thing.expected:
        # What was let go over a bin and is seen nowhere else is in it.
        thing = scene.spot(name) or (thing if under and vocabulary.is_bin(under.kind) else None)
    if thing is None or under is None:
        return None
    found = scene.things.support(thing)
    if found and found[0] is under:
        return True
    if thing is not under and under.outline.distance(thing.outline.centre) == 0:
        return True
    return False if found else None


def moved(scene: Scene, name: str) -> bool | None:
    thing = scene.things.find(name)
    if thing and thing.origin is None:
        return False
    if scene.holding(thing):
        return True
    thing = scene.spot(name) if thing and thing.expected else thing
    if thing is None or thing.origin is None:
        return None
    return math.dist(thing.origin[:2], thing.outline.centre[:2]) > _MOVED


def is_open(scene: Scene, name: str) -> bool | None:
    thing = scene.spot(name)
    return thing.is_open if thing and thing.articulated else None


def is_closed(scene: Scene, name: str) -> bool | None:
    return None if (state := is_open(scene, name)) is None else not state


def facing(scene: Scene, name: str) -> bool | None:
    """Whether some of a thing is near, and in front of the camera."""
    thing = scene.things.find(name)
    if thing is None:
        return None
    local = transform(np.linalg.inv(scene.frame.pose), thing.points)
    distances = np.linalg.norm(local, axis=1)
    return bool(((distances < _NEAR) & (local[:, 2] > distances * math.cos(_HALF_VIEW))).any())


PREDICATES: dict[tuple[str, int], Callable[..., bool | None]] = {
    ("Holding", 1): holding,
    ("On", 2): on,
    ("In", 2): on,
    ("Open", 1): is_open,
    ("Closed", 1): is_closed,
    ("Moved", 1): moved,
    ("Facing", 1): facing,
}
"""By name and number of arguments."""
