"""Ground STRIPS operators, each tied to the skill that carries it out."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import TypeAlias

from ..programs.toolbox.program import Action

Fact: TypeAlias = str
"""A predicate and its arguments, as in "holding block0"."""

HAND_EMPTY = "hand-empty"


@dataclass(frozen=True)
class Operator:
    """`skill(*arguments)` samples its continuous parameters anew each time that it is called."""

    skill: Callable[..., Iterator[Action]]
    arguments: tuple[object, ...] = ()
    needs: Sequence[Fact] = ()
    adds: Sequence[Fact] = ()
    deletes: Sequence[Fact] = ()

    @property
    def name(self) -> str:
        """As in "store(block3, 0, 2)". No two operators of an instance may share one."""
        return f"{self.skill.__name__}({', '.join(map(str, self.arguments))})"


def hand_fact(held: str | None) -> Fact:
    """What is true of a hand that holds this object, or nothing."""
    return f"holding {held}" if held else HAND_EMPTY


def taking(
    skill: Callable[..., Iterator[Action]],
    name: str,
    *others: object,
    needs: Iterable[Fact] = (),
    deletes: Iterable[Fact] = (),
) -> Operator:
    """The operator for `skill(name, *others)`, which fills an empty hand with `name`."""
    held = hand_fact(name)
    return Operator(skill, (name, *others), [HAND_EMPTY, *needs], [held], [HAND_EMPTY, *deletes])


def putting(
    skill: Callable[..., Iterator[Action]],
    name: str,
    *others: object,
    needs: Iterable[Fact] = (),
    adds: Iterable[Fact] = (),
    deletes: Iterable[Fact] = (),
) -> Operator:
    """The operator for `skill(name, *others)`, which empties a hand that holds `name`."""
    held = hand_fact(name)
    return Operator(skill, (name, *others), [held, *needs], [HAND_EMPTY, *adds], [held, *deletes])
