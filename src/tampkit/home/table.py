"""The dining table, its chairs, and the rack that is its niche."""

from itertools import product
from typing import Any

import numpy as np

from tampkit.home.furniture import NICHE_HEIGHT, WOODS, Furnishing, Niche, Surface, pick
from tampkit.home.scene import Colour, Part, Place, Scene

WIDTH, DEPTH = 1.6, 1.35
"""The most floor that the table and the chairs behind it take."""


def add_table(scene: Scene, place: Place, rng: np.random.Generator, rack: bool) -> Furnishing:
    """Build it from x = 0 to `WIDTH`, with the chairs between it and the wall at y = 0."""
    wood, z = pick(rng, WOODS), rng.uniform(0.73, 0.77)
    half, depth = rng.uniform(0.68, 0.77), rng.uniform(0.76, 0.84)
    place = place.moved(WIDTH / 2, DEPTH - 0.06, rng.uniform(-0.07, 0.07))
    part = scene.add("dining table", place)
    part.box((-half, half), (-depth, 0), (z - 0.04, z), wood)
    add_legs(part, half - 0.06, (-depth + 0.06, -0.06), z - 0.04, 0.03, wood)
    for x in (-0.35, 0.35):
        seat = place.moved(x + rng.uniform(-0.04, 0.04), -depth - 0.1, rng.uniform(-0.2, 0.2))
        add_chair(scene.add("chair", seat), wood)
    top = Surface(place, (-half + 0.05, half - 0.05), (-0.45, -0.02), z)
    if not rack:
        return Furnishing([top])
    mouth = place.moved(rng.uniform(-0.3, 0.3), -rng.uniform(0.17, 0.21))
    _rack(scene.add("rack", mouth), z)
    return Furnishing([top], Niche(mouth, z, setback=0.13))


def add_legs(
    part: Part,
    x: float,
    ys: tuple[float, float],
    z: float,
    half: float,
    wood: Colour,
    **options: Any,
) -> None:
    for along, y in product((-x, x), ys):
        part.box((along - half, along + half), (y - half, y + half), (0, z), wood, **options)


def add_chair(part: Part, wood: Colour, **feet: Any) -> None:
    part.box((-0.21, 0.21), (-0.2, 0.21), (0.42, 0.46), wood)
    add_legs(part, 0.19, (-0.18, 0.19), 0.42, 0.02, wood, **feet)
    for x in (-0.19, 0.19):
        part.box((x - 0.02, x + 0.02), (-0.2, -0.16), (0.46, 0.9), wood)
    part.box((-0.17, 0.17), (-0.195, -0.165), (0.68, 0.88), wood)


def _rack(part: Part, z: float) -> None:
    """A shelf on slats, which let the eye through but not a hand."""
    half, depth, top, paint = 0.165, 0.28, z + NICHE_HEIGHT, (0.88, 0.86, 0.8)
    part.box((-half - 0.02, half + 0.02), (-depth - 0.02, 0), (top, top + 0.014), paint)
    for side, y in product((-1, 1), np.linspace(-depth, -0.025, 5)):
        part.box((side * half, side * (half + 0.02)), (y, y + 0.025), (z, top), paint)
    part.box((-half, half), (-depth - 0.02, -depth), (z, top), paint)
