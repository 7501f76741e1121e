"""The rooms beyond the kitchen: a living room, and a study off one of its other walls."""

import math
from collections.abc import Callable
from dataclasses import replace

import numpy as np

from tampkit.home.furniture import STEEL, WOODS, Furnishing, Surface, pick
from tampkit.home.rooms import (
    DOORWAY,
    WALL,
    Piece,
    Plan,
    Unfit,
    add_door_frame,
    add_walls,
    corner,
    fits,
    rectangle,
)
from tampkit.home.scene import Place, Scene
from tampkit.home.table import add_legs
from tampkit.robots.protocol import Array

FABRICS = ((0.35, 0.42, 0.55), (0.55, 0.3, 0.28), (0.4, 0.5, 0.4))
BIN_HALF, BIN_HEIGHT = 0.17, 0.6
TRIES = 3000
Builder = Callable[[Scene, Place, np.random.Generator], Furnishing]


def doorway_at(place: Place, ahead: float = 1.7) -> Piece:
    return Piece(place, DOORWAY, 0.1, (0.2, 0.2), ahead)


def way_out(place: Place) -> Place:
    """The middle of the doorway at `place`, with y leading out of the room."""
    return replace(place.moved(DOORWAY / 2, -WALL, math.pi), handedness=1)


def add_rooms(scene: Scene, plan: Plan, rng: np.random.Generator) -> Plan:
    """`plan` with the rooms that its doorway leads to. Each has a table, and one has the bin."""
    assert plan.doorway
    bin_in_study = rng.random() < 0.5
    names = ["coffee table", "sofa", "doorway", *["trash bin"] * (not bin_in_study)]
    for _ in range(TRIES):
        living = _room_beyond(plan.doorway, rng.uniform(4.6, 5.2, 2), rng)
        # Past the doorway there is room to push something well inside.
        if not (places := _lay_out(living, plan.doorway, 2.7, names, rng)):
            continue
        inner = way_out(places.pop("doorway"))
        study = _room_beyond(inner, rng.uniform(3.0, 3.5, 2), rng)
        along = (study - [plan.doorway.x, plan.doorway.y]) @ Place(yaw=plan.doorway.yaw).point(
            0, 1
        )[:2]
        more = ["side table", "bookcase", *["trash bin"] * bin_in_study]
        if along.min() >= WALL and (rest := _lay_out(study, inner, 1.5, more, rng)):
            add_walls(scene, living, [plan.doorway, inner], None, rng)
            add_walls(scene, study, [inner], None, rng)
            for doorway in (plan.doorway, inner):
                add_door_frame(scene, doorway)
            built = {
                name: FURNITURE[name][0](scene, at, rng) for name, at in (places | rest).items()
            }
            return replace(plan, rooms=[*plan.rooms, living, study], furnishings=built)
    raise Unfit("home: The rooms leave no space for their furniture.")


def _room_beyond(doorway: Place, size: Array, rng: np.random.Generator) -> Array:
    left = rng.uniform(DOORWAY / 2 + 0.3, size[0] - DOORWAY / 2 - 0.3)
    return rectangle(doorway, (-left, size[0] - left), (WALL, WALL + size[1]))


def _lay_out(
    room: Array, entrance: Place, clear: float, names: list[str], rng: np.random.Generator
) -> dict[str, Place]:
    """A place along the walls for each of `names`, or none if one does not fit."""
    pieces = {"entrance": doorway_at(entrance.moved(-DOORWAY / 2, WALL), clear)}
    for name in names:
        for _ in range(20):
            place = corner(room, rng.integers(4), 1).moved(
                rng.uniform(0.2, np.ptp(room, 0).max()), 0
            )
            piece = doorway_at(place) if name == "doorway" else Piece(place, *FURNITURE[name][1:])
            apart = name != "doorway" or math.cos(place.yaw - entrance.yaw) < 0.5
            if apart and fits(room, [*pieces.values(), piece]):
                pieces[name] = piece
                break
        else:
            return {}
    return {name: pieces[name].place for name in names}


def _coffee_table(scene: Scene, place: Place, rng: np.random.Generator) -> Furnishing:
    radius, z, wood = rng.uniform(0.42, 0.48), rng.uniform(0.58, 0.66), pick(rng, WOODS)
    part = scene.add("coffee table", place := place.moved(0.5, 0.6))
    for low, high, size in ((z - 0.03, z, radius), (0, z - 0.03, 0.05), (0, 0.03, 0.22)):
        part.rod((0, 0, low), (0, 0, high), size, wood, "cylinder", solid=low == 0)
    # Things rock for ever on a cylinder's face, so the top is solid as a fan of boxes.
    for turn in np.arange(8) * math.pi / 8:
        long, short = radius * math.cos(math.pi / 16), radius * math.sin(math.pi / 16)
        part.at(place.moved(0, 0, turn)).box(
            (-long, long), (-short, short), (z - 0.03, z), wood, drawn=False
        )
    return Furnishing([Surface(place, (-0.3, 0.3), (-0.05, 0.32), z)])


def _side_table(scene: Scene, place: Place, rng: np.random.Generator) -> Furnishing:
    z, wood = rng.uniform(0.68, 0.78), pick(rng, WOODS)
    part = scene.add("side table", place := place.moved(0.5, 0.55))
    part.box((-0.48, 0.48), (-0.5, 0), (z - 0.04, z), wood)
    add_legs(part, 0.43, (-0.45, -0.05), z - 0.04, 0.025, wood)
    return Furnishing([Surface(place, (-0.43, 0.43), (-0.4, -0.02), z)])


def _sofa(scene: Scene, place: Place, rng: np.random.Generator) -> Furnishing:
    part, fabric = scene.add("sofa", place), pick(rng, FABRICS)
    part.box((0.15, 1.65), (0.2, 0.85), (0, 0.42), fabric)
    part.box((0.15, 1.65), (0.02, 0.25), (0, 0.85), fabric)
    for left in (0, 1.65):
        part.box((left, left + 0.15), (0.02, 0.85), (0, 0.6), fabric)
    return Furnishing()


def _bookcase(scene: Scene, place: Place, rng: np.random.Generator) -> Furnishing:
    part, wood = scene.add("bookcase", place), pick(rng, WOODS)
    for left in (0, 0.77):
        part.box((left, left + 0.03), (0, 0.3), (0, 1.63), wood)
    for z in np.arange(0, 1.7, 0.4):
        part.box((0.03, 0.77), (0, 0.3), (z, z + 0.03), wood)
        for left in np.arange(0.04, rng.uniform(0.3, 0.72), 0.045) if z < 1.5 else ():
            tall = z + 0.03, z + rng.uniform(0.22, 0.32)
            part.box((left, left + 0.04), (0.02, 0.24), tall, pick(rng, FABRICS))
    return Furnishing()


def _trash_bin(scene: Scene, place: Place, rng: np.random.Generator) -> Furnishing:
    part = scene.add("trash bin", place := place.moved(0.25, 0.35, rng.uniform(-0.3, 0.3)))
    across = -BIN_HALF, BIN_HALF
    part.box(across, across, (0, 0.06), STEEL)
    for side in range(4):
        wall = part.at(place.moved(0, 0, side * math.pi / 2))
        wall.box(across, (BIN_HALF - 0.015, BIN_HALF), (0, BIN_HEIGHT), STEEL)
    mouth = Surface(place, (0, 0), (0, 0), BIN_HEIGHT + 0.02)
    return Furnishing([mouth], hollow=Surface(place, across, across, BIN_HEIGHT))


FURNITURE: dict[str, tuple[Builder, float, float]] = {
    "coffee table": (_coffee_table, 1.0, 1.1),
    "side table": (_side_table, 1.0, 0.56),
    "sofa": (_sofa, 1.8, 0.86),
    "bookcase": (_bookcase, 0.8, 0.31),
    "trash bin": (_trash_bin, 0.5, 0.6),
}
"""Each piece's builder, width and depth."""
