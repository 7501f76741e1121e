"""The TidyBot's servo model and its recoveries, in the simulator."""

from contextlib import closing

import numpy as np
import pytest

from tampkit.envs.catalog import lookup
from tampkit.programs.dynamic3d import constrainedcupboard3d, tossing3d
from tampkit.programs.toolbox.tidybot.kinematics import Aim, config_of
from tampkit.programs.toolbox.tidybot.motion import MotionProgram

GRIPPER = 10


def play(name, approach, seed, count, steps, tamper=lambda program, action: None):
    """The program after at most `steps`, and whether it solved the instance."""
    with closing(lookup(name).load()()) as env:
        state, info = env.reset(seed=seed, options={"object_count": count})
        program = approach(env.action_space, env.observation_space, {})
        program.reset(state, info)
        for _ in range(steps):
            action = program.get_action(state)
            tamper(program, action)
            state, _, solved, _, _ = env.step(action)
            if solved:
                break
    return program, solved


class Zigzag(MotionProgram):
    """Starts, reverses and stops every axis abruptly, and notes how far off each step ends."""

    def plan(self):
        self.errors = []
        move = np.array([0.07, -0.05, 0.06, *[0.015] * 7])
        for sign in (1, 1, 1, -1, -1, 0, 1, 0, 0):
            target = tuple(self.config + sign * move)
            yield self.toward(target)
            self.errors.append(np.abs(self.space.difference(self.config, target)).max())


@pytest.mark.parametrize(("name", "count"), [("BalanceBeam3D", 3), ("Tossing3D", 1)])
def test_each_step_ends_where_it_was_meant_to(name, count):
    # The first has flat observations and eleven action values; the second, objects and eighteen.
    program, _ = play(name, Zigzag, 0, count, steps=9)
    assert len(program.errors) == 8
    assert max(program.errors) < 0.003


def test_travel_ends_at_its_aim():
    aim = Aim(0.2, 0.6, 0.4, 1.0, 0.8, 0.6, roll=0.3, swing=-0.2)

    class Traveller(MotionProgram):
        space = tossing3d.GeneratedApproach.space

        def plan(self):
            yield from self.travel(aim)

    program, _ = play("Tossing3D", Traveller, 0, 1, steps=16)
    assert program.config == pytest.approx(config_of(aim), abs=0.003)


@pytest.mark.parametrize("mishap", ["missed", "dropped"])
def test_a_cube_that_is_not_in_the_hand_is_picked_up_again(mishap):
    def open_the_hand(program, action):
        if program.attempt == 0 and (mishap == "missed" or program.held):
            action[GRIPPER] = 0

    program, solved = play("Tossing3D", tossing3d.GeneratedApproach, 3, 1, 120, open_the_hand)
    assert solved
    assert program.attempt == 1


def test_of_two_crossed_rods_the_upper_goes_first():
    program, _ = play("ConstrainedCupboard3D", constrainedcupboard3d.GeneratedApproach, 127, 3, 1)
    rods = program.bodies()
    assert [program.covered(rod) for rod in rods] == [False, True, False]
    assert program.ease(rods[2]) > program.ease(rods[1])
