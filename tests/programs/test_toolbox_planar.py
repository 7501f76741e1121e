"""Planar geometry, checked on random cases against Shapely and against KinDER's own robot."""

from itertools import pairwise
from math import pi
from random import Random

import numpy as np
import pytest
from kinder.envs.kinematic2d.clutteredretrieval2d import ObjectCentricClutteredRetrieval2DEnv
from kinder.envs.kinematic2d.utils import get_suctioned_objects
from kinder.envs.utils import state_2d_has_collision
from shapely import Point, Polygon

from tampkit.programs.toolbox.planar.carrying import contact, placing
from tampkit.programs.toolbox.planar.floor import Floor
from tampkit.programs.toolbox.planar.gates import Gate, pace, taut_string
from tampkit.programs.toolbox.planar.robot import Robot, hand, in_hand, reaching
from tampkit.programs.toolbox.planar.scene import read_rect, read_rects, read_robot
from tampkit.programs.toolbox.planar.shapes import Pose, Rect
from tampkit.programs.toolbox.planar.world import World

ROBOT = Robot(radius=0.1, arm_length=0.2, gripper_width=0.01, gripper_height=0.07)
ROOM = (2.5, 2.5)


def random_pose(rng):
    return Pose(rng.random(), rng.random(), rng.uniform(-pi, pi))


def random_rect(rng):
    return Rect(*random_pose(rng), rng.uniform(0.02, 0.6), rng.uniform(0.02, 0.6))


def scene_with_robot_at(state, config):
    robot = state.get_object_from_name("robot")
    for feature, value in zip(("x", "y", "theta", "arm_joint"), config, strict=True):
        state.set(robot, feature, value)
    state.set(robot, "vacuum", 1.0)
    return robot


def test_rectangles_agree_with_shapely():
    rng = Random(0)
    for _ in range(500):
        a, b = random_rect(rng), random_rect(rng)
        outline, other = Polygon(a.corners()), Polygon(b.corners())
        assert a.overlaps(b) == outline.intersects(other)
        assert a.contains(b) == outline.contains(other)
        assert a.distance(b.x, b.y) == pytest.approx(outline.distance(Point(b.x, b.y)))
        assert a.bounds() == pytest.approx(outline.bounds)


def test_placing_brings_a_held_rectangle_to_the_pose():
    rng = Random(1)
    for _ in range(50):
        held, pose = in_hand((*random_pose(rng), 0.15), random_rect(rng)), random_pose(rng)
        assert held.placed(hand(placing(held, pose, 0.2))).pose == pytest.approx(pose)


def test_collisions_agree_with_the_simulator():
    env, rng = ObjectCentricClutteredRetrieval2DEnv(num_obstructions=5), Random(2)
    state, _ = env.reset(seed=0)
    block = read_rect(state, "target_block")
    world = World(read_robot(state), ROOM, [block, *read_rects(state, "obstruction")], margin=0)
    state = env.get_state_with_constant_objects(state)
    verdicts = []
    while len(verdicts) < 200:
        x, y = block.x + rng.uniform(-0.6, 0.6), block.y + rng.uniform(-0.6, 0.6)
        if min(x, y) > 0 and max(x, y) < 2.5:
            config = (x, y, rng.uniform(-pi, pi), rng.uniform(0.1, 0.2))
            robot = scene_with_robot_at(state, config)
            verdicts.append(world.free(config))
            assert verdicts[-1] != state_2d_has_collision(state, {robot}, set(state), {})
    assert 20 < sum(verdicts) < 180


def test_a_contact_from_any_heading_holds_without_touching():
    env, rng = ObjectCentricClutteredRetrieval2DEnv(num_obstructions=0), Random(3)
    state, _ = env.reset(seed=0)
    block = read_rect(state, "target_block")
    for _ in range(50):
        pose = contact(read_robot(state), block, rng.uniform(-pi, pi), rng.uniform(-0.06, 0.06))
        robot = scene_with_robot_at(state, reaching(pose, 0.2))
        assert [obj.name for obj, _ in get_suctioned_objects(state, robot)] == ["target_block"]
        assert not state_2d_has_collision(state, {robot}, set(state), {})


def test_a_load_collides_with_obstacles_and_walls_but_passes_over_low_ones():
    load, post = Rect(0.3, 0, 0, 0.28, 0.02), Rect(1.7, 1, 0, 0.05, 0.05)
    config = (1, 1, 0, 0.2)
    assert World(ROBOT, ROOM, [post]).free(config)
    assert not World(ROBOT, ROOM, [post], held=[load]).free(config)
    assert not World(ROBOT, ROOM, [], held=[load]).free((1.8, 1, 0, 0.2))
    assert World(ROBOT, ROOM, [], held=[load], low=[post]).free(config)
    assert not World(ROBOT, ROOM, [], low=[post]).free((1.6, 1, 0, 0.2))


@pytest.mark.parametrize(("gap", "passable"), [(0.15, False), (0.3, True)])
def test_the_floor_beyond_a_wall_is_reached_only_through_a_wide_gap(gap, passable):
    floor = Floor(ROOM, radius=0.1, cell=0.025)
    wall = [Rect.from_corner(1, 0, 0, 0.01, 1), Rect.from_corner(1, 1 + gap, 0, 0.01, 1.5)]
    cells = floor.reachable(0.5, 0.5, wall)
    assert floor.includes(cells, 0.5, 2.0)
    assert floor.includes(cells, 2.0, 2.0) == passable
    assert not floor.includes(cells, 3.0, 0.5)


def test_a_taut_string_passes_every_gate_and_bends_only_round_their_ends():
    rng = Random(4)
    for _ in range(100):
        lows = [rng.random() for _ in range(6)]
        gates = [Gate(x + 1, low, low + rng.uniform(0, 0.5)) for x, low in enumerate(lows)]
        corners = taut_string((0, rng.random()), gates)
        xs, ys = np.transpose(corners)
        assert xs[-1] == gates[-1].x
        for gate in gates:
            assert gate.low - 1e-9 <= np.interp(gate.x, xs, ys) <= gate.high + 1e-9
        bends = np.diff([*(np.diff(ys) / np.diff(xs)), 0])
        for (x, y), bend in zip(corners[1:], bends, strict=True):
            gate = gates[x - 1]
            assert bend == 0 or y == (gate.high if bend > 0 else gate.low)


def test_pacing_carries_full_speed_round_corners():
    positions = pace([(0, 0), (0.125, 0), (0.125, 0.3)], speed=0.05)
    assert len(positions) == 9
    assert positions[-1] == (0.125, 0.3)
    for a, b in pairwise([(0, 0), *positions]):
        assert np.abs(np.subtract(a, b)).max() <= 0.05 + 1e-12
