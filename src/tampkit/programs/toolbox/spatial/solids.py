"""Collision checks of spheres, capsules and boxes against oriented boxes, many at a time.

One NumPy call costs about as much for a hundred pairs as for one, so batch what you can.
"""

from collections.abc import Iterable
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from .poses import LAST, NEXT, Array, Pose, Vector, apply, upright

CORNERS = np.array([(x, y, z) for x in (-1, 1) for y in (-1, 1) for z in (-1, 1)], dtype=float)
PARALLEL = 1e-6  # Edges with a smaller squared sine between them give no axis of their own.


class Box(NamedTuple):
    """A cuboid by the pose of its centre, and half its size along each of its own axes."""

    pose: Pose
    half: Vector

    @classmethod
    def between(cls, low: Vector, high: Vector) -> "Box":
        """The axis-aligned box with these least and greatest corners."""
        half = np.subtract(high, low) / 2
        return cls(upright(half + low), half)

    def placed(self, frame: Pose) -> "Box":
        """This box, given in `frame`, in the outer frame."""
        return Box(frame @ self.pose, self.half)

    def corners(self) -> Array:
        """The eight corners, (8, 3)."""
        return apply(self.pose, CORNERS * self.half)

    def bounds(self) -> tuple[Array, Array]:
        """The least and greatest corners of the axis-aligned box around it."""
        reach = np.abs(self.pose[:3, :3]) @ self.half
        return self.pose[:3, 3] - reach, self.pose[:3, 3] + reach


class Obstacles:
    """Boxes that stay put, stacked for fast queries. There may be none."""

    def __init__(self, boxes: Iterable[Box]) -> None:
        self.boxes = list(boxes)
        poses = np.array([box.pose for box in self.boxes]).reshape(-1, 4, 4)
        self._halves = np.array([box.half for box in self.boxes], dtype=float).reshape(-1, 3)
        self._rotations, self._centres = poses[:, :3, :3], poses[:, :3, 3]
        self._axes = self._rotations.transpose(1, 0, 2).reshape(3, -1)
        self._offsets = (self._centres[:, None] @ self._rotations).reshape(-1)

    def distances(self, points: Vector) -> Array:
        """From each of `points` (..., 3) to each box, zero inside it: (..., boxes)."""
        local = np.abs(points @ self._axes - self._offsets)
        beyond = np.maximum(local - self._halves.reshape(-1), 0.0) ** 2
        return np.sqrt(beyond[..., 0::3] + beyond[..., 1::3] + beyond[..., 2::3])

    def hit_spheres(self, centres: Array, radii: Array | float) -> bool:
        """Whether any of the spheres, with centres (..., 3) and radii (...), meets a box."""
        return bool((self.distances(centres) < np.asarray(radii)[..., None]).any())

    def hit_box(self, box: Box, margin: float = 0.0) -> bool:
        """Whether `box` comes within `margin` of a box. A negative margin allows some overlap."""
        return self.hit_boxes(box.pose[None], np.asarray(box.half), margin)

    def hit_boxes(self, poses: Array, halves: Array, margin: float = 0.0) -> bool:
        """`hit_box` for poses (..., 4, 4) and half sizes that broadcast to (..., 3)."""
        return bool((self.gaps(poses, halves, margin) < margin).any())

    def gaps(self, poses: Array, halves: Array, within: float = np.inf) -> Array:
        """The widest gap along any separating axis, from each given box to each of ours.

        The shape is (..., boxes). A gap is never more than the true distance, and is minus the
        depth of an overlap. One above `within` may be understated, but is still above it.
        """
        shape = poses.shape[:-2]
        halves = np.broadcast_to(halves, (*shape, 3)).reshape(-1, 3)
        poses = poses.reshape(-1, 4, 4)
        # Our own faces come first, as they part most pairs, and take one product for all.
        reach = np.abs(poses[:, :3, :3].swapaxes(1, 2) @ self._axes) * halves[:, :, None]
        apart = np.abs(poses[:, :3, 3] @ self._axes - self._offsets) - self._halves.reshape(-1)
        apart -= reach[:, 0] + reach[:, 1] + reach[:, 2]
        gaps = np.maximum(np.maximum(apart[:, 0::3], apart[:, 1::3]), apart[:, 2::3])
        theirs, ours = np.nonzero(gaps < within)
        if len(ours):
            others = self._other_gaps(ours, poses[theirs], halves[theirs])
            gaps[theirs, ours] = np.maximum(gaps[theirs, ours], others)
        return gaps.reshape(*shape, len(self.boxes))

    def _other_gaps(self, ours: NDArray[np.intp], poses: Array, b: Array) -> Array:
        """For pairs of boxes, the widest gap over their faces and the nine pairs of edges."""
        a, frames = self._halves[ours][:, :, None], self._rotations[ours].swapaxes(1, 2)
        turn = frames @ poses[:, :3, :3]
        shift = frames @ (poses[:, :3, 3] - self._centres[ours])[:, :, None]
        size, b = np.abs(turn), b[:, None]
        faces = np.abs((shift * turn).sum(axis=1)) - (a * size).sum(axis=1) - b[:, 0]
        edges = np.abs(shift[:, LAST] * turn[:, NEXT] - shift[:, NEXT] * turn[:, LAST])
        edges -= a[:, NEXT] * size[:, LAST] + a[:, LAST] * size[:, NEXT]
        edges -= b[..., NEXT] * size[..., LAST] + b[..., LAST] * size[..., NEXT]
        sines = 1 - turn**2
        edges = np.where(sines > PARALLEL, edges / np.sqrt(np.maximum(sines, PARALLEL)), -np.inf)
        return np.maximum(faces.max(axis=1), edges.max(axis=(1, 2)))
