"""The base class that turns a generator into a policy."""

import numpy as np
from gymnasium.spaces import Box

from tampkit.programs.toolbox.program import Program

SPACE = Box(np.float32([-0.05, 0]), np.float32([0.05, 1]))


def started(plan, state=0):
    program = type("Scripted", (Program,), {"plan": plan})(SPACE, None, primitives={})
    program.reset(state, {})
    return program


def test_actions_are_clipped_and_cast_into_the_space():
    program = started(lambda self: iter([(9.0, -9.0), (0.05, 1.0)]))
    actions = [program.get_action(0), program.get_action(0)]
    assert all(SPACE.contains(action) for action in actions)
    np.testing.assert_array_equal(actions, np.float32([[0.05, 0], [0.05, 1]]))


def test_the_plan_sees_the_observation_that_its_action_led_to():
    seen = []

    def plan(self):
        while True:
            yield (0, 0)
            seen.append(self.state)

    program = started(plan)
    for state in range(3):
        program.get_action(state)
    assert seen == [1, 2]


def test_a_plan_that_ends_is_made_again_without_losing_a_step():
    program = started(lambda self: iter([(0, (self.attempt + 1) / 4)]))
    assert [program.get_action(0)[1] for _ in range(3)] == [0.25, 0.5, 0.75]


def test_an_empty_plan_idles():
    assert started(lambda self: iter([])).get_action(0).tolist() == [0, 0]


def test_reset_repeats_the_same_random_choices():
    program = started(lambda self: iter([(0, self.rng.random())]))
    first = [program.get_action(0)[1] for _ in range(3)]
    program.reset(0, {})
    assert [program.get_action(0)[1] for _ in range(3)] == first
    assert len(set(first)) == 3
