"""Naming what the frames show, and keeping each name on the same thing."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import replace
from functools import partial
from itertools import combinations

import numpy as np

from tampkit.robots.protocol import Array, Frame, Mask, Segmenter
from tampkit.tools import vocabulary
from tampkit.tools.masks import Pixels, overlap
from tampkit.tools.shapes import Prism
from tampkit.tools.space import unproject
from tampkit.tools.things import ENOUGH_PIXELS, Thing

_FEWEST_PIXELS = 6
_MOST_POINTS = 2500
_MOST_ASKED = 32
_SAME_FURNITURE = 0.6
"""Views of one kind of furniture with a gap under this are taken for one piece."""
_SAME_THING = 0.05
_SAME_MASK = 0.6


class Tracker:
    def __init__(self, segmenter: Segmenter) -> None:
        self.frames = 0
        """How many have been taken in."""
        self._segmenter = segmenter
        self._things: dict[str, Thing] = {}
        self._counts = Counter[str]()
        self._kinds = list(vocabulary.HOUSEHOLD)
        self._asked: list[str] = []
        """Names that were asked for, and that nothing seen has yet gone by."""
        self._synonyms: dict[str, str] = {}
        self._merged: dict[str, str] = {}
        """Names that proved to be of a thing that had one already."""

    def __iter__(self) -> Iterator[Thing]:
        """The things whose whereabouts are known."""
        return (thing for thing in self._things.values() if thing.views)

    def find(self, name: str) -> Thing | None:
        kind, number = _split(name)
        name = self._synonyms.get(kind, kind) + number
        while name in self._merged:
            name = self._merged[name]
        thing = self._things.get(name)
        return thing if thing and thing.views else None

    def ask(self, name: str) -> bool:
        """Look for `name` in frames from now on. Returns whether it is new."""
        kind = _split(name)[0]
        if kind in self._kinds or kind in self._asked or kind in self._synonyms:
            return False
        self._asked = [*self._asked, kind][-_MOST_ASKED:]
        return True

    def observe(self, frame: Frame, held: tuple[Thing, Prism] | None) -> None:
        """Add each mask to the thing that it shows. The thing in the hand is left as it is."""
        self.frames += 1
        claimed: set[Thing] = set()
        for mask in sorted(self._label(frame), key=lambda mask: -len(mask.pixels)):
            self._take_in(frame, mask, held, claimed)
        for thing in claimed:
            thing.apart_from |= {other for other in claimed if other.kind == thing.kind}
        self._merge(held and held[0])

    def declare(
        self, frame: Frame, name: str, pixels: Pixels, held: tuple[Thing, Prism] | None
    ) -> Thing | None:
        """Take someone's word for what some pixels of the latest frame show."""
        kind = _split(name)[0]
        return self._take_in(frame, Mask(self._synonyms.get(kind, kind), pixels), held, set())

    def pixels_of(self, frame: Frame, kind: str, thing: Thing) -> Pixels:
        """The mask of a `kind` that lies within what is known of a thing. Empty if none does."""
        for mask in self._segmenter.segment(frame, [kind]):
            points = unproject(frame, mask.pixels)
            if len(points) and np.mean(thing.outline.distance(points) < _SAME_THING) > 0.6:
                return mask.pixels
        return np.empty(0, np.intp)

    def support(self, thing: Thing) -> tuple[Thing, float] | None:
        """What a thing stands on, and the height of that surface under it."""
        outline, found = thing.outline, []
        for other in self if thing.small else ():
            beside = np.maximum(other.low - thing.high, thing.low - other.high).max()
            if other is thing or beside > 0.15 or other.low[2] > outline.bottom + 0.01:
                continue
            if other.movable and (
                other.outline.outside(outline.centre) > 0 or other.outline.radius < outline.radius
            ):
                continue
            near = other.points[outline.outside(other.points) < (0.015 if other.movable else 0.08)]
            heights = near[(near[:, 2] < outline.bottom + 0.012), 2]
            heights = np.sort(heights[heights > outline.bottom - 0.12])
            if len(heights) >= 6:
                # The commonest height is the surface; the rest are rims, edges and walls.
                ends = np.searchsorted(heights, heights + 0.008)
                first = int(np.argmax(ends - np.arange(len(heights))))
                level = float(np.median(heights[first : ends[first]]))
                if ends[first] - first >= 0.25 * len(heights):
                    broad = min(ends[first] - first, 100) / 100
                    # The foot of a neighbour is level with the surface, but is not under the thing.
                    under = other.outline.outside(outline.centre) <= 0
                    merit = level + 0.01 * (other.movable + under) + 0.008 * broad
                    found.append((merit, level, other))
        if not found:
            return None
        _, level, other = max(found, key=lambda entry: entry[0])
        return other, level

    def shape(self, thing: Thing) -> Prism:
        """The thing's outline, carried down to what it stands on."""
        outline = thing.outline
        if not thing.movable:
            return outline
        support = self.support(thing)
        bottom = support[1] if support else outline.bottom * (outline.bottom > 0.1)
        return replace(outline, bottom=min(bottom, outline.top - 0.002))

    def _take_in(
        self, frame: Frame, mask: Mask, held: tuple[Thing, Prism] | None, claimed: set[Thing]
    ) -> Thing | None:
        """Add a mask to a thing that no other mask of its frame has `claimed`, or to a new one."""
        stride, eye = 1 + len(mask.pixels) // _MOST_POINTS, frame.pose[:3, 3]
        points = unproject(frame, mask.pixels[::stride])
        if len(points) < _FEWEST_PIXELS:
            return None
        middle = points.mean(axis=0)
        if held and mask.name == held[0].kind and held[1].distance(middle) < held[1].height:
            return held[0]
        others = [t for t in self._things.values() if t.kind == mask.name]
        free = [t for t in others if t not in claimed and not (held and t is held[0])]
        thing = _match(points, free)
        if thing is None:
            self._counts[mask.name] += 1
            name = f"{mask.name} {self._counts[mask.name]}" if others else mask.name
            thing = self._things[name] = Thing(name, mask.name)
        claimed.add(thing)
        thing.add(points, eye)
        pixels = len(points) * stride
        if thing.pixels < ENOUGH_PIXELS <= pixels:
            self._take_first_name(thing)
        if pixels > thing.pixels:
            thing.pixels, thing.eye = pixels, eye
        if pixels >= ENOUGH_PIXELS:
            thing.last_frame = self.frames
        return thing

    def _take_first_name(self, thing: Thing) -> None:
        """The first of a kind to be seen well goes by the plain name, not a mere glimpse."""
        first = self._things.get(thing.kind)
        if first and first.pixels < ENOUGH_PIXELS:
            first.name, thing.name = thing.name, first.name
            self._things[first.name], self._things[thing.name] = first, thing

    def _merge(self, held: Thing | None) -> None:
        """Glimpses of two ends of a thing get two names, until a later view joins them."""
        for first, second in combinations([thing for thing in self if thing is not held], 2):
            if (
                first.kind != second.kind
                or second in first.apart_from
                or first in second.apart_from
            ):
                continue
            if _gap(first, second.low, second.high) < 1:
                first.absorb(self._things.pop(second.name))
                self._merged[second.name] = first.name
                return

    def _label(self, frame: Frame) -> list[Mask]:
        """The frame's masks. An asked name proves a synonym of a known kind, or a new kind."""
        masks = self._segmenter.segment(frame, self._kinds)
        for mask in self._segmenter.segment(frame, self._asked) if self._asked else ():
            same = [m.name for m in masks if overlap(mask.pixels, m.pixels) > _SAME_MASK]
            if same:
                # From straight ahead, a refrigerator and its door have one mask.
                ranks = {
                    n: (n.split()[-1] == mask.name.split()[-1], n not in vocabulary.PARTS)
                    for n in same
                }
                self._synonyms.setdefault(mask.name, max(ranks, key=ranks.__getitem__))
            elif mask.name not in self._synonyms:
                masks.append(mask)
                if mask.name not in self._kinds:
                    self._kinds.append(mask.name)
        self._asked = [n for n in self._asked if n not in self._kinds and n not in self._synonyms]
        return masks


def _split(name: str) -> tuple[str, str]:
    """A name's kind and its number: "Drawer 2" is "drawer" and " 2"."""
    name = " ".join(name.lower().split())
    kind = vocabulary.kind(name)
    return kind, name[len(kind) :]


def _match(points: Array, candidates: list[Thing]) -> Thing | None:
    """The thing that `points` belong to: one that is there already, or one that went missing."""
    gap = partial(_gap, low=points.min(axis=0), high=points.max(axis=0))
    nearest = min((thing for thing in candidates if thing.views), key=gap, default=None)
    if nearest and gap(nearest) < 1:
        return nearest
    return next((thing for thing in candidates if not thing.views), None)


def _gap(thing: Thing, low: Array, high: Array) -> float:
    """How far a box is from a thing. Under 1, they are taken for the same."""
    between = float(np.maximum(thing.low - high, low - thing.high).max())
    if thing.kind in vocabulary.FURNITURE:
        return between / _SAME_FURNITURE
    if not thing.fixed:
        return between / _SAME_THING
    mine, theirs = (low + high) / 2, (thing.low + thing.high) / 2
    outside = min(
        np.maximum(thing.low - mine, mine - thing.high).max(),
        np.maximum(low - theirs, theirs - high).max(),
    )
    return outside / _SAME_THING
