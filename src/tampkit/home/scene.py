"""A home under construction: MJCF, and which named things each geom belongs to."""

from __future__ import annotations

import math
from dataclasses import dataclass, field, replace
from typing import Any
from xml.etree import ElementTree
from xml.etree.ElementTree import Element, SubElement

import numpy as np

from tampkit.robots.engine import mujoco
from tampkit.robots.meshes import numbers
from tampkit.robots.model import ARM, BASE, TRUNK, RobotModel
from tampkit.robots.protocol import Array

Span = tuple[float, float]
Colour = tuple[float, float, float]

ROBOT = ARM | TRUNK | BASE
OBJECT = 8
"""Bits of `contype`. Furniture has none, so it never collides with other furniture."""
DRAWN_GROUP, UNDRAWN_GROUP = 0, 4

SETTINGS = """
<mujoco>
  <compiler angle="radian" fusestatic="true"/>
  <option timestep="0.01" integrator="implicitfast" cone="elliptic" impratio="10"
          noslip_iterations="2" tolerance="1e-6" jacobian="sparse">
    <flag multiccd="enable"/>
  </option>
  <size memory="8M"/>
  <statistic extent="1" meansize="0.1"/>
  <visual>
    <map znear="0.04" zfar="14"/>
    <quality shadowsize="0" offsamples="0" numslices="12" numstacks="4" numquads="1"/>
    <headlight ambient="0.5 0.5 0.5" diffuse="0.25 0.25 0.25" specular="0 0 0"/>
  </visual>
  <worldbody>
    <light directional="true" dir="0.35 0.2 -1" diffuse="0.35 0.34 0.32" specular="0 0 0"
           castshadow="false"/>
  </worldbody>
</mujoco>
"""


@dataclass(frozen=True)
class Place:
    """A frame on the floor. Furniture has its width along x, and faces +y."""

    x: float = 0.0
    y: float = 0.0
    yaw: float = 0.0
    handedness: int = 1
    """-1 mirrors x."""

    def point(self, x: float, y: float, z: float = 0.0) -> Array:
        """A point of this frame, in the world frame."""
        cos, sin, x = math.cos(self.yaw), math.sin(self.yaw), x * self.handedness
        return np.array([self.x + cos * x - sin * y, self.y + sin * x + cos * y, z])

    def local(self, x: float, y: float) -> tuple[float, float]:
        """A point of the world, in this frame."""
        cos, sin, x, y = math.cos(self.yaw), math.sin(self.yaw), x - self.x, y - self.y
        return (cos * x + sin * y) * self.handedness, cos * y - sin * x

    def moved(self, x: float, y: float, yaw: float = 0.0) -> Place:
        world_x, world_y, _ = self.point(x, y)
        return Place(world_x, world_y, self.yaw + yaw * self.handedness, self.handedness)


@dataclass(eq=False)
class Thing:
    """Anything with a name: an object, a piece of furniture or a part of one."""

    name: str
    geoms: list[str] = field(default_factory=list)

    def ids(self, model: mujoco.MjModel) -> list[int]:
        return [mujoco.mj_name2id(model, mujoco.mjtObj.mjOBJ_GEOM, name) for name in self.geoms]


class Scene:
    def __init__(self) -> None:
        self.root = ElementTree.fromstring(SETTINGS)
        self.assets = SubElement(self.root, "asset")
        self.world = self.root.findall("worldbody")[0]
        self.things: list[Thing] = []
        self._names = 0

    def add(self, name: str, place: Place) -> Part:
        return Part(self, self.world, place, ()).part(name)

    def fresh_name(self) -> str:
        self._names += 1
        return f"n{self._names}"

    def compile(self, robot: RobotModel, detailed: bool = False) -> mujoco.MjModel:
        """The scene with a robot in it. The robot's joints come first, as in `robot.mj`."""
        root = ElementTree.fromstring(robot.mjcf(detailed))
        root.extend(self.root)
        return mujoco.MjModel.from_xml_string(ElementTree.tostring(root, encoding="unicode"))


@dataclass(frozen=True)
class Part:
    """Adds shapes to a thing, in the frame `place`."""

    scene: Scene
    body: Element
    place: Place
    owners: tuple[Thing, ...]
    """The thing, after the larger things that it is a part of."""

    def part(self, name: str) -> Part:
        thing = Thing(name)
        self.scene.things.append(thing)
        return replace(self, owners=(*self.owners, thing))

    def at(self, place: Place) -> Part:
        return replace(self, place=place)

    def moving(self, mass: float, centre: Array, size: Array) -> Part:
        """The same thing on a body of its own, with the inertia of a box."""
        body = SubElement(self.scene.world, "body", name=self.scene.fresh_name())
        inertia = numbers(mass * (size @ size - size**2) / 12)
        SubElement(body, "inertial", mass=str(mass), pos=numbers(centre), diaginertia=inertia)
        return replace(self, body=body)

    def box(self, x: Span, y: Span, z: Span, colour: Colour, **options: Any) -> None:
        centre = self.place.point(sum(x) / 2, sum(y) / 2, sum(z) / 2)
        size = [abs(high - low) / 2 for low, high in (x, y, z)]
        self.geom("box", colour, pos=centre, size=size, euler=[0, 0, self.place.yaw], **options)

    def rod(
        self,
        start: Any,
        end: Any,
        radius: float,
        colour: Colour,
        kind: str = "capsule",
        **options: Any,
    ) -> None:
        ends = [self.place.point(*start), self.place.point(*end)]
        self.geom(kind, colour, fromto=ends, size=radius, **options)

    def hull(self, points: Array, colour: Colour, turns: int = 1, **options: Any) -> None:
        """The convex hull of points in the body's frame, repeated `turns` times around z."""
        name = self.scene.fresh_name()
        SubElement(self.scene.assets, "mesh", name=name, vertex=numbers(points))
        for turn in range(turns):
            self.geom("mesh", colour, mesh=name, euler=[0, 0, math.tau * turn / turns], **options)

    def geom(
        self, kind: str, colour: Colour, solid: bool = True, drawn: bool = True, **attributes: Any
    ) -> None:
        """Whatever is drawn but not solid must lie within a few millimetres of something solid."""
        name = self.scene.fresh_name()
        loose = self.body.find("freejoint") is not None
        attributes = {
            "rgba": [*colour, 1],
            "group": DRAWN_GROUP if drawn else UNDRAWN_GROUP,
            "contype": OBJECT if solid and loose else 0,
            "conaffinity": ROBOT | OBJECT if solid else 0,
            "friction": "0.6 0.005 0.0001",
        } | attributes
        text = {k: v if isinstance(v, str) else numbers(v) for k, v in attributes.items()}
        SubElement(self.body, "geom", text, name=name, type=kind)
        for owner in self.owners:
            owner.geoms.append(name)
