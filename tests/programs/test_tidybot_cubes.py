"""The TidyBot's pinches, handfuls and stances among small cubes, with no simulator."""

from itertools import product
from math import pi, sin

import numpy as np
import pytest

from tampkit.programs.toolbox.spatial.poses import upright
from tampkit.programs.toolbox.spatial.solids import Box
from tampkit.programs.toolbox.tidybot import aisle, heaps
from tampkit.programs.toolbox.tidybot.handfuls import handfuls
from tampkit.programs.toolbox.tidybot.kinematics import config_of
from tampkit.programs.toolbox.tidybot.kitchen import BACK, FRONT, ISLAND
from tampkit.programs.toolbox.tidybot.motion import straight_line
from tampkit.programs.toolbox.tidybot.pinches import pinches, rooms
from tampkit.programs.toolbox.tidybot.routes import World
from tampkit.programs.toolbox.tidybot.scene import Body
from tampkit.programs.toolbox.tidybot.servo import joint_space

SPACE = joint_space()
GATE = aisle.stance((0.995, 1.09, 0.016), 0.72)


def cube(name, x, y):
    return Body(name, (x, y, 0.01), upright((x, y, 0.01)), (0, 0, 0), (0.01, 0.01, 0.01))


def closes_along(aim, yaw):
    return abs(aim.pose[:2, 0] @ (np.cos(yaw), np.sin(yaw))) == pytest.approx(1, abs=1e-6)


def base_gap(obstacles, configs):
    return World(obstacles, 0.0).gaps(configs)[:, 0].min()


def test_a_neighbour_leaves_room_only_for_pinches_across_it():
    cubes = [cube("a", 0, 0), cube("b", 0.026, 0)]
    options = [pinch for pinch in pinches(cubes[0], 0.0) if not pinch.off_centre]
    room = rooms(options, {each.name: each.box for each in cubes})
    assert [gap > 0 for gap in room] == [abs(sin(pinch.yaw)) > 0.5 for pinch in options]
    assert room.max() > 0


def test_the_best_handful_closes_along_a_row():
    cubes = np.array([(-0.012, 0, 0), (0, 0, 0), (0.012, 0, 0), (0.1, 0.1, 0)])
    pinch, catch = max(handfuls(cubes, 0.006, [0, pi / 2], [0], 2), key=lambda found: found[1])
    assert (pinch.yaw, *pinch.point[:2]) == pytest.approx((0, 0, 0))
    assert catch == pytest.approx(3, abs=0.1)


@pytest.mark.parametrize(("edge", "facing"), [(BACK, 0.0), (FRONT, pi)])
def test_a_stance_at_a_counter_keeps_the_base_off_it(edge, facing):
    for x, yaw in product((0.35, 0.5, 0.65), np.linspace(-3, 3, 13)):
        aim = heaps.stance((x, 0.0, 0.5), yaw, 0.2, edge, facing)
        assert closes_along(aim, yaw)
        assert base_gap([ISLAND], [config_of(aim)]) > 0


def test_every_cube_in_the_aisle_has_a_stance_that_fits_and_is_square_to_it():
    for x, y, yaw in product(np.linspace(1, 2, 11), (-1, 0, 1), (0.0, 0.7, -1.2)):
        aim, _ = aisle.quickest(GATE, (x, y, 0.016), yaw, SPACE.speed)
        assert aim.reachable()
        assert closes_along(aim, yaw)
        assert base_gap(aisle.SIDES, [config_of(aim), config_of(aisle.raised(aim, 2))]) > 0


def test_a_base_that_turns_across_the_aisle_is_kept_off_the_counter():
    start, end = aisle.stance((1.2, 0, 0.05), 1.0), aisle.stance((1.9, 0, 0.05), -0.05)
    line = straight_line(SPACE, start, end)
    assert base_gap(aisle.SIDES, line) < 0
    assert base_gap(aisle.SIDES, list(map(aisle.hugged, line))) > 0


def test_a_raised_hand_is_straight_above_and_a_step_away_for_each_notch():
    above = aisle.raised(GATE, 2)
    assert above[:2] == pytest.approx(GATE[:2])
    assert above.z - GATE.z > 0.03
    assert SPACE.steps(config_of(GATE), config_of(above)) == 2


def test_a_wall_beside_a_cube_blocks_the_knuckles_before_the_pads():
    wall = {"wall": Box.between((0.045, -1, 0), (0.06, 1, 0.05))}
    across, *_, along = pinches(cube("a", 0, 0), 0.0)[::3]
    assert (rooms([across, along], wall) > 0).tolist() == [False, True]
