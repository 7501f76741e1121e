"""What an agent can ask of training scenes. `guest/home_client.py` is the other end."""

import contextlib
import json
import os
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from tampkit.agents.transcript import plain
from tampkit.control.episode import HomeEpisode
from tampkit.errors import UsageError, unknown
from tampkit.evaluation.home_episode import run_home_episode
from tampkit.runs import journal
from tampkit.runs.folder import Run
from tampkit.runs.records import Instance, UsedSeed
from tampkit.sandbox.router import Routes
from tampkit.synthesis.trials import Seed, Trials

LOG_LINES = 60


class Training:
    """One connection, which has one episode."""

    def __init__(self, run: Run, trials: Trials, log: Path) -> None:
        self._run, self._trials, self._log = run, trials, log
        self._episode: HomeEpisode | None = None
        self._used = False

    def begin(self, task: str, seed: Seed) -> dict[str, Any]:
        self._episode = HomeEpisode(self._run, self._admit(task, seed), self._log)
        return self._episode.greeting()

    def ask(self, request: dict[str, Any]) -> dict[str, Any]:
        if self._episode is None:
            raise UsageError("There is no episode yet. Call connect(task, seed).")
        return self._episode.answer(request)

    def trial(self, task: str | None, seed: Seed) -> dict[str, Any]:
        host = self._trials.host()
        played = run_home_episode(self._run, host, self._admit(task, seed), self._log)
        lines = map(json.loads, self._log.read_text().split("\n")[-LOG_LINES - 1 : -1])
        return played["episode"] | {"log": [_brief(**line) for line in lines]}

    def _admit(self, task: str | None, seed: int) -> Instance:
        """The seed is on disk before the agent sees anything of its scene."""
        tasks = {name.lower(): name for name in self._run.manifest.settings.counts}
        if (chosen := (task or list(tasks)[seed % len(tasks)]).lower()) not in tasks:
            raise unknown("task", chosen[:100], tasks.values())
        if self._used:
            raise UsageError("A connection has one episode. Connect again.")
        self._used = True
        journal.append(self._run.seeds_file, UsedSeed(seed, 1))
        return Instance(tasks[chosen], 0, seed, 1)


@contextlib.contextmanager
def connect(run: Run, scratch: Path) -> Iterator[Routes]:
    """The routes for one new connection."""
    log = scratch / f"{os.getpid()}.jsonl"
    try:
        with contextlib.closing(Trials(run, scratch)) as trials:
            training = Training(run, trials, log)
            yield {name: getattr(training, name) for name in ("begin", "ask", "trial")}
    finally:
        log.unlink(missing_ok=True)


def _brief(request: dict[str, Any], reply: dict[str, Any], **_: Any) -> str:
    asked = {key: value for key, value in request.items() if key not in ("id", "route")}
    return f"{request.get('route')} {plain(str(asked or ''), 200)} -> {plain(str(reply), 300)}"
