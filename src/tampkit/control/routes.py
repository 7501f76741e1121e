"""All that an agent or a program can ask of the robot. The docstrings are its reference."""

import inspect
from collections.abc import Callable
from typing import Annotated, Any, Literal, Protocol

import msgspec
import numpy as np

from tampkit.belief.problem import MOST_THINGS, Hypothesis, Text, Texts
from tampkit.control.controller import Controller
from tampkit.envs import pictures

Reply = dict[str, Any]
Few = msgspec.Meta(max_length=MOST_THINGS)


class Referee(Protocol):
    def standing(self) -> Reply:
        """The instruction, the clock and the outcome."""

    def concede(self, reason: str) -> None: ...


class Routes:
    def __init__(self, controller: Controller, referee: Referee) -> None:
        self._controller, self._referee = controller, referee
        self._planner, self._tools = controller.planner, controller.tools
        self._known = set(self._tools.seen())

    def status(self) -> Reply:
        """The instruction, the clock, `facts`, the rest of the `plan`, every thing `seen`, and
        those only `glimpsed`."""
        return self._referee.standing() | {
            "facts": sorted(map(str, self._planner.problem.facts)),
            "plan": [str(action) for action in self._planner.graph.plan],
            "seen": {name: self._tools.recall(name).summary() for name in self._tools.seen()},
            "glimpsed": self._tools.glimpsed(),
        }

    def picture(self, kind: Literal["camera", "map"] = "camera") -> Reply:
        """Save the camera's view, or the map from above, with names on it. Returns the `path`."""
        return {"file": np.frombuffer(pictures.png(self._tools.picture(kind)), np.uint8)}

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
        new = [name for name in self._tools.seen() if name not in self._known]
        self._known.update(new)
        standing = self._referee.standing()
        return {
            "done": str(certificate.action),
            "confirmed": confirmed,
            "newly_seen": new,
            "glimpsed": self._tools.glimpsed(),
            "next": next(map(str, self._planner.graph.plan), None),
            "seconds_left": standing["seconds_left"],
            "outcome": standing["outcome"],
        }

    def give_up(self, reason: Text = "") -> Reply:
        """End the episode as a failure."""
        self._referee.concede(reason)
        return {"outcome": "gave_up"}

    def segment(self, name: Text) -> Reply:
        """Tool: a sighting of a thing that is in view now. Any everyday name may be tried."""
        return self._tool("segment", name=name)

    def recall(self, name: Text) -> Reply:
        """Tool: a sighting of a thing that was seen earlier, or is in the hand."""
        return self._tool("recall", name=name)

    def next_view(self, name: Text = "room") -> Reply:
        """Tool: a goal that shows unseen space in and around a thing, or in the room."""
        return self._tool("next_view", name=name)

    def stance(self, sighting: Text) -> Reply:
        """Tool: a goal close to a thing, facing it."""
        return self._tool("stance", sighting=sighting)

    def base_path(self, goal: Text) -> Reply:
        """Tool: a drive to a goal through space that is seen to be free."""
        return self._tool("base_path", goal=goal)

    def grasps(self, sighting: Text) -> Reply:
        """Tool: the grasps of a thing that have room for the hand; if it is held, that grasp."""
        return self._tool("grasps", sighting=sighting)

    def placements(self, grasps: Text, support: Text) -> Reply:
        """Tool: stable spots on or in a sighted support, with the grasps that allow them."""
        return self._tool("placements", grasps=grasps, support=support)

    def handle(self, sighting: Text, to: Literal["open", "closed"]) -> Reply:
        """Tool: the handle and axis of a door or drawer, for moving it `to` "open" or "closed"."""
        return self._tool("handle", sighting=sighting, to=to)

    def pushes(self, sighting: Text) -> Reply:
        """Tool: ways to push a thing aside."""
        return self._tool("pushes", sighting=sighting)

    def ik(self, target: Text) -> Reply:
        """Tool: stances and arm poses for grasps, placements, a handle or pushes."""
        return self._tool("ik", target=target)

    def arm_path(self, reach: Text) -> Reply:
        """Tool: the whole motion for a result of `ik`, through space that is seen to be free."""
        return self._tool("arm_path", reach=reach)

    def _tool(self, tool: str, **inputs: str) -> Reply:
        receipt = self._controller.call(tool, **inputs)
        return {"receipt": receipt.id, **receipt.value.summary()}


def table() -> dict[str, Callable[..., Reply]]:
    """The routes by name, unbound."""
    return {name: route for name, route in vars(Routes).items() if not name.startswith("_")}


def signatures() -> dict[str, list[str]]:
    """Each route's parameters in order, so that a client can take them by position."""
    return {name: list(inspect.signature(route).parameters)[1:] for name, route in table().items()}


def reference() -> str:
    """The routes as a Markdown list."""
    lines = []
    for name, route in table().items():
        parts = list(inspect.signature(route).parameters.values())[1:]
        shown = (p.name if p.default is p.empty else f"{p.name}={p.default!r}" for p in parts)
        lines.append(f"- `{name}({', '.join(shown)})` {' '.join(str(route.__doc__).split())}")
    return "\n".join(lines)
