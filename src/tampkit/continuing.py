"""The verbs that act on a run which has already begun."""

import time
from collections.abc import Sequence
from pathlib import Path

from tampkit.acting import act
from tampkit.acting.stage import robot_sandbox
from tampkit.agents import external
from tampkit.agents.choice import managed
from tampkit.errors import UsageError
from tampkit.evaluation.scoring import open_run, unplayed
from tampkit.evaluation.statistics import Result
from tampkit.progress import Progress
from tampkit.runs.folder import MANIFEST
from tampkit.synthesis import synthesize
from tampkit.synthesis.workspace import agent_sandbox

START_SECONDS = 5
"""How long `execute` waits for the folder of a run that a script has only just started."""


def resume(run: str | Path, *, progress: Progress | None = None) -> Result:
    """Continue an interrupted run. For a completed one, return its result again."""
    opened, progress = open_run(run), progress or Progress()
    with opened.hold():
        progress.began(opened.path)
        if opened.manifest.kind == "act":
            return act.play(opened, progress)
        if opened.manifest.status == "synthesizing":
            synthesize.write(opened, progress)
        return synthesize.conclude(opened, progress)


def finish(run: str | Path, *, progress: Progress | None = None) -> Result:
    """End an external agent's work, or an interrupted synthesis, and return the run's result.

    A synthesis freezes and scores its program. An episode that is not over yet is given up.
    """
    opened, progress = open_run(run), progress or Progress()
    if opened.manifest.agent is None:
        raise UsageError(f"{opened.path} has no agent to finish. See: {opened.command('resume')}")
    if external.find_gateway(opened):
        external.release(opened)
        progress.note("Waiting for the run's result.")
    with opened.hold(wait=managed(opened) is None):
        if opened.manifest.kind != "act":
            return synthesize.conclude(opened, progress)
        if unplayed(opened):
            raise UsageError(f"{opened.path} was interrupted. See: {opened.command('resume')}")
        return act.play(opened, progress)


def execute(run: str | Path, command: Sequence[str]) -> int:
    """Run one command in the sandbox of a run that waits for an external agent.

    The command uses this process's standard streams. Returns its exit code.
    """
    deadline = time.monotonic() + START_SECONDS
    while not Path(run, MANIFEST).expanduser().exists() and time.monotonic() < deadline:
        time.sleep(external.POLL_SECONDS)
    opened = open_run(run)
    if gateway := external.find_gateway(opened):
        if opened.manifest.kind == "act":
            sandbox = robot_sandbox(opened, gateway)
        else:
            sandbox = agent_sandbox(opened, gateway)
        return external.run_command(opened, sandbox, gateway, command)
    if managed(opened):
        raise UsageError(f"{opened.path} has its own agent. Commands need --agent external.")
    if open_run(run).manifest.status not in external.AT_WORK:
        over = "Its episode is over" if opened.manifest.kind == "act" else "Its program is frozen"
        raise UsageError(f"{over}, so the run takes no commands. See: {opened.command('resume')}")
    raise UsageError(f"{opened.path} is not running. Start it again: {opened.command('resume')}")
