"""Pictures for an agent to look at, with things labelled by name."""

import math

import numpy as np
from numpy.typing import NDArray
from PIL import Image, ImageDraw

from tampkit.robots.protocol import Array
from tampkit.tools.scene import Scene
from tampkit.tools.space import project
from tampkit.tools.voxels import CELL

_UNSEEN, _FREE, _SOLID, _ROBOT = (150, 150, 150), (255, 255, 255), (70, 80, 100), (0, 110, 220)
_PIXELS_A_CELL = 5
_TYPE = 13
ZOOM = 2
"""Of the camera's picture."""


def camera_picture(scene: Scene) -> NDArray[np.uint8]:
    frame = scene.frame
    image = Image.fromarray(frame.colour())
    image = image.resize((ZOOM * image.width, ZOOM * image.height))
    labels = {}
    for thing in filter(scene.in_view, scene.known()):
        rows, columns = np.divmod(project(frame, thing.points)[0], frame.depth.shape[1])
        if len(rows):
            labels[thing.name] = ZOOM * np.median([columns, rows], axis=1)
    return _labelled(image, labels)


def map_picture(scene: Scene) -> NDArray[np.uint8]:
    """From above, with x to the right and y up: white is free, dark is solid, grey is unseen."""
    space, height = scene.space, scene.body.height
    colours = np.where(space.open_floor(height)[..., None], _FREE, _UNSEEN).astype(np.uint8)
    colours[space.built_on(height)] = _SOLID
    image = Image.fromarray(np.rot90(colours).repeat(_PIXELS_A_CELL, 0).repeat(_PIXELS_A_CELL, 1))

    def pixel(point: Array) -> Array:
        x, y = (point[:2] - space.grid.origin[:2]) * _PIXELS_A_CELL / CELL
        return np.array([x, image.height - y])

    draw, posture = ImageDraw.Draw(image), scene.posture
    radius = scene.body.radius(posture, scene.balls)
    ahead = posture[:2] + radius * np.array([math.cos(posture[2]), math.sin(posture[2])])
    draw.circle(pixel(posture).tolist(), radius * _PIXELS_A_CELL / CELL, outline=_ROBOT, width=3)
    draw.line([*pixel(posture), *pixel(ahead)], _ROBOT, width=3)
    return _labelled(image, {t.name: pixel(scene.sighting(t).shape.centre) for t in scene.known()})


def _labelled(image: Image.Image, labels: dict[str, Array]) -> NDArray[np.uint8]:
    draw = ImageDraw.Draw(image)
    written: list[tuple[float, float]] = []
    for name, (x, y) in sorted(labels.items(), key=lambda label: label[1][1]):
        draw.circle((x, y), 2, fill="red")
        for other_x, other_y in written:
            if abs(x - other_x) < 7 * _TYPE and abs(y - other_y) < _TYPE:
                y = other_y + _TYPE
        written.append((x, y))
        draw.text((x + 4, y), name, "yellow", font_size=_TYPE, stroke_width=2, stroke_fill="black")
    return np.asarray(image)
