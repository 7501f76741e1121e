"""Certificates, and the single-use grants that are issued for them."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field

from tampkit.belief.graph import Factor
from tampkit.belief.receipts import Receipt, Receipts
from tampkit.belief.schemas import Action
from tampkit.errors import UsageError

Supply = Callable[[Factor, dict[str, str]], Receipt]
"""Finds the receipt for a factor, given the inputs that its tool must have had."""


@dataclass(frozen=True)
class Certificate:
    """A value for every constraint of one action."""

    action: Action
    values: dict[str, Receipt]
    deferred: tuple[str, ...]
    """Constraints of a later step that wait for an observation."""
    motion_sha256: str | None = None


def certify(
    action: Action, factors: Sequence[Factor], receipts: Receipts, supply: Supply
) -> Certificate:
    """Check that fresh receipts, chained as the factors are, satisfy every one of `factors`."""
    values: dict[str, Receipt] = {}
    deferred: list[str] = []
    for factor in factors:
        if factor.ahead and deferred:
            deferred.append(factor.name)
            continue
        inputs = factor.constants | {
            argument: next(values[name].id for name in names if name in values)
            for argument, names in factor.variables.items()
        }
        receipt = receipts.fresh(supply(factor, inputs).id)
        if (receipt.tool, receipt.inputs) != (factor.tool, inputs):
            raise UsageError(
                f"{action}: {factor.gives} must come from {_call(factor.tool, inputs)}, but "
                f"{receipt.id} came from {_call(receipt.tool, receipt.inputs)}."
            )
        if receipt.value is not None:
            values[factor.gives] = receipt
        elif factor.ahead and receipt.gap:
            deferred.append(factor.name)
        else:
            raise UsageError(
                f"{action}: {factor.name} does not hold, as {receipt.id} is a refusal."
            )
    motion = values["path"].value.motion.sha256() if "path" in values else None
    return Certificate(action, values, tuple(deferred), motion)


@dataclass
class Grants:
    """The certificates and grants that can still be used."""

    _certificates: dict[str, Certificate] = field(default_factory=dict)
    _grants: dict[str, Certificate] = field(default_factory=dict)
    _count: int = 0

    def file(self, certificate: Certificate) -> str:
        self._count += 1
        self._certificates[name := f"c{self._count}"] = certificate
        return name

    def grant(self, certificate: str) -> str:
        if certificate not in self._certificates:
            raise UsageError(_void("certificate", certificate))
        self._count += 1
        self._grants[name := f"g{self._count}"] = self._certificates.pop(certificate)
        return name

    def redeem(self, grant: str) -> Certificate:
        """Use `grant` up, and with it all others: they were for the world as it is now."""
        if grant not in self._grants:
            raise UsageError(_void("grant", grant))
        certificate = self._grants[grant]
        self.revoke()
        return certificate

    def revoke(self) -> None:
        self._certificates.clear()
        self._grants.clear()


def _call(tool: str, inputs: dict[str, str]) -> str:
    return f"{tool}({', '.join(inputs.values())})"


def _void(kind: str, name: str) -> str:
    return (
        f"{name[:40]!r} is not a valid {kind}. One works once, and only until the plan changes or "
        "a step is taken. Call certify() again."
    )
