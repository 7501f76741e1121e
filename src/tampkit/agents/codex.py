"""Codex."""

import re
from collections.abc import Iterator

from tampkit.agents.program import HOME, INSTALLED, PLACEHOLDER_KEY, URL, WAIT_MS, Event
from tampkit.agents.providers import OPENAI
from tampkit.agents.screening import Json
from tampkit.agents.settings import AgentSettings

CONFIGURATION = (
    # A provider of our own, because the built-in one first tries WebSockets for seconds.
    'model_provider="tampkit"',
    f'model_providers.tampkit={{name="tampkit",base_url="{URL}/v1",env_key="OPENAI_API_KEY",'
    f'wire_api="responses",request_max_retries=1,stream_idle_timeout_ms={WAIT_MS}}}',
    'web_search="disabled"',
    "analytics.enabled=false",
    "feedback.enabled=false",
    "check_for_update_on_startup=false",
    "features.plugins=false",
    "features.apps=false",
)
SHELL_WRAPPER = re.compile(r"""^\S*sh -l?c (['"]?)(.*)\1$""", re.DOTALL)


class Codex:
    title = "Codex"
    package = "codex_cli_bin"
    folder = "."
    provider = OPENAI

    def variables(self, settings: AgentSettings) -> dict[str, str]:
        # CODEX_HOME must exist, and the host creates nothing below the agent's home.
        return {"CODEX_HOME": HOME, "OPENAI_API_KEY": PLACEHOLDER_KEY}

    def command(self, settings: AgentSettings, conversation: str | None) -> list[str]:
        options = (*CONFIGURATION, f'model_reasoning_effort="{settings.effort}"')
        return [
            *(f"{INSTALLED}/bin/codex", "exec", *(("resume",) if conversation else ())),
            *("--json", "--skip-git-repo-check", "--strict-config", "--ignore-user-config"),
            *("--dangerously-bypass-approvals-and-sandbox", f"--model={settings.model}"),
            *(word for option in options for word in ("-c", option)),
            *((conversation,) if conversation else ()),
            "-",
        ]

    def events(self, record: Json) -> Iterator[Event]:
        match record:
            case {"type": "thread.started", "thread_id": str(name)}:
                yield Event("conversation", name)
            case {"type": "item.started", "item": {"command": str(command)}}:
                yield Event("activity", "$ " + SHELL_WRAPPER.sub(r"\2", command))
            case {"type": "item.completed", "item": {"type": "agent_message", "text": str(text)}}:
                yield Event("activity", text)
            case {"type": "item.completed", "item": {"changes": list(changes)}}:
                paths = (str(change.get("path")) for change in changes if isinstance(change, dict))
                yield Event("activity", f"edit {' '.join(paths)}")
            case {"type": "turn.completed"}:
                yield Event("finished")
            case {"type": "turn.failed", "error": {"message": str(message)}}:
                yield Event("failed", message)
