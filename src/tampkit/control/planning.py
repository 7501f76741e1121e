"""TAMPAgent's routes: the robot moves only under a grant."""

from typing import Annotated

import msgspec

from tampkit.belief.problem import MOST_THINGS, Hypothesis, Text, Texts
from tampkit.control.routes import Reply, Routes

Few = msgspec.Meta(max_length=MOST_THINGS)


class PlannerRoutes(Routes):
    def status(self) -> Reply:
        """The instruction, the clock, `facts`, the rest of the `plan`, every thing `seen`, and
        those only `glimpsed`."""
        return super().status() | {
            "facts": sorted(map(str, self._planner.problem.facts)),
            "plan": [str(action) for action in self._planner.graph.plan],
        }

    def problem(
        self,
        goal: Texts | Text | None = None,
        inventory: Annotated[dict[Text, Text | Texts], Few] | None = None,
        facts: Annotated[dict[Text, Text], Few] | None = None,
        hypotheses: Annotated[list[Text | Hypothesis], Few] | None = None,
        forget: Texts | None = None,
    ) -> Reply:
        """Revise the problem. `goal` and `hypotheses` are replaced, `inventory` and `facts` are
        added to, and the facts in `forget` are dropped. Returns all that is `believed`. Call
        `plan` afterwards."""
        ranked = [Hypothesis(each) if isinstance(each, str) else each for each in hypotheses or ()]
        self._planner.revise(
            [goal] if isinstance(goal, str) else goal,
            inventory or {},
            facts or {},
            forget or (),
            None if hypotheses is None else ranked,
        )
        return {"believed": sorted(map(str, self._planner.problem.state))}

    def plan(self, steps: Texts | Text | None = None) -> Reply:
        """Adopt a plan that takes `steps` in order and reaches the goal. Returns the whole `plan`,
        its epistemic `gaps`, and the `constraints` of its first step."""
        self._planner.propose(
            [steps] if isinstance(steps, str) else steps or (), self._controller.sense
        )
        graph = self._planner.graph
        gaps = graph.gaps(self._tools.seen())
        return {
            "plan": [str(action) for action in graph.plan],
            "gaps": [
                f"{name} is not yet seen well; {action} needs it" for name, action in gaps.items()
            ],
            "constraints": [str(factor) for factor in graph.of_step(0)],
        }

    def step(self) -> Reply:
        """`certify`, `grant` and `execute` the next step, with the default chain of tools."""
        return self.execute(self.grant(self.certify()["certificate"])["grant"])

    def certify(self, bindings: Annotated[dict[Text, Text], Few] | None = None) -> Reply:
        """Certify the next step. `bindings` maps its variables to receipts, and the default chain
        supplies the rest. Returns a `certificate`."""
        certificate = self._controller.certify(bindings or {})
        return {
            "certificate": self._planner.grants.file(certificate),
            "action": str(certificate.action),
            "bindings": {variable: receipt.id for variable, receipt in certificate.values.items()},
            "deferred": certificate.deferred,
        }

    def grant(self, certificate: Text) -> Reply:
        """Trade a certificate for a single-use `grant` for exactly its motion."""
        return {"grant": self._planner.grants.grant(certificate)}

    def execute(self, grant: Text) -> Reply:
        """Move. Returns the step `done`, whether its effect is `confirmed`, things `newly_seen`
        or `glimpsed`, the `next` step, `seconds_left` and any `outcome` of the episode."""
        certificate, confirmed = self._controller.execute(grant)
        following = next(map(str, self._planner.graph.plan), None)
        done = {"done": str(certificate.action), "confirmed": confirmed, "next": following}
        return done | self._news()
