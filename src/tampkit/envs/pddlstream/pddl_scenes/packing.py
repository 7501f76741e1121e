"""PddlPacking: put every block on a small plate."""

from itertools import combinations

import numpy as np

from .drawing import View
from .furniture import PICTURE_HEIGHT, plate_on, table_at
from .scene import Layout
from .solids import Vector, scatter
from .tabletop import BLOCK_GAP, Tabletop, block, robot_at, surface

TABLE = table_at(0.0)
PLATE = plate_on(TABLE, y=0.0, side=0.27)
BLOCK = (0.035, 0.035, 0.05)
START = (-1.0, 0.0, 0.0, 0.677, -0.343, 1.2, -1.467, 1.242, -1.954, 2.223)
BLUE = (0.16, 0.4, 0.85)


class Packing(Tabletop):
    """The object count is the number of blocks."""

    WINDOW = (0.06, 0.035, 0.035)

    def lay_out(self, rng: np.random.Generator, count: int) -> Layout:
        blocks = scatter(rng, [BLOCK] * count, TABLE, [PLATE.footprint], BLOCK_GAP, turn=True)
        return {
            "robot": robot_at(*START),
            "table": surface(TABLE),
            "plate": surface(PLATE),
            **{f"block{i}": block(solid) for i, solid in enumerate(blocks)},
        }

    def solved(self) -> bool:
        if self.held or len(self.on_plate) < len(self.loose):
            return False
        return not any(a.overlaps(b) for a, b in combinations(self.on_plate.values(), 2))

    def colour(self, name: str) -> Vector:
        return BLUE

    def view(self) -> View:
        return View((1.7, 1.8, 2.1), (-0.4, 0.0, 0.66), 40, 624, PICTURE_HEIGHT)
