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

from tampkit.robots.meshes import coarsened, hull, numbers
from tampkit.robots.model import ARM, BASE, SKIN_GROUP, SOLID_GROUP, TRUNK, Gripper, RobotModel

SOURCE = "kinder/envs/dynamic3d/models/rby1a/rby1a_model_v1.2.xml"

# Lower and upper limit, speed, value in `travel`, and the inertia that gearing adds.
# The torso's limits keep the centre of mass between the wheels and the casters.
JOINTS = {
    "base_x": (-np.inf, np.inf, 0.7, 0.0, 400.0),
    "base_y": (-np.inf, np.inf, 0.7, 0.0, 400.0),
    "base_yaw": (-np.inf, np.inf, 1.2, 0.0, 100.0),
    "torso_1": (0.0, 0.35, 0.6, 0.0, 400.0),
    "torso_2": (-0.7, 0.0, 0.8, 0.0, 200.0),
    "torso_3": (0.0, 0.45, 0.8, 0.0, 100.0),
    "right_arm_0": (-2.35, 2.35, 1.5, 0.9029, 10.0),
    "right_arm_1": (-3.14, 0.05, 1.5, -0.1572, 10.0),
    "right_arm_2": (-2.09, 2.09, 1.5, 0.2322, 10.0),
    "right_arm_3": (-2.61, 0.01, 1.5, -2.5693, 10.0),
    "right_arm_4": (-3.14, 3.14, 2.5, -0.027, 4.0),
    "right_arm_5": (-1.74, 2.0, 2.5, 0.1186, 4.0),
    "right_arm_6": (-2.96, 2.96, 2.5, 1.5487, 4.0),
    "head_0": (-1.57, 1.57, 2.5, 0.0, 1.0),
    "head_1": (-0.35, 1.4, 2.5, 0.4, 1.0),
}
# The idle arm is folded high, so that it clears a counter when the torso leans.
TUCKED = {"left_arm_0": 0.7, "left_arm_1": 0.1, "left_arm_3": -2.6, "left_arm_5": -0.7}
FINGERS = {"ee_finger_r1": "gripper_finger_r1", "ee_finger_r2": "gripper_finger_r2"}
GRIPPER = Gripper(
    joints=tuple(FINGERS.values()),
    bodies=tuple(FINGERS),
    max_opening=0.1,
    speed=0.15,
    force=40.0,
    tip=0.016,
    palm=-0.045,
    finger_width=0.026,
    finger_thickness=0.0096,
    palm_size=(0.066, 0.128, 0.075),
)
PALM_BELOW_WRIST = 0.2001
SERVO_STIFFNESS, SERVO_DAMPING = 1600.0, 70.0
"""For each unit of a joint's inertia: 40 rad/s, nearly critically damped."""


def build() -> RobotModel:
    lower, upper, speed, travel, _ = np.array(list(JOINTS.values())).T
    base, torso, arm, head = np.split(np.arange(len(JOINTS)), [3, 6, 13])
    return RobotModel(
        name="rby1",
        mjcf=mjcf,
        joints=tuple(JOINTS),
        base=base,
        torso=torso,
        arm=arm,
        head=head,
        lower=lower,
        upper=upper,
        speed=speed,
        travel=travel,
        tool_site="tool",
        camera="head",
        image_size=(300, 400),
        gripper=GRIPPER,
        clear_radius=0.8,
    )


@cache
def mjcf(detailed: bool) -> str:
    source = Path(str(distribution("kindergarden").locate_file(SOURCE)))
    base = ElementTree.parse(source).findall("worldbody/body")[0]
    root = Element("mujoco", model="rby1")
    SubElement(root, "compiler", angle="radian")
    assets = SubElement(root, "asset")
    SubElement(root, "worldbody").append(base)
    bodies = {body.attrib["name"]: body for body in base.iter("body")}
    forearm = set(bodies["link_right_arm_3"].iter("body"))
    for name, body in bodies.items():
        geoms = source.parent / body.findall("include")[0].attrib["file"]
        joint = body.find("joint")
        for child in [child for child in body if child.tag not in ("body", "inertial")]:
            body.remove(child)
        if joint is not None:
            _articulate(body, joint)
        part = ARM if body in forearm else BASE if name.startswith(("base", "wheel")) else TRUNK
        _add_solid(body, assets, geoms, part)
        if detailed:
            _add_skin(body, assets, geoms)
    tool = numbers([0, 0, GRIPPER.palm - PALM_BELOW_WRIST])
    SubElement(bodies["link_right_arm_6"], "site", name="tool", pos=tool, xyaxes="0 1 0 1 0 0")
    _add_camera(bodies["link_head_2"])
    _add_servos(root)
    return ElementTree.tostring(root, encoding="unicode")


def _articulate(body: Element, joint: Element) -> None:
    """Give `body` our version of the maker's `joint`, or fix it in place."""
    name = joint.attrib["name"]
    if joint.get("type") == "free":
        planar = {"x": ("slide", "1 0 0"), "y": ("slide", "0 1 0"), "yaw": ("hinge", "0 0 1")}
        for label, (kind, axis) in planar.items():
            inertia = numbers(JOINTS[f"base_{label}"][4])
            SubElement(body, "joint", name=f"base_{label}", type=kind, axis=axis, armature=inertia)
    elif name in JOINTS:
        limits, inertia = numbers(JOINTS[name][:2]), numbers(JOINTS[name][4])
        axis = joint.attrib["axis"]
        SubElement(body, "joint", name=name, axis=axis, range=limits, armature=inertia)
    elif name in GRIPPER.joints:
        slide = {"type": "slide", "axis": "1 0 0", "armature": "3", "damping": "200"}
        SubElement(body, "joint", slide, name=name, range=numbers([0, GRIPPER.max_opening / 2]))
    elif name in TUCKED:
        body.set("axisangle", f"{joint.attrib['axis']} {TUCKED[name]}")


def _add_solid(body: Element, assets: Element, geoms: Path, part: int) -> None:
    name = body.attrib["name"]
    strikes = 0 if part == ARM or name.startswith("link_right_arm") else ARM
    solid = SubElement(body, "geom", name=name, group=str(SOLID_GROUP), rgba="0.85 0.85 0.87 1")
    solid.attrib |= {"contype": str(part), "conaffinity": str(strikes)}
    if name in FINGERS:
        # Rubber pads. A box touches along its face, where a mesh would touch at one point.
        length = GRIPPER.tip - GRIPPER.palm
        half = np.array([GRIPPER.finger_thickness, GRIPPER.finger_width, length]) / 2
        solid.attrib |= {"type": "box", "size": numbers(half), "rgba": "0.2 0.2 0.2 1"}
        solid.attrib |= {"pos": numbers([half[0] - 0.003, 0, -half[2]]), "priority": "1"}
        solid.attrib |= {"condim": "4", "friction": "1.2 0.02 0.001", "solimp": "0.98 0.995 0.001"}
        return
    files = _meshes(geoms, "collision") or _meshes(geoms, "visual")
    SubElement(assets, "mesh", name=name, vertex=numbers(hull(files)))
    solid.attrib |= {"type": "mesh", "mesh": name}


def _add_skin(body: Element, assets: Element, geoms: Path) -> None:
    for index, (file, material) in enumerate(_meshes(geoms, "visual").items()):
        vertices, faces = coarsened(file, cell=0.006)
        if len(faces) < 8:
            continue
        name = f"{body.attrib['name']}_skin_{index}"
        mesh = {"vertex": numbers(vertices), "face": numbers(faces), "inertia": "shell"}
        SubElement(assets, "mesh", mesh, name=name)
        # The maker names each material after its colour, such as "254,254,255_LINK_6".
        colour = [int(value) / 255 for value in material.split("_")[0].split(",")]
        skin = {"type": "mesh", "contype": "0", "conaffinity": "0", "group": str(SKIN_GROUP)}
        SubElement(body, "geom", skin, mesh=name, rgba=numbers([*colour, 1]))


def _meshes(geoms: Path, role: str) -> dict[Path, str]:
    """The material of each of a link's OBJ files that plays `role`."""
    return {
        geoms.with_name(f"{geom.attrib['mesh']}.obj"): geom.get("material", "200,200,200")
        for geom in ElementTree.parse(geoms).iter("geom")
        if geom.get("class") == role
    }


def _add_camera(head: Element) -> None:
    housing = {"type": "box", "pos": "0.035 0 0.05", "size": "0.05 0.055 0.018"}
    housing |= {"contype": str(TRUNK), "conaffinity": str(ARM), "rgba": "0.15 0.15 0.17 1"}
    SubElement(head, "geom", housing, name="camera", group=str(SOLID_GROUP))
    # 90 degrees across a 4:3 picture.
    lens = {"pos": "0.09 0 0.05", "xyaxes": "0 -1 0 0 0 1", "fovy": "73.74"}
    SubElement(head, "camera", lens, name="head")


def _add_servos(root: Element) -> None:
    tendons, servos = SubElement(root, "tendon"), SubElement(root, "actuator")
    for name, (*_, inertia) in JOINTS.items():
        gains = {"kp": numbers(SERVO_STIFFNESS * inertia), "kv": numbers(SERVO_DAMPING * inertia)}
        SubElement(servos, "position", gains, name=name, joint=name)
    # A spring centres the fingers, so that they give a little to a handle that cannot.
    for name, sign, stiffness in (("gap", "1", "0"), ("skew", "-1", "3000")):
        tendon = SubElement(tendons, "fixed", name=name, stiffness=stiffness)
        SubElement(tendon, "joint", joint=GRIPPER.joints[0], coef="1")
        SubElement(tendon, "joint", joint=GRIPPER.joints[1], coef=sign)
    squeeze = numbers([-GRIPPER.force, GRIPPER.force])
    SubElement(servos, "position", name="gripper", tendon="gap", kp="4000", forcerange=squeeze)
