"""The routes of Graph as Policy: only a validated and reviewed graph moves the robot.

The host walks the graph. Its scripts are the agent's code, so each goes back to the sandbox to run.
"""

import json
from collections.abc import Generator
from typing import Annotated, Any, TypeAlias

from tampkit.belief.problem import Text
from tampkit.control import flowchart
from tampkit.control.controller import SOURCES, Controller, Refusal
from tampkit.control.direct import DirectRoutes
from tampkit.control.flowchart import EXITS, INPUTS, Few, Flowchart, Node, Value
from tampkit.control.routes import Referee, Reply, Routes
from tampkit.errors import UsageError
from tampkit.sandbox.router import Router

MOST_NODES_RUN = 1000
DEEPEST = 20
TRACE_SHOWN = 30
NOT_NODES = ("picture", "give_up")
Walk: TypeAlias = Generator[Reply, Reply, Reply]
"""Yields wherever the client must go on, is sent what it answers, and returns an output."""


class GraphRoutes(Routes):
    holds = DirectRoutes.holds

    def __init__(self, controller: Controller, referee: Referee) -> None:
        super().__init__(controller, referee)
        direct = DirectRoutes(controller, referee)
        names = (name for name in dir(direct) if name[0] != "_" and name not in NOT_NODES)
        self._calls = {name: getattr(direct, name) for name in names}
        self._router = Router(self._calls)
        self._valid: dict[str, Flowchart] = {}
        self._approved: dict[str, Flowchart] = {}
        self._walk: Walk | None = None
        self._trace: list[str] = []

    def submit(self, graph: Flowchart) -> Reply:
        """Validate a graph. Returns its name as `graph`, or is refused with all that is wrong."""
        flowchart.validate(graph, self._calls, self._approved)
        self._valid[name := f"graph{len(self._valid) + 1}"] = graph
        return {"graph": name}

    def review(self, graph: Text, approve: bool, reason: Text) -> Reply:
        """The reviewer's verdict on a validated graph. It can run once it is approved."""
        if graph not in self._valid:
            raise UsageError(f"{graph!r} is not a validated graph. Call submit() first.")
        if not approve and graph in self._approved:
            raise UsageError(f"{graph} is approved already. Submit a new graph instead.")
        self._approved |= {graph: self._valid[graph]} if approve else {}
        return {"graph": graph, "approved": approve}

    def start(self, graph: Text, inputs: Annotated[dict[Text, Value], Few] | None = None) -> Reply:
        """Run an approved graph up to its first motion or script. `run_graph` calls this."""
        if graph not in self._approved:
            raise UsageError(f"{graph!r} is not approved. Call submit(), and then review().")
        if set(inputs or ()) != set(needed := self._approved[graph].inputs):
            raise UsageError(f"{graph} takes the inputs {needed}.")
        self._trace, self._walk = [], self._run(self._approved[graph], inputs or {}, depth=0)
        return self._advance(None)

    def proceed(self, result: Any = None, failure: Text | None = None) -> Reply:
        """Go on with the graph, given a script's `result` or `failure`. `run_graph` calls this."""
        return self._advance({"error": failure} if failure else {"result": result})

    def _advance(self, answer: Any) -> Reply:
        if (walk := self._walk) is None:
            raise UsageError("No graph is running. Call run_graph().")
        self._walk = None
        try:
            pause = walk.send(answer)
        except StopIteration as end:
            ending = {"exit": EXITS["error" in end.value], "trace": self._trace[-TRACE_SHOWN:]}
            return ending | {"output": end.value, "outcome": self._referee.standing()["outcome"]}
        self._walk = walk
        return pause

    def _run(self, graph: Flowchart, inputs: Reply, depth: int) -> Walk:
        """Its output is that of its last node which is not a router."""
        outputs, name, output = {INPUTS: inputs}, graph.start, dict[str, Any]()
        while name not in EXITS:
            if len(self._trace) >= MOST_NODES_RUN or depth > DEEPEST:
                raise UsageError(f"A run may pass {MOST_NODES_RUN} nodes, {DEEPEST} graphs deep.")
            node = graph.nodes[name]
            try:
                outputs[name] = yield from self._visit(node, outputs, depth)
            except UsageError as error:
                details = error.details if isinstance(error, Refusal) else {}
                outputs[name] = {"error": str(error), **details}
            own = outputs[name]
            self._trace.append(f"{name}: {own.get('error') or own.get('moved') or 'ok'}")
            output = output if "case" in own else own
            name = node.error if "error" in own else node.cases.get(own.get("case", ""), node.next)
        rest = {key: value for key, value in output.items() if key != "error"}
        failure = {"error": output.get("error", "The graph took its error exit.")}
        return rest | failure if name == "error" else rest

    def _visit(self, node: Node, outputs: dict[str, Reply], depth: int) -> Walk:
        inputs = {key: _resolved(value, outputs) for key, value in node.inputs.items()}
        if node.router is not None:
            value = _resolved(node.router, outputs)
            return {"case": value if isinstance(value, str) else json.dumps(value, default=str)}
        if node.script is not None:
            return (yield {"script": node.script, "inputs": inputs})
        if node.subgraph is not None:
            return (yield from self._run(self._approved[node.subgraph], inputs, depth + 1))
        for key in (key for key in inputs if key in SOURCES and isinstance(inputs[key], dict)):
            inputs[key] = inputs[key].get("receipt")
        reply = self._router.dispatch(inputs | {"route": node.tool})
        if node.tool == "move":
            yield reply  # the episode may be over
        return reply


def _resolved(value: Any, outputs: dict[str, Reply]) -> Any:
    found: Any = outputs
    try:
        for key in (keys := flowchart.parts(value)):
            found = found[int(key) if isinstance(found, list | tuple) else key]
    except (LookupError, TypeError, ValueError):
        raise UsageError(f"{value} has no value.") from None
    return found if keys else value
