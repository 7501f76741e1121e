"""Pictures, by Bullet's software renderer, which needs neither a display nor OpenGL."""

from collections import defaultdict
from collections.abc import Iterable
from typing import Any, NamedTuple

import numpy as np
import pybullet

from .bullet import Model, World
from .scene import Picture
from .solids import UNTURNED, Solid, Vector

SIDES = 32
OUT_OF_SIGHT = (0, 0, -1000)
LIGHT = {"lightAmbientCoeff": 0.55, "lightDiffuseCoeff": 0.5, "lightSpecularCoeff": 0.03}
LAMP = (-2, 0, 3)
"""Where the light is, from the camera."""


class View(NamedTuple):
    """A camera."""

    eye: Vector
    target: Vector
    degrees: float
    """The field of view, from the top of the picture to its bottom."""
    width: int
    height: int
    up: Vector = (0, 0, 1)


class Studio(World):
    """A world for pictures. Its bodies are used again and again, so its memory stays flat."""

    def __init__(self, model: Model) -> None:
        super().__init__(model, visible=True)
        self._props: dict[tuple[Vector, Vector, bool], list[int]] = defaultdict(list)

    def show(self, solids: Iterable[Solid]) -> None:
        """Have these solids, and no others, around the model."""
        unused = {key: bodies[::-1] for key, bodies in self._props.items()}
        for solid in solids:
            key = (solid.half, solid.colour, solid.round)
            if unused.get(key):
                body = unused[key].pop()
            else:
                look = _geometry(solid) | {"rgbaColor": (*solid.colour, 1)}
                body = self.createMultiBody(baseVisualShapeIndex=self.createVisualShape(**look))
                self._props[key].append(body)
            self.resetBasePositionAndOrientation(body, solid.centre, solid.orientation)
        for bodies in unused.values():
            for body in bodies:
                self.resetBasePositionAndOrientation(body, OUT_OF_SIGHT, UNTURNED)

    def photograph(self, view: View) -> Picture:
        """What `view` sees, (height, width, 3)."""
        width, height = view.width, view.height
        _, _, pixels, _, _ = self.getCameraImage(
            width,
            height,
            pybullet.computeViewMatrix(view.eye, view.target, view.up),
            pybullet.computeProjectionMatrixFOV(view.degrees, width / height, 0.5, 30),
            renderer=pybullet.ER_TINY_RENDERER,
            flags=pybullet.ER_NO_SEGMENTATION_MASK,
            lightDirection=np.subtract(view.eye, view.target) + LAMP,
            **LIGHT,
        )
        return np.array(bytearray(pixels)).reshape(height, width, 4)[..., :3]


def _geometry(solid: Solid) -> dict[str, Any]:
    """The arguments for a visual shape. Bullet's own cylinder is coarse, and shaded like a dome."""
    if not solid.round:
        return {"shapeType": pybullet.GEOM_BOX, "halfExtents": solid.half}
    angles = np.linspace(0, 2 * np.pi, SIDES, endpoint=False)
    ring, up = np.column_stack([np.cos(angles), np.sin(angles), 0 * angles]), np.array([0, 0, 1])
    # Three rings of vertices: the foot of the side, its head, and the rim of the lid.
    triangles = []
    for i in range(SIDES):
        j = (i + 1) % SIDES
        triangles += [(i, j, SIDES + j), (i, SIDES + j, SIDES + i)]
        triangles += [(2 * SIDES, 2 * SIDES + i, 2 * SIDES + j)]
    return {
        "shapeType": pybullet.GEOM_MESH,
        "vertices": (np.vstack([ring - up, ring + up, ring + up]) * solid.half).tolist(),
        "normals": np.vstack([ring, ring, 0 * ring + up]).tolist(),
        "uvs": [(0, 0)] * 3 * SIDES,
        "indices": np.ravel(triangles).tolist(),
    }
