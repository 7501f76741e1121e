from itertools import product

import numpy as np
import pytest

from tampkit.errors import UsageError
from tampkit.robots.catalog import robot_model
from tampkit.robots.engine import mujoco
from tampkit.robots.protocol import Motion


def posed(configuration, opening=0.1):
    robot = robot_model()
    data = mujoco.MjData(robot.mj)
    data.qpos[:] = robot.qpos(configuration, opening)
    mujoco.mj_forward(robot.mj, data)
    return data


def test_an_unknown_robot_is_refused_with_the_known_ones():
    with pytest.raises(UsageError, match="Did you mean rby1"):
        robot_model("rb-y1")


def test_the_travel_posture_is_free_compact_and_carries_things_upright():
    robot = robot_model()
    data = posed(robot.travel)
    assert (robot.lower <= robot.travel).all() and (robot.travel <= robot.upper).all()
    assert data.ncon == 0
    reaches = np.linalg.norm(data.geom_xpos[:, :2], axis=1) + robot.mj.geom_rbound
    assert reaches.max() < robot.clear_radius
    axes = data.site(robot.tool_site).xmat.reshape(3, 3)
    assert (axes[0, 2], abs(axes[2, 0])) == pytest.approx((1, 1), abs=1e-3)


@pytest.mark.parametrize("opening", [0.02, 0.1])
def test_the_pads_are_where_the_gripper_says(opening):
    robot = robot_model()
    data, gripper = posed(robot.travel, opening), robot.gripper
    tool = data.site(robot.tool_site)
    pads = [(data.geom(name).xpos - tool.xpos) @ tool.xmat.reshape(3, 3) for name in gripper.bodies]
    y, z = (opening + gripper.finger_thickness) / 2, (gripper.tip + gripper.palm) / 2
    assert np.allclose(sorted(pads, key=lambda pad: pad[1]), [[0, -y, z], [0, y, z]], atol=3e-4)


def test_the_weight_stays_over_the_base_at_every_limit_of_the_torso():
    robot = robot_model()
    front = posed(robot.travel).geom("wheel_r").xpos[0]
    for torso in product(*zip(robot.lower[robot.torso], robot.upper[robot.torso], strict=True)):
        configuration = robot.travel.copy()
        configuration[robot.torso] = torso
        assert abs(posed(configuration).subtree_com[1, 0]) < front


def test_the_camera_sees_ninety_degrees_across():
    (focal, _, _), (_, width) = robot_model().intrinsics[0], robot_model().image_size
    assert focal == pytest.approx(width / 2, rel=1e-3)


def test_a_motion_survives_its_table_and_its_hash_covers_every_column():
    table = np.random.default_rng(0).random((4, 18))
    table[:, 2] = 0
    motion = Motion.from_table(table)
    assert np.array_equal(motion.table(), table)
    for change in np.eye(18):
        assert Motion.from_table(table + change).sha256() != motion.sha256()
