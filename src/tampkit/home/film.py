"""Frames for videos: the room from outside, beside the robot's view."""

import math

import numpy as np
from numpy.typing import NDArray

from tampkit.home.drawing import Canvas
from tampkit.home.instance import Instance
from tampkit.home.rooms import HEIGHT
from tampkit.home.scene import DRAWN_GROUP, UNDRAWN_GROUP
from tampkit.robots.engine import mujoco
from tampkit.robots.model import SKIN_GROUP
from tampkit.robots.protocol import Array

PANEL = (384, 512)
DISTANCE, ELEVATION, SLANT = 4.8, -38.0, 20.0


class Film:
    def __init__(self, instance: Instance) -> None:
        self._instance = instance
        self._model = model = instance.scene.compile(instance.robot, detailed=True)
        model.vis.quality.offsamples = 4
        self._canvas = Canvas(model, PANEL, SKIN_GROUP)
        self.close = self._canvas.close
        self._outside = mujoco.MjvCamera()
        self._outside.distance, self._outside.elevation = DISTANCE, ELEVATION
        self._outside.azimuth = math.degrees(instance.plan.outlook) + SLANT
        self._shell = np.array(
            [
                geom
                for thing in instance.scene.things
                if thing.name in ("ceiling", "wall", "window", "doorway")
                for geom in thing.ids(model)
            ]
        )

    def frame(self, qpos: Array) -> NDArray[np.uint8]:
        robot, canvas = self._instance.robot, self._canvas
        canvas.pose(qpos)
        view = canvas.colour(canvas.fixed_camera(robot.camera))
        base = qpos[robot.qpos_index[:2]]
        self._outside.lookat[:] = [*(1.0 if self._instance.task.house else 0.7) * base, 0.75]
        self._model.geom_group[self._in_the_way(base)] = UNDRAWN_GROUP
        room = canvas.colour(self._outside)
        self._model.geom_group[self._shell] = DRAWN_GROUP
        return np.hstack([room, view])

    def _in_the_way(self, base: Array) -> NDArray[np.intp]:
        """The ceiling, and the walls and all on them that are on the camera's side of the robot."""
        azimuth, data = math.radians(self._outside.azimuth), self._canvas.data
        normals = data.geom_xmat[self._shell][:, [1, 4]]
        beyond = ((data.geom_xpos[self._shell, :2] - base) * normals).sum(axis=1)
        facing = beyond * (normals @ [math.cos(azimuth), math.sin(azimuth)]) < 0
        return self._shell[facing | (data.geom_xpos[self._shell, 2] > HEIGHT)]
