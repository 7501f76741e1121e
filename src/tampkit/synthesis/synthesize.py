"""A synthesis from start to score: write, freeze, evaluate."""

import dataclasses
from collections.abc import Sequence
from pathlib import Path

from tampkit.agents import ledger
from tampkit.agents.chat import CHATS
from tampkit.agents.choice import AGENTS, WITH_TOOLS, choose
from tampkit.agents.settings import Price
from tampkit.envs import catalog
from tampkit.envs.listing import listing
from tampkit.envs.protocol import EnvSpec
from tampkit.errors import NoProgram, TampkitError, UsageError
from tampkit.evaluation import schedule
from tampkit.evaluation.scoring import score
from tampkit.evaluation.statistics import Result
from tampkit.progress import Progress
from tampkit.runs import journal
from tampkit.runs.folder import FAILURE, Run
from tampkit.synthesis import attempt, selection, workspace


def synthesize(
    env: str | Path,
    *,
    agent: str = "claude",
    model: str | None = None,
    effort: str | None = None,
    budget: float = 20.0,
    price: Price | str | None = None,
    provider: str | None = None,
    source: bool = False,
    attempts: int = 1,
    episodes: int = 100,
    seed: int | None = None,
    counts: Sequence[int] | None = None,
    time_limit: float = 60.0,
    workers: int | None = None,
    out: str | Path | None = None,
    robot: str | None = None,
    segmenter: str | None = None,
    clock: str | None = None,
    instruction: str | None = None,
    goal: str | None = None,
    progress: Progress | None = None,
) -> Result:
    """Have a coding agent write a program for `env`, freeze it, and score it.

    Args:
        env: A catalog name or `module:factory`. In the home, a task, a task file or a suite.
        agent: `claude`, `codex`, `genplan`, `one-shot`, or `external` to wait for `execute` and
            `finish`.
        model: By default, the agent's usual one. For `external` it is only recorded.
        effort: The model's reasoning effort.
        budget: Dollars of model usage.
        price: Dollars a million tokens, for a model whose price is not known: "input,output".
        provider: For `genplan` and `one-shot`, whose API to speak: `anthropic` or `openai`. By
            default, the first for a model named claude-something.
        source: Let the agent read and import the simulator, and set its state.
        attempts: Share the budget among this many independent attempts, and freeze the best.

    The other arguments are those of `evaluate`.
    """
    specs = catalog.environments(env)
    spec = specs[0] if isinstance(specs[0], EnvSpec) else None
    if spec and len(specs) > 1:
        raise catalog.not_one(str(env))
    settings = schedule.settle(
        specs,
        env=env,
        episodes=episodes,
        seed=seed,
        counts=counts,
        time_limit=time_limit,
        workers=workers,
        source=source,
        robot=robot,
        segmenter=segmenter,
        clock=clock,
        instruction=instruction,
        goal=goal,
        attempts=schedule.whole("--attempts", attempts, 1, selection.MOST_ATTEMPTS),
    )
    options = {"model": model, "effort": effort, "budget": budget, "provider": provider}
    recorded = choose(agent, AGENTS if spec else WITH_TOOLS, price=price, **options)
    if attempts > 1 and not recorded["enforced"]:
        raise UsageError("--attempts shares a budget, which an external agent does not have.")
    if spec and recorded["agent"] in CHATS:
        listing(spec)
    workspace.require_tools()
    with Run.create(
        out,
        schedule.task_copies(specs, settings),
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
    try:
        (selection if run.manifest.settings.attempts > 1 else attempt).write(run, progress)
    except UsageError:
        raise
    except TampkitError as error:
        raise TampkitError(
            f"{error}\nThe work so far is kept. To go on: {run.command('resume')}\n"
            f"To score the program as it stands: {run.command('finish')}"
        ) from error


def conclude(run: Run, progress: Progress) -> Result:
    """Freeze the program if that is still to do, and score it."""
    if run.manifest.status == "synthesizing":
        (run.path / FAILURE).unlink(missing_ok=True)
        try:
            (selection if run.manifest.settings.attempts > 1 else attempt).freeze(run, progress)
        except NoProgram as error:
            journal.replace(run.path / FAILURE, journal.readable({"error": str(error)}))
            raise
    result = score(run, progress)
    if run.manifest.agent is None:
        return result
    cost = ledger.total(run.path) if run.manifest.agent["enforced"] else None
    guessed = ledger.estimated(run.path)
    return dataclasses.replace(result, cost_usd=cost, has_agent=True, estimated_usd=guessed)
