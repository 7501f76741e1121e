"""The search, on a row of stepping stones: a hop's length is sampled, and the far bank is at 10."""

from itertools import islice

import numpy as np
import pytest
from bilevel_planning.structs import RelationalAbstractGoal

from tampkit.guest.state import Box
from tampkit.planners.operators import Operator
from tampkit.planners.planner import SAMPLES_PER_STEP, SPARE_ROLLOUTS, NoPlan, Planner, Search
from tampkit.planners.skeletons import Skeletons, abstract_state

SPACE = Box(np.array([-6.0]), np.array([6.0]))


class River:
    observation_space, action_space = None, SPACE

    def set_state(self, state):
        self.position = state

    def step(self, action):
        self.position += float(action[0])
        return self.position, -1.0, self.position >= 10, False, {}


class Hopper(Planner):
    env = "Motion2D"  # With no objects, its horizon is 300.

    def __init__(self, *operators, lengths=()):
        super().__init__(SPACE, None, {})
        self.rows, self.lengths, self.starts = operators, iter(lengths), []
        self.reset(0.0, {"object_count": 0})

    def simulator(self):
        return River()

    def facts(self):
        return ["midstream" if self.state > 0 else "near-bank"]

    def goal(self):
        return ["across"]

    def operators(self):
        for index, (skill, needs, adds) in enumerate(self.rows):
            yield Operator(getattr(self, skill), (index,), [needs], [adds], [needs])

    def hop(self, _):
        self.starts.append(self.state)
        yield [next(self.lengths, 1.0)]

    def leap(self, _):
        self.starts.append(self.state)
        yield [100.0]

    def wade(self, _):
        while True:
            yield [0.03]


OUT, ONWARD = ("hop", "near-bank", "midstream"), ("leap", "midstream", "across")


def test_a_sample_that_dooms_the_next_step_is_undone():
    model = Hopper(OUT, ONWARD, lengths=[-1.0, 3.0, 5.0])
    assert Search(model).run() == [[5.0], [100.0]]
    assert model.starts == [0.0, 0.0, *[3.0] * SAMPLES_PER_STEP, 0.0, 5.0]


def test_a_short_plan_that_the_simulator_refutes_gives_way_to_a_longer_one():
    search = Search(Hopper(("leap", "near-bank", "across"), OUT, ONWARD, lengths=[5.0]))
    assert (search.run(), search.plans) == ([[5.0], [100.0]], 2)


def test_it_gives_up_after_ten_abstract_plans_and_names_the_step():
    with pytest.raises(NoPlan, match=r"10 abstract plans and 1100 rollouts.*leap\(1\)"):
        Search(Hopper(OUT, ONWARD)).run()


def test_backtracking_from_a_deep_step_is_limited():
    class Stepper(Hopper):
        def facts(self):
            return [f"stone {self.state:.0f}"]

    hops = [("hop", f"stone {n}", f"stone {n + 1}") for n in range(3)]
    search = Search(Stepper(*hops, ("hop", "stone 3", "across")))
    with pytest.raises(NoPlan):
        search.run()
    assert search.rollouts == 10 * (SPARE_ROLLOUTS + 4 * SAMPLES_PER_STEP)


def test_a_plan_must_fit_in_the_horizon():
    with pytest.raises(NoPlan, match="wade"):
        Search(Hopper(("wade", "near-bank", "across"))).run()


def test_a_goal_that_no_operator_reaches_is_reported_without_a_rollout():
    model = Hopper(OUT)
    with pytest.raises(NoPlan, match="No abstract plan"):
        Search(model).run()
    assert model.starts == []


def test_a_plan_that_fails_when_played_back_ends_the_episode():
    model = Hopper(OUT, ONWARD, lengths=[5.0])
    assert [model.get_action(0.0)[0] for _ in range(2)] == [5.0, 6.0]
    with pytest.raises(NoPlan, match="in the rollout, but not here"):
        model.get_action(0.0)


def test_abstract_plans_differ_from_their_first_step_and_avoid_idle_loops():
    def do(_):
        return iter(())

    goals = [f"done {n}" for n in range(8)]
    operators = [Operator(do, (fact,), adds=[fact]) for fact in goals]
    wanted = abstract_state(goals).atoms
    goal = RelationalAbstractGoal(wanted, None)
    plans = Skeletons(operators, goals)(None, abstract_state([]), goal, 10, None)
    found = [actions for _, actions in islice(plans, 10)]
    assert {len(actions) for actions in found} == {8}
    assert len({actions[0].name for actions in found}) > 2
