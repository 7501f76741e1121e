"""Compiled forward and inverse kinematics.

A *posture* is a configuration with the gap between the fingers added as its last entry. Joints are
screws: whatever a joint carries is given where it lies in the world when every joint is at zero.
"""

import math
from typing import NamedTuple

import numpy as np
from numba import njit
from numpy.typing import NDArray

from tampkit.robots.protocol import Array

Indices = NDArray[np.intp]

_CLOSE_ENOUGH = 3e-4
_METRES_A_RADIAN = 0.25


class Skeleton(NamedTuple):
    """The joints, each after its parent."""

    parent: Indices
    """-1 at the root."""
    column: Indices
    """The entry of a posture that drives each joint."""
    gain: Array
    """How far each joint goes for one unit of its entry."""
    slide: NDArray[np.bool_]
    """Whether it slides. The rest are hinges."""
    axis: Array
    anchor: Array
    lower: Array
    """The limits of a posture."""
    upper: Array


@njit(cache=True)
def displace(skeleton: Skeleton, posture: Array, moves: Array) -> None:
    """Fill `moves`, (joints, 3, 4), with the rigid motion of what each joint carries."""
    parent, column, gain, slide, axis, anchor, _, _ = skeleton
    for j in range(len(parent)):
        value = gain[j] * posture[column[j]]
        x, y, z = axis[j, 0], axis[j, 1], axis[j, 2]
        c, s = (1.0, 0.0) if slide[j] else (math.cos(value), math.sin(value))
        t = 1 - c
        for row in range(3):
            if parent[j] < 0:
                a, b, d, at = 1.0 * (row == 0), 1.0 * (row == 1), 1.0 * (row == 2), 0.0
            else:
                p = parent[j]
                a, b, d, at = moves[p, row, 0], moves[p, row, 1], moves[p, row, 2], moves[p, row, 3]
            along = a * x + b * y + d * z
            u = c * a + t * along * x + s * (b * z - d * y)
            v = c * b + t * along * y + s * (d * x - a * z)
            w = c * d + t * along * z + s * (a * y - b * x)
            at += (a - u) * anchor[j, 0] + (b - v) * anchor[j, 1] + (d - w) * anchor[j, 2]
            moves[j, row, 0], moves[j, row, 1], moves[j, row, 2] = u, v, w
            moves[j, row, 3] = at + along * slide[j] * value


@njit(cache=True, inline="always")
def carry(
    moves: Array, j: int, x: float, y: float, z: float, weight: float
) -> tuple[float, float, float]:
    """Where joint `j` takes a point (`weight` 1) or a direction (`weight` 0)."""
    return (
        moves[j, 0, 0] * x + moves[j, 0, 1] * y + moves[j, 0, 2] * z + moves[j, 0, 3] * weight,
        moves[j, 1, 0] * x + moves[j, 1, 1] * y + moves[j, 1, 2] * z + moves[j, 1, 3] * weight,
        moves[j, 2, 0] * x + moves[j, 2, 1] * y + moves[j, 2, 2] * z + moves[j, 2, 3] * weight,
    )


@njit(cache=True)
def _solve(matrix: Array, vector: Array) -> None:
    """Replace `vector` with the solution of a positive definite system, spoiling `matrix`."""
    for i in range(6):
        for row in range(6):
            if row != i:
                factor = matrix[row, i] / matrix[i, i]
                vector[row] -= factor * vector[i]
                for col in range(i, 6):
                    matrix[row, col] -= factor * matrix[i, col]
    for i in range(6):
        vector[i] /= matrix[i, i]


@njit(cache=True)
def reach(
    skeleton: Skeleton, wrist: int, tool: Array, ease: Array, goal: Array, posture: Array
) -> bool:
    """Move `posture` until the `tool` frame, carried by joint `wrist`, is at the pose `goal`.

    Damped least squares. `ease` weighs how readily each entry changes; 0 holds it still.
    """
    parent, column, _, slide, axis, anchor, lower, upper = skeleton
    moves, jacobian = np.empty((len(parent), 3, 4)), np.zeros((len(posture), 6))
    error, matrix, weights = np.empty(6), np.empty((6, 6)), np.empty(len(posture))
    best, stalled = np.inf, 0
    for _ in range(60):
        displace(skeleton, posture, moves)
        at = carry(moves, wrist, tool[0, 3], tool[1, 3], tool[2, 3], 1.0)
        trace = 0.0
        for i in range(3):
            error[i], error[3 + i] = goal[i, 3] - at[i], 0.0
        for i in range(3):
            x, y, z = carry(moves, wrist, tool[0, i], tool[1, i], tool[2, i], 0.0)
            error[3] += y * goal[2, i] - z * goal[1, i]
            error[4] += z * goal[0, i] - x * goal[2, i]
            error[5] += x * goal[1, i] - y * goal[0, i]
            trace += x * goal[0, i] + y * goal[1, i] + z * goal[2, i]
        sine = math.sqrt(error[3] ** 2 + error[4] ** 2 + error[5] ** 2) + 1e-12
        angle = math.atan2(sine, trace - 1) * _METRES_A_RADIAN
        for i in range(3, 6):
            error[i] *= angle / sine
        size = math.sqrt(error[0] ** 2 + error[1] ** 2 + error[2] ** 2 + angle**2)
        if size < _CLOSE_ENOUGH:
            return True
        best, stalled = (size, 0) if size < 0.95 * best else (best, stalled + 1)
        if stalled > 4:
            return False
        j = wrist
        while j >= 0:
            n = column[j]
            x, y, z = carry(moves, j, axis[j, 0], axis[j, 1], axis[j, 2], 0.0)
            if slide[j]:
                jacobian[n, 0], jacobian[n, 1], jacobian[n, 2] = x, y, z
            else:
                pivot = carry(moves, j, anchor[j, 0], anchor[j, 1], anchor[j, 2], 1.0)
                u, v, w = at[0] - pivot[0], at[1] - pivot[1], at[2] - pivot[2]
                jacobian[n, 0], jacobian[n, 1] = y * w - z * v, z * u - x * w
                jacobian[n, 2], jacobian[n, 3] = x * v - y * u, x * _METRES_A_RADIAN
                jacobian[n, 4], jacobian[n, 5] = y * _METRES_A_RADIAN, z * _METRES_A_RADIAN
            j = parent[j]
        for n in range(len(posture)):
            pull = 0.0
            for i in range(6):
                pull += jacobian[n, i] * error[i]
            room = upper[n] - posture[n] if pull > 0 else posture[n] - lower[n]
            weights[n] = ease[n] * min(1.0, 0.01 + room / 0.15)
        for i in range(6):
            for k in range(6):
                matrix[i, k] = (1e-5 + 0.3 * size * size) * (i == k)
                for n in range(len(posture)):
                    matrix[i, k] += jacobian[n, i] * weights[n] * jacobian[n, k]
        _solve(matrix, error)
        for n in range(len(posture)):
            if ease[n]:
                step = 0.0
                for i in range(6):
                    step += weights[n] * jacobian[n, i] * error[i]
                posture[n] = min(max(posture[n] + step, lower[n]), upper[n])
    return False
