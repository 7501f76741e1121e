"""What the log keeps of each attempt to certify a step, for the report to show."""

from typing import Literal

from msgspec import Struct

from tampkit.belief.graph import Factor
from tampkit.belief.planner import Planner
from tampkit.belief.receipts import Receipt

Verdict = Literal["certified", "deferred", "failed", "untried"]


class Check(Struct, frozen=True):
    """A constraint of the step, and how it fared."""

    name: str
    tool: str
    gives: str
    uses: list[str]
    verdict: Verdict


class Loop(Struct, frozen=True):
    hypotheses: list[str]
    plan: list[str]
    checks: list[Check]
    shared: dict[str, str]
    """Each variable that a later step must agree on, and that step."""


def loop_of(planner: Planner, supplied: list[tuple[Factor, Receipt | None]], held: bool) -> Loop:
    """`supplied` are the constraints that were tried. Unless all `held`, the last one failed."""
    graph, checks, waiting = planner.graph, [], False
    for factor in graph.of_step(0):
        verdict: Verdict = "deferred" if waiting and factor.ahead else "untried"
        for tried, receipt in supplied:
            if tried is factor:
                verdict = "deferred" if receipt is None or receipt.value is None else "certified"
        if not held and supplied and factor is supplied[-1][0]:
            verdict = "failed"
        waiting |= verdict == "deferred"
        uses = [name for names in factor.variables.values() for name in names]
        checks.append(Check(factor.name, factor.tool, factor.gives, uses, verdict))
    hypotheses = [hypothesis.text for hypothesis in planner.problem.hypotheses]
    shared = {name: str(graph.plan[later]) for name, step, later in graph.shared if step == 0}
    return Loop(hypotheses, list(map(str, graph.plan)), checks, shared)
