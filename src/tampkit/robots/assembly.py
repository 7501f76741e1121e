"""What we add to any maker's model: a planar base, collision shapes, servos and a camera."""

import math
from collections.abc import Iterable
from pathlib import Path
from typing import Any, NamedTuple
from xml.etree import ElementTree
from xml.etree.ElementTree import Element, SubElement

import numpy as np

from tampkit.robots.meshes import coarsened, hull, numbers
from tampkit.robots.model import ARM, SKIN_GROUP, SOLID_GROUP, Gripper, Joint

SERVO_STIFFNESS, SERVO_DAMPING = 1600.0, 70.0
"""For each unit of a joint's inertia: 40 rad/s, nearly critically damped."""
PLANAR = {
    "base_x": ("slide", "1 0 0"),
    "base_y": ("slide", "0 1 0"),
    "base_yaw": ("hinge", "0 0 1"),
}
SKIN = {"contype": "0", "conaffinity": "0", "group": str(SKIN_GROUP)}
RUBBER = {"condim": "4", "friction": "1.2 0.02 0.001", "solimp": "0.98 0.995 0.001"}


class Bits(NamedTuple):
    """A solid's part of the robot, as in `model`, and whether the working arm can strike it."""

    part: int
    struck: bool


class Assembly:
    """A robot's MJCF under construction."""

    def __init__(self, name: str, joints: dict[str, Joint], gripper: Gripper) -> None:
        self._joints, self._gripper = joints, gripper
        self._root = Element("mujoco", model=name)
        SubElement(self._root, "compiler", angle="radian", fusestatic="true")
        self._assets = SubElement(self._root, "asset")

    def hinge(self, body: Element, name: str, axis: str, **attributes: str) -> None:
        joint = self._joints[name]
        limits, inertia = numbers([joint.lower, joint.upper]), numbers(joint.inertia)
        SubElement(body, "joint", attributes, name=name, axis=axis, range=limits, armature=inertia)

    def finger(self, body: Element, name: str, kind: str, axis: str) -> None:
        """A joint that is 0 when the hand is shut. The squeeze shuts it at more than full speed."""
        gripper = self._gripper
        inertia, damping = gripper.force * np.array([0.075, 5.0]) * gripper.lever**2
        drive = {"armature": numbers(inertia), "damping": numbers(damping)}
        limits = numbers([0, gripper.joint_value(gripper.max_opening)])
        SubElement(body, "joint", drive, name=name, type=kind, axis=axis, range=limits)

    def solid(self, body: Element, name: str, bits: Bits, **attributes: Any) -> None:
        geom = SubElement(body, "geom", name=name, group=str(SOLID_GROUP), rgba="0.85 0.85 0.87 1")
        geom.attrib |= {"contype": str(bits.part), "conaffinity": str(ARM * bits.struck)}
        geom.attrib |= {k: v if isinstance(v, str) else numbers(v) for k, v in attributes.items()}

    def hull(self, body: Element, name: str, bits: Bits, files: Iterable[Path]) -> None:
        SubElement(self._assets, "mesh", name=name, vertex=numbers(hull(files)))
        self.solid(body, name, bits, type="mesh", mesh=name)

    def pad(self, body: Element, name: str, centre: Any, half: Any) -> None:
        """A rubber fingertip. A box touches along its face, where a mesh would at one point."""
        box = {"type": "box", "pos": centre, "size": half, "rgba": "0.2 0.2 0.2 1"}
        self.solid(body, name, Bits(ARM, False), **box, **RUBBER, priority="1")

    def skin(self, body: Element, file: Path, colour: Any) -> None:
        vertices, faces = coarsened(file, cell=0.006)
        if len(faces) < 8:
            return
        name = f"skin_{len(self._assets)}"
        mesh = {"vertex": numbers(vertices), "face": numbers(faces), "inertia": "shell"}
        SubElement(self._assets, "mesh", mesh, name=name)
        SubElement(body, "geom", SKIN, type="mesh", mesh=name, rgba=numbers([*colour[:3], 1]))

    def camera(self, body: Element, position: str, dip: float = 0.0) -> None:
        """It looks `dip` below the body's x, and sees 90 degrees across a 4:3 picture.

        The body must have a joint: MuJoCo 3.3.7 crashes when it fuses one that has a camera.
        """
        axes = numbers([0, -1, 0, math.sin(dip), 0, math.cos(dip)])
        SubElement(body, "camera", name="head", pos=position, xyaxes=axes, fovy="73.74")

    def finish(self, base: Element) -> str:
        """The MJCF, with `base` on planar joints and a servo for everything that moves."""
        for name, (kind, axis) in PLANAR.items():
            inertia = numbers(self._joints[name].inertia)
            SubElement(base, "joint", name=name, type=kind, axis=axis, armature=inertia)
        SubElement(self._root, "worldbody").append(base)
        tendons, servos = SubElement(self._root, "tendon"), SubElement(self._root, "actuator")
        for name, joint in self._joints.items():
            kp, kv = (
                numbers(SERVO_STIFFNESS * joint.inertia),
                numbers(SERVO_DAMPING * joint.inertia),
            )
            SubElement(servos, "position", name=name, joint=name, kp=kp, kv=kv)
        gripper = self._gripper
        # A spring centres the fingers, so that they give a little to a handle that cannot.
        for name, sign, stiffness in (("gap", 1, "0"), ("skew", -1, "3000")):
            tendon = SubElement(tendons, "fixed", name=name, stiffness=stiffness)
            for finger, share in zip(gripper.joints, (1, sign), strict=True):
                SubElement(tendon, "joint", joint=finger, coef=numbers(share * gripper.lever))
        squeeze = numbers([-gripper.force, gripper.force])
        SubElement(servos, "position", name="gripper", tendon="gap", kp="4000", forcerange=squeeze)
        return ElementTree.tostring(self._root, encoding="unicode")
