"""Take a run whose program is frozen to its score."""

import contextlib
from pathlib import Path

from tampkit.envs import user
from tampkit.errors import TampkitError, UsageError
from tampkit.evaluation import schedule
from tampkit.evaluation.pool import play_all
from tampkit.evaluation.program_files import ProgramFiles, read_folder
from tampkit.evaluation.statistics import Result, summarize_by
from tampkit.progress import Progress
from tampkit.runs import journal
from tampkit.runs.folder import Run, versions
from tampkit.runs.records import Fault, Instance
from tampkit.sandbox.bubblewrap import require_sandbox


def open_run(path: str | Path) -> Run:
    """An existing run, whose environment is from now on looked for where it was."""
    run = Run(path)
    if directory := run.manifest.settings.directory:
        user.search(Path(directory))
    return run


def frozen_program(run: Run, env: str) -> ProgramFiles:
    """The program that `run` froze for `env`, checked against its recorded hash."""
    folder = run.program(env)
    program = read_folder(folder) if folder.is_dir() else ProgramFiles()
    if program.sha256() != run.manifest.programs[env]:
        raise UsageError(
            f"{folder} has changed since it was frozen. Restore it, or copy it out of the run "
            "and evaluate the copy."
        )
    return program


def score(run: Run, progress: Progress) -> Result:
    """Play whatever is left of the schedule. The caller holds the run."""
    if pending := unplayed(run):
        _require_same_conditions(run)
        run.update(status="evaluating")
        _play(run, pending, progress)
    return result_of(run)


def unplayed(run: Run) -> list[Instance]:
    """What is left of the schedule."""
    assert run.manifest.seed is not None
    done = {(episode.env, episode.index) for episode in run.episodes()}
    scheduled = schedule.instances(run.manifest.settings, run.manifest.seed, run.used_seeds())
    return [each for each in scheduled if (each.env, each.index) not in done]


def result_of(run: Run) -> Result:
    """Mark a run that has no episode left as complete, and sum it up."""
    seed = run.manifest.seed
    assert seed is not None
    episodes = run.episodes()
    if {"terminated", "info"} <= {episode.judged_by for episode in episodes}:
        raise UsageError(
            f"{run.manifest.settings.env} reported success in the info of some episodes, and "
            "terminated others without a word. Were those failures? There is no score until it "
            'sets info["is_success"] in every step. Then evaluate it afresh.'
        )
    if run.manifest.status != "complete":
        run.update(status="complete")
    return Result(run.path, seed, list(summarize_by("env", episodes).values()), episodes)


def _require_same_conditions(run: Run) -> None:
    """One score must not mix two programs, or two simulators."""
    for env in run.manifest.programs:
        frozen_program(run, env)
    now = versions()
    for package in ("kindergarden", "numpy", "mujoco", "pymunk", "pybullet-arm64"):
        if (then := run.manifest.versions.get(package)) != now.get(package):
            raise UsageError(
                f"{run.path} began with {package} {then}, and {now.get(package)} is installed. "
                f"Install {package}=={then} to continue it."
            )
    if run.manifest.sandboxed:
        require_sandbox()


def _play(run: Run, pending: list[Instance], progress: Progress) -> None:
    outcomes = [episode.outcome for episode in run.episodes()]
    done, solved, total = len(outcomes), outcomes.count("solved"), len(outcomes) + len(pending)
    progress.episodes(done, solved, total)
    with contextlib.closing(play_all(run, pending)) as results:
        for result in results:
            if isinstance(result, Fault):
                journal.append(run.path / "faults.jsonl", fault := result)
                progress.note(
                    f"{fault.env} episode {fault.index}: a fault that is not the program's"
                )
                continue
            run.add(*result)
            done, solved = done + 1, solved + (result[0].outcome == "solved")
            progress.episodes(done, solved, total)
    if done < total:
        run.update(status="incomplete")
        raise TampkitError(
            f"{total - done} of {total} episodes could not be played, so there is no score. The "
            f"last fault, in {fault.env} with seed {fault.seed} and count {fault.count}:\n"
            f"{fault.error}\nOnce that is fixed: {run.command('resume')}"
        )
