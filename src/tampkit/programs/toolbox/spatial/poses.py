"""Rigid transforms as (4, 4) arrays, composed with `@`. Metres and radians, with z up."""

from collections.abc import Sequence
from math import atan2, cos, pi, sin, sqrt
from typing import TypeAlias

import numpy as np
from numpy.typing import NDArray

Array: TypeAlias = NDArray[np.float64]
Pose: TypeAlias = Array
Vector: TypeAlias = Sequence[float] | Array

ORIGIN = (0.0, 0.0, 0.0)
NEXT, LAST = np.array([1, 2, 0]), np.array([2, 0, 1])  # For cross products: `np.cross` is slow.


def translation(x: float, y: float, z: float) -> Pose:
    """A shift with no turn."""
    return upright((x, y, z))


def upright(position: Vector, yaw: float = 0.0) -> Pose:
    """A frame with its z axis up, and its x axis `yaw` anticlockwise from the outer one's."""
    x, y, z = position
    c, s = cos(yaw), sin(yaw)
    return np.array([[c, -s, 0, x], [s, c, 0, y], [0, 0, 1, z], [0, 0, 0, 1]], dtype=float)


def downward(position: Vector, yaw: float = 0.0) -> Pose:
    """A frame with its z axis down, and its x axis `yaw` anticlockwise from the outer one's."""
    return from_rpy(position, pi, 0.0, yaw)


def from_rpy(position: Vector, roll: float, pitch: float, yaw: float) -> Pose:
    """A frame turned about the outer x, y and z axes in that order, as in URDF."""
    x, y, z = position
    cr, sr, cp, sp, cy, sy = cos(roll), sin(roll), cos(pitch), sin(pitch), cos(yaw), sin(yaw)
    return np.array(
        [
            [cy * cp, cy * sp * sr - sy * cr, cy * sp * cr + sy * sr, x],
            [sy * cp, sy * sp * sr + cy * cr, sy * sp * cr - cy * sr, y],
            [-sp, cp * sr, cp * cr, z],
            [0.0, 0.0, 0.0, 1.0],
        ]
    )


def from_quaternion(position: Vector, quaternion: Vector) -> Pose:
    """A frame from a quaternion of any length, ordered (x, y, z, w). MuJoCo puts w first."""
    x, y, z, w = map(float, quaternion)
    k = 2 / (x * x + y * y + z * z + w * w)
    return np.array(
        [
            [1 - k * (y * y + z * z), k * (x * y - z * w), k * (x * z + y * w), position[0]],
            [k * (x * y + z * w), 1 - k * (x * x + z * z), k * (y * z - x * w), position[1]],
            [k * (x * z - y * w), k * (y * z + x * w), 1 - k * (x * x + y * y), position[2]],
            [0.0, 0.0, 0.0, 1.0],
        ]
    )


def quaternion(pose: Pose) -> tuple[float, float, float, float]:
    """The rotation of a pose or (3, 3) matrix as a unit quaternion (x, y, z, w), with w >= 0."""
    (xx, xy, xz), (yx, yy, yz), (zx, zy, zz) = pose[:3, :3].tolist()
    # Each row is the quaternion times one of its own parts; the largest part rounds least.
    rows = (
        (1 + xx - yy - zz, xy + yx, xz + zx, zy - yz),
        (xy + yx, 1 - xx + yy - zz, yz + zy, xz - zx),
        (xz + zx, yz + zy, 1 - xx - yy + zz, yx - xy),
        (zy - yz, xz - zx, yx - xy, 1 + xx + yy + zz),
    )
    x, y, z, w = rows[max(range(4), key=lambda i: rows[i][i])]
    k = (1 if w >= 0 else -1) / sqrt(x * x + y * y + z * z + w * w)
    return k * x, k * y, k * z, k * w


def rotation_vector(pose: Pose) -> tuple[float, float, float]:
    """The axis of the rotation of a pose or (3, 3) matrix, times its angle."""
    x, y, z, w = quaternion(pose)
    half_sine = sqrt(x * x + y * y + z * z)
    k = 2 * atan2(half_sine, w) / half_sine if half_sine else 0.0
    return k * x, k * y, k * z


def yaw_of(pose: Pose) -> float:
    """The heading of the frame's x axis, seen from above."""
    return atan2(pose[1, 0], pose[0, 0])


def inverse(pose: Pose) -> Pose:
    """The outer frame, seen from this one."""
    result = np.eye(4)
    result[:3, :3] = pose[:3, :3].T
    result[:3, 3] = -pose[:3, 3] @ pose[:3, :3]
    return result


def apply(pose: Pose, points: Vector | Sequence[Vector]) -> Array:
    """Points (..., 3) of this frame, in the outer frame."""
    return np.asarray(points) @ pose[:3, :3].T + pose[:3, 3]


def shifted(pose: Pose, x: float = 0.0, y: float = 0.0, z: float = 0.0) -> Pose:
    """The pose moved along the outer frame's axes."""
    result = pose.copy()
    result[:3, 3] += (x, y, z)
    return result


def twist(pose: Pose, target: Pose) -> Array:
    """The shift and then the rotation vector, (6,), in the outer frame, from `pose` to `target`."""
    turn = rotation_vector(target[:3, :3] @ pose[:3, :3].T)
    return np.array([*(target[:3, 3] - pose[:3, 3]).tolist(), *turn])
