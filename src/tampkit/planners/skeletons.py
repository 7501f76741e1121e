"""Abstract plans, from `bilevel_planning`'s heuristic search with hFF."""

from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from functools import cache
from itertools import cycle
from math import inf
from typing import Any, TypeAlias

from bilevel_planning.abstract_plan_generators.heuristic_search_plan_generator import (
    RelationalHeuristicSearchAbstractPlanGenerator,
)
from bilevel_planning.bilevel_planning_graph import BilevelPlanningGraph
from bilevel_planning.structs import RelationalAbstractState
from relational_structs import GroundAtom, LiftedAtom, LiftedOperator, Predicate

from .operators import Fact, Operator

GREED = 10
"""The weight on hFF. At 1, the search drowns in the orders that ten goals can be taken in."""

Skeleton: TypeAlias = tuple[list[Any], list[Any]]
"""The abstract states, and the operators between them."""
Successors: TypeAlias = Callable[[Any], Iterable[tuple[Any, Any]]]


@cache
def _predicate(fact: Fact) -> Any:
    return Predicate(fact, [])


def abstract_state(facts: Iterable[Fact]) -> Any:
    """The facts as the library has them. Being ground already, they take no objects."""
    return RelationalAbstractState({GroundAtom(_predicate(fact), []) for fact in facts}, set())


class Skeletons(RelationalHeuristicSearchAbstractPlanGenerator):
    """The library's search, begun again with new tie-breaks for each plan.

    One greedy search gives plans that differ only at the end, and so fail at the same step.
    """

    def __init__(self, operators: Iterable[Operator], facts: Iterable[Fact]) -> None:
        """`facts` are those of the start and the goal, which no operator need mention."""
        lifted, mentioned = set(), set(facts)
        for operator in operators:
            parts = operator.needs, operator.adds, operator.deletes
            atoms = ({LiftedAtom(_predicate(fact), []) for fact in part} for part in parts)
            lifted.add(LiftedOperator(operator.name, [], *atoms))
            mentioned.update(*parts)
        ground = {operator.ground(()) for operator in lifted}
        super().__init__(set(), set(map(_predicate, mentioned)), lifted, "hff", 0, ground)
        self.successors: Successors = self._abstract_successor_function

    def __call__(self, x0: Any, s0: Any, goal: Any, timeout: float, bpg: Any) -> Iterator[Skeleton]:
        """Distinct plans while there are any, and then the same ones for fresh samples."""
        hff: Callable[[Any], float] = cache(self._relational_heuristic_factory(s0, goal))
        if hff(s0) == inf:
            return
        self._heuristic_factory = lambda *_: lambda state: GREED * hff(state)
        found: list[Skeleton] = []
        while True:
            self._abstract_successor_function = self._expanding_at_most(1 + len(found))
            plans = super().__call__(x0, s0, goal, timeout, BilevelPlanningGraph())
            if (plan := next((plan for plan in plans if plan not in found), None)) is None:
                break
            found.append(plan)
            yield plan
        yield from cycle(found)

    def _expanding_at_most(self, times: int) -> Successors:
        """Successors for one search, which would otherwise circle in a local minimum of hFF.

        Later plans may pass through a state again, as in moving something that looks harmless.
        """
        expansions: Counter[Any] = Counter()

        def successors(state: Any) -> Iterable[tuple[Any, Any]]:
            atoms = frozenset(state.atoms)  # The library's hash depends on the order of the set.
            expansions[atoms] += 1
            return self.successors(state) if expansions[atoms] <= times else ()

        return successors
