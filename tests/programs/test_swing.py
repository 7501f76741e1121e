"""Swinging a stick about a room."""

from cmath import exp
from itertools import pairwise
from math import pi
from random import Random

import pytest

from tampkit.programs.toolbox.joints import JointSpace
from tampkit.programs.toolbox.planar.overhead import Box
from tampkit.programs.toolbox.planar.robot import Config, Robot, in_hand
from tampkit.programs.toolbox.planar.shapes import Rect
from tampkit.programs.toolbox.planar.swing import Swing
from tampkit.programs.toolbox.planar.world import World

ROBOT = Robot(radius=0.1, arm_length=0.2, gripper_width=0.01, gripper_height=0.07)
SIZE = (3.5, 2.5)
SPACE = JointSpace((0, 0, -pi, 0.1), (*SIZE, pi, 0.2), (0.05, 0.05, pi / 16, 0.1), circular=(2,))
START = Config(1.0, 0.5, pi / 2, 0.2)
STICK = Rect.from_corner(0.975, 0.71, 0.0, 0.05, 1.25)
TIP = 1.46j


def test_a_swing_puts_the_tip_on_each_target_and_keeps_off_the_walls():
    corners = [(x - START.x, y - START.y) for x, y in STICK.corners()]
    swing = Swing(START, corners, Box(0.101, 0.101, 3.399, 1.149), SIZE, SPACE)
    world = World(ROBOT, SIZE, [], held=[in_hand(START, STICK)], margin=0.0)
    rng, here = Random(0), START
    targets = [complex(rng.uniform(0.05, 3.45), rng.uniform(0.5, 2.45)) for _ in range(60)]
    for target, stances in zip(targets, swing.stances([TIP], targets), strict=True):
        path = swing.path(swing.stance(here), tuple(rng.choice(stances.T.tolist())))
        assert all(map(world.free, path))
        assert all(SPACE.steps(a, b) <= 1 for a, b in pairwise([here, *path]))
        here = Config(*path[-1])
        tip = complex(here.x, here.y) + TIP * exp(1j * (here.theta - START.theta))
        assert tip == pytest.approx(target)
