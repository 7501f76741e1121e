"""Turning the collisions of failed candidates into a refusal that names what is in the way."""

from collections import Counter

import numpy as np

from tampkit.robots.protocol import Array
from tampkit.tools.courses import Hit
from tampkit.tools.protocol import Unsatisfied
from tampkit.tools.scene import Scene
from tampkit.tools.space import project, unproject
from tampkit.tools.things import ENOUGH_PIXELS, Thing
from tampkit.tools.voxels import SOLID, UNSEEN

_MOST_HITS = 150
_NEAR = 0.04
_WITHIN = 0.012


class Blame:
    """The hits met while trying to do something with the things called `names`."""

    def __init__(self, scene: Scene, *names: str) -> None:
        self._scene, self._names = scene, names
        self._hits: list[Hit] = []

    def clears(self, hit: Hit | None) -> bool:
        """Whether there is no `hit`. If there is one, it is noted."""
        if hit:
            self._hits.append(hit)
        return hit is None

    def blockers(self) -> tuple[str, ...]:
        """The things in the way that can be moved or shut, the most often hit first."""
        return tuple(thing.name for thing, _ in self._culprits()[0] if _yields(thing))[:3]

    def refusal(self, failure: str, otherwise: str = "") -> Unsatisfied:
        """`failure` says which constraint failed; `otherwise` is why, if nothing is in the way."""
        ranked, unseen = self._culprits()
        look = len(unseen) > max((hits for thing, hits in ranked if _yields(thing)), default=0)
        if len(unseen):
            self._scene.wanted |= dict.fromkeys(self._names, unseen)
        blockers = self.blockers()
        if look:
            otherwise = f"It needs space that is unseen; look at the {self._names[0]}."
        elif blockers:
            otherwise = ""
        elif ranked:
            otherwise = f"It would hit the {' and the '.join(t.name for t, _ in ranked[:2])}."
            otherwise += f" Another view of the {self._names[0]}, from close by, may show room."
        return Unsatisfied(f"{failure} {otherwise}".strip(), blockers, look)

    def _culprits(self) -> tuple[list[tuple[Thing, int]], Array]:
        """The things that were hit, with how often, and the unseen points that were."""
        hits = [hit for hit in self._hits if hit.verdict in (SOLID, UNSEEN)]
        hits = hits[:: 1 + len(hits) // _MOST_HITS]
        points = np.array([hit.point for hit in hits]).reshape(-1, 3)
        unseen = np.array([hit.verdict == UNSEEN for hit in hits], bool)
        owners = self._owners(points, np.where(unseen, _WITHIN, _NEAR))
        unseen &= np.array([not (owner and _yields(owner)) for owner in owners], bool)
        counts = Counter(
            owner
            for owner, hidden in zip(owners, unseen, strict=True)
            if owner and not hidden and owner.name not in self._names
        )
        return counts.most_common(), points[unseen]

    def _owners(self, points: Array, limits: Array) -> list[Thing | None]:
        """The thing nearest to each point, if any is within its limit."""
        owners: list[Thing | None] = [None] * len(points)
        nearest = limits.astype(float)
        for thing in self._scene.things:
            near = (np.maximum(thing.low - points, points - thing.high) < 2 * _NEAR).all(axis=1)
            if thing.kind == "drawer" and thing.is_open:
                # It also hides the space below it, and keeps the robot out of there.
                below = (thing.outline.outside(points) < _NEAR) & (points[:, 2] < thing.high[2])
                for index in np.flatnonzero(below):
                    nearest[index], owners[index] = 0, thing
            if self._scene.holding(thing) or not near.any():
                continue
            if thing.movable and thing.small:
                shape = self._scene.things.shape(thing)
                # Its foot is left to what it stands on.
                gaps = shape.distance(points[near]) + (points[near, 2] < shape.bottom + 0.012)
            else:
                gaps = _gaps(points[near], thing.points)
            for index, gap in zip(np.flatnonzero(near), gaps, strict=True):
                if gap < nearest[index]:
                    nearest[index], owners[index] = gap, thing
        return owners


def out_of_view(scene: Scene, thing: Thing) -> Unsatisfied:
    """Why too little of a known thing shows: the camera is turned away, or something hides it."""
    frame, blame = scene.frame, Blame(scene, thing.name)
    pixels, depths = project(frame, thing.points)
    nearer = frame.depth.ravel()[pixels] < depths - 2 * _WITHIN
    for point in unproject(frame, pixels[nearer]):
        blame.clears(Hit(SOLID, 0, point))
    message = f"Under {ENOUGH_PIXELS} pixels of the {thing.name} are in view"
    hiders = blame.blockers()
    if hiders and nearer.mean() > 0.5:
        return Unsatisfied(f"{message}.", hiders)
    beside = taller_neighbours(scene, thing) if len(pixels) else ()
    return Unsatisfied(f"{message}; look at it.", beside, unseen=True)


def taller_neighbours(scene: Scene, thing: Thing) -> list[str]:
    """The movable things that stand close enough to a thing to hide it."""
    return [
        other.name
        for other in scene.known()
        if other.movable
        and other is not thing
        and other.outline.distance(thing.points).min() < 2 * _NEAR
        and other.outline.top > thing.outline.top
    ]


def _gaps(points: Array, cloud: Array) -> Array:
    squares = (points**2).sum(axis=1)[:, None] + (cloud**2).sum(axis=1) - 2 * points @ cloud.T
    return np.sqrt(np.maximum(squares.min(axis=1), 0))


def _yields(thing: Thing) -> bool:
    """Whether the robot could get a thing out of the way."""
    return thing.movable or thing.is_open
