"""The rules of the PR2's two scenes, as their task texts state them."""

from contextlib import closing
from itertools import combinations
from math import pi, radians

import numpy as np
import pytest

from tampkit.envs.pddlstream.pddl_scenes.blocked import Blocked
from tampkit.envs.pddlstream.pddl_scenes.packing import Packing
from tampkit.programs.toolbox.spatial.poses import from_quaternion, from_rpy, quaternion, upright
from tampkit.programs.toolbox.spatial.pr2 import PR2, aimed

CLOSE, OPEN = -1, 1
TABLE_TOP = 0.73


@pytest.fixture
def packing():
    with closing(Packing()) as scene:
        scene.reset(seed=0, options={"object_count": 2})
        put(scene, "block1", upright((0.2, -0.5, 0.78)))
        yield scene


@pytest.fixture
def blocked():
    with closing(Blocked()) as scene:
        scene.reset(seed=0, options={"object_count": 1})
        yield scene


def edit(scene, name, start, values):
    state = scene.observe()
    state[state.get_object_from_name(name)][start : start + len(values)] = values
    scene.set_state(state)


def put(scene, name, pose):
    edit(scene, name, 0, [*pose[:3, 3], *quaternion(pose)])


def pose_of(scene, name):
    return from_quaternion(scene.rows[name][:3], scene.rows[name][3:7])


def tool(scene):
    return PR2.pose(scene.rows["robot"][:10])


def place_tool(scene, target):
    """Put the robot on the side of less x, with its tool at `target`."""
    x, y = target[:2, 3]
    seed = aimed((x - 0.95, y, -pi / 2, 1.9, 0, 1.6, -0.9, 0, 0, 0), target)
    edit(scene, "robot", 0, PR2.solve(target, seed, tolerance=1e-6))


def act(scene, *motion, gripper=0):
    return scene.step(np.array([*motion, *[0] * (10 - len(motion)), gripper]))[2]


def hold(scene, name, pose):
    """Grasp a block that hangs at `pose`, from above."""
    place_tool(scene, from_rpy(pose[:3, 3] + (0, 0, 0.04), 0, pi / 2, 0))
    put(scene, name, pose)
    act(scene, gripper=CLOSE)
    assert scene.held == name


def test_blocks_start_on_the_table_clear_of_each_other_and_the_plate(packing):
    for seed in range(10):
        packing.reset(seed=seed, options={"object_count": 10})
        blocks = list(packing.loose.values())
        assert all(block.within(*packing.tables) for block in blocks)
        assert [block.bottom for block in blocks] == pytest.approx([TABLE_TOP] * 10)
        pairs = combinations([*blocks, packing.plate], 2)
        assert min(a.footprint.distance(b.footprint) for a, b in pairs) >= 0.05
    assert tool(packing)[2, 0] == pytest.approx(-1, abs=0.01)


def test_the_pen_turns_and_shifts_as_one(blocked):
    yaws = set()
    for seed in range(20):
        blocked.reset(seed=seed, options={"object_count": 0})
        pen = pose_of(blocked, "green0")
        assert np.abs(pen[:2, 3] - (4.5, 0.3)).max() <= 0.03
        parts = [blocked.solid("blocker"), *blocked.walls]
        local = [(part.centre - pen[:3, 3]) @ pen[:3, :3] for part in parts]
        expected = [(-0.15, 0, 0), (0.15, 0, 0), (0.075, 0.15, 0), (0.075, -0.15, 0)]
        assert np.allclose(local, expected, atol=1e-5)
        assert all(np.allclose(part.axes, pen[:3, :3], atol=1e-5) for part in parts)
        yaws.add(tuple(np.sign(pen[:2, 0])))
    assert len(yaws) == 4


def test_three_axes_wrap_and_the_rest_stop(packing):
    edit(packing, "robot", 0, [-4.9, 4.9, 3.1, 2.2, 1.3, 3.8, -0.1, 3.1, -0.1, 3.1])
    act(packing, -0.2, *[0.2] * 9)
    over = 3.3 - 2 * pi
    expected = [-5, 5, over, 2.2854, 1.3963, 3.9, 0, over, 0, over]
    assert packing.rows["robot"][:10] == pytest.approx(expected, abs=1e-4)


def test_a_move_that_collides_is_undone_but_the_gripper_still_acts(packing):
    edit(packing, "robot", 0, [-0.6, 0.0])
    act(packing, 0.2, 0, 0, 0.1, gripper=CLOSE)
    assert packing.rows["robot"][[0, 3, 10]] == pytest.approx([-0.6, 0.677, 0])


@pytest.mark.parametrize(("y", "moves"), [(0.0, True), (0.5, False)])
def test_the_base_fits_under_the_table_but_not_through_a_leg(packing, y, moves):
    edit(packing, "robot", 0, [-0.7, y])
    act(packing, 0.15)
    assert (packing.rows["robot"][0] > -0.6) == moves


@pytest.mark.parametrize(("depth", "moves"), [(-0.002, True), (0.003, False)])
def test_the_held_block_collides_with_other_blocks(packing, depth, moves):
    put(packing, "block1", upright((0.0, 0.4, 0.78)))
    hold(packing, "block0", upright((-0.17, 0.4, 0.85)))
    act(packing, 0.1 + depth)
    assert (packing.rows["block0"][0] > -0.1) == moves


def test_the_walls_of_the_pen_stop_the_hand(blocked):
    for name, y in (("green0", -0.5), ("blocker", -0.4)):
        put(blocked, name, upright((4.7, y, 0.801)))
    x, y, _ = blocked.walls[0].centre
    place_tool(blocked, from_rpy((x, y - 0.2, 0.86), 0, pi / 2, 0))
    act(blocked, gripper=CLOSE)
    act(blocked, 0, 0.2)
    assert tool(blocked)[1, 3] == pytest.approx(y - 0.2, abs=1e-4)
    blocked.walls = []
    blocked.refresh()
    act(blocked, 0, 0.2)
    assert tool(blocked)[1, 3] == pytest.approx(y, abs=1e-4)


@pytest.mark.parametrize(
    ("scene", "name", "window"),
    [("packing", "block0", (0.06, 0.035, 0.035)), ("blocked", "green0", (0.045, 0.035, 0.07))],
)
def test_a_grasp_needs_the_centre_in_the_window(request, scene, name, window):
    scene = request.getfixturevalue(scene)
    place_tool(scene, upright((-2, 0, 1)))
    start = scene.observe()
    for offset in [*np.diag(window), *-np.diag(window)]:
        for scale, taken in ((0.98, name), (1.02, None)):
            scene.set_state(start)
            put(scene, name, tool(scene) @ upright(offset * scale))
            act(scene, gripper=CLOSE)
            assert scene.held == taken
            assert scene.rows["robot"][12:15] == pytest.approx(
                offset * scale * bool(taken), abs=1e-5
            )


@pytest.mark.parametrize(("degrees", "taken"), [(24, True), (-24, True), (26, False), (90, False)])
def test_a_penned_grasp_must_be_near_horizontal(blocked, degrees, taken):
    place_tool(blocked, from_rpy((2, 0, 0.9), 0, radians(degrees), 0.5))
    put(blocked, "green0", upright((2, 0, 0.9)))
    act(blocked, gripper=CLOSE)
    assert bool(blocked.held) == taken


def test_the_nearest_block_is_taken_and_moves_with_the_tool(packing):
    put(packing, "block0", tool(packing) @ upright((0.05, 0, 0)))
    put(packing, "block1", tool(packing) @ upright((-0.03, 0, 0)))
    act(packing, gripper=CLOSE)
    put(packing, "block0", upright((0, 0.4, 0.78)))
    act(packing, -0.1, 0.1, 0.2, 0.1, 0.1)
    assert packing.held == "block1"
    assert np.allclose(
        pose_of(packing, "block1"), tool(packing) @ upright((-0.03, 0, 0)), atol=1e-5
    )


@pytest.mark.parametrize(
    ("x", "y", "bottom"), [(0, 0, 0.731), (0, 0.16, 0.731), (0, 0.3, 0.73), (0, 0.8, 0)]
)
def test_a_block_falls_level_onto_the_highest_surface_under_it(packing, x, y, bottom):
    hold(packing, "block0", from_rpy((x, y, 1.0), 0.3, 0, 0.4))
    act(packing, gripper=OPEN)
    assert np.allclose(pose_of(packing, "block0"), upright((x, y, bottom + 0.05), 0.4), atol=1e-5)
    assert packing.rows["robot"][10:] == pytest.approx([0.548, 0, 0, 0, 0, 0, 0, 0, 1])


@pytest.mark.parametrize(("x", "dropped"), [(0.071, True), (0.069, False), (0.0, False)])
def test_a_drop_onto_another_block_is_refused(packing, x, dropped):
    put(packing, "block1", upright((0, 0.3, 0.78)))
    hold(packing, "block0", upright((x, 0.3, 0.95)))
    act(packing, gripper=OPEN)
    assert (packing.held is None, packing.rows["robot"][10] > 0.5) == (dropped, dropped)


def test_a_drop_onto_the_robots_own_base_is_refused(packing):
    edit(packing, "robot", 3, [0.3, -0.343, 1.2, -2.3])
    assert np.abs(tool(packing)[:2, 3] - (-1, 0)).max() < 0.33
    put(packing, "block0", tool(packing))
    act(packing, gripper=CLOSE)
    act(packing, gripper=OPEN)
    assert packing.held == "block0"


@pytest.mark.parametrize(
    ("x", "z", "solved"),
    [(0.1, 0.781, True), (0.102, 0.781, False), (0.06, 0.781, False), (0.1, 0.795, False)],
)
def test_packed_means_wholly_on_the_plate_and_apart(packing, x, z, solved):
    put(packing, "block0", upright((0, 0, 0.781)))
    put(packing, "block1", upright((x, 0, z)))
    assert act(packing) == solved


def test_a_held_block_is_not_on_the_plate(packing):
    put(packing, "block1", upright((0.1, 0.1, 0.781)))
    hold(packing, "block0", upright((-0.05, -0.05, 0.783)))
    assert not act(packing)
    assert act(packing, gripper=OPEN)


@pytest.mark.parametrize(("name", "solved"), [("green0", 1), ("green1", 1), ("blocker", 0)])
def test_any_green_block_on_the_plate_will_do(blocked, name, solved):
    put(blocked, name, upright((4.5, -0.3, 0.801)))
    assert act(blocked) == solved


@pytest.mark.parametrize(
    ("name", "start", "values", "message"),
    [
        ("block0", 7, [1], "grasp_active must be 1 on the robot and one block"),
        ("block0", 3, [0, 0, 0, 0], "must have length 1"),
        ("plate", 7, [-1], "must be above 0"),
    ],
)
def test_a_state_that_makes_no_sense_is_refused(packing, name, start, values, message):
    before = str(packing.observe())
    with pytest.raises(ValueError, match=message):
        edit(packing, name, start, values)
    assert str(packing.observe()) == before
