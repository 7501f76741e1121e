"""An environment in words: its task, and tables made from its spaces."""

from itertools import groupby
from typing import Any

import numpy as np

from tampkit import processes
from tampkit.envs import catalog
from tampkit.envs.protocol import EnvSpec
from tampkit.envs.rules import Simulation


def description(env: str) -> str:
    """The environment as an agent is told it, in Markdown. It names no object counts."""
    return processes.call(_describe, env=env)


def _describe(env: str) -> str:
    spec = catalog.lookup(env)
    simulation = Simulation(spec)
    simulation.reset(seed=0, count=max(spec.design_counts))
    sections = [
        f"# {spec.name}",
        spec.task().strip(),
        "## Observation layout",
        _observation(simulation.env.observation_space, simulation.state),
        "## Action bounds",
        _bounds(simulation.env.action_space, spec),
        "## Horizon",
        _horizon(spec),
    ]
    return "\n\n".join(filter(None, sections)) + "\n"


def _observation(space: Any, state: Any) -> str:
    if hasattr(space, "constant_objects"):
        rows, start = [], 0
        for obj in space.constant_objects:
            features = enumerate(space.type_features[obj.type], start)
            rows.append([obj.name, ", ".join(f"{index} {name}" for index, name in features)])
            start += len(space.type_features[obj.type])
        return (
            f"A flat {space.dtype} array of {start} values. `observation_space.devectorize(state)` "
            "gives a view of it with `get_object_from_name(name)` and `get(obj, feature)`.\n\n"
            + _table(["Object", "Index and feature"], rows)
        )
    if hasattr(space, "low"):
        return f"A {space.dtype} array of shape {space.shape}."
    rows = []
    for name, group in groupby(sorted(state, key=lambda o: o.type.name), lambda o: o.type.name):
        objects = list(group)
        kind = objects[0].type
        label = f"`{name}`" + (f" (a `{kind.parent.name}`)" if kind.parent else "")
        names = ", ".join(obj.name for obj in objects[:3]) + (", ..." if objects[3:] else "")
        rows.append([label, names, ", ".join(state.type_features[kind])])
    return (
        "An object-centric state. `state.get(obj, feature)` reads a feature and `state[obj]` all "
        "of them, in the order below. Find objects with `state.get_object_from_name(name)`, "
        "`state.get_object_names()`, iteration, or "
        "`state.get_objects(observation_space.get_type(name))`, which includes subtypes and sorts "
        "by name. An object has `name` and `type.name`. `print(state)` shows everything.\n\n"
        + _table(["Type", "Objects, for example", "Features"], rows)
    )


def _bounds(space: Any, spec: EnvSpec) -> str:
    rows = []
    bounds = enumerate(zip(np.ravel(space.low), np.ravel(space.high), strict=True))
    for (low, high), group in groupby(bounds, key=lambda item: item[1]):
        first, *rest = (index for index, _ in group)
        rows.append([f"{first} to {rest[-1]}" if rest else str(first), f"{low:.6g}", f"{high:.6g}"])
    short = f" The first {spec.short_action} alone are accepted too." if spec.short_action else ""
    return (
        f"An action is an array of shape {space.shape}, cast to {space.dtype}.{short} A value past "
        "a bound is clipped to it. A wrong shape, a NaN or an infinity fails the episode.\n\n"
        + _table(["Index", "Low", "High"], rows)
    )


def _horizon(spec: EnvSpec) -> str:
    rule = f"An episode is solved if the goal holds within {spec.base_steps}"
    if spec.fixed:
        return f"{rule} steps. Every instance has the same objects."
    rule += f" + {spec.steps_per_object} n steps" if spec.steps_per_object else " steps"
    return f'{rule}. The object count n, `info["object_count"]`, varies, and any n must work.'


def _table(header: list[str], rows: list[list[str]]) -> str:
    return "\n".join(f"| {' | '.join(row)} |" for row in [header, ["---"] * len(header), *rows])
