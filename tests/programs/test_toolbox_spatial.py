"""Poses, chains and collision checks in space, against SciPy and brute force."""

from math import pi

import numpy as np
import pytest
from scipy.optimize import linprog
from scipy.spatial.transform import Rotation

from tampkit.programs.toolbox.spatial import poses
from tampkit.programs.toolbox.spatial.chain import Chain, Joint
from tampkit.programs.toolbox.spatial.kinova import MUJOCO_LIMITS, Kinova
from tampkit.programs.toolbox.spatial.solids import Box, Obstacles

HOME = (0.2, -0.1, 0.4, 0.0, -0.35, -pi, -2.5, 0.0, -0.87, pi / 2)


@pytest.fixture
def rng():
    return np.random.default_rng(0)


def random_pose(rng):
    return poses.from_quaternion(rng.uniform(-0.5, 0.5, 3), rng.normal(size=4))


def random_box(rng):
    return Box(random_pose(rng), rng.uniform(0.02, 0.5, 3))


def test_rotations_agree_with_scipy(rng):
    for angles in [(0, 0, 0), (pi - 1e-9, 0, 0), *rng.uniform(-pi, pi, (50, 3))]:
        pose, expected = poses.from_rpy((1, 2, 3), *angles), Rotation.from_euler("xyz", angles)
        assert np.allclose(pose[:3, :3], expected.as_matrix())
        assert np.allclose(poses.rotation_vector(pose), expected.as_rotvec())
        assert np.allclose(poses.from_quaternion((1, 2, 3), poses.quaternion(pose)), pose)
        assert np.allclose(poses.inverse(pose) @ pose, np.eye(4))


def test_the_jacobian_is_the_derivative_of_the_pose(rng):
    joints = [Joint(random_pose(rng), (0, 0.6, 0.8), slides=i == 1) for i in range(4)]
    chain, config = Chain(joints, random_pose(rng)), rng.uniform(-2, 2, 7)
    moved = [poses.twist(chain.pose(config), chain.pose(config + d)) for d in 1e-6 * np.eye(7)]
    assert np.allclose(chain.jacobian(chain.frames(config)), np.transpose(moved) / 1e-6, atol=1e-4)


def test_many_configurations_give_the_same_frames_as_one(rng):
    arm, configs = Kinova(), rng.uniform(-2, 2, (4, 10))
    assert np.allclose(arm.frames(configs).swapaxes(0, 1), [arm.frames(q) for q in configs])


def test_solving_keeps_to_the_limits_and_leaves_the_base_alone(rng):
    arm = Kinova(limits=MUJOCO_LIMITS)
    for _ in range(40):
        goal = np.clip(HOME + rng.uniform(-0.6, 0.6, 10) * arm.arm_only, arm.low, arm.high)
        config = arm.solve(arm.pose(goal), HOME)
        assert config[:3] == HOME[:3]
        assert (arm.low <= config).all() and (config <= arm.high).all()
        assert np.allclose(arm.pose(config), arm.pose(goal), atol=1e-4)


def test_a_far_target_needs_the_base():
    arm, target = Kinova(), poses.downward((2.0, 1.0, 0.3))
    assert arm.solve(target, HOME) is None
    assert np.allclose(arm.pose(arm.solve(target, HOME, np.ones(10))), target, atol=1e-4)


@pytest.mark.parametrize("joint_3", [0.0, -pi])
def test_the_closed_form_is_within_half_a_millimetre(rng, joint_3):
    arm, near = Kinova(reach=0.15), (*HOME[:5], joint_3, *HOME[6:])
    for _ in range(40):
        position = rng.uniform((0.7, -0.3, 0.2), (0.8, 0.3, 0.5))
        target = poses.downward(position, rng.uniform(-pi, pi))
        target = target @ poses.from_rpy((0, 0, 0), *rng.uniform(-0.3, 0.3, 3))
        postures = arm.postures(target, near)
        assert len(postures) == 2
        assert all(np.allclose(arm.pose(q), target, atol=5e-4) for q in postures)


def test_boxes_overlap_just_when_they_share_a_point(rng):
    def share_a_point(*boxes):
        rows = [s * poses.inverse(box.pose)[:3] for box in boxes for s in (1, -1)]
        rows, halves = np.concatenate(rows), np.concatenate([[*b.half] * 2 for b in boxes])
        return linprog(np.zeros(3), rows[:, :3], halves - rows[:, 3], bounds=(None, None)).success

    fixed, moving = [random_box(rng) for _ in range(10)], [random_box(rng) for _ in range(15)]
    stacked = np.array([box.pose for box in moving]), np.array([box.half for box in moving])
    expected = np.array([[share_a_point(a, b) for b in fixed] for a in moving])
    assert 0.2 < expected.mean() < 0.8
    assert ((Obstacles(fixed).gaps(*stacked, within=0.0) < 0) == expected).all()


def test_margins_and_distances_are_in_metres():
    obstacles = Obstacles([Box.between((0, 0, 0), (1, 1, 1))])
    beside = Box.between((1.1, 0, 0), (2, 1, 1))
    assert obstacles.hit_box(beside, margin=0.11) and not obstacles.hit_box(beside, margin=0.09)
    assert np.allclose(obstacles.distances(np.array([(1.3, 1.4, 0.5), (0.5,) * 3])), [[0.5], [0]])
    assert not Obstacles([]).hit_box(beside)
    assert not Obstacles([]).hit_spheres(np.zeros((2, 3)), 1.0)
