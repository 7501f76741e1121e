"""How PddlRovers is drawn. A ring marks what a rover holds, in its colour, and what is received."""

from collections.abc import Iterator
from math import cos, sin

from tampkit.guest.state import State

from . import arena
from .drawing import View
from .solids import Solid, Vector, turned

VIEW = View((0, -4.6, 9.5), (0, -0.13, 0), 29, 704, 640)
ROVER_COLOURS = ((0.9, 0.35, 0.1), (0.55, 0.25, 0.8))
HOME, MOUND, DARK = (0.95, 0.88, 0.76), (0.68, 0.52, 0.38), (0.13, 0.13, 0.15)
BLUE, BROWN, GREEN = (0.16, 0.4, 0.85), (0.45, 0.24, 0.08), (0.2, 0.75, 0.3)


def solids(state: State) -> Iterator[Solid]:
    """All but the lander."""
    yield from (arena.GROUND, *arena.WALLS)
    yield from (_disc(x, y, 0.001, 0.25, HOME) for x, y, _ in arena.HOMES)
    for obj in state:
        x, y, z, *rest = state[obj].tolist()
        if obj.type.name == "rover":
            yield from _rover(x, y, z, ROVER_COLOURS[int(obj.name[-1])], *rest[:2])
        elif obj.type.name == "obstacle":
            is_mound = rest[0] > rest[2]
            yield Solid((x, y, z), tuple(rest), colour=MOUND if is_mound else arena.WALLS[0].colour)
        elif obj.type.name == "objective":
            yield Solid((x, y, z), arena.OBJECTIVE, colour=BLUE)
            yield from _ring(x, y, z - arena.OBJECTIVE[2], *rest)
        elif obj.type.name == "sample":
            half, colour = (arena.SOIL, BROWN) if rest[0] else (arena.STONE, DARK)
            yield Solid((x, y, z), half, colour=colour)
            yield from _ring(x, y, 0, *rest[1:])


def _rover(
    x: float, y: float, theta: float, colour: Vector, store_full: float, calibrated: float
) -> Iterator[Solid]:
    """A drum with a stripe toward its front, a camera that is green if calibrated, and a load."""
    radius, turn = arena.ROVER_RADIUS, turned(theta)
    yield Solid((x, y, 0.05), (radius, radius, 0.05), colour=DARK, round=True)
    yield Solid((x, y, 0.17), (radius, radius, 0.07), colour=colour, round=True)
    yield Solid(
        (x + 0.1 * cos(theta), y + 0.1 * sin(theta), 0.24), (0.07, 0.015, 0.004), turn, HOME
    )
    yield Solid(arena.camera(x, y, theta), (0.03, 0.08, 0.025), turn, GREEN if calibrated else DARK)
    if store_full:
        yield Solid((x, y, 0.27), (0.04, 0.04, 0.03), turn, BROWN)


def _ring(x: float, y: float, z: float, *flags: float) -> Iterator[Solid]:
    """`flags`: held by rover0, held by rover1, and received."""
    colours = [colour for colour, on in zip((*ROVER_COLOURS, GREEN), flags, strict=True) if on]
    if colours:
        yield _disc(x, y, z + 0.002, 0.13, colours[-1])


def _disc(x: float, y: float, z: float, radius: float, colour: Vector) -> Solid:
    return Solid((x, y, z), (radius, radius, 0.001), colour=colour, round=True)
