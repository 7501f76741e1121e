"""How the model APIs differ."""

import os
from collections.abc import Callable
from dataclasses import dataclass, field, replace
from urllib.parse import urlsplit

from tampkit.agents.pricing import Tokens
from tampkit.agents.screening import Json, screen_chat, screen_messages, screen_responses
from tampkit.errors import NotSetUp, UsageError

LOOPBACK = ("localhost", "127.0.0.1", "::1")


@dataclass(frozen=True)
class Endpoint:
    """Where requests go, and the key that pays for them."""

    url: str
    key: str = field(repr=False)


@dataclass(frozen=True)
class Provider:
    """One model API."""

    name: str
    default_model: str
    default_url: str
    route: str
    """The one path that the proxy serves."""
    suffix: str
    """What the provider's clients add to its base URL."""
    key_header: tuple[str, str]
    """The header's name, and what precedes the key in it."""
    headers: tuple[str, ...]
    """The headers of a client that are passed on."""
    stop_status: int
    """The status after which this provider's coding agent exits without retrying."""
    screen: Callable[[Json], None]
    tokens: Callable[[Json], Tokens]

    @property
    def key_variable(self) -> str:
        return f"{self.name.upper()}_API_KEY"

    @property
    def url_variable(self) -> str:
        return f"{self.name.upper()}_BASE_URL"

    def endpoint(self) -> Endpoint:
        """Read the provider's usual variables. No error shows their values."""
        base = os.environ.get(self.url_variable, "").strip() or self.default_url
        try:
            parts = urlsplit(base)
            valid = parts.scheme in ("http", "https") and parts.hostname and parts.port != 0
        except ValueError:
            valid = False
        if not valid or parts.username:
            raise UsageError(
                f"{self.url_variable} must be a URL without a login, such as {self.default_url}."
            )
        key = os.environ.get(self.key_variable, "").strip()
        if not key and parts.hostname in LOOPBACK:
            key = "none"
        if not key:
            raise NotSetUp(
                f"{self.key_variable} is not set. Set it to an API key, or use --agent external "
                "to work with a subscription or another tool."
            )
        if not (key.isascii() and key.isprintable()):
            raise UsageError(f"{self.key_variable} has characters that no key has. Set it again.")
        return Endpoint(base.rstrip("/") + self.suffix, key)


def _messages_tokens(usage: Json) -> Tokens:
    read = usage.get("cache_read_input_tokens") or 0
    write = usage.get("cache_creation_input_tokens") or 0
    hour = (usage.get("cache_creation") or {}).get("ephemeral_1h_input_tokens") or 0
    fresh = usage["input_tokens"]
    return Tokens(fresh + read + write, usage.get("output_tokens", 0), read, write, hour)


def _responses_tokens(usage: Json) -> Tokens:
    details = usage.get("input_tokens_details") or {}
    read, write = details.get("cached_tokens") or 0, details.get("cache_write_tokens") or 0
    return Tokens(usage["input_tokens"], usage.get("output_tokens", 0), read, write)


ANTHROPIC = Provider(
    name="anthropic",
    default_model="claude-opus-5",
    default_url="https://api.anthropic.com",
    route="/v1/messages",
    suffix="/v1/messages",
    key_header=("x-api-key", ""),
    headers=("accept", "user-agent", "anthropic-version", "anthropic-beta", "x-app"),
    stop_status=402,
    screen=screen_messages,
    tokens=_messages_tokens,
)
OPENAI = Provider(
    name="openai",
    default_model="gpt-6-astra",
    default_url="https://api.openai.com/v1",
    route="/v1/responses",
    suffix="/responses",
    key_header=("authorization", "Bearer "),
    headers=(
        *("accept", "user-agent", "originator", "session-id", "thread-id"),
        *("x-codex-beta-features", "x-openai-internal-codex-responses-lite"),
    ),
    stop_status=429,
    screen=screen_responses,
    tokens=_responses_tokens,
)
OPENAI_CHAT = replace(
    OPENAI, route="/v1/chat/completions", suffix="/chat/completions", screen=screen_chat
)
"""The API that OpenAI-compatible servers speak."""
