"""Unitree's G1 with Dex3 hands (BSD-3-Clause), read from the installed example-robot-data package.

The links, masses, joint axes and the camera's mount are the maker's. We stand it on a planar base
with its legs and left arm still, couple the right hand's fingers into one pinch, and add servos.
"""

import math
from functools import cache
from importlib.metadata import distribution
from pathlib import Path
from xml.etree import ElementTree
from xml.etree.ElementTree import Element, SubElement

import numpy as np
from scipy.spatial.transform import Rotation

from tampkit.robots.assembly import SKIN, Assembly, Bits
from tampkit.robots.meshes import numbers
from tampkit.robots.model import ARM, BASE, TRUNK, Gripper, Joint, RobotModel
from tampkit.robots.protocol import Array

SOURCE = "cmeel.prefix/share/example-robot-data/robots/g1_description"
URDF = "urdf/g1_29dof_with_hand_rev_1_0.urdf"

PLATFORM = np.array([0.3, 0.36, 0.25])
"""The size of the base. From the floor, the hand reaches neither the back of a counter nor the top
of a cracker box on it."""
PELVIS_HEIGHT, TOES = 0.793, 0.15
HIPS = "0 0 -0.1027"
# It has no neck, so it looks around with its waist. The limits of the hips and the waist's pitch
# keep the centre of mass over the base.
JOINTS = {
    "base_x": Joint(-np.inf, np.inf, 0.7, 0.0, 200.0),
    "base_y": Joint(-np.inf, np.inf, 0.7, 0.0, 200.0),
    "base_yaw": Joint(-np.inf, np.inf, 1.2, 0.0, 50.0),
    "hips": Joint(0.0, 0.7, 0.6, 0.0, 100.0),
    "waist_yaw": Joint(-1.1, 1.1, 1.2, 0.0, 30.0),
    "waist_pitch": Joint(-0.45, 0.52, 0.8, 0.0, 30.0),
    "right_shoulder_pitch": Joint(-3.08, 2.67, 1.5, 0.5473, 5.0),
    "right_shoulder_roll": Joint(-2.25, 1.58, 1.5, -0.2437, 5.0),
    "right_shoulder_yaw": Joint(-2.61, 2.61, 1.5, 0.2368, 5.0),
    "right_elbow": Joint(-1.04, 2.09, 1.5, -0.7943, 5.0),
    "right_wrist_roll": Joint(-1.97, 1.97, 2.5, 0.1250, 2.0),
    "right_wrist_pitch": Joint(-1.61, 1.61, 2.5, 0.2124, 2.0),
    "right_wrist_yaw": Joint(-1.61, 1.61, 2.5, -1.4157, 2.0),
}
# Each finger swings at its knuckle. These angles shut the hand, with the thumb between the other
# two, and leave the pads parallel when they are 67 mm apart.
SHUT = {
    "right_hand_thumb_1": -0.483,
    "right_hand_thumb_2": -0.293,
    "right_hand_middle_0": 1.320,
    "right_hand_middle_1": 0.293,
    "right_hand_index_0": 1.320,
    "right_hand_index_1": 0.293,
}
HANGING = {"left_shoulder_pitch": 0.3, "left_shoulder_roll": 0.2, "left_elbow": 1.0}
KNUCKLES = {"right_hand_thumb_1": "0 0 1", "right_hand_middle_0": "0 0 -1"}
"""The driven joints of the hand, each with the axis about which it opens."""
PADS = {
    "right_hand_thumb_2_link": (0.009, 0.026, 0.013),
    "right_hand_middle_1_link": (0.026, 0.009, 0.013),
    "right_hand_index_1_link": (0.026, 0.009, 0.013),
}
"""Half the size of each fingertip, whose length starts at its link's origin."""
GRIPPER = Gripper(
    joints=tuple(KNUCKLES),
    lever=0.082,
    bodies=tuple(f"{name}_link" for name in KNUCKLES),
    max_opening=0.1,
    speed=0.15,
    force=17.0,  # The knuckles' 1.4 N m.
    tip=0.014,
    palm=-0.043,
    finger_width=0.026,
    palm_width=0.088,
)
APPROACH = math.radians(69)
"""From the line of the hand, towards the thumb: square to the line between the knuckles."""
TOOL = (0.0797, 0.085, -0.024)
"""In the palm's frame. It is nearly level with the lower finger, which then clears a table."""
LENS, LENS_DIP = "0.075 0.0175 0.415", 0.8308
"""On the torso: the maker's camera, brought forward to the surface of the head."""


def build() -> RobotModel:
    _, torso, arm = np.split(np.arange(len(JOINTS)), [3, 6])
    return RobotModel("g1", mjcf, JOINTS, torso, arm, head=torso[1:], gripper=GRIPPER, reach=0.64)


@cache
def mjcf(detailed: bool) -> str:
    folder = Path(str(distribution("example-robot-data").locate_file(SOURCE)))
    urdf, robot = ElementTree.parse(folder / URDF), Assembly("g1", JOINTS, GRIPPER)
    links = {link.attrib["name"]: link for link in urdf.findall("link")}
    bodies = {name: _body(link) for name, link in links.items()}
    base = _stand(robot, bodies, detailed)
    for joint in urdf.findall("joint"):
        _attach(robot, joint, bodies)
    forearm = set(bodies["right_elbow_link"].iter("body"))
    upper_body = set(bodies["pelvis"].iter("body"))
    colours = {m.attrib["name"]: _floats(m, "color", "rgba") for m in urdf.findall("material")}
    for name, body in bodies.items():
        if (mesh := links[name].find("visual/geometry/mesh")) is None:
            continue
        file = folder / "meshes" / Path(mesh.attrib["filename"]).name
        part = ARM if body in forearm else TRUNK if body in upper_body else BASE
        if half := PADS.get(name):
            robot.pad(body, name, max(half) * np.equal(half, max(half)), half)
        else:
            struck = part != ARM and not name.startswith("right_shoulder")
            robot.hull(body, name, Bits(part, struck), [file])
        if detailed:
            robot.skin(
                body, file, colours[links[name].findall("visual/material")[0].attrib["name"]]
            )
    axes = numbers([0, 0, -1, -math.sin(APPROACH), math.cos(APPROACH), 0])
    SubElement(bodies["right_hand_palm_link"], "site", name="tool", pos=numbers(TOOL), xyaxes=axes)
    robot.camera(bodies["torso_link"], LENS, LENS_DIP)
    return robot.finish(base)


def _stand(robot: Assembly, bodies: dict[str, Element], detailed: bool) -> Element:
    """The base. The legs are fixed to it, and the pelvis bows above them."""
    base = Element("body", name="base")
    standing = numbers([0, 0, PLATFORM[2] + PELVIS_HEIGHT])
    bodies["pelvis"].set("pos", standing)
    base.append(bodies["pelvis"])
    SubElement(base, "inertial", mass="30", pos="0 0 0.1", diaginertia="0.5 0.4 0.5")
    robot.hinge(bodies["pelvis"], "hips", "0 1 0", pos=HIPS)
    for side in ("left", "right"):
        SubElement(base, "body", pos=standing).append(bodies[f"{side}_hip_pitch_link"])
    box = {"type": "box", "size": numbers(PLATFORM / 2 - 0.005), "rgba": "0.3 0.3 0.33 1"}
    box["pos"] = numbers([TOES - PLATFORM[0] / 2, 0, PLATFORM[2] / 2 + 0.005])
    robot.solid(base, "platform", Bits(BASE, True), **box)
    if detailed:
        SubElement(base, "geom", box | SKIN)
    return base


def _body(link: Element) -> Element:
    body = Element("body", name=link.attrib["name"])
    if (inertial := link.find("inertial")) is not None:
        moments = inertial.findall("inertia")[0].attrib
        full = " ".join(moments[f"i{axes}"] for axes in ("xx", "yy", "zz", "xy", "xz", "yz"))
        mass, centre = _floats(inertial, "mass", "value"), _floats(inertial, "origin", "xyz")
        SubElement(body, "inertial", mass=numbers(mass), pos=numbers(centre), fullinertia=full)
    return body


def _attach(robot: Assembly, joint: Element, bodies: dict[str, Element]) -> None:
    """Hang a link on its parent, by our version of the maker's `joint` or fixed in place."""
    name = joint.attrib["name"].removesuffix("_joint")
    parent, body = (bodies[joint.findall(end)[0].attrib["link"]] for end in ("parent", "child"))
    position, axis = _floats(joint, "origin", "xyz"), _floats(joint, "axis", "xyz")
    turn = Rotation.from_euler("xyz", _floats(joint, "origin", "rpy"))
    turn *= Rotation.from_rotvec(axis * (SHUT | HANGING).get(name, 0.0))
    if name == "right_hand_index_0":
        # Its knuckle is in line with the middle finger's, so one joint swings them both.
        parent, turn = bodies["right_hand_middle_0_link"], Rotation.identity()
        position -= np.array(parent.attrib["pos"].split(), float)
    body.attrib |= {"pos": numbers(position), "quat": numbers(turn.as_quat(scalar_first=True))}
    if not name.endswith("hip_pitch"):
        parent.append(body)
    if name in JOINTS:
        robot.hinge(body, name, numbers(axis))
    elif name in KNUCKLES:
        robot.finger(body, name, "hinge", KNUCKLES[name])


def _floats(element: Element, tag: str, attribute: str) -> Array:
    """The numbers in an attribute of a child. As in URDF, with no such child they are zeros."""
    child = element.find(tag)
    return np.zeros(3) if child is None else np.array(child.attrib[attribute].split(), float)
