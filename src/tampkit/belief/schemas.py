"""Action schemas, read from schemas.toml, and their ground actions."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from functools import cache, cached_property
from pathlib import Path

import msgspec

from tampkit.belief import atoms
from tampkit.belief.atoms import Atom, Literal

State = frozenset[Atom]


class Constraint(msgspec.Struct, frozen=True, forbid_unknown_fields=True):
    name: str
    gives: str
    tool: str
    inputs: dict[str, str]
    ahead: bool = False


class Coupling(msgspec.Struct, frozen=True, forbid_unknown_fields=True):
    action: str
    shares: list[str]


class Schema(msgspec.Struct, frozen=True, forbid_unknown_fields=True):
    """The head of schemas.toml says what each field means."""

    parameters: dict[str, list[str]]
    constraints: list[Constraint]
    adds: list[str]
    requires: list[str] = []
    deletes: list[str] = []
    confirm: list[str] = []
    senses: list[str] = []
    coupled: Coupling | None = None
    enabling: bool = False
    cost: int = 1


@cache
def schemas() -> dict[str, Schema]:
    text = Path(__file__).with_name("schemas.toml").read_bytes()
    return msgspec.toml.decode(text, type=dict[str, Schema])


@dataclass(frozen=True)
class Action:
    """A schema with a thing for each parameter."""

    call: Atom

    @classmethod
    def parse(cls, text: str) -> "Action":
        arities = {name: len(schema.parameters) for name, schema in schemas().items()}
        return cls(atoms.parse(text, arities, "action"))

    def __str__(self) -> str:
        return str(self.call)

    @property
    def schema(self) -> Schema:
        return schemas()[self.call.head]

    @cached_property
    def arguments(self) -> Mapping[str, str]:
        return dict(zip(self.schema.parameters, self.call.names, strict=True))

    @cached_property
    def requires(self) -> list[Literal]:
        texts = self.schema.requires
        ground = self.ground(text.removeprefix("not ") for text in texts)
        return [Literal(a, not t.startswith("not ")) for a, t in zip(ground, texts, strict=True)]

    @cached_property
    def adds(self) -> list[Atom]:
        return self.ground(self.schema.adds)

    @cached_property
    def deletes(self) -> list[Atom]:
        return self.ground(self.schema.deletes)

    def ground(self, patterns: Iterable[str]) -> list[Atom]:
        return [_pattern(text).bind(self.arguments) for text in patterns]

    def remains(self, state: State) -> State:
        """What is left of `state` after this action's deletions."""
        return frozenset(a for a in state if not any(gone.matches(a) for gone in self.deletes))

    def apply(self, state: State) -> State:
        return self.remains(state).union(self.adds)


@cache
def _pattern(text: str) -> Atom:
    return atoms.parse(text, atoms.PREDICATES, "predicate", pattern=True)
