"""Keep a coding agent at work until its program passes or its money is gone."""

import contextlib
import secrets
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any

from tampkit.agents.session import open_session
from tampkit.agents.settings import AgentSettings
from tampkit.errors import UsageError
from tampkit.guest.client import RemoteEnv, SimulatorError
from tampkit.guest.home_client import try_program
from tampkit.progress import Progress
from tampkit.runs.folder import Run
from tampkit.sandbox.bubblewrap import Sandbox
from tampkit.synthesis import prompts
from tampkit.synthesis.workspace import read_program

PRACTICE_EPISODES = 20
FAILURES_ENOUGH = 5
MOST_REMINDERS = 20
IDLE_REMINDERS = 2
"""An agent that changes nothing after this many reminders in a row has given up."""


def have_written(
    run: Run, agent: AgentSettings, sandbox: Sandbox, simulator: Path, task: str, progress: Progress
) -> None:
    """Return when the workspace holds the best that the agent will do."""
    with open_session(agent, run.path, sandbox, progress.note) as session:
        progress.spending(lambda: session.spent, agent.budget)

        def left() -> str:
            return f"{agent.budget - session.spent:.2f}"

        name = "resume" if session.resumed else "start"
        prompt = prompts.render(name, task=task, budget=left(), left=left())
        revisions: list[str | None] = []
        while not session.exhausted:
            session.work(prompt)
            revisions.append(_revision(run))
            gave_up = revisions[-IDLE_REMINDERS - 1 :].count(revisions[-1]) > IDLE_REMINDERS
            if session.exhausted or gave_up or len(revisions) > MOST_REMINDERS:
                break
            progress.note("The agent has stopped. Trying its program on practice instances.")
            if not (shortfall := _shortfall(run, simulator)):
                break
            progress.note("The task is not done and money is left, so the agent is asked to go on.")
            prompt = prompts.render("go_on", left=left(), **shortfall)
        if session.exhausted:
            progress.note("The budget is spent. The program is frozen as it stands.")


def _revision(run: Run) -> str | None:
    try:
        return read_program(run).sha256()
    except UsageError:
        return None


def _shortfall(run: Run, simulator: Path) -> dict[str, Any]:
    """What is still wrong, on design counts only: the held-out ones must not reach the agent."""
    try:
        read_program(run)
    except UsageError as error:
        return {"missing": str(error)}
    first, failures = secrets.randbits(31), []
    with contextlib.ExitStack() as stack:
        if home := bool(run.manifest.settings.robot):
            play: Callable[[int], dict[str, Any]] = partial(try_program, address=str(simulator))
        else:
            play = stack.enter_context(RemoteEnv(str(simulator), native=False)).try_program
        for tried in range(1, PRACTICE_EPISODES + 1):
            try:
                episode = play(first + tried)
            except SimulatorError:
                break  # not the agent's to fix; the evaluation will retry and report it
            if episode["outcome"] != "solved":
                failures.append(episode)
            if len(failures) == FAILURES_ENOUGH:
                break
    return {"missing": "", "failures": failures, "tried": tried, "home": home} if failures else {}
