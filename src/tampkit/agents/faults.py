"""What a provider's error means: wait, give up, or let the client deal with it."""

import contextlib
import random
import time
from collections.abc import Mapping
from email.utils import parsedate_to_datetime

from tampkit.agents.providers import Provider

PATIENCE = 900.0
"""Seconds of unbroken failure after which a provider counts as down."""
FIRST_WAIT = 1.0
LONGEST_WAIT = 60.0
FIRST_CONTACT_TRIES = 3
"""An endpoint that has never answered is more likely mistyped than down."""
NO_CREDIT = ("insufficient_quota", "billing_", "credit balance", "specified api usage limits")


def fatal(provider: Provider, model: str, status: int, text: str) -> str | None:
    """Why no later request can succeed either, if that is so."""
    if status == 401:  # without the provider's words, which quote part of the key
        return f"The provider rejected the key in {provider.key_variable} (HTTP 401). Replace it."
    said = f"(HTTP {status}: {' '.join(text.split()):.300})"
    if status == 402 or (status in (400, 429) and any(s in text.lower() for s in NO_CREDIT)):
        return f"The account of {provider.key_variable} has no credit left {said}. Add credit."
    if status == 403:
        return f"The key in {provider.key_variable} may not use {model} {said}."
    if status == 404 or "model_not_found" in text:
        return (
            f"The provider does not know the model {model!r} {said}. "
            f"Check --model and {provider.url_variable}."
        )
    if status < 400:
        return f"The endpoint redirects (HTTP {status}). Set {provider.url_variable} to its target."
    return None


def transient(status: int) -> bool:
    """Whether the same request may succeed later."""
    return status in (408, 429) or status >= 500


class Outage:
    """A streak of failures. It outlasts a request, because a client may give up and ask again."""

    def __init__(self) -> None:
        self.failures = 0
        self._start = time.monotonic()

    def next_wait(self, headers: Mapping[str, str]) -> float | None:
        """Seconds until the next try; None if that would be past our patience."""
        backoff = min(FIRST_WAIT * 2 ** min(self.failures, 30), LONGEST_WAIT)
        self.failures += 1
        wait = max(_retry_after(headers), backoff * random.uniform(0.75, 1))
        return wait if time.monotonic() - self._start + wait <= PATIENCE else None


def _retry_after(headers: Mapping[str, str]) -> float:
    value = headers.get("retry-after", "0")
    with contextlib.suppress(ValueError):
        return max(0.0, float(value))
    with contextlib.suppress(ValueError):
        return parsedate_to_datetime(value).timestamp() - time.time()
    return 0.0
