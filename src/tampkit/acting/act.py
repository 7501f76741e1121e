"""`act`: episodes in the home, each with a new agent that decides every action."""

import dataclasses
import math
from pathlib import Path

import msgspec

from tampkit.acting import memory as notes
from tampkit.acting.tries import play_instance
from tampkit.agents import ledger
from tampkit.agents.choice import WITH_TOOLS, choose, managed
from tampkit.agents.session import preflight
from tampkit.agents.settings import Price
from tampkit.control.methods import METHODS
from tampkit.envs import catalog
from tampkit.envs.protocol import TaskSpec
from tampkit.errors import TampkitError, UsageError, unknown
from tampkit.evaluation import schedule
from tampkit.evaluation.scoring import result_of, unplayed
from tampkit.evaluation.statistics import Result
from tampkit.progress import Progress
from tampkit.runs.folder import Run
from tampkit.sandbox.bubblewrap import require_sandbox

MOST_TRIES = 100


def act(
    env: str | Path,
    *,
    agent: str = "claude",
    model: str | None = None,
    effort: str | None = None,
    budget: float = 20.0,
    price: Price | str | None = None,
    method: str = "tampagent",
    memory: str | Path | None = None,
    until_solved: int = 1,
    robot: str | None = None,
    segmenter: str | None = None,
    clock: str | None = None,
    instruction: str | None = None,
    goal: str | None = None,
    episodes: int = 1,
    seed: int | None = None,
    out: str | Path | None = None,
    progress: Progress | None = None,
) -> Result:
    """Have a coding agent carry out a task in a home that it has not seen.

    Args:
        env: A task such as `T7`, the suite `kitchen` or `house`, or a task file.
        budget: Dollars of model usage for the whole run. Each episode has an equal share.
        method: `tampagent`, or a baseline without the planner: `cap` or `gap`.
        memory: A folder that keeps the agent's notes from one episode or run to the next.
        until_solved: Give each instance up to this many tries, with notes kept between them.
        episodes: Instances of each task, played one after another. `external` plays just one.

    The other arguments are those of `synthesize` and `evaluate`.
    """
    specs = catalog.environments(env)
    if not isinstance(specs[0], TaskSpec):
        raise UsageError(f"act takes a task in the home, such as T7. For {env}, use synthesize.")
    if method.lower() not in METHODS:
        raise unknown("method", method, METHODS)
    folder = None if memory is None else Path(memory).expanduser().absolute()
    settings = schedule.settle(
        specs,
        env=env,
        episodes=episodes,
        seed=seed,
        workers=1,
        robot=robot,
        segmenter=segmenter,
        clock=clock,
        instruction=instruction,
        goal=goal,
        method=method.lower(),
        memory=folder and str(folder),
        until_solved=schedule.whole("--until-solved", until_solved, 1, MOST_TRIES),
    )
    recorded = choose(agent, WITH_TOOLS, model=model, effort=effort, budget=budget, price=price)
    if not recorded["enforced"] and len(specs) * episodes * until_solved > 1:
        raise UsageError(
            "An external agent plays one episode a run, so that each starts afresh. Give it one "
            "task, and no --episodes or --until-solved."
        )
    require_sandbox()
    if folder:
        notes.require(folder)
    with Run.create(
        out,
        schedule.task_copies(specs, settings),
        kind="act",
        status="acting",
        settings=settings,
        seed=schedule.fresh_seed() if seed is None else int(seed),
        agent=recorded,
    ) as run:
        progress = progress or Progress()
        progress.began(run.path)
        return play(run, progress)


def play(run: Run, progress: Progress) -> Result:
    """Play whatever is left of the run. An episode that was interrupted starts again."""
    agent, settings = managed(run), run.manifest.settings
    if pending := unplayed(run):
        require_sandbox()
        if agent:
            share = agent.budget / (settings.episodes * len(settings.counts))
            agent = preflight(msgspec.structs.replace(agent, budget=share))
    for instance in pending:
        try:
            episode = play_instance(run, instance, agent, progress)
        except TampkitError as error:
            raise TampkitError(f"{error}\nTo go on: {run.command('resume')}") from error
        progress.note(f"{episode.env} episode {episode.index}: {episode.outcome}")
    result = result_of(run)
    cost = math.fsum(episode.cost_usd or 0 for episode in result.episodes) if agent else None
    guessed = ledger.estimated(run.path)
    return dataclasses.replace(result, cost_usd=cost, has_agent=True, estimated_usd=guessed)
