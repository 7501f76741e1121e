"""The verbs that act on a run which has already begun."""

from collections.abc import Sequence
from pathlib import Path

from tampkit.agents import external
from tampkit.envs import catalog
from tampkit.errors import UsageError
from tampkit.evaluation.scoring import open_run
from tampkit.evaluation.statistics import Result
from tampkit.progress import Progress
from tampkit.synthesis.workspace import agent_sandbox


def resume(run: str | Path, *, progress: Progress | None = None) -> Result:
    """Continue an interrupted run. For a completed one, return its result again."""
    from tampkit.synthesis.synthesize import conclude, write

    opened, progress = open_run(run), progress or Progress()
    with opened.hold():
        progress.began(opened.path)
        if opened.manifest.status == "synthesizing":
            write(opened, progress)
        return conclude(opened, progress)


def finish(run: str | Path, *, progress: Progress | None = None) -> Result:
    """End the work of an external agent, or of an interrupted one; freeze and score the program."""
    from tampkit.synthesis.synthesize import conclude

    opened, progress = open_run(run), progress or Progress()
    if opened.manifest.agent is None:
        raise UsageError(f"{opened.path} has no agent to finish. See: {opened.command('resume')}")
    if external.find_gateway(opened):
        external.release(opened)
        progress.note("The run is freezing and scoring the program.")
    with opened.hold(wait=not opened.manifest.agent["enforced"]):
        return conclude(opened, progress)


def execute(run: str | Path, command: Sequence[str]) -> int:
    """Run one command in the sandbox of a run that waits for an external agent.

    The command uses this process's standard streams. Returns its exit code.
    """
    opened = open_run(run)
    if gateway := external.find_gateway(opened):
        sandbox = agent_sandbox(opened, catalog.lookup(opened.manifest.settings.env), gateway)
        return external.run_command(opened, sandbox, gateway, command)
    if opened.manifest.status != "synthesizing":
        raise UsageError(f"The program of {opened.path} is frozen, so it takes no more commands.")
    if opened.manifest.agent and opened.manifest.agent["enforced"]:
        raise UsageError(f"{opened.path} has its own agent. Commands need --agent external.")
    raise UsageError(f"{opened.path} is not running. Start it again: {opened.command('resume')}")
