"""Facts and actions as agents write them: `On(apple, plate)`, `pick(cracker box)`."""

import re
from collections.abc import Iterable, Mapping
from typing import NamedTuple

from tampkit.errors import UsageError, unknown

ANY = "*"
PREDICATES = {
    "Located": 1,
    "Facing": 1,
    "Holding": 1,
    "On": 2,
    "In": 2,
    "Open": 1,
    "Closed": 1,
    "Moved": 1,
    "Blocks": 2,
    "Hides": 2,
}
NAME = re.compile(r"\w[\w '-]{0,59}")


class Atom(NamedTuple):
    head: str
    names: tuple[str, ...]

    def __str__(self) -> str:
        return f"{self.head}({', '.join(self.names)})"

    def bind(self, values: Mapping[str, str]) -> "Atom":
        return Atom(self.head, tuple(values.get(name, name) for name in self.names))

    def matches(self, other: "Atom") -> bool:
        """Whether `other` is this atom, in which `*` stands for any name."""
        pairs = zip(self.names, other.names, strict=False)
        return self.head == other.head and all(own in (ANY, theirs) for own, theirs in pairs)


class Literal(NamedTuple):
    atom: Atom
    positive: bool = True

    def holds(self, state: Iterable[Atom]) -> bool:
        return any(map(self.atom.matches, state)) == self.positive


def thing(text: str) -> str:
    """The one spelling of a thing's name."""
    name = " ".join(text.replace("_", " ").strip(" '\"").lower().split())
    if not NAME.fullmatch(name):
        raise UsageError(f"{text[:80]!r} is not a name. Use up to 60 letters, digits and spaces.")
    return name


def parse(text: str, arities: Mapping[str, int], kind: str, pattern: bool = False) -> Atom:
    """Read `Head(name, ...)`. Only a `pattern` may use `*`."""
    if not (match := re.fullmatch(r"\s*(\w+)\s*[(\[](.*)[)\]]\s*", text)):
        raise UsageError(f"Cannot read the {kind} {text[:80]!r}. Write it as name(thing, ...).")
    if (head := {known.lower(): known for known in arities}.get(match[1].lower())) is None:
        raise unknown(kind, match[1][:80], arities)
    parts = [part.strip() for part in match[2].split(",")] if match[2].strip() else []
    if len(parts) != arities[head]:
        raise UsageError(f"{head} takes {arities[head]} name(s); {text[:80]!r} has {len(parts)}.")
    return Atom(head, tuple(part if pattern and part == ANY else thing(part) for part in parts))


def fact(text: str) -> Atom:
    """Read a fact. To the planner, resting in a thing is resting on it."""
    atom = parse(text, PREDICATES, "predicate")
    return Atom("On", atom.names) if atom.head == "In" else atom
