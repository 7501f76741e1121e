"""The robot's shape as boxes, and what it would touch. Sizes bound the simulator's meshes.

The base never turns: it drives sideways as fast as forward, and the arm swings all the way round.
"""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from ..toolbox.spatial.kinova import Kinova
from ..toolbox.spatial.poses import Array, Pose
from ..toolbox.spatial.solids import Box, Obstacles

ARM = Kinova()
TOUCH = 1e-5  # Metres. The simulator counts a tenth of this as contact.
AIM = 0.0005  # The most that the arm's closed form misses a pose by.
OPENING = 0.084  # The widest thing that the fingers go round.
SHUT = 0.8  # The greatest `finger_state`.
LINKAGE = (0.0376, 0.043)  # The crank that carries each finger: x and z in the tool's frame.

BASE = Box.between((-0.28, -0.26, 0.0), (0.28, 0.26, 0.365))
TRUNK = Obstacles([BASE, Box.between((0.07, -0.055, 0.365), (0.17, 0.055, 0.73))])

LINK_FRAMES = [4, 6, 8]  # The upper arm, the forearm and the wrist.
LINKS = [
    Box.between((-0.048, -0.469, -0.058), (0.048, 0.048, 0.058)),
    Box.between((-0.048, -0.351, -0.058), (0.048, 0.048, 0.058)),
    Box.between((-0.037, -0.12, -0.056), (0.037, 0.037, 0.056)),
]
# The rest is in the tool's frame, with the hand open. Fingers close along x, and point along z.
ZONE = Box.between((-0.01, -0.01, -0.035), (0.01, 0.01, 0.035))
HAND = [
    Box.between((-0.0455, -0.039, -0.183), (0.0455, 0.063, -0.0285)),  # The palm and its camera.
    Box.between((-0.0757, -0.021, -0.088), (0.0757, 0.021, -0.0076)),  # The knuckles.
    Box.between((0.0427, -0.0113, -0.01), (0.0707, 0.0113, 0.012)),
    Box.between((-0.0707, -0.0113, -0.01), (-0.0427, 0.0113, 0.012)),
    Box.between((0.0427, -0.0113, 0.012), (0.0605, 0.0113, 0.0294)),
    Box.between((-0.0605, -0.0113, 0.012), (-0.0427, 0.0113, 0.0294)),
]
TIPS = slice(4, 6)
HAND_POSES, HAND_HALVES = np.array([b.pose for b in HAND]), np.array([b.half for b in HAND])
OUTWARD, FORWARD = np.array([0, 0, 1, -1, 1, -1]), np.array([0, 1, 1, 1, 1, 1])


def hand_poses(fingers: Sequence[float] | Array) -> Array:
    """The poses of `HAND` in the tool's frame, for each `finger_state`: (n, boxes, 4, 4)."""
    angle = np.asarray(fingers)[:, None]
    (x, z), c, s = LINKAGE, np.cos(angle), np.sin(angle)
    poses = np.repeat(HAND_POSES[None], len(angle), axis=0)
    poses[..., 0, 3] += OUTWARD * (x * c - z * s - x)
    poses[..., 2, 3] += FORWARD * (x * s + z * c - z)
    return poses


def hand_fits(tool: Pose, fingers: Sequence[float] | Array, obstacles: Obstacles) -> bool:
    """Whether the hand is clear at `tool`, in each of these finger states."""
    return not obstacles.hit_boxes(tool @ hand_poses(fingers), HAND_HALVES, AIM)


def closure(tool: Pose, thing: Obstacles) -> float:
    """The `finger_state` by which closing fingers have surely met `thing`, and stopped."""
    states = np.linspace(0.0, SHUT, 21)
    gaps = thing.gaps(tool @ hand_poses(states)[:, TIPS], HAND_HALVES[TIPS], 0.0)
    met = states[(gaps < 0).any(axis=(1, 2))]
    return min(met[0] + 0.02, SHUT) if len(met) else SHUT


class Clearance:
    """Tests the arm, the hand and its `load`, given in the tool's frame, against `obstacles`."""

    def __init__(self, obstacles: Obstacles, finger: float, load: Sequence[Box] = ()) -> None:
        self.obstacles = obstacles
        self._frames = LINK_FRAMES + [-1] * (len(HAND) + len(load))
        poses = [*(b.pose for b in LINKS), *hand_poses([finger])[0], *(b.pose for b in load)]
        self._poses = np.array(poses)[:, None]
        self._halves = np.array([box.half for box in (*LINKS, *HAND, *load)])[:, None]

    def blocked(self, configs: Array) -> NDArray[np.bool_]:
        """For each configuration (n, 10), whether it hits an obstacle or the robot itself."""
        poses = ARM.frames(configs)[self._frames] @ self._poses
        hits = (self.obstacles.gaps(poses, self._halves, TOUCH) < TOUCH).any(axis=(0, 2))
        carried, halves = poses[len(LINKS) :], self._halves[len(LINKS) :]
        carried[..., :2, 3] -= configs[:, :2]
        return hits | (TRUNK.gaps(carried, halves, TOUCH) < TOUCH).any(axis=(0, 2))

    def allows(self, path: Array, samples: int) -> bool:
        """Whether a path (steps + 1, 10) is clear after its start, at `samples` points a step."""
        moves = np.diff(path, axis=0)
        for count in (2, samples) if samples > 5 else (samples,):  # Most bad paths fail the first.
            fractions = np.arange(1, count + 1)[:, None, None] / count
            if self.blocked((path[:-1] + fractions * moves).reshape(-1, path.shape[1])).any():
                return False
        return True
