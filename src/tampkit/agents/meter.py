"""What one request used: as the provider reports it, or else a high estimate."""

import re
import time

import msgspec

from tampkit.agents.ledger import State
from tampkit.agents.pricing import Tokens
from tampkit.agents.providers import Provider
from tampkit.agents.screening import Json

# Each errs on the costly side: text and code take 3 to 4 bytes a token.
BYTES_PER_TOKEN = 2.5
TOKENS_PER_SECOND = 200
PICTURE_TOKENS = 5000
MOST_INPUT = 1_050_000
MOST_OUTPUT = 128_000
PICTURE = re.compile(rb'(?:data:image/\w+;base64,|"data":"(?=iVBOR|/9j/))[\w+/=]+')
FINAL = ("message_delta", "response.completed", "response.incomplete", "response.failed")
BEGINNINGS = ("message_start", "content_block", "response.output")
CHAT_NAMES = {
    "prompt_tokens": "input_tokens",
    "completion_tokens": "output_tokens",
    "prompt_tokens_details": "input_tokens_details",
}


class Meter:
    """Follows the reply to one request."""

    def __init__(self, provider: Provider, body: Json, payload: bytes) -> None:
        self.failed = False
        """Whether the provider reported an error inside its reply."""
        self.complete = False
        """Whether the provider has reported the final usage."""
        self._provider = provider
        self._streamed = body.get("stream") is True
        text, pictures = PICTURE.subn(b"", payload)
        self._input = min(int(len(text) / BYTES_PER_TOKEN) + pictures * PICTURE_TOKENS, MOST_INPUT)
        limit = body.get("max_tokens") or body.get("max_output_tokens")
        self._limit = limit if isinstance(limit, int) and 0 < limit < MOST_OUTPUT else MOST_OUTPUT
        self._usage: Json = {}
        self._output_bytes = 0
        self._began = self._chosen = False
        self._start = time.monotonic()

    def read(self, data: bytes) -> None:
        """Take in one event of a stream, or the whole of a reply that is not streamed."""
        try:
            event = msgspec.json.decode(data, type=dict)
        except msgspec.DecodeError:  # such as [DONE], or an event cut short
            return
        kind, choices = str(event.get("type")), event.get("choices")
        usage = (event.get("message") or event.get("response") or event) if kind != "error" else {}
        usage = {CHAT_NAMES.get(name, name): n for name, n in (usage.get("usage") or {}).items()}
        self._usage |= {name: value for name, value in usage.items() if value is not None}
        self._chosen |= any(choice.get("finish_reason") for choice in choices or ())
        if "output_tokens" in usage and "input_tokens" in self._usage:
            self.complete |= kind in FINAL or self._chosen or not self._streamed
        self.failed |= kind in ("error", "response.failed") or bool(event.get("error"))
        self._began |= bool(choices) or kind.startswith(BEGINNINGS)
        self._output_bytes += len(str((choices or [event])[0].get("delta", "")))

    def estimate(self, ahead: float = 0) -> Tokens:
        """What the request may have used if its connection closed `ahead` seconds from now."""
        if "input_tokens" in self._usage:
            tokens = self._provider.tokens(self._usage)
        else:
            tokens = Tokens(input=self._input, cache_write=self._input)
        # Reasoning is not streamed, so time is the only sign of it.
        by_time = (time.monotonic() - self._start + ahead) * TOKENS_PER_SECOND
        output = int(max(by_time, self._output_bytes / BYTES_PER_TOKEN, tokens.output)) + 1
        # Without a stream, the provider may not notice that nobody waits for the reply.
        output = min(output, self._limit) if self._streamed else self._limit
        return msgspec.structs.replace(tokens, output=output)

    def result(self) -> tuple[State, Tokens]:
        """The ledger's last word on the request."""
        if self.complete:
            return "metered", self._provider.tokens(self._usage)
        if self.failed and not self._began:
            return "unbilled", Tokens()
        return "estimated", self.estimate()
