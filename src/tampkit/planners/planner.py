"""Search, then sample (SeSamE): find abstract plans, and refine them against the simulator."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from math import inf
from typing import Any, ClassVar, cast

import numpy as np
from bilevel_planning.bilevel_planners.sesame_planner import SesamePlanner
from bilevel_planning.structs import PlanningProblem, RelationalAbstractGoal
from bilevel_planning.trajectory_samplers.trajectory_sampler import TrajectorySamplingFailure

from tampkit.envs import catalog

from ..programs.toolbox.program import Action, Observation, Program, Steps
from .operators import Fact, Operator
from .skeletons import Skeleton, Skeletons, abstract_state

ABSTRACT_PLANS, SAMPLES_PER_STEP = 10, 10  # As in arXiv 2609.30233.
SPARE_ROLLOUTS = 100
"""An abstract plan may take this many, and `SAMPLES_PER_STEP` for each of its steps. Unlimited,
backtracking from a hopeless tenth step would take a billion."""


class NoPlan(Exception):
    """The planner has given up on this instance."""


@dataclass(frozen=True, eq=False, repr=False)
class Node:
    """A simulated state, and the steps taken to get there."""

    state: Any
    steps: int = 0
    solved: bool = False


class Planner(Program[Observation]):
    """A program that plans once and then plays the plan back. A subclass is the model.

    Skills are written as in a bundled program, and do not know that they run in a rollout.
    """

    env: ClassVar[str]
    """The environment's name in the catalog."""

    def facts(self) -> Iterable[Fact]:
        """What holds in `self.state`. It may leave out what only the last step of a plan adds."""
        raise NotImplementedError

    def goal(self) -> Iterable[Fact]:
        """What must hold at the end."""
        raise NotImplementedError

    def operators(self) -> Iterable[Operator]:
        """The ground operators of the instance that starts in `self.state`."""
        raise NotImplementedError

    def look(self) -> None:
        """Bring what is derived from `self.state` up to date."""

    def simulator(self) -> Any:
        """A simulator with this instance's objects, in any state."""
        simulator = catalog.lookup(self.env).load()()
        simulator.reset(seed=0, options=dict(self.info))
        return simulator

    def plan(self) -> Steps:
        """The actions of the first abstract plan that can be refined."""
        actions = Search(self).run()
        yield from actions
        raise NoPlan(f"Its {len(actions)} actions reached the goal in the rollout, but not here.")


class Search:
    """One instance's search. The library's planner calls `skeletons` and `rollout`."""

    def __init__(self, model: Planner[Any]) -> None:
        self.model, self.start = model, Node(model.state)
        self.horizon = catalog.lookup(model.env).horizon(model.info["object_count"])
        self.simulator, self.simulated = model.simulator(), Node(None)
        model.look()
        facts, goal = list(model.facts()), list(model.goal())
        self.operators = {operator.name: operator for operator in model.operators()}
        self.generator = Skeletons(self.operators.values(), [*facts, *goal])
        self.goal = RelationalAbstractGoal(abstract_state(goal).atoms, self.abstract)
        self.plans = self.rollouts = self.allowance = 0
        self.last_failure = ""

    def run(self) -> list[Action]:
        """The actions that solve the instance. It reads no clock: the host keeps the time."""
        planner: SesamePlanner[Node, Action, Any, Any] = SesamePlanner(
            cast(Any, self.skeletons),  # The library only calls these two.
            cast(Any, self.rollout),
            ABSTRACT_PLANS,
            SAMPLES_PER_STEP,
            self.generator.successors,
            self.abstract,
            seed=0,
        )
        spaces = self.simulator.observation_space, self.simulator.action_space
        problem = PlanningProblem(*spaces, self.start, self.step, self.goal)
        plan, _ = planner.run(problem, timeout=inf)
        if not self.plans:
            raise NoPlan("No abstract plan reaches the goal.")
        effort = f"{self.plans} abstract plans and {self.rollouts} rollouts"
        if plan is None:
            raise NoPlan(f"No plan after {effort}. The last step to fail was {self.last_failure}.")
        print(f"Planned with {effort}.")
        return plan.actions

    def skeletons(self, *arguments: Any) -> Iterator[Skeleton]:
        """Abstract plans, each with its allowance of rollouts."""
        for states, operators in self.generator(*arguments):
            self.plans += 1
            self.allowance = self.rollouts + SPARE_ROLLOUTS + SAMPLES_PER_STEP * len(operators)
            yield states, operators

    def rollout(
        self, node: Node, before: Any, operator: Any, after: Any, *_: Any
    ) -> tuple[list[Node], list[Action]]:
        """Sample a skill and simulate it. It must end where all that the plan expects is true."""
        nodes: list[Node] = [node]
        actions: list[Action] = []
        if node.solved:
            return nodes, actions
        if self.rollouts == self.allowance:
            raise TimeoutError  # The library then goes on to the next abstract plan.
        self.rollouts += 1
        self.show(node)
        chosen = self.operators[operator.name]
        for action in chosen.skill(*chosen.arguments):
            if node.steps == self.horizon:
                break
            nodes.append(node := self.step(node, action))
            actions.append(action)
            if node.solved:
                return nodes, actions
            self.model.state = node.state
        # A plan's last step has to satisfy the simulator's own test of the goal.
        if self.goal.check_abstract_state(after) or not after.atoms <= self.abstract(node).atoms:
            self.last_failure = chosen.name
            raise TrajectorySamplingFailure
        return nodes, actions

    def step(self, node: Node, action: Action) -> Node:
        """The transition model."""
        if node is not self.simulated:
            self.simulator.set_state(node.state)
        space = self.model.action_space
        bounded = np.asarray(action, space.dtype).clip(space.low, space.high)
        state, _, solved, _, _ = self.simulator.step(bounded)
        self.simulated = Node(state, node.steps + 1, solved)
        return self.simulated

    def abstract(self, node: Node) -> Any:
        """The abstract state of a node."""
        self.show(node)
        return abstract_state(self.model.facts())

    def show(self, node: Node) -> None:
        """Have the model see a node's state."""
        self.model.state = node.state
        self.model.look()
