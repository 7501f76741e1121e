"""A run's agent, as run.json records it."""

from typing import Any

import msgspec

from tampkit.agents.session import PROGRAMS, preflight
from tampkit.agents.settings import AgentSettings, Price
from tampkit.errors import unknown
from tampkit.runs.folder import Run

AGENTS = (*PROGRAMS, "external")


def choose(
    agent: str, model: str | None, effort: str | None, budget: float, price: Price | str | None
) -> dict[str, Any]:
    """Check that the agent could work, before anything is made or spent."""
    if (agent := agent.lower()) not in AGENTS:
        raise unknown("agent", agent, AGENTS)
    if agent == "external":
        return {"agent": agent, "model": model, "enforced": False}
    price = Price.parse(price) if isinstance(price, str) else price
    checked = preflight(AgentSettings(agent, model, effort, budget, price))
    return msgspec.to_builtins(checked) | {"enforced": True}


def managed(run: Run) -> AgentSettings | None:
    """The settings of the run's agent, if it is one that we run."""
    recorded = dict(run.manifest.agent or {})
    return msgspec.convert(recorded, AgentSettings) if recorded.pop("enforced", False) else None
