"""One draw of a task: the compiled world, and what is known about it."""

from __future__ import annotations

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
from numpy.typing import ArrayLike

from tampkit.home.arrangement import Arrangement
from tampkit.home.kitchen import add_home
from tampkit.home.objects import Item
from tampkit.home.rooms import Plan
from tampkit.home.scene import Scene
from tampkit.home.task import Task
from tampkit.robots.engine import mujoco
from tampkit.robots.model import RobotModel
from tampkit.robots.protocol import Array


@dataclass(frozen=True, eq=False)
class Instance:
    task: Task
    robot: RobotModel
    scene: Scene
    plan: Plan
    items: dict[str, Item]
    spots: dict[str, Array]
    """A free spot on the furniture for each object that will need one."""
    model: mujoco.MjModel
    start: Array
    """The first qpos."""

    @classmethod
    def draw(cls, task: Task, robot: RobotModel, rng: np.random.Generator) -> Instance:
        """An instance whose claims are not yet checked."""
        scene = Scene()
        plan = add_home(scene, task, rng)
        arrangement = Arrangement(scene, plan, task, rng)
        base = arrangement.start(robot.clear_radius)
        model = scene.compile(robot)
        start = np.r_[_standing(robot, base), model.qpos0[robot.mj.nq :]]
        if any(position.behind_open_drawer for position in task.objects.values()):
            drawer = plan.furnishings["counter"].fixture
            assert drawer
            start[model.joint(drawer.joint).qposadr] = drawer.travel - rng.uniform(0.005, 0.02)
        return cls(task, robot, scene, plan, arrangement.items, arrangement.spots, model, start)

    def with_robot(self, robot: RobotModel) -> Instance:
        """The same world, with another robot standing where this one starts."""
        if robot is self.robot:
            return self
        base = self.start[self.robot.qpos_index[self.robot.base]]
        start = np.r_[_standing(robot, base), self.start[self.robot.mj.nq :]]
        return replace(self, robot=robot, model=self.scene.compile(robot), start=start)

    @cached_property
    def robot_geoms(self) -> np.ndarray:
        """Whether each geom is the robot's."""
        base = self.model.jnt_bodyid[0]
        return self.model.body_rootid[self.model.geom_bodyid] == base

    @cached_property
    def geom_names(self) -> list[str]:
        """For each geom, the name of the smallest thing that it is a part of."""
        names = ["robot"] * self.model.ngeom
        for thing in self.scene.things:
            for geom in thing.ids(self.model):
                names[geom] = thing.name
        return names

    def body(self, name: str) -> int:
        """The body of an object."""
        return self.model.body(self.items[name].body).id

    def centre(self, data: mujoco.MjData, name: str) -> Array:
        """The middle of an object."""
        body = self.body(name)
        return data.xpos[body] + data.xmat[body, 2::3] * self.items[name].size[2] / 2


def _standing(robot: RobotModel, base: ArrayLike) -> Array:
    """The robot's own qpos, ready to travel with an open hand, at an x, y and heading."""
    configuration = robot.travel.copy()
    configuration[robot.base] = base
    return robot.qpos(configuration, robot.gripper.max_opening)
