"""Receipts: what a tool was asked, what it found, and when."""

from dataclasses import dataclass, field
from typing import Any

from tampkit.belief.atoms import Atom
from tampkit.errors import UsageError


@dataclass(frozen=True)
class Receipt:
    id: str
    tool: str
    inputs: dict[str, str]
    """Words, and the ids of earlier receipts."""
    epoch: int
    """How many motions the robot had made."""
    things: tuple[str, ...] = ()
    """The things that it is about."""
    value: Any = None
    """The tool's result, which only tools look into. None if the tool found none."""
    gap: bool = False
    """Whether the tool found none for want of an observation."""
    attests: frozenset[Atom] = frozenset()
    """The facts that may cite it."""


@dataclass
class Receipts:
    """Every receipt of an episode."""

    epoch: int = 0
    _issued: dict[str, Receipt] = field(default_factory=dict)

    def issue(self, tool: str, inputs: dict[str, str], **found: Any) -> Receipt:
        receipt = Receipt(f"r{len(self._issued) + 1}", tool, inputs, self.epoch, **found)
        self._issued[receipt.id] = receipt
        return receipt

    def get(self, name: str) -> Receipt:
        if name not in self._issued:
            raise UsageError(f"There is no receipt {name[:40]!r}. Use one that a tool returned.")
        return self._issued[name]

    def fresh(self, name: str) -> Receipt:
        receipt = self.get(name)
        if receipt.epoch != self.epoch:
            raise UsageError(f"{name} is stale: the robot has moved. Call {receipt.tool} again.")
        return receipt

    def expire(self) -> None:
        """The robot has moved: every receipt is stale, and only what it attests is kept."""
        self.epoch += 1
        for name, old in self._issued.items():
            if old.value is not None:
                self._issued[name] = Receipt(name, old.tool, {}, old.epoch, attests=old.attests)
