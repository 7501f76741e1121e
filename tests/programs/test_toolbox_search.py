"""Straight lines in joint space, and path search."""

from itertools import pairwise
from math import pi
from random import Random

import pytest

from tampkit.programs.toolbox.joints import JointSpace
from tampkit.programs.toolbox.search import direct_path, explore, find_path, shorten

SPACE = JointSpace((0, 0, -pi), (1, 1, pi), speed=(0.05, 0.05, 0.2), circular=(2,))
START, GOAL = (0.1, 0.1, 3.0), (0.9, 0.1, -3.0)


def outside_wall(point):
    return not (0.4 < point[0] < 0.6 and point[1] < 0.8)


def outside_full_wall(point):
    return not 0.4 < point[0] < 0.6


def assert_walkable(path):
    assert all(map(outside_wall, path))
    assert all(SPACE.steps(a, b) <= 1 for a, b in pairwise([START, *path]))


def test_a_line_runs_its_slowest_axis_at_full_speed_and_turns_the_short_way():
    line = SPACE.line(START, GOAL)
    assert len(line) == 16
    assert line[-1] == GOAL
    assert all(abs(theta) >= 3 for _, _, theta in line)
    assert SPACE.line(START, START) == []


@pytest.mark.parametrize("step", range(16))
def test_a_direct_path_is_refused_for_any_one_bad_step(step):
    bad = SPACE.line(START, GOAL)[step]
    assert direct_path(SPACE, lambda point: point != bad, START, GOAL) is None


@pytest.mark.parametrize("seed", range(10))
def test_a_found_path_goes_round_the_wall_one_step_at_a_time(seed):
    path = find_path(SPACE, outside_wall, START, [GOAL], Random(seed))
    assert path[-1] == GOAL
    assert_walkable(path)


def test_search_settles_for_the_goal_that_can_be_reached():
    def valid(point):
        return outside_wall(point) and not 0.6 < point[0] < 0.7

    start, near, far = (0.35, 0.1, 0.0), (0.75, 0.1, 0.0), (0.1, 0.9, 0.0)
    assert find_path(SPACE, valid, start, [near, far], Random(0))[-1] == far


def test_search_gives_up_when_there_is_no_way():
    assert find_path(SPACE, outside_full_wall, START, [GOAL], Random(0), samples=50) is None
    assert find_path(SPACE, outside_wall, START, [], Random(0)) is None


def test_exploring_yields_only_paths_that_end_in_the_goal():
    paths = list(explore(SPACE, outside_wall, START, lambda p: p[0] > 0.7, Random(0), samples=150))
    assert paths
    for path in paths:
        assert path[-1][0] > 0.7
        assert_walkable(path)


def test_shortening_straightens_a_needless_bend():
    bend = (0.5, 0.9, 0.0)
    path = SPACE.line(START, bend) + SPACE.line(bend, GOAL)
    assert len(shorten(SPACE, lambda point: True, START, path, Random(0), tries=200)) == 16
