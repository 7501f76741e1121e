"""The fixed parts of PddlRovers, and the geometry of driving and seeing among level boxes."""

from collections.abc import Sequence
from math import cos, pi, sin
from pathlib import Path

import numpy as np
import pybullet_data

from .bullet import Model
from .solids import Array, Solid, Vector

HALF_SIDE, HALF_WALL = 2.5, 0.05
GROUND = Solid((0, 0, -0.005), (HALF_SIDE, HALF_SIDE, 0.005), colour=(0.85, 0.72, 0.55))
_ALONG_X = (HALF_SIDE + HALF_WALL, HALF_WALL, HALF_WALL)
_ALONG_Y = (HALF_WALL, HALF_SIDE - HALF_WALL, HALF_WALL)
WALLS = [
    *(Solid((0, y, HALF_WALL), _ALONG_X) for y in (-HALF_SIDE, HALF_SIDE)),
    *(Solid((x, 0, HALF_WALL), _ALONG_Y) for x in (-HALF_SIDE, 0, HALF_SIDE)),
]
MOUNDS = [Solid((x, 2, 0.05), (0.25, 0.25, 0.05)) for x in (2, -2, 0.5, -0.5)]
OBJECTIVE, STONE, SOIL = (0.035, 0.035, 0.1), (0.0375, 0.0375, 0.005), (0.05, 0.05, 0.0025)
"""Half extents."""

ROVER_RADIUS = 0.176
CAMERA = (-0.087, -0.013, 0.287)
"""In the rover's frame."""
HOMES = ((1.0, -1.75, pi), (-1.0, -1.75, 0.0))

_HUSKY = Path(pybullet_data.getDataPath(), "husky")
HUSKY = Model(
    _HUSKY / "husky.urdf",
    _HUSKY,
    {"": (0.2, 0.2, 0.22), "wheel": (0.3, 0.3, 0.3), "top_plate": (0.95, 0.75, 0.1)},
)
LANDER = (-1.9, -2.0, 0.27)
"""The centre of the Husky's chassis."""


def lander_parts(x: float, y: float, z: float) -> list[Solid]:
    """The Husky's chassis and the boxes around its wheels, with the sizes in its URDF."""
    wheel = (0.17775, 0.05715, 0.17775)
    hubs = [(x + dx, y + dy, z - 0.092) for dx in (-0.256, 0.256) for dy in (-0.2854, 0.2854)]
    return [Solid((x, y, z), (0.5037, 0.28545, 0.13375)), *(Solid(hub, wheel) for hub in hubs)]


def camera(x: float, y: float, theta: float) -> Vector:
    """Where the camera of a rover at this pose is."""
    ahead, left, z = CAMERA
    return x + ahead * cos(theta) - left * sin(theta), y + ahead * sin(theta) + left * cos(theta), z


class Terrain:
    """Axis-aligned boxes, each with the name of the object that it is part of."""

    def __init__(self, boxes: Sequence[tuple[str, Solid]]) -> None:
        self._names = np.array([name for name, _ in boxes])
        self._low: Array = np.array([box.bounds[0] for _, box in boxes])
        self._high: Array = np.array([box.bounds[1] for _, box in boxes])

    def has_room(self, x: float, y: float) -> bool:
        """Whether a rover at (x, y) is clear of every box."""
        gaps = np.maximum(np.maximum(self._low[:, :2] - (x, y), (x, y) - self._high[:, :2]), 0)
        return bool((gaps * gaps).sum(axis=1).min() >= ROVER_RADIUS**2)

    def clear(self, eye: Vector, point: Vector, target: str) -> bool:
        """Whether the segment from `eye` to `point` meets no box but those of `target`."""
        ray = np.subtract(point, eye)
        ray[ray == 0] = 1e-12
        a, b = (self._low - eye) / ray, (self._high - eye) / ray
        enters = np.minimum(a, b).max(axis=1).clip(min=0)
        leaves = np.maximum(a, b).min(axis=1).clip(max=1)
        return bool((self._names[enters < leaves] == target).all())
