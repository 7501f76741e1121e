"""Flights over a table."""

from itertools import pairwise
from math import pi
from random import Random

import numpy as np

from tampkit.programs.toolbox.planar.overhead import Box, fly_over, humps, obstructs, outline
from tampkit.programs.toolbox.planar.robot import Config, Robot
from tampkit.programs.toolbox.planar.shapes import Rect
from tampkit.programs.toolbox.planar.world import World

ROBOT = Robot(radius=0.1, arm_length=0.2, gripper_width=0.01, gripper_height=0.07)
SPEED = 0.05


def random_box(rng):
    left = rng.uniform(0.3, 1.5)
    return Box(left, 0.1, left + rng.uniform(0.05, 0.2), rng.uniform(0.15, 0.6))


def test_a_flight_arrives_within_the_speed_limit_and_cuts_no_corner():
    rng, flown = Random(0), 0
    for _ in range(100):
        boxes = [random_box(rng) for _ in range(3)]
        theta = -pi / 2 + rng.choice([0, pi / 4, -pi / 4])
        parts = outline(ROBOT, theta, 0.2)
        start, goal = (
            Config(rng.uniform(0.3, 1.7), rng.uniform(0.35, 0.9), theta, 0.2) for _ in range(2)
        )
        if any(obstructs(box, parts, end) for box in boxes for end in (start, goal)):
            continue
        flown += 1
        path = fly_over(humps(parts, boxes, min(start.y, goal.y)), start, goal, SPEED)
        assert path[-1] == goal
        rects = [Rect.from_corner(a, b, 0, c - a, d - b) for a, b, c, d in boxes]
        world = World(ROBOT, (2.0, 2.0), rects, margin=0.0)
        for before, after in pairwise([start, *path]):
            assert np.abs(np.subtract(after, before)).max() <= SPEED + 1e-9
            assert all(map(world.free, np.linspace(before, after, 5).tolist()))
    assert flown > 20


def test_a_flight_over_nothing_takes_the_fewest_steps():
    assert len(fly_over([], (0.2, 0.9, 0, 0.2), (0.69, 0.5, 0, 0.2), SPEED)) == 10
