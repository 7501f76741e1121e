"""A run's agent, as run.json records it."""

from typing import Any

import msgspec

from tampkit.agents import chat, session
from tampkit.agents.settings import AgentSettings, Price
from tampkit.errors import unknown
from tampkit.runs.folder import Run

WITH_TOOLS = (*session.PROGRAMS, "external")
AGENTS = (*WITH_TOOLS, *chat.CHATS)


def choose(
    agent: str, among: tuple[str, ...], *, price: Price | str | None, **options: Any
) -> dict[str, Any]:
    """Check that the agent could work, before anything is made or spent."""
    if (agent := agent.lower()) not in among:
        raise unknown("agent", agent, among)
    if agent == "external":
        return {"agent": agent, "model": options["model"], "enforced": False}
    price = Price.parse(price) if isinstance(price, str) else price
    checked = ready(AgentSettings(agent, price=price, **options))
    return msgspec.to_builtins(checked) | {"enforced": True}


def ready(settings: AgentSettings) -> AgentSettings:
    """`settings` with the defaults filled in, if this machine can run that agent."""
    return (chat if settings.agent in chat.CHATS else session).preflight(settings)


def managed(run: Run) -> AgentSettings | None:
    """The settings of the run's agent, if it is one that we run."""
    recorded = dict(run.manifest.agent or {})
    return msgspec.convert(recorded, AgentSettings) if recorded.pop("enforced", False) else None
