"""A kitchen's floor plan, drawn from a seed, and the home around it."""

import math
from dataclasses import replace

import numpy as np

from tampkit.home import counter, house, refrigerator, table
from tampkit.home.furniture import pick
from tampkit.home.rooms import Piece, Plan, add_floor, add_walls, corner, fits
from tampkit.home.scene import Scene
from tampkit.home.task import Task
from tampkit.robots.protocol import Array


def add_home(scene: Scene, task: Task, rng: np.random.Generator) -> Plan:
    """Build and furnish the rooms for `task`."""
    bay = any(position.behind_open_drawer for position in task.objects.values())
    far = any(position.at_far_end for position in task.objects.values())
    rack = any(task.in_niche(n) and task.furniture(n) == "dining table" for n in task.objects)
    half = rng.uniform(2.3, 2.6, 2) + 0.2 * task.house
    room = np.array([-half, half])
    pieces = _lay_out(room, bay, task.house, rng)
    places, doorways = [piece.place for piece in pieces], []
    plan = Plan({}, [room], [piece.body() for piece in pieces], places[0].yaw - math.pi / 2)
    if task.house:
        doorways.append(house.way_out(places[-1]))
        plan = house.add_rooms(scene, replace(plan, doorway=doorways[0]), rng)
    add_floor(scene, plan.floor)
    add_walls(scene, room, doorways, places[0].yaw, rng)
    furnishings = counter.add_counter(scene, places[0], rng, far, bay)
    furnishings["refrigerator"] = refrigerator.add_refrigerator(scene, places[1], rng)
    furnishings["dining table"] = table.add_table(scene, places[2], rng, rack)
    return replace(plan, furnishings=furnishings | plan.furnishings)


def _lay_out(room: Array, bay: bool, doorway: bool, rng: np.random.Generator) -> list[Piece]:
    """The counter, the refrigerator and the table first, and any doorway last."""
    jut = counter.WIDTHS["niche"] + counter.PENINSULA_WIDTH
    while True:
        places = [corner(room, rng.integers(4), pick(rng, (1, -1))) for _ in range(3 + doorway)]
        places[1:] = [place.moved(rng.uniform(0.1, 3.8), 0) for place in places[1:]]
        pieces = [
            Piece(places[0], counter.LENGTH, counter.DEPTH + 0.08, (0, 0)),
            Piece(places[1], refrigerator.WIDTH, refrigerator.DEPTH + 0.13, (0.55, 0.75), 1.7),
            Piece(places[2], table.WIDTH, table.DEPTH),
        ]
        if bay:
            pieces.append(Piece(places[0], jut, counter.DEPTH + counter.PENINSULA_LENGTH, (0, 0)))
        if fits(room, pieces := pieces + [house.doorway_at(place) for place in places[3:]]):
            return pieces
