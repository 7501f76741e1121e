"""Kinematic2d scenes that the simulator draws too seldom for a few seeds to meet them."""

import numpy as np
import pytest
from kinder.envs.kinematic2d.obstruction2d import ObjectCentricObstruction2DEnv
from kinder.envs.kinematic2d.pushpullhook2d import ObjectCentricPushPullHook2DEnv
from kinder.envs.kinematic2d.stickbutton2d import ObjectCentricStickButton2DEnv

from tampkit.programs.kinematic2d import obstruction2d, pushpullhook2d, stickbutton2d


def solve(module, env, scene, flat=False):
    """Move the objects as `scene` says, run the program, and give the solved state."""
    state, _ = env.reset(seed=0)
    for name, values in scene.items():
        for feature, value in values.items():
            state.set(state.get_object_from_name(name), feature, value)
    state, _ = env.reset(options={"init_state": state})

    def observe(state):
        if not flat:
            return state
        return np.concatenate([state[state.get_object_from_name(n)] for n in scene], dtype="f4")

    program = module.GeneratedApproach(env.action_space, None, primitives={})
    program.reset(observe(state), {})
    for _ in range(300):
        state, _, solved, _, _ = env.step(program.get_action(observe(state)))
        if solved:
            return lambda name, feature: state.get(state.get_object_from_name(name), feature)
    pytest.fail("Not solved.")


def table(surface, block, *obstructions):
    """A scene from the surface's (x, width) and each object's (x, width, height)."""
    names = ["target_surface", "target_block", *(f"obstruction{i}" for i in range(4))]
    rows = zip(names, (surface, block, *obstructions), strict=False)
    return {name: dict(zip(("x", "width", "height"), row, strict=False)) for name, row in rows}


def test_it_leans_to_reach_an_obstruction_against_the_wall():
    scene = table((1.47, 0.145), (0.8, 0.12, 0.1), (1.565, 0.05, 0.12))
    final = solve(obstruction2d, ObjectCentricObstruction2DEnv(1), scene)
    assert final("obstruction0", "x") < 1.47
    assert final("obstruction0", "y") == pytest.approx(0.1, abs=0.005)


def test_it_moves_the_block_aside_to_reach_an_obstruction_beside_it():
    scene = table((0.1, 0.13), (0.16, 0.1, 0.2), (0.105, 0.05, 0.05))
    final = solve(obstruction2d, ObjectCentricObstruction2DEnv(1), scene)
    assert final("obstruction0", "x") != pytest.approx(0.105)


def test_it_stacks_obstructions_on_a_full_table():
    others = (0.73, 0.2, 0.15), (1.35, 0.1, 0.13), (1.0, 0.2, 0.11), (0.48, 0.14, 0.19)
    scene = table((0.94, 0.23), (0.17, 0.19, 0.08), *others)
    final = solve(obstruction2d, ObjectCentricObstruction2DEnv(4), scene)
    assert final("obstruction2", "y") == pytest.approx(0.23, abs=0.005)


@pytest.mark.parametrize("stick_x", [0.001, 3.449])
def test_a_stick_against_a_wall_reaches_all_four_corners(stick_x):
    corners = [(x, y) for x in (0.051, 3.449) for y in (0.051, 2.449)]
    scene = {f"button{i}": {"x": x, "y": y} for i, (x, y) in enumerate(corners)}
    scene["stick"] = {"x": stick_x, "y": 0.9}
    final = solve(stickbutton2d, ObjectCentricStickButton2DEnv(4), scene)
    assert all(final(f"button{i}", "color_g") > 0.5 for i in range(4))


def test_the_hook_pulls_a_far_button_down_and_across():
    scene = {
        "robot": {"x": 0.42, "y": 0.63},
        "hook": {"x": 2.33, "y": 1.16, "theta": 0.85},
        "movable_button": {"x": 1.55, "y": 1.945},
        "target_button": {"x": 1.345, "y": 1.815},
    }
    final = solve(pushpullhook2d, ObjectCentricPushPullHook2DEnv(), scene, flat=True)
    assert final("movable_button", "y") < 1.92
