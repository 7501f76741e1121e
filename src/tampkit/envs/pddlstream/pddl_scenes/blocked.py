"""PddlBlocked: put a green block on the plate. The near one is penned in, the rest are far off."""

from math import cos, pi, radians, sin

import numpy as np

from .drawing import View
from .furniture import PICTURE_HEIGHT, plate_on, table_at
from .scene import Layout
from .solids import Solid, Vector, scatter, turned
from .tabletop import BLOCK_GAP, Tabletop, block, robot_at, surface

NEAR_TABLE, FAR_TABLE = table_at(4.5), table_at(-4.5)
PLATE = plate_on(NEAR_TABLE, y=-0.3, side=0.6)
BLOCK = (0.035, 0.035, 0.07)
START = (2.5, 0.0, 0.0, 0.393, 0.333, 0.0, -1.522, 2.722, -1.219, -2.989)
PEN_CENTRE, PEN_SHIFT = (4.5, 0.3), 0.03
# In the frame of green0, where the pen opens toward -x: x, y and half extents.
BLOCKER = (-0.15, 0.0, BLOCK)
WALLS = (
    (0.15, 0.0, (0.005, 0.15, 0.07)),
    (0.075, 0.15, (0.075, 0.005, 0.07)),
    (0.075, -0.15, (0.075, 0.005, 0.07)),
)
GREEN, RED = (0.15, 0.68, 0.25), (0.85, 0.18, 0.15)


class Blocked(Tabletop):
    """The object count is the number of spare green blocks.

    A reset builds `walls`. They are not in the state, so `set_state` leaves them where they are.
    """

    WINDOW = (0.045, 0.035, 0.07)
    STEEPEST = radians(25)

    def lay_out(self, rng: np.random.Generator, count: int) -> Layout:
        yaw = rng.uniform(-pi, pi)
        pen_x, pen_y = (PEN_CENTRE + rng.uniform(-PEN_SHIFT, PEN_SHIFT, 2)).tolist()

        def in_pen(x: float, y: float, half: Vector) -> Solid:
            centre = (pen_x + x * cos(yaw) - y * sin(yaw), pen_y + x * sin(yaw) + y * cos(yaw), 0)
            return Solid(centre, half, turned(yaw)).resting_at(NEAR_TABLE.top)

        self.walls = [in_pen(*wall) for wall in WALLS]
        spares = scatter(rng, [BLOCK] * count, FAR_TABLE, gap=BLOCK_GAP, turn=True)
        return {
            "robot": robot_at(*START),
            "near_table": surface(NEAR_TABLE),
            "far_table": surface(FAR_TABLE),
            "plate": surface(PLATE),
            **{f"green{i}": block(each) for i, each in enumerate([in_pen(0, 0, BLOCK), *spares])},
            "blocker": block(in_pen(*BLOCKER)),
        }

    def solved(self) -> bool:
        return any(name.startswith("green") for name in self.on_plate)

    def colour(self, name: str) -> Vector:
        return RED if name == "blocker" else GREEN

    def view(self) -> View:
        """Keeps the robot in the picture, and with it the nearer table once that is close."""
        x, y = self.rows["robot"][:2].tolist()
        side = min(max(x / 2.5, -1), 1)
        middle = (x + min(max(side * NEAR_TABLE.centre[0] - x, -2), 2) / 2, y / 2, 0.7)
        eye = (middle[0] + 0.9 * side, middle[1] - 2.9, 2.9)
        return View(eye, middle, 40, 624, PICTURE_HEIGHT)
