"""A robot's kinematics and shape, in a form that does not depend on which robot it is."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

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


class Joint(NamedTuple):
    lower: float
    """Infinite for the base. The robot is stable everywhere within its limits."""
    upper: float
    speed: float
    travel: float
    """Its value in `RobotModel.travel`."""
    inertia: float
    """What gearing adds."""


@dataclass(frozen=True)
class Gripper:
    """A hand that pinches, in the tool frame: +z is the approach, and it closes along y."""

    joints: tuple[str, ...]
    """One joint for each side of the pinch. Both are 0 when it is shut."""
    lever: float
    """How far a pad moves for one unit of its joint: 1 if it slides, its radius if it swings."""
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
    palm_width: float
    """Along x."""

    def joint_value(self, opening: float) -> float:
        return opening / 2 / self.lever


@dataclass(frozen=True, eq=False)
class RobotModel:
    """A configuration is an array with one value for each of `joints`."""

    name: str
    mjcf: Callable[[bool], str]
    """The robot alone as MJCF, with its detailed meshes if the argument is true.

    Each of `joints` has a position servo of the same name, and the servo "gripper" sets the
    opening.
    """
    limits: dict[str, Joint]
    """By name: the base's x, y and yaw, and then the other joints that are driven."""
    torso: NDArray[np.intp]
    """Indices into a configuration: the joints that help the arm to reach."""
    arm: NDArray[np.intp]
    head: NDArray[np.intp]
    """The joints that pan the camera and tilt it down. With no neck, they are the torso's."""
    gripper: Gripper
    reach: float
    """How far from its middle the robot works with ease. It tries from 0.7 to 1.3 times this."""
    clear_radius: float = 0.8
    """The world is empty this far around the robot's start, from the floor to above its head."""
    tool_site: str = "tool"
    """The site between the fingers: +z is the approach, and +y the closing direction."""
    camera: str = "head"
    """MuJoCo's cameras look along -z with y up, unlike `Frame.pose`."""
    image_size: tuple[int, int] = (300, 400)
    """Height and width, in pixels."""

    base = np.arange(3)

    @cached_property
    def joints(self) -> tuple[str, ...]:
        return tuple(self.limits)

    @cached_property
    def lower(self) -> Array:
        return np.array([joint.lower for joint in self.limits.values()])

    @cached_property
    def upper(self) -> Array:
        return np.array([joint.upper for joint in self.limits.values()])

    @cached_property
    def speed(self) -> Array:
        return np.array([joint.speed for joint in self.limits.values()])

    @cached_property
    def travel(self) -> Array:
        """A compact configuration, at the origin and facing +x.

        The tool's z is level and forward and its x is vertical, so a thing that was grasped from
        the side is carried upright.
        """
        return np.array([joint.travel for joint in self.limits.values()])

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
        qpos[self.finger_index] = self.gripper.joint_value(opening)
        return qpos

    def opening(self, qpos: Array) -> float:
        """The gap between the fingers."""
        return float(qpos[self.finger_index].sum()) * self.gripper.lever
