"""The planner's belief over one episode: the problem, the plan and what has been certified."""

import dataclasses
from collections.abc import Mapping, Sequence

from tampkit.belief import atoms, grants, search
from tampkit.belief.atoms import Atom
from tampkit.belief.graph import Graph, compile_plan
from tampkit.belief.problem import MOST_THINGS, Hypothesis, Problem, read_roles
from tampkit.belief.receipts import Receipts
from tampkit.belief.schemas import Action
from tampkit.errors import UsageError

BODILY = ("Holding", "Facing")
"""What only the robot's own actions can make true or false."""


class Planner:
    def __init__(self) -> None:
        self.problem = Problem()
        self.graph = Graph()
        self.receipts = Receipts()
        self.grants = grants.Grants()

    def revise(
        self,
        goal: Sequence[str] | None,
        inventory: Mapping[str, str | list[str]],
        facts: Mapping[str, str],
        forget: Sequence[str],
        hypotheses: Sequence[Hypothesis] | None,
    ) -> None:
        """Change the problem, wholly or not at all. The plan goes with the old one."""
        problem = dataclasses.replace(self.problem)
        if goal is not None:
            problem.goal = tuple(map(atoms.fact, goal))
        roles = {atoms.thing(name): read_roles(given) for name, given in inventory.items()}
        problem.inventory = {n: r for n, r in (problem.inventory | roles).items() if r}
        if len(problem.inventory) > MOST_THINGS:
            raise UsageError(f"The inventory holds at most {MOST_THINGS} things. [] removes one.")
        forgotten, cited = set(map(atoms.fact, forget)), self._cited(facts)
        if bodily := [atom for atom in (*forgotten, *cited) if atom.head in BODILY]:
            raise UsageError(f"{bodily[0]} is for the robot's own sensors to say.")
        problem.facts = {a: r for a, r in problem.facts.items() if a not in forgotten} | cited
        if hypotheses is not None:
            assumptions = [hypothesis.assumptions() for hypothesis in hypotheses]
            problem.hypotheses = tuple(hypotheses)
            problem.assumed = assumptions[0] if assumptions else frozenset()
        problem.assumed -= forgotten
        self.problem = problem
        self._adopt(())

    def propose(self, steps: Sequence[str], sense: search.Sense = lambda _: None) -> None:
        """Adopt a plan that takes `steps` in order and reaches the goal."""
        if not self.problem.goal:
            raise UsageError("There is no goal yet. Call problem(goal=..., inventory=...) first.")
        self._adopt(search.complete(self.problem, [Action.parse(step) for step in steps], sense))

    def certify(self, supply: grants.Supply) -> grants.Certificate:
        """Certify the plan's first step."""
        if not self.graph.plan:
            raise UsageError("There is no step to take. Call plan() first.")
        return grants.certify(self.graph.plan[0], self.graph.of_step(0), self.receipts, supply)

    def conclude(self, action: Action, sense: search.Sense) -> bool:
        """Take in what the sensors say after `action`. If its effect failed, so has the plan."""
        tests = action.ground(action.schema.confirm)
        confirmed = not tests or any(map(sense, tests))
        facts = self.problem.facts
        if confirmed:
            receipt = self.receipts.issue("sensors", {}, attests=frozenset(action.adds))
            kept = action.remains(frozenset(facts))
            facts = {a: r for a, r in facts.items() if a in kept}
            facts |= dict.fromkeys(action.adds, receipt.id)
            self.problem.assumed = action.remains(self.problem.assumed)
        else:
            lost = {atom for atom in action.ground(action.schema.senses) if sense(atom) is False}
            facts = {a: r for a, r in facts.items() if a not in lost and a.head != "Facing"}
        self.problem.facts = facts
        self._adopt(self.graph.plan[1:] if confirmed else ())
        return confirmed

    def _cited(self, facts: Mapping[str, str]) -> dict[Atom, str]:
        cited = {atoms.fact(text): receipt for text, receipt in facts.items()}
        for atom, name in cited.items():
            if atom not in (attests := self.receipts.get(name).attests):
                shown = ", ".join(sorted(map(str, attests))) or "no fact"
                raise UsageError(
                    f"{name} does not show {atom}; it shows {shown}. A guess belongs in a "
                    "hypothesis's `assume`."
                )
        return cited

    def _adopt(self, plan: Sequence[Action]) -> None:
        self.graph = compile_plan(plan)
        self.grants.revoke()
