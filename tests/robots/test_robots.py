from itertools import product

import numpy as np
import pytest

import tampkit
from tampkit.errors import UsageError
from tampkit.home.task import BUNDLED, load_task
from tampkit.home.world import Home
from tampkit.robots.catalog import ROBOTS, robot_model
from tampkit.robots.engine import mujoco
from tampkit.robots.protocol import Motion
from tampkit.tools.body import body_of


@pytest.fixture(params=ROBOTS)
def robot(request):
    return robot_model(request.param)


def posed(robot, configuration, opening=0.1):
    data = mujoco.MjData(robot.mj)
    data.qpos[:] = robot.qpos(configuration, opening)
    mujoco.mj_forward(robot.mj, data)
    return data


def test_an_unknown_robot_is_refused_with_the_known_ones():
    with pytest.raises(UsageError, match="Did you mean rby1"):
        robot_model("rb-y1")


def test_the_travel_posture_is_free_compact_and_carries_things_upright(robot):
    data = posed(robot, robot.travel)
    assert (robot.lower <= robot.travel).all() and (robot.travel <= robot.upper).all()
    assert data.ncon == 0
    reaches = np.linalg.norm(data.geom_xpos[:, :2], axis=1) + robot.mj.geom_rbound
    assert reaches.max() < robot.clear_radius
    axes = data.site(robot.tool_site).xmat.reshape(3, 3)
    assert (axes[0, 2], abs(axes[2, 0])) == pytest.approx((1, 1), abs=1e-3)


@pytest.mark.parametrize("opening", [0.02, 0.067, 0.1])
def test_the_gap_between_the_pads_is_the_opening(robot, opening):
    data, mj = posed(robot, robot.travel, opening), robot.mj
    tool = data.site(robot.tool_site)
    axes, gap = tool.xmat.reshape(3, 3), 0
    for body in robot.gripper.bodies:
        pad = np.flatnonzero((mj.geom_bodyid == mj.body(body).id) & (mj.geom_priority > 0))[0]
        x, y, _ = (data.geom_xpos[pad] - tool.xpos) @ axes
        ray = tool.xpos + x * axes[:, 0], np.sign(y) * axes[:, 1]
        shape = mj.geom_size[pad], *ray, mj.geom_type[pad]
        gap += mujoco.mju_rayGeom(data.geom_xpos[pad], data.geom_xmat[pad], *shape)
    assert gap == pytest.approx(opening, abs=0.004)
    assert robot.opening(data.qpos) == pytest.approx(opening)


def test_the_tools_kinematics_agree_with_the_simulator(robot):
    body, rng = body_of(robot), np.random.default_rng(0)
    for _ in range(20):
        posture = rng.uniform(body.skeleton.lower.clip(-3), body.skeleton.upper.clip(None, 3))
        data, centres = posed(robot, posture[:-1], posture[-1]), body.centres(posture)
        assert body.tool(posture)[:3, 3] == pytest.approx(data.site(robot.tool_site).xpos)
        for finger in robot.gripper.bodies:
            for middle in data.geom_xpos[robot.mj.geom_bodyid == robot.mj.body(finger).id]:
                assert (np.linalg.norm(centres - middle, axis=1) < body.balls.padded).any()


def test_the_weight_stays_over_the_base_at_every_limit_of_the_torso(robot):
    support = {"rby1": 0.228, "g1": 0.15}[robot.name]  # The wheels' axle; the platform's edge.
    for torso in product(*zip(robot.lower[robot.torso], robot.upper[robot.torso], strict=True)):
        configuration = robot.travel.copy()
        configuration[robot.torso] = torso
        assert np.abs(posed(robot, configuration).subtree_com[1, :2]).max() < support


def test_the_camera_sees_ninety_degrees_across(robot):
    assert robot.intrinsics[0, 0] == pytest.approx(robot.image_size[1] / 2, rel=1e-3)


def test_a_seed_gives_every_robot_the_same_world():
    task = load_task(BUNDLED / "T4.toml")
    starts = [Home(task, 3, name).instance for name in ROBOTS]
    first, *others = (np.r_[i.start[:3], i.start[i.robot.mj.nq :]].tolist() for i in starts)
    assert others == [first]


def test_the_bundled_program_moves_a_cup_and_an_apple_with_the_g1(tmp_path):
    result = tampkit.evaluate("T4", robot="G1", episodes=1, seed=1, out=tmp_path / "run")
    assert result.episodes[0].outcome == "solved"
    assert tampkit.replay(result.run)[0].episode == result.episodes[0]


def test_a_motion_survives_its_table_and_its_hash_covers_every_column():
    table = np.random.default_rng(0).random((4, 18))
    table[:, 2] = 0
    motion = Motion.from_table(table)
    assert np.array_equal(motion.table(), table)
    for change in np.eye(18):
        assert Motion.from_table(table + change).sha256() != motion.sha256()
