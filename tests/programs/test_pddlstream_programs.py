"""The three programs against their scenes, and the toolbox's PR2 against the simulator's."""

from contextlib import closing
from math import pi
from random import Random

import numpy as np
import pytest

from tampkit.envs.pddlstream.pddl_scenes import pr2
from tampkit.envs.pddlstream.pddl_scenes.blocked import Blocked
from tampkit.envs.pddlstream.pddl_scenes.packing import Packing
from tampkit.envs.pddlstream.pddl_scenes.rovers import Rovers
from tampkit.programs.pddlstream import pddlblocked, pddlpacking, pddlrovers
from tampkit.programs.pddlstream.handling import read_box
from tampkit.programs.pddlstream.room import Room
from tampkit.programs.toolbox.spatial.poses import from_quaternion
from tampkit.programs.toolbox.spatial.pr2 import PR2, aimed

PROGRAMS = {Packing: pddlpacking, Blocked: pddlblocked, Rovers: pddlrovers}
SPACE = PR2.space([0.2] * 10, (-1.2, -1.4, 1.2, 1.4))
STEPS = 150


def play(scene, state, meddle):
    """Whether the program solves it. `meddle` may change each action."""
    program = PROGRAMS[type(scene)].GeneratedApproach(scene.action_space, None, {})
    program.reset(state, {})
    for _ in range(STEPS):
        state, _, solved, _, _ = scene.step(meddle(program.get_action(state)))
        if solved:
            return True
    return False


def stops_short(scene, action, parts=10):
    """Whether the scene would refuse any first part of the action's motion."""
    rovers = isinstance(scene, Rovers)
    motion = action * (np.array([1, 1, 1, 0] * 2) if rovers else np.arange(11) < 10)
    movers = [("rover0", 0, 3), ("rover1", 4, 3)] if rovers else [("robot", 0, 10)]
    start, refused = scene.observe(), False
    for _ in range(parts):
        before = {name: row.copy() for name, row in scene.rows.items()}
        scene.step(motion / parts)
        for name, first, axes in movers:
            moves = np.abs(motion[first : first + axes]).max() > 1e-3
            refused |= moves and np.array_equal(before[name], scene.rows[name])
    scene.set_state(start)
    return refused


@pytest.mark.parametrize(
    ("kind", "count", "seeds"),
    [(Packing, 5, 3), (Packing, 9, 1), (Packing, 10, 1), (Blocked, 0, 12), (Rovers, 4, 12)],
)
def test_it_solves_without_passing_through_anything(kind, count, seeds):
    def watch(action):
        assert not stops_short(scene, action)
        return action

    with closing(kind()) as scene:
        for seed in range(seeds):
            assert play(scene, scene.reset(seed=seed, options={"object_count": count})[0], watch)


def test_a_step_through_a_table_leg_would_be_noticed():
    with closing(Packing()) as scene:
        scene.reset(seed=0, options={"object_count": 1})
        scene.rows["robot"][:2] = -0.68, 0.85
        assert stops_short(scene, np.array([0.2, 0.1, *[0] * 9]))


@pytest.mark.parametrize("kind", PROGRAMS)
def test_it_recovers_when_one_action_in_ten_is_lost(kind):
    with closing(kind()) as scene:
        for seed in range(12):
            state, _ = scene.reset(seed=seed, options={"object_count": 3})
            rng = Random(seed)
            assert play(scene, state, lambda action, rng=rng: action * (rng.random() > 0.1)), seed


def test_the_toolbox_and_the_simulator_agree_on_the_tool():
    rng = Random(0)
    with closing(pr2.Pr2()) as robot:
        for _ in range(20):
            pr2.pose(robot, config := SPACE.sample(rng), pr2.OPEN)
            assert np.allclose(PR2.pose(config), from_quaternion(*robot.tool()), atol=1e-5)
        for end, beyond in ((PR2.low, -9), (PR2.high, 9)):
            limited = [3, 4, 5, 6, 8]
            stops = np.array(robot.moved([0] * 10, [beyond] * 10))
            assert np.allclose(stops[limited], end[limited], atol=2e-4)


def test_aiming_the_wrist_recovers_the_tools_orientation():
    rng = Random(0)
    for _ in range(20):
        target = PR2.pose(config := SPACE.sample(rng))
        assert np.allclose(PR2.pose(aimed((*config[:7], 0, -pi / 2, 0), target)), target)


def test_what_the_toolbox_finds_free_is_free_in_the_simulator():
    rng, verdicts = Random(0), set()
    with closing(Packing()) as scene:
        state, _ = scene.reset(seed=0, options={"object_count": 10})
        room = Room(read_box(state, "table"), [read_box(state, name) for name in scene.loose])
        for _ in range(1500):
            pr2.pose(scene.pr2, config := SPACE.sample(rng), rng.choice([pr2.OPEN, pr2.CLOSED]))
            verdicts.add((room.free(config), scene.pr2.hits(scene.obstacles, scene.pr2.links)))
    assert verdicts >= {(True, False), (False, True)}
    assert (True, True) not in verdicts
