"""How an action becomes motion, inverted: the action that makes a given move in one step.

Each axis of the base closes on its target exponentially. The arm gets a torque that is held for
the step, and works against strong damping and its own inertia, which the base's lurches also shake.
"""

from functools import lru_cache
from math import cos, sin

import numpy as np

from ..joints import JointSpace, Point
from ..spatial.chain import BASE
from ..spatial.poses import LAST, NEXT, Array, Vector
from .kinematics import CHAIN

STEP = 0.1  # Seconds.
BOUND = 0.1  # On the offset of each target.
BASE_LAG = np.array([0.05, 0.05, 0.02])  # Seconds: the servos' kv / kp.
BASE_GAIN = np.array([0.8705, 0.8705, 0.996])  # The part of an offset covered in a step, measured.
STIFFNESS = np.array([200.0] * 4 + [100.0] * 3)  # The arm's PD law: N m / rad,
BRAKING = np.array([30.0] * 4 + [15.0] * 3)  # and N m s / rad.
DAMPING = np.array([50.0] * 4 + [25.0] * 3)  # Of the joints themselves, N m s / rad.

# Links 2 to 7 as point masses, the last with the gripper: kilograms, and place in the link's frame.
MASSES = np.array([1.16, 1.16, 0.93, 0.68, 0.68, 1.4])
CENTRES = np.array(
    [(0, -0.1, 0, 1), (0, 0, -0.118, 1), (0, -0.075, 0, 1), (0, 0, -0.064, 1), (0, -0.045, 0, 1),
     (0, 0, -0.08, 1)]
)  # fmt: skip
ROTOR = 0.002  # kg m^2: about each link's inertia around its own centre.
GRAIN = 0.2  # Postures that agree to this many radians share a model.


def joint_space(base: float = 0.086, turn: float = 0.098, arm: float = 0.0245) -> JointSpace:
    """Configurations, at these speeds a step. The defaults are just under the robot's best."""
    return CHAIN.space((base, base, turn, *[arm] * 7), (-np.inf, -np.inf, np.inf, np.inf))


def offsets(config: Point, rates: Vector, move: Vector) -> Array:
    """The ten offsets that make `move` in one step, at these rates a second. Not yet bounded.

    The arm's allow for the motion that the base will make once its own are bounded.
    """
    base = np.minimum(np.maximum(move[:BASE] / BASE_GAIN, -BOUND), BOUND)
    x, y, turn = (base * BASE_GAIN).tolist()
    vx, vy = rates[:2]
    c, s = cos(config[2]), sin(config[2])
    causes = (c * x + s * y, c * y - s * x, turn, *move[BASE:], c * vx + s * vy, c * vy - s * vx)
    model = _model(tuple(round(angle / GRAIN) for angle in config[BASE:-1]))
    return np.concatenate([base, model @ (*causes, *rates[2:])])


def velocity_targets(arm_offsets: Array) -> Array:
    """Where an action has velocity targets: those that give the same torque as these offsets."""
    return arm_offsets * STIFFNESS / BRAKING


@lru_cache(maxsize=4096)
def _model(posture: tuple[int, ...]) -> Array:
    """The arm's offsets as a linear map, (7, 20), of the move and the rates in the base's frame.

    With the damping scaled to one, each mode of the arm obeys lag z' + z = torque - shake a(t),
    where a is the base's acceleration. That is integrated over the step and solved for the torque.
    """
    inertia = _inertia([0.0] * BASE + [GRAIN * notch for notch in posture] + [0.0])
    root = np.sqrt(DAMPING)
    lags, modes = np.linalg.eigh(inertia[BASE:, BASE:] / np.outer(root, root))
    lags, to_modes = lags[:, None], modes.T * root
    shake = (modes.T / root) @ inertia[BASE:, :BASE]
    left, base_left = np.exp(-STEP / lags), np.exp(-STEP / BASE_LAG)
    lurch = shake * (base_left - left) / ((BASE_LAG - lags) * (1 - base_left))
    coasting = (1 - left) * np.hstack([shake, lags * to_modes])
    torque = to_modes.T @ (np.hstack([lurch, to_modes, -coasting]) / (STEP - lags * (1 - left)))
    torque[:, -len(BRAKING) :] += np.diag(BRAKING)
    return np.asarray(torque / STIFFNESS[:, None])


def _inertia(config: Vector) -> Array:
    """The arm's share of the mass matrix, (10, 10)."""
    frames = CHAIN.frames(config)[:-1]
    centres = (frames[BASE + 1 :] @ CENTRES[:, :, None])[:, None, :3, 0]
    axes, levers = frames[:, :3, 2], centres - frames[:, :3, 3]
    motion = axes[:, NEXT] * levers[..., LAST] - axes[:, LAST] * levers[..., NEXT]
    motion[:, :2] = np.eye(3)[:2]
    motion *= np.tri(len(MASSES), len(frames), BASE + 1)[:, :, None]
    inertia: Array = np.einsum("k,kia,kja->ij", MASSES, motion, motion)
    return inertia + ROTOR * np.eye(len(frames))
