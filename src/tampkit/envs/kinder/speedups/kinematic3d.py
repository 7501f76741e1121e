"""Speed-ups of the kinematic 3D environments, which use PyBullet for geometry alone."""

from collections.abc import Callable
from functools import wraps
from typing import Any

import numpy as np
import pybullet

from tampkit.envs.kinder.speedups import states
from tampkit.envs.kinder.speedups.patching import assign, overlay, replace, without_drawing

with without_drawing():
    from kinder.envs.kinematic3d import base_env
    from pybullet_helpers import inverse_kinematics, utils
    from pybullet_helpers.robots import create_pybullet_mobile_robot, kinova, mobile
    from pybullet_helpers.robots.single_arm import SingleArmPyBulletRobot

GAP = 1e-3
"""Metres between two links' bounding boxes past which they are not tested for contact."""

_stock_set_joints = SingleArmPyBulletRobot.set_joints


def _skip_contact_generation() -> None:
    """KinDER asks only for closest points, which Bullet computes afresh from the poses."""
    bullet = overlay(pybullet, performCollisionDetection=lambda **_: None)
    for module in (base_env, inverse_kinematics, utils):
        assign(module, p=bullet)


def _set_joints(robot: Any, joint_positions: Any, joint_velocities: Any = None) -> None:
    """Link poses follow from the final joint values, so one call does the work of one a joint."""
    joints = robot.arm_joints
    if joint_velocities is not None or len(joint_positions) != len(joints):
        _stock_set_joints(robot, joint_positions, joint_velocities)
        return
    positions, at_rest = list(zip(joint_positions)), [(0.0,)] * len(joints)
    pybullet.resetJointStatesMultiDof(
        robot.robot_id, joints, positions, at_rest, robot.physics_client_id
    )


def _joint_positions(robot: Any) -> list[float]:
    """The same query, without a record for each joint."""
    rows = pybullet.getJointStates(robot.robot_id, robot.arm_joints, robot.physics_client_id)
    return [row[0] for row in rows]


def _self_collision(
    robot: Any, perform_collision_detection: bool = True, distance_threshold: float = 1e-6
) -> bool:
    """Links are at least as far apart as their bounding boxes; near pairs get the same query."""
    body, client, pairs = robot.robot_id, robot.physics_client_id, robot.self_collision_link_ids
    if "_paired_links" not in vars(robot):
        robot._paired_links = {link for pair in pairs for link in pair}
    boxes = {link: pybullet.getAABB(body, link, client) for link in robot._paired_links}
    gap = distance_threshold + GAP
    for first, second in pairs:
        (low, high), (low2, high2) = boxes[first], boxes[second]
        if (
            low[2] - high2[2] < gap > low2[2] - high[2]
            and low[0] - high2[0] < gap > low2[0] - high[0]
            and low[1] - high2[1] < gap > low2[1] - high[1]
            and pybullet.getClosestPoints(
                body, body, distance_threshold, first, second, physicsClientId=client
            )
        ):
            return True
    return False


def _quick(close: Callable[[Any, float], Any]) -> Callable[[Any, float], Any]:
    """`isclose` or `allclose` against one number: equal values are close, and usually so."""

    def check(values: Any, expected: float) -> Any:
        listed = values if isinstance(values, list) else [values]
        return listed.count(expected) == len(listed) or close(values, expected)

    return check


def _robot_without_looks(*args: Any, **kwargs: Any) -> Any:
    """Visual meshes are nine tenths of a build, and only pictures read them."""
    load = pybullet.loadURDF

    def load_unseen(path: str, *, flags: int, **options: Any) -> int:
        return load(path, flags=flags | pybullet.URDF_IGNORE_VISUAL_SHAPES, **options)

    pybullet.loadURDF = load_unseen
    try:
        return create_pybullet_mobile_robot(*args, **kwargs)
    finally:
        pybullet.loadURDF = load


def _pose_looks(part: Any) -> None:
    """Put a visible copy of the arm or the base where it is. No collision query names the copy."""
    body, client = part.robot_id, {"physicsClientId": part.physics_client_id}
    joints = range(pybullet.getNumJoints(body, **client))
    if "_looks" not in vars(part):
        for link in (-1, *joints):  # Bullet draws the collision shapes of a link with no others.
            pybullet.changeVisualShape(body, link, rgbaColor=(0, 0, 0, 0), **client)
        flags = pybullet.URDF_USE_INERTIA_FROM_FILE
        part._looks = pybullet.loadURDF(str(part.urdf_path), useFixedBase=1, flags=flags, **client)
    pose = pybullet.getBasePositionAndOrientation(body, **client)
    pybullet.resetBasePositionAndOrientation(part._looks, *pose, **client)
    for joint in joints:
        position = pybullet.getJointState(body, joint, **client)[0]
        pybullet.resetJointState(part._looks, joint, position, **client)


def _with_looks(render: Callable[[Any], Any]) -> Callable[[Any], Any]:
    @wraps(render)
    def draw(env: Any) -> Any:
        _pose_looks(env.robot.base)
        _pose_looks(env.robot.arm)
        return render(env)

    return draw


def _load_looks_on_demand() -> None:
    assign(base_env, create_pybullet_mobile_robot=_robot_without_looks)
    env = base_env.ObjectCentricKinematic3DRobotEnv
    for name in ("render", "render_base_camera", "render_ee_camera"):
        setattr(env, name, _with_looks(getattr(env, name)))


def install() -> None:
    """Patch the family."""
    states.install()
    _skip_contact_generation()
    _load_looks_on_demand()
    assign(SingleArmPyBulletRobot, set_joints=_set_joints, get_joint_positions=_joint_positions)
    replace(inverse_kinematics.check_self_collisions, _self_collision)
    assign(mobile, np=overlay(np, isclose=_quick(np.isclose)))
    assign(kinova, np=overlay(np, allclose=_quick(np.allclose)))
