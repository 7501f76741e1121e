"""Claude Code."""

from collections.abc import Iterator

from tampkit.agents.program import INSTALLED, PLACEHOLDER_KEY, URL, WAIT_MS, Event
from tampkit.agents.providers import ANTHROPIC
from tampkit.agents.screening import Json
from tampkit.agents.settings import AgentSettings

TOOLS = "Bash,Read,Write,Edit,Glob,Grep,Agent"


class ClaudeCode:
    title = "Claude Code"
    package = "claude_agent_sdk"
    folder = "_bundled"
    provider = ANTHROPIC

    def variables(self, settings: AgentSettings) -> dict[str, str]:
        return {
            "ANTHROPIC_BASE_URL": URL,
            "ANTHROPIC_API_KEY": PLACEHOLDER_KEY,
            # Its side requests would otherwise name a model that the proxy refuses.
            "ANTHROPIC_DEFAULT_HAIKU_MODEL": str(settings.model),
            "ANTHROPIC_DEFAULT_SONNET_MODEL": str(settings.model),
            "ANTHROPIC_DEFAULT_OPUS_MODEL": str(settings.model),
            "API_TIMEOUT_MS": str(WAIT_MS),
            "CLAUDE_CODE_MAX_RETRIES": "5",
            "CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC": "1",
            "DISABLE_AUTOUPDATER": "1",
            "IS_SANDBOX": "1",  # lets root skip permission prompts
        }

    def command(self, settings: AgentSettings, conversation: str | None) -> list[str]:
        return [
            *(f"{INSTALLED}/claude", "-p", "--output-format", "stream-json", "--verbose"),
            *(f"--model={settings.model}", f"--effort={settings.effort}", "--tools", TOOLS),
            *("--dangerously-skip-permissions", "--setting-sources", ""),
            *("--disable-slash-commands", "--strict-mcp-config"),
            *(("--resume", conversation) if conversation else ()),
        ]

    def events(self, record: Json) -> Iterator[Event]:
        match record:
            case {"type": "system", "subtype": "init", "session_id": str(name)}:
                yield Event("conversation", name)
            case {"type": "assistant", "message": {"content": list(blocks)}}:
                if not record.get("error"):
                    yield from (Event("activity", line) for line in map(_describe, blocks) if line)
            case {"type": "result", "is_error": False}:
                yield Event("finished")
            case {"type": "result"}:
                yield Event("failed", str(record.get("result") or record.get("errors") or ""))


def _describe(block: object) -> str:
    match block:
        case {"type": "text", "text": str(text)}:
            return text
        case {"type": "tool_use", "input": {"command": str(command)}}:
            return f"$ {command}"
        case {"type": "tool_use", "name": str(name), "input": dict(given)}:
            return f"{name.lower()} {given.get('file_path') or given.get('pattern') or ''}"
    return ""
