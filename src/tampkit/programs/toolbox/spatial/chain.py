"""A serial arm on a base that drives in the plane: forward and inverse kinematics.

A configuration is (x, y, heading, *arm joints), in metres and radians.
"""

from collections.abc import Sequence
from math import inf, isinf, pi
from typing import NamedTuple

import numpy as np

from ..joints import JointSpace, Point
from .poses import LAST, NEXT, Array, Pose, Vector, twist

BASE = 3  # The axes of a configuration that belong to the base.
DAMPING = 1e-6  # Keeps a step finite at a singularity, and costs no accuracy away from one.
STRIDE = 0.5  # The most that one iteration moves a joint: about as far as a Jacobian holds.
X, Y, Z = (1.0, 0.0, 0.0), (0.0, 1.0, 0.0), (0.0, 0.0, 1.0)


class Joint(NamedTuple):
    """A joint as URDF has it. With no limits, one that turns is continuous."""

    origin: Pose
    """The joint's frame at zero, in the frame of the link before."""
    axis: Vector = Z
    low: float = -inf
    high: float = inf
    slides: bool = False


class Chain:
    """`joints` in series from the base's frame on the floor, and a `tool` on the last link."""

    def __init__(self, joints: Sequence[Joint], tool: Pose) -> None:
        eye = np.eye(4)
        self.joints = [Joint(eye, X, slides=True), Joint(eye, Y, slides=True), Joint(eye), *joints]
        self.tool = tool
        self.low = np.array([joint.low for joint in self.joints])
        self.high = np.array([joint.high for joint in self.joints])
        self.circular = [i for i, j in enumerate(self.joints) if isinf(j.low) and not j.slides]
        self.arm_only = (0.0,) * BASE + (1.0,) * len(joints)
        self._slides = np.array([joint.slides for joint in self.joints])
        self._axes = np.array([joint.axis for joint in self.joints], dtype=float)[:, :, None]
        # Rodrigues' formula: a joint's transform is origin @ (1 + sin(q) G + (1 - cos(q)) G G).
        generators = np.array([_generator(joint) for joint in self.joints])
        self._origins = np.array([joint.origin for joint in self.joints])
        self._sine = self._origins @ generators
        self._versine = self._sine @ generators

    def frames(self, config: Vector | Sequence[Vector]) -> Array:
        """World poses of the link after each axis, and last the tool: (axes + 1, 4, 4).

        Frame 2 is the base. Many configurations, (n, axes), give (axes + 1, n, 4, 4).
        """
        q = np.asarray(config, dtype=float)
        sine = np.where(self._slides, q, np.sin(q))[..., None, None]
        versine = (1 - np.cos(q))[..., None, None]
        local = self._origins + sine * self._sine + versine * self._versine
        local, multiply = (local, np.dot) if q.ndim == 1 else (local.swapaxes(0, 1), np.matmul)
        frames = np.empty((len(local) + 1, *local.shape[1:]))
        frames[0] = frame = local[0]
        for i in range(1, len(local)):
            frames[i] = frame = multiply(frame, local[i])
        frames[-1] = multiply(frame, self.tool)
        return frames

    def pose(self, config: Vector) -> Pose:
        """The tool in the world frame."""
        return self.frames(config)[-1]

    def jacobian(self, frames: Array) -> Array:
        """The tool's linear and then angular velocity in the world, for each axis: (6, axes)."""
        axes = (frames[:-1, :3, :3] @ self._axes)[:, :, 0].T
        arms = (frames[-1, :3, 3] - frames[:-1, :3, 3]).T
        swing = axes[NEXT] * arms[LAST] - axes[LAST] * arms[NEXT]
        return np.concatenate([np.where(self._slides, axes, swing), axes * ~self._slides])

    def solve(
        self,
        target: Pose,
        seed: Vector,
        mobility: Vector | None = None,
        bounds: tuple[Vector, Vector] | None = None,
        tolerance: float = 1e-4,
        iterations: int = 30,
    ) -> Point | None:
        """A configuration near `seed` with the tool at `target`, by damped least squares.

        `mobility` is how readily each axis moves, with 0 to lock it; by default the base is
        locked. `bounds` narrows the joint limits. `tolerance` is in both metres and radians.
        Continuous joints are not wrapped, so the result minus the seed is the motion to make.
        """
        low, high = self.low, self.high
        if bounds is not None:
            low, high = np.maximum(low, bounds[0]), np.minimum(high, bounds[1])
        weights = np.asarray(self.arm_only if mobility is None else mobility, dtype=float)
        q = np.minimum(np.maximum(seed, low), high)
        for _ in range(iterations):
            frames = self.frames(q)
            error = twist(frames[-1], target)
            if error @ error < tolerance**2:
                return tuple(q.tolist())
            jacobian = self.jacobian(frames)
            step = _least_motion(jacobian, weights, error)
            stopped = np.where(step > 0, q >= high, q <= low) & (step != 0)
            if stopped.any():
                step = _least_motion(jacobian, weights * ~stopped, error)
            step *= STRIDE / max(STRIDE, np.abs(step).max())
            q = np.minimum(np.maximum(q + step, low), high)
        return None

    def space(self, speed: Sequence[float], floor: Sequence[float]) -> JointSpace:
        """The space to search for paths, the base within (left, bottom, right, top) of `floor`."""
        low, high = self.low.copy(), self.high.copy()
        low[self.circular], high[self.circular] = -pi, pi
        low[:2], high[:2] = floor[:2], floor[2:]
        return JointSpace(low.tolist(), high.tolist(), speed, self.circular)


def _generator(joint: Joint) -> Array:
    x, y, z = joint.axis
    if joint.slides:
        return np.array([[0, 0, 0, x], [0, 0, 0, y], [0, 0, 0, z], [0, 0, 0, 0]], dtype=float)
    return np.array([[0, -z, y, 0], [z, 0, -x, 0], [-y, x, 0, 0], [0, 0, 0, 0]], dtype=float)


def _least_motion(jacobian: Array, weights: Array, error: Array) -> Array:
    weighted = jacobian * weights
    normal = weighted @ jacobian.T
    normal.flat[::7] += DAMPING + 0.01 * (error @ error)  # More damping far from the target.
    return np.linalg.solve(normal, error) @ weighted
