"""A PyBullet world with one robot model in it."""

import tempfile
from collections.abc import Callable, Mapping
from functools import partial
from pathlib import Path
from typing import Any, NamedTuple
from xml.etree import ElementTree

import numpy as np
import pybullet

from .solids import Solid, Vector

# Bullet prints a warning for each link that has none, and places a body by its centre of mass.
INERTIAL = """<inertial>
<mass value="1"/><inertia ixx="1" iyy="1" izz="1" ixy="0" ixz="0" iyz="0"/>
</inertial>"""
STL_HEADER = 84
FACET = np.dtype([("normal", "<f4", 3), ("corners", "<f4", (3, 3)), ("spare", "<u2")])


class Model(NamedTuple):
    """A URDF file."""

    file: Path
    packages: Path
    """The folder that its mesh paths start from."""
    paint: Mapping[str, Vector]
    """Colours to use in place of the file's, by the mesh's name; under "" the one for the rest."""


class World:
    """Has PyBullet's functions as methods. It is for either pictures or collisions."""

    def __init__(self, model: Model, visible: bool) -> None:
        self._client = pybullet.connect(pybullet.DIRECT)
        self._shapes: dict[tuple[Vector, bool], int] = {}
        with tempfile.TemporaryDirectory(prefix="tampkit-urdf-") as folder:
            file = Path(folder, model.file.name)
            _rewritten(model, visible, Path(folder)).write(file)
            self.body: int = self.loadURDF(str(file), useFixedBase=True)
        infos = [self.getJointInfo(self.body, i) for i in range(self.getNumJoints(self.body))]
        self.joints: dict[str, int] = {info[1].decode(): info[0] for info in infos}
        """By name. A joint's index is also that of the link that it carries."""

    def __getattr__(self, name: str) -> Callable[..., Any]:
        method = partial(getattr(pybullet, name), physicsClientId=self._client)
        setattr(self, name, method)
        return method

    def set_joints(self, positions: Mapping[str, float]) -> None:
        indices = [self.joints[name] for name in positions]
        self.resetJointStatesMultiDof(self.body, indices, [[x] for x in positions.values()])

    def shape(self, solid: Solid) -> int:
        """A collision shape of the solid's size. Bullet never frees one, so each is made once."""
        if (key := (solid.half, solid.round)) not in self._shapes:
            self._shapes[key] = self.createCollisionShape(
                pybullet.GEOM_CYLINDER if solid.round else pybullet.GEOM_BOX,
                halfExtents=solid.half,
                radius=solid.half[0],
                height=2 * solid.half[2],
            )
        return self._shapes[key]

    def close(self) -> None:
        """Call it once: Bullet gives this world's number to the next one."""
        self.disconnect()


def _rewritten(model: Model, visible: bool, scratch: Path) -> ElementTree.ElementTree:
    """The model with whole mesh paths, and only the geometry that is wanted."""
    robot = ElementTree.parse(model.file).getroot()
    _remove(robot, "material", "gazebo", "transmission")
    for link in robot.findall("link"):
        _remove(link, "inertial", "collision" if visible else "visual")
        link.append(ElementTree.fromstring(INERTIAL))
        for visual in link.findall("visual"):
            _remove(visual, "material")
            name = "".join(Path(mesh.attrib["filename"]).stem for mesh in visual.iter("mesh"))
            colour = " ".join(map(str, model.paint.get(name, model.paint[""])))
            material = ElementTree.SubElement(visual, "material", name=colour)
            ElementTree.SubElement(material, "color", rgba=f"{colour} 1")
    for mesh in robot.iter("mesh"):
        file = model.packages / mesh.attrib["filename"].removeprefix("package://")
        mesh.set("filename", str(_with_normals(file, scratch) if visible else file))
    return ElementTree.ElementTree(robot)


def _with_normals(file: Path, scratch: Path) -> Path:
    """A copy of a binary STL file. Most of the PR2's have zeros for normals, which draw black."""
    content = bytearray(file.read_bytes())
    facets = np.frombuffer(content, FACET, offset=STL_HEADER)
    a, b, c = facets["corners"].swapaxes(0, 1)
    normals = np.cross(b - a, c - a)
    facets["normal"] = normals / np.linalg.norm(normals, axis=1, keepdims=True).clip(min=1e-20)
    (copy := scratch / file.name).write_bytes(content)
    return copy


def _remove(parent: ElementTree.Element, *tags: str) -> None:
    parent[:] = [child for child in parent if child.tag not in tags]
