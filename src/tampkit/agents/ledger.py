"""A run's spend, written down before it happens."""

import math
from collections.abc import Collection
from datetime import UTC, datetime
from pathlib import Path
from typing import Literal, get_args

import msgspec

from tampkit.agents.pricing import Tariff, Tokens
from tampkit.runs import journal

FILE = "ledger.jsonl"
State = Literal["pending", "metered", "estimated", "unbilled"]
ESTIMATES: tuple[State, ...] = ("pending", "estimated")


class Entry(msgspec.Struct, frozen=True):
    """What is known of one request. A later line with the same number replaces it."""

    request: int
    time: datetime
    state: State
    model: str
    tokens: Tokens
    cost_usd: float


def entries(folder: Path) -> list[Entry]:
    """The last word on each request of the run in `folder`."""
    return list({entry.request: entry for entry in journal.read(folder / FILE, Entry)}.values())


def total(folder: Path, states: Collection[State] = get_args(State)) -> float:
    """US dollars spent by the run in `folder`, with its attempts or its episodes' agents.

    A request in flight counts at its estimate.
    """
    places = [folder, *folder.glob("attempts/*"), *folder.glob("agents/*/*")]
    requests = (entry for place in places for entry in entries(place))
    return math.fsum(entry.cost_usd for entry in requests if entry.state in states)


def estimated(folder: Path) -> float:
    """The part of `total` that the provider has not reported."""
    return total(folder, ESTIMATES)


class Ledger:
    """The one writer of a run's ledger. Any thread may read `spent`."""

    def __init__(self, folder: Path, tariff: Tariff) -> None:
        self.tariff = tariff
        self._path = folder / FILE
        earlier = entries(folder)
        for entry in earlier:
            if entry.state == "pending":  # the host died while it was in flight
                journal.append(self._path, msgspec.structs.replace(entry, state="estimated"))
        self._settled = [entry.cost_usd for entry in earlier]
        self.spent = math.fsum(self._settled)

    def record(self, state: State, tokens: Tokens) -> None:
        """Write down the current request. Any state but `pending` closes it."""
        cost = self.tariff.cost(tokens)
        number = len(self._settled) + 1
        entry = Entry(number, datetime.now(UTC), state, self.tariff.model, tokens, cost)
        journal.append(self._path, entry)
        if state != "pending":
            self._settled.append(cost)
            self.spent = math.fsum(self._settled)
