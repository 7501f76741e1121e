"""A synthesis from start to score: write, freeze, evaluate."""

import dataclasses
import shutil
from collections.abc import Sequence
from pathlib import Path

from tampkit.agents import external, ledger
from tampkit.agents.choice import choose, managed
from tampkit.agents.session import preflight
from tampkit.agents.settings import Price
from tampkit.envs import catalog
from tampkit.errors import NoProgram, TampkitError, UsageError
from tampkit.evaluation import schedule
from tampkit.evaluation.scoring import score
from tampkit.evaluation.statistics import Result
from tampkit.guest.client import SimulatorError
from tampkit.progress import Progress
from tampkit.runs import journal
from tampkit.runs.folder import Run
from tampkit.synthesis import authoring, prompts, workspace
from tampkit.synthesis.simulator import open_simulator


def synthesize(
    env: str,
    *,
    agent: str = "claude",
    model: str | None = None,
    effort: str | None = None,
    budget: float = 20.0,
    price: Price | str | None = None,
    source: bool = False,
    episodes: int = 100,
    seed: int | None = None,
    counts: Sequence[int] | None = None,
    time_limit: float = 60.0,
    workers: int | None = None,
    out: str | Path | None = None,
    progress: Progress | None = None,
) -> Result:
    """Have a coding agent write a program for `env`, freeze it, and score it.

    Args:
        env: A catalog name or `module:factory`.
        agent: `claude`, `codex`, or `external` to wait for `execute` and `finish`.
        model: By default, the agent's usual one. For `external` it is only recorded.
        effort: The model's reasoning effort.
        budget: Dollars of model usage.
        price: Dollars a million tokens, for a model whose price is not known: "input,output".
        source: Let the agent read and import the simulator, and set its state.

    The other arguments are those of `evaluate`.
    """
    spec = catalog.lookup(env)
    settings = schedule.settle(
        [spec],
        env=env,
        episodes=episodes,
        seed=seed,
        counts=counts,
        time_limit=time_limit,
        workers=workers,
        source=source,
    )
    recorded = choose(agent, model, effort, budget, price)
    workspace.require_tools()
    with Run.create(
        out,
        {},
        kind="synthesize",
        status="synthesizing",
        settings=settings,
        seed=None if seed is None else int(seed),
        agent=recorded,
    ) as run:
        progress = progress or Progress()
        progress.began(run.path)
        write(run, progress)
        return conclude(run, progress)


def write(run: Run, progress: Progress) -> None:
    """Let the run's agent work, from the start or from where it was interrupted."""
    settings = run.manifest.settings
    if agent := managed(run):
        if ledger.total(run.path) >= agent.budget:
            return
        preflight(agent)
    workspace.require_tools()
    spec = catalog.lookup(settings.env)
    with open_simulator(run) as simulator:
        task = prompts.task_text(spec, settings, metered=agent is not None)
        if not run.workspace.exists():
            try:
                workspace.prepare(run, spec, task, simulator)
            except SimulatorError as error:
                raise TampkitError(f"{error} See {run.path / 'simulator.log'}") from error
        if agent is None:
            progress.note(prompts.render("external", run=run))
            external.wait(run, simulator)
            return
        sandbox = workspace.agent_sandbox(run, spec, simulator)
        try:
            authoring.have_written(run, agent, sandbox, simulator, task, progress)
        except TampkitError as error:
            raise TampkitError(
                f"{error}\nThe work so far is kept. To go on: {run.command('resume')}\n"
                f"To score the program as it stands: {run.command('finish')}"
            ) from error


def conclude(run: Run, progress: Progress) -> Result:
    """Freeze the program if that is still to do, and score it."""
    if run.manifest.status == "synthesizing":
        _freeze(run, progress)
    result = score(run, progress)
    if run.manifest.agent is None:
        return result
    cost = ledger.total(run.path) if run.manifest.agent["enforced"] else None
    return dataclasses.replace(result, cost_usd=cost, has_agent=True)


def _freeze(run: Run, progress: Progress) -> None:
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
    shutil.rmtree(run.path / "program", ignore_errors=True)  # a freeze that was killed midway
    journal.write_tree(run.path / "program", program.files)
    run.update(
        status="evaluating",
        programs={run.manifest.settings.env: program.sha256()},
        seed=schedule.fresh_seed() if run.manifest.seed is None else run.manifest.seed,
    )
    progress.note(f"The program is frozen in {run.path / 'program'}")
