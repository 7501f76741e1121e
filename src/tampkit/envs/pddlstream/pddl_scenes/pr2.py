"""The PR2 of `example-robot-data`: its joints, its tool frame and what it collides with.

A configuration is the base's x, y and yaw, and then the seven joints of the left arm.
"""

from collections.abc import Sequence
from importlib import metadata
from pathlib import Path

import numpy as np

from .bullet import Model, World
from .scene import wrap
from .solids import Array, Solid, Vector, turned

SHARE = Path(str(metadata.distribution("example-robot-data").locate_file("cmeel.prefix/share")))
WHITE, SLATE, BLACK = (0.93, 0.93, 0.95), (0.42, 0.45, 0.5), (0.17, 0.17, 0.19)
MODEL = Model(
    SHARE / "example-robot-data/robots/pr2_description/urdf/pr2.urdf",
    SHARE,
    {"": SLATE}
    | dict.fromkeys(("base", "torso_lift", "head_tilt", "shoulder_pan"), WHITE)
    | dict.fromkeys(("upper_arm", "forearm"), WHITE)
    | dict.fromkeys(("wheel", "caster", "l_finger_tip", "tilting_hokuyo"), BLACK),
)

ARM = ["shoulder_pan", "shoulder_lift", "upper_arm_roll", "elbow_flex"]
ARM += ["forearm_roll", "wrist_flex", "wrist_roll"]
LEFT_ARM = [f"l_{name}_joint" for name in ARM]
FINGERS = [f"l_gripper_{side}_finger{part}_joint" for side in "lr" for part in ("", "_tip")]
TUCKED = (-2.135, 1.296, -3.75, -0.15, 0.0, -0.1, 0.0)
"""The right arm hangs behind the right shoulder."""
FIXED = {f"r_{name}_joint": angle for name, angle in zip(ARM, TUCKED, strict=True)}
FIXED["torso_lift_joint"] = 0.2
BASE_RANGE = 5.0
WRAPPED = (2, 7, 9)
OPEN, CLOSED = 0.548, 0.0
"""The angle of each finger."""
TOUCH = 1e-3
"""Bodies collide if they overlap by more than this. Bullet pads the robot's hulls by as much."""


def pose(world: World, config: Sequence[float], opening: float) -> None:
    """Move the PR2 in `world`."""
    x, y, yaw, *arm = config
    world.resetBasePositionAndOrientation(world.body, (x, y, 0), turned(yaw))
    world.set_joints(dict(zip(LEFT_ARM, arm, strict=True)) | dict.fromkeys(FINGERS, opening))


class Obstacles:
    """Solids, with their bounds in arrays for a quick first test."""

    def __init__(self, solids: Sequence[Solid]) -> None:
        self.solids = solids
        self._low, self._high = np.array([solid.bounds for solid in solids]).transpose(1, 0, 2)

    def near(self, bounds: Array) -> list[tuple[int, Solid]]:
        """For boxes (n, 2, 3), each pair of an index and a solid whose bounds meet that box."""
        meet = (bounds[:, :1] < self._high) & (bounds[:, 1:] > self._low)
        return [(i, self.solids[j]) for i, j in np.argwhere(meet.all(axis=2)).tolist()]


class Pr2(World):
    """A world for collisions. Each link is the convex hull of its collision mesh."""

    def __init__(self) -> None:
        super().__init__(MODEL, visible=False)
        self.set_joints(FIXED)
        solid = {name: i for name, i in self.joints.items() if self._has_shape(i)}
        self.links = list(solid.values())
        self.links_but_hand = [i for name, i in solid.items() if not name.startswith("l_gripper")]
        arm = [self.getJointInfo(self.body, self.joints[name])[8:10] for name in LEFT_ARM]
        self._limits = [(-BASE_RANGE, BASE_RANGE)] * 3 + arm

    def moved(self, config: Sequence[float], change: Sequence[float]) -> list[float]:
        """The sum, wrapped or held to its limits on each axis, in single precision."""
        result = [
            wrap(old + delta) if axis in WRAPPED else min(max(old + delta, low), high)
            for axis, (old, delta, (low, high)) in enumerate(
                zip(config, change, self._limits, strict=True)
            )
        ]
        return np.array(result, np.float32).tolist()

    def tool(self) -> tuple[Vector, Vector]:
        """The position and orientation of the frame between the fingertips. It points along x."""
        link = self.joints["l_gripper_tool_joint"]
        return self.getLinkState(self.body, link, computeForwardKinematics=True)[4:6]

    def hits(self, obstacles: Obstacles, links: Sequence[int]) -> bool:
        """Whether any of `links` collides with an obstacle."""
        bounds = np.array([self.getAABB(self.body, link) for link in links])
        return any(
            self._collide(other, bodyA=self.body, linkIndexA=links[i])
            for i, other in obstacles.near(bounds)
        )

    def load_hits(self, obstacles: Obstacles, load: Solid) -> bool:
        """Whether a carried solid collides with an obstacle."""
        first = self._placed("A", load)
        return any(self._collide(other, **first) for _, other in obstacles.near(load.bounds[None]))

    def _collide(self, other: Solid, **first: object) -> bool:
        points = self.getClosestPoints(distance=0, **first, **self._placed("B", other))
        return any(point[8] < -TOUCH for point in points)

    def _placed(self, side: str, solid: Solid) -> dict[str, object]:
        return {
            f"body{side}": -1,
            f"collisionShape{side}": self.shape(solid),
            f"collisionShapePosition{side}": solid.centre,
            f"collisionShapeOrientation{side}": solid.orientation,
        }

    def _has_shape(self, link: int) -> bool:
        return bool(self.getCollisionShapeData(self.body, link))
