"""Frames for videos: the room from outside, beside the robot's view."""

import math

import numpy as np
from numpy.typing import NDArray

from tampkit.home.drawing import Canvas
from tampkit.home.instance import Instance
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
        self._cut_away = self._in_the_way()

    def frame(self, qpos: Array) -> NDArray[np.uint8]:
        robot, canvas = self._instance.robot, self._canvas
        canvas.pose(qpos)
        view = canvas.colour(canvas.fixed_camera(robot.camera))
        self._outside.lookat[:] = [*0.7 * qpos[robot.qpos_index[:2]], 0.75]
        self._model.geom_group[self._cut_away] = UNDRAWN_GROUP
        room = canvas.colour(self._outside)
        self._model.geom_group[self._cut_away] = DRAWN_GROUP
        return np.hstack([room, view])

    def _in_the_way(self) -> list[int]:
        """The ceiling, and the walls and windows on the camera's side of the room."""
        azimuth, half = math.radians(self._outside.azimuth), self._instance.plan.floor[1]
        towards = -np.sign([math.cos(azimuth), math.sin(azimuth)])
        return [
            geom
            for thing in self._instance.scene.things
            if thing.name in ("ceiling", "wall", "window")
            for geom in thing.ids(self._model)
            if thing.name == "ceiling"
            or (self._model.geom_pos[geom, :2] * towards > half - 0.1).any()
        ]
