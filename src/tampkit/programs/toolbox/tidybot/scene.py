"""Objects as the dynamic 3D environments report them, in flat or object-centric observations."""

from collections.abc import Callable, Iterable
from math import hypot
from typing import Any, NamedTuple

import numpy as np

from ..program import State
from ..spatial.poses import Array, Pose, from_quaternion
from ..spatial.solids import Box

MOVABLE = "mujoco_movable_object"
STILL = 0.01  # Metres a second.


class Body(NamedTuple):
    """A movable object, or a fixture, whose velocity and size are empty."""

    name: str
    position: tuple[float, ...]
    pose: Pose
    velocity: tuple[float, ...]
    half: tuple[float, ...]
    """Half the sides of its bounding box, along its own axes."""

    @property
    def box(self) -> Box:
        """The bounding box of an object that is positioned by its centre, as a cuboid is."""
        return Box(self.pose, self.half)

    @property
    def standing_box(self) -> Box:
        """The bounding box of an object that is positioned by its underside, as a bin is."""
        pose = self.pose.copy()
        pose[:3, 3] += self.half[2] * pose[:3, 2]
        return Box(pose, self.half)

    @property
    def still(self) -> bool:
        """Whether it has come to rest."""
        return hypot(*self.velocity) < STILL


def row(state: State, name: str) -> list[float]:
    """The features of the object with this name, in order."""
    values: list[float] = state[state.get_object_from_name(name)].tolist()
    return values


def read_body(state: State, name: str) -> Body:
    """The object with this name."""
    x, y, z, w, i, j, k, *rest = row(state, name)
    pose = from_quaternion((x, y, z), (i, j, k, w))
    return Body(name, (x, y, z), pose, tuple(rest[:3]), tuple(side / 2 for side in rest[6:]))


def positions(state: State, names: Iterable[str]) -> Array:
    """Of the objects with these names, (n, 3). Much quicker than reading each as a `Body`."""
    return np.array([state[state.get_object_from_name(name)][:3] for name in names], dtype=float)


def reader(observation_space: Any) -> Callable[[Any], State]:
    """What turns an observation of this space into an object-centric state."""
    if hasattr(observation_space, "constant_objects"):
        return observation_space.devectorize
    return lambda state: state
