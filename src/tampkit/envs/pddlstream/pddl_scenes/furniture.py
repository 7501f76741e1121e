"""The tables, plates and floor of the PR2's scenes."""

from functools import lru_cache
from itertools import product

from .drawing import View
from .solids import Solid, Vector

TABLE_HALF = (0.3, 0.6, 0.365)
TABLE_THICKNESS, LEG_RADIUS, PLATE_THICKNESS = 0.03, 0.015, 0.001
WOOD, STEEL, PLATE_COLOUR = (0.8, 0.64, 0.44), (0.3, 0.3, 0.32), (0.95, 0.95, 0.9)
PICTURE_HEIGHT = 480
FLOOR = [
    Solid((x + 0.5, y + 0.5, -0.005), (0.5, 0.5, 0.005), colour=(shade, shade + 0.03, shade + 0.07))
    for x, y in product(range(-7, 7), range(-6, 6))
    for shade in [0.62 if (x + y) % 2 else 0.66]
]
"""Tiles of one metre. They are only drawn."""


def table_at(x: float) -> Solid:
    """The box around a table, legs included."""
    return Solid((x, 0.0, TABLE_HALF[2]), TABLE_HALF)


def plate_on(table: Solid, y: float, side: float) -> Solid:
    """A square plate on the table's long axis."""
    half = (side / 2, side / 2, PLATE_THICKNESS / 2)
    return Solid((table.centre[0], y, 0.0), half).resting_at(table.top)


@lru_cache(maxsize=8)
def parts(table: Solid) -> list[Solid]:
    """The top and the four round legs of the table in a box."""
    (dx, dy, dz), slab = table.half, TABLE_THICKNESS / 2

    def at(*offset: float) -> Vector:
        return tuple((table.centre + table.axes @ offset).tolist())

    leg = (LEG_RADIUS, LEG_RADIUS, dz - slab)
    corners = product((LEG_RADIUS - dx, dx - LEG_RADIUS), (LEG_RADIUS - dy, dy - LEG_RADIUS))
    return [
        Solid(at(0, 0, dz - slab), (dx, dy, slab), table.orientation, WOOD),
        *(Solid(at(x, y, -slab), leg, table.orientation, STEEL, round=True) for x, y in corners),
    ]


def from_above(table: Solid) -> View:
    """A camera straight over a table, with x to the right and y up."""
    x, y, _ = table.centre
    return View((x, y, 5.0), (x, y, 0.0), 18, 272, PICTURE_HEIGHT, up=(0, 1, 0))
