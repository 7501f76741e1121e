"""A model without tools: a conversation through its provider's SDK, on a budget."""

import contextlib
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import TYPE_CHECKING, Any

import msgspec

from tampkit.agents.checks import require_payable
from tampkit.agents.ledger import Ledger
from tampkit.agents.pricing import Tariff
from tampkit.agents.program import PLACEHOLDER_KEY, WAIT_MS
from tampkit.agents.providers import ANTHROPIC, OPENAI_CHAT
from tampkit.agents.settings import AgentSettings
from tampkit.agents.transcript import plain
from tampkit.errors import TampkitError, unknown

if TYPE_CHECKING:
    import httpx2

    from tampkit.agents.proxy import Proxy

CHATS = ("genplan", "one-shot")
PROVIDERS = {"anthropic": ANTHROPIC, "openai": OPENAI_CHAT}
MOST_OUTPUT = 32_000
"""Tokens. Anthropic's API needs a limit."""
TRIES = 3
CUT_OFF = "Its reply was cut off."


def preflight(settings: AgentSettings) -> AgentSettings:
    """`settings` with the defaults filled in. Refuses what could not work, and creates nothing."""
    usual = "anthropic" if (settings.model or "claude").startswith("claude") else "openai"
    if (name := (settings.provider or usual).lower()) not in PROVIDERS:
        raise unknown("provider", name, PROVIDERS)
    model = PROVIDERS[name].default_model if settings.model is None else settings.model
    settings = msgspec.structs.replace(settings, model=model, provider=name)
    require_payable(settings, PROVIDERS[name])
    return settings


@contextlib.contextmanager
def open_chat(
    settings: AgentSettings, folder: Path, on_wait: Callable[[str], None]
) -> Iterator["Chat"]:
    """Start the model proxy for the run in `folder`. `settings` have been through `preflight`."""
    import httpx2

    from tampkit.agents.proxy import Proxy

    provider = PROVIDERS[str(settings.provider)]
    ledger = Ledger(folder, Tariff(provider.name, str(settings.model), settings.price))
    proxy = Proxy(provider, ledger, settings.budget, on_wait)
    with proxy.serve() as socket:
        transport = httpx2.HTTPTransport(uds=str(socket))
        with httpx2.Client(transport=transport, trust_env=False) as http:
            yield Chat(settings, proxy, http)


class Chat:
    def __init__(self, settings: AgentSettings, proxy: "Proxy", http: "httpx2.Client") -> None:
        self._settings, self._proxy = settings, proxy
        self._options: dict[str, Any] = {"api_key": PLACEHOLDER_KEY, "http_client": http}
        self._options |= {"max_retries": 0, "timeout": WAIT_MS / 1000}

    @property
    def spent(self) -> float:
        """US dollars so far, earlier resumes included. Any thread may read it."""
        return self._proxy.ledger.spent

    def reply(self, turns: list[str]) -> str | None:
        """The model's next turn, or None if the budget is gone. The first and last are ours."""
        import httpx2

        messages = [
            {"role": ("user", "assistant")[place % 2], "content": text}
            for place, text in enumerate(turns)
        ]
        ask = self._ask_anthropic if self._settings.provider == "anthropic" else self._ask_openai
        for _ in range(TRIES):
            if self._proxy.exhausted:
                return None
            try:
                text, problem = ask(messages)
            except httpx2.TransportError:
                text, problem = "", CUT_OFF
            if not problem:
                return text.strip() or "(no answer)"  # providers refuse an empty turn
            if self._proxy.failure:
                raise TampkitError(self._proxy.failure)
        raise TampkitError(f"The model did not answer in {TRIES} tries. {plain(problem, 500)}")

    def _ask_anthropic(self, messages: list[Any]) -> tuple[str, str]:
        """The reply, and what went wrong if anything did."""
        import anthropic

        client = anthropic.Anthropic(base_url="http://proxy", **self._options)
        cached = {"type": "text", "text": messages[-1]["content"]}
        cached["cache_control"] = {"type": "ephemeral"}
        options: dict[str, Any] = {"model": self._settings.model, "max_tokens": MOST_OUTPUT}
        if effort := self._settings.effort:
            options |= {"thinking": {"type": "adaptive"}, "output_config": {"effort": effort}}
        options["messages"] = [*messages[:-1], {"role": "user", "content": [cached]}]
        text, ended = "", False
        try:
            for event in client.messages.create(stream=True, **options):
                ended |= event.type == "message_stop"
                if event.type == "content_block_delta" and event.delta.type == "text_delta":
                    text += event.delta.text
        except anthropic.APIError as error:
            return text, str(error)
        return text, "" if ended else CUT_OFF

    def _ask_openai(self, messages: list[Any]) -> tuple[str, str]:
        import openai

        client = openai.OpenAI(base_url="http://proxy/v1", **self._options)
        options: dict[str, Any] = {"model": self._settings.model, "messages": messages}
        if self._settings.effort:
            options["reasoning_effort"] = self._settings.effort
        if OPENAI_CHAT.endpoint().url.startswith(OPENAI_CHAT.default_url):
            options["service_tier"] = "default"  # an account may default to a dearer one
        text, ended = "", False
        try:
            for chunk in client.chat.completions.create(
                stream=True, stream_options={"include_usage": True}, **options
            ):
                for choice in chunk.choices or ():
                    text += choice.delta.content or ""
                    ended |= bool(choice.finish_reason)
        except openai.APIError as error:
            return text, str(error)
        return text, "" if ended else CUT_OFF
