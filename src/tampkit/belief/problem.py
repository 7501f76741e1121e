"""The problem as the agent writes it."""

from dataclasses import dataclass, field
from typing import Annotated

import msgspec

from tampkit.belief import atoms
from tampkit.belief.atoms import Atom
from tampkit.belief.schemas import Action, State
from tampkit.errors import UsageError, unknown

ROLES = ("movable", "surface", "receptacle", "door", "drawer")
ASSUMABLE = ("Hides", "Blocks", "On")
MOST_THINGS = 40

Text = Annotated[str, msgspec.Meta(max_length=500)]
Texts = Annotated[list[Text], msgspec.Meta(max_length=MOST_THINGS)]


class Hypothesis(msgspec.Struct, frozen=True, forbid_unknown_fields=True):
    """A guess in words, and what the planner should assume while it ranks first."""

    text: Text
    assume: Texts = []

    def assumptions(self) -> State:
        assumed = frozenset(map(atoms.fact, self.assume))
        for atom in assumed:
            if atom.head not in ASSUMABLE:
                raise UsageError(
                    f"{atom} cannot be assumed: it has to be observed. A hypothesis may assume "
                    "Hides, Blocks, On or In."
                )
        return assumed


@dataclass
class Problem:
    goal: tuple[Atom, ...] = ()
    inventory: dict[str, tuple[str, ...]] = field(default_factory=dict)
    """Each thing's roles."""
    facts: dict[Atom, str] = field(default_factory=dict)
    """Each fact, and the receipt that it cites."""
    hypotheses: tuple[Hypothesis, ...] = ()
    assumed: State = frozenset()
    """What the first hypothesis assumes and no action has undone since."""

    @property
    def state(self) -> State:
        return self.assumed.union(self.facts)

    def admits(self, action: Action) -> bool:
        return self._misfit(action) is None

    def require(self, action: Action) -> None:
        """Refuse an action on a thing that has no role for it."""
        if misfit := self._misfit(action):
            name, roles = misfit
            raise UsageError(
                f"{action} needs {name!r} in the inventory as {' or '.join(roles)}. "
                f"Call problem(inventory={{{name!r}: {roles[0]!r}}})."
            )

    def _misfit(self, action: Action) -> tuple[str, list[str]] | None:
        for name, roles in zip(action.call.names, action.schema.parameters.values(), strict=True):
            if roles and set(roles).isdisjoint(self.inventory.get(name, ())):
                return name, roles
        return None


def read_roles(given: str | list[str]) -> tuple[str, ...]:
    roles = tuple(role.strip().lower() for role in ([given] if isinstance(given, str) else given))
    for role in roles:
        if role not in ROLES:
            raise unknown("role", role, ROLES)
    return roles
