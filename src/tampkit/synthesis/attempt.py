"""One agent's go at a program: its work, and the freeze."""

import shutil
from typing import Any

from tampkit.agents import external, ledger
from tampkit.agents.chat import CHATS
from tampkit.agents.choice import managed, ready
from tampkit.errors import NoProgram, TampkitError, UsageError
from tampkit.evaluation import schedule
from tampkit.evaluation.program_files import ProgramFiles
from tampkit.guest.client import SimulatorError
from tampkit.progress import Progress
from tampkit.runs import journal
from tampkit.runs.folder import Run
from tampkit.synthesis import authoring, genplan, prompts, workspace
from tampkit.synthesis.simulator import open_simulator


def write(run: Run, progress: Progress) -> None:
    """Let the run's agent work, from the start or from where it was interrupted."""
    if agent := managed(run):
        # A candidate that was paid for may still have to be tried.
        if ledger.total(run.path) >= agent.budget and agent.agent not in CHATS:
            return
        ready(agent)
    workspace.require_tools()
    with open_simulator(run) as simulator:
        task = prompts.task_text(run, metered=agent is not None)
        if not run.workspace.exists():
            try:
                workspace.prepare(run, task, simulator)
            except SimulatorError as error:
                raise TampkitError(f"{error} See {run.path / 'simulator.log'}") from error
        if agent is None:
            progress.note(prompts.render("external", run=run))
            external.wait(run, simulator)
            return
        if agent.agent in CHATS:
            genplan.have_planned(run, agent, simulator, progress)
        else:
            sandbox = workspace.agent_sandbox(run, simulator)
            authoring.have_written(run, agent, sandbox, simulator, task, progress)


def freeze(run: Run, progress: Progress) -> None:
    """Make the workspace's program the run's, and draw the held-out seed."""
    try:
        program = workspace.read_program(run)
    except UsageError as error:
        spent = ledger.total(run.path)
        cost = f" The agent spent ${spent:.2f}." if spent else ""
        raise NoProgram(f"{error} So there is no score.{cost} See {run.path}") from None
    for name, reason in list(program.left_out.items())[:10]:
        progress.note(f"Left out of the program: {name} {reason}.")
    workspace.require_tools()
    if not workspace.save_history(run):
        progress.note("The workspace's git history is damaged, so history.bundle is not usable.")
    adopt(run, program)
    progress.note(f"The program is frozen in {run.path / 'program'}")


def adopt(run: Run, program: ProgramFiles, **changes: Any) -> None:
    """The step of a freeze that cannot be undone. `changes` are to run.json."""
    shutil.rmtree(run.path / "program", ignore_errors=True)  # a freeze that was killed midway
    journal.write_tree(run.path / "program", program.files)
    run.update(
        status="evaluating",
        programs=dict.fromkeys(run.manifest.settings.counts, program.sha256()),
        seed=schedule.fresh_seed() if run.manifest.seed is None else run.manifest.seed,
        **changes,
    )
