"""One instance with a live agent: a try, and another for as long as it fails and may go on."""

import io
import itertools
import json
import threading
from pathlib import Path
from typing import Any

import msgspec
import numpy as np

from tampkit.acting import memory
from tampkit.acting.stage import Stage, lay_workspace, open_stage, robot_sandbox
from tampkit.agents import external, ledger
from tampkit.agents.session import open_session
from tampkit.agents.settings import AgentSettings
from tampkit.control.methods import handbook
from tampkit.progress import Progress
from tampkit.runs import journal
from tampkit.runs.folder import Run
from tampkit.runs.records import Episode, Instance
from tampkit.templating import fill

TEMPLATES = Path(__file__).parent / "templates"
REMINDERS = 2


def play_instance(
    run: Run, instance: Instance, agent: AgentSettings | None, progress: Progress
) -> Episode:
    """Play until it is solved, or the tries or the money are used up. Records the last try."""
    folder, most = run.agent_folder(instance), run.manifest.settings.until_solved
    while True:
        number = len(run.failed_tries(instance)) + 1
        saved = folder / f"ended-{number}.npz"
        episode, actions = _try(run, instance, agent, saved, progress)
        if not agent:
            run.add(episode, actions)
            saved.unlink()
            return episode
        episode = msgspec.structs.replace(episode, cost_usd=(spent := ledger.total(folder)))
        if episode.outcome == "solved" or number >= most or spent >= agent.budget:
            tries = number if most > 1 else None
            run.add(episode := msgspec.structs.replace(episode, tries=tries), actions)
            run.workspace.rename(folder / "workspace")
            saved.unlink()
            return episode
        progress.note(f"Try {number} of {most}: {episode.outcome}")
        journal.append(folder / "tries.jsonl", episode)
        np.save(_set_aside(run, instance, "try") / "actions.npy", actions)
        saved.unlink()


def _try(
    run: Run, instance: Instance, agent: AgentSettings | None, saved: Path, progress: Progress
) -> tuple[Episode, Any]:
    """Play, unless the try had ended and been `saved` before a kill. Then keep the notes."""
    settings, folder = run.manifest.settings, run.agent_folder(instance)
    kept = Path(settings.memory or folder) if settings.memory or settings.until_solved > 1 else None
    if not saved.exists():
        _set_aside(run, instance, "interrupted")
        _play(run, instance, agent, kept, saved, progress)
    with np.load(saved) as file:
        facts, actions = json.loads(str(file["facts"])), file["actions"]
        handed = file["handed"].tobytes()
    if kept and not memory.take_back(run.workspace, kept, handed):
        progress.note(
            f"The agent's {memory.NOTES} is missing, empty or too long, so it is not kept."
        )
    usage = _usage(ledger.entries(folder)[facts["earlier_requests"] :]) if agent else {}
    return msgspec.convert(facts["episode"] | usage, Episode), actions


def _play(
    run: Run,
    instance: Instance,
    agent: AgentSettings | None,
    kept: Path | None,
    saved: Path,
    progress: Progress,
) -> None:
    """The try is saved the moment that it ends, as its agent may go on to write notes."""
    settings, folder = run.manifest.settings, run.agent_folder(instance)
    notes = memory.NOTES if kept else None
    text = handbook(run.task_file(instance.env), settings.method, settings.clock, notes=notes)
    lay_workspace(run, text)
    handed = np.frombuffer(memory.hand_over(kept, run.workspace) if kept else b"", np.uint8)
    earlier = len(ledger.entries(folder))

    def save(played: dict[str, Any]) -> None:
        facts = json.dumps({"episode": played["episode"], "earlier_requests": earlier})
        np.savez(content := io.BytesIO(), facts=facts, actions=played["actions"], handed=handed)
        folder.mkdir(parents=True, exist_ok=True)
        journal.replace(saved, content.getvalue())

    with open_stage(run, instance, save) as stage:
        if agent:
            _let_agent_work(run, stage, agent, folder, text, notes, progress)
        else:
            progress.note(fill(TEMPLATES / "external.md", run=run, notes=notes))
            external.wait(run, stage.address, over=lambda: not notes and stage.played.done())
            stage.ask("give_up", reason="The run was finished before the task was done.")
        stage.played.result()


def _let_agent_work(
    run: Run,
    stage: Stage,
    agent: AgentSettings,
    folder: Path,
    text: str,
    notes: str | None,
    progress: Progress,
) -> None:
    """Return when the episode is over, and the agent has written its notes."""
    with open_session(agent, folder, robot_sandbox(run, stage.address), progress.note) as session:
        progress.spending(lambda: session.spent, agent.budget)
        stopped = threading.Event()
        stage.played.add_done_callback(lambda _: session.stop())
        stage.played.add_done_callback(lambda _: stopped.set())
        stage.ask("status")  # starts the clock
        left = f"{agent.budget - session.spent:.2f}"
        session.work(fill(TEMPLATES / "start.md", handbook=text, budget=left))
        for _ in range(REMINDERS):
            if not session.exhausted and (status := stage.ask("status")):
                session.work(fill(TEMPLATES / "go_on.md", seconds=status["seconds_left"]))
        reason = "The budget was spent." if session.exhausted else "The agent stopped."
        stage.ask("give_up", reason=reason)
        if notes and stopped.wait():
            session.reopen()
            ended = stage.played.result()["episode"]
            session.work(fill(TEMPLATES / "reflect.md", episode=ended, notes=notes))


def _set_aside(run: Run, instance: Instance, kind: str) -> Path:
    """Keep what a try left, where the next one cannot see it. Its spend stays."""
    folder = run.agent_folder(instance)
    own = (
        run.workspace,
        run.requests_file(instance),
        folder / "agent-home",
        folder / "conversation",
    )
    kept = next(path for n in itertools.count(1) if not (path := folder / f"{kind}-{n}").exists())
    for path in filter(Path.exists, own):
        kept.mkdir(parents=True, exist_ok=True)
        path.rename(kept / path.name)
    return kept


def _usage(requests: list[ledger.Entry]) -> dict[str, Any]:
    return {
        "input_tokens": sum(each.tokens.input - each.tokens.cache_read for each in requests),
        "output_tokens": sum(each.tokens.output for each in requests),
    }
