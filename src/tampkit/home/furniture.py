"""What all furniture shares: surfaces, niches, moving parts and handles."""

from dataclasses import dataclass, field
from typing import Any
from xml.etree.ElementTree import SubElement

import numpy as np

from tampkit.home.scene import Colour, Part, Place, Span
from tampkit.robots.meshes import numbers

STEEL, BLACK = (0.7, 0.71, 0.74), (0.1, 0.1, 0.11)
WOODS = ((0.62, 0.43, 0.26), (0.45, 0.3, 0.19), (0.74, 0.58, 0.38))
HANDLE_RADIUS, HANDLE_STANDOFF = 0.011, 0.065
NICHE_HEIGHT = 0.235
"""Low enough to stop a grasp from above, and to leave the top of a cracker box free to grasp."""


@dataclass(frozen=True)
class Surface:
    """A level rectangle that objects can stand on. The robot comes to it from +y."""

    place: Place
    x: Span
    y: Span
    z: float

    def spans(self, point: Any) -> bool:
        """Whether a point of the world is right above it or below it."""
        x, y = self.place.local(*point[:2])
        return bool(self.x[0] < x < self.x[1] and self.y[0] < y < self.y[1])


@dataclass(frozen=True)
class Niche:
    """A roofed recess, open towards +y. `place` is under the middle of the roof's front edge."""

    place: Place
    z: float
    setback: float
    """How far behind `place` the object in it is centred."""


@dataclass(frozen=True)
class Fixture:
    """A door or a drawer. Its joint is at 0 when it is closed."""

    joint: str
    travel: float


@dataclass
class Furnishing:
    """What a piece of furniture offers to objects."""

    surfaces: list[Surface] = field(default_factory=list)
    niche: Niche | None = None
    fixture: Fixture | None = None
    """Its door, or the drawer below its niche."""
    hollow: Surface | None = None
    """For a bin, the mouth through which things may be dropped."""


def add_joint(part: Part, travel: float, **attributes: Any) -> Fixture:
    """Let a moving part swing or slide. Its stops are padded."""
    name = part.scene.fresh_name()
    attributes |= {"range": [0, travel], "solreflimit": [0.1, 1]}
    text = {k: v if isinstance(v, str) else numbers(v) for k, v in attributes.items()}
    SubElement(part.body, "joint", text, name=name)
    return Fixture(name, travel)


def add_handle(part: Part, start: Any, end: Any) -> None:
    """A bar on two posts, which stand at `start` and `end` on a face that looks along +y."""
    out = np.array([0, HANDLE_STANDOFF, 0])
    part.rod(start + out, end + out, HANDLE_RADIUS, STEEL)
    for post in (start, end):
        part.rod(post, post + out, 0.008, STEEL)


def add_decal(part: Part, x: Span, y: float, z: Span, colour: Colour, layer: int = 1) -> None:
    """A flat patch of colour on a face that looks along +y."""
    part.box(x, (y, y + 0.002 * layer), z, colour, solid=False)


def pick(rng: np.random.Generator, options: Any) -> Any:
    return options[rng.integers(len(options))]
