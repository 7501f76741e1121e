"""A robot's kinematics and shape, in a form that does not depend on which robot it is."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from tampkit.robots.engine import mujoco
from tampkit.robots.protocol import Array

SOLID_GROUP = 3
"""The geom group of a robot's collision shapes."""
SKIN_GROUP = 2
"""The geom group of its detailed meshes, which only videos draw."""

ARM, TRUNK, BASE = 1, 2, 4
"""Bits of `contype`. `ARM` is the working arm from the elbow on, which can strike the rest."""


@dataclass(frozen=True)
class Gripper:
    """A parallel gripper, in the tool frame: +z is the approach, and the fingers close along y."""

    joints: tuple[str, ...]
    """The fingers' slide joints. Each is at half the opening."""
    bodies: tuple[str, ...]
    """The bodies that carry the pads."""
    max_opening: float
    speed: float
    """How fast the opening may change."""
    force: float
    """The squeeze of each finger, in newtons."""
    tip: float
    """The z of the fingertips."""
    palm: float
    """The z of the palm's face, which is negative."""
    finger_width: float
    """Along x."""
    finger_thickness: float
    """Along y."""
    palm_size: tuple[float, float, float]
    """The full extents of the box around the hand's body, which lies behind the palm's face."""


@dataclass(frozen=True, eq=False)
class RobotModel:
    """A configuration is an array with one value for each of `joints`."""

    name: str
    mjcf: Callable[[bool], str]
    """The robot alone as MJCF, with its detailed meshes if the argument is true.

    Each of `joints` has a position servo of the same name, and the servo "gripper" sets the
    opening.
    """
    joints: tuple[str, ...]
    """The base's x, y and yaw, then the torso, the working arm and the head (pan, tilt)."""
    base: NDArray[np.intp]
    """Indices into a configuration, as are `torso`, `arm` and `head`."""
    torso: NDArray[np.intp]
    arm: NDArray[np.intp]
    head: NDArray[np.intp]
    lower: Array
    """Position limits, infinite for the base. The robot is stable everywhere within them."""
    upper: Array
    speed: Array
    """The largest speed of each joint."""
    travel: Array
    """A compact configuration, at the origin and facing +x.

    The tool's z is level and forward and its x is vertical, so a thing that was grasped from the
    side is carried upright.
    """
    tool_site: str
    """The site between the fingers: +z is the approach, and +y the closing direction."""
    camera: str
    """MuJoCo's cameras look along -z with y up, unlike `Frame.pose`."""
    image_size: tuple[int, int]
    """Height and width, in pixels."""
    gripper: Gripper
    clear_radius: float
    """The world is empty this far around the robot's start, from the floor to above its head."""

    @cached_property
    def mj(self) -> mujoco.MjModel:
        """The robot alone. Each geom is solid, and is a convex mesh or a box. Do not change it."""
        return mujoco.MjModel.from_xml_string(self.mjcf(False))

    @cached_property
    def qpos_index(self) -> NDArray[np.intp]:
        """Where each of `joints` is in `mj`'s qpos, and in its qvel."""
        return np.array([self.mj.joint(name).qposadr[0] for name in self.joints], np.intp)

    @cached_property
    def finger_index(self) -> NDArray[np.intp]:
        return np.array([self.mj.joint(name).qposadr[0] for name in self.gripper.joints], np.intp)

    @cached_property
    def intrinsics(self) -> Array:
        """The pinhole matrix, (3, 3). The centre of the first pixel is (0, 0)."""
        height, width = self.image_size
        focal = height / 2 / np.tan(np.radians(self.mj.camera(self.camera).fovy[0]) / 2)
        return np.array([[focal, 0, (width - 1) / 2], [0, focal, (height - 1) / 2], [0, 0, 1]])

    def qpos(self, configuration: Array, opening: float) -> Array:
        """`mj`'s qpos for a configuration and a gap between the fingers."""
        qpos = np.zeros(self.mj.nq)
        qpos[self.qpos_index] = configuration
        qpos[self.finger_index] = opening / 2
        return qpos
