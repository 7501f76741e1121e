"""Boxes and cylinders: where they are, what they cover, and how to scatter them."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from math import cos, pi, sin
from typing import Any, TypeAlias

import numpy as np
import pybullet
import shapely
from numpy.typing import NDArray

Vector: TypeAlias = tuple[float, ...]
Array: TypeAlias = NDArray[np.float64]

UNTURNED = (0.0, 0.0, 0.0, 1.0)
GREY = (0.55, 0.57, 0.6)
CORNERS = np.array([(x, y, z) for x in (-1, 1) for y in (-1, 1) for z in (-1, 1)], float)
ROUNDING = 1e-5
"""Lengths below this are put down to single precision."""
TRIES, RESTARTS = 2000, 20


def turned(yaw: float) -> Vector:
    """The quaternion of a turn about z."""
    return (0.0, 0.0, sin(yaw / 2), cos(yaw / 2))


@dataclass(frozen=True)
class Solid:
    """A box, by its centre and half extents; if `round`, the cylinder about z that it encloses."""

    centre: Vector
    half: Vector
    orientation: Vector = UNTURNED
    colour: Vector = GREY
    round: bool = False

    @cached_property
    def axes(self) -> Array:
        """Its own axes in the world, as the columns of a (3, 3) matrix."""
        return np.reshape(pybullet.getMatrixFromQuaternion(self.orientation), (3, 3))

    @cached_property
    def bounds(self) -> Array:
        """The lowest and the highest corner of the axis-aligned box around it, (2, 3)."""
        reach = np.abs(self.axes) @ self.half
        return np.array([self.centre - reach, self.centre + reach])

    @cached_property
    def footprint(self) -> Any:
        """The polygon that the box covers, seen from above."""
        corners = self.centre + CORNERS * self.half @ self.axes.T
        return shapely.linestrings(corners[:, :2]).convex_hull

    @property
    def bottom(self) -> float:
        return float(self.bounds[0, 2])

    @property
    def top(self) -> float:
        return float(self.bounds[1, 2])

    def covers_part_of(self, other: "Solid") -> bool:
        """Whether the footprints overlap, by more than rounding."""
        return bool(self.footprint.buffer(-ROUNDING).intersects(other.footprint))

    def overlaps(self, other: "Solid") -> bool:
        """Whether two boxes, each with a level face, share any volume."""
        shared = np.minimum(self.bounds[1], other.bounds[1])
        shared -= np.maximum(self.bounds[0], other.bounds[0])
        return bool(shared.min() > ROUNDING) and self.covers_part_of(other)

    def within(self, other: "Solid") -> bool:
        """Whether all of its footprint is in that of `other`."""
        return bool(other.footprint.buffer(ROUNDING).covers(self.footprint))

    def resting_at(self, height: float) -> "Solid":
        """The same, moved straight up or down until its lowest point is at `height`."""
        x, y, z = self.centre
        return replace(self, centre=(x, y, z + height - self.bottom))

    def levelled(self) -> "Solid":
        """The same, turned about its centre by the least angle that makes a face level."""
        nearest = self.axes[:, np.abs(self.axes[2]).argmax()]
        x, y, z = nearest * np.sign(nearest[2])
        halfway = np.array([y, -x, 0, 1 + z])  # The quaternion that takes (x, y, z) to (0, 0, 1).
        turn, origin = halfway / np.linalg.norm(halfway), (0, 0, 0)
        _, orientation = pybullet.multiplyTransforms(origin, turn, origin, self.orientation)
        return replace(self, orientation=orientation)


def scatter(
    rng: np.random.Generator,
    halves: Sequence[Vector],
    support: Solid,
    clear_of: Sequence[Any] = (),
    gap: float = 0.0,
    turn: bool = False,
) -> list[Solid]:
    """Boxes at uniform poses on `support`, more than `gap` from each other and from `clear_of`.

    `clear_of` holds shapes in the plane. If the boxes jam before all are placed, it starts over.
    """
    for _ in range(RESTARTS):
        placed: list[Solid] = []
        for _ in range(TRIES):
            if len(placed) == len(halves):
                return placed
            orientation = turned(rng.uniform(-pi, pi)) if turn else UNTURNED
            box = Solid((0, 0, 0), halves[len(placed)], orientation)
            x, y = rng.uniform(*(support.bounds - box.bounds)[:, :2]).tolist()
            box = replace(box, centre=(x, y, support.top + box.half[2]))
            others = [*clear_of, *(each.footprint for each in placed)]
            if (shapely.distance(box.footprint, others) > gap).all():
                placed.append(box)
    raise ValueError(f"There is no room for {len(halves)} objects. Ask for fewer.")
