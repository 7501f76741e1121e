"""The kinematic3d programs: their model of the robot, and scenes that are seldom drawn."""

import importlib
from functools import cache

import numpy as np
import pytest

from tampkit.envs.catalog import lookup
from tampkit.programs.kinematic3d import basemotion3d
from tampkit.programs.kinematic3d.body import ARM, BASE, Clearance
from tampkit.programs.kinematic3d.driving import Roadmap
from tampkit.programs.kinematic3d.motion import climbs, ladder, paths, stances
from tampkit.programs.toolbox.spatial.poses import downward
from tampkit.programs.toolbox.spatial.solids import Box, Obstacles

HOME = np.array([0, 0, 0, 0, -0.35, -np.pi, -2.5, 0, -0.87, np.pi / 2])
SPEED = 0.2


@cache
def environment(name):
    return lookup(name).load()()


def play(env, name, state, limit):
    """The observations after each step, and whether the last is a goal."""
    module = importlib.import_module(f"tampkit.programs.kinematic3d.{name.lower()}")
    program = module.GeneratedApproach(env.action_space, env.observation_space, primitives={})
    program.reset(state, {})
    states, solved = [], False
    while len(states) < limit and not solved:
        state, _, solved, _, _ = env.step(program.get_action(state))
        states.append(state)
    return states, solved


def solves(name, count, seed, limit):
    env = environment(name)
    return play(env, name, env.reset(seed=seed, options={"object_count": count})[0], limit)[1]


def test_every_stance_puts_the_hand_at_the_target():
    tool = downward((0.7, -0.4, 0.3), 1.0)
    configs = stances(tool, HOME)
    assert len(configs) > 300
    assert np.allclose(ARM.frames(configs)[-1], tool, atol=5e-4)


def test_a_gentle_climb_keeps_the_hand_on_the_vertical():
    rungs = ladder(stances(downward((0.7, 0, 0.5)), HOME)[250], 0.05, SPEED, least=4)
    between = np.linspace(rungs[:-1], rungs[1:], 9).reshape(-1, 10)
    spread = np.ptp(ARM.frames(between)[-1, :, :3, 3], axis=0)
    assert spread[:2].max() < 1e-4 and spread[2] == pytest.approx(0.05, abs=1e-4)


def test_paths_join_their_ends_at_legal_speed_and_come_quickest_first():
    goal = stances(downward((1.5, 1.0, 0.05)), HOME)[200]
    way = np.array([HOME[:2], (0.0, 0.7), goal[:2]])
    ends = [climbs(config, (0.08, 0.3), SPEED) for config in (HOME, goal)]
    found = list(paths(ends[0], way, ends[1], SPEED))
    assert len(found) > 20 and [len(path) for path in found] == sorted(map(len, found))
    for path in found:
        assert np.allclose(path[[0, -1]], [HOME, goal])
        assert np.abs(np.diff(path, axis=0)).max() <= SPEED + 1e-5


def test_the_base_goes_round_a_block_and_no_deeper_into_one():
    roadmap = Roadmap(np.zeros(2), [(0.2, -0.5, 1.0, 0.5)], SPEED)
    assert roadmap.free(np.array([(0.0, 0.3), (0.01, 0.3)])).tolist() == [True, False]
    way = roadmap.way(np.array([1.5, 0.0]))
    assert np.abs(way[:, 1]).max() == pytest.approx(0.5 + BASE.half[1])
    assert roadmap.free(np.linspace(way[:-1], way[1:], 20).reshape(-1, 2)).all()
    assert np.isinf(roadmap.steps(np.array([(0.6, 0.0)]))).all()


def test_a_wall_between_two_clear_steps_is_noticed():
    wall = Clearance(Obstacles([Box.between((0.1, 0.2, 0.4), (0.5, 0.201, 0.7))]), 0.0)
    path = np.array([HOME, HOME + 0.4 * np.eye(10)[1]])
    assert not wall.blocked(path).any() and not wall.allows(path, samples=5)


def test_the_base_parks_by_the_wall_and_its_corners():
    from kinder.envs.kinematic3d.base_motion3d import ObjectCentricBaseMotion3DEnv

    env = ObjectCentricBaseMotion3DEnv()
    program = basemotion3d.GeneratedApproach(env.action_space, None, primitives={})
    for x, y in [(0.3, -1.95), (1.29, -2.0), (-0.62, -2.0)]:
        state, _ = env.reset(seed=0)
        objects = [state.get_object_from_name(name) for name in ("robot", "target")]
        state[objects[1]][:2] = x, y
        state, _ = env.reset(options={"init_state": state})
        program.reset(state.vec(objects), {})
        for _ in range(5):
            state, _, solved, _, _ = env.step(program.get_action(state.vec(objects)))
        assert solved and state.base_pose.y < -1.9


def test_transport_succeeds_when_the_base_and_whole_steps_are_checked_too():
    from kinder.envs.kinematic3d import transport3d

    strict = transport3d.Transport3DEnvConfig(
        check_base_collisions=True, max_collision_check_step=0.05
    )
    env = transport3d.ObjectCentricTransport3DEnv(num_cubes=2, config=strict)
    for seed in range(2):
        assert play(env, "Transport3D", env.reset(seed=seed)[0], 80)[1]


def test_a_cube_is_lifted_in_four_steps_with_the_base_short_of_the_table():
    env = environment("Table3D")
    for seed in range(10):
        state, _ = env.reset(seed=seed, options={"object_count": 3})
        states, solved = play(env, "Table3D", state, 4)
        robot = state.get_object_from_name("robot")
        assert solved and max(each.get(robot, "pos_base_x") for each in states) < 0.4 - 0.274


def test_a_cube_that_grazes_its_neighbour_is_wriggled_free():
    assert solves("Table3D", 3, seed=26, limit=15)


def test_more_of_the_pad_is_cleared_when_the_block_cannot_come_down():
    assert solves("Obstruction3D", 10, seed=28, limit=90)


def test_more_parts_than_the_paper_has_are_packed():
    assert solves("Packing3D", 4, seed=0, limit=90)
