"""The map: which space is free, which is solid, and which nobody has seen."""

import math

import numpy as np
from numpy.typing import NDArray

from tampkit.robots.protocol import Array, Frame
from tampkit.tools import carving, voxels
from tampkit.tools.shapes import Prism, transform
from tampkit.tools.voxels import ALL, CELL, FREE, VOXEL, Grid

_BLOCK = 4 * CELL
"""The grid's sides are whole numbers of these, which is how pictures are taken in."""
_LAYERS = 52
_SPARE = 1.0
_VOXELS = (np.indices((4, 4, 4)).reshape(3, -1).T - 1.5) * VOXEL


def unproject(frame: Frame, pixels: NDArray[np.intp]) -> Array:
    """The world points of `pixels`, indices into the flattened picture, that have a reading."""
    depth = frame.depth.ravel()[pixels]
    pixels, depth = pixels[depth > 0], depth[depth > 0]
    row, column = np.divmod(pixels, frame.depth.shape[1])
    (fx, _, cx), (_, fy, cy), _ = frame.intrinsics
    local = np.column_stack([(column - cx) / fx * depth, (row - cy) / fy * depth, depth])
    return transform(frame.pose, local)


def project(frame: Frame, points: Array) -> tuple[NDArray[np.intp], Array]:
    """The pixels and depths of those world `points`, (n, 3), that lie within the picture."""
    local = transform(np.linalg.inv(frame.pose), points) @ frame.intrinsics.T
    local = local[local[:, 2] > 0]
    column, row = np.round(local[:, :2] / local[:, 2:]).astype(np.intp).T
    height, width = frame.depth.shape
    inside = (column >= 0) & (column < width) & (row >= 0) & (row < height)
    return (row * width + column)[inside], local[inside, 2]


class Space:
    """A voxel grid that grows with what is seen. All of it starts unseen."""

    def __init__(self, around: Array) -> None:
        empty = np.zeros((0, 0, _LAYERS), np.uint64)
        self.grid = Grid(empty, empty, np.array([around[0], around[1], 0.0]))
        self._cover(around[None, :2])

    def observe(self, frame: Frame, own: Array, slack: Array) -> None:
        """Take in a frame. `own` are the balls that the robot fills, (n, 4).

        What shows within `slack` of a ball, (n,), is not marked as solid.
        """
        points = unproject(frame, np.arange(0, frame.depth.size, 97))
        near = np.linalg.norm(points - frame.pose[:3, 3], axis=1) < carving.RANGE
        self._cover(np.vstack([points[near], frame.pose[:3, 3]])[:, :2])
        (fx, _, cx), (_, fy, cy), _ = frame.intrinsics.tolist()
        depth, pose = np.ascontiguousarray(frame.depth, np.float32), frame.pose.copy()
        carving.carve(self.grid, depth, (fx, fy, cx, cy), pose, _VOXELS @ pose[:3, :3])
        carving.mark(self.grid, depth, (fx, fy, cx, cy), pose, own + np.outer(slack, [0, 0, 0, 1]))
        # Noise and the size of a voxel must not leave the robot stuck in a wall that it is near.
        (x, y, z, radius), one = own.T, np.ones(len(own))
        rows = np.column_stack([x, y, one, 0 * one, radius, radius, z - radius, z + radius, one])
        voxels.paint(self.grid, rows, True, FREE)

    def paint(self, prism: Prism, state: int) -> None:
        """Set a volume to `voxels.FREE`, `SOLID` or `UNSEEN`, as when a thing leaves or arrives."""
        self._cover(prism.centre[:2] + np.array([[-1], [1]]) * prism.radius)
        voxels.paint(self.grid, np.array([prism.row()]), False, state)

    def states(self, points: Array) -> NDArray[np.int8]:
        """`voxels.FREE`, `UNSEEN` or `SOLID` for each of `points`, (n, 3)."""
        return voxels.states(self.grid, np.ascontiguousarray(points))

    def open_floor(self, height: float) -> NDArray[np.bool_]:
        """The columns of cells that are wholly free up to `height`, (x, y)."""
        return np.bitwise_and.reduce(self.grid.free[:, :, : math.ceil(height / CELL)], 2) == ALL

    def built_on(self, height: float) -> NDArray[np.bool_]:
        """The columns of cells with something solid below `height`, (x, y)."""
        return self.grid.solid[:, :, : math.ceil(height / CELL)].any(axis=2)

    def _cover(self, points: Array) -> None:
        """Grow the grid to hold `points`, (n, 2), with some to spare."""
        free, solid, origin = self.grid
        end = origin[:2] + CELL * np.array(free.shape[:2])
        short = np.column_stack([origin[:2] - points.min(axis=0), points.max(axis=0) - end])
        blocks = np.where(short > -_SPARE / 4, np.ceil((short + _SPARE) / _BLOCK), 0).astype(int)
        if blocks.any():
            padding = [*(4 * blocks).tolist(), [0, 0]]
            origin = origin - np.r_[blocks[:, 0] * _BLOCK, 0]
            self.grid = Grid(np.pad(free, padding), np.pad(solid, padding), origin)
