"""The rules of PddlRovers, as its task text states them."""

from itertools import combinations
from math import pi

import numpy as np
import pytest
import shapely

from tampkit.envs.pddlstream.pddl_scenes.rovers import Rovers

SAMPLE, CALIBRATE, IMAGE, NOTHING, SEND, DROP = -0.9, -0.5, -0.1, 0.0, 0.5, 0.9


@pytest.fixture
def scene():
    """Two objectives, with the pillars and samples in rows along the side walls."""
    scene = Rovers()
    scene.reset(seed=0, options={"object_count": 2})
    put(scene, objective0=(0.5, 2), objective1=(2, 2))
    put(scene, **{f"obstacle{i}": (-2.3, i * 0.15 - 1) for i in range(4, 12)})
    put(scene, **{f"sample{i}": (2.2, i * 0.4 - 2) for i in range(6)})
    return scene


def put(scene, **rows):
    state = scene.observe()
    for name, values in rows.items():
        state[state.get_object_from_name(name)][: len(values)] = values
    scene.set_state(state)


def act(scene, operator, motion=(0, 0, 0), other=(0, 0, 0, NOTHING)):
    return scene.step(np.array([*motion, operator, *other]))[2]


def flags(scene, name):
    return scene.rows[name][-3:].tolist()


def test_a_reset_keeps_its_clearances(scene):
    def square(name, half):
        return shapely.Point(scene.rows[name][:2]).buffer(half, cap_style="square")

    for seed in range(20):
        scene.reset(seed=seed, options={"object_count": 4})
        mounds = [square(f"obstacle{i}", 0.25) for i in range(4)]
        pillars = [square(f"obstacle{i}", 0.05) for i in range(4, 12)]
        samples = [square(f"sample{i}", 0.0375 if i < 3 else 0.05) for i in range(6)]
        objectives = [square(f"objective{i}", 0.035) for i in range(4)]
        assert all(sum(shapely.contains(mound, objectives)) == 1 for mound in mounds)
        assert [scene.rows[f"sample{i}"][3] for i in range(6)] == [0, 0, 0, 1, 1, 1]
        assert not any(a.intersects(b) for a, b in combinations(mounds + pillars, 2))
        for i, sample in enumerate(samples):
            assert shapely.distance(sample, mounds + pillars + samples[:i]).min() >= 0.2
        homes = shapely.MultiPoint([(1, -1.75), (-1, -1.75)])
        assert shapely.distance(homes, pillars + samples).min() >= 0.5999


@pytest.mark.parametrize(("dx", "moves"), [(-0.17, True), (-0.18, False)])
def test_the_divider_stops_a_rover_and_its_turn_but_not_its_operator(scene, dx, moves):
    put(scene, rover0=(0.4, 1, 0))
    act(scene, CALIBRATE, (dx, 0, 0.3), other=(0.1, 0, 0, NOTHING))
    assert scene.rows["rover0"][:3] == pytest.approx((0.4 + dx * moves, 1, 0.3 * moves))
    assert scene.rows["rover0"][4] == 1
    assert scene.rows["rover1"][0] == pytest.approx(-0.9)


@pytest.mark.parametrize("start", [(-1.1, -2), (-2, 0), (-1.4, 2)])
def test_the_lander_pillars_and_mounds_stop_a_rover(scene, start):
    put(scene, rover1=start)
    act(scene, NOTHING, other=(-0.2, 0, 0, NOTHING))
    assert scene.rows["rover1"][:2] == pytest.approx(start)


def test_sampling_needs_a_near_sample_and_an_empty_store(scene):
    put(scene, rover0=(1.94, -2))
    act(scene, SAMPLE)
    assert flags(scene, "sample0") == [0, 0, 0]
    act(scene, SAMPLE, (0.02, 0, 0))
    assert (flags(scene, "sample0"), scene.rows["rover0"][3]) == ([1, 0, 0], 1)
    put(scene, rover0=(2, -1.6))
    act(scene, SAMPLE)
    assert flags(scene, "sample1") == [0, 0, 0]
    act(scene, DROP)
    act(scene, SAMPLE)
    assert flags(scene, "sample0") == flags(scene, "sample1") == [1, 0, 0]


def test_each_image_uses_up_a_calibration_and_is_of_the_nearest_one_needed(scene):
    put(scene, rover0=(1.5, 1, 0))
    seen = []
    for operator in (IMAGE, CALIBRATE, IMAGE, IMAGE, CALIBRATE, IMAGE, CALIBRATE, IMAGE):
        act(scene, operator)
        images = [flags(scene, f"objective{i}")[0] for i in range(2)]
        seen.append("".join(f"{flag:g}" for flag in (*images, scene.rows["rover0"][4])))
    assert seen == ["000", "001", "010", "010", "011", "110", "111", "111"]


@pytest.mark.parametrize(
    ("pose", "pillar", "visible"),
    [
        ((0.5, -0.05, -pi / 2), (-2, 0), True),
        ((0.5, -0.05, pi / 2), (-2, 0), False),
        ((0.5, -0.05, -pi / 2), (0.5, 1), False),
        ((-0.5, 1, 0), (-2, 0), True),
    ],
    ids=["camera in range", "camera out of range", "behind a pillar", "over the divider"],
)
def test_sight_is_one_ray_from_the_camera(scene, pose, pillar, visible):
    put(scene, rover0=pose, obstacle4=pillar)
    act(scene, CALIBRATE)
    assert scene.rows["rover0"][4] == visible


@pytest.mark.parametrize(("place", "sent"), [((1, -1.75), 1), ((2, 1), 0)])
def test_sending_needs_the_lander_in_sight_and_sends_only_ones_own(scene, place, sent):
    put(scene, rover0=place, objective0=(0.5, 2, 0.2, 1, 0), objective1=(2, 2, 0.2, 0, 1))
    act(scene, SEND)
    assert (flags(scene, "objective0"), flags(scene, "objective1")) == ([1, 0, sent], [0, 1, 0])


@pytest.mark.parametrize(
    ("selector", "store"), [(-1, 1), (-0.67, 1), (-0.66, 0), (0, 0), (0.66, 0), (1, 0)]
)
def test_the_selector_has_six_equal_bands(scene, selector, store):
    put(scene, rover0=(2.1, -2), rover1=(-1, -1.75, 0, 1))
    act(scene, selector, other=(0, 0, 0, selector))
    assert (scene.rows["rover0"][3], scene.rows["rover1"][3]) == (store, selector < 2 / 3)


@pytest.mark.parametrize(
    "flaw",
    [
        {"sample3": (2.2, -0.8, 0, 1, 1, 0, 0)},
        {"sample0": (2.2, -2, 0, 0, 1, 0, 0)},
        {"objective1": (2, 2, 0.2, 1, 0, 0)},
        {"rover1": (-1, -1.75, 0, 1)},
        {"rover1": (-1, -1.49)},
        {"rover0": (1, -1.75, pi - 0.41)},
    ],
)
def test_the_goal_needs_each_of_its_parts(scene, flaw):
    put(scene, objective0=(0.5, 2, 0.2, 1, 0, 1), objective1=(2, 2, 0.2, 1, 0, 1))
    put(scene, sample0=(2.2, -2, 0, 0, 1, 0, 1), sample3=(2.2, -0.8, 0, 1, 1, 0, 1))
    put(scene, rover0=(1, -1.51, 0.39 - pi))
    assert act(scene, NOTHING)
    put(scene, **flaw)
    assert not act(scene, NOTHING)
