"""The toolbox at work in hard scenes of Motion2D, ClutteredRetrieval2D and ClutteredStorage2D."""

from math import cos, pi, sin, tau

import pytest
from kinder.envs.kinematic2d.clutteredretrieval2d import ObjectCentricClutteredRetrieval2DEnv
from kinder.envs.kinematic2d.clutteredstorage2d import ObjectCentricClutteredStorage2DEnv
from kinder.envs.kinematic2d.motion2d import ObjectCentricMotion2DEnv

from tampkit.programs.kinematic2d import clutteredretrieval2d, clutteredstorage2d, motion2d


def solves(module, env, scene, dropped=()):
    """Whether the program solves the scene when the steps numbered in `dropped` have no effect."""
    state, _ = env.reset(seed=0)
    for name, values in scene.items():
        for feature, value in values.items():
            state.set(state.get_object_from_name(name), feature, value)
    state, _ = env.reset(options={"init_state": state})
    program = module.GeneratedApproach(env.action_space, None, primitives={})
    program.reset(state, {})
    for step in range(400):
        action = program.get_action(state)
        if step not in dropped:
            state, _, solved, _, _ = env.step(action)
            if solved:
                return True
    return False


def test_motion_passes_a_gap_under_the_ceiling_that_barely_fits_the_base():
    scene = {
        "robot": {"x": 0.3, "y": 2.2, "theta": pi / 2},
        "obstacle0": {"height": 2.2999},
        "obstacle1": {"y": 2.6, "height": -0.1},
    }
    assert solves(motion2d, ObjectCentricMotion2DEnv(1), scene)


def test_retrieval_breaks_out_of_a_ring_of_obstructions():
    scene = {
        "robot": {"x": 1.25, "y": 1.25},
        "target_block": {"x": 0.3, "y": 0.3},
        "target_region": {"x": 2.1, "y": 2.1},
    }
    for index in range(6):
        angle = tau * index / 6 - pi
        x, y = 1.25 + 0.2 * cos(angle), 1.25 + 0.2 * sin(angle)
        scene[f"obstruction{index}"] = {"x": x, "y": y, "theta": angle, "width": 0.1, "height": 0.1}
    assert solves(clutteredretrieval2d, ObjectCentricClutteredRetrieval2DEnv(6), scene)


def test_retrieval_empties_a_region_in_a_corner():
    scene = {
        "robot": {"x": 1.25, "y": 1.25},
        "target_block": {"x": 0.7, "y": 0.7},
        "target_region": {"x": 0.01, "y": 0.01, "theta": 0.0},
        "obstruction0": {"x": 0.01, "y": 0.01, "theta": 0.0, "width": 0.1, "height": 0.1},
    }
    assert solves(clutteredretrieval2d, ObjectCentricClutteredRetrieval2DEnv(1), scene)


@pytest.mark.parametrize(("y", "tilt"), [(2.66, 0.19), (2.71, -0.19)])
def test_storage_fills_a_shelf_too_near_the_wall_for_the_base_to_face(y, tilt):
    scene = {"shelf": {"x1": 0.001}, "block0": {"x": 0.02, "y": y, "theta": tilt}}
    assert solves(clutteredstorage2d, ObjectCentricClutteredStorage2DEnv(3), scene)


@pytest.mark.parametrize(
    ("module", "env_class"),
    [
        (motion2d, ObjectCentricMotion2DEnv),
        (clutteredretrieval2d, ObjectCentricClutteredRetrieval2DEnv),
        (clutteredstorage2d, ObjectCentricClutteredStorage2DEnv),
    ],
)
def test_programs_recover_from_refused_steps(module, env_class):
    assert solves(module, env_class(1), {}, dropped=range(5, 60, 12))
