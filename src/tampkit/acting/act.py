"""`act`: episodes in the home, each with a new agent that decides every action."""

import dataclasses
import itertools
import math
from pathlib import Path
from typing import Any

import msgspec

from tampkit.acting.stage import (
    TEMPLATES,
    Stage,
    handbook,
    lay_workspace,
    open_stage,
    robot_sandbox,
)
from tampkit.agents import external, ledger
from tampkit.agents.choice import WITH_TOOLS, choose, managed
from tampkit.agents.session import open_session, preflight
from tampkit.agents.settings import AgentSettings, Price
from tampkit.agents.workplace import fill
from tampkit.envs import catalog
from tampkit.envs.protocol import TaskSpec
from tampkit.errors import TampkitError, UsageError
from tampkit.evaluation import schedule
from tampkit.evaluation.scoring import result_of, unplayed
from tampkit.evaluation.statistics import Result
from tampkit.progress import Progress
from tampkit.runs.folder import Run
from tampkit.runs.records import Episode, Instance
from tampkit.sandbox.bubblewrap import require_sandbox

REMINDERS = 2


def act(
    env: str,
    *,
    agent: str = "claude",
    model: str | None = None,
    effort: str | None = None,
    budget: float = 20.0,
    price: Price | str | None = None,
    robot: str | None = None,
    clock: str | None = None,
    episodes: int = 1,
    seed: int | None = None,
    out: str | Path | None = None,
    progress: Progress | None = None,
) -> Result:
    """Have a coding agent carry out a task in a home that it has not seen.

    Args:
        env: A task such as `T7`, the suite `kitchen`, or a task file.
        budget: Dollars of model usage for the whole run. Each episode has an equal share.
        episodes: Instances of each task, played one after another. `external` plays just one.

    The other arguments are those of `synthesize` and `evaluate`.
    """
    specs = catalog.environments(env)
    if not isinstance(specs[0], TaskSpec):
        raise UsageError(f"act takes a task in the home, such as T7. For {env}, use synthesize.")
    settings = schedule.settle(
        specs, env=env, episodes=episodes, seed=seed, workers=1, robot=robot, clock=clock
    )
    recorded = choose(agent, WITH_TOOLS, model=model, effort=effort, budget=budget, price=price)
    if not recorded["enforced"] and len(specs) * episodes > 1:
        raise UsageError("An external agent plays one episode a run, so that each starts afresh.")
    require_sandbox()
    with Run.create(
        out,
        schedule.task_copies(specs),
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
            episode = _play_episode(run, instance, agent, progress)
        except TampkitError as error:
            raise TampkitError(f"{error}\nTo go on: {run.command('resume')}") from error
        progress.note(f"{episode.env} episode {episode.index}: {episode.outcome}")
    result = result_of(run)
    cost = math.fsum(episode.cost_usd or 0 for episode in result.episodes) if agent else None
    return dataclasses.replace(result, cost_usd=cost, has_agent=True)


def _play_episode(
    run: Run, instance: Instance, agent: AgentSettings | None, progress: Progress
) -> Episode:
    folder = run.agent_folder(instance)
    _set_aside(run, instance, folder)
    text = handbook(run.task_file(instance.env), run.manifest.settings.clock == "all")
    lay_workspace(run, text)
    earlier = len(ledger.entries(folder))
    with open_stage(run, instance) as stage:
        if agent:
            reason = _let_agent_work(run, stage, agent, folder, text, progress)
        else:
            progress.note(fill(TEMPLATES / "external.md", run=run))
            external.wait(run, stage.address, over=stage.played.done)
            reason = "The run was finished before the task was done."
        stage.ask("give_up", reason=reason)
        played = stage.played.result()
    record = played["episode"] | (_usage(folder, earlier) if agent else {})
    run.add(episode := msgspec.convert(record, Episode), played["actions"])
    if agent:
        run.workspace.rename(folder / "workspace")
    return episode


def _let_agent_work(
    run: Run, stage: Stage, agent: AgentSettings, folder: Path, text: str, progress: Progress
) -> str:
    """Return when the episode is over or the agent has given up; in that case, why."""
    with open_session(agent, folder, robot_sandbox(run, stage.address), progress.note) as session:
        progress.spending(lambda: session.spent, agent.budget)
        stage.played.add_done_callback(lambda _: session.stop())
        stage.ask("status")  # starts the clock
        left = f"{agent.budget - session.spent:.2f}"
        session.work(fill(TEMPLATES / "start.md", handbook=text, budget=left))
        for _ in range(REMINDERS):
            if not session.exhausted and (status := stage.ask("status")):
                session.work(fill(TEMPLATES / "go_on.md", seconds=status["seconds_left"]))
        return "The budget was spent." if session.exhausted else "The agent stopped."


def _set_aside(run: Run, instance: Instance, folder: Path) -> None:
    """Keep what an interrupted attempt left, where the next one cannot see it. Its spend stays."""
    left = [
        run.workspace,
        run.requests_file(instance),
        folder / "agent-home",
        folder / "conversation",
    ]
    if left := [path for path in left if path.exists()]:
        attempts = (folder / f"interrupted-{n}" for n in itertools.count(1))
        (kept := next(path for path in attempts if not path.exists())).mkdir(parents=True)
        for path in left:
            path.rename(kept / path.name)


def _usage(folder: Path, earlier: int) -> dict[str, Any]:
    """The cost of every attempt at the episode, and the tokens of the one that ended."""
    tokens = [entry.tokens for entry in ledger.entries(folder)[earlier:]]
    return {
        "cost_usd": ledger.total(folder),
        "input_tokens": sum(each.input - each.cache_read for each in tokens),
        "output_tokens": sum(each.output for each in tokens),
    }
