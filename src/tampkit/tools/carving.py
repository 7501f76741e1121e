"""Taking a depth picture into the voxel grid. The latest picture of a voxel decides its state."""

import math

import numpy as np
from numba import njit
from numpy.typing import NDArray

from tampkit.robots.protocol import Array
from tampkit.tools.voxels import (
    ALL,
    CELL,
    FREE,
    NONE,
    VOXEL,
    Grid,
    bit,
    has_cell,
    state_at,
    voxel_at,
)

RANGE = 6.0
"""Readings past this clear the space before them, but place no surface."""
FINE_RANGE = 2.2
"""Nearer than this, voxels are cleared one by one; farther, only whole cells."""
_FLOOR = 0.012
_LEVELS = 7
_CLEAR, _HIDDEN, _MIXED = 0, 1, 2

Picture = NDArray[np.float32]
Lens = tuple[float, float, float, float]


@njit(cache=True, inline="always")
def tolerance(depth: float) -> float:
    """How wrong a reading may be. A stereo camera's error grows with the square of the depth."""
    return 0.003 + 0.003 * depth * depth


@njit(cache=True)
def _clearances(depth: Picture, lens: Lens, pose: Array) -> Picture:
    """The least and greatest depth known clear, over squares of 1, 2, 4... pixels.

    (2, levels, height, width). A ray that ends on the floor is clear all the way.
    """
    height, width = depth.shape
    clear = np.empty((2, _LEVELS, height, width), np.float32)
    for v in range(height):
        for u in range(width):
            d = depth[v, u]
            if d == 0:
                # A speckle with no reading takes its nearest neighbour's; a larger hole stays.
                readings, d = 0, np.float32(np.inf)
                for row in range(max(v - 1, 0), min(v + 2, height)):
                    for col in range(max(u - 1, 0), min(u + 2, width)):
                        if depth[row, col] > 0:
                            readings, d = readings + 1, min(d, depth[row, col])
                d = d if readings >= 3 else np.float32(0)
            x, y = (u - lens[2]) / lens[0], (v - lens[3]) / lens[1]
            slope = pose[2, 0] * x + pose[2, 1] * y + pose[2, 2]
            on_floor = d > 0 and pose[2, 3] + (d + 2 * tolerance(d)) * slope < _FLOOR
            clear[0, 0, v, u] = clear[1, 0, v, u] = np.inf if on_floor else d - tolerance(d)
    for level in range(1, _LEVELS):
        low, high = clear[0, level - 1], clear[1, level - 1]
        for v in range((height + 1) // 2):
            for u in range((width + 1) // 2):
                a, b, c, e = 2 * v, min(2 * v + 1, height - 1), 2 * u, min(2 * u + 1, width - 1)
                clear[0, level, v, u] = min(low[a, c], low[a, e], low[b, c], low[b, e])
                clear[1, level, v, u] = max(high[a, c], high[a, e], high[b, c], high[b, e])
        height, width = (height + 1) // 2, (width + 1) // 2
    return clear


@njit(cache=True, inline="always")
def _in_camera(pose: Array, x: float, y: float, z: float) -> tuple[float, float, float]:
    x, y, z = x - pose[0, 3], y - pose[1, 3], z - pose[2, 3]
    return (
        pose[0, 0] * x + pose[1, 0] * y + pose[2, 0] * z,
        pose[0, 1] * x + pose[1, 1] * y + pose[2, 1] * z,
        pose[0, 2] * x + pose[1, 2] * y + pose[2, 2] * z,
    )


@njit(cache=True)
def _judge(clear: Picture, lens: Lens, at: tuple[float, float, float], radius: float) -> int:
    """Whether a ball in the camera's frame is wholly seen clear, wholly hidden, or neither."""
    x, y, z = at
    if z < -radius or z > RANGE:
        return _HIDDEN
    if z < 1.5 * radius:
        return _MIXED if x * x + y * y < 25 * radius * radius else _HIDDEN
    height, width = clear.shape[2:]
    u, v = x / z * lens[0] + lens[2] + 0.5, y / z * lens[1] + lens[3] + 0.5
    spread = radius / (z * (z - radius))
    du, dv = (
        lens[0] * spread * math.sqrt(x * x + z * z),
        lens[1] * spread * math.sqrt(y * y + z * z),
    )
    if u + du < 0 or v + dv < 0 or u - du >= width or v - dv >= height:
        return _HIDDEN
    level = 0
    while level < _LEVELS - 1 and du > 2 << level:
        level += 1
    least, most = np.inf, -np.inf
    for row in range(int(max(v - dv, 0)) >> level, (int(min(v + dv, height - 1)) >> level) + 1):
        for col in range(int(max(u - du, 0)) >> level, (int(min(u + du, width - 1)) >> level) + 1):
            least, most = (
                min(least, clear[0, level, row, col]),
                max(most, clear[1, level, row, col]),
            )
    if z - radius > most:
        return _HIDDEN
    framed = u >= du and v >= dv and u + du < width and v + dv < height
    return _CLEAR if framed and z + radius < least else _MIXED


@njit(cache=True)
def _clear_voxels(
    clear: Picture, lens: Lens, at: tuple[float, float, float], offsets: Array, known: np.uint64
) -> np.uint64:
    """The voxels of the cell centred `at` that are seen clear, besides those already `known`."""
    height, width = clear.shape[2:]
    for n in range(64):
        one = np.uint64(1) << np.uint64(n)
        z = at[2] + offsets[n, 2]
        if known & one or z < VOXEL:
            continue
        u = (at[0] + offsets[n, 0]) / z * lens[0] + lens[2] + 0.5
        v = (at[1] + offsets[n, 1]) / z * lens[1] + lens[3] + 0.5
        if 0 <= u < width and 0 <= v < height and z < clear[0, 0, int(v), int(u)]:
            known |= one
    return known


@njit(cache=True)
def carve(grid: Grid, depth: Picture, lens: Lens, pose: Array, offsets: Array) -> None:
    """Free what a picture sees through. `offsets` are a cell's voxels in the camera's axes."""
    free, solid, origin = grid
    clear = _clearances(depth, lens, pose)
    for i in range(0, free.shape[0], 4):
        for j in range(0, free.shape[1], 4):
            for k in range(0, free.shape[2], 4):
                x, y = origin[0] + (i + 2) * CELL, origin[1] + (j + 2) * CELL
                block = _judge(clear, lens, _in_camera(pose, x, y, (k + 2) * CELL), 13 * VOXEL)
                if block == _HIDDEN:
                    continue
                for n in range(64):
                    a, b, c = i + (n >> 4), j + (n >> 2 & 3), k + (n & 3)
                    if free[a, b, c] == ALL:
                        continue
                    x, y = origin[0] + (a + 0.5) * CELL, origin[1] + (b + 0.5) * CELL
                    at = _in_camera(pose, x, y, (c + 0.5) * CELL)
                    cell = block if block == _CLEAR else _judge(clear, lens, at, 2.6 * VOXEL)
                    if cell == _CLEAR:
                        free[a, b, c], solid[a, b, c] = ALL, NONE
                    elif cell == _MIXED and at[2] < FINE_RANGE:
                        free[a, b, c] = _clear_voxels(clear, lens, at, offsets, free[a, b, c])
                        solid[a, b, c] &= ~free[a, b, c]


@njit(cache=True, inline="always")
def _in_any(balls: Array, x: float, y: float, z: float) -> bool:
    for n in range(len(balls) - 1, -1, -1):
        a, b, c = x - balls[n, 0], y - balls[n, 1], z - balls[n, 2]
        if a * a + b * b + c * c < balls[n, 3] ** 2:
            return True
    return False


@njit(cache=True)
def mark(grid: Grid, depth: Picture, lens: Lens, pose: Array, own: Array) -> None:
    """Make solid what a picture's rays end on, outside the robot's `own` balls, (n, 4).

    A reading in free space is put down to noise if it is within tolerance of space that is not.
    """
    free, solid, origin = grid
    for v in range(depth.shape[0]):
        for u in range(depth.shape[1]):
            d = depth[v, u]
            # Close up, every other pixel is still finer than a voxel.
            if not 0 < d < RANGE or ((u | v) & 1 and 2.5 * d < VOXEL * lens[0]):
                continue
            x, y = (u - lens[2]) / lens[0], (v - lens[3]) / lens[1]
            dx = pose[0, 0] * x + pose[0, 1] * y + pose[0, 2]
            dy = pose[1, 0] * x + pose[1, 1] * y + pose[1, 2]
            dz = pose[2, 0] * x + pose[2, 1] * y + pose[2, 2]
            slack = 2 * tolerance(d)
            if pose[2, 3] + (d + slack) * dz < _FLOOR:
                continue
            for end in (d + 0.0, d + slack / 2, d + slack, d - slack, d + 0.0):
                x, y, z = pose[0, 3] + end * dx, pose[1, 3] + end * dy, pose[2, 3] + end * dz
                if state_at(free, solid, origin, x, y, z) != FREE:
                    break
            if state_at(free, solid, origin, x, y, z) == FREE and _in_any(own, x, y, z):
                continue
            i, j, k = voxel_at(origin, x, y, z)
            if has_cell(free, i >> 2, j >> 2, k >> 2):
                solid[i >> 2, j >> 2, k >> 2] |= bit(i, j, k)
                free[i >> 2, j >> 2, k >> 2] &= ~bit(i, j, k)
