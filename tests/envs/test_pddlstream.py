"""What the three scenes have in common. Their rules are in the two files beside this one."""

import subprocess
import sys
from contextlib import closing

import numpy as np
import pytest

import tampkit
from tampkit.envs import catalog
from tampkit.errors import UsageError
from tests.synthesis.test_external import waiting

NAMES = ["PddlPacking", "PddlBlocked", "PddlRovers"]
POSE = "pose_x pose_y pose_z pose_qx pose_qy pose_qz pose_qw"
TABLETOP = {
    "robot": "base_x base_y base_rot joint_1 joint_2 joint_3 joint_4 joint_5 joint_6 joint_7 "
    "gripper_opening grasp_active grasp_tf_x grasp_tf_y grasp_tf_z "
    "grasp_tf_qx grasp_tf_qy grasp_tf_qz grasp_tf_qw",
    "surface": f"{POSE} half_extent_x half_extent_y half_extent_z",
    "block": f"{POSE} grasp_active half_extent_x half_extent_y half_extent_z",
}
ROVERS = {
    "rover": "x y theta store_full calibrated at_home",
    "lander": "x y z",
    "objective": "x y z have_image_rover0 have_image_rover1 received_image",
    "sample": "x y z is_soil analyzed_rover0 analyzed_rover1 received_analysis",
    "obstacle": "x y z half_x half_y half_z",
}
SCATTERED = [*(f"sample{i}" for i in range(6)), *(f"obstacle{i}" for i in range(12))]


@pytest.fixture(params=NAMES)
def env(request):
    with closing(catalog.lookup(request.param).load()()) as env:
        yield env


def reset(env, seed, count=2):
    return env.reset(seed=seed, options={"object_count": count})[0]


def wander(env, steps=40):
    rng, high = np.random.default_rng(0), env.action_space.high
    states = [env.step(rng.uniform(-high, high))[0] for _ in range(steps)]
    return [state.vec(list(state)).tobytes() for state in states]


@pytest.mark.parametrize(
    ("name", "types", "objects", "limits"),
    [
        ("PddlPacking", TABLETOP, "robot table plate block0 block1", [0.2] * 10 + [1]),
        (
            "PddlBlocked",
            TABLETOP,
            "robot near_table far_table plate green0 green1 green2 blocker",
            [0.2] * 10 + [1],
        ),
        (
            "PddlRovers",
            ROVERS,
            f"rover0 rover1 lander objective0 objective1 {' '.join(SCATTERED)}",
            [0.2, 0.2, 0.4, 1] * 2,
        ),
    ],
)
def test_names_features_and_bounds_are_the_papers(name, types, objects, limits):
    with closing(catalog.lookup(name).load()()) as env:
        state = reset(env, 0)
        space = env.observation_space
        assert {kind.name: " ".join(space.type_features[kind]) for kind in space.types} == types
        assert state.get_object_names() == set(objects.split())
        assert all(len(state[obj]) == len(space.type_features[obj.type]) for obj in state)
        assert env.action_space.dtype == np.float32
        assert np.allclose([-env.action_space.low, env.action_space.high], limits)
        assert env.step(np.zeros(len(limits)))[1:4] == (-1.0, False, False)


def test_an_episode_replays_bit_for_bit_after_others(env):
    reset(env, 5)
    first = wander(env)
    reset(env, 6, count=4)
    assert wander(env) != first
    reset(env, 5)
    assert wander(env) == first


def test_a_set_state_goes_on_bit_for_bit(env):
    reset(env, 5)
    wander(env)
    state = env.step(np.zeros(env.action_space.shape))[0]
    first = wander(env)
    env.set_state(state)
    assert wander(env) == first


def test_an_observation_is_a_copy(env):
    state = reset(env, 5)
    before = state.vec(list(state))
    for obj in state:
        state[obj][:] = 9
    after = env.step(np.zeros(env.action_space.shape))[0]
    assert np.array_equal(after.vec(list(after)), before)


def test_bad_calls_are_refused_with_the_fix(env):
    with pytest.raises(UsageError, match="Reset it first"):
        env.render()
    with pytest.raises(UsageError, match="cannot be built with object count 21"):
        reset(env, 0, count=21)
    other, state = reset(env, 0, count=3), reset(env, 0)
    for bad in (other, np.zeros(3)):
        with pytest.raises(UsageError, match="this instance's objects"):
            env.set_state(bad)
    state[next(iter(state))][0] = np.nan
    with pytest.raises(UsageError, match="must be finite"):
        env.set_state(state)


@pytest.mark.parametrize("name", NAMES)
def test_every_buildable_count_builds(name):
    spec = catalog.lookup(name)
    with closing(spec.load()()) as env:
        sizes = [len(reset(env, count, count).data) - count for count in spec.buildable]
    assert len(set(sizes)) == 1


@pytest.mark.parametrize("name", NAMES)
def test_the_checker_passes_it(name):
    assert [finding for finding in tampkit.check(name) if not finding.ok] == []


def test_nothing_is_printed_and_bullet_does_not_grow():
    code = """
from tampkit.envs import catalog
import pybullet
for name in ("PddlPacking", "PddlRovers"):
    env, bodies = catalog.lookup(name).load()(), set()
    for seed in range(2):
        env.reset(seed=seed, options={"object_count": 3})
        env.render()
        bodies.add(env._scene._studio.getNumBodies())
    env.close()
    assert len(bodies) == 1 and not pybullet.isConnected()
"""
    assert subprocess.check_output([sys.executable, "-c", code]) == b""


def test_with_source_the_agent_has_the_scenes_and_nothing_else_of_ours(tmp_path):
    with waiting(tmp_path / "run", "PddlPacking", "--source", "--counts", 1) as agent:
        printed = agent.python("""
import os, pddl_scenes, tampkit
from pddl_scenes.packing import Packing
env, own, step = make_env(), Packing(), np.full(11, 0.1)
env.reset(0, {"object_count": 2})
state, _ = own.reset(seed=7, options={"object_count": 2})
env.set_state(state)
print(str(env.step(step)[0]) == str(own.step(step)[0]) != str(state))
print(os.listdir(*tampkit.__path__), "specs.py" in os.listdir(*pddl_scenes.__path__))
""")
    assert printed.startswith("True\n['guest'] False\n")
