"""What a session needs to know of a coding agent's program."""

from collections.abc import Iterator
from dataclasses import dataclass
from importlib.util import find_spec
from pathlib import Path
from typing import Literal, Protocol

from tampkit.agents.providers import Provider
from tampkit.agents.screening import Json
from tampkit.agents.settings import AgentSettings
from tampkit.errors import needs_extra

# As seen from inside the sandbox.
HOME = "/home/agent"
INSTALLED = "/opt/agent"
PORT = 18080
URL = f"http://127.0.0.1:{PORT}"
PLACEHOLDER_KEY = "the-proxy-holds-the-key"
WAIT_MS = 3_600_000
"""How long a program waits for the proxy, which does the waiting for the provider."""


@dataclass(frozen=True)
class Event:
    """Something that a program reported."""

    kind: Literal["conversation", "activity", "finished", "failed"]
    text: str = ""


class Program(Protocol):
    """A coding agent that runs without a terminal and prints JSON Lines."""

    title: str
    package: str
    """The Python package that carries the program."""
    folder: str
    """The part of that package to mount at `INSTALLED`."""
    provider: Provider

    def variables(self, settings: AgentSettings) -> dict[str, str]: ...

    def command(self, settings: AgentSettings, conversation: str | None) -> list[str]:
        """The command that reads a prompt on standard input and continues `conversation`."""
        ...

    def events(self, record: Json) -> Iterator[Event]:
        """The meaning of one line of output."""
        ...


def locate(program: Program, extra: str) -> Path:
    """The host folder with the program's files, found without importing its package."""
    spec = find_spec(program.package)
    if spec and spec.origin and (path := Path(spec.origin).parent / program.folder).is_dir():
        return path
    raise needs_extra(program.title, extra)
