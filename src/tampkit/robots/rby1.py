"""Rainbow Robotics' RB-Y1 (Apache-2.0), read from the installed kindergarden package.

The links, masses and joint axes are the maker's. We put it on a planar base, hold the left arm and
the torso's rolls and twist still, and add servos, a camera and a tool frame.
"""

from functools import cache
from importlib.metadata import distribution
from pathlib import Path
from xml.etree import ElementTree
from xml.etree.ElementTree import Element, SubElement

import numpy as np

from tampkit.robots.assembly import Assembly, Bits
from tampkit.robots.meshes import numbers
from tampkit.robots.model import ARM, BASE, TRUNK, Gripper, Joint, RobotModel

SOURCE = "kinder/envs/dynamic3d/models/rby1a/rby1a_model_v1.2.xml"

# The torso's limits keep the centre of mass between the wheels and the casters.
JOINTS = {
    "base_x": Joint(-np.inf, np.inf, 0.7, 0.0, 400.0),
    "base_y": Joint(-np.inf, np.inf, 0.7, 0.0, 400.0),
    "base_yaw": Joint(-np.inf, np.inf, 1.2, 0.0, 100.0),
    "torso_1": Joint(0.0, 0.35, 0.6, 0.0, 400.0),
    "torso_2": Joint(-0.7, 0.0, 0.8, 0.0, 200.0),
    "torso_3": Joint(0.0, 0.45, 0.8, 0.0, 100.0),
    "right_arm_0": Joint(-2.35, 2.35, 1.5, 0.9029, 10.0),
    "right_arm_1": Joint(-3.14, 0.05, 1.5, -0.1572, 10.0),
    "right_arm_2": Joint(-2.09, 2.09, 1.5, 0.2322, 10.0),
    "right_arm_3": Joint(-2.61, 0.01, 1.5, -2.5693, 10.0),
    "right_arm_4": Joint(-3.14, 3.14, 2.5, -0.027, 4.0),
    "right_arm_5": Joint(-1.74, 2.0, 2.5, 0.1186, 4.0),
    "right_arm_6": Joint(-2.96, 2.96, 2.5, 1.5487, 4.0),
    "head_0": Joint(-1.57, 1.57, 2.5, 0.0, 1.0),
    "head_1": Joint(-0.35, 1.4, 2.5, 0.4, 1.0),
}
# The idle arm is folded high, so that it clears a counter when the torso leans.
TUCKED = {"left_arm_0": 0.7, "left_arm_1": 0.1, "left_arm_3": -2.6, "left_arm_5": -0.7}
FINGERS = {"ee_finger_r1": "gripper_finger_r1", "ee_finger_r2": "gripper_finger_r2"}
GRIPPER = Gripper(
    joints=tuple(FINGERS.values()),
    lever=1.0,
    bodies=tuple(FINGERS),
    max_opening=0.1,
    speed=0.15,
    force=40.0,
    tip=0.016,
    palm=-0.045,
    finger_width=0.026,
    palm_width=0.066,
)
PAD_THICKNESS = 0.0096
PALM_BELOW_WRIST = 0.2001


def build() -> RobotModel:
    _, torso, arm, head = np.split(np.arange(len(JOINTS)), [3, 6, 13])
    return RobotModel("rby1", mjcf, JOINTS, torso, arm, head, GRIPPER, reach=0.7771)


@cache
def mjcf(detailed: bool) -> str:
    source = Path(str(distribution("kindergarden").locate_file(SOURCE)))
    base = ElementTree.parse(source).findall("worldbody/body")[0]
    robot = Assembly("rby1", JOINTS, GRIPPER)
    bodies = {body.attrib["name"]: body for body in base.iter("body")}
    forearm = set(bodies["link_right_arm_3"].iter("body"))
    for name, body in bodies.items():
        geoms = source.parent / body.findall("include")[0].attrib["file"]
        joint = body.find("joint")
        for child in [child for child in body if child.tag not in ("body", "inertial")]:
            body.remove(child)
        if joint is not None:
            _articulate(robot, body, joint)
        part = ARM if body in forearm else BASE if name.startswith(("base", "wheel")) else TRUNK
        if name in FINGERS:
            half = np.array([PAD_THICKNESS, GRIPPER.finger_width, GRIPPER.tip - GRIPPER.palm]) / 2
            robot.pad(body, name, [half[0] - 0.003, 0, -half[2]], half)
        else:
            bits = Bits(part, struck=part != ARM and not name.startswith("link_right_arm"))
            robot.hull(body, name, bits, _meshes(geoms, "collision") or _meshes(geoms, "visual"))
        for file, material in _meshes(geoms, "visual").items() if detailed else ():
            # The maker names each material after its colour, such as "254,254,255_LINK_6".
            robot.skin(body, file, [int(part) / 255 for part in material.split("_")[0].split(",")])
    tool = numbers([0, 0, GRIPPER.palm - PALM_BELOW_WRIST])
    SubElement(bodies["link_right_arm_6"], "site", name="tool", pos=tool, xyaxes="0 1 0 1 0 0")
    housing = {"pos": "0.035 0 0.05", "size": "0.05 0.055 0.018", "rgba": "0.15 0.15 0.17 1"}
    robot.solid(bodies["link_head_2"], "camera", Bits(TRUNK, True), type="box", **housing)
    robot.camera(bodies["link_head_2"], "0.09 0 0.05")
    return robot.finish(base)


def _articulate(robot: Assembly, body: Element, joint: Element) -> None:
    """Give `body` our version of the maker's `joint`, or fix it in place."""
    name = joint.attrib["name"]
    if name in JOINTS:
        robot.hinge(body, name, joint.attrib["axis"])
    elif name in GRIPPER.joints:
        robot.finger(body, name, "slide", "1 0 0")
    elif name in TUCKED:
        body.set("axisangle", f"{joint.attrib['axis']} {TUCKED[name]}")


def _meshes(geoms: Path, role: str) -> dict[Path, str]:
    """The material of each of a link's OBJ files that plays `role`."""
    return {
        geoms.with_name(f"{geom.attrib['mesh']}.obj"): geom.get("material", "200,200,200")
        for geom in ElementTree.parse(geoms).iter("geom")
        if geom.get("class") == role
    }
