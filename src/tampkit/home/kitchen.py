"""A kitchen's floor plan, drawn from a seed."""

import math
from dataclasses import dataclass
from xml.etree.ElementTree import SubElement

import numpy as np

from tampkit.home import counter, refrigerator, table
from tampkit.home.furniture import Furnishing, add_decal, pick
from tampkit.home.scene import OBJECT, Place, Scene, Span
from tampkit.home.task import Task
from tampkit.robots.protocol import Array

HEIGHT = 2.4
AISLE = 1.35
"""The floor kept clear in front of furniture."""
WALL_PAINTS = ((0.93, 0.9, 0.82), (0.85, 0.89, 0.9), (0.9, 0.86, 0.84))


class Unfit(Exception):
    """This draw is not an instance of the task. The message names the task file's key."""


@dataclass(frozen=True)
class Plan:
    """A furnished home. A rectangle is its lowest and highest corner, (2, 2)."""

    furnishings: dict[str, Furnishing]
    floor: Array
    footprints: list[Array]
    outlook: float
    """The heading from which a video sees the most."""


def add_kitchen(scene: Scene, task: Task, rng: np.random.Generator) -> Plan:
    """Furnish a room for `task`."""
    bay = any(position.behind_open_drawer for position in task.objects.values())
    far = any(position.at_far_end for position in task.objects.values())
    rack = any(task.in_niche(n) and task.furniture(n) == "dining table" for n in task.objects)
    half = rng.uniform(2.3, 2.6, 2)
    floor = np.array([-half, half])
    places, footprints = _lay_out(floor, bay, rng)
    _add_shell(scene, floor, places[0], rng)
    furnishings = counter.add_counter(scene, places[0], rng, far, bay)
    furnishings["refrigerator"] = refrigerator.add_refrigerator(scene, places[1], rng)
    furnishings["dining table"] = table.add_table(scene, places[2], rng, rack)
    return Plan(furnishings, floor, footprints, places[0].yaw - math.pi / 2)


def _lay_out(floor: Array, bay: bool, rng: np.random.Generator) -> tuple[list[Place], list[Array]]:
    """Places along the walls for the counter, refrigerator and table, and their footprints."""
    jut = counter.WIDTHS["niche"] + counter.PENINSULA_WIDTH
    while True:
        places = [_corner(floor, rng.integers(4), pick(rng, (1, -1))) for _ in range(3)]
        places[1:] = [place.moved(rng.uniform(0.1, 3.8), 0) for place in places[1:]]
        # Each piece's width and depth, and the floor that it needs to either side and in front.
        pieces = [
            (places[0], counter.LENGTH, counter.DEPTH + 0.08, (0.0, 0.0), AISLE),
            (places[1], refrigerator.WIDTH, refrigerator.DEPTH + 0.13, (0.55, 0.75), 1.7),
            (places[2], table.WIDTH, table.DEPTH, (0.2, 0.2), AISLE),
        ]
        if bay:
            pieces.append((places[0], jut, counter.DEPTH + counter.PENINSULA_LENGTH, (0, 0), AISLE))
        bodies = [_rectangle(place, (0, x), (0, y)) for place, x, y, _, _ in pieces]
        aprons = [
            _rectangle(place, (-left, x + right), (y - 0.1, y + front))
            for place, x, y, (left, right), front in pieces
        ]
        inside = all((np.abs(apron) <= floor[1] + 1e-9).all() for apron in aprons)
        crowded = any(
            _overlap(bodies[i], bodies[j]) or _overlap(bodies[i], aprons[j])
            for i in range(len(pieces))
            for j in range(len(pieces))
            if pieces[i][0] is not pieces[j][0]
        )
        if inside and not crowded:
            return places, bodies


def _corner(floor: Array, wall: int, handedness: int) -> Place:
    """The frame at one end of a wall, with x along it and y into the room."""
    along, away = floor[1][:: -1 if wall % 2 else 1]
    return Place(0, 0, wall * math.pi / 2, handedness).moved(-along, -away)


def _rectangle(place: Place, x: Span, y: Span) -> Array:
    return np.sort([place.point(x[0], y[0])[:2], place.point(x[1], y[1])[:2]], axis=0)


def _overlap(first: Array, second: Array) -> bool:
    return bool((first[0] < second[1]).all() and (second[0] < first[1]).all())


def _add_shell(scene: Scene, floor: Array, worktop: Place, rng: np.random.Generator) -> None:
    tiles = {"builtin": "checker", "rgb1": "0.8 0.76 0.69", "rgb2": "0.7 0.66 0.6", "type": "2d"}
    SubElement(scene.assets, "texture", tiles, name="tiles", width="64", height="64")
    SubElement(scene.assets, "material", name="tiles", texture="tiles", texrepeat="6 6")
    ground = scene.add("floor", Place())
    ground.geom("plane", (1, 1, 1), size=[*floor[1], 10], material="tiles", conaffinity=OBJECT)
    x, y = floor.T
    scene.add("ceiling", Place()).box(x, y, (HEIGHT, HEIGHT + 0.1), (1, 1, 1), solid=False)
    paint, walls = pick(rng, WALL_PAINTS), scene.add("wall", Place())
    for wall in range(4):
        place, length = _corner(floor, wall, 1), 2 * floor[1][wall % 2]
        walls.at(place).box((-0.1, length + 0.1), (-0.1, 0), (-0.1, HEIGHT + 0.1), paint)
        if place.yaw != worktop.yaw:
            window, left = scene.add("window", place), rng.uniform(1, length - 2.2)
            add_decal(window, (left, left + 1.2), 0, (1.05, 2.05), (1, 1, 1))
            for pane in (left + 0.05, left + 0.625):
                add_decal(window, (pane, pane + 0.525), 0, (1.1, 2.0), (0.62, 0.8, 0.95), layer=2)
