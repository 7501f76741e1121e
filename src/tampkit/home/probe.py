"""Geometric questions about an instance, asked of a copy that never steps."""

from collections.abc import Iterator
from copy import copy

import numpy as np
from numpy.typing import NDArray

from tampkit.home.instance import Instance
from tampkit.home.scene import DRAWN_GROUP, ROBOT
from tampkit.robots.engine import mujoco
from tampkit.robots.protocol import Array

WARNING_GAP = 0.01
"""Contacts are reported from this far apart, so that a search can steer away from them."""
SUNK = 0.003
_DRAWN = (np.arange(6) == DRAWN_GROUP).astype(np.uint8)


def cast(
    model: mujoco.MjModel, data: mujoco.MjData, start: Array, along: Array, skip: int = -1
) -> tuple[float, int]:
    """How many times `along` a ray goes, and the geom that it hits, or infinity and -1.

    It passes through the robot and the body `skip`. `mj_multiRay` would miss large nearby boxes.
    """
    geom = np.empty(1, np.int32)
    distance = mujoco.mj_ray(model, data, start, along, _DRAWN, 1, skip, geom)
    return (distance, int(geom[0])) if distance >= 0 else (np.inf, -1)


class Probe:
    """The robot in a state of the world."""

    def __init__(self, instance: Instance) -> None:
        self.instance, self.robot = instance, instance.robot
        self.model = model = _colliding(instance, instance.robot_geoms)
        self.data = mujoco.MjData(model)
        self.tool = model.site(self.robot.tool_site).id
        wrist, bodies = model.site_bodyid[self.tool], model.geom_bodyid
        hand = (bodies == wrist) | (model.body_parentid[bodies] == wrist)
        model.geom_margin[instance.robot_geoms & ~hand] = WARNING_GAP
        model.body_margin[bodies[instance.robot_geoms & ~hand]] = WARNING_GAP
        self._hand_model = _colliding(instance, hand)
        self._hand_data = mujoco.MjData(self._hand_model)
        self._whole_data = mujoco.MjData(instance.model)

        self.show(instance.start)
        self.pose(np.zeros(len(self.robot.joints)))
        self._base = base = model.jnt_bodyid[0]
        tool, turn = self.data.site_xpos[self.tool], self.data.site_xmat[self.tool].reshape(3, 3)
        self._base_from_tool = turn.T @ np.column_stack(
            [self.data.xmat[base].reshape(3, 3), self.data.xpos[base] - tool]
        )
        last_joint = model.joint(self.robot.joints[self.robot.arm[-1]]).id
        self.hand_length = float((tool - self.data.xanchor[last_joint]) @ turn[:, 2])
        """From the tool frame back to the wrist."""

    def show(self, state: Array) -> None:
        """Put the objects, the door and the drawers as in the qpos `state`."""
        self.data.qpos[:] = self._hand_data.qpos[:] = state
        self._hand_data.qpos[self.robot.qpos_index] = 0
        mujoco.mj_kinematics(self.model, self.data)

    def pose(self, configuration: Array, opening: float = 0.0) -> None:
        self.data.qpos[self.robot.qpos_index] = configuration
        self.data.qpos[self.robot.finger_index] = self.robot.gripper.joint_value(opening)
        mujoco.mj_kinematics(self.model, self.data)

    def fits(self, configuration: Array, opening: float = 0.0) -> bool:
        """Whether the robot is in the room and touches nothing. It is left in that pose."""
        self.pose(configuration, opening)
        mujoco.mj_collision(self.model, self.data)
        x, y, _ = configuration[self.robot.base]
        (left, near), (right, far) = self.instance.plan.floor
        return bool(left < x < right and near < y < far) and _untouched(self.data)

    def hand_fits(self, point: Array, turn: Array, opening: float) -> bool:
        """Whether the hand alone touches nothing, with the tool frame at `point` and `turn`."""
        model, data, base = self._hand_model, self._hand_data, turn @ self._base_from_tool
        model.body_pos[self._base] = point + base[:, 3]
        mujoco.mju_mat2Quat(model.body_quat[self._base], base[:, :3].ravel())
        data.qpos[self.robot.finger_index] = self.robot.gripper.joint_value(opening)
        mujoco.mj_kinematics(model, data)
        mujoco.mj_collision(model, data)
        return _untouched(data)

    def overlaps(self, name: str) -> list[str]:
        """The things that an object is sunk into, other than the robot."""
        instance, data = self.instance, self._whole_data
        data.qpos[:] = self.data.qpos
        mujoco.mj_kinematics(instance.model, data)
        mujoco.mj_collision(instance.model, data)
        sunk = data.contact.geom[data.contact.dist < -SUNK].tolist()
        pairs = [{instance.geom_names[geom] for geom in pair} for pair in sunk]
        return sorted({other for pair in pairs if name in pair for other in pair} - {name, "robot"})

    def open_lines(self, starts: Array, ends: Array, skip: int) -> Iterator[int]:
        """The indices, rising, of the segments that meet nothing but the robot and body `skip`."""
        left, spans, tried = np.arange(len(starts)), ends - starts, set()
        while len(left):
            index, left = left[0], left[1:]
            distance, geom = cast(self.model, self.data, starts[index], spans[index], skip)
            if distance >= 1:
                yield index
            elif geom not in tried and self.model.geom_type[geom] == mujoco.mjtGeom.mjGEOM_BOX:
                # A box that stops one line stops thousands, which then need no ray.
                tried.add(geom)
                left = left[~self._cross(geom, starts.take(left, 0), spans.take(left, 0))]

    def _cross(self, box: int, starts: Array, spans: Array) -> NDArray[np.bool_]:
        axes, half = self.data.geom_xmat[box].reshape(3, 3).T, self.model.geom_size[box]
        enters, leaves = np.zeros(len(starts)), np.ones(len(starts))
        for axis, extent in zip(axes, half, strict=True):
            rate = 1 / (spans @ axis + 1e-12)
            middle = (self.data.geom_xpos[box] @ axis - starts @ axis) * rate
            spread = extent * np.abs(rate)
            enters = np.maximum(enters, middle - spread)
            leaves = np.minimum(leaves, middle + spread)
        return enters < leaves


def _colliding(instance: Instance, parts: NDArray[np.bool_]) -> mujoco.MjModel:
    """A copy of the model in which only these geoms of the robot collide."""
    model = copy(instance.model)
    model.opt.enableflags = 0  # One point for each contact is enough.
    bits = ROBOT * (parts | ~instance.robot_geoms).astype(np.int32)
    for geoms, bodies in (
        (model.geom_contype, model.body_contype),
        (model.geom_conaffinity, model.body_conaffinity),
    ):
        geoms &= bits
        bodies[:] = 0
        np.bitwise_or.at(bodies, model.geom_bodyid, geoms)
    return model


def _untouched(data: mujoco.MjData) -> bool:
    return not data.ncon or bool(data.contact.dist.min() > 0)
