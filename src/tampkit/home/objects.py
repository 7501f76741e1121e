"""The loose objects: their sizes, their shapes, and where two fingers can pinch them."""

import math
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from itertools import product
from typing import Any, Literal
from xml.etree.ElementTree import SubElement

import numpy as np
from scipy.spatial.transform import Rotation

from tampkit.home.furniture import WOODS
from tampkit.home.scene import Colour, Part, Place, Scene, Thing
from tampkit.home.table import add_chair
from tampkit.robots.meshes import numbers
from tampkit.robots.protocol import Array

WHITE, RED, YELLOW = (0.96, 0.96, 0.94), (0.78, 0.1, 0.09), (0.96, 0.8, 0.1)
GREEN, BLUE, STEEL = (0.2, 0.5, 0.22), (0.18, 0.4, 0.75), (0.72, 0.73, 0.76)
SIDES = 16
FOOT = 0.003
WALL = 0.004
VESSEL_FLOOR = 0.008
"""The height of the inside of a plate, bowl or cup."""
TRIM = 0.002
"""About how far labels and a stalk stand out from an object's size."""


@dataclass(frozen=True)
class Kind:
    form: Literal["ball", "round", "box", "dish"]
    size: tuple[float, float, float]
    """Width, thickness and height. Its origin is the middle of its underside."""
    spread: float
    """A seed scales it by up to this fraction either way."""
    mass: float
    draw: Callable[[Part, Array], None]


@dataclass(frozen=True, eq=False)
class Item:
    """An object in a scene."""

    thing: Thing
    body: str
    kind: Kind
    size: Array

    def outline(self) -> Array:
        """Points around the object in its frame, (26, 3), a little outside all that is drawn."""
        points = np.array([point for point in product((-1.0, 0.0, 1.0), repeat=3) if any(point)])
        if self.kind.form != "box":
            curved = points[:, : 3 if self.kind.form == "ball" else 2]
            curved /= np.maximum(np.linalg.norm(curved, axis=1, keepdims=True), 1)
        half = self.size / 2 + TRIM
        return points * half + [0, 0, half[2] + TRIM]

    def pinches(self) -> Iterator[tuple[Array, Array, float]]:
        """Points in the object's frame, each with a closing direction and the width along it."""
        width, thickness, height = self.size
        heights = (0.35 * height, 0.6 * height, max(height - 0.02, 0.5 * height))
        if self.kind.form == "box":
            for axis, other in ((0, 1), (1, 0)):
                edge = max(self.size[other] / 2 - 0.03, 0.0)
                for z in heights:
                    for offset in sorted({-edge, 0.0, edge}):
                        point = np.array([0, 0, z]) + offset * np.eye(3)[other]
                        yield point, np.eye(3)[axis], self.size[axis]
            return
        for angle in np.arange(12) * math.pi / 12:
            level = np.array([math.cos(angle), math.sin(angle), 0])
            if self.kind.form == "ball":
                for tilt in np.radians([0, 25, -25, 55, -55]):
                    closing = level * math.cos(tilt) + [0, 0, math.sin(tilt)]
                    yield np.array([0, 0, height / 2]), closing, width
            elif self.kind.form == "round":
                across = math.hypot(width * level[0], thickness * level[1])
                yield from ((np.array([0, 0, z]), level, across) for z in heights)
            else:
                for side in (level, -level):
                    yield side * 0.46 * width + [0, 0, height - 0.008], level, 0.03


def draw_size(name: str, rng: np.random.Generator) -> Array:
    kind = KINDS[name]
    return np.array(kind.size) * (1 + kind.spread * rng.uniform(-1, 1))


def radius(name: str, size: Array) -> float:
    """Of the circle around an object's footprint."""
    return float(np.hypot(*size[:2]) if KINDS[name].form == "box" else size[0]) / 2


def add_object(scene: Scene, name: str, size: Array, position: Array, yaw: float) -> Item:
    kind = KINDS[name]
    centre = size[2] * (0.5 if kind.form == "ball" else 0.4)
    part = scene.add(name, Place()).moving(kind.mass, np.array([0, 0, centre]), size)
    part.body.attrib |= {"pos": numbers(position), "euler": numbers([0, 0, yaw])}
    SubElement(part.body, "freejoint")
    kind.draw(part, size)
    return Item(part.owners[0], part.body.attrib["name"], kind, size)


def _lathe(size: Array, *profile: tuple[float, float], sides: int = SIDES) -> Array:
    """Points on rings, each given as its fractions of the object's width and height."""
    angles = (np.arange(SIDES)[:sides] + 0.5) * math.tau / SIDES
    rings = [[r * np.cos(angles) / 2, r * np.sin(angles) / 2, z + 0 * angles] for r, z in profile]
    return np.hstack(rings).T * size


def _ball(part: Part, size: Array, colour: Colour, drawn: bool = True) -> None:
    # Rolling friction stands in for a fruit's flat base.
    rolling: dict[str, Any] = {"condim": 6, "friction": "0.6 0.005 0.004"}
    part.geom("sphere", colour, drawn=False, pos=[0, 0, size[2] / 2], size=size[0] / 2, **rolling)
    if drawn:
        rings = [(math.sin(a), 0.5 - math.cos(a) / 2) for a in np.linspace(0.2, math.pi - 0.2, 8)]
        part.hull(_lathe(size, *rings), colour, solid=False)


def _apple(part: Part, size: Array) -> None:
    _ball(part, size, RED, drawn=False)
    rings = (0.35, 0), (0.68, 0.12), (0.92, 0.32), (1.02, 0.56), (0.95, 0.76), (0.72, 0.91)
    part.hull(_lathe(size, *rings, (0.4, 0.96)), RED, solid=False)
    top = size[2]
    part.rod((0, 0, top - 0.005), (0.002, 0, top + 0.005), 0.0018, (0.3, 0.2, 0.1), solid=False)
    part.geom("ellipsoid", GREEN, False, pos=[-0.011, 0, top], size=[0.011, 0.006, 0.002])


def _orange(part: Part, size: Array) -> None:
    _ball(part, size, (0.98, 0.55, 0.08))


def _feet(part: Part, size: Array, foot: float) -> float:
    """A hull rocks for ever on a flat top, where balls rest. Returns the hull's lowest fraction."""
    for x, y, _ in _lathe(size - 2 * FOOT, (foot, 0))[::2]:
        part.geom("sphere", STEEL, drawn=False, pos=[x, y, FOOT], size=FOOT)
    return FOOT / 2 / size[2]


def _vessel(part: Part, size: Array, foot: float, colour: Colour, solid: bool = True) -> None:
    """A floor and a ring of wall pieces, since each solid must be convex."""
    wall, floor = 2 * WALL / size[0], VESSEL_FLOOR / size[2]
    part.hull(_lathe(size, (foot, _feet(part, size, foot)), (foot, floor)), colour)
    rings = (foot, floor / 3), (1, 1 - floor / 3), (1 - wall, 1), (foot - wall, floor)
    part.hull(_lathe(size, *rings, sides=2), colour, turns=SIDES, solid=solid)


def _cup(part: Part, size: Array) -> None:
    _vessel(part, size, 0.9, BLUE)
    band = _lathe(size, (0.99, 0.75), (1.005, 0.88), (0.96, 0.8), sides=2)
    part.hull(band, WHITE, turns=SIDES, solid=False)


def _bowl(part: Part, size: Array) -> None:
    """Its wall collides as staves. A hull meets a finger at one point, about which it rattles."""
    foot, colour = 0.58, (0.3, 0.62, 0.6)
    _vessel(part, size, foot, colour, solid=False)
    radius, half_angle = size[0] / 2 - WALL / 2, math.pi / SIDES
    low = np.array([foot * radius * math.cos(half_angle), 0, VESSEL_FLOOR * 2 / 3])
    high = np.array([radius * math.cos(half_angle), 0, size[2] - VESSEL_FLOOR / 6])
    half = [np.linalg.norm(high - low) / 2, radius * math.sin(half_angle), 0.35 * WALL]
    for angle in np.arange(1, SIDES + 1) * 2 * half_angle:
        turn = Rotation.from_euler("z", angle)
        middle, axes = turn.apply((low + high) / 2), turn.apply([high - low, [0, 1, 0]])
        part.geom("box", colour, drawn=False, pos=middle, size=half, xyaxes=axes)


def _plate(part: Part, size: Array) -> None:
    _vessel(part, size, 0.76, WHITE)


def _carton(part: Part, size: Array, colour: Colour, *labels: tuple[float, float, Colour]) -> None:
    """A box with labels through it, each between two fractions of its height."""
    x, y, z = size / [2, 2, 1]
    part.box((-x, x), (-y, y), (0, z), colour)
    for low, high, ink in labels:
        part.box((-0.8 * x, 0.8 * x), (-y - 5e-4, y + 5e-4), (low * z, high * z), ink, solid=False)


def _cracker_box(part: Part, size: Array) -> None:
    _carton(part, size, RED, (0.7, 0.88, WHITE), (0.6, 0.65, YELLOW))
    for x, z in ((-0.22, 0.2), (0.03, 0.38), (0.24, 0.18)):
        at, half, tilt = size * [x, 0, z], [0.026, size[1] / 2 + 5e-4, 0.026], 2 * x + 0.3
        part.geom("box", (0.98, 0.66, 0.2), False, pos=at, size=half, euler=[0, tilt, 0])


def _tea_box(part: Part, size: Array) -> None:
    _carton(part, size, GREEN, (0.35, 0.75, (0.9, 0.85, 0.6)))


def _milk_carton(part: Part, size: Array) -> None:
    _carton(part, size, WHITE, (0.15, 0.5, BLUE), (0.75, 0.85, BLUE))


def _sponge(part: Part, size: Array) -> None:
    x, y, z = size / [2, 2, 1]
    part.box((-x, x), (-y, y), (0, 0.75 * z), YELLOW)
    part.box((-x, x), (-y, y), (0.75 * z, z), GREEN)


def _mustard_bottle(part: Part, size: Array) -> None:
    part.hull(_lathe(size, (1, _feet(part, size, 1)), (1, 0.68), (0.8, 0.77), (0.4, 0.83)), YELLOW)
    part.hull(_lathe(size, (0.4, 0.83), (0.4, 0.9), (0.1, 1)), RED)
    part.hull(_lathe(size, (1.015, 0.22), (1.015, 0.52)), WHITE, solid=False)
    part.hull(_lathe(size, (1.03, 0.32), (1.03, 0.42)), RED, solid=False)


def _soup_can(part: Part, size: Array) -> None:
    part.hull(_lathe(size, (1, _feet(part, size, 1)), (1, 1)), STEEL)
    part.hull(_lathe(size, (1.015, 0.06), (1.015, 0.5)), WHITE, solid=False)
    part.hull(_lathe(size, (1.015, 0.5), (1.015, 0.94)), RED, solid=False)


def _book(part: Part, size: Array) -> None:
    x, y, z = size / [2, 2, 1]
    part.box((-x, x), (-y, y), (0, z), (0.5, 0.16, 0.3))
    pages = (0.15 * z, 0.85 * z)
    part.box((-x - 5e-4, x + 5e-4), (-0.9 * y, y + 5e-4), pages, WHITE, solid=False)


def _chair(part: Part, size: Array) -> None:
    """On felt pads, so that it slides before it tips."""
    add_chair(part, WOODS[0], friction="0.15 0.005 0.0001", priority="1")


KINDS = {
    "apple": Kind("ball", (0.067, 0.067, 0.067), 0.07, 0.17, _apple),
    "orange": Kind("ball", (0.068, 0.068, 0.068), 0.07, 0.17, _orange),
    "cup": Kind("round", (0.071, 0.071, 0.118), 0.05, 0.18, _cup),
    "bowl": Kind("dish", (0.17, 0.17, 0.06), 0.08, 0.25, _bowl),
    "plate": Kind("dish", (0.22, 0.22, 0.02), 0.07, 0.4, _plate),
    "cracker box": Kind("box", (0.225, 0.062, 0.315), 0.03, 0.4, _cracker_box),
    "tea box": Kind("box", (0.068, 0.06, 0.11), 0.08, 0.12, _tea_box),
    "mustard bottle": Kind("round", (0.071, 0.054, 0.168), 0.04, 0.3, _mustard_bottle),
    "soup can": Kind("round", (0.066, 0.066, 0.102), 0.07, 0.35, _soup_can),
    "milk carton": Kind("box", (0.066, 0.066, 0.17), 0.06, 0.45, _milk_carton),
    "sponge": Kind("box", (0.1, 0.062, 0.04), 0.08, 0.04, _sponge),
    "book": Kind("box", (0.17, 0.12, 0.025), 0.08, 0.25, _book),
    "chair": Kind("box", (0.42, 0.41, 0.9), 0.0, 4.0, _chair),
}
