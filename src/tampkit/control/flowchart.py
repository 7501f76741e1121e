"""Graph as Policy's graphs, and their validation, which is of structure and not of geometry."""

import inspect
from collections.abc import Callable, Iterator, Mapping
from typing import Annotated, Any

import msgspec

from tampkit.belief.problem import Text, Texts
from tampkit.control.controller import SOURCES
from tampkit.errors import UsageError, unknown

EXITS = ("success", "error")
INPUTS = "in"
Few = msgspec.Meta(max_length=100)
Value = Text | int | float | bool | None


class Node(msgspec.Struct, frozen=True, forbid_unknown_fields=True):
    """Exactly one of `tool`, `script`, `router` and `subgraph` is set."""

    next: Text
    error: Text = "error"
    inputs: Annotated[dict[Text, Value], Few] = {}
    tool: Text | None = None
    script: Annotated[str, msgspec.Meta(max_length=10_000)] | None = None
    router: Text | None = None
    cases: Annotated[dict[Text, Text], Few] = {}
    subgraph: Text | None = None

    def targets(self) -> list[str]:
        return [self.next, self.error, *self.cases.values()]

    def references(self) -> list[str]:
        return [str(value) for value in (self.router, *self.inputs.values()) if parts(value)]


class Flowchart(msgspec.Struct, frozen=True, forbid_unknown_fields=True):
    start: Text
    nodes: Annotated[dict[Text, Node], Few]
    inputs: Texts = []


def parts(value: Any) -> list[str]:
    """The node and keys of a reference such as `$seen.position.0`; none for a plain value."""
    return value[1:].split(".") if isinstance(value, str) and value.startswith("$") else []


def validate(
    graph: Flowchart, tools: Mapping[str, Callable[..., Any]], graphs: Mapping[str, Flowchart]
) -> None:
    """Refuse a graph with all that is wrong with it. `graphs` may be its subgraphs."""
    problems = [
        f"{name}: {problem}"
        for name, node in graph.nodes.items()
        for problem in _node_problems(name, node, graph, tools, graphs)
    ]
    if graph.start not in graph.nodes:
        problems.append(f"start: there is no node {graph.start!r}.")
    if problems := problems or list(_flow_problems(graph)):
        raise UsageError("\n".join(["The graph is not valid.", *problems[:20]]))


def _node_problems(
    name: str,
    node: Node,
    graph: Flowchart,
    tools: Mapping[str, Callable[..., Any]],
    graphs: Mapping[str, Flowchart],
) -> Iterator[str]:
    if name in (*EXITS, INPUTS) or "." in name:
        yield "a node cannot be named success, error or in, or have a dot in its name."
    if [node.tool, node.script, node.router, node.subgraph].count(None) != 3:
        yield "give exactly one of tool, script, router and subgraph."
    for target in (each for each in node.targets() if each not in (*graph.nodes, *EXITS)):
        yield f"it leads to {target!r}, which is no node, nor success or error."
    for source, *keys in map(parts, node.references()):
        if source == INPUTS and not set(keys[:1]) & set(graph.inputs):
            yield f"$in.{'.'.join(keys)} is not among the graph's inputs."
        elif source != INPUTS and source not in graph.nodes:
            yield f"${source} refers to no node."
    if node.subgraph is not None:
        if node.subgraph not in graphs:
            yield f"{node.subgraph!r} is not an approved graph."
        elif set(node.inputs) != set(needed := graphs[node.subgraph].inputs):
            yield f"{node.subgraph} takes the inputs {needed}."
    if node.tool is not None:
        yield from _call_problems(node, graph, tools)


def _call_problems(
    node: Node, graph: Flowchart, tools: Mapping[str, Callable[..., Any]]
) -> Iterator[str]:
    if node.tool is None or node.tool not in tools:
        yield str(unknown("tool", str(node.tool), tools))
        return
    try:
        inspect.signature(tools[node.tool]).bind(**node.inputs)
    except TypeError as error:
        yield f"{node.tool}: {error}."
    for argument in (argument for argument in node.inputs if argument in SOURCES):
        source, *_ = parts(node.inputs[argument]) or [""]
        giver = graph.nodes.get(source)
        if not source or (giver and giver.tool and giver.tool not in SOURCES[argument]):
            yield f"{argument} must refer to a node that calls {' or '.join(SOURCES[argument])}."


def _flow_problems(graph: Flowchart) -> Iterator[str]:
    reached = _reached(graph, graph.start)
    if "success" not in reached:
        yield "No path leads from the start to success."
    for name, node in graph.nodes.items():
        if name not in reached:
            yield f"{name}: no path leads to it."
        elif _reached(graph, name).isdisjoint(EXITS):
            yield f"{name}: no path leads from it to an exit."
        for source in {parts(each)[0] for each in node.references()} - {INPUTS}:
            if name in _reached(graph, graph.start, stop_at=source):
                yield f"{name}: it uses ${source}, and can be reached before {source} has run."


def _reached(graph: Flowchart, start: str, stop_at: str | None = None) -> set[str]:
    found, pending = set(), [start]
    while pending:
        if (name := pending.pop()) not in found:
            found.add(name)
            pending += graph.nodes[name].targets() if name not in (*EXITS, stop_at) else []
    return found
