"""A plan as a factor graph: its continuous choices are variables, and its needs are constraints."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass

from tampkit.belief.schemas import Action, Constraint


@dataclass(frozen=True)
class Factor:
    """One constraint of one step."""

    step: int
    name: str
    tool: str
    gives: str
    """The variable that it gives a value, as this step calls it."""
    constants: dict[str, str]
    """The tool's arguments that are words."""
    variables: dict[str, tuple[str, ...]]
    """The tool's arguments that are variables. The first of them that has a value is used."""
    ahead: bool
    """Whether it serves a later step, and so may wait for an observation."""

    def __str__(self) -> str:
        arguments = [
            *map(repr, self.constants.values()),
            *map(" or ".join, self.variables.values()),
        ]
        return f"{self.name}: {self.gives} = {self.tool}({', '.join(arguments)})"


@dataclass(frozen=True)
class Graph:
    plan: tuple[Action, ...] = ()
    factors: tuple[Factor, ...] = ()
    shared: tuple[tuple[str, int, int], ...] = ()
    """A variable, and two steps that must agree on its value."""

    def of_step(self, step: int) -> list[Factor]:
        return [factor for factor in self.factors if factor.step == step]

    def gaps(self, observed: Collection[str]) -> dict[str, Action]:
        """The things that the plan needs a pose of and nobody has observed, with the first need."""
        gaps: dict[str, Action] = {}
        for factor in self.factors:
            sighted = factor.tool in ("segment", "recall") and not factor.ahead
            if sighted and (name := factor.constants["name"]) not in observed:
                gaps.setdefault(name, self.plan[factor.step])
        return gaps


def compile_plan(plan: Sequence[Action]) -> Graph:
    factors, shared = [], []
    for step, action in enumerate(plan):
        arguments, partner = dict(action.arguments), _partner(plan, step)
        if partner is not None and action.schema.coupled:
            names = Action.parse(action.schema.coupled.action).call.names
            arguments |= dict(zip(names, plan[partner].call.names, strict=True))
            shared += [(variable, step, partner) for variable in action.schema.coupled.shares]
        constraints = [c for c in action.schema.constraints if partner is not None or not c.ahead]
        given = {constraint.gives for constraint in constraints}
        factors += [_factor(step, each, arguments, given) for each in constraints]
    return Graph(tuple(plan), tuple(factors), tuple(shared))


def _partner(plan: Sequence[Action], step: int) -> int | None:
    """The later step that `step` is coupled to."""
    if (coupled := plan[step].schema.coupled) is None:
        return None
    pattern = Action.parse(coupled.action).call
    pattern = pattern.bind(dict.fromkeys(pattern.names, "*") | dict(plan[step].arguments))
    return next((i for i in range(step + 1, len(plan)) if pattern.matches(plan[i].call)), None)


def _factor(step: int, constraint: Constraint, things: dict[str, str], given: set[str]) -> Factor:
    constants, variables = {}, {}
    for argument, source in constraint.inputs.items():
        if source in things or source.startswith("'"):
            constants[argument] = things.get(source) or source.strip("'")
        else:
            variables[argument] = tuple(name for name in source.split("|") if name in given)
    return Factor(
        step,
        constraint.name,
        constraint.tool,
        constraint.gives,
        constants,
        variables,
        constraint.ahead,
    )
