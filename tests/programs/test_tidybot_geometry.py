"""The TidyBot's closed-form kinematics, straight lines, routes and grasps, with no simulator."""

from itertools import pairwise
from math import dist, pi
from random import Random

import numpy as np
import pytest

from tampkit.programs.toolbox.spatial.poses import apply, from_rpy, inverse, upright
from tampkit.programs.toolbox.spatial.solids import Box
from tampkit.programs.toolbox.tidybot.grasping import box_grasps
from tampkit.programs.toolbox.tidybot.kinematics import CHAIN, DOWN, Aim, aim_of, config_of
from tampkit.programs.toolbox.tidybot.motion import straight_line
from tampkit.programs.toolbox.tidybot.routes import World
from tampkit.programs.toolbox.tidybot.servo import joint_space

SPACE = joint_space()
RANGES = ((-1, 1), (-1, 1), (0.02, 0.5), (-3, 3), (0.6, DOWN), (0.5, 0.65), (-1, 1), (-1, 1))


def random_aims(count):
    rng = Random(0)
    return [Aim(*(rng.uniform(*span) for span in RANGES)) for _ in range(count)]


def longest_step(start, path):
    return max(SPACE.distance(a, b) for a, b in pairwise([start, *path]))


def test_the_closed_form_agrees_with_the_full_chain_and_inverts():
    for aim in random_aims(50):
        config = config_of(aim)
        assert aim.reachable()
        assert CHAIN.pose(config) == pytest.approx(aim.pose, abs=1e-4)
        assert aim_of(config) == pytest.approx(aim)


def test_an_aim_out_of_reach_is_known_and_stays_within_the_joint_limits():
    for aim in (Aim(0, 0, 0.02, 0, DOWN, reach=1.2), Aim(0, 0, 0.6, 0, -1.0, reach=0.1)):
        assert not aim.reachable()
        assert (np.abs(config_of(aim)) <= CHAIN.high).all()


def test_a_straight_line_is_straight_and_within_the_speed_limits():
    for start, end in pairwise(random_aims(20)):
        path = straight_line(SPACE, start, end)
        assert aim_of(path[-1])[:3] == pytest.approx(end[:3])
        assert longest_step(config_of(start), path) < 1.15
        for point in (aim_of(config)[:3] for config in path):
            detour = dist(start[:3], point) + dist(point, end[:3])
            assert detour == pytest.approx(dist(start[:3], end[:3]))


def test_pace_slows_a_straight_line():
    start = Aim(0, 0, 0.1, 0, 1.0, 0.6)
    assert len(straight_line(SPACE, start, start.moved(x=0.2), pace=0.02)) == 10


@pytest.mark.parametrize(
    ("low", "high", "start", "goal"),
    [
        ((0.4, -0.3, 0), (0.7, 0.3, 0.45), (0, 0, 0.6, 0), (2.2, 0, 0.6, 0)),
        ((0.1, -0.3, 0), (0.6, 0.3, 0.3), (-0.2, 0, 0.05, 0), (0.2, 0, 0.4, 0)),
        ((0.12, -2, 0), (0.4, 2, 2), (0, -0.6, 0.1, -1), (0, 0.6, 0.1, 1)),
        ((-0.3, 0.2, 0), (0.1, 0.3, 0.08), (0, 0, 0.03, 0), (0, 0.5, 0.03, 0)),
    ],
    ids=["the base goes round", "the base waits for the arm", "it backs off", "the hand goes over"],
)
def test_a_route_avoids_what_the_straight_line_hits(low, high, start, goal):
    world = World([Box.between(low, high)], gap=0.05)
    start, goal = (config_of(Aim(*end, pitch=1.0, reach=0.65)) for end in (start, goal))
    assert min(world.clearances(SPACE.line(start, goal))) < 0
    route = world.route(SPACE, start, goal, Random(0))
    assert min(world.clearances(route)) > 0
    assert route[-1] == pytest.approx(goal)
    assert longest_step(start, route) <= 1.001


def test_a_load_counts_as_part_of_the_robot():
    aim = Aim(0, 0, 0.1, 0, DOWN, 0.5)
    post = [Box.between((0.2, -0.1, 0), (0.3, 0.1, 0.2))]
    rod = Box(upright((0.1, 0, 0.1)), (0.15, 0.01, 0.01)).placed(inverse(aim.pose))
    assert World(post, 0.0).clearances([config_of(aim)])[0] > 0
    assert World(post, 0.0, rod).clearances([config_of(aim)])[0] < 0


@pytest.mark.parametrize(("pitch", "heading"), [(1.0, None), (DOWN, 0.3)])
def test_grasps_of_a_propped_rod_lie_on_it_and_close_across_it(pitch, heading):
    rod = Box(from_rpy((1.0, 0.2, 0.04), 0.15, 0.0, 0.7), (0.015, 0.15, 0.015))
    grasps = box_grasps(rod, pitch, 0.5, offset=0.1, heading=heading)
    local = [apply(inverse(rod.pose), aim[:3]) for aim, _ in grasps]
    assert sorted(along for _, along, _ in local) == pytest.approx([-0.1, 0.1], abs=0.002)
    assert all(abs(across) < 1e-9 and abs(up) < 0.006 for across, _, up in local)
    for aim, width in grasps:
        assert width == pytest.approx(0.03)
        assert abs(aim.pose[:3, 0] @ rod.pose[:3, 0]) == pytest.approx(1)


def test_a_box_wider_than_the_hand_has_no_grasp():
    assert box_grasps(Box(upright((0, 0, 0.05), pi / 5), (0.05, 0.05, 0.05)), DOWN, 0.5) == []
