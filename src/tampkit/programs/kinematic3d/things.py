"""Objects as boxes, read from an observation, with z measured from the floor under the robot."""

from collections.abc import Iterable, Sequence
from math import atan2, dist, sqrt
from typing import NamedTuple

import numpy as np

from ..toolbox.packing import Footprint, Spot, put, rectangle
from ..toolbox.program import State, features
from ..toolbox.spatial.poses import Array, Pose, from_quaternion, translation, upright, yaw_of
from ..toolbox.spatial.solids import Box, Obstacles

WALL = 0.01  # The thickness of a container's walls and bottom.
PEG = (0.01, 0.01, 0.025)  # Half the size of a part's handle.
SKIN = 0.0011  # The simulator pads a triangle's mesh by a millimetre.
CENTRE = np.eye(4)


class Thing(NamedTuple):
    """An object. All but `pose` is in its own frame."""

    pose: Pose
    outline: Footprint
    half_height: float
    """Without a peg."""
    parts: list[Box]
    handles: list[Box]
    """The parts that the hand may take hold of, from above."""

    @property
    def xy(self) -> Array:
        """The origin, seen from above."""
        return self.pose[:2, 3]

    @property
    def top(self) -> float:
        """The height of the upper face."""
        return self.pose[2, 3] + self.half_height

    def footprint(self) -> Footprint:
        """The outline where it lies."""
        x, y = self.xy
        return put(self.outline, Spot(x, y, yaw_of(self.pose)))

    def bounds(self, inset: float = 0.0) -> list[float]:
        """The left, bottom, right and top of the footprint, each moved in by `inset`."""
        corners = self.footprint()
        return [*(corners.min(axis=0) + inset), *(corners.max(axis=0) - inset)]

    def solids(self) -> list[Box]:
        """The parts where they are."""
        return [part.placed(self.pose) for part in self.parts]

    def standing(self, spot: Spot, level: float) -> Pose:
        """The pose at `spot` with the lower face at height `level`."""
        return upright((spot.x, spot.y, level + self.half_height), spot.angle)


def cuboid(pose: Pose, half: Sequence[float]) -> Thing:
    """A solid block."""
    whole = [Box(CENTRE, half)]
    return Thing(pose, rectangle(half[0], half[1]), half[2], whole, whole)


def obstacles(things: Iterable[Thing]) -> Obstacles:
    """All their parts, ready for collision checks."""
    return Obstacles(box for thing in things for box in thing.solids())


def read(state: State, name: str, floor: float) -> Thing:
    """The object called `name`, given the height of the `floor` in the observation's frame."""
    f = features(state, name)
    position = f["pose_x"], f["pose_y"], f["pose_z"] - floor
    pose = from_quaternion(position, [f[f"pose_q{axis}"] for axis in "xyzw"])
    if "triangle_type" in f:
        return _pegged(_triangle(pose, f["triangle_type"], f["side_a"], f["side_b"], f["depth"]))
    half = [f[f"half_extent_{axis}"] for axis in "xyz"]
    if name.startswith(("box", "rack")):
        return _container(pose, *half)
    return _pegged(cuboid(pose, half)) if name.startswith("part") else cuboid(pose, half)


def _container(pose: Pose, x: float, y: float, z: float) -> Thing:
    t = WALL / 2
    walls = [Box(translation(0, side * (y - t), 0), (x, t, z)) for side in (1, -1)]
    walls += [Box(translation(side * (x - t), 0, 0), (t, y, z)) for side in (1, -1)]
    bottom = Box(translation(0, 0, t - z), (x, y, t))
    return Thing(pose, rectangle(x, y), z, [*walls, bottom], walls)


def _triangle(pose: Pose, right_angled: float, a: float, b: float, depth: float) -> Thing:
    """Its three sides stand for it, as nothing here is small enough to fit between them."""
    rise = a / sqrt(12)
    corners = [(-a / 2, -rise), (a / 2, -rise), (0.0, 2 * rise)]
    if right_angled:
        corners = [(0.0, 0.0), (a, 0.0), (0.0, b)]
    sides = []
    for (x0, y0), (x1, y1) in zip(corners, corners[1:] + corners[:1], strict=True):
        middle = upright(((x0 + x1) / 2, (y0 + y1) / 2, 0.0), atan2(y1 - y0, x1 - x0))
        sides.append(Box(middle, np.add((dist((x0, y0), (x1, y1)) / 2, 0.0, depth / 2), SKIN)))
    return Thing(pose, np.array(corners), depth / 2, sides, [])


def _pegged(thing: Thing) -> Thing:
    x, y = thing.outline.mean(axis=0)
    peg = Box(translation(x, y, thing.half_height + PEG[2]), PEG)
    return thing._replace(parts=[*thing.parts, peg], handles=[peg])


# The bench of Obstruction3D and Packing3D is not observed. It stands on a floor at z = -0.4.
BENCH_FLOOR = -0.4
BENCH = cuboid(translation(0.3, 0.0, 0.225), (0.2, 0.4, 0.25))
