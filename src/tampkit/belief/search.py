"""Check a plan, and fill in what it leaves out."""

import heapq
import itertools
from collections.abc import Callable, Sequence

from tampkit.belief.atoms import Atom, Literal
from tampkit.belief.problem import Problem
from tampkit.belief.schemas import Action, State, schemas
from tampkit.errors import UsageError

MOST_STATES = 500
IN_THE_WAY = ("Blocks", "Hides")
Sense = Callable[[Atom], bool | None]
"""What the sensors say of a fact."""


def complete(
    problem: Problem, given: Sequence[Action], sense: Sense = lambda _: None
) -> list[Action]:
    """A plan that takes the `given` steps in order and then reaches the goal.

    A plan that is already whole and valid comes back unchanged. `sense` only breaks ties.
    """
    state, plan = problem.state, list[Action]()
    for action in given:
        problem.require(action)
        steps = [*_search(problem, state, action.requires, f"{action}", sense), action]
        state, plan = _after(state, steps), plan + steps
    return plan + _search(
        problem, state, [Literal(atom) for atom in problem.goal], "the goal", sense
    )


def _search(
    problem: Problem, start: State, wanted: list[Literal], purpose: str, sense: Sense
) -> list[Action]:
    """The cheapest steps after which `wanted` holds: Dijkstra's search over the manipulations."""
    actions = _manipulations(problem, start, wanted)
    # A thing that is only in the way should go back on what it stands on.
    actions.sort(key=lambda a: not any(x in start or (x.head == "On" and sense(x)) for x in a.adds))
    order = itertools.count()
    frontier: list[tuple[int, int, State, list[Action]]] = [(0, next(order), start, [])]
    visited: set[State] = set()
    while frontier and len(visited) < MOST_STATES:
        cost, _, state, steps = heapq.heappop(frontier)
        if (key := _essence(state, wanted)) in visited:
            continue
        visited.add(key)
        if (last := _enable(state, wanted)) is not None:
            return steps + last
        for action in actions:
            if (enablers := _enable(state, action.requires)) is not None:
                more = [*enablers, action]
                entry = (cost + action.schema.cost, next(order), _after(state, more), steps + more)
                heapq.heappush(frontier, entry)
    raise UsageError(f"No plan leads to {purpose}. {_diagnose(problem, start, wanted)}")


def _enable(state: State, wanted: Sequence[Literal]) -> list[Action] | None:
    """The detections and moves that make `wanted` hold, or None if it takes more than those."""
    steps: list[Action] = []
    for literal in wanted:
        if literal.holds(state):
            continue
        if not literal.positive or (enabler := _enabler(literal.atom)) is None:
            return None
        if (before := _enable(state, enabler.requires)) is None:
            return None
        state, steps = _after(state, [*before, enabler]), [*steps, *before, enabler]
    return steps if all(literal.holds(state) for literal in wanted) else None


def _enabler(atom: Atom) -> Action | None:
    for name, schema in schemas().items():
        if schema.enabling and schema.adds[0].startswith(f"{atom.head}("):
            return Action(Atom(name, atom.names))
    return None


def _manipulations(problem: Problem, state: State, wanted: list[Literal]) -> list[Action]:
    """The ground actions on things that are wanted, held or in the way.

    The search takes the first of equally cheap actions, so those that take up room where the goal
    needs it come last.
    """
    subjects = {name for literal in wanted for name in literal.atom.names}
    subjects |= {atom.names[0] for atom in state if atom.head in (*IN_THE_WAY, "Holding")}
    reserved = {name for atom in problem.goal for name in atom.names}
    things = sorted(problem.inventory, key=lambda name: name in reserved)
    actions = [
        Action(Atom(name, (subject, *others)))
        for name, schema in schemas().items()
        if all(schema.parameters.values())
        for subject in sorted(subjects)
        for others in itertools.product(things, repeat=len(schema.parameters) - 1)
        if subject not in others
    ]
    return list(filter(problem.admits, actions))


def _essence(state: State, wanted: list[Literal]) -> State:
    """What can make one state better than another."""
    return frozenset(
        atom
        for atom in state
        if atom.head in (*IN_THE_WAY, "Holding") or any(w.atom.matches(atom) for w in wanted)
    )


def _after(state: State, steps: Sequence[Action]) -> State:
    for action in steps:
        state = action.apply(state)
    return state


def _diagnose(problem: Problem, state: State, wanted: list[Literal]) -> str:
    named = {name for literal in wanted for name in literal.atom.names} - {"*"}
    obstacles = sorted(atom for atom in state if atom.head in IN_THE_WAY)
    if missing := sorted((named | {atom.names[0] for atom in obstacles}) - {*problem.inventory}):
        return f"Give {', '.join(map(repr, missing))} a role with problem(inventory=...)."
    believed = f" It is believed that {', '.join(map(str, obstacles))}." if obstacles else ""
    return (
        "Check the roles: only a movable is picked, and only onto a surface or receptacle; only a "
        f"door or drawer opens, which ends Hides, or closes, which ends Blocks.{believed}"
    )
