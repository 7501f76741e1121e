"""Rectangular rooms: their walls, and furniture along them. A rectangle is two corners, (2, 2)."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple
from xml.etree.ElementTree import SubElement

import numpy as np

from tampkit.home.furniture import Furnishing, add_decal, pick
from tampkit.home.scene import OBJECT, Place, Scene, Span
from tampkit.robots.protocol import Array

HEIGHT, WALL = 2.4, 0.1
AISLE = 1.35
"""The floor kept clear in front of furniture."""
DOORWAY, LINTEL = 1.5, 2.1
WALL_PAINTS = ((0.93, 0.9, 0.82), (0.85, 0.89, 0.9), (0.9, 0.86, 0.84))


class Unfit(Exception):
    """This draw is not an instance of the task. The message names the task file's key."""


@dataclass(frozen=True)
class Plan:
    """A furnished home."""

    furnishings: dict[str, Furnishing]
    rooms: list[Array]
    """The kitchen first."""
    footprints: list[Array]
    """What stands in the kitchen."""
    outlook: float
    """The heading from which a video sees the most."""
    doorway: Place | None = None
    """In the middle of the way out of the kitchen, with y leading out."""

    @property
    def floor(self) -> Array:
        """The rectangle around all the rooms."""
        return np.array([np.min(self.rooms, axis=(0, 1)), np.max(self.rooms, axis=(0, 1))])


class Piece(NamedTuple):
    """Something against a wall, and the floor that it needs to either side and in front."""

    place: Place
    width: float
    depth: float
    beside: Span = (0.2, 0.2)
    ahead: float = AISLE

    def body(self) -> Array:
        return rectangle(self.place, (0, self.width), (0, self.depth))

    def apron(self) -> Array:
        across = -self.beside[0], self.width + self.beside[1]
        return rectangle(self.place, across, (self.depth - 0.1, self.depth + self.ahead))


def fits(room: Array, pieces: Sequence[Piece]) -> bool:
    """Whether each piece has its floor. Those that share a `place` are one."""
    aprons = [piece.apron() for piece in pieces]
    inside = all(
        (room[0] - 1e-9 <= each).all() and (each <= room[1] + 1e-9).all() for each in aprons
    )
    return inside and not any(
        _overlap(first.body(), second.body()) or _overlap(first.body(), apron)
        for first in pieces
        for second, apron in zip(pieces, aprons, strict=True)
        if first.place is not second.place
    )


def corner(room: Array, wall: int, handedness: int) -> Place:
    """The frame at one end of a wall, with x along it and y into the room."""
    along, away = ((room[1] - room[0]) / 2)[:: -1 if wall % 2 else 1]
    x, y = room.mean(axis=0)
    return Place(x, y, wall * math.pi / 2, handedness).moved(-along, -away)


def rectangle(place: Place, x: Span, y: Span) -> Array:
    return np.sort([place.point(x[0], y[0])[:2], place.point(x[1], y[1])[:2]], axis=0)


def add_floor(scene: Scene, around: Array) -> None:
    """The floor and the ceiling of the whole home."""
    tiles = {"builtin": "checker", "rgb1": "0.8 0.76 0.69", "rgb2": "0.7 0.66 0.6", "type": "2d"}
    SubElement(scene.assets, "texture", tiles, name="tiles", width="64", height="64")
    half = (around[1] - around[0]) / 2
    repeat = "{:.0f} {:.0f}".format(*2.45 * half)
    SubElement(scene.assets, "material", name="tiles", texture="tiles", texrepeat=repeat)
    plane: dict[str, Any] = {
        "pos": [*around.mean(axis=0), 0],
        "size": [*half, 10],
        "conaffinity": OBJECT,
    }
    scene.add("floor", Place()).geom("plane", (1, 1, 1), material="tiles", **plane)
    x, y = around.T
    scene.add("ceiling", Place()).box(x, y, (HEIGHT, HEIGHT + 0.1), (1, 1, 1), solid=False)


def add_walls(
    scene: Scene,
    room: Array,
    doorways: Sequence[Place],
    bare: float | None,
    rng: np.random.Generator,
) -> None:
    """A wall has a doorway or a window, unless its yaw is `bare`."""
    paint, walls = pick(rng, WALL_PAINTS), scene.add("wall", Place())
    for wall in range(4):
        place, length = corner(room, wall, 1), (room[1] - room[0])[wall % 2]
        part, tall = walls.at(place), (-0.1, HEIGHT + 0.1)
        local = (place.local(doorway.x, doorway.y) for doorway in doorways)
        if (middle := next((x for x, y in local if abs(y) < 2 * WALL), None)) is None:
            part.box((-WALL, length + WALL), (-WALL, 0), tall, paint)
            if place.yaw != bare:
                _add_window(scene, place, rng.uniform(min(1, length - 2.2), length - 2.2))
            continue
        left, right = middle - DOORWAY / 2, middle + DOORWAY / 2
        for x, z in (
            ((-WALL, left), tall),
            ((left, right), (LINTEL, tall[1])),
            ((right, length + WALL), tall),
        ):
            part.box(x, (-WALL, 0), z, paint)


def add_door_frame(scene: Scene, doorway: Place) -> None:
    frame, half = scene.add("doorway", doorway), DOORWAY / 2
    for side in (frame, frame.at(doorway.moved(0, 0, math.pi))):
        add_decal(side, (-half - 0.07, half + 0.07), WALL, (LINTEL, LINTEL + 0.07), (1, 1, 1))
        for post in (-half - 0.07, half):
            add_decal(side, (post, post + 0.07), WALL, (0, LINTEL), (1, 1, 1))


def _add_window(scene: Scene, place: Place, left: float) -> None:
    window = scene.add("window", place)
    add_decal(window, (left, left + 1.2), 0, (1.05, 2.05), (1, 1, 1))
    for pane in (left + 0.05, left + 0.625):
        add_decal(window, (pane, pane + 0.525), 0, (1.1, 2.0), (0.62, 0.8, 0.95), layer=2)


def _overlap(first: Array, second: Array) -> bool:
    return bool((first[0] < second[1]).all() and (second[0] < first[1]).all())
