"""PddlRovers: two rovers analyse samples, photograph objectives and report to a lander."""

from collections.abc import Iterable
from contextlib import closing
from functools import cached_property
from math import dist
from typing import ClassVar

import numpy as np
import shapely

from . import arena, rover_looks
from .arena import OBJECTIVE, SOIL, STONE
from .drawing import Studio
from .scene import Layout, Picture, Scene, wrap
from .solids import UNTURNED, Solid, Vector, scatter

# Where things are in a rover's row, and in a sample's or an objective's.
STORE_FULL, CALIBRATED, AT_HOME = 3, 4, 5
IS_SOIL, HELD_BY, RECEIVED = 3, (-3, -2), -1

PILLARS = [(0.05, 0.05, 0.2)] * 8
SAMPLES = [STONE] * 3 + [SOIL] * 3
SAMPLE_GAP, HOME_GAP = 0.2, 0.6
"""Kept clear by a reset, around each sample and each home."""
SAMPLE_RANGE, OBJECTIVE_RANGE, LANDER_RANGE = 0.25, 2.0, 4.0
HOME_RANGE, HOME_ANGLE = 0.25, 0.4


class Rovers(Scene):
    """The object count is the number of objectives. A rover is known by its number, 0 or 1."""

    FEATURES: ClassVar = {
        "rover": ("x", "y", "theta", "store_full", "calibrated", "at_home"),
        "lander": ("x", "y", "z"),
        "objective": (*"xyz", "have_image_rover0", "have_image_rover1", "received_image"),
        "sample": (*"xyz", "is_soil", "analyzed_rover0", "analyzed_rover1", "received_analysis"),
        "obstacle": (*"xyz", "half_x", "half_y", "half_z"),
    }
    ACTION_LIMITS = (0.2, 0.2, 0.4, 1.0) * 2

    def lay_out(self, rng: np.random.Generator, count: int) -> Layout:
        mounds = [arena.MOUNDS[i] for i in rng.choice(len(arena.MOUNDS), count, replace=False)]
        objectives = [scatter(rng, [OBJECTIVE], mound)[0] for mound in mounds]
        fixed = [*arena.WALLS, *arena.MOUNDS, *arena.lander_parts(*arena.LANDER)]
        taken = [solid.footprint for solid in fixed]
        pillars = scatter(rng, PILLARS, arena.GROUND, taken + _homes(HOME_GAP))
        taken += [pillar.footprint for pillar in pillars] + _homes(HOME_GAP - SAMPLE_GAP)
        samples = scatter(rng, SAMPLES, arena.GROUND, taken, SAMPLE_GAP)
        groups: dict[str, list[Vector]] = {
            "rover": [(*home, 0, 0, 1) for home in arena.HOMES],
            "objective": [(*each.centre, 0, 0, 0) for each in objectives],
            "sample": [(*each.centre, each.half == SOIL, 0, 0, 0) for each in samples],
            "obstacle": [(*each.centre, *each.half) for each in (*arena.MOUNDS, *pillars)],
        }
        return {"lander": ("lander", arena.LANDER)} | {
            f"{kind}{i}": (kind, row) for kind, rows in groups.items() for i, row in enumerate(rows)
        }

    def refresh(self) -> None:
        self.rovers = [self.rows[name] for name in self.names("rover")]
        self.objectives, self.samples = self.names("objective"), self.names("sample")
        still = (name for name in self.rows if not name.startswith("rover"))
        self.places = {name: tuple(self.rows[name][:3].tolist()) for name in still}
        sizes = {name: tuple(self.rows[name][3:].tolist()) for name in self.names("obstacle")}
        sizes |= dict.fromkeys(self.objectives, OBJECTIVE)
        boxes = [(name, Solid(self.places[name], half)) for name, half in sizes.items()]
        boxes += [("lander", part) for part in arena.lander_parts(*self.places["lander"])]
        self.terrain = arena.Terrain(boxes + [("wall", wall) for wall in arena.WALLS])

    def apply(self, action: list[float]) -> None:
        operators = (self._sample, self._calibrate, self._image, None, self._send, self._drop)
        for number, (dx, dy, turn, selector) in enumerate((action[:4], action[4:])):
            self._drive(number, dx, dy, turn)
            if operator := operators[min(int(selector * 3 // 1) + 3, 5)]:
                operator(number)

    def solved(self) -> bool:
        samples = [self.rows[name] for name in self.samples]
        return (
            all(self._at_home(i) and not rover[STORE_FULL] for i, rover in enumerate(self.rovers))
            and {bool(row[IS_SOIL]) for row in samples if row[RECEIVED]} == {False, True}
            and all(self.rows[name][RECEIVED] for name in self.objectives)
        )

    def _drive(self, number: int, dx: float, dy: float, turn: float) -> None:
        rover = self.rovers[number]
        x, y, theta = rover[:3].tolist()
        pose = np.array([x + dx, y + dy, wrap(theta + turn)], np.float32)
        if self.terrain.has_room(*pose[:2].tolist()):
            rover[:3] = pose
        rover[AT_HOME] = self._at_home(number)

    def _at_home(self, number: int) -> bool:
        (*place, theta), (*home, heading) = self.rovers[number][:3].tolist(), arena.HOMES[number]
        return dist(place, home) <= HOME_RANGE and abs(wrap(theta - heading)) <= HOME_ANGLE

    def _sample(self, number: int) -> None:
        rover = self.rovers[number]
        gap, name = min((dist(rover[:2], self.places[name][:2]), name) for name in self.samples)
        if gap <= SAMPLE_RANGE and not rover[STORE_FULL]:
            rover[STORE_FULL] = self.rows[name][HELD_BY[number]] = 1

    def _calibrate(self, number: int) -> None:
        if self._nearest_visible(number, self.objectives, OBJECTIVE_RANGE):
            self.rovers[number][CALIBRATED] = 1

    def _image(self, number: int) -> None:
        rover, mine = self.rovers[number], HELD_BY[number]
        needed = [name for name in self.objectives if not self.rows[name][[mine, RECEIVED]].any()]
        if rover[CALIBRATED] and (name := self._nearest_visible(number, needed, OBJECTIVE_RANGE)):
            self.rows[name][mine], rover[CALIBRATED] = 1, 0

    def _send(self, number: int) -> None:
        if self._nearest_visible(number, ["lander"], LANDER_RANGE):
            for name in (*self.objectives, *self.samples):
                if self.rows[name][HELD_BY[number]]:
                    self.rows[name][RECEIVED] = 1

    def _drop(self, number: int) -> None:
        self.rovers[number][STORE_FULL] = 0

    def _nearest_visible(self, number: int, names: Iterable[str], reach: float) -> str | None:
        eye = arena.camera(*self.rovers[number][:3].tolist())
        for gap, name in sorted((dist(eye, self.places[name]), name) for name in names):
            if gap <= reach and self.terrain.clear(eye, self.places[name], name):
                return name
        return None

    @cached_property
    def _studio(self) -> Studio:
        return self.resources.enter_context(closing(Studio(arena.HUSKY)))

    def render(self) -> Picture:
        studio, (x, y, z) = self._studio, self.places["lander"]
        studio.resetBasePositionAndOrientation(studio.body, (x, y, z - arena.LANDER[2]), UNTURNED)
        studio.show(rover_looks.solids(self.observe()))
        return studio.photograph(rover_looks.VIEW)


def _homes(radius: float) -> list[object]:
    return [shapely.Point(x, y).buffer(radius, quad_segs=64) for x, y, _ in arena.HOMES]
