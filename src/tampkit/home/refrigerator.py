"""The refrigerator: shelves behind one hinged door."""

import numpy as np

from tampkit.home.furniture import (
    Furnishing,
    Niche,
    Surface,
    add_decal,
    add_handle,
    add_joint,
    pick,
)
from tampkit.home.scene import Place, Scene

WIDTH, DEPTH, HEIGHT = 0.72, 0.62, 1.78
DOOR_THICKNESS, DOOR_TRAVEL = 0.05, 2.2
WALL, SHELF_PITCH = 0.035, 0.29
ENAMELS = ((0.92, 0.92, 0.9), (0.75, 0.77, 0.8), (0.66, 0.8, 0.78))
LINING = (0.86, 0.91, 0.94)


def add_refrigerator(scene: Scene, place: Place, rng: np.random.Generator) -> Furnishing:
    """Build it from x = 0, where its handle is, to its hinge at x = `WIDTH`."""
    part, enamel = scene.add("refrigerator", place), pick(rng, ENAMELS)
    inside, depth = (WALL, WIDTH - WALL), (WALL, DEPTH)
    for side in ((0, WALL), (WIDTH - WALL, WIDTH)):
        part.box(side, (0, DEPTH), (0, HEIGHT), enamel)
    part.box(inside, (0, WALL), (0, HEIGHT), LINING)
    part.box(inside, depth, (HEIGHT - WALL, HEIGHT), enamel)
    level = rng.uniform(0.96, 1.04)
    part.box(inside, depth, (0, level - 2 * SHELF_PITCH), LINING)
    for z in (level - SHELF_PITCH, level, level + SHELF_PITCH):
        part.part("refrigerator shelf").box(inside, depth, (z - 0.02, z), (0.7, 0.83, 0.88))
    # A divider makes the middle shelf narrow enough that a hand cannot go around a blocker.
    divider = WALL + rng.uniform(0.33, 0.36)
    part.box((divider, divider + 0.02), depth, (level, level + SHELF_PITCH - 0.02), LINING)

    face = DEPTH + DOOR_THICKNESS
    centre, size = place.point(WIDTH / 2, face, HEIGHT / 2), np.array([0.5, 0.5, HEIGHT])
    door = part.part("refrigerator door").moving(6.0, centre, size)
    hinge = {"pos": place.point(WIDTH, face), "axis": [0, 0, -place.handedness]}
    fixture = add_joint(door, DOOR_TRAVEL, damping=3, frictionloss=1.5, **hinge)
    door.box((0, WIDTH), (DEPTH, face), (0.05, HEIGHT), enamel)
    add_decal(door, (0.36, 0.52), face, (1.35, 1.55), (0.98, 0.93, 0.6))
    posts = [np.array([0.07, face, z]) for z in (0.92, 1.32)]
    add_handle(door.part("refrigerator handle"), *posts)

    front = (DEPTH - 0.22, DEPTH - 0.04)
    bays = (WALL + 0.11, divider - 0.11), (divider + 0.08, WIDTH - WALL - 0.06)
    niche = Niche(place.moved((WALL + divider) / 2, DEPTH), level, setback=rng.uniform(0.17, 0.2))
    return Furnishing([Surface(place, bay, front, level) for bay in bays], niche, fixture)
