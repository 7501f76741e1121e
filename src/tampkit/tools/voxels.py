"""Compiled queries and edits of the voxel grid.

The grid has cells of 4 cm. Each holds 4 x 4 x 4 voxels of 1 cm as the bits of one word, so open
space costs one comparison a cell, and only cells at a surface are opened up. A voxel stands for
its centre. The floor is not in the grid, and whatever lies outside the grid is unseen.
"""

import math
from typing import NamedTuple

import numpy as np
from numba import njit
from numpy.typing import NDArray

from tampkit.robots.protocol import Array

VOXEL = 0.01
CELL = 4 * VOXEL
ALL = np.uint64(2**64 - 1)
NONE = np.uint64(0)
FREE, UNSEEN, SOLID = 0, 1, 2

Words = NDArray[np.uint64]


class Grid(NamedTuple):
    free: Words
    """(x, y, z) cells. A voxel that is neither free nor solid is unseen."""
    solid: Words
    origin: Array
    """The grid's lowest corner in the world frame, (3,)."""


@njit(cache=True, inline="always")
def bit(i: int, j: int, k: int) -> np.uint64:
    """The bit of voxel (i, j, k) in its cell's word."""
    return np.uint64(1) << np.uint64((i & 3) << 4 | (j & 3) << 2 | (k & 3))


@njit(cache=True, inline="always")
def voxel_at(origin: Array, x: float, y: float, z: float) -> tuple[int, int, int]:
    return (
        math.floor((x - origin[0]) / VOXEL),
        math.floor((y - origin[1]) / VOXEL),
        math.floor(z / VOXEL),
    )


@njit(cache=True, inline="always")
def has_cell(words: Words, a: int, b: int, c: int) -> bool:
    return 0 <= a < words.shape[0] and 0 <= b < words.shape[1] and 0 <= c < words.shape[2]


@njit(cache=True)
def state_at(free: Words, solid: Words, origin: Array, x: float, y: float, z: float) -> int:
    i, j, k = voxel_at(origin, x, y, z)
    a, b, c = i >> 2, j >> 2, k >> 2
    if not has_cell(free, a, b, c):
        return UNSEEN
    if free[a, b, c] & bit(i, j, k):
        return FREE
    return SOLID if solid[a, b, c] & bit(i, j, k) else UNSEEN


@njit(cache=True)
def states(grid: Grid, points: Array) -> NDArray[np.int8]:
    found = np.empty(len(points), np.int8)
    free, solid, origin = grid
    for n in range(len(points)):
        found[n] = state_at(free, solid, origin, points[n, 0], points[n, 1], points[n, 2])
    return found


@njit(cache=True, inline="always")
def within(prisms: Array, n: int, x: float, y: float, z: float) -> bool:
    """Whether a point is in row `n`: x, y, cos, sin, half length and width, bottom, top, round."""
    if not prisms[n, 6] <= z <= prisms[n, 7]:
        return False
    dx, dy = x - prisms[n, 0], y - prisms[n, 1]
    if prisms[n, 8]:
        return dx * dx + dy * dy <= prisms[n, 4] ** 2
    along, across = dx * prisms[n, 2] + dy * prisms[n, 3], dy * prisms[n, 2] - dx * prisms[n, 3]
    return abs(along) <= prisms[n, 4] and abs(across) <= prisms[n, 5]


@njit(cache=True, inline="always")
def _gap(at: float, cell: int) -> float:
    """The squared distance along one axis, in voxels, to the nearest voxel centre of a cell."""
    return max(4 * cell + 0.5 - at, at - 4 * cell - 3.5, 0.0) ** 2


@njit(cache=True)
def probe(
    free: Words,
    solid: Words,
    origin: Array,
    ball: tuple[float, float, float, float],
    prisms: Array,
    exempt: int,
    unseen_counts: bool,
    where: Array,
) -> int:
    """The worst state of any voxel in a `ball` (x, y, z, radius), with its centre put in `where`.

    Voxels are ignored in each of the `prisms` whose bit is set in `exempt`: only the unseen
    ones, if its row ends in a further 1.
    """
    u, v, w = (ball[0] - origin[0]) / VOXEL, (ball[1] - origin[1]) / VOXEL, ball[2] / VOXEL
    r = ball[3] / VOXEL
    worst = FREE
    for a in range(math.floor((u - r) / 4), math.floor((u + r) / 4) + 1):
        for b in range(math.floor((v - r) / 4), math.floor((v + r) / 4) + 1):
            left = r * r - _gap(u, a) - _gap(v, b)
            if left < 0:
                continue
            rise = math.sqrt(left)
            for c in range(max(math.floor((w - rise) / 4), 0), math.floor((w + rise) / 4) + 1):
                inside = has_cell(free, a, b, c)
                bad = ~free[a, b, c] if inside else ALL
                if bad == NONE:
                    continue
                hard = solid[a, b, c] if inside else NONE
                for n in range(64):
                    one = np.uint64(1) << np.uint64(n)
                    if not (bad if unseen_counts else hard) & one:
                        continue
                    i, j, k = (
                        4 * a + (n >> 4) + 0.5,
                        4 * b + (n >> 2 & 3) + 0.5,
                        4 * c + (n & 3) + 0.5,
                    )
                    if (i - u) ** 2 + (j - v) ** 2 + (k - w) ** 2 > r * r:
                        continue
                    x, y, z = origin[0] + i * VOXEL, origin[1] + j * VOXEL, k * VOXEL
                    allowed = False
                    for p in range(len(prisms)):
                        if exempt >> p & 1 and not (prisms[p, 9] and hard & one):
                            allowed = allowed or within(prisms, p, x, y, z)
                    if allowed:
                        continue
                    where[0], where[1], where[2] = x, y, z
                    if hard & one:
                        return SOLID
                    worst, unseen_counts = UNSEEN, False
    return worst


@njit(cache=True)
def paint(grid: Grid, prisms: Array, is_ball: bool, state: int) -> None:
    """Set each of the `prisms` to a `state`; with `is_ball`, the ball inside each cylinder."""
    free, solid, origin = grid
    for p in range(len(prisms)):
        x, y, z = prisms[p, 0], prisms[p, 1], (prisms[p, 6] + prisms[p, 7]) / 2
        reach = prisms[p, 4] if prisms[p, 8] else math.hypot(prisms[p, 4], prisms[p, 5])
        low = voxel_at(origin, x - reach, y - reach, prisms[p, 6])
        high = voxel_at(origin, x + reach, y + reach, prisms[p, 7])
        for a in range(low[0] >> 2, (high[0] >> 2) + 1):
            for b in range(low[1] >> 2, (high[1] >> 2) + 1):
                for c in range(low[2] >> 2, (high[2] >> 2) + 1):
                    if not has_cell(free, a, b, c) or (state == FREE and free[a, b, c] == ALL):
                        continue
                    word = NONE
                    for n in range(64):
                        px = origin[0] + (4 * a + (n >> 4) + 0.5) * VOXEL
                        py = origin[1] + (4 * b + (n >> 2 & 3) + 0.5) * VOXEL
                        pz = (4 * c + (n & 3) + 0.5) * VOXEL
                        if is_ball and (px - x) ** 2 + (py - y) ** 2 + (pz - z) ** 2 > reach**2:
                            continue
                        if within(prisms, p, px, py, pz):
                            word |= np.uint64(1) << np.uint64(n)
                    free[a, b, c] = free[a, b, c] & ~word | (word if state == FREE else NONE)
                    solid[a, b, c] = solid[a, b, c] & ~word | (word if state == SOLID else NONE)


@njit(cache=True)
def visible(grid: Grid, eyes: Array, targets: Array, depth: float) -> NDArray[np.bool_]:
    """Which `targets` each of the `eyes` may expect to see, (eyes, targets).

    A line of sight may cross unseen space only within `depth` of its target.
    """
    free, solid, origin = grid
    seen = np.ones((len(eyes), len(targets)), np.bool_)
    for e in range(len(eyes)):
        for t in range(len(targets)):
            x, y, z = targets[t, 0], targets[t, 1], targets[t, 2]
            dx, dy, dz = eyes[e, 0] - x, eyes[e, 1] - y, eyes[e, 2] - z
            length = math.sqrt(dx * dx + dy * dy + dz * dz)
            gone = VOXEL
            while gone < length:
                s = gone / length
                state = state_at(free, solid, origin, x + s * dx, y + s * dy, z + s * dz)
                if state == SOLID or (state == UNSEEN and gone > depth):
                    seen[e, t] = False
                    break
                gone += VOXEL if gone < 0.3 else CELL
    return seen


@njit(cache=True)
def unseen_along(grid: Grid, eyes: Array, rays: Array, reach: float) -> NDArray[np.int64]:
    """How many wholly unseen cells each unit ray crosses before a surface, (eyes, rays)."""
    free, solid, origin = grid
    counts = np.zeros((len(eyes), len(rays)), np.int64)
    for e in range(len(eyes)):
        for r in range(len(rays)):
            for step in range(1, int(reach / CELL)):
                gone = step * CELL
                x, y = eyes[e, 0] + gone * rays[r, 0], eyes[e, 1] + gone * rays[r, 1]
                i, j, k = voxel_at(origin, x, y, eyes[e, 2] + gone * rays[r, 2])
                a, b, c = i >> 2, j >> 2, k >> 2
                if not has_cell(free, a, b, c) or solid[a, b, c] != NONE:
                    break
                counts[e, r] += free[a, b, c] == NONE
    return counts
