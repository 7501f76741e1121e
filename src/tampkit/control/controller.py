"""Certify, grant, execute, confirm. This is the only code that moves the robot."""

from collections.abc import Mapping
from typing import Any

from tampkit.belief import atoms
from tampkit.belief.atoms import Atom
from tampkit.belief.grants import Certificate
from tampkit.belief.graph import Factor
from tampkit.belief.planner import Planner
from tampkit.belief.receipts import Receipt
from tampkit.control.loops import Loop, loop_of
from tampkit.errors import TampkitError, UsageError
from tampkit.robots.protocol import Robot
from tampkit.tools.protocol import Course, Tools, Unsatisfied

SIGHTINGS = ("segment", "recall")
SOURCES = {
    "sighting": SIGHTINGS,
    "support": SIGHTINGS,
    "grasps": ("grasps",),
    "goal": ("stance", "next_view"),
    "target": ("grasps", "placements", "handle", "pushes"),
    "reach": ("ik",),
    "path": ("base_path", "arm_path"),
}
"""The tools whose receipts each argument takes."""


class Refusal(UsageError):
    """A constraint that no value satisfies."""

    def __init__(self, subject: str, receipt: Receipt, cause: Unsatisfied) -> None:
        kind = "Epistemic gap" if cause.unseen and not cause.blockers else "Refused"
        blockers = f" In the way: {', '.join(cause.blockers)}." if cause.blockers else ""
        super().__init__(f"{kind}: {subject}. {cause}{blockers} (receipt {receipt.id})")
        self.receipt, self.cause = receipt, cause
        self.details = {"receipt": receipt.id, "blockers": cause.blockers, "unseen": cause.unseen}


class Controller:
    def __init__(self, robot: Robot, tools: Tools) -> None:
        self._robot = robot
        self.tools = tools
        self.planner = Planner()
        self.loop: Loop | None = None
        """The latest attempt to certify a step."""

    def call(self, tool: str, **inputs: str) -> Receipt:
        """Run a tool on words and fresh receipts. If it finds nothing, raise a `Refusal`."""
        receipts, arguments, things = self.planner.receipts, dict[str, Any](inputs), []
        if "name" in inputs:
            arguments["name"] = inputs["name"] = atoms.thing(inputs["name"])
            things.append(inputs["name"])
        for argument in (argument for argument in inputs if argument in SOURCES):
            source = self._source(tool, argument, inputs[argument])
            arguments[argument] = source.value
            things += source.things
        try:
            value = getattr(self.tools, tool)(**arguments)
        except Unsatisfied as cause:
            blocks = frozenset(
                Atom("Blocks", (blocker, thing))
                for blocker in cause.blockers
                for thing in things
                if thing != blocker
            )
            receipt = receipts.issue(tool, inputs, gap=cause.unseen, attests=blocks)
            raise Refusal(f"{tool} for {' and '.join(things)}", receipt, cause) from None
        located = [Atom("Located", (things[0],))] if tool in SIGHTINGS else []
        return receipts.issue(
            tool, inputs, things=tuple(things), value=value, attests=frozenset(located)
        )

    def certify(self, bindings: Mapping[str, str]) -> Certificate:
        """Certify the next step with the given receipts, and the default chain for the rest."""
        graph = self.planner.graph
        variables = [factor.gives for factor in graph.of_step(0)]
        if variables and (extra := set(bindings) - set(variables)):
            raise UsageError(
                f"{graph.plan[0]} has no variable {min(extra)!r}. It has: {', '.join(variables)}."
            )

        supplied: list[tuple[Factor, Receipt | None]] = []

        def supply(factor: Factor, inputs: dict[str, str]) -> Receipt:
            supplied.append((factor, None))
            supplied[-1] = factor, (receipt := find(factor, inputs))
            return receipt

        def find(factor: Factor, inputs: dict[str, str]) -> Receipt:
            if factor.gives in bindings:
                return self.planner.receipts.get(bindings[factor.gives])
            try:
                return self.call(factor.tool, **inputs)
            except Refusal as refusal:
                if factor.ahead and refusal.receipt.gap:
                    return refusal.receipt
                subject = f"{graph.plan[0]} fails {factor.name}"
                failure = Refusal(subject, refusal.receipt, refusal.cause)
                failure.details |= {"action": str(graph.plan[0]), "constraint": factor.name}
                raise failure from None

        certificate = None
        try:
            return (certificate := self.planner.certify(supply))
        finally:
            if graph.plan:
                self.loop = loop_of(self.planner, supplied, held=certificate is not None)

    def execute(self, grant: str) -> tuple[Certificate, bool]:
        """Take the granted step. Returns its certificate, and whether its effect is confirmed."""
        certificate = self.planner.grants.redeem(grant)
        if certificate.motion_sha256 is not None:
            course = certificate.values["path"].value
            if course.motion.sha256() != certificate.motion_sha256:
                raise TampkitError("The motion has changed since it was certified.")
            self._follow(course)
        return certificate, self.planner.conclude(certificate.action, self.sense)

    def move(self, path: str) -> str:
        """Follow a path with no certificate, as the baselines do. Returns the calls behind it."""
        receipt = self._source("move", "path", path)
        calls, step = [], receipt
        while earlier := [name for argument, name in step.inputs.items() if argument in SOURCES]:
            calls.append((step := self.planner.receipts.get(earlier[0])).tool)
        self._follow(receipt.value)
        return f"{' > '.join([*reversed(calls), receipt.tool])} ({', '.join(receipt.things)})"

    def sense(self, atom: Atom) -> bool | None:
        return self.tools.holds(atom.head, *atom.names)

    def _follow(self, course: Course) -> None:
        self.planner.receipts.expire()
        self.tools.absorb(course, self._robot.execute(course.motion))

    def _source(self, tool: str, argument: str, name: str) -> Receipt:
        source = self.planner.receipts.fresh(name)
        if source.value is None or source.tool not in SOURCES[argument]:
            what = "a refusal" if source.value is None else f"from {source.tool}"
            needed = " or ".join(SOURCES[argument])
            raise UsageError(f"{tool} needs a receipt from {needed}, and {source.id} is {what}.")
        return source
