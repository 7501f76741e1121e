"""Each environment plays in a process of its own, as KinDER's type tables are global."""

import hashlib
import os
import re
import sys
from functools import cache
from importlib.util import find_spec
from pathlib import Path

import numpy as np
import pymunk
import pytest

from tampkit import processes
from tampkit.envs import catalog
from tampkit.envs.kinder.stock import constructor
from tampkit.errors import TampkitError, UsageError

LARGEST_SEED = 2**63 - 1
KINDER = [spec.name for spec in catalog.CATALOG if spec.source == ("kindergarden",)]


def vector(state):
    return state if isinstance(state, np.ndarray) else np.concatenate([state[o] for o in state])


def start(name, count=None, seed=0):
    spec = catalog.lookup(name)
    env = spec.load()()
    return env, env.reset(seed=seed, options={"object_count": count or spec.counts[0]})[0]


def play(env, seed, count, steps, pictures=None):
    """A digest of each observation, under random actions. Draws halfway if given a list."""
    state, info = env.reset(seed=seed, options={"object_count": count})
    space, rng, states = env.action_space, np.random.default_rng(seed), [state]
    for step in range(steps):
        if pictures is not None and step == steps // 2:
            pictures.append(env.render())
        states.append(env.step(rng.uniform(space.low, space.high).astype(space.dtype))[0])
    assert info == {}
    return [hashlib.sha256(vector(state).tobytes()).hexdigest() for state in states]


def forbid_downloads_and_writes():
    package = str(Path(find_spec("kinder").origin).parent)

    def audit(event, arguments):
        assert event not in ("socket.connect", "socket.getaddrinfo"), arguments
        writes = event == "os.mkdir" or (event == "open" and arguments[2] & os.O_CREAT)
        assert not (writes and str(arguments[0]).startswith(package)), arguments

    sys.dont_write_bytecode = True
    sys.addaudithook(audit)


def survey(name):
    forbid_downloads_and_writes()
    spec = catalog.lookup(name)
    count, other = spec.design_counts[-1], spec.counts[0]
    steps = 2 if spec.family == "dynamic3d" else 10
    env, pictures = spec.load()(), []
    fresh = play(env, LARGEST_SEED, count, steps)
    types = sorted(kind.name for kind in env.observation_space.types)
    different = play(env, 1, other, steps)
    reused = play(env, LARGEST_SEED, count, steps, pictures)
    space = env.observation_space
    assert types == sorted(kind.name for kind in space.types)
    assert set(space.type_features) == space.types
    flat = hasattr(space, "constant_objects")
    env.close()
    episodes = {"fresh": fresh, "different": different, "reused": reused}
    return episodes | {"picture": pictures[0], "flat": flat}


@cache
def surveyed(name):
    return processes.call(survey, name=name)


@pytest.mark.parametrize("name", KINDER)
def test_an_episode_depends_on_seed_and_count_alone_and_not_on_pictures(name):
    result = surveyed(name)
    assert result["reused"] == result["fresh"]
    assert result["different"][0] != result["fresh"][0]
    assert len(set(result["fresh"])) > 1


@pytest.mark.parametrize("name", KINDER)
def test_the_picture_shows_something(name):
    picture = surveyed(name)["picture"]
    assert picture.dtype == np.uint8
    assert picture.shape[2] == 3
    assert 630 <= max(picture.shape) <= 640
    assert (np.abs(picture - np.median(picture, axis=(0, 1))) > 40).mean() > 0.002


@pytest.mark.parametrize("name", KINDER)
def test_only_fixed_environments_are_flat(name):
    assert surveyed(name)["flat"] == catalog.lookup(name).fixed


def go_back(name):
    from relational_structs import ObjectCentricState

    env, first = start(name)
    action = env.action_space.high / 2
    action[-1] = 0  # MuJoCo's finger joints are not in the state.
    expected = env.step(action)[0]
    env.step(action)
    flat = isinstance(first, np.ndarray)
    env.set_state(first if flat else ObjectCentricState(first.data, first.type_features))
    with pytest.raises(UsageError, match="The state must"):
        env.set_state(np.zeros(3))
    return float(np.abs(vector(env.step(action)[0]) - vector(expected)).max())


@pytest.mark.parametrize(
    ("name", "tolerance"),
    [("PushPullHook2D", 0), ("DynObstruction2D", 1e-3), ("Packing3D", 1e-6), ("Shelf3D", 0.05)],
)
def test_an_observed_state_can_be_set(name, tolerance):
    assert processes.call(go_back, name=name) <= tolerance


def toss():
    env, _ = start("Tossing3D")
    space, ends = env.action_space, []
    for speed in (0, 5):
        env.reset(seed=0, options={"object_count": 1})
        state = env.step(np.array([0] * 11 + [speed] + [0] * 6, space.dtype))[0]
        ends.append(float(state.get(state.get_object_from_name("robot"), "pos_arm_joint1")))
    return {"low": space.low, "high": space.high, "turned": ends[1] - ends[0]}


def test_tossing_takes_velocity_targets():
    result = processes.call(toss)
    assert list(result["high"][10:]) == [1] + [60] * 7
    assert list(result["low"][10:]) == [0] + [-60] * 7
    assert result["turned"] > 0.05


def peak_megabytes(name):
    env, _ = start(name)
    for count in range(1, 13):  # All twelve simulators at once would take 1.4 GB.
        env.reset(seed=count, options={"object_count": count})
    return int(re.search(r"VmHWM:\s*(\d+)", Path("/proc/self/status").read_text())[1]) / 1024


@pytest.mark.skipif(sys.platform != "linux", reason="reads /proc")
def test_cycling_through_counts_stays_small():
    assert processes.call(peak_megabytes, name="Table3D") < 1200


def pictures_of(seeds):
    env, _ = start("Obstruction2D", count=2)
    return [env.reset(seed=n, options={"object_count": 2}) and env.render() for n in seeds]


def test_a_picture_keeps_nothing_of_the_one_before():
    first, other, again = processes.call(pictures_of, seeds=[1, 2, 1])
    assert (first == again).all()
    assert (first != other).any()


def draw_without_opengl():
    os.environ["MUJOCO_GL"] = "osmesa"
    sys.modules["OpenGL"] = None
    env, _ = start("Shelf3D")
    env.step(env.action_space.high)
    env.render()


def test_only_a_picture_needs_opengl_and_the_error_names_the_fix():
    with pytest.raises(TampkitError, match=r"^MuJoCo cannot draw.*apt-get install libosmesa6"):
        processes.call(draw_without_opengl)


def test_shapes_added_during_a_step_keep_their_order():
    constructor("DynPushPullHook2D")
    space, body = pymunk.Space(), pymunk.Body(1, 1)
    shapes = [pymunk.Circle(body, 1) for _ in range(50)]
    body.velocity_func = lambda *_: space.add(*shapes)
    space.add(body)
    space.step(0.1)
    assert list(space.shapes) == shapes
